// Generated from src/ by `npm run build`.
import type {
  AccessPoint,
  Address,
  AddressType,
  ChartManifest,
  ClientAuth,
  Cluster,
  ClusterFromKubeconfigOptions,
  ClusterQuirks,
  EndpointBase,
  EndpointLevel,
  EndpointServiceMetadata,
  EntityMeta,
  EntityMetadata,
  Exact,
  FileContent,
  FileEntity,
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
  KubeconfigExtras,
  KubeconfigSource,
  L3Endpoint,
  L4Endpoint,
  L4Protocol,
  L7Endpoint,
  LabelSelector,
  LiveCallOptions,
  LiveCluster,
  NamespaceEntity,
  NamespacedResourceEntity,
  Network,
  NetworkPolicyPort,
  OtherFields,
  PolicyBackend,
  Reference,
  ResolvedBackendRef,
  ResourceEntity,
  ResourceEntityBase,
  ScopePreset,
  ScriptDistribution,
  Subnet,
  TlsCertificateEntity,
  UnitTerminal,
  ZoneService,
} from "./index.js"

export {
  AccessPoint,
  AccessQuestion,
  Address,
  AddressType,
  AllowedConnection,
  AnalyzeOptions,
  ChartManifest,
  ClientAuth,
  Cluster,
  ClusterFromKubeconfigOptions,
  ClusterNodes,
  ClusterQuirks,
  ConnectionChange,
  Connectivity,
  ConnectivityFormat,
  ConnectivityPeer,
  ConnectivityWarning,
  ContextSummary,
  DiscoverClusterOptions,
  EndpointBase,
  EndpointByMinLevel,
  EndpointLevel,
  EndpointServiceMetadata,
  EntityMeta,
  EntityMetadata,
  ErrorCode,
  Exact,
  FileContent,
  FileEntity,
  ForwardTarget,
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
  NamespaceEntity,
  NamespacedResourceEntity,
  Network,
  NetworkPolicyPort,
  NormalizedPolicy,
  NormalizedRule,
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
  Reference,
  ResolvedBackendRef,
  ResourceEntity,
  ResourceEntityBase,
  ResourceStatus,
  ScopePreset,
  ScriptDistribution,
  ServiceEndpoint,
  ServiceEntity,
  StatusReport,
  StatusWatch,
  Subnet,
  TlsCertificateEntity,
  UnitTerminal,
  WaitUntilReadyOptions,
  WatchStatusOptions,
  WatchedObject,
  WorkloadEntity,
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

/** The arguments of `accessPoint`, as plain data. */
export type AccessPointArguments = {
  cluster: Pick<Cluster, "id" | "name">
  gatewayClassName: string
  issuer?: string
  zones?: string[]
  namespace?: string
  httpPort?: number
  httpsPort?: number
}

/** What a route reads of its access point. */
export type AccessPointFacts = {
  gateway: Partial<Pick<GatewayEntity, "clientAuth" | "endpoints">>
  tlsIssuers?: { zones: string[]; clusterIssuerName?: string }[]
  dnsProviders?: unknown[]
}

/** A route in order, and the index of its certificate's issuer, if it has one. */
export type AccessPointRoutePlan = { route: NormalizedRoute; issuer?: number; plain: boolean }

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

/** The key of a cluster's `metadata` that gives the uid of `kube-system`, in the place of a read. */
export declare const CLUSTER_UID: string

/** The arguments of the unit `cert-manager`. */
export type CertManagerArgs = {
  /** Laid over the unit's own values. */
  values?: OtherFields
  /** JSON Patch operations on the result. */
  patches?: JsonPatchOperation[]
  /** For the pods of all four of its programs. */
  scheduling?: UnitScheduling
  /** Lets it issue certificates for annotated Gateways. The default is `false`. */
  enableGatewayApi?: boolean
}

/** The chart of cert-manager, and its values. */
export type CertManagerChart = {
  chart: { repo: string; name: string; version: string; sha256: string }
  values: OtherFields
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
  cluster?: Partial<Pick<Cluster, "externalIps" | "quirks">>
}

/** What a chart's values are made from. */
export type ChartValuesRequest = {
  /** The program's values. */
  chartValues?: OtherFields
  /** Its user's, which win. */
  values?: OtherFields
  patches?: JsonPatchOperation[]
}

/** The fields of a claim's `spec`, and `size`. */
export type ClaimArguments = { size?: string; accessModes?: string[] } & OtherFields

/** A StatefulSet whose claims are wanted. */
export type ClaimsRequest = {
  /** Its Pulumi name. */
  name: string
  /** Its `metadata.name`. */
  objectName: string
  spec: { replicas?: number; ordinals?: { start?: number }; volumeClaimTemplates?: OtherFields[] }
  /** Its `status.replicas`. */
  running?: number
}

/** What tells a cluster's provider from any other. */
export type ClusterConnection = { id: string; name: string; connectionId?: string }

/** The arguments of the unit `cluster-patch`. A list that ends up empty leaves the cluster's as it is. */
export type ClusterPatchArgs = {
  /** The nodes, or balancers in front of them. */
  endpoints?: InputEndpoint[]
  /** The API server, each with its port. */
  apiEndpoints?: InputEndpoint[]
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

/** One call of `allowTo` or `allowFrom`. */
export type ConnectionRequest = {
  source: ConnectionEnd
  destination: ConnectionEnd
  args?: ConnectionPorts
  /** The URN of the policies' parent. */
  parent?: string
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
  environmentSource?: Reference | OtherFields
  environmentSources?: (Reference | OtherFields)[]
  enableTun?: boolean
} & OtherFields

/** A port of a container. */
export type ContainerPort = { containerPort: number; name?: string; protocol?: string } & OtherFields

/** The arguments of the unit `coredns`. */
export type CoreDnsArgs = {
  /** Two replicas for the `cluster`, which is the default, or one on each `node`. */
  mode?: "cluster" | "node"
  /** The default is `cluster.local`. */
  clusterDomain?: string
  /** The address that kubelets give pods as their resolver. The default is `10.43.0.10`. */
  clusterIP?: string
  /** Reaches the API server at the cluster's `apiEndpoints`, not by its Service. The default is `false`. */
  useExternalKubeApi?: boolean
  /** Each member replaces its default. */
  scheduling?: UnitScheduling
}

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

/** A `DistributionEnvironment` as plain data. */
export type DistributionArguments = {
  image?: string
  preInstallPackages?: string[]
  preInstallScripts?: Record<string, string>
  packages?: string[]
  allowedEndpoints?: InputEndpoint[]
}

/** The arguments of the unit `dns01-issuer`. */
export type Dns01IssuerArgs = {
  /** The default is Let's Encrypt. */
  acmeServer?: { type: "letsencrypt" } | { type: "zerossl" } | { type: "custom"; url: string }
}

/** A cluster's endpoints, as Highstate shows them beside a unit. */
export type EndpointStatusFields = { endpoints: string[]; apiEndpoints: string[] }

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

/** The arguments of the unit `existing-cluster`. */
export type ExistingClusterArgs = {
  /** Node addresses that Services may use. */
  externalIps?: InputAddress[]
  /** Adds the addresses of the nodes to `externalIps`. The default is `true`. */
  autoDetectExternalIps?: boolean
  /** When a node's `InternalIP` is among those. The default is `public`. */
  internalIpsPolicy?: InternalIpsPolicy
  /** The nodes, or balancers in front of them. */
  endpoints?: InputEndpoint[]
  /** Adds the external IPs to `endpoints`. The default is `true`. */
  useExternalIpsAsEndpoints?: boolean
  /** The API server, each with its port. */
  apiEndpoints?: InputEndpoint[]
  /** Puts the kubeconfig's server before `apiEndpoints`. The default is `true`. */
  useKubeconfigApiEndpoint?: boolean
  /** Where the cluster differs from most. */
  quirks?: ClusterQuirks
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

/** What `existing-cluster` connects with, and what it asks. */
export type ExistingClusterPlan = {
  /** The kubeconfig's text. */
  kubeconfig: string
  /** Present if the external IPs are to be detected. */
  internalIpsPolicy?: InternalIpsPolicy
}

/** The arguments of the unit `gateway-api`. */
export type GatewayApiArgs = {
  /** The default is `stable`. */
  channel?: "stable" | "experimental"
  /** A release, without the `v`. The default is `1.6.0`, for the stable channel only. */
  version?: string
}

/** The arguments of each object that carries one route. */
export type GatewayRoutePlan = {
  kind: RouteKind
  gateway: OtherFields
  route: OtherFields
  /** For backends outside the cluster. With `subsets`, it needs an Endpoints object too. */
  services: { name: string; spec: OtherFields; subsets?: OtherFields[] }[]
  grants: { metadata: { name: string; namespace: string }; spec: OtherFields }[]
}

/** A route whose rules are in order, and where it goes. */
export type GatewayRouteRequest = {
  name: string
  route: Partial<NormalizedRoute>
  /** The gateway's `implRef.data`. */
  data: OtherFields
  namespace: { name: string; cluster: Pick<Cluster, "id" | "name"> }
  /** The Secret of its certificate. */
  secret?: { name: string; namespace: string; cluster: Pick<Cluster, "id" | "name"> }
}

/** A gateway's `implRef.data`, with its defaults. */
export type GatewaySettings = {
  className: string
  httpPort: number
  httpsPort: number
  hasController: boolean
}

/** The start of the pod template's annotation whose key changes with what the pods mount. */
export declare const HASH_PREFIX: string

/** Two `hardening` arguments, of which `own` wins. */
export type HardeningRequest = {
  inherited?: Hardening
  own?: Hardening
  /** The other arguments of a component that checks none of its keys itself. */
  beside?: OtherFields
}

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

/** The name that an object has from before a rename, if it records one. */
export type KeptName = { name?: string; marks: ObjectMarks; warnings: string[] }

/** An object whose program gives it no name. */
export type KeptNameRequest = {
  /** The Pulumi name. */
  name: string
  /** Those that its aliases give. */
  formerNames: string[]
  /** `project/stack`. */
  stack: string
  /** What `ObjectReader.renamed` found beside it. */
  renamed: ObjectMetadata[]
}

/** One command of a KubeCommand. */
export type KubectlCommandRequest = {
  /** Shell syntax. An array is joined by spaces, without quoting. */
  command: string | string[]
  namespace?: string
  /** Runs the command in a pod of this workload. */
  workload?: { kind: string; name: string }
  /** Begins with lines that move the variable `HIGHSTATE_KUBECONFIG` to a temporary file for `kubectl`. */
  writesKubeconfig?: boolean
}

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

/** A Kubernetes object, or the manifest for one. */
export type Manifest = {
  apiVersion: string
  kind: string
  metadata: ObjectMetadata & { name: string }
} & OtherFields

/** What goes into an object's `metadata`. */
export type MetadataRequest = {
  /** A `Certificate` waits until it is ready, and a `NetworkPolicy` has its fallback name repaired. */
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
  /** Becomes the annotation `kubernetes.io/description`, unless that is given. */
  description?: string
  /** What a later update will need to know. */
  marks?: ObjectMarks[]
}

/** A mount of a volume, or of a name. */
export type MountArgument = { mountPath: string; volume?: VolumeArgument; name?: string } & OtherFields

/** The label that a workload's selector, Service and policy find its pods by. */
export declare const NAME_LABEL: string

/** Enough of an object, or of its entity, to name it in a rule. */
export type NamedObject = { apiVersion: string; kind: string; metadata: { name: string } }

/** A route as the implementation of a gateway receives it. */
export type NormalizedRoute = {
  type: RouteType
  fqdns: string[]
  port?: number
  clientAuth?: ClientAuth
  rules: Record<string, { type: RouteType; paths: string[]; backends: { endpoints: L4Endpoint[] }[] }>
}

/** A kind in a namespace, or a cluster-wide kind. */
export type ObjectCollection = { apiVersion: string; kind: string; namespace?: string }

/** Labels and annotations to add to an object. */
export type ObjectMarks = { labels: Record<string, string>; annotations: Record<string, string> }

/** An object's `metadata`. */
export type ObjectMetadata = {
  name?: string
  namespace?: string
  labels?: Record<string, string>
  annotations?: Record<string, string>
} & OtherFields

/** Reads a cluster's objects, with one sign-in for all of them. */
export declare class ObjectReader {
  /** It does not connect. */
  constructor(cluster: LiveCluster, options?: Omit<LiveCallOptions, "signal">)
  /** A digest of the server's URL and authority, unless the kubeconfig cannot be read. */
  get address(): string | null
  /** An object. Of a Secret it gives only the metadata. */
  get(at: ObjectCollection, name: string): Promise<Sighting<{ metadata: ObjectMetadata } & OtherFields>>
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
  cluster: Pick<Cluster, "id" | "name">
}

/** The containers of a program's own kind of workload. */
export type PodRequest = SpecRequest<WorkloadArguments> & {
  /** Its Pulumi name, which containers follow. */
  name: string
  labels?: Record<string, string>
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

/** A rule of a Kubernetes role. */
export type RbacRule = {
  apiGroups?: string[]
  resources?: string[]
  resourceNames?: string[]
  nonResourceURLs?: string[]
  verbs: string[]
}

/** The arguments of the unit `reduced-access-cluster`. */
export type ReducedAccessClusterArgs = {
  /** What the account may do. */
  rules?: { apiGroups: string[]; resources: string[]; verbs: string[]; resourceNames?: string[] }[]
  /** The default is `scope`. */
  serviceAccountName?: string
}

/** A kind of route of the Gateway API. */
export type RouteKind = "HTTPRoute" | "TCPRoute" | "UDPRoute" | "TLSRoute"

/** A route's arguments, and the gateway that it attaches to. */
export type RouteSpecRequest = {
  kind: RouteKind
  gateway: { name: string; namespace?: string }
  args: OtherFields
}

/** The rules of a workload's or a chart's route, and the backends to add. */
export type RouteTargets = {
  rules: Record<string, OtherFields>
  /** One without a `rule` is the route's own. */
  targets: { rule?: string; serviceName?: string; port: PortChoice }[]
}

/** What a route of an access point carries. `tls` is passed through, and not terminated. */
export type RouteType = "http" | "tcp" | "udp" | "tls"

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
export type ScopeBindingsRequest = ScopeDescription & {
  /** The default is `true`. */
  allowOriginNamespace?: boolean
  extraNamespaces?: string[]
  /** Binds for the whole cluster, whatever the other two say. */
  clusterWide?: boolean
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

/** A script container, one of whose fields is wanted. */
export type ScriptContainerRequest = {
  field: "image" | "command" | "volumes" | "volumeMounts" | "allowedEndpoints" | "environment"
  /** The bundle's property of that name. */
  bundle?: OtherFields
  /** The container's own field of that name, and `main` for the command. A variable of `null` is removed. */
  options?: OtherFields
}

/** A bundle whose files are wanted. */
export type ScriptDataRequest = ScriptRequest & {
  /** The text of each file that is a function, by file name. */
  programs?: Record<string, string>
  /** The text of the `package.json` that lists what those import. */
  packageJson?: string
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
}

/** The fields of a Service's `spec`, and `port` and `external`. */
export type ServiceArguments = {
  port?: ServicePort
  ports?: ServicePort[]
  external?: boolean
  type?: string
  externalIPs?: string[]
} & OtherFields

/** A port of a Service. */
export type ServicePort = {
  port: number
  name?: string
  protocol?: string
  targetPort?: number | string
} & OtherFields

/** A container that Highstate runs until the operation ends. */
export type Sidecar = {
  identity: string
  image: string
  command: string[]
  args: string[]
  env: Record<string, string>
  files: { path: string; content: string; secret: boolean; mode: number }[]
  ports: { name: string; containerPort: number; protocol: "tcp" }[]
  readiness: { type: "tcp"; port: string; timeoutSeconds: number }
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

/** A component's arguments as plain data, and what decides their defaults. */
export type SpecRequest<Arguments> = {
  args: Arguments
  cluster?: Partial<Pick<Cluster, "externalIps" | "quirks">>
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

/** What a workload's terminal does. */
export type TerminalAction =
  | { shell: { shell?: string } }
  | { logs: Record<string, never> }
  | {
      command: { name: string; command: string[]; meta?: OtherFields; env?: OtherFields; files?: OtherFields }
    }

/** An issuer of certificates, as Highstate passes it between units. */
export type TlsIssuerEntity = {
  $meta: LooseMeta
  zones: string[]
  implRef: { package: string; data: { clusterIssuerName: string; cluster: Cluster } }
}

/** A page that Highstate shows for a unit. */
export type UnitPage = {
  meta: { title: string }
  content: ({ type: "markdown"; content: string } | { type: "file"; file: FileEntity })[]
}

/** Where a unit's pods may run. */
export type UnitScheduling = {
  affinity?: OtherFields
  nodeSelector?: Record<string, string>
  tolerations?: OtherFields[]
}

/** The objects of `vault-issuer`. Only `secretId` is a credential. */
export type VaultIssuerPlan = { spec: OtherFields; zones: string[]; secretId: string }

/** A role of Vault's PKI engine, and how to reach it. */
export type VaultPkiIssuer = {
  /** Where the engine is mounted. */
  path: string
  roleName: string
  /** The zones that the role signs for. */
  dnsNames: string[]
  connection: {
    /** The first is used. */
    endpoints: InputEndpoint[]
    credentials: {
      type: "approle"
      authPath: string
      roleId: string
      secretId: HighstateSecret<string> | string
    }
    /** A namespace of Vault's, not of Kubernetes. */
    namespace?: string
    /** The authority of Vault's own certificate, in PEM. */
    ca?: FileEntity
  }
}

/** A raw volume, or a claim, ConfigMap or Secret. */
export type VolumeArgument = Reference | ({ name: string } & OtherFields)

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

/** The kinds of workload. */
export type WorkloadKind = "Deployment" | "DaemonSet" | "StatefulSet" | "Job" | "CronJob"

/** A workload whose `spec` is wanted. */
export type WorkloadRequest = SpecRequest<WorkloadArguments> & {
  kind: WorkloadKind
  /** Its Pulumi name, which labels and containers follow. */
  name: string
  /** The name of a StatefulSet's Service. */
  serviceName?: string
  /** That of its namespace. */
  hardening?: Hardening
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
  meta: UnitTerminal["meta"]
  action: TerminalAction
}

/** What to send for a workload. */
export type WorkloadUpdate = {
  spec: OtherFields
  /** An annotation of the pod template whose value a preview does not know. */
  unknownAnnotation?: string
  /** The positions of the sources that the workload must be replaced with. */
  replacedWith: number[]
  warnings: string[]
}

/** The spec that a workload's arguments ask for, and what it meets in the cluster. */
export type WorkloadUpdateRequest = {
  kind: WorkloadKind
  spec: OtherFields
  /** The whole object, if it exists. */
  live?: OtherFields
  /** The Secrets and ConfigMaps that the arguments came from, less those that are mounted. */
  sources: { kind: string; name?: string; uid?: string; created?: string }[]
  /** The `selector` in the arguments. */
  ownSelector?: OtherFields
  patch?: boolean
  ignoreChanges?: string[]
}

/** The entity of an access point. */
export declare function accessPointEntity(args: AccessPointArguments): Exact<AccessPoint>

/** The ACME account of `dns01-issuer`. */
export declare function acmeAccount(request: AcmeAccountRequest): AcmeAccount

/**
 * The object that an API server would hold after applying a manifest: with a uid, a cluster IP, node
 * ports or a token, which are the same on every run. Nothing is validated.
 */
export declare function admitManifest(request: AdmissionRequest): Manifest

/** The name, namespace and port of a route's backend. */
export declare function backendRef(backend: OtherFields): ResolvedBackendRef

/** The chart that `cert-manager` installs, and its values before the user's own. */
export declare function certManagerChart(request: { args?: CertManagerArgs }): CertManagerChart

/** The entity of a certificate, from the `data` of its Secret. It holds the private key. */
export declare function certificateEntity(request: {
  name: string
  uid: string
  data?: Record<string, string>
}): Exact<TlsCertificateEntity>

/** The `spec` of a route's Certificate. `data` is the `implRef.data` of its issuer. */
export declare function certificateSpec(request: {
  name: string
  spec: OtherFields
  data: OtherFields
}): OtherFields

/** The absolute path of a chart's archive, whose digest is checked. `helm` downloads it unless it is cached. */
export declare function chartArchive(request: ChartArchiveRequest): Promise<string>

/** The `metadata` of a chart's main Service: the rendered one, with the given labels and annotations. */
export declare function chartServiceMetadata(request: ChartServiceMetadataRequest): ObjectMetadata

/** The `spec` of a chart's main Service: the rendered one, with each member that `service` gives replaced. */
export declare function chartServiceSpec(request: ChartServiceSpecRequest): OtherFields

/** Merges `values` over `chartValues`, where arrays concatenate, then applies the patches in order. */
export declare function chartValues(request: ChartValuesRequest): OtherFields

/** Refuses a change after which the provider could delete objects from the cluster that keeps them. */
export declare function checkClusterChange(change: {
  name: string
  before: OtherFields
  now: OtherFields
  isReachable: boolean
}): void

/** Refuses keys that the endpoint's metadata may not have. */
export declare function checkEndpointMetadata(endpoint: L3Endpoint, keys: string[]): void

/** Refuses an entity that belongs to another cluster. */
export declare function checkEntityCluster(entity: ResourceEntity, clusterId: string): void

/** The `spec` of a PersistentVolumeClaim. */
export declare function claimSpec(request: SpecRequest<ClaimArguments>): OtherFields

/** The members that `cluster-patch` lays over a cluster, and its status fields. */
export declare function clusterPatch(request: { args?: ClusterPatchArgs; inputs?: ClusterPatchArgs }): {
  patch: Partial<Exact<Cluster>>
  statusFields: EndpointStatusFields
}

/** The ports of a connection: those given, else those that the destination's `pod` spec declares. */
export declare function connectionPorts(request: {
  args?: ConnectionPorts
  pod?: OtherFields
}): NetworkPolicyPort[]

/**
 * What a controller would make for an object: a StatefulSet's claims, or a Certificate's Secret with
 * placeholders in it.
 */
export declare function controlledManifests(object: Manifest): Manifest[]

/** What `coredns` deploys, as the arguments of this package's components. */
export declare function corednsPlan(request: { args?: CoreDnsArgs }): CoreDnsPlan

/** The spec of `dns01-issuer`'s ClusterIssuer. */
export declare function dns01IssuerSpec(request: {
  account: AcmeAccount
  solver: OtherFields
  zones: string[]
  keyId?: string
}): OtherFields

/** Those of a Service's endpoints that have the chosen port. */
export declare function endpointsOnPort(request: {
  endpoints: L4Endpoint[]
  ports?: ServicePort[]
  port?: PortChoice
}): Exact<L4Endpoint>[]

/** The entity and the status fields of an existing cluster. */
export declare function existingClusterOutputs(request: ExistingClusterFacts): {
  cluster: Exact<Cluster>
  statusFields: EndpointStatusFields & { clusterId: string }
}

/** Checks `existing-cluster`'s arguments and kubeconfig, and says what to ask the cluster. */
export declare function existingClusterPlan(request: {
  args?: ExistingClusterArgs
  kubeconfig: OtherFields | string
}): ExistingClusterPlan

/** A Service's endpoint on `localhost`, at a port that follows from the request alone. */
export declare function forwardedEndpoint(request: {
  endpoint: L4Endpoint
  cluster: Cluster
  stateId: string
}): Exact<L4Endpoint>

/** The URL of the manifest that `gateway-api` installs. */
export declare function gatewayApiUrl(request: { args?: GatewayApiArgs }): string

/** Checks a gateway's `implRef.data`, and fills in its defaults. */
export declare function gatewaySettings(data: OtherFields): GatewaySettings

/** The `spec` of a Gateway: the arguments, with a listener for each of `fqdn` and `fqdns`. */
export declare function gatewaySpec(args: HostNames & OtherFields): OtherFields

/** The pod template that containers imply, for a program's own kind of workload. */
export declare function generatedPod(request: PodRequest): { template: OtherFields; volumes: OtherFields[] }

/** The arguments of one kind, from those of `createOrPatchGeneric`. */
export declare function genericWorkloadArguments(request: {
  kind: WorkloadKind
  args: WorkloadArguments
}): WorkloadArguments

/** What a container without a name is called: `web`, then `web-1` and so on. */
export declare function getFallbackContainerName(name: string, index: number): string

/** What a workload's arguments say of its Service, with no defaults. */
export declare function givenService(args: WorkloadArguments): ServiceArguments

/** Whether the `data` of a bundle's ConfigMap has an entrypoint that another package wrote. */
export declare function hasForeignEntrypoint(data: Record<string, string>): boolean

/** The `helm template` line that renders an archive, for a POSIX shell. */
export declare function helmTemplateCommand(request: HelmTemplateRequest): string

/** The arguments of the Service that a workload asks for. */
export declare function impliedService(request: {
  args: WorkloadArguments
  selector?: Record<string, string>
}): ServiceArguments

/** The name that an object has from before its resource was renamed. */
export declare function keptName(request: KeptNameRequest): KeptName

/** The variables that lead a pod to the best of a cluster's `apiEndpoints`. */
export declare function kubeApiEnvironment(request: { apiEndpoints: L4Endpoint[] }): Record<string, string>

/** A cluster's kubeconfig as a whole file entity, whichever of the accepted forms it has. */
export declare function kubeconfigFile(cluster: LiveCluster): Exact<FileEntity>

/** The `kubectl` line of a command, for a POSIX shell. */
export declare function kubectlCommand(request: KubectlCommandRequest): string

/** Which object an entity stands for. */
export declare function locateEntity(entity: ResourceEntity): EntityLocation

/** A terminal with kubectl and helm set up for a cluster. */
export declare function managementTerminal(request: {
  image: string
  kubeconfig: string
}): Exact<UnitTerminal>

/** Manifests as YAML, one document for each. */
export declare function manifestsToYaml(manifests: OtherFields[]): string

/** Validates two `hardening` arguments and lays `own` over `inherited`, switch by switch. */
export declare function mergeHardening(request: HardeningRequest): HardeningSwitches

/** Who writes a cluster's policies: a built-in backend, a package, or a package with a stand-in. */
export declare function networkPolicyBackend(
  cluster: Pick<Cluster, "networkPolicyImplRef"> & { cni?: string },
): PolicyBackendChoice

/** An object's `metadata`, with its name and namespace worked out. */
export declare function objectMetadata(request: MetadataRequest): ObjectMetadata

/** What the deprecated `useAccessPoint` makes. */
export declare function olderGateway(request: OlderGatewayRequest): OlderGatewayPlan

/** A pod template with only the containers and init containers that `owned` has too. */
export declare function ownedPodTemplate(template: OtherFields, owned: OtherFields): OtherFields

/** A patched workload's live `spec`, with only the containers that the patch sent. */
export declare function ownedWorkloadSpec(request: {
  kind: WorkloadKind
  live: OtherFields
  sent: OtherFields
}): OtherFields

/**
 * `clusterFromKubeconfig` for a preview that lacks the `unknown` options. The result's `unknown` names the
 * members of its cluster that depend on them.
 */
export declare function partialCluster(request: {
  options: ClusterFromKubeconfigOptions
  unknown: string[]
}): { cluster: Exact<Cluster>; unknown: string[] }

/** Puts the rules of a route in order, and chooses the issuer of its certificate. */
export declare function planAccessPointRoute(request: {
  args: OtherFields
  accessPoint: AccessPointFacts
}): AccessPointRoutePlan

/** The names of the two policies that connect one workload to another. */
export declare function planConnection(request: ConnectionRequest): ConnectionPlan

/** The objects that carry one route. */
export declare function planGatewayRoute(request: GatewayRouteRequest): GatewayRoutePlan

/** The label that finds a workload's pods: its Pulumi name, unless its template's `labels` override that. */
export declare function podLabels(workload: {
  name: string
  labels?: Record<string, string>
}): Record<string, string>

/** A selector of the pods with all of a workload's `labels`. Having none is refused. */
export declare function podSelector(workload: { name: string; labels?: Record<string, string> }): {
  matchLabels: Record<string, string>
}

/** Where the pod template is in the `spec` of a kind. */
export declare function podTemplatePath(kind: WorkloadKind): string[]

/** The container that forwards a port to a Service, and the endpoint as reached through it. */
export declare function portForwardSidecar(request: {
  endpoint: L4Endpoint
  cluster: Cluster
  image: string
}): { sidecar: Sidecar; endpoint: Exact<L4Endpoint> }

/** The match of an HTTP rule for a path prefix. */
export declare function prefixMatch(prefix: string): { path: { type: string; value: string } }

/** The Pulumi name of a cluster's provider, of which there is one for each connection. */
export declare function providerName(cluster: ClusterConnection): string

/** A container with our conveniences turned into Kubernetes's fields. */
export declare function rawContainer(request: {
  container: ContainerArguments
  cluster?: Pick<Cluster, "quirks">
  fallbackName: string
}): OtherFields

/** The variables of an `environment`, in the order of its keys. */
export declare function rawEnvironment(environment: EnvironmentArgument): ({ name: string } & OtherFields)[]

/** A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret. */
export declare function rawEnvironmentSource(source: Reference | OtherFields): OtherFields

/** A raw volume as it is, or the volume for a claim, a ConfigMap or a Secret. */
export declare function rawVolume(volume: VolumeArgument): OtherFields

/** A mount with the name of its `volume` in that one's place. */
export declare function rawVolumeMount(mount: MountArgument): OtherFields

/** The page of `reduced-access-cluster`. It holds the kubeconfig. */
export declare function reducedAccessPage(request: {
  resources?: NamedObject[]
  kubeconfig: string
}): Exact<UnitPage>

/** The name and the rules of `reduced-access-cluster`'s scope. */
export declare function reducedAccessScope(request: { args?: ReducedAccessClusterArgs }): {
  name: string
  rules: RbacRule[]
}

/** One rule for each type among the objects, which grants the verbs on those objects alone. */
export declare function resourceRules(request: { resources: NamedObject[]; verbs: string[] }): RbacRule[]

/** The `spec` of an HTTP, TCP, UDP or TLS route. */
export declare function routeSpec(request: RouteSpecRequest): OtherFields

/** Which backends a workload's or a chart's route needs. */
export declare function routeTargets(request: { route: OtherFields; defaults?: OtherFields }): RouteTargets

/** The text itself if it may name a container or a volume, else a name that stands for it alone. */
export declare function safeName(text: string): string

/** The metadata of a scope's ServiceAccount, ClusterRole and token Secret. */
export declare function scopeAccount(scope: ScopeDescription): ScopeAccount

/** A scope's bindings: one for the cluster, or one for each namespace. */
export declare function scopeBindings(request: ScopeBindingsRequest): ScopeBinding[]

/** A scope's rules. One for exactly one group and plural is narrowed to the `resources` of that type. */
export declare function scopeRules(request: {
  preset?: ScopePreset
  rule?: RbacRule
  rules?: RbacRule[]
  resources?: NamedObject[]
}): RbacRule[]

/** The cluster entity that acts as a service account. It holds none of the given one's credentials. */
export declare function scopedCluster(
  request: { cluster: Cluster; account: { name: string; uid: string }; token: string } & KubeconfigExtras,
): Exact<Cluster>

/** One field of a script container, from its bundle and its own options. */
export declare function scriptContainerField(request: ScriptContainerRequest): unknown

/** The `data` of a bundle's ConfigMap: its files, its installers and its entrypoint. */
export declare function scriptData(request: ScriptDataRequest): Record<string, string>

/** The script environment that holds every default, given the image of each distribution. */
export declare function scriptDefaults(images: Record<ScriptDistribution, string>): ScriptEnvironmentDefaults

/** What a bundle may reach: its environment's endpoints, then its distribution's. Repeats are kept. */
export declare function scriptEndpoints(request: ScriptRequest): Exact<L3Endpoint>[]

/** A bundle's image: Bun's if it has function scripts, else its environment's, else `defaultImage`. */
export declare function scriptImage(request: ScriptRequest & { defaultImage?: string }): string

/** A bundle's mounts: its environment's, then that of its ConfigMap. */
export declare function scriptMounts(request: ScriptRequest & { configMap: Slot | Reference }): OtherFields[]

/** The slot of each function among a bundle's effective files, by file name. */
export declare function scriptPrograms(request: ScriptRequest): Record<string, number>

/** A bundle's variables. A later one replaces an earlier one whole, and `null` removes it. */
export declare function scriptVariables(request: ScriptRequest): OtherFields

/** A bundle's volumes: its environment's, then that of its ConfigMap. */
export declare function scriptVolumes(request: ScriptRequest & { configMapName: string }): OtherFields[]

/** The decoded text under `key` in a Secret's `data`, or `""` if there is none. */
export declare function secretValue(data: Record<string, string> | undefined, key: string): string

/** The `spec` of a Service. */
export declare function serviceSpec(request: SpecRequest<ServiceArguments>): OtherFields

/** The type of a Service: the given one, else ClusterIP, or for an external one what the cluster prefers. */
export declare function serviceType(request: SpecRequest<ServiceArguments>): string

/**
 * A warning if a part of an object is larger than an API server stores. It takes the size and not the
 * value, which is then not copied.
 */
export declare function sizeWarning(part: "spec" | "data" | "annotations", bytes: number): string | null

/** The claims that a StatefulSet's controller makes, by template and then by ordinal. */
export declare function statefulSetClaims(request: ClaimsRequest): StatefulSetClaim[]

/** The entity of a ClusterIssuer. It holds the cluster. */
export declare function tlsIssuerEntity(request: {
  name: string
  zones: string[]
  cluster: Cluster
}): Exact<TlsIssuerEntity>

/** The spec of `vault-issuer`'s ClusterIssuer, and the secret id to keep in `secretName`. */
export declare function vaultIssuerPlan(request: {
  name: string
  secretName: string
  vaultPkiIssuer: VaultPkiIssuer
}): VaultIssuerPlan

/** The Pulumi name that a workload's labels and containers follow. */
export declare function workloadFirstName(request: {
  kind: WorkloadKind
  name: string
  formerNames: string[]
  live?: OtherFields
}): { name: string; marks: ObjectMarks }

/** The kind of the `existing` entity if there is one, else `defaultType`. Any other than the five is refused. */
export declare function workloadKind(request: {
  existing?: { kind?: string; type?: string }
  defaultType?: string
}): WorkloadKind

/** The selector by which a policy finds a workload's pods. Pods without labels are refused. */
export declare function workloadPolicySelector(workload: {
  labels?: Record<string, string>
  selector?: LabelSelector
}): LabelSelector

/** The `spec` of a workload, with its generated pod template. */
export declare function workloadSpec(request: WorkloadRequest): OtherFields

/** A terminal with a shell in a workload's pod, its logs, or any command. */
export declare function workloadTerminal(request: WorkloadTerminalRequest): Exact<UnitTerminal>

/** How a workload's shell terminal is shown. */
export declare function workloadTerminalMeta(workload: { kind: string; name: string }): UnitTerminal["meta"]

/** A workload's spec, fitted to the object that it updates. */
export declare function workloadUpdate(request: WorkloadUpdateRequest): WorkloadUpdate
