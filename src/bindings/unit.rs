//! Highstate's units, and the sidecar of its endpoint resolver.

use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::unit::{self, AcmeAccount};

/// Checks `existing-cluster`'s arguments and kubeconfig, and says what to ask the cluster.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args?: ExistingClusterArgs; kubeconfig: OtherFields | string }",
    ts_return_type = "ExistingClusterPlan"
)]
pub fn existing_cluster_plan(request: Arg) -> Result<Json<Value>> {
    unit::existing_cluster_plan(request.request()?).map(Json)
}

/// The entity and the status fields of an existing cluster.
#[napi(
    catch_unwind,
    ts_args_type = "request: ExistingClusterFacts",
    ts_return_type = "{ cluster: Exact<Cluster>; statusFields: EndpointStatusFields & { clusterId: string } }"
)]
pub fn existing_cluster_outputs(request: Arg) -> Result<Json<Value>> {
    unit::existing_cluster_outputs(request.request()?).map(Json)
}

/// The members that `cluster-patch` lays over a cluster, and its status fields.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args?: ClusterPatchArgs; inputs?: ClusterPatchArgs }",
    ts_return_type = "{ patch: Partial<Exact<Cluster>>; statusFields: EndpointStatusFields }"
)]
pub fn cluster_patch(request: Arg) -> Result<Json<Value>> {
    unit::cluster_patch(request.request()?).map(Json)
}

/// The name and the rules of `reduced-access-cluster`'s scope.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args?: ReducedAccessClusterArgs }",
    ts_return_type = "{ name: string; rules: RbacRule[] }"
)]
pub fn reduced_access_scope(request: Arg) -> Result<Json<Value>> {
    unit::reduced_access_scope(request.request()?).map(Json)
}

/// The page of `reduced-access-cluster`. It holds the kubeconfig.
#[napi(
    catch_unwind,
    ts_args_type = "request: { resources?: NamedObject[]; kubeconfig: string }",
    ts_return_type = "Exact<UnitPage>"
)]
pub fn reduced_access_page(request: Arg) -> Result<Json<Value>> {
    unit::reduced_access_page(request.request()?).map(Json)
}

/// The URL of the manifest that `gateway-api` installs.
#[napi(catch_unwind, ts_args_type = "request: { args?: GatewayApiArgs }")]
pub fn gateway_api_url(request: Arg) -> Result<String> {
    unit::gateway_api_url(request.request()?)
}

/// The chart that `cert-manager` installs, and its values before the user's own.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args?: CertManagerArgs }",
    ts_return_type = "CertManagerChart"
)]
pub fn cert_manager_chart(request: Arg) -> Result<Json<Value>> {
    unit::cert_manager_chart(request.request()?).map(Json)
}

/// What `coredns` deploys, as the arguments of this package's components.
#[napi(catch_unwind, ts_args_type = "request: { args?: CoreDnsArgs }", ts_return_type = "CoreDnsPlan")]
pub fn coredns_plan(request: Arg) -> Result<Json<Value>> {
    unit::coredns_plan(request.request()?).map(Json)
}

/// The variables that lead a pod to the best of a cluster's `apiEndpoints`.
#[napi(
    catch_unwind,
    ts_args_type = "request: { apiEndpoints: L4Endpoint[] }",
    ts_return_type = "Record<string, string>"
)]
pub fn kube_api_environment(request: Arg) -> Result<Json<Value>> {
    unit::kube_api_environment(&request.request()?).map(Json)
}

/// The ACME account of `dns01-issuer`.
#[napi(catch_unwind, ts_args_type = "request: AcmeAccountRequest", ts_return_type = "AcmeAccount")]
pub fn acme_account(request: Arg) -> Result<Json<AcmeAccount>> {
    unit::acme_account(request.request()?).map(Json)
}

/// The spec of `dns01-issuer`'s ClusterIssuer.
#[napi(
    catch_unwind,
    ts_args_type = "request: { account: AcmeAccount; solver: OtherFields; zones: string[]; keyId?: string }",
    ts_return_type = "OtherFields"
)]
pub fn dns01_issuer_spec(request: Arg) -> Result<Json<Value>> {
    unit::dns01_issuer_spec(request.request()?).map(Json)
}

/// The spec of `vault-issuer`'s ClusterIssuer, and the secret id to keep in `secretName`.
#[napi(
    catch_unwind,
    ts_args_type = "request: { name: string; secretName: string; vaultPkiIssuer: VaultPkiIssuer }",
    ts_return_type = "VaultIssuerPlan"
)]
pub fn vault_issuer_plan(request: Arg) -> Result<Json<Value>> {
    unit::vault_issuer_plan(request.request()?).map(Json)
}

/// The entity of a ClusterIssuer. It holds the cluster.
#[napi(
    catch_unwind,
    ts_args_type = "request: { name: string; zones: string[]; cluster: Cluster }",
    ts_return_type = "Exact<TlsIssuerEntity>"
)]
pub fn tls_issuer_entity(request: Arg) -> Result<Json<Value>> {
    unit::tls_issuer_entity(request.request()?).map(Json)
}

/// The container that forwards a port to a Service, and the endpoint as reached through it.
#[napi(
    catch_unwind,
    ts_args_type = "request: { endpoint: L4Endpoint; cluster: Cluster; image: string }",
    ts_return_type = "{ sidecar: Sidecar; endpoint: Exact<L4Endpoint> }"
)]
pub fn port_forward_sidecar(request: Arg) -> Result<Json<Value>> {
    unit::port_forward_sidecar(request.request()?).map(Json)
}

/// A Service's endpoint on `localhost`, at a port that follows from the request alone.
#[napi(
    catch_unwind,
    ts_args_type = "request: { endpoint: L4Endpoint; cluster: Cluster; stateId: string }",
    ts_return_type = "Exact<L4Endpoint>"
)]
pub fn forwarded_endpoint(request: Arg) -> Result<Json<crate::network::Endpoint>> {
    unit::forwarded_endpoint(request.request()?).map(Json)
}
