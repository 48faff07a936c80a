//! The metadata and specs of manifests.

use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::json::Object;
use crate::manifest;

#[derive(Deserialize)]
struct PodLabels {
    name: String,
    #[serde(default)]
    labels: Value,
}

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

/// The `spec` of a workload, with its generated pod template.
#[napi(catch_unwind, ts_args_type = "request: WorkloadRequest", ts_return_type = "OtherFields")]
pub fn workload_spec(request: Arg) -> Result<Json<Object>> {
    manifest::workload_spec(request.request()?).map(Json)
}

/// A patched workload's live `spec`, with only the containers that the patch sent.
#[napi(
    catch_unwind,
    ts_args_type = "request: { kind: WorkloadKind; live: OtherFields; sent: OtherFields }",
    ts_return_type = "OtherFields"
)]
pub fn owned_workload_spec(request: Arg) -> Result<Json<Object>> {
    manifest::owned_spec(request.request()?).map(Json)
}

/// The label that finds a workload's pods: its Pulumi name, unless its template's `labels` override that.
#[napi(
    catch_unwind,
    ts_args_type = "workload: { name: string; labels?: Record<string, string> }",
    ts_return_type = "Record<string, string>"
)]
pub fn pod_labels(workload: Arg) -> Result<Json<Value>> {
    let PodLabels { name, labels } = workload.request()?;
    manifest::pod_labels(&name, &labels).map(Json)
}

/// A selector of the pods with all of a workload's `labels`. Having none is refused.
#[napi(
    catch_unwind,
    ts_args_type = "workload: { name: string; labels?: Record<string, string> }",
    ts_return_type = "{ matchLabels: Record<string, string> }"
)]
pub fn pod_selector(workload: Arg) -> Result<Json<Value>> {
    let PodLabels { name, labels } = workload.request()?;
    manifest::pod_selector(&labels).map(Json).map_err(|error| error.about("workload", &name))
}

/// The arguments of the Service that a workload asks for.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args: WorkloadArguments; selector?: Record<string, string> }",
    ts_return_type = "ServiceArguments"
)]
pub fn implied_service(request: Arg) -> Result<Json<Value>> {
    manifest::implied_service(request.request()?).map(Json)
}
