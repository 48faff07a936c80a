//! `existing-cluster`: the entity of a cluster that was set up elsewhere.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::arguments::{Given, with_args};
use super::endpoints::EndpointStatusFields;
use crate::access::kubeconfig::{Environment, Server, check_quirks, current_context};
use crate::entity::{ClusterEntity, Quirks, kubeconfig_file};
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::{each, parsed, required, to_value};
use crate::meta::{EntityMeta, cilium_implementation};
use crate::network::{
    Address, Endpoint, InputAddress, InputEndpoint, InternalIpsPolicy, address_entity, endpoint_entities,
    merged_addresses, merged_endpoints,
};
use crate::{Error, Result};

/// The arguments of the unit `existing-cluster`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct ExistingClusterArgs {
    /// Node addresses that Services may use.
    #[ts(as = "Option<Vec<InputAddress>>")]
    external_ips: Option<Vec<Value>>,
    /// Adds the addresses of the nodes to `externalIps`. The default is `true`.
    auto_detect_external_ips: Option<bool>,
    /// When a node's `InternalIP` is among those. The default is `public`.
    internal_ips_policy: Option<InternalIpsPolicy>,
    /// The nodes, or balancers in front of them.
    #[ts(as = "Option<Vec<InputEndpoint>>")]
    endpoints: Option<Value>,
    /// Adds the external IPs to `endpoints`. The default is `true`.
    use_external_ips_as_endpoints: Option<bool>,
    /// The API server, each with its port.
    #[ts(as = "Option<Vec<InputEndpoint>>")]
    api_endpoints: Option<Value>,
    /// Puts the kubeconfig's server before `apiEndpoints`. The default is `true`.
    use_kubeconfig_api_endpoint: Option<bool>,
    /// Where the cluster differs from most.
    #[ts(as = "Option<Quirks>")]
    quirks: Option<Value>,
}

/// The same, checked and with its defaults.
struct Arguments {
    external_ips: Vec<Value>,
    /// The policy to detect external IPs with, if they are to be detected.
    detection: Option<InternalIpsPolicy>,
    endpoints: Vec<Value>,
    uses_external_ips: bool,
    api_endpoints: Vec<Value>,
    uses_server: bool,
    quirks: Option<Value>,
}

impl Arguments {
    fn read(args: ExistingClusterArgs) -> Result<Self> {
        let policy = args.internal_ips_policy.unwrap_or(InternalIpsPolicy::Public);
        let list = |given, key, level| parsed(given, key, |list| endpoint_entities(list, level));
        let read = Self {
            external_ips: each(args.external_ips.unwrap_or_default(), address_entity).at("externalIps")?,
            detection: args.auto_detect_external_ips.unwrap_or(true).then_some(policy),
            endpoints: list(args.endpoints, "endpoints", 3.0)?.unwrap_or_default(),
            uses_external_ips: args.use_external_ips_as_endpoints.unwrap_or(true),
            api_endpoints: list(args.api_endpoints, "apiEndpoints", 4.0)?.unwrap_or_default(),
            uses_server: args.use_kubeconfig_api_endpoint.unwrap_or(true),
            quirks: parsed(args.quirks, "quirks", |it| check_quirks(&it).map(|()| it))?,
        };
        if !read.uses_server && read.api_endpoints.is_empty() {
            return Err(Error::expected("at least one, or useKubeconfigApiEndpoint").at("apiEndpoints"));
        }
        Ok(read)
    }
}

fn text_of(kubeconfig: Value) -> Result<String> {
    match kubeconfig {
        Value::Object(_) => Ok(kubeconfig.to_string()),
        Value::String(text) => Ok(text),
        _ => Err(Error::expected("a kubeconfig, as an object or as text")),
    }
}

fn server_of(kubeconfig: &str) -> Result<Endpoint> {
    let summary = current_context(json!({ "kubeconfig": kubeconfig }), &Environment::default())?;
    Ok(Server::parse(&summary.server)?.endpoint)
}

/// What `existing-cluster` was given.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ExistingClusterRequest {
    args: Given<ExistingClusterArgs>,
    #[ts(type = "OtherFields | string")]
    kubeconfig: Option<Value>,
}

/// What `existing-cluster` connects with, and what it asks.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExistingClusterPlan {
    /// The kubeconfig's text.
    kubeconfig: String,
    /// Present if the external IPs are to be detected.
    #[serde(skip_serializing_if = "Option::is_none")]
    internal_ips_policy: Option<InternalIpsPolicy>,
}

/// The kubeconfig's text, and the policy to detect external IPs with, if any.
///
/// A kubeconfig that leads to no server is refused: a provider would fall back on the machine's own.
pub fn existing_cluster_plan(request: ExistingClusterRequest) -> Result<ExistingClusterPlan> {
    let args = with_args(request.args, Arguments::read)?;
    let kubeconfig = text_of(required(request.kubeconfig, "kubeconfig")?).at("kubeconfig")?;
    server_of(&kubeconfig)?;
    Ok(ExistingClusterPlan { kubeconfig, internal_ips_policy: args.detection })
}

/// What `existing-cluster` was given, and what it found.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExistingClusterFacts {
    name: String,
    args: Given<ExistingClusterArgs>,
    kubeconfig: String,
    /// The uid of the namespace `kube-system`.
    id: String,
    #[ts(as = "Option<Vec<Address>>")]
    detected_ips: Option<Vec<Value>>,
    has_cilium: Option<bool>,
}

/// The entity and the status fields of an existing cluster.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExistingClusterOutputs {
    cluster: Exact<ClusterEntity>,
    #[ts(inline)]
    status_fields: StatusFields,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct StatusFields {
    cluster_id: String,
    #[serde(flatten)]
    endpoints: EndpointStatusFields,
}

/// The cluster entity and its status fields, from the arguments and what the cluster itself said.
pub fn existing_cluster_outputs(facts: ExistingClusterFacts) -> Result<ExistingClusterOutputs> {
    let ExistingClusterFacts { name, args, kubeconfig, id, detected_ips, has_cilium } = facts;
    let mut args = with_args(args, Arguments::read)?;

    if args.detection.is_some() {
        args.external_ips.extend(each(detected_ips.unwrap_or_default(), address_entity).at("detectedIps")?);
        args.external_ips = merged_addresses(&args.external_ips)?;
    }
    if args.uses_external_ips {
        args.endpoints.extend(each(&args.external_ips, |ip| Endpoint::read(ip).map(to_value))?);
        args.endpoints = merged_endpoints(&args.endpoints)?;
    }
    if args.uses_server {
        args.api_endpoints.insert(0, to_value(server_of(&kubeconfig)?));
        args.api_endpoints = merged_endpoints(&args.api_endpoints)?;
    }
    let endpoints = EndpointStatusFields::new(&args.endpoints, &args.api_endpoints)?;
    let status_fields = StatusFields { cluster_id: id.clone(), endpoints };
    let cluster = ClusterEntity {
        settings: Default::default(),
        meta: EntityMeta::titled("k8s.cluster.v1", &id, &name),
        connection_id: id.clone(),
        id,
        kubeconfig: kubeconfig_file(&name, "Kubeconfig", &kubeconfig),
        name,
        api_endpoints: args.api_endpoints,
        endpoints: args.endpoints,
        external_ips: args.external_ips,
        network_policy_impl_ref: (has_cilium == Some(true)).then(cilium_implementation),
        quirks: args.quirks,
        metadata: None,
    };
    Ok(ExistingClusterOutputs { cluster: Exact(cluster), status_fields })
}
