//! Kubeconfigs: clusters from them, their summaries, and scoped copies.

use napi::Env;
use napi::bindgen_prelude::{JsObjectValue, Object};
use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::access::kubeconfig::{self, Environment, PartialCluster, Summary};
use crate::{Error, Result};

#[derive(Deserialize)]
struct ScopeRequest {
    kubeconfig: String,
    user: String,
    token: String,
    #[serde(flatten)]
    extras: kubeconfig::Extras,
}

/// Reads `process.env`, and not the system's environment: a worker thread has its own.
pub(super) fn environment(env: Env) -> Result<Environment> {
    let read = || -> napi::Result<Environment> {
        let process: Object<'_> = env.get_global()?.get_named_property_unchecked("process")?;
        let variables: Object<'_> = process.get_named_property_unchecked("env")?;
        Ok(Environment {
            kubeconfig: variables.get_named_property("KUBECONFIG")?,
            home: variables.get_named_property("HOME")?,
            user_profile: variables.get_named_property("USERPROFILE")?,
            // Once the directory is deleted, absolute paths still work and relative ones name no file.
            working_directory: std::env::current_dir().unwrap_or_default(),
        })
    };
    read().map_err(|_| Error::expected("an object of strings").at("process.env"))
}

/// The cluster that a kubeconfig points to. It makes no connection and runs no exec plugin.
#[napi(catch_unwind, ts_args_type = "options: ClusterFromKubeconfigOptions", ts_return_type = "Cluster")]
pub fn cluster_from_kubeconfig(env: Env, options: Arg) -> Result<Json<Value>> {
    kubeconfig::cluster(options_of(options)?, &environment(env)?).map(Json)
}

/// `clusterFromKubeconfig` for a preview that lacks the `unknown` options. The result's `unknown` names the
/// members of its cluster that depend on them.
#[napi(
    catch_unwind,
    ts_args_type = "request: { options: ClusterFromKubeconfigOptions; unknown: string[] }",
    ts_return_type = "{ cluster: Cluster; unknown: string[] }"
)]
pub fn partial_cluster(env: Env, request: Arg) -> Result<Json<PartialCluster>> {
    kubeconfig::partial_cluster(request.request()?, &environment(env)?).map(Json)
}

/// The context that `clusterFromKubeconfig` would use, without its credentials.
#[napi(catch_unwind, ts_args_type = "options: KubeconfigSource", ts_return_type = "ContextSummary")]
pub fn current_context(env: Env, options: Arg) -> Result<Json<Summary>> {
    kubeconfig::current_context(options_of(options)?, &environment(env)?).map(Json)
}

/// A kubeconfig, as one line of JSON, in which `user` reaches the cluster of `kubeconfig` with `token`.
#[napi(
    catch_unwind,
    ts_args_type = "request: { kubeconfig: string; user: string; token: string } & KubeconfigExtras"
)]
pub fn scope_kubeconfig(request: Arg) -> Result<String> {
    let request: ScopeRequest = request.request()?;
    kubeconfig::scope(&request.kubeconfig, &request.user, &request.token, &request.extras)
}

fn options_of(options: Arg) -> Result<Value> {
    let options = Some(options.request()?).filter(Value::is_object);
    options.ok_or_else(|| {
        Error::expected("an object, such as { path: \"kubeconfig.yaml\" } or {}").at("options")
    })
}
