//! The metadata and specs of manifests.

use napi_derive::napi;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::json::Object;
use crate::manifest;

/// An object's `metadata`, with its name and namespace worked out.
#[napi(catch_unwind, ts_args_type = "request: MetadataRequest", ts_return_type = "ObjectMetadata")]
pub fn object_metadata(request: Arg) -> Result<Json<Object>> {
    manifest::object_metadata(request.request()?).map(Json)
}

/// The `spec` of a PersistentVolumeClaim.
#[napi(catch_unwind, ts_args_type = "request: SpecRequest<ClaimArguments>", ts_return_type = "OtherFields")]
pub fn claim_spec(request: Arg) -> Result<Json<Object>> {
    manifest::claim_spec(request.request()?).map(Json)
}

/// The `spec` of a Service.
#[napi(catch_unwind, ts_args_type = "request: SpecRequest<ServiceArguments>", ts_return_type = "OtherFields")]
pub fn service_spec(request: Arg) -> Result<Json<Object>> {
    manifest::service_spec(request.request()?).map(Json)
}

/// The type of a Service: the given one, else ClusterIP, or for an external one what the cluster prefers.
#[napi(catch_unwind, ts_args_type = "request: SpecRequest<ServiceArguments>")]
pub fn service_type(request: Arg) -> Result<String> {
    manifest::service_type(&request.request()?)
}

/// A warning if a part of an object is larger than an API server stores. It takes the size and not the
/// value, which is then not copied.
#[napi(
    catch_unwind,
    ts_args_type = "part: \"spec\" | \"data\" | \"annotations\", bytes: number",
    ts_return_type = "string | null"
)]
pub fn size_warning(part: Arg, bytes: Arg) -> Result<Option<String>> {
    Ok(manifest::size_warning(part.old_read("part")?, bytes.old_read("bytes")?))
}
