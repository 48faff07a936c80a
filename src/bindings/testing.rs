//! What `render` runs on.

use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::json::Object;
use crate::testing;

/// The object that an API server would hold after applying a manifest: with a uid, a cluster IP, node
/// ports or a token, which are the same on every run. Nothing is validated.
#[napi(catch_unwind, ts_args_type = "request: AdmissionRequest", ts_return_type = "Manifest")]
pub fn admit_manifest(request: Arg) -> Result<Json<Object>> {
    testing::admit(request.request()?).map(Json)
}

/// What a controller would make for an object: a StatefulSet's claims, or a Certificate's Secret with
/// placeholders in it.
#[napi(catch_unwind, ts_args_type = "object: Manifest", ts_return_type = "Manifest[]")]
pub fn controlled_manifests(object: Arg) -> Result<Json<Vec<Value>>> {
    testing::controlled_by(&object.request()?).map(Json)
}

/// Manifests as YAML, one document for each.
#[napi(catch_unwind, ts_args_type = "manifests: OtherFields[]")]
pub fn manifests_to_yaml(manifests: Arg) -> Result<String> {
    testing::to_yaml(&manifests.old_read::<Vec<_>>("manifests")?)
}
