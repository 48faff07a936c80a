//! What `/native` documents. Whatever is bound here is exported, and can never change.

pub mod cluster;
pub mod connectivity;
pub mod entity;
pub mod network;

// The types of these bindings, and those that the components show. Any other is declared without being exported.
exports! {
    AccessPoint AccessQuestion Address AddressType AllowedConnection AnalyzeClusterOptions AnalyzeOptions CertManagerArgs
    ChartManifest ClientAuth Cluster ClusterDns ClusterFromKubeconfigOptions ClusterNodes ClusterPatchArgs ClusterQuirks
    ConnectionChange ConnectivityFormat ConnectivityPeer ConnectivityWarning ContextSummary CoreDnsArgs
    DiscoverClusterOptions Dns01IssuerArgs EndpointBase EndpointByMinLevel EndpointLevel
    EndpointServiceMetadata EndpointStatusFields EntityMeta EntityMetadata ErrorCode Exact ExistingClusterArgs
    FileContent FileEntity ForwardTarget GatewayApiArgs GatewayEntity Hardening HardeningSwitches
    HighstateSecret ImplementationReference InputAddress InputEndpoint InputL4Endpoint InputL7Endpoint
    InputSubnet InternalIpsPolicy IssueKubeconfigOptions IssuedKubeconfig JsonPatchOperation KubeconfigExtras
    KubeconfigSource L3Endpoint L4Endpoint L4Protocol L7Endpoint LabelSelector LiveCallOptions LiveCluster
    LiveObject LiveService Manifest NamespaceEntity NamespacedResourceEntity Network NetworkPolicyPort
    NormalizedPolicy NormalizedRoute NormalizedRule ObjectMetadata OtherFields PolicyArguments PolicyBackend
    PolicyEgressRule PolicyIngressRule PolicyOwnFields PolicyRequest PolicySelector PolicySpecRequest
    PortForwardOptions PortQuestion Reach ReachSide ReducedAccessClusterArgs Reference ResolvedBackendRef
    ResourceEntity ResourceEntityBase ResourceStatus RouteKind RouteType ScopePreset ScriptDistribution
    ServiceEndpoint ServiceEntity StatusReport Subnet TlsCertificateEntity TlsIssuerEntity UnitPage
    UnitScheduling UnitTerminal VaultPkiIssuer WaitUntilReadyOptions WatchStatusOptions WatchedObject
    WorkloadEntity WorkloadKind WorkloadPeer ZoneService
}

types! {
    crate::ErrorCode, crate::json::Fields, crate::exact::ExactMembers, crate::exact::ExactMeta,
    crate::network::EndpointBase, crate::network::EndpointByMinLevel<u8>, crate::network::EndpointLevel,
    crate::network::InputL7Endpoint, crate::entity::LiveObject, crate::entity::ResourceEntityBase,
    crate::entity::EntityMetadata, crate::entity::NamespaceEntity, crate::entity::NamespacedResourceEntity,
    crate::entity::WorkloadEntity, crate::access::kubeconfig::Extras, crate::policy::PolicyArguments,
    crate::policy::PolicyOwnFields, crate::network::ExactByMinLevel<u8>,
}
