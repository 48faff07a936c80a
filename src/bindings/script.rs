//! Script bundles and their containers.

use indexmap::IndexMap;
use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::json::Object;
use crate::script;

/// The script environment that holds every default, given the image of each distribution.
#[napi(
    catch_unwind,
    ts_args_type = "images: Record<ScriptDistribution, string>",
    ts_return_type = "ScriptEnvironmentDefaults"
)]
pub fn script_defaults(images: Arg) -> Result<Json<Value>> {
    script::empty_environment(images.request()?).map(Json)
}

/// The slot of each function among a bundle's effective files, by file name.
#[napi(catch_unwind, ts_args_type = "request: ScriptRequest", ts_return_type = "Record<string, number>")]
pub fn script_programs(request: Arg) -> Result<Json<Object>> {
    script::bundle_programs(request.request()?).map(Json)
}

/// The `data` of a bundle's ConfigMap: its files, its installers and its entrypoint.
#[napi(catch_unwind, ts_args_type = "request: ScriptDataRequest", ts_return_type = "Record<string, string>")]
pub fn script_data(request: Arg) -> Result<Json<IndexMap<String, String>>> {
    script::bundle_data(request.request()?).map(Json)
}

/// A bundle's image: Bun's if it has function scripts, else its environment's, else `defaultImage`.
#[napi(catch_unwind, ts_args_type = "request: ScriptRequest & { defaultImage?: string }")]
pub fn script_image(request: Arg) -> Result<String> {
    script::bundle_image(request.request()?)
}

/// A bundle's variables. A later one replaces an earlier one whole, and `null` removes it.
#[napi(catch_unwind, ts_args_type = "request: ScriptRequest", ts_return_type = "OtherFields")]
pub fn script_variables(request: Arg) -> Result<Json<Object>> {
    script::bundle_variables(request.request()?).map(Json)
}

/// A bundle's volumes: its environment's, then that of its ConfigMap.
#[napi(
    catch_unwind,
    ts_args_type = "request: ScriptRequest & { configMapName: string }",
    ts_return_type = "OtherFields[]"
)]
pub fn script_volumes(request: Arg) -> Result<Json<Vec<Value>>> {
    script::bundle_volumes(request.request()?).map(Json)
}

/// A bundle's mounts: its environment's, then that of its ConfigMap.
#[napi(
    catch_unwind,
    ts_args_type = "request: ScriptRequest & { configMap: Slot | Reference }",
    ts_return_type = "OtherFields[]"
)]
pub fn script_mounts(request: Arg) -> Result<Json<Vec<Value>>> {
    script::bundle_mounts(request.request()?).map(Json)
}

/// What a bundle may reach: its environment's endpoints, then its distribution's. Repeats are kept.
#[napi(catch_unwind, ts_args_type = "request: ScriptRequest", ts_return_type = "Exact<L3Endpoint>[]")]
pub fn script_endpoints(request: Arg) -> Result<Json<Vec<Value>>> {
    script::bundle_endpoints(request.request()?).map(Json)
}

/// One field of a script container, from its bundle and its own options.
#[napi(catch_unwind, ts_args_type = "request: ScriptContainerRequest", ts_return_type = "unknown")]
pub fn script_container_field(request: Arg) -> Result<Json<Value>> {
    script::container_field(request.request()?).map(Json)
}
