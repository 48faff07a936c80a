//! A policy's arguments as TypeScript is told of them.
//!
//! One parser reads the rules of both directions, and takes from these structs the keys that it accepts. It also reads
//! short ports and `{ cidr, except }`, which these released types cannot gain: programs may read their members.

#![expect(dead_code, reason = "only declared")]

use serde::Deserialize;
use ts_rs::TS;

use super::peer::{NamespacePeer, Selector};
use super::port::PolicyPort;
use crate::hardening::HardeningArgument;
use crate::json::{Object, Reference, Shaped};
use crate::manifest::LabelSelector;
use crate::network::InputEndpoint;

/// Allowed sources. The fields are those of `IngressRuleArgs`, as plain data.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PolicyIngressRule", optional_fields)]
pub struct IngressRule {
    from_all: Option<bool>,
    from_cluster_pods: Option<bool>,
    from_cidr: Option<String>,
    from_cidrs: Option<Vec<String>>,
    from_endpoint: Option<Shaped<InputEndpoint>>,
    from_endpoints: Option<Vec<Shaped<InputEndpoint>>>,
    from_service: Option<Reference>,
    from_services: Option<Vec<Reference>>,
    from_workload: Option<Shaped<WorkloadReference>>,
    from_workloads: Option<Vec<Shaped<WorkloadReference>>>,
    from_namespace: Option<Shaped<NamespacePeer>>,
    from_namespaces: Option<Vec<Shaped<NamespacePeer>>>,
    from_namespace_selector: Option<Shaped<Selector>>,
    from_namespace_selectors: Option<Vec<Shaped<Selector>>>,
    from_selector: Option<Shaped<Selector>>,
    from_selectors: Option<Vec<Shaped<Selector>>>,
    to_port: Option<Shaped<PolicyPort>>,
    to_ports: Option<Vec<Shaped<PolicyPort>>>,
}

/// Allowed destinations. The fields are those of `EgressRuleArgs`, as plain data.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PolicyEgressRule", optional_fields)]
pub struct EgressRule {
    to_all: Option<bool>,
    to_cluster_pods: Option<bool>,
    to_cidr: Option<String>,
    to_cidrs: Option<Vec<String>>,
    to_endpoint: Option<Shaped<InputEndpoint>>,
    to_endpoints: Option<Vec<Shaped<InputEndpoint>>>,
    to_service: Option<Reference>,
    to_services: Option<Vec<Reference>>,
    to_workload: Option<Shaped<WorkloadReference>>,
    to_workloads: Option<Vec<Shaped<WorkloadReference>>>,
    to_namespace: Option<Shaped<NamespacePeer>>,
    to_namespaces: Option<Vec<Shaped<NamespacePeer>>>,
    to_namespace_selector: Option<Shaped<Selector>>,
    to_namespace_selectors: Option<Vec<Shaped<Selector>>>,
    to_selector: Option<Shaped<Selector>>,
    to_selectors: Option<Vec<Shaped<Selector>>>,
    to_fqdn: Option<String>,
    to_fqdns: Option<Vec<String>>,
    to_port: Option<Shaped<PolicyPort>>,
    to_ports: Option<Vec<Shaped<PolicyPort>>>,
}

/// The arguments that normalising passes on as they were given.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PolicyOwnFields {
    name: Option<String>,
    metadata: Option<Object>,
    description: Option<String>,
    selector: Option<Shaped<Selector>>,
    allow_kube_dns: Option<bool>,
}

/// A `NetworkPolicyArgs` as plain data, without its namespace.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct PolicyArguments {
    #[ts(flatten)]
    own: PolicyOwnFields,
    ingress_rule: Option<IngressRule>,
    ingress_rules: Option<Vec<IngressRule>>,
    egress_rule: Option<EgressRule>,
    egress_rules: Option<Vec<EgressRule>>,
    isolate_ingress: Option<bool>,
    isolate_egress: Option<bool>,
    allow_kube_api_server: Option<bool>,
    hardening: Option<HardeningArgument>,
}

/// Stands in a rule for a workload.
#[derive(TS)]
#[ts(rename = "WorkloadPeer", optional_fields, rename_all = "camelCase")]
pub struct WorkloadReference {
    /// Its kind.
    #[ts(rename = "$ref")]
    kind: String,
    name: String,
    namespace: String,
    cluster_id: Option<String>,
    pod_selector: LabelSelector,
}

/// The ports that a connection is given.
#[derive(TS)]
#[ts(type = "{
    port?: number | string | NetworkPolicyPort; ports?: (number | string | NetworkPolicyPort)[]
}")]
pub struct ConnectionPorts;

/// What says who writes the policies of a cluster. An older entity has `cni`.
#[derive(TS)]
#[ts(type = r#"Pick<Cluster, "networkPolicyImplRef"> & { cni?: string }"#)]
pub struct BackendFacts;
