//! Workloads, and what they imply.

use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::json::Object;
use crate::workload::{self, Claim, GeneratedPod, WorkloadKind};

/// The label that a workload's selector, Service and policy find its pods by.
#[napi]
pub const NAME_LABEL: &str = workload::NAME_LABEL;

/// The start of the pod template's annotation whose key changes with what the pods mount.
#[napi]
pub const HASH_PREFIX: &str = workload::HASH_PREFIX;

#[derive(Deserialize)]
struct PodLabels {
    name: String,
    #[serde(default)]
    labels: Value,
}

#[derive(Deserialize)]
struct Named {
    kind: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct KindChoice {
    existing: Value,
    default_type: Value,
}

/// The `spec` of a workload, with its generated pod template.
#[napi(catch_unwind, ts_args_type = "request: WorkloadRequest", ts_return_type = "OtherFields")]
pub fn workload_spec(request: Arg) -> Result<Json<Object>> {
    workload::workload_spec(request.request()?).map(Json)
}

/// A patched workload's live `spec`, with only the containers that the patch sent.
#[napi(
    catch_unwind,
    ts_args_type = "request: { kind: WorkloadKind; live: OtherFields; sent: OtherFields }",
    ts_return_type = "OtherFields"
)]
pub fn owned_workload_spec(request: Arg) -> Result<Json<Object>> {
    workload::owned_spec(request.request()?).map(Json)
}

/// The label that finds a workload's pods: its Pulumi name, unless its template's `labels` override that.
#[napi(
    catch_unwind,
    ts_args_type = "workload: { name: string; labels?: Record<string, string> }",
    ts_return_type = "Record<string, string>"
)]
pub fn pod_labels(workload: Arg) -> Result<Json<Value>> {
    let PodLabels { name, labels } = workload.request()?;
    workload::pod_labels(&name, &labels).map(Json)
}

/// A selector of the pods with all of a workload's `labels`. Having none is refused.
#[napi(
    catch_unwind,
    ts_args_type = "workload: { name: string; labels?: Record<string, string> }",
    ts_return_type = "{ matchLabels: Record<string, string> }"
)]
pub fn pod_selector(workload: Arg) -> Result<Json<Value>> {
    let PodLabels { name, labels } = workload.request()?;
    workload::pod_selector(&labels).map(Json).map_err(|error| error.about("workload", &name))
}

/// What a workload's arguments say of its Service, with no defaults.
#[napi(catch_unwind, ts_args_type = "args: WorkloadArguments", ts_return_type = "ServiceArguments")]
pub fn given_service(args: Arg) -> Result<Json<Value>> {
    workload::take_given_service(&mut args.request()?).map(Json)
}

/// The arguments of the Service that a workload asks for.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args: WorkloadArguments; selector?: Record<string, string> }",
    ts_return_type = "ServiceArguments"
)]
pub fn implied_service(request: Arg) -> Result<Json<Value>> {
    workload::implied_service(request.request()?).map(Json)
}

/// The pod template that containers imply, for a program's own kind of workload.
#[napi(
    catch_unwind,
    ts_args_type = "request: PodRequest",
    ts_return_type = "{ template: OtherFields; volumes: OtherFields[] }"
)]
pub fn generated_pod(request: Arg) -> Result<Json<GeneratedPod>> {
    workload::generated_pod(request.request()?).map(Json)
}

/// Where the pod template is in the `spec` of a kind.
#[napi(catch_unwind, ts_args_type = "kind: WorkloadKind", ts_return_type = "string[]")]
pub fn pod_template_path(kind: Arg) -> Result<Json<&'static [&'static str]>> {
    Ok(Json(kind.old_read::<WorkloadKind>("kind")?.template_path()))
}

/// The kind of the `existing` entity if there is one, else `defaultType`. Any other than the five is refused.
#[napi(
    catch_unwind,
    ts_args_type = "request: { existing?: { kind?: string; type?: string }; defaultType?: string }",
    ts_return_type = "WorkloadKind"
)]
pub fn workload_kind(request: Arg) -> Result<Json<WorkloadKind>> {
    let KindChoice { existing, default_type } = request.request()?;
    WorkloadKind::choose(&existing, &default_type).map(Json)
}

/// The arguments of one kind, from those of `createOrPatchGeneric`.
#[napi(
    catch_unwind,
    ts_args_type = "request: { kind: WorkloadKind; args: WorkloadArguments }",
    ts_return_type = "WorkloadArguments"
)]
pub fn generic_workload_arguments(request: Arg) -> Result<Json<Value>> {
    workload::generic_arguments(request.request()?).map(Json)
}

/// The claims that a StatefulSet's controller makes, by template and then by ordinal.
#[napi(catch_unwind, ts_args_type = "request: ClaimsRequest", ts_return_type = "StatefulSetClaim[]")]
pub fn stateful_set_claims(request: Arg) -> Result<Json<Vec<Claim>>> {
    workload::stateful_set_claims(request.request()?).map(Json)
}

/// How a workload's shell terminal is shown.
#[napi(
    catch_unwind,
    ts_args_type = "workload: { kind: string; name: string }",
    ts_return_type = "UnitTerminal['meta']"
)]
pub fn workload_terminal_meta(workload: Arg) -> Result<Json<Value>> {
    let Named { kind, name } = workload.request()?;
    Ok(Json(workload::terminal_meta(&kind, &name)))
}

/// A terminal with a shell in a workload's pod, its logs, or any command.
#[napi(
    catch_unwind,
    ts_args_type = "request: WorkloadTerminalRequest",
    ts_return_type = "Exact<UnitTerminal>"
)]
pub fn workload_terminal(request: Arg) -> Result<Json<Value>> {
    workload::workload_terminal(request.request()?).map(Json)
}

/// The selector by which a policy finds a workload's pods. Pods without labels are refused.
#[napi(
    catch_unwind,
    ts_args_type = "workload: { labels?: Record<string, string>; selector?: LabelSelector }",
    ts_return_type = "LabelSelector"
)]
pub fn workload_policy_selector(workload: Arg) -> Result<Json<Value>> {
    workload::policy_selector(workload.request()?).map(Json)
}
