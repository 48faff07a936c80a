// Generated from src/ by `npm run build`.
import type {
  AccessPoint,
  Address,
  AddressType,
  AllowedConnection,
  AnalyzeOptions,
  CertManagerArgs,
  ChartManifest,
  ClientAuth,
  Cluster,
  ClusterDns,
  ClusterFromKubeconfigOptions,
  ClusterPatchArgs,
  ClusterQuirks,
  ConnectionChange,
  Connectivity,
  ConnectivityFormat,
  ConnectivityPeer,
  ConnectivityWarning,
  CoreDnsArgs,
  Dns01IssuerArgs,
  EndpointBase,
  EndpointLevel,
  EndpointServiceMetadata,
  EndpointStatusFields,
  EntityMeta,
  EntityMetadata,
  Exact,
  ExistingClusterArgs,
  FileContent,
  FileEntity,
  GatewayApiArgs,
  GatewayEntity,
  Hardening,
  HardeningSwitches,
  HighstateSecret,
  ImplementationReference,
  InputAddress,
  InputEndpoint,
  InputL4Endpoint,
  InternalIpsPolicy,
  JsonPatchOperation,
  L3Endpoint,
  L4Endpoint,
  L4Protocol,
  L7Endpoint,
  LabelSelector,
  LiveCallOptions,
  LiveCluster,
  Manifest,
  NamespaceEntity,
  NamespacedResourceEntity,
  Network,
  NetworkPolicyPort,
  NormalizedRoute,
  ObjectMetadata,
  OtherFields,
  PolicyBackend,
  PolicySelector,
  PortQuestion,
  Reach,
  ReachSide,
  ReducedAccessClusterArgs,
  Reference,
  ResolvedBackendRef,
  ResourceEntity,
  ResourceEntityBase,
  RouteKind,
  RouteType,
  ScopePreset,
  ScriptDistribution,
  Subnet,
  TlsCertificateEntity,
  TlsIssuerEntity,
  UnitPage,
  UnitScheduling,
  UnitTerminal,
  VaultPkiIssuer,
  WorkloadKind,
  ZoneService,
} from "./index.js"

export {
  AccessPoint,
  AccessQuestion,
  Address,
  AddressType,
  AllowedConnection,
  AnalyzeClusterOptions,
  AnalyzeOptions,
  CertManagerArgs,
  ChartManifest,
  ClientAuth,
  Cluster,
  ClusterDns,
  ClusterFromKubeconfigOptions,
  ClusterNodes,
  ClusterPatchArgs,
  ClusterQuirks,
  ConnectionChange,
  Connectivity,
  ConnectivityFormat,
  ConnectivityPeer,
  ConnectivityWarning,
  ContextSummary,
  CoreDnsArgs,
  DiscoverClusterOptions,
  Dns01IssuerArgs,
  EndpointBase,
  EndpointByMinLevel,
  EndpointLevel,
  EndpointServiceMetadata,
  EndpointStatusFields,
  EntityMeta,
  EntityMetadata,
  ErrorCode,
  Exact,
  ExistingClusterArgs,
  FileContent,
  FileEntity,
  ForwardTarget,
  GatewayApiArgs,
  GatewayEntity,
  Hardening,
  HardeningSwitches,
  HighstateSecret,
  ImplementationReference,
  InputAddress,
  InputEndpoint,
  InputL4Endpoint,
  InputL7Endpoint,
  InputSubnet,
  InternalIpsPolicy,
  IssueKubeconfigOptions,
  IssuedKubeconfig,
  JsonPatchOperation,
  KubeconfigExtras,
  KubeconfigSource,
  L3Endpoint,
  L4Endpoint,
  L4Protocol,
  L7Endpoint,
  LabelSelector,
  LiveCallOptions,
  LiveCluster,
  LiveObject,
  LiveService,
  Manifest,
  NamespaceEntity,
  NamespacedResourceEntity,
  Network,
  NetworkPolicyPort,
  NormalizedPolicy,
  NormalizedRoute,
  NormalizedRule,
  ObjectMetadata,
  OtherFields,
  PolicyArguments,
  PolicyBackend,
  PolicyEgressRule,
  PolicyIngressRule,
  PolicyOwnFields,
  PolicyRequest,
  PolicySelector,
  PolicySpecRequest,
  PortForwardOptions,
  PortListener,
  PortQuestion,
  Reach,
  ReachSide,
  ReducedAccessClusterArgs,
  Reference,
  ResolvedBackendRef,
  ResourceEntity,
  ResourceEntityBase,
  ResourceStatus,
  RouteKind,
  RouteType,
  ScopePreset,
  ScriptDistribution,
  ServiceEndpoint,
  ServiceEntity,
  StatusReport,
  StatusWatch,
  Subnet,
  TlsCertificateEntity,
  TlsIssuerEntity,
  UnitPage,
  UnitScheduling,
  UnitTerminal,
  VaultPkiIssuer,
  WaitUntilReadyOptions,
  WatchStatusOptions,
  WatchedObject,
  WorkloadEntity,
  WorkloadKind,
  WorkloadPeer,
  ZoneService,
  addressToCidr,
  analyzeCluster,
  analyzeConnectivity,
  analyzeFiles,
  canI,
  clusterFromKubeconfig,
  currentContext,
  detectExternalIps,
  discoverCluster,
  doesAddressBelongToSubnet,
  endpointToString,
  fileText,
  getBestEndpoint,
  getEntityId,
  isEndpointFromCluster,
  isPrivateAddress,
  issueKubeconfig,
  kubeconfigText,
  l3EndpointToCidr,
  l3EndpointToL4,
  l3EndpointToString,
  l4EndpointToFullString,
  l4EndpointToL7,
  l4EndpointToString,
  l7EndpointToString,
  mergeAddresses,
  mergeEndpoints,
  networkPolicySpec,
  normalizeNetworkPolicy,
  parseAddress,
  parseEndpoint,
  parseEndpoints,
  parseL4Protocol,
  parseSubnet,
  portForward,
  rebaseEndpoint,
  requireBestEndpoint,
  resourceEntity,
  scopeKubeconfig,
  serviceEndpoints,
  subnetToString,
  waitUntilReady,
} from "./index.js"

/** The annotation of a workload whose `replicas` were left to an autoscaler of ours. */
export declare const AUTOSCALED: string

/** The arguments of `accessPoint`, as plain data. */
export type AccessPointArguments = {
  cluster: ClusterRef
  gatewayClassName: string
  issuer?: string
  zones?: string[]
  namespace?: string
  httpPort?: number
  httpsPort?: number
  safeNames?: boolean
}

/** What a route reads of its access point. */
export type AccessPointFacts = {
  tlsIssuers?: Array<{
    zones: string[]
    /** That of its `implRef.data`. */
    clusterIssuerName?: string
  }>
  dnsProviders?: unknown[]
  gateway: {
    clientAuth?: ClientAuth
    endpoints?: L3Endpoint[]
    /** Whether a `SharedGateway` made it. */
    isShared?: boolean
  }
}

/** A route's arguments, and its access point. */
export type AccessPointRequest = { args: OtherFields; accessPoint: AccessPointFacts }

/** A route in order, and the index of its certificate's issuer, if it has one. */
export type AccessPointRoutePlan = {
  route: NormalizedRoute
  issuer?: number
  plain: boolean
  warnings?: string[]
}

/** What a `serviceAccount` asks for. */
export type AccountPlan = {
  /** Absent if it is the workload's own name. */
  name?: string
  /** Whether the pods run as this account. */
  isUsed: boolean
  isCreated: boolean
  hasRole: boolean
  mountsToken: boolean
  warnings: string[]
}

/** A workload's `serviceAccount`, in which `annotations`, `labels` and `rules` only say whether there are any. */
export type AccountRequest = { account: true | string | OtherFields; patch: boolean }

/** Where certificates are ordered, and how the account is known there. */
export type AcmeAccount = {
  name: string
  server: string
  /** The Secret of the external account binding, if there is to be one. */
  eabSecretName?: string
  warnings: string[]
}

/** `dns01-issuer`'s name and arguments, and which of its secrets are set. */
export type AcmeAccountRequest = {
  name: string
  args?: Dns01IssuerArgs
  hasEabKeyId?: boolean
  hasEabKeySecret?: boolean
}

/** A manifest to be applied. */
export type AdmissionRequest = {
  manifest: Manifest
  /** The object of that name, if there is one already. */
  stored?: Manifest
  /** The cluster IPs and node ports of other Services. */
  taken?: (string | number)[]
}

/** A workload's `autoscale`, and the object that it scales. */
export type AutoscalerRequest = { kind: WorkloadKind; name: string; autoscale: OtherFields }

/** What says who writes the policies of a cluster. An older entity has `cni`. */
export type BackendFacts = Pick<Cluster, "networkPolicyImplRef"> & { cni?: string }

/** A workload's `disruptionBudget`, and what finds its pods. */
export type BudgetRequest = { budget: true | OtherFields; selector: LabelSelector }

/** The key of a cluster's `metadata` that gives the uid of `kube-system`, in the place of a read. */
export declare const CLUSTER_UID: string

/** The chart of cert-manager, and its values. */
export type CertManagerChart = { chart: ChartManifest; values: OtherFields }

/** The certificate that a route needs. */
export type CertificateRequest = {
  name: string
  spec: OtherFields
  /** The `implRef.data` of its issuer. */
  data: OtherFields
}

/** A chart, and the surroundings of the program that wants it. */
export type ChartArchiveRequest = {
  chart: ChartManifest
  /** The cache is in `.cache/highstate` here, unless `environment` has `HIGHSTATE_CACHE_DIR`. */
  home: string
  /** All the variables that `helm` gets, with the `PATH` that finds it. */
  environment: Record<string, string | undefined>
}

/** The `metadata` that a chart rendered for its main Service, and the program's. */
export type ChartServiceMetadataRequest = { rendered?: ObjectMetadata; metadata?: ObjectMetadata }

/** The `spec` that a chart rendered for its main Service, and the program's arguments. */
export type ChartServiceSpecRequest = {
  rendered?: OtherFields
  service?: ServiceArguments
  /** Read only for an external Service. */
  cluster?: ClusterFacts
}

/** What a chart's values are made from. */
export type ChartValuesRequest = {
  /** The program's values. */
  chartValues?: OtherFields
  /** Its user's, which win. */
  values?: OtherFields
  patches?: JsonPatchOperation[]
}

/** The `spec` of a Gateway or a route, and what to say of it. */
export type CheckedSpec = { spec: OtherFields; warnings: string[] }

/** The fields of a claim's `spec`, and `size`. */
export type ClaimArguments = { size?: string; accessModes?: string[] } & OtherFields

/** What to send for a claim. */
export type ClaimPlan = {
  spec: OtherFields
  /** Whether the modes in the state must win. It may have the claim under a name that we cannot know. */
  keepsModes: boolean
  warnings: string[]
}

/** A claim's arguments, and what it meets in the cluster. */
export type ClaimRequest = {
  claim: SpecRequest<ClaimArguments>
  /** False under mocks, where there is no state that could keep a claim's modes. */
  isDeployed: boolean
  /** The whole object, if it was found. */
  live?: OtherFields
  /** Whether the cluster lacks it for certain: it was read, and nothing may give the claim another name. */
  isAbsent: boolean
  ignoreChanges?: string[]
}

/** What an answer shows. Only the first two are proofs. */
export type ClaimVerdict = "yes" | "no" | "in-part" | "in-doubt"

/** A StatefulSet whose claims are wanted. */
export type ClaimsRequest = {
  /** Its Pulumi name. */
  name: string
  /** Its `metadata.name`. */
  objectName: string
  spec: { replicas?: number; ordinals?: { start?: number }; volumeClaimTemplates?: OtherFields[] }
  /** Its `status.replicas`. */
  running?: number
  /** The `min` of its autoscaler, beyond which pods and their claims come and go. */
  lasting?: number
}

/** What the last update and this one know of the cluster of one name. */
export type ClusterChange = {
  name: string
  before: ClusterRecord
  now: ClusterRecord
  /** Whether it answered, if only to forbid the read. */
  isReachable: boolean
}

/** What tells a cluster's provider from any other. */
export type ClusterConnection = { id: string; name: string; connectionId?: string }

/** What rules read of a cluster. It never holds the kubeconfig, and a caller may leave out the rest too. */
export type ClusterFacts = {
  /** Tells this cluster's service endpoints from others'. */
  id?: string
  /** The API server. */
  apiEndpoints?: L4Endpoint[]
  /** Node addresses that Services may use. */
  externalIps?: Address[]
  /** Where this cluster differs from most. */
  quirks?: ClusterQuirks
  /** Free-form members under dotted keys. */
  metadata?: OtherFields
  /** Where its DNS is. */
  dns?: ClusterDns
  /** The domain of its Services. */
  clusterDomain?: string
  /** Who writes its policies. */
  networkPolicyImplRef?: ImplementationReference
}

/** The members to lay over a cluster. */
export type ClusterPatch = {
  /** The lists that are not empty. */
  patch: Partial<Exact<Cluster>>
  statusFields: EndpointStatusFields
}

/** The endpoints that the unit was given, and those that are connected to it. */
export type ClusterPatchRequest = { args?: ClusterPatchArgs; inputs?: ClusterPatchArgs }

/** What an update knew of a cluster. */
export type ClusterRecord = {
  /** A digest of the server's URL and authority. */
  address: string
  uid?: string
}

/** Which cluster. */
export type ClusterRef = {
  /** Unique among clusters. */
  id: string
  /** Part of the Pulumi names of providers and reads. */
  name: string
}

/** What tells a workload from every other. */
export type ConnectionEnd = {
  clusterId: string
  namespace: string
  kind: string
  /** Its Pulumi name. */
  name: string
  /** The object's name, or where the program does not choose that, the component's URN. */
  id: string
}

/** The names of a connection's policies, in Pulumi and in the cluster. */
export type ConnectionPlan = {
  egress: string
  ingress: string
  /** Whether its ports depend on those that the destination declares. */
  readsDeclaredPorts: boolean
}

/** The ports that a connection is given. */
export type ConnectionPorts = {
  port?: number | string | NetworkPolicyPort
  ports?: (number | string | NetworkPolicyPort)[]
}

/** A call's ports, and the spec of the destination's pods. */
export type ConnectionPortsRequest = { args?: ConnectionPorts; pod?: OtherFields }

/** One call of `allowTo` or `allowFrom`. */
export type ConnectionRequest = {
  source: ConnectionEnd
  destination: ConnectionEnd
  args?: ConnectionPorts
  /** The URN of the policies' parent. */
  parent?: string
}

/** The analyser's answer to a question of yes or no. */
export type ConnectivityClaim = {
  /** Whether it holds for every pair that was asked about. */
  holds: boolean
  /** Whether it holds for some of them only. */
  partial?: boolean
  /** The codes of the warnings that put it in doubt. */
  caveats: string[]
  /** The codes that the user has said do not matter. */
  ignored?: string[]
}

/**
 * All that differs between two sets of manifests.
 *
 * @remarks
 * Each changed rule is tried with a pod that has exactly the labels that the rule asks for. If that shows nothing,
 * the comparison searches for a pod with other labels, in another namespace or with other port names, and reports
 * the first that it finds. So `exposures` holds samples, and not every pod that is affected. A limit on requests that
 * comes or goes counts as a certain change.
 *
 * - The search stops after 50 million steps, about a second, or at 200 changes between allow, deny and pass in the
 *   rules of one pod. `gaps` then has a `not-modelled` warning.
 * - `gaps` also names a changed host policy, which is not evaluated, and a policy in which the value of an HTTP
 *   header changed, which may be a secret.
 * - Between two pods that are both outside the manifests, only those that one policy selects and names are tried.
 * - Nodes are one peer, so a change to a Node's own labels shows no row.
 * - More than 6 million changes are refused.
 */
export type ConnectivityComparison = {
  /** Between workloads and addresses, in the analysis's own reading. It is what `diff` gives. */
  connections: ConnectionChange[]
  /** With an end that is not in the manifests, or only in another reading. */
  exposures: ConnectionChange[]
  /** Why there may be more: the search for pods reached its bound, or something that is not evaluated has changed. */
  gaps: ConnectivityWarning[]
}

/** A file or a folder among the inputs that was not analysed. */
export type ConnectivityLeftOut = {
  /** As it was found, beginning with the input that holds it. */
  path: string
  /**
   * Why it was left out.
   *
   * @remarks
   * - `excluded`: it matches `exclude`.
   * - `not-a-manifest`: it holds no Kubernetes object.
   * - `helm-template`: it has `{{`, and is in the `templates` folder beside a `Chart.yaml`.
   * - `template`: it is not valid YAML, and has `{{`, `{%`, `${` or a similar marker.
   * - `kustomize-patch`: a Kustomization uses it as a patch.
   *
   * A template puts every answer in doubt if it could hold a policy or a workload, and so does a chart that has
   * dependencies. A patch does if it may change labels, ports or a policy.
   */
  reason: "excluded" | "helm-template" | "template" | "kustomize-patch" | "not-a-manifest"
}

/** A `Container` as plain data. */
export type ContainerArguments = {
  name?: string
  port?: ContainerPort
  ports?: ContainerPort[]
  volume?: VolumeArgument
  volumes?: VolumeArgument[]
  volumeMount?: MountArgument
  volumeMounts?: MountArgument[]
  environment?: EnvironmentArgument
  environmentSource?: SourceArgument
  environmentSources?: SourceArgument[]
  enableTun?: boolean
} & OtherFields

/** A port of a container. */
export type ContainerPort = { containerPort: number; name?: string; protocol?: string } & OtherFields

/** One container, outside any pod. */
export type ContainerRequest = { container: ContainerArguments; cluster?: ClusterFacts; fallbackName: string }

/** CoreDNS, in the pieces between which its ConfigMap and its account belong. */
export type CoreDnsPlan = {
  /** Of the ConfigMap. */
  data: Record<string, string>
  /** Of the access scope. */
  rules: RbacRule[]
  /** Arguments of `Workload.createOrPatchGeneric`. */
  workload: OtherFields & { defaultType: WorkloadKind }
  podLabels: Record<string, string>
  pod: OtherFields
  container: OtherFields
  /** Of the ConfigMap. */
  mount: { mountPath: string; readOnly: boolean }
  useExternalKubeApi: boolean
}

/** The Corefile that is asked for, and the one in the cluster. */
export type Corefiles = { asked: string; deployed?: string }

/** The keys of a ConfigMap's or a Secret's arguments that have a value. */
export type DataArguments = { isSecret: boolean; keys: string[] }

/** The given values, then those of the files. A part without a key is absent. */
export type DataWithFiles = {
  text?: Record<string, string>
  encoded?: Record<string, string>
  warnings: string[]
}

/** The default image of each distribution. */
export type DefaultImages = { alpine: string; ubuntu: string }

/** How differences are written. */
export type DiffFormat = "table" | "txt" | "json"

/** What the command line's exit code needs of a comparison. */
export type DiffSummary = {
  isSame: boolean
  warnings: ConnectivityWarning[]
  /** The warnings that put the result in doubt. */
  caveats: ConnectivityWarning[]
}

/** A `DistributionEnvironment` as plain data. */
export type DistributionArguments = {
  image?: string
  preInstallPackages?: string[]
  preInstallScripts?: Record<string, string>
  packages?: string[]
  allowedEndpoints?: InputEndpoint[]
}

/** An account, and how it proves names. */
export type Dns01IssuerRequest = {
  account: AcmeAccount
  solver: OtherFields
  zones: string[]
  keyId?: string
}

/** Which object an entity stands for. */
export type EntityLocation = {
  /** The `id` of its cluster. */
  clusterId: string
  /** The `name` of its cluster. */
  clusterName: string
  /** Its name. */
  name: string
  /** Its namespace, unless it is cluster-wide. */
  namespace?: string
}

/** Variables by name. An object is `{ secret, key }`, `{ configMap, key }` or a raw source. */
export type EnvironmentArgument = Record<string, string | number | boolean | null | undefined | OtherFields>

/**
 * The members that Highstate types more strictly than our arguments do, wherever they stand. It types two
 * quirks as required, though a value may lack them. The `files` are a terminal's.
 */
export type ExactMembers = {
  $meta: EntityMeta
  quirks: ClusterQuirks & Required<Pick<ClusterQuirks, "tunDevicePolicy" | "externalServiceType">>
  clientAuth: Required<ClientAuth>
  files: Record<string, Exact<FileEntity> & { content: { type: Exclude<FileContent["type"], "remote"> } }>
}

/** What `existing-cluster` was given, and what it found. */
export type ExistingClusterFacts = {
  name: string
  args?: ExistingClusterArgs
  kubeconfig: string
  /** The uid of the namespace `kube-system`. */
  id: string
  detectedIps?: Address[]
  hasCilium?: boolean
}

/** The entity and the status fields of an existing cluster. */
export type ExistingClusterOutputs = {
  cluster: Exact<Cluster>
  statusFields: { clusterId: string; endpoints: string[]; apiEndpoints: string[] }
}

/** What `existing-cluster` connects with, and what it asks. */
export type ExistingClusterPlan = {
  /** The kubeconfig's text. */
  kubeconfig: string
  /** Present if the external IPs are to be detected. */
  internalIpsPolicy?: InternalIpsPolicy
}

/** What `existing-cluster` was given. */
export type ExistingClusterRequest = { args?: ExistingClusterArgs; kubeconfig: OtherFields | string }

/**
 * A connection with an end that is not in the manifests.
 *
 * @remarks
 * Such an end comes from a rule's selector, from a direction that no policy isolates, from a policy that selects no
 * workload, or from a rule that names hosts, nodes or the API server.
 *
 * A row has the ports that both ends allow to a pod with exactly those labels. A pod with more labels may get fewer,
 * if another policy selects it. A row is left out if a broader outsider has the same ports, or if its pods count as
 * a workload that has a connection by the same rule. A policy that selects no workload gets rows for at most 100
 * workloads of one rule; past that, its outsiders' rows stand for them. If the search reaches its bound, a row has
 * what the workload's own end allows, with `dependsOn: ["missing-input"]`.
 */
export type Exposure = {
  /** The id of one of `peers` or of `outsiders`. */
  from: string
  /** The id of one of `peers` or of `outsiders`. */
  to: string
  /** Such as `TCP 8080`. A port of an outsider may be a name, as in `TCP http`. */
  ports: string
  /** If these ports may or may not be open: on what that depends. */
  dependsOn?: Array<
    | "pod-in-ip-block"
    | "host-network"
    | "ambiguous-port"
    | "pod-address"
    | "nodes"
    | "dns"
    | "request"
    | "source-port"
    | "equal-priority"
    | "cilium-label"
    | "calico-label"
    | "unknown-label"
    | "undeclared-namespace"
    | "missing-input"
  >
}

/** The arguments of a ConfigMap or a Secret that make its data. */
export type FileDataRequest = {
  /** A Secret holds every file in base64. */
  isSecret: boolean
  /** A ConfigMap's `data`, or a Secret's `stringData`. */
  text?: OtherFields
  /** A ConfigMap's `binaryData`, or a Secret's `data`. */
  encoded?: OtherFields
  files?: string[] | Record<string, string>
  folder?: string
}

/** The Pulumi name that a workload's labels and containers follow. */
export type FirstName = { name: string; marks: ObjectMarks }

/** A workload, and its object if it has one. */
export type FirstNameRequest = { kind: WorkloadKind; name: string; formerNames: string[]; live?: OtherFields }

/** A Service's endpoint, and the state that asks for it. */
export type ForwardedEndpointRequest = { endpoint: L4Endpoint; cluster: Cluster; stateId: string }

/** A container that forwards a port, and the endpoint as reached through it. */
export type ForwardingSidecar = { sidecar: Sidecar; endpoint: Exact<L4Endpoint> }

/** The fields of a Gateway's `spec`, and its host names. */
export type GatewayArguments = HostNames & OtherFields

/** The arguments of each object that carries one route. */
export type GatewayRoutePlan = {
  kind: RouteKind
  gateway: OtherFields
  route: OtherFields
  /** The further routes, by name, of one that is more than the Gateway API takes. */
  parts?: Record<string, OtherFields>
  /** For backends outside the cluster. With `subsets`, it needs an Endpoints object too. */
  services: Array<{
    name: string
    spec: OtherFields
    /** Those of its Endpoints object, if it leads to addresses. */
    subsets?: OtherFields[]
  }>
  grants: Array<{ metadata: { name: string; namespace: string }; spec: OtherFields }>
  warnings?: string[]
}

/** A route whose rules are in order, and where it goes. */
export type GatewayRouteRequest = {
  name: string
  route: Partial<NormalizedRoute>
  /** The gateway's `implRef.data`. */
  data: OtherFields
  namespace: { name: string; cluster: ClusterRef }
  /** The Secret of its certificate. */
  secret?: { name: string; namespace: string; cluster: ClusterRef }
}

/** A gateway's `implRef.data`, with its defaults. */
export type GatewaySettings = {
  className: string
  httpPort: number
  httpsPort: number
  hasController: boolean
}

/** What containers imply, before any field of the caller's is merged over it. */
export type GeneratedPod = {
  template: OtherFields
  /** Without the TUN device's. */
  volumes: OtherFields[]
}

/** Generic arguments, in which any value may be a slot, and the kind that they are for. */
export type GenericRequest = { kind: WorkloadKind; args: WorkloadArguments }

/** Two `hardening` arguments, of which `own` wins. */
export type HardeningRequest = {
  inherited?: Hardening
  own?: Hardening
  /** The other arguments of a component that checks none of its keys itself. */
  beside?: OtherFields
}

/** When a workload has a Service. */
export type HasService = "never" | "if-asked" | "always"

/** What `helm template` is run on. */
export type HelmTemplateRequest = {
  /** The path of the chart's archive. */
  archive: string
  namespace?: string
  /** Each becomes a `--set`. */
  values?: Record<string, string>
}

/** One host name, placed before the others. */
export type HostNames = { fqdn?: string; fqdns?: string[] }

/** What a workload's Service is made from. */
export type ImpliedServiceRequest = {
  /** The workload's arguments. Of its containers, only the ports are read. */
  args: WorkloadArguments
  /** The labels of its pods. */
  selector?: Record<string, string>
}

/** A namespace that says nothing of `safeDefaults`, in a cluster that has them. */
export type InheritingNamespace = { name: string; isImported: boolean }

/** What can be told from the arguments alone. */
export type Inspection = {
  warnings: string[]
  /** What is left to check against the objects themselves. */
  uses: SourceUse[]
}

/** A workload's arguments, as far as a preview knows them. */
export type InspectionRequest = {
  /** Absent for a kind of the program's own. */
  kind?: WorkloadKind
  args: WorkloadArguments
}

/** A policy's `selector`, and one direction of the traffic of pods in its namespace. */
export type IsolationRequest = { selector?: unknown; labels: Record<string, string>; isIngress: boolean }

/** A Certificate, and the `data` of its Secret. */
export type IssuedCertificate = { name: string; uid: string; data?: Record<string, string> }

/** A ClusterIssuer, and the zones that it signs for. */
export type IssuerRequest = { name: string; zones: string[]; cluster: Cluster }

/** The name that an object has from before a rename, if it records one. */
export type KeptName = {
  /** Absent if no object records one. */
  name?: string
  /** Those that follow from its Pulumi name and then from each former one. */
  defaults: string[]
  marks: ObjectMarks
}

/** An object whose program gives it no name. */
export type KeptNameRequest = {
  /** Its kind, which decides whether a Pulumi name has to be repaired. */
  kind: string
  /** The Pulumi name. */
  name: string
  /** Those that its aliases give. */
  formerNames: string[]
  /** `project/stack`. */
  stack: string
  /** That of the last update, if the stack has been renamed since. */
  formerStack?: string
  /** What `ObjectReader.renamed` found beside it. */
  renamed: ObjectMetadata[]
}

/** An entity that may exist, and the kind for when it does not. */
export type KindChoice = { existing?: { kind?: string; type?: string }; defaultType?: string }

/** What tells one kind from another. */
export type KindRow = {
  /** Its `kind`. */
  name: string
  /** The `apiVersion` that we write. */
  apiVersion: string
  /** The versions of its group under which an existing stack may hold it. */
  olderVersions: string[]
  /** The middle of its entity's `$meta.type`, and the whole `type` of an older entity. Empty if it has none. */
  slug: string
  /** Its key in the arguments of `wrap` and of `createOrPatchGeneric`. */
  key: string
  /** Whether its objects live in a namespace. */
  isNamespaced: boolean
  /** Whether `createOrPatch` uses the given namespace, if it is the entity's, in place of a read. URNs depend on it. */
  reusesNamespace: boolean
  /** Where the pod template is in its `spec`. Empty unless it is a workload. */
  templatePath: string[]
  /** When it has a Service. */
  service: HasService
}

/** One command of a KubeCommand. */
export type KubectlCommandRequest = {
  /** Shell syntax. An array is joined by spaces, without quoting. */
  command: string | string[]
  namespace?: string
  /** Runs the command in a pod of this workload. */
  workload?: { kind: string; name: string }
  /** Begins with lines that go to the home folder, and move `HIGHSTATE_KUBECONFIG` to a temporary file. */
  writesKubeconfig?: boolean
}

/** The pods of a namespace that have some labels. */
export type LabelledPods = { namespace: string; labels: Record<string, string> }

/** A workload's Pulumi name, and the labels of its pod template. */
export type LabelledWorkload = { name: string; labels?: Record<string, string> }

/** A `$meta` as arguments take it. */
export type LooseMeta = {
  /** A versioned name, such as `k8s.secret.v1`. */
  type: string
  /** Stable for the thing described. */
  identity: string
  title?: string
  description?: string
  icon?: string
  iconColor?: string
  references?: Record<string, string[]>
}

/** What a terminal runs in, and with which credentials. */
export type ManagementTerminalRequest = { image: string; kubeconfig: string }

/** Files, folders, and `-` for the standard input. */
export type ManifestPaths = readonly string[]

/** A selector by labels alone. */
export type MatchLabels = { matchLabels: Record<string, string> }

/** An object's `metadata`, and what to say of it. */
export type MetadataPlan = { metadata: ObjectMetadata; warnings: string[] }

/** What goes into an object's `metadata`. */
export type MetadataRequest = {
  /** A `Certificate` waits until it is ready, and a fallback name that the kind cannot have is repaired. */
  kind?: string
  /** Wins over `metadata.name`. */
  name?: string
  metadata?: ObjectMetadata
  /** Yields to `metadata.namespace`. */
  namespace?: string
  /** The name if no other is given. */
  fallbackName?: string
  /** Sets the label that lets a namespace run privileged pods. */
  privileged?: boolean
  /** Sets the Pod Security labels of a namespace with safe defaults, each unless it is given. */
  safeDefaults?: boolean
  /** Becomes the annotation `kubernetes.io/description`, unless that is given. */
  description?: string
  /** What a later update will need to know. */
  marks?: ObjectMarks[]
}

/** A mount of a volume, or of a name. */
export type MountArgument = { mountPath: string; volume?: VolumeArgument; name?: string } & OtherFields

/** An object whose replacement changes the dependency hash. */
export type MountedObject = {
  /** `Secret`, `ConfigMap` or `PersistentVolumeClaim`. */
  kind: string
  /** Its name. */
  name: string
}

/** The label that a workload's selector, Service and policy find its pods by. */
export declare const NAME_LABEL: string

/** Enough of an object, or of its entity, to name it in a rule. */
export type NamedObject = { apiVersion: string; kind: string; metadata: { name: string } }

/** A workload's kind and name. */
export type NamedWorkload = { kind: string; name: string }

export type NormalizedRouteRule = {
  type: RouteType
  paths: string[]
  /** Each is `{ endpoints }`: the ways to reach one backend. */
  backends: { endpoints: L4Endpoint[] }[]
}

/** A kind in a namespace, or a cluster-wide kind. */
export type ObjectCollection = { apiVersion: string; kind: string; namespace?: string }

/** Labels and annotations to add to an object. */
export type ObjectMarks = {
  /** For `metadata.labels`. */
  labels: Record<string, string>
  /** For `metadata.annotations`. */
  annotations: Record<string, string>
}

/** Reads a cluster's objects, with one sign-in for all of them. */
export declare class ObjectReader {
  /** It does not connect, and takes no signal. */
  constructor(cluster: LiveCluster, options?: LiveCallOptions)
  /** A digest of the server's URL and authority, unless the kubeconfig cannot be read. */
  get address(): string | null
  /** An object. Of a Secret it gives only the metadata. */
  get(at: ObjectCollection, name: string): Promise<Sighting<SightedObject>>
  /** The metadata of the objects that have kept their names through a rename. */
  renamed(at: ObjectCollection): Promise<Sighting<ObjectMetadata[]>>
}

/** The arguments of its Gateway, and the host and the Service of the gateway's first endpoint. */
export type OlderGatewayPlan = { gateway: OtherFields; host?: string; service?: EndpointServiceMetadata }

/** The names that `useAccessPoint` serves, and where. */
export type OlderGatewayRequest = {
  args: HostNames
  accessPoint: AccessPointFacts
  /** The gateway's `implRef.data`. */
  data: OtherFields
  /** That of the namespace. */
  cluster: ClusterRef
}

/** Whether a workload has connections with the given peers alone. */
export type OnlyProof = {
  /** `yes` and `no` are proofs. */
  verdict: "yes" | "no" | "in-doubt"
  /** Its connections with other peers, the certain ones first. Of pods that are not in the manifests, a sample. */
  others: Exposure[]
  /** What puts the whole answer in doubt. */
  caveats: ConnectivityWarning[]
  /** All of this, in a few lines. */
  reason: string
}

/** A way into or out of some pods. */
export type Opening = {
  /** That of its policy. */
  name: string
  pods: LabelledPods
  direction: "ingress" | "egress"
  /** The rules of a `NetworkPolicy`. With none there is only the warning. */
  rules: OtherFields[]
  /**
   * Whether the policy and the warning are only for pods that the program isolates. If not, the policy is
   * for any, and the warning for the others.
   */
  onlyIfIsolated: boolean
  warning: string | null
}

/** A patched workload's whole `spec`, and the `spec` that the patch sent. */
export type OwnedSpecRequest = { kind: WorkloadKind; live: OtherFields; sent: OtherFields }

/** The objects that a scope's rules are narrowed to, and its kubeconfig. */
export type PageRequest = { resources?: NamedObject[]; kubeconfig: string }

/** A cluster entity, and the names of its members that mean nothing yet. */
export type PartialCluster = { cluster: Exact<Cluster>; unknown: string[] }

/** The options of a cluster that are known, and the names of the others. */
export type PartialOptions = { options: ClusterFromKubeconfigOptions; unknown: string[] }

/** The match of an HTTP rule by path. */
export type PathMatch = { path: { type: string; value: string } }

/** What the policies of such a connection allow. */
export type PeerConnection = {
  /** The arguments of the workload's own policy, less its namespace and its selector. */
  own: OtherFields
  /** Those of the workload's own policy. */
  annotations?: Record<string, string>
  /** Finds the peer's pods in their namespace. */
  peerSelector: LabelSelector
  /** Never empty. */
  ports: NetworkPolicyPort[]
  warnings: string[]
}

/** One call of `allowTo` or `allowFrom` with such a peer. */
export type PeerConnectionRequest = {
  /** Whether the peer is the destination. */
  isEgress: boolean
  peer: unknown
  args?: ConnectionPorts
  /** The spec of the workload's pods, if they are the destination. */
  pod?: OtherFields
  cluster: ClusterFacts
}

/** What a peer adds to the names of its policies. */
export type PeerIdentity = {
  /** For a reader. */
  name: string
  /** Tells it from every other peer. */
  id: string
}

/** The account that a workload's pods run as. */
export type PodAccount = { name: string; mountsToken: boolean; annotationsHash?: string }

/** The answers to `PodQuestions`. */
export type PodFacts = {
  /** The name of the workload's object. */
  id: string | null
  /** Where its pods run. */
  namespace: string | null
  /** What finds those pods, and no others. */
  selector: LabelSelector | null
  /** Their spec, which declares their ports. */
  pod: OtherFields | null
}

/** A workload's arguments, cut down for each question. One that is left out is not answered. */
export type PodQuestions = {
  kind: WorkloadKind
  /** The Pulumi name that its labels and containers follow. */
  name: string
  id?: MetadataRequest
  namespace?: MetadataRequest
  selector?: WorkloadArguments
  pod?: WorkloadArguments
}

/** The containers of a program's own kind of workload. */
export type PodRequest = {
  /** Its Pulumi name, which containers follow. */
  name: string
  args: WorkloadArguments
  labels?: Record<string, string>
  cluster?: ClusterFacts
  patch?: boolean
  /** That of its namespace. */
  hardening?: Hardening
}

/** Who writes a cluster's policies. */
export type PolicyBackendChoice = {
  /** The package to hand them to. */
  implRef?: ImplementationReference
  /** What serves if there is no package, or it is not installed. */
  builtIn?: PolicyBackend
}

/** Which port of a Service. With neither member, the first. */
export type PortChoice = { servicePort?: number | string; targetPort?: number | string }

/** A policy's `spec`, from either built-in backend, and that of the pods that it governs. */
export type PortNamesRequest = { spec: OtherFields; pod: OtherFields }

/** A Service's endpoints and `spec.ports`, and the port to keep. */
export type PortRequest = { endpoints: L4Endpoint[]; ports?: ServicePort[]; port?: PortChoice }

/** A static helper, by its name. */
export type Preset =
  | "isolateNamespace"
  | "allowInsideNamespace"
  | "allowKubeApiServer"
  | "allowKubeDns"
  | "allowAllEgress"
  | "allowAllIngress"
  | "allowEgressToEndpoint"
  | "allowEgressToBestEndpoint"
  | "allowIngressFromEndpoint"

/** What a static helper makes. */
export type PresetPolicy = {
  /** The start of its Pulumi name. Stacks store it, so it must never change. */
  stem: string
  description: string
  /** The arguments of a `NetworkPolicy`, less its namespace. */
  args: OtherFields
  /** That of its endpoint, which the stem does not show. */
  protocol: string | null
  /** Whether the stem shows an address that the program gave. A Service's is no secret, though its endpoint is. */
  showsGivenHost: boolean
}

/** One call of a static helper. */
export type PresetRequest = {
  preset: Preset
  /** Whatever stands for the namespace. A rule that names it gets this back. */
  namespace: unknown
  endpoint?: unknown
  endpoints?: unknown
  cluster?: unknown
}

/** An `EnvVar`. */
export type RawVariable = { name: string } & OtherFields

/** A rule of a Kubernetes role. */
export type RbacRule = {
  apiGroups?: string[]
  resources?: string[]
  resourceNames?: string[]
  nonResourceURLs?: string[]
  verbs: string[]
}

/** A rule that matches a connection, or the end of a tier. */
export type ReachDecision = {
  /** `kube-admin`, `default`, `kube-baseline`, or a Calico tier. */
  tier: string
  /** Such as `NetworkPolicy` or `AdminNetworkPolicy`. */
  kind: string
  /** `namespace/name`, or the name alone of a cluster-wide policy. */
  policy: string
  /** Such as `ingress[0]`. There is none if the policy isolates this end, and no rule decides. */
  rule?: string
  action: "allow" | "deny" | "pass"
  /** All the ports of the rule. */
  ports: string
}

/** Something that the account may do. */
export type ReducedAccessRule = {
  apiGroups: string[]
  resources: string[]
  verbs: string[]
  resourceNames?: string[]
}

/** The scope that `reduced-access-cluster` makes. */
export type ReducedScope = { name: string; rules: RbacRule[] }

/** What the workload's object needs for that. */
export type ReplicasHandover = { marks: ObjectMarks; warnings: string[] }

/** A workload that has `autoscale`, or whose object is marked as having had it. */
export type ReplicasRequest = {
  isAutoscaled: boolean
  /** Whether the program sets `replicas` to another number than the object has. */
  changesReplicas: boolean
  live?: OtherFields
}

/** A use, with its resource or with each object of the program that has its name. */
export type ResolvedUse = { use: SourceUse; objects: SourceFacts[] }

/** Objects, and what may be done to them. */
export type ResourceRulesRequest = { resources: NamedObject[]; verbs: string[] }

/** A review, written out. */
export type ReviewReport = {
  text: string
  /** Whether the change stays below `failOn`. */
  verdict: ClaimVerdict
}

/** How a review is written, and what makes it fail. */
export type ReviewRequest = {
  /** The default is `markdown`. */
  format?: "markdown" | "json" | "sarif"
  /** The least severity that fails. By default nothing does. */
  failOn?: "low" | "medium" | "high"
  /** The codes of the warnings to leave out. The default is none. */
  ignore?: string[]
  /** Where SARIF puts a finding that has no file. */
  input: string
  /** The package's. */
  version: string
}

/** A Role and an account of one namespace. */
export type RoleBindingRequest = { role: string; account: string; namespace: string }

/** A route's arguments, and the gateway that it attaches to. */
export type RouteSpecRequest = {
  kind: RouteKind
  gateway: {
    name: string
    namespace?: string
    /** The listener that an HTTP route attaches to unless it says otherwise. The default is all of them. */
    listener?: string
  }
  args: OtherFields
}

/** The rules of a workload's or a chart's route, and the backends to add. */
export type RouteTargets = {
  rules: Record<string, OtherFields>
  /** One without a `rule` is the route's own. */
  targets: Array<{ rule?: string; serviceName?: string; port: PortChoice }>
  warnings?: string[]
}

/** The metadata of the objects that every scope has. */
export type ScopeAccount = { account: ObjectMetadata; role: ObjectMetadata; token: ObjectMetadata }

/** A RoleBinding, or a ClusterRoleBinding if its metadata has no namespace. */
export type ScopeBinding = {
  /** Its Pulumi name. */
  resourceName: string
  metadata: ObjectMetadata
  roleRef: { apiGroup: string; kind: string; name: string }
  subjects: { kind: string; name: string; namespace: string }[]
}

/** Where a scope's role is bound. */
export type ScopeBindingsRequest = {
  /** The default is `true`. */
  allowOriginNamespace?: boolean
  extraNamespaces?: string[]
  /** Binds for the whole cluster, whatever the other two say. */
  clusterWide?: boolean
  /** Its Pulumi name. */
  name: string
  /** The home of its account. */
  namespace: string
  /** The name that its account has kept from before a rename. */
  account?: string
}

/** An access scope. */
export type ScopeDescription = {
  /** Its Pulumi name. */
  name: string
  /** The home of its account. */
  namespace: string
  /** The name that its account has kept from before a rename. */
  account?: string
}

/** A scope's rules, and what to say of them. */
export type ScopeRulesPlan = { rules: RbacRule[]; warnings: string[] }

/** The arguments of a scope. Those that say nothing of its rules are only checked for typos. */
export type ScopeRulesRequest = {
  preset?: ScopePreset
  rule?: RbacRule
  rules?: RbacRule[]
  resources?: NamedObject[]
}

/** A cluster entity, and the account that is to take the place of its user. */
export type ScopedClusterRequest = {
  cluster: Cluster
  account: { name: string; uid: string }
  token: string
  /** The namespace of its context. */
  contextNamespace?: string
  /** Reads a certificate authority's file into it. */
  inlineCa?: boolean
}

/** A script container, one of whose fields is wanted. */
export type ScriptContainerRequest = {
  field: "image" | "command" | "volumes" | "volumeMounts" | "allowedEndpoints" | "environment"
  /** The bundle's property of that name. */
  bundle?: OtherFields
  /** The container's own field of that name, and `main` for the command. A variable of `null` is removed. */
  options?: OtherFields
}

/** A `ScriptEnvironment` as plain data. */
export type ScriptEnvironmentArguments = {
  alpine?: DistributionArguments
  ubuntu?: DistributionArguments
  setupScripts?: Record<string, string>
  cleanupScripts?: Record<string, string>
  /** A slot stands for a function. */
  files?: Record<string, string | Slot>
  volumes?: OtherFields[]
  volumeMounts?: OtherFields[]
  environment?: OtherFields
  allowedEndpoints?: InputEndpoint[]
}

/** A script environment with every field at its default. */
export type ScriptEnvironmentDefaults = Record<ScriptDistribution, Required<DistributionArguments>> &
  Record<"setupScripts" | "cleanupScripts" | "files" | "environment", Record<string, never>> &
  Record<"volumes" | "volumeMounts" | "allowedEndpoints", never[]>

/** A bundle's arguments. The environments need hold only what the rule at hand reads. */
export type ScriptRequest = {
  distribution: ScriptDistribution
  environment?: ScriptEnvironmentArguments
  environments?: ScriptEnvironmentArguments[]
  /** Whether `scriptPrograms` found a function. It changes the image, volumes, mounts and endpoints. */
  hasPrograms?: boolean
  /** For the image: the one to use if no environment names any. */
  defaultImage?: string
  /** For the volumes: the name of the bundle's ConfigMap. */
  configMapName?: string
  /** For the mounts: that ConfigMap. */
  configMap?: Slot | Reference
  /** For the files: the text of each that is a function, by file name. */
  programs?: Record<string, string>
  /** For the files: the text of the `package.json` that lists what those import. */
  packageJson?: string
}

/** The labels of a workload's pod template, and its `spec.selector` if it has one. */
export type SelectorRequest = { labels?: Record<string, string>; selector?: LabelSelector }

/** The fields of a Service's `spec`, and `port` and `external`. */
export type ServiceArguments = {
  port?: ServicePort
  ports?: ServicePort[]
  external?: boolean
  type?: string
  externalIPs?: string[]
} & OtherFields

/** The arguments of a workload's Service, and what to say of them. */
export type ServicePlan = { service: ServiceArguments; warnings: string[] }

/** A port of a Service. */
export type ServicePort = {
  port: number
  name?: string
  protocol?: string
  targetPort?: number | string
} & OtherFields

/** A `spec`, and what to say of it. */
export type ServiceSpecPlan = { spec: OtherFields; warnings: string[] }

/** The arguments of what a `SharedGateway` makes, and its access point without the cluster. */
export type SharedGatewayPlan = {
  gateway: OtherFields | null
  redirect: OtherFields | null
  certificate: OtherFields | null
  openings: Opening[]
  accessPoint: Exact<AccessPoint>
}

/** The arguments of a `SharedGateway`, and where it is. */
export type SharedGatewayRequest = {
  /** That of its objects. */
  name: string
  namespace: string
  cluster: ClusterRef
  args: OtherFields
}

/** What one route through a shared gateway makes. */
export type SharedRoutePlan = {
  /** The first is the route itself. */
  objects: Array<{
    kind: string
    metadata: { name: string; namespace: string }
    /** Its other members. */
    body: OtherFields
  }>
  openings: Opening[]
  /** Each host name and path that it takes. No other route may have one of them. */
  claims: string[]
  warnings: string[]
}

/** A route whose rules are in order, and the shared gateway that it goes through. */
export type SharedRouteRequest = {
  name: string
  route: Partial<NormalizedRoute>
  shared: OtherFields
  cluster: ClusterRef
  /** The default is the gateway's. */
  namespace?: { name: string; cluster?: ClusterRef }
}

/** The stack of a preview before the change, or after it. */
export type Side = "before" | "after"

/** A container that Highstate runs until the operation ends. */
export type Sidecar = {
  identity: string
  image: string
  command: string[]
  args: string[]
  env: Record<string, string>
  files: Array<{ path: string; content: string; secret: boolean; mode: number }>
  ports: Array<{ name: string; containerPort: number; protocol: "tcp" }>
  readiness: { type: "tcp"; port: string; timeoutSeconds: number }
}

/** A Service's endpoint, and an image with kubectl. */
export type SidecarRequest = { endpoint: L4Endpoint; cluster: Cluster; image: string }

/** An object as it is in the cluster. */
export type SightedObject = OtherFields & {
  metadata: ObjectMetadata & { uid?: string; managedFields?: { manager?: string }[] }
}

/** What came of a read. */
export type Sighting<Found> = {
  /** Absent if there is no such object, or it is being deleted. */
  found?: Found
  /** Whether Pulumi has written to it. */
  isFromPulumi: boolean
  /** Whether the user may not read it. */
  isForbidden: boolean
}

/** Stands for a resource or a function that the caller holds. It comes back unchanged. */
export type Slot = {
  /** Which one. */
  $slot: number
}

/** A ConfigMap or a Secret, or a raw `EnvFromSource`. */
export type SourceArgument = Reference | OtherFields

/** What the program knows of an object. */
export type SourceFacts = {
  /** Its Pulumi name. */
  name: string
  at: Whereabouts
  /** Absent unless the program alone writes them. */
  keys?: string[]
}

/** One place where a workload's arguments refer to an object. */
export type SourceUse = {
  path: string
  kind: string
  /** Of a resource that was given itself. */
  slot?: number
  /** Of an object that was given by name. */
  name?: string
  /** The keys that it must have. */
  keys: string[]
}

/** Where a workload is, and what it uses. */
export type SourcesRequest = { at: Whereabouts; uses: ResolvedUse[] }

/** A component's arguments as plain data, and what decides their defaults. */
export type SpecRequest<Arguments> = {
  args: Arguments
  cluster?: ClusterFacts
  /** A patch claims only what was asked, so it gets no defaults. */
  patch?: boolean
}

/** One claim of one pod of a StatefulSet. */
export type StatefulSetClaim = {
  /** The Pulumi name of its read. */
  resourceName: string
  /** Its `metadata.name`. */
  name: string
  /** The position of its template. */
  template: number
  /** Whether its pod is yet to come. */
  isAwaited: boolean
}

/** The values of a ConfigMap or a Secret. Those that are no text, such as an unknown, do not count. */
export type StoredData = {
  /** A ConfigMap's `data`, or a Secret's `stringData`. */
  text: unknown
  /** Those in base64. */
  encoded: unknown
}

/** How suggested policies are written. */
export type SuggestionFormat = "yaml" | "ts"

/** The `route` of a workload or a chart. */
export type TargetsRequest = {
  route: OtherFields
  /** A chart's. */
  defaults?: OtherFields
}

/** What a workload's terminal does. */
export type TerminalAction =
  | { shell: { shell?: string } }
  | { logs: Record<string, never> }
  | {
      command: { name: string; meta?: OtherFields; command: string[]; env?: OtherFields; files?: OtherFields }
    }

/** How a terminal is shown. */
export type TerminalMeta = {
  title: string
  globalTitle?: string
  description?: string
  icon?: string
  iconColor?: string
}

/** The `spec` of a terminal. */
export type TerminalSpec = {
  image: string
  /** What it runs. */
  command: string[]
  /** Where it runs. */
  cwd?: string
  /** Its variables. */
  env?: Record<string, string>
  /** Its files, by path. */
  files?: Record<string, Omit<FileEntity, "$meta"> & { $meta?: LooseMeta }>
}

/** What a unit was given. */
export type UnitRequest<Args> = { args?: Args }

/** The objects of `vault-issuer`. Only `secretId` is a credential. */
export type VaultIssuerPlan = { spec: OtherFields; zones: string[]; secretId: string }

/** What `vault-issuer` was given. */
export type VaultIssuerRequest = {
  name: string
  /** The Secret to keep the secret id in. */
  secretName: string
  vaultPkiIssuer: VaultPkiIssuer
}

/** A raw volume, or a claim, ConfigMap or Secret. */
export type VolumeArgument = Reference | ({ name: string } & OtherFields)

/** Where an object is. What is absent is not known. */
export type Whereabouts = { clusterId?: string; namespace?: string }

/** A workload's arguments as plain data. The other fields are those of its `spec`. */
export type WorkloadArguments = {
  container?: ContainerArguments
  containers?: ContainerArguments[]
  initContainer?: ContainerArguments
  initContainers?: ContainerArguments[]
  service?: ServiceArguments
  hardening?: Hardening
  /** A Highstate unit's own arguments. */
  args?: { external?: boolean; service?: ServiceArguments; scheduling?: OtherFields }
} & OtherFields

/** A workload's `spec`, and what else its caller must know. */
export type WorkloadPlan = { spec: OtherFields; mounted: MountedObject[]; warnings: string[] }

/** A workload whose `spec` is wanted. */
export type WorkloadRequest = {
  kind: WorkloadKind
  /** Its Pulumi name, which labels and containers follow. */
  name: string
  args: WorkloadArguments
  cluster?: ClusterFacts
  patch?: boolean
  /** The name of a StatefulSet's Service. */
  serviceName?: string
  /** What its `serviceAccount` came to. */
  account?: PodAccount
  /** That of its namespace. */
  hardening?: Hardening
}

/** A Secret or a ConfigMap that a workload's arguments came from. A preview may lack any part but its kind. */
export type WorkloadSource = {
  kind: string
  name?: string
  uid?: string
  /** Its `creationTimestamp`. */
  created?: string
}

/** A workload, and what to do in it. */
export type WorkloadTerminalRequest = {
  image: string
  kubeconfig: string
  workload: {
    kind: string
    name: string
    namespace: string
    labels?: Record<string, string>
    container: string
  }
  /** That of its shell terminal. */
  meta: TerminalMeta
  action: TerminalAction
}

/** What to send for a workload. */
export type WorkloadUpdate = {
  spec: OtherFields
  /** The positions of the sources that the workload must be replaced with. */
  replacedWith: number[]
  /** Whether the selector is the live object's, and not the one that a new object would get. */
  isAdopted: boolean
  warnings: string[]
}

/** The spec that a workload's arguments ask for, and what it meets in the cluster. */
export type WorkloadUpdateRequest = {
  kind: WorkloadKind
  spec: OtherFields
  /** The whole object, if it exists. */
  live?: OtherFields
  /** The Secrets and ConfigMaps that the arguments came from. */
  sources: WorkloadSource[]
  /** Those of them that the dependency hash covers already. */
  mounted: MountedObject[]
  /** The `selector` in the arguments. */
  ownSelector?: OtherFields
  patch?: boolean
  ignoreChanges?: string[]
  /** Whether a transformation may add fields to `spec`. */
  isTransformed: boolean
}

/** The entity of an access point. */
export declare function accessPointEntity(args: AccessPointArguments): Exact<AccessPoint>

/** A digest of an account's annotations, which rolls its pods. */
export declare function accountAnnotationsHash(annotations: Record<string, string>): string

/** The name of an account that a workload makes. That of the namespace's own is refused. */
export declare function accountName(name: string): string

/** The ACME account of `dns01-issuer`. */
export declare function acmeAccount(request: AcmeAccountRequest): AcmeAccount

/**
 * The object that an API server would hold after applying a manifest: with a uid, a cluster IP, node
 * ports or a token, which are the same on every run. Nothing is validated.
 */
export declare function admitManifest(request: AdmissionRequest): Manifest

/** `warningReport` of those of `analysis.warnings` whose code is not ignored. They never enter JavaScript. */
export declare function analysisWarningReport(analysis: Connectivity, ignored: string[]): string

/** The `spec` of a workload's HorizontalPodAutoscaler. */
export declare function autoscalerSpec(request: AutoscalerRequest): OtherFields

/** The name, namespace and port of a route's backend. */
export declare function backendRef(backend: OtherFields): ResolvedBackendRef

/** The `spec` of a workload's PodDisruptionBudget. */
export declare function budgetSpec(request: BudgetRequest): OtherFields

/** The chart that `cert-manager` installs, and its values before the user's own. */
export declare function certManagerChart(request: UnitRequest<CertManagerArgs>): CertManagerChart

/** The entity of a certificate, from the `data` of its Secret. It holds the private key. */
export declare function certificateEntity(request: IssuedCertificate): Exact<TlsCertificateEntity>

/** The `spec` of a route's Certificate. `data` is the `implRef.data` of its issuer. */
export declare function certificateSpec(request: CertificateRequest): OtherFields

/** The absolute path of a chart's archive, whose digest is checked. `helm` downloads it unless it is cached. */
export declare function chartArchive(request: ChartArchiveRequest): Promise<string>

/** The `metadata` of a chart's main Service: the rendered one, with the given labels and annotations. */
export declare function chartServiceMetadata(request: ChartServiceMetadataRequest): ObjectMetadata

/** The `spec` of a chart's main Service: the rendered one, with each member that `service` gives replaced. */
export declare function chartServiceSpec(request: ChartServiceSpecRequest): OtherFields

/** Merges `values` over `chartValues`, where arrays concatenate, then applies the patches in order. */
export declare function chartValues(request: ChartValuesRequest): OtherFields

/** Refuses a change after which the provider could delete objects from the cluster that keeps them. */
export declare function checkClusterChange(change: ClusterChange): void

/** Refuses keys that the endpoint's metadata may not have. */
export declare function checkEndpointMetadata(endpoint: L3Endpoint, keys: string[]): void

/** Refuses an entity that belongs to another cluster. */
export declare function checkEntityCluster(entity: ResourceEntity, clusterId: string): void

/** Refuses to hand a cluster's safe defaults to a namespace in which others' pods already run. */
export declare function checkInheritance(namespace: InheritingNamespace): void

/** The members that `cluster-patch` lays over a cluster, and its status fields. */
export declare function clusterPatch(request: ClusterPatchRequest): ClusterPatch

/** The ports of a connection: those given, else those that the destination's `pod` spec declares. */
export declare function connectionPorts(request: ConnectionPortsRequest): NetworkPolicyPort[]

/**
 * What a controller would make for an object: a StatefulSet's claims, or a Certificate's Secret with
 * placeholders in it.
 */
export declare function controlledManifests(object: Manifest): Manifest[]

/** What `coredns` deploys, as the arguments of this package's components. */
export declare function corednsPlan(request: UnitRequest<CoreDnsArgs>): CoreDnsPlan

/** The Corefile that `coredns` sends. */
export declare function corefileToSend(corefiles: Corefiles): string

/** A warning if the values of a ConfigMap or a Secret are too large. */
export declare function dataWarning(data: StoredData): string | null

/** The values of a ConfigMap or a Secret, with those of its `files` and its `folder`, which this reads. */
export declare function dataWithFiles(request: FileDataRequest): DataWithFiles

/** The spec of `dns01-issuer`'s ClusterIssuer. */
export declare function dns01IssuerSpec(request: Dns01IssuerRequest): OtherFields

/** Those of a Service's endpoints that have the chosen port. */
export declare function endpointsOnPort(request: PortRequest): Exact<L4Endpoint>[]

/** The entity and the status fields of an existing cluster. */
export declare function existingClusterOutputs(request: ExistingClusterFacts): ExistingClusterOutputs

/** Checks `existing-cluster`'s arguments and kubeconfig, and says what to ask the cluster. */
export declare function existingClusterPlan(request: ExistingClusterRequest): ExistingClusterPlan

/** A Service's endpoint on `localhost`, at a port that follows from the request alone. */
export declare function forwardedEndpoint(request: ForwardedEndpointRequest): Exact<L4Endpoint>

/** The URL of the manifest that `gateway-api` installs. */
export declare function gatewayApiUrl(request: UnitRequest<GatewayApiArgs>): string

/** Checks a gateway's `implRef.data`, and fills in its defaults. */
export declare function gatewaySettings(data: OtherFields): GatewaySettings

/** The pod template that containers imply, for a program's own kind of workload. */
export declare function generatedPod(request: PodRequest): GeneratedPod

/** The arguments of one kind, from those of `createOrPatchGeneric`. */
export declare function genericWorkloadArguments(request: GenericRequest): WorkloadArguments

/** What a container without a name is called: `web`, then `web-1` and so on. */
export declare function getFallbackContainerName(name: string, index: number): string

/** What a workload's arguments say of its Service, with no defaults. */
export declare function givenService(args: WorkloadArguments): ServiceArguments

/** What a workload's object needs for its `replicas` to pass to an autoscaler, or back. */
export declare function handOverReplicas(request: ReplicasRequest): ReplicasHandover

/** Whether the `data` of a bundle's ConfigMap has an entrypoint that another package wrote. */
export declare function hasForeignEntrypoint(data: unknown): boolean

/** The `helm template` line that renders an archive, for a POSIX shell. */
export declare function helmTemplateCommand(request: HelmTemplateRequest): string

/** The same as a program and its arguments, for Windows. */
export declare function helmTemplateWords(request: HelmTemplateRequest): string[]

/** A warning for each misspelt argument of a ConfigMap or a Secret. */
export declare function ignoredDataArguments(arguments: DataArguments): string[]

/** A warning for each misspelt argument of a workload, and its uses of Secrets, ConfigMaps and claims. */
export declare function inspectWorkload(request: InspectionRequest): Inspection

/** Whether a cluster knows its API server only by an address of the user's own machine. */
export declare function isApiServerLocal(cluster: ClusterFacts): boolean

/** The arguments by which a policy would isolate some pods. There are none unless it surely selects them. */
export declare function isolatingArguments(request: IsolationRequest): string[]

/** The name that an object has from before its resource was renamed. */
export declare function keptName(request: KeptNameRequest): KeptName

/** Every kind that components write. */
export declare function kindTable(): KindRow[]

/** The variables that lead a pod to the best of a cluster's `apiEndpoints`. */
export declare function kubeApiEnvironment(request: ClusterFacts): Record<string, string>

/** A cluster's kubeconfig as a whole file entity, whichever of the accepted forms it has. */
export declare function kubeconfigFile(cluster: LiveCluster): Exact<FileEntity>

/** The `kubectl` line of a command, for a POSIX shell. */
export declare function kubectlCommand(request: KubectlCommandRequest): string

/** Which object an entity stands for. */
export declare function locateEntity(entity: ResourceEntity): EntityLocation

/** A terminal with kubectl and helm set up for a cluster. */
export declare function managementTerminal(request: ManagementTerminalRequest): Exact<UnitTerminal>

/** Manifests as YAML, one document for each. */
export declare function manifestsToYaml(manifests: OtherFields[]): string

/** Whether an annotation may hold a copy of its object. */
export declare function mayCopyObject(annotations: Record<string, string>): boolean

/** Validates two `hardening` arguments and lays `own` over `inherited`, switch by switch. */
export declare function mergeHardening(request: HardeningRequest): HardeningSwitches

/** Who writes a cluster's policies: a built-in backend, a package, or a package with a stand-in. */
export declare function networkPolicyBackend(cluster: BackendFacts): PolicyBackendChoice

/** An object's `metadata`, with its name and namespace worked out. */
export declare function objectMetadata(request: MetadataRequest): ObjectMetadata

/** What the deprecated `useAccessPoint` makes. */
export declare function olderGateway(request: OlderGatewayRequest): OlderGatewayPlan

/** A pod template with only the containers and init containers that `owned` has too. */
export declare function ownedPodTemplate<T extends object>(template: T, owned: object): T & OtherFields

/** A patched workload's live `spec`, with only the containers that the patch sent. */
export declare function ownedWorkloadSpec(request: OwnedSpecRequest): OtherFields

/**
 * `clusterFromKubeconfig` for a preview that lacks the `unknown` options. The result's `unknown` names the
 * members of its cluster that depend on them.
 */
export declare function partialCluster(request: PartialOptions): PartialCluster

/** What the policies allow that connect a workload with a peer that is no workload. */
export declare function peerConnection(request: PeerConnectionRequest): PeerConnection

/** What a host, a range or selected pods add to the names of a connection's policies. */
export declare function peerIdentity(peer: OtherFields): PeerIdentity

/** Puts the rules of a route in order, and chooses the issuer of its certificate. */
export declare function planAccessPointRoute(request: AccessPointRequest): AccessPointRoutePlan

/** Which objects a workload's `serviceAccount` asks for, and what its pods get. */
export declare function planAccount(request: AccountRequest): AccountPlan

/** The `spec` of a PersistentVolumeClaim, with the access modes that the live one has. */
export declare function planClaim(request: ClaimRequest): ClaimPlan

/** The names of the two policies that connect one workload to another. */
export declare function planConnection(request: ConnectionRequest): ConnectionPlan

/** The `spec` of a Gateway: the arguments, with a listener for each of `fqdn` and `fqdns`. */
export declare function planGatewaySpec(args: GatewayArguments): CheckedSpec

/** The objects that carry one route, with a Gateway of its own. */
export declare function planLoneRoute(request: GatewayRouteRequest): GatewayRoutePlan

/** `objectMetadata`, with a warning for what Kubernetes would refuse. */
export declare function planMetadata(request: MetadataRequest): MetadataPlan

/** The `spec` of an HTTP, TCP, UDP or TLS route. */
export declare function planRouteSpec(request: RouteSpecRequest): CheckedSpec

/** A scope's rules, narrowed to its `resources`, with a warning for each verb that they then cannot grant. */
export declare function planScopeRules(request: ScopeRulesRequest): ScopeRulesPlan

/** The arguments of the Service that a workload asks for. */
export declare function planService(request: ImpliedServiceRequest): ServicePlan

/** The `spec` of a Service, with a warning for what Kubernetes would refuse. */
export declare function planServiceSpec(request: SpecRequest<ServiceArguments>): ServiceSpecPlan

/** The objects that the routes of a `SharedGateway` share, and its access point. */
export declare function planSharedGateway(request: SharedGatewayRequest): SharedGatewayPlan

/** The objects that carry one route through a shared gateway. */
export declare function planSharedRoute(request: SharedRouteRequest): SharedRoutePlan

/** The `spec` of a workload, with its generated pod template. */
export declare function planWorkload(request: WorkloadRequest): WorkloadPlan

/** What a policy needs to know of a workload's pods. */
export declare function podFacts(questions: PodQuestions): PodFacts

/** The label that finds a workload's pods: its Pulumi name, unless its template's `labels` override that. */
export declare function podLabels(workload: LabelledWorkload): Record<string, string>

/** A selector of the pods with all of a workload's `labels`. Having none is refused. */
export declare function podSelector(workload: LabelledWorkload): MatchLabels

/** The container that forwards a port to a Service, and the endpoint as reached through it. */
export declare function portForwardSidecar(request: SidecarRequest): ForwardingSidecar

/** A warning for each port name in a policy's ingress that its pods do not declare. */
export declare function portNameWarnings(request: PortNamesRequest): string[]

/** The match of an HTTP rule for a path prefix. */
export declare function prefixMatch(prefix: string): PathMatch

/** What a static helper of `NetworkPolicy` makes. */
export declare function presetPolicy(request: PresetRequest): PresetPolicy

/** Writes `analysis.format(format)` to the standard output. */
export declare function printConnections(analysis: Connectivity, format?: ConnectivityFormat): void

/** Writes `before.formatDiff(after, format)` to the standard output. */
export declare function printDiff(before: Connectivity, after: Connectivity, format?: DiffFormat): DiffSummary

/** Writes what the ingress controller reaches to the standard output. */
export declare function printIngress(analysis: Connectivity, format?: ConnectivityFormat): void

/** Writes a draft of policies for these manifests to the standard output, and gives their caveats. */
export declare function printSuggestion(
  paths: ManifestPaths,
  format?: SuggestionFormat,
  options?: AnalyzeOptions,
): ConnectivityWarning[]

/** The Pulumi name of a cluster's provider, of which there is one for each connection. */
export declare function providerName(cluster: ClusterConnection): string

/** The addresses and ports in the EndpointSlice of the API servers. */
export declare function publishedApiEndpoints(slice: OtherFields): string[]

/** A container with our conveniences turned into Kubernetes's fields. */
export declare function rawContainer(request: ContainerRequest): OtherFields

/** The variables of an `environment`, in the order of its keys. */
export declare function rawEnvironment(environment: EnvironmentArgument): RawVariable[]

/** A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret. */
export declare function rawEnvironmentSource(source: SourceArgument): OtherFields

/** A raw volume as it is, or the volume for a claim, a ConfigMap or a Secret. */
export declare function rawVolume(volume: VolumeArgument): OtherFields

/** A mount with the name of its `volume` in that one's place. */
export declare function rawVolumeMount(mount: MountArgument): OtherFields

/** The text of a pipe, or for `-` of the standard input, within the limits of a manifest. */
export declare function readPipe(path: string): string

/** The page of `reduced-access-cluster`. It holds the kubeconfig. */
export declare function reducedAccessPage(request: PageRequest): Exact<UnitPage>

/** The name and the rules of `reduced-access-cluster`'s scope. */
export declare function reducedAccessScope(request: UnitRequest<ReducedAccessClusterArgs>): ReducedScope

/** Throws `problem` unless the input of the analysis had a Pulumi preview. */
export declare function requirePreview(analysis: Connectivity, problem: string): void

/** One rule for each type among the objects, which grants the verbs on those objects alone. */
export declare function resourceRules(request: ResourceRulesRequest): RbacRule[]

/** What the change from `before` to `after` opens, cuts off and deletes. Each needs the option `side`. */
export declare function reviewChange(
  before: Connectivity,
  after: Connectivity,
  request: ReviewRequest,
): ReviewReport

/** The `roleRef` and the `subjects` of a workload's RoleBinding. */
export declare function roleBinding(request: RoleBindingRequest): OtherFields

/** The `rules` of a workload's Role. */
export declare function roleRules(rules: OtherFields[]): RbacRule[]

/** Which backends a workload's or a chart's route needs. */
export declare function routeTargets(request: TargetsRequest): RouteTargets

/** The text itself if it may name a container or a volume, else a name that stands for it alone. */
export declare function safeName(text: string): string

/** The metadata of a scope's ServiceAccount, ClusterRole and token Secret. */
export declare function scopeAccount(scope: ScopeDescription): ScopeAccount

/** A scope's bindings: one for the cluster, or one for each namespace. */
export declare function scopeBindings(request: ScopeBindingsRequest): ScopeBinding[]

/** The cluster entity that acts as a service account. It holds none of the given one's credentials. */
export declare function scopedCluster(request: ScopedClusterRequest): Exact<Cluster>

/** One field of a script container, from its bundle and its own options. */
export declare function scriptContainerField(request: ScriptContainerRequest): unknown

/** The `data` of a bundle's ConfigMap: its files, its installers and its entrypoint. */
export declare function scriptData(request: ScriptRequest): Record<string, string>

/** The script environment that holds every default, given the image of each distribution. */
export declare function scriptDefaults(images: DefaultImages): ScriptEnvironmentDefaults

/** What a bundle may reach: its environment's endpoints, then its distribution's. Repeats are kept. */
export declare function scriptEndpoints(request: ScriptRequest): Exact<L3Endpoint>[]

/** A bundle's image: Bun's if it has function scripts, else its environment's, else `defaultImage`. */
export declare function scriptImage(request: ScriptRequest): string

/** A bundle's mounts: its environment's, then that of its ConfigMap. */
export declare function scriptMounts(request: ScriptRequest): OtherFields[]

/** The slot of each function among a bundle's effective files, by file name. */
export declare function scriptPrograms(request: ScriptRequest): Record<string, number>

/** A bundle's variables. A later one replaces an earlier one whole, and `null` removes it. */
export declare function scriptVariables(request: ScriptRequest): OtherFields

/** A bundle's volumes: its environment's, then that of its ConfigMap. */
export declare function scriptVolumes(request: ScriptRequest): OtherFields[]

/** The decoded text under `key` in a Secret's `data`, or `""` if there is none. */
export declare function secretValue(data: Record<string, string> | undefined, key: string): string

/** The type of a Service: the given one, else ClusterIP, or for an external one what the cluster prefers. */
export declare function serviceType(request: SpecRequest<ServiceArguments>): string

/** A warning for each of those uses that cannot work. */
export declare function sourceWarnings(request: SourcesRequest): string[]

/** The claims that a StatefulSet's controller makes, by template and then by ordinal. */
export declare function statefulSetClaims(request: ClaimsRequest): StatefulSetClaim[]

/** The entity of a ClusterIssuer. It holds the cluster. */
export declare function tlsIssuerEntity(request: IssuerRequest): Exact<TlsIssuerEntity>

/** A message for each field of a manifest that its kind lacks. */
export declare function unknownFields(manifest: OtherFields): string[]

/** The spec of `vault-issuer`'s ClusterIssuer, and the secret id to keep in `secretName`. */
export declare function vaultIssuerPlan(request: VaultIssuerRequest): VaultIssuerPlan

/** Whether an answer of the analyser is a proof. */
export declare function verdictOf(claim: ConnectivityClaim): ClaimVerdict

/** Warnings as the command line prints them: a line for each cause, with its place and its fix. */
export declare function warningReport(warnings: ConnectivityWarning[]): string

/** The Pulumi name that a workload's labels and containers follow. */
export declare function workloadFirstName(request: FirstNameRequest): FirstName

/** The kind of the `existing` entity if there is one, else `defaultType`. Any other than the five is refused. */
export declare function workloadKind(request: KindChoice): WorkloadKind

/** The selector by which a policy finds a workload's pods. Pods without labels are refused. */
export declare function workloadPolicySelector(workload: SelectorRequest): LabelSelector

/** A terminal with a shell in a workload's pod, its logs, or any command. */
export declare function workloadTerminal(request: WorkloadTerminalRequest): Exact<UnitTerminal>

/** How a workload's shell terminal is shown. */
export declare function workloadTerminalMeta(workload: NamedWorkload): TerminalMeta

/** A workload's spec, fitted to the object that it updates. */
export declare function workloadUpdate(request: WorkloadUpdateRequest): WorkloadUpdate
