// The drop-in API. Every export is listed by name: the list is the contract.

export type { IssueKubeconfigArgs } from "./cluster/access"
export { canI, issueKubeconfig } from "./cluster/access"
export { analyzeCluster } from "./cluster/connectivity"
export type { UnitWorker } from "./cluster/console"
export { createK8sTerminal, createMonitorWorker } from "./cluster/console"
export type { DiscoverClusterArgs } from "./cluster/discovery"
export { detectExternalIps, discoverCluster } from "./cluster/discovery"
export type { ClusterFromKubeconfigArgs } from "./cluster/kubeconfig"
export {
  clusterFromKubeconfig,
  getClusterKubeconfigContent,
  getEmbeddedSecretFileContent,
} from "./cluster/kubeconfig"
export type { PortForward } from "./cluster/port-forward"
export { portForward } from "./cluster/port-forward"
export { waitUntilReady, watchStatus } from "./cluster/status"
export type { DeepInput, InputArray, NamespaceLike, ScopedResourceArgs, SelectorLike } from "./core/common"
export {
  commonExtraArgs,
  getNamespaceName,
  mapMetadata,
  mapNamespaceNameToSelector,
  mapSelectorLikeToSelector,
  validateCluster,
} from "./core/common"
export type { DataFileArgs } from "./core/data-files"
export type {
  CreateOrGetNamespaceArgs,
  ExternalNamespaceArgs,
  NamespaceArgs,
  WrappedNamespaceArgs,
} from "./core/namespace"
export { Namespace } from "./core/namespace"
export { NamespacedResource, Resource } from "./core/resource"
export type { ClusterAccessScopeArgs } from "./core/scope"
export { ClusterAccessScope } from "./core/scope"
export type { CreateOrGetSecretArgs, ExternalSecretArgs, SecretArgs, WrappedSecretArgs } from "./core/secret"
export { Secret } from "./core/secret"
export type { UseAccessPointArgs, UseAccessPointResult } from "./deprecated/access-point"
export { useAccessPoint, useStandardAcessPoint } from "./deprecated/access-point"
export {
  getServiceMetadata,
  hasServiceMetadata,
  isFromCluster,
  mapNamespaceLikeToNamespaceName,
  ScopedResource,
  withServiceMetadata,
} from "./deprecated/resources"
export type { ScriptProgram } from "./deprecated/scripting"
export { functionScriptImages } from "./deprecated/scripting"
export type { ExposableWorkloadArgs } from "./deprecated/workloads"
export {
  ExposableWorkload,
  exposableWorkloadExtraArgs,
  getExposableWorkloadComponents,
} from "./deprecated/workloads"
export type { AccessPointArgs } from "./gateway/access-point"
export { accessPoint } from "./gateway/access-point"
export type { GatewayRoute, TlsCertificate } from "./gateway/access-point-route"
export { AccessPointRoute } from "./gateway/access-point-route"
export type { GatewaySpec, GatewayStatus, HttpRouteFilter, HttpRouteMatch } from "./gateway/api-types"
export type { BackendRef, FullBackendRef, ServiceBackendRef } from "./gateway/backend"
export { resolveBackendRef } from "./gateway/backend"
export type {
  CreateOrGetGatewayArgs,
  ExternalGatewayArgs,
  GatewayArgs,
  WrappedGatewayArgs,
} from "./gateway/gateway"
export { Gateway } from "./gateway/gateway"
export type { AccessPointRouteArgs, ChartRouteArgs, WorkloadRouteArgs } from "./gateway/route-arguments"
export type {
  HttpRouteArgs,
  HttpRouteRuleArgs,
  HttpRouteRuleMatchOptions,
  RouteResource,
  TcpRouteArgs,
  TlsRouteArgs,
  UdpRouteArgs,
} from "./gateway/routes"
export { HttpRoute, mapHttpRouteRuleMatch, TcpRoute, TlsRoute, UdpRoute } from "./gateway/routes"
export { SharedGateway } from "./gateway/shared-gateway"
export type { SharedGatewayArgs } from "./gateway/shared-gateway-arguments"
export { resolveHelmChart } from "./helm/archive"
export type { ChartArgs } from "./helm/arguments"
export { Chart } from "./helm/chart"
export type { ExecKubeCommandArgs, KubeCommandArgs, NamespaceKubeCommandArgs } from "./helm/kube-command"
export { KubeCommand } from "./helm/kube-command"
export { getChartService, getChartServiceOutput } from "./helm/objects"
export type { RenderedChartArgs } from "./helm/rendered-chart"
export { RenderedChart } from "./helm/rendered-chart"
export { resolveChartValues } from "./helm/values"
export type { PinnedImage } from "./images"
export { images } from "./images"
export type {
  CertificateArgs,
  CreateOrGetCertificateArgs,
  ExternalCertificateArgs,
  WrappedCertificateArgs,
} from "./kinds/certificate"
export { Certificate } from "./kinds/certificate"
export type { CertificateSpec, CertificateStatus } from "./kinds/certificate-types"
export type {
  ConfigMapArgs,
  CreateOrGetConfigMapArgs,
  ExternalConfigMapArgs,
  WrappedConfigMapArgs,
} from "./kinds/config-map"
export { ConfigMap } from "./kinds/config-map"
export type {
  CreateOrGetPersistentVolumeClaimArgs,
  ExternalPersistentVolumeClaimArgs,
  PersistentVolumeClaimArgs,
  WrappedPersistentVolumeClaimArgs,
} from "./kinds/persistent-volume-claim"
export { getAutoVolumeName, PersistentVolumeClaim } from "./kinds/persistent-volume-claim"
export type {
  CreateOrGetServiceArgs,
  ExternalServiceArgs,
  WrappedServiceArgs,
} from "./kinds/service"
export { mapServiceToLabelSelector, Service } from "./kinds/service"
export type { ServiceArgs } from "./kinds/service-spec"
export {
  createServiceSpec,
  getServiceType,
  l4EndpointToServicePort,
  mapContainerPortToServicePort,
} from "./kinds/service-spec"
export type {
  AccessPoint,
  AccessQuestion,
  Address,
  AddressType,
  AllowedConnection,
  AnalyzeClusterOptions,
  AnalyzeOptions,
  ChartManifest,
  ClientAuth,
  Cluster,
  ClusterDns,
  ClusterFromKubeconfigOptions,
  ClusterQuirks,
  ConnectionChange,
  Connectivity,
  ConnectivityFormat,
  ConnectivityPeer,
  ConnectivityWarning,
  DiscoverClusterOptions,
  EndpointByMinLevel,
  EndpointLevel,
  EndpointServiceMetadata,
  EntityMeta,
  ErrorCode,
  Exact,
  FileEntity,
  ForwardTarget,
  Hardening,
  HardeningSwitches,
  ImplementationReference,
  InputAddress,
  InputEndpoint,
  InputL4Endpoint,
  InputL7Endpoint,
  InputSubnet,
  InternalIpsPolicy,
  IssuedKubeconfig,
  IssueKubeconfigOptions,
  JsonPatchOperation,
  L3Endpoint,
  L4Endpoint,
  L4Protocol,
  L7Endpoint,
  LiveCallOptions,
  LiveCluster,
  NamespacedResourceEntity,
  NamespaceEntity,
  Network,
  NetworkPolicyPort,
  PortForwardOptions,
  PortQuestion,
  Reach,
  ReachSide,
  ResolvedBackendRef,
  ResourceEntity,
  ResourceStatus,
  ScopePreset,
  ScriptDistribution,
  ServiceEndpoint,
  ServiceEntity,
  StatusReport,
  Subnet,
  TlsCertificateEntity,
  UnitTerminal,
  WaitUntilReadyOptions,
  WatchedObject,
  WatchStatusOptions,
  WorkloadEntity,
} from "./native"
export {
  addressToCidr,
  analyzeConnectivity,
  analyzeFiles,
  doesAddressBelongToSubnet,
  endpointToString,
  getBestEndpoint,
  getEntityId,
  getFallbackContainerName,
  isEndpointFromCluster,
  isPrivateAddress,
  l3EndpointToCidr,
  l3EndpointToL4,
  l3EndpointToString,
  l4EndpointToFullString,
  l4EndpointToL7,
  l4EndpointToString,
  l7EndpointToString,
  mergeAddresses,
  mergeEndpoints,
  parseAddress,
  parseEndpoint,
  parseEndpoints,
  parseL4Protocol,
  parseSubnet,
  rebaseEndpoint,
  requireBestEndpoint,
  subnetToString,
} from "./native"
export { addEndpointMetadata } from "./network"
export type { DataSchema, Mediator } from "./platform/mediator"
export type {
  ConnectionArgs,
  EgressRuleArgs,
  IngressRuleArgs,
  NetworkPolicyArgs,
  NormalizedNetworkPolicyArgs,
  NormalizedRuleArgs,
  PortArgs,
} from "./policy/arguments"
export { NativeNetworkPolicy, networkPolicyMediator } from "./policy/backends"
export type { WorkloadConnection } from "./policy/ends"
export { NetworkPolicy } from "./policy/network-policy"
export type { ConnectionPeer } from "./policy/peer-connection"
export { getProvider, getProviderAsync } from "./runtime/provider"
export type { ScriptBundleArgs } from "./scripting/bundle"
export { ScriptBundle } from "./scripting/bundle"
export type { ScriptContainer } from "./scripting/container"
export { createScriptContainer } from "./scripting/container"
export type {
  DistributionEnvironment,
  ResolvedScriptEnvironment,
  ScriptEnvironment,
} from "./scripting/environment"
export { emptyScriptEnvironment } from "./scripting/environment"
export { dns01SolverMediator } from "./units/dns01-solver"
export type {
  Container,
  ContainerArgs,
  ContainerEnvironment,
  ContainerEnvironmentSource,
  ContainerEnvironmentVariable,
  ContainerVolumeMount,
  CronJobArgs,
  DaemonSetArgs,
  DeploymentArgs,
  GenericWorkloadArgs,
  JobArgs,
  PodTemplate,
  Scheduling,
  StatefulSetArgs,
  WorkloadArgs,
  WorkloadServiceArgs,
  WorkloadTerminalArgs,
  WorkloadType,
  WorkloadVolume,
} from "./workload/arguments"
export type { WorkloadComponents, WorkloadServiceComponents } from "./workload/components"
export {
  getWorkloadComponents,
  getWorkloadServiceComponents,
  workloadExtraArgs,
  workloadServiceExtraArgs,
} from "./workload/components"
export type { CreateOrGetCronJobArgs, ExternalCronJobArgs, WrappedCronJobArgs } from "./workload/cron-job"
export { CronJob } from "./workload/cron-job"
export type {
  CreateOrGetDaemonSetArgs,
  ExternalDaemonSetArgs,
  WrappedDaemonSetArgs,
} from "./workload/daemon-set"
export { DaemonSet } from "./workload/daemon-set"
export type {
  CreateOrGetDeploymentArgs,
  ExternalDeploymentArgs,
  WrappedDeploymentArgs,
} from "./workload/deployment"
export { Deployment } from "./workload/deployment"
export type { CreateOrGetJobArgs, ExternalJobArgs, WrappedJobArgs } from "./workload/job"
export { Job } from "./workload/job"
export {
  filterPatchOwnedContainersInTemplate,
  getWorkloadVolumeResourceUuid,
  mapContainerEnvironment,
  mapContainerToRaw,
  mapEnvironmentSource,
  mapVolumeMount,
  mapWorkloadVolume,
  podSpecDefaults,
} from "./workload/mappers"
export type {
  AutoscaleArgs,
  ContainerProbe,
  DisruptionBudgetArgs,
  SpreadArgs,
  WorkloadAccountArgs,
} from "./workload/options"
export { createSchedulingTransform } from "./workload/scheduling"
export type {
  CreateOrGetStatefulSetArgs,
  ExternalStatefulSetArgs,
  WrappedStatefulSetArgs,
} from "./workload/stateful-set"
export { StatefulSet } from "./workload/stateful-set"
export { Workload } from "./workload/workload"
