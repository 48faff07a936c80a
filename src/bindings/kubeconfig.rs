//! Kubeconfigs: clusters from them, their summaries, and scoped copies.

use napi::Env;
use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;

use super::bridge::{Arg, Json};
use super::environment::environment;
use crate::access::kubeconfig::{self, PartialCluster, Summary};
use crate::{Error, Result};

#[derive(Deserialize)]
struct ScopeRequest {
    kubeconfig: String,
    user: String,
    token: String,
    #[serde(flatten)]
    extras: kubeconfig::Extras,
}

/// The cluster that a kubeconfig points to. It makes no connection and runs no exec plugin.
#[napi(
    catch_unwind,
    ts_args_type = "options: ClusterFromKubeconfigOptions",
    ts_return_type = "Exact<Cluster>"
)]
pub fn cluster_from_kubeconfig(env: Env, options: Arg) -> Result<Json<Value>> {
    kubeconfig::cluster(options_of(options)?, &environment(env)?).map(Json)
}

/// `clusterFromKubeconfig` for a preview that lacks the `unknown` options. The result's `unknown` names the
/// members of its cluster that depend on them.
#[napi(
    catch_unwind,
    ts_args_type = "request: { options: ClusterFromKubeconfigOptions; unknown: string[] }",
    ts_return_type = "{ cluster: Exact<Cluster>; unknown: string[] }"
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
