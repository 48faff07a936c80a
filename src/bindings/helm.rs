//! Helm charts, and the `helm` and `kubectl` command lines.

use napi::Env;
use napi::bindgen_prelude::Object as JsObject;
use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use super::runtime::promise;
use crate::json::Object;
use crate::{Result, helm};

/// Merges `values` over `chartValues`, where arrays concatenate, then applies the patches in order.
#[napi(catch_unwind, ts_args_type = "request: ChartValuesRequest", ts_return_type = "OtherFields")]
pub fn chart_values(request: Arg) -> Result<Json<Value>> {
    helm::chart_values(request.request()?).map(Json)
}

/// The absolute path of a chart's archive, whose digest is checked. `helm` downloads it unless it is cached.
#[napi(catch_unwind, ts_args_type = "request: ChartArchiveRequest", ts_return_type = "Promise<string>")]
pub fn chart_archive<'env>(env: &'env Env, request: Arg) -> napi::Result<JsObject<'env>> {
    promise(env, || {
        let request = request.request()?;
        Ok(crate::blocking::unblock(move || helm::cached_archive(request)))
    })
}

/// The `metadata` of a chart's main Service: the rendered one, with the given labels and annotations.
#[napi(
    catch_unwind,
    ts_args_type = "request: ChartServiceMetadataRequest",
    ts_return_type = "ObjectMetadata"
)]
pub fn chart_service_metadata(request: Arg) -> Result<Json<Object>> {
    helm::main_service_metadata(request.request()?).map(Json)
}

/// The `spec` of a chart's main Service: the rendered one, with each member that `service` gives replaced.
#[napi(catch_unwind, ts_args_type = "request: ChartServiceSpecRequest", ts_return_type = "OtherFields")]
pub fn chart_service_spec(request: Arg) -> Result<Json<Object>> {
    helm::main_service_spec(request.request()?).map(Json)
}

/// The `helm template` line that renders an archive, for a POSIX shell.
#[napi(catch_unwind, ts_args_type = "request: HelmTemplateRequest")]
pub fn helm_template_command(request: Arg) -> Result<String> {
    helm::template_command(request.request()?)
}

/// The `kubectl` line of a command, for a POSIX shell.
#[napi(catch_unwind, ts_args_type = "request: KubectlCommandRequest")]
pub fn kubectl_command(request: Arg) -> Result<String> {
    helm::kubectl_command(request.request()?)
}
