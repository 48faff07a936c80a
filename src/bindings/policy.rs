//! Network policies.

use napi_derive::napi;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::policy::{self, BackendChoice, Normalized, Rendered};

/// Who writes a cluster's policies: a built-in backend, a package, or a package with a stand-in.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: Pick<Cluster, 'networkPolicyImplRef'> & { cni?: string }",
    ts_return_type = "PolicyBackendChoice"
)]
pub fn network_policy_backend(cluster: Arg) -> Result<Json<BackendChoice>> {
    cluster.parse("cluster", policy::choose_backend).map(Json)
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
