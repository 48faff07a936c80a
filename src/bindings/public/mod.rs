//! What `/native` documents. Whatever is bound here is exported, and can never change.

pub mod entity;
pub mod network;

// A type that is not listed is declared without being exported.
exports! {
    AccessPoint AccessQuestion Address AddressType AllowedConnection AnalyzeOptions ChartManifest ClientAuth
    Cluster ClusterFromKubeconfigOptions ClusterNodes ClusterQuirks ConnectionChange ConnectivityFormat
    ConnectivityPeer ConnectivityWarning ContextSummary DiscoverClusterOptions EndpointBase EndpointByMinLevel
    EndpointLevel EndpointServiceMetadata EntityMeta EntityMetadata ErrorCode Exact FileContent FileEntity
    ForwardTarget GatewayEntity Hardening HardeningSwitches HighstateSecret ImplementationReference
    InputAddress InputEndpoint InputL4Endpoint InputL7Endpoint InputSubnet InternalIpsPolicy
    IssueKubeconfigOptions IssuedKubeconfig JsonPatchOperation KubeconfigExtras KubeconfigSource L3Endpoint
    L4Endpoint L4Protocol L7Endpoint LabelSelector LiveCallOptions LiveCluster LiveObject LiveService
    NamespaceEntity NamespacedResourceEntity Network NetworkPolicyPort NormalizedPolicy NormalizedRule
    OtherFields PolicyArguments PolicyBackend PolicyEgressRule PolicyIngressRule PolicyOwnFields PolicyRequest
    PolicySelector PolicySpecRequest PortForwardOptions PortQuestion Reach ReachSide Reference
    ResolvedBackendRef ResourceEntity ResourceEntityBase ResourceStatus ScopePreset ScriptDistribution
    ServiceEndpoint ServiceEntity StatusReport Subnet TlsCertificateEntity UnitTerminal WaitUntilReadyOptions
    WatchStatusOptions WatchedObject WorkloadEntity WorkloadPeer ZoneService
}

#[cfg(debug_assertions)]
mod unreached {
    use crate::{ErrorCode, entity, exact, json, network};

    types! {
        ErrorCode, json::Fields, json::Reference, json::Slot, exact::ExactMembers, exact::ExactMeta,
        network::EndpointBase, network::EndpointByMinLevel<u8>, network::EndpointLevel, network::InputL4Endpoint,
        network::InputL7Endpoint, network::ServiceMetadata, entity::LiveObject, entity::ResourceEntityBase,
        entity::EntityMetadata, entity::NamespaceEntity, entity::NamespacedResourceEntity, entity::WorkloadEntity,
        entity::ResourceEntity,
    }
}
