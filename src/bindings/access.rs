//! Access scopes and terminals.

use k8s_openapi::api::rbac::v1::PolicyRule;
use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::access::{self, Account, Binding, BindingsRequest, Scope};

/// The metadata of a scope's ServiceAccount, ClusterRole and token Secret.
#[napi(catch_unwind, ts_args_type = "scope: ScopeDescription", ts_return_type = "ScopeAccount")]
pub fn scope_account(scope: Arg) -> Result<Json<Account>> {
    scope.request::<Scope>()?.account().map(Json)
}

/// A scope's bindings: one for the cluster, or one for each namespace.
#[napi(catch_unwind, ts_args_type = "request: ScopeBindingsRequest", ts_return_type = "ScopeBinding[]")]
pub fn scope_bindings(request: Arg) -> Result<Json<Vec<Binding>>> {
    request.request::<BindingsRequest>()?.bindings().map(Json)
}

/// A scope's rules. One for exactly one group and plural is narrowed to the `resources` of that type.
#[napi(
    catch_unwind,
    ts_args_type = "request: { preset?: ScopePreset; rule?: RbacRule; rules?: RbacRule[]; resources?: NamedObject[] }",
    ts_return_type = "RbacRule[]"
)]
pub fn scope_rules(request: Arg) -> Result<Json<Vec<Value>>> {
    access::scope_rules(request.request()?).map(Json)
}

/// One rule for each type among the objects, which grants the verbs on those objects alone.
#[napi(
    catch_unwind,
    ts_args_type = "request: { resources: NamedObject[]; verbs: string[] }",
    ts_return_type = "RbacRule[]"
)]
pub fn resource_rules(request: Arg) -> Result<Json<Vec<PolicyRule>>> {
    access::resource_rules(request.request()?).map(Json)
}

/// The cluster entity that acts as a service account. It holds none of the given one's credentials.
#[napi(
    catch_unwind,
    ts_args_type = "request: { cluster: Cluster; account: { name: string; uid: string }; token: string } & KubeconfigExtras",
    ts_return_type = "Exact<Cluster>"
)]
pub fn scoped_cluster(request: Arg) -> Result<Json<Value>> {
    access::scoped_cluster(request.request()?).map(Json)
}

/// A terminal with kubectl and helm set up for a cluster.
#[napi(
    catch_unwind,
    ts_args_type = "request: { image: string; kubeconfig: string }",
    ts_return_type = "Exact<UnitTerminal>"
)]
pub fn management_terminal(request: Arg) -> Result<Json<Value>> {
    Ok(Json(access::management_terminal(request.request()?)))
}
