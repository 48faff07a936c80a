//! What `/native` documents. Whatever is bound here is exported, and can never change.

pub mod cluster;
pub mod connectivity;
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

types! {
    crate::ErrorCode, crate::json::Fields, crate::exact::ExactMembers, crate::exact::ExactMeta,
    crate::network::EndpointBase, crate::network::EndpointByMinLevel<u8>, crate::network::EndpointLevel,
    crate::network::InputL7Endpoint, crate::entity::LiveObject, crate::entity::ResourceEntityBase,
    crate::entity::EntityMetadata, crate::entity::NamespaceEntity, crate::entity::NamespacedResourceEntity,
    crate::entity::WorkloadEntity, crate::access::kubeconfig::Extras, crate::policy::PolicyArguments,
    crate::policy::PolicyOwnFields, crate::network::ExactByMinLevel<u8>,
}
