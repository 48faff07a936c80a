//! Network policies.

use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::policy::{self, BackendChoice, ConnectionPlan, Normalized, Rendered};

/// Who writes a cluster's policies: a built-in backend, a package, or a package with a stand-in.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: Pick<Cluster, 'networkPolicyImplRef'> & { cni?: string }",
    ts_return_type = "PolicyBackendChoice"
)]
pub fn network_policy_backend(cluster: Arg) -> Result<Json<BackendChoice>> {
    cluster.old_parse("cluster", policy::choose_backend).map(Json)
}

/// Validates a policy's arguments and turns them into plain rules, as another package's backend gets them.
#[napi(
    catch_unwind,
    ts_args_type = "request: PolicyRequest",
    ts_return_type = "{ args: NormalizedPolicy; warnings: string[] }"
)]
pub fn normalize_network_policy(request: Arg) -> Result<Json<Normalized>> {
    policy::normalize(request.request()?).map(Json)
}

/// The `spec` of a NetworkPolicy or a CiliumNetworkPolicy.
#[napi(
    catch_unwind,
    ts_args_type = "request: PolicySpecRequest",
    ts_return_type = "{ spec: OtherFields; warnings: string[] }"
)]
pub fn network_policy_spec(request: Arg) -> Result<Json<Rendered>> {
    policy::policy_spec(request.request()?).map(Json)
}

/// The names of the two policies that connect one workload to another.
#[napi(catch_unwind, ts_args_type = "request: ConnectionRequest", ts_return_type = "ConnectionPlan")]
pub fn plan_connection(request: Arg) -> Result<Json<ConnectionPlan>> {
    policy::plan_connection(request.request()?).map(Json)
}

/// The ports of a connection: those given, else those that the destination's `pod` spec declares.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args?: ConnectionPorts; pod?: OtherFields }",
    ts_return_type = "NetworkPolicyPort[]"
)]
pub fn connection_ports(request: Arg) -> Result<Json<Vec<Value>>> {
    policy::connection_ports(request.request()?).map(Json)
}
