// Generated from src/bindings by `npm run build`.

/** The `code` of an error that this package throws. */
export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "LIMIT_EXCEEDED"
  | "INVALID_ADDRESS"
  | "INVALID_ENDPOINT"
  | "NO_ENDPOINT"
  | "INVALID_KUBECONFIG"
  | "CLUSTER_MISMATCH"
  | "MISSING_TOKEN"
  | "INVALID_POLICY"
  | "CLUSTER_REQUEST_FAILED"

/** Members that no rule reads, such as those of a newer Kubernetes. They pass through untouched. */
export type OtherFields = { [field: string]: unknown }

/** A value that Highstate protects. To Pulumi it is ordinary data. */
export type HighstateSecret<T> = { "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true; value: T }

/** The content of a file. Only the two embedded forms can be read outside Highstate. */
export type FileContent =
  | { type: "embedded"; value: string; isBinary?: boolean }
  | { type: "embedded-secret"; value: HighstateSecret<string>; isBinary?: boolean }
  | { type: "artifact"; hash: string; meta?: OtherFields }
  | {
      type: "remote"
      endpoint: L7Endpoint
      checksum?: { algorithm: "md5" | "sha1" | "sha256" | "sha384" | "sha512"; value: string }
    }

/** A file, as an entity. */
export type File = {
  $meta: EntityMeta
  meta: { name: string; contentType?: string; size?: number; mode?: number }
  content: FileContent
}

/** Where a cluster differs from most. */
export type ClusterQuirks = {
  /** Where pods reach the API server, if not at the cluster's `apiEndpoints`. */
  fallbackKubeApiAccess?: { serverIp: string; serverPort: number }
  /** How a container gets `/dev/net/tun`. The default is `host`. */
  tunDevicePolicy?: { type: "host" } | { type: "plugin"; resourceName: string; resourceValue: string }
  /** The type of a Service that is `external`. The default is `NodePort`. */
  externalServiceType?: "NodePort" | "LoadBalancer"
}

/** A cluster and the credentials to use it with. `clusterFromKubeconfig` makes one. */
export type Cluster = {
  $meta: EntityMeta
  /** Unique among clusters. It is part of URNs. */
  id: string
  /** Which credentials these are: each connection has its own provider. */
  connectionId: string
  /** Part of URNs. */
  name: string
  kubeconfig: File
  /** The API server. */
  apiEndpoints: L4Endpoint[]
  /** The nodes, or balancers in front of them. */
  endpoints: L3Endpoint[]
  /** Node addresses that Services may use. */
  externalIps: Address[]
  /** Who writes network policies. Absent: native ones. */
  networkPolicyImplRef?: ImplementationReference
  quirks?: ClusterQuirks
  /** Free-form members under dotted keys, such as `cilium.cni`. */
  metadata?: Record<string, unknown>
}

/** A cluster and its nodes, without credentials. */
export type ClusterNodes = { id: string; name: string; endpoints?: L3Endpoint[] }

/** What the entity of every Kubernetes object has. */
export type ResourceEntityBase = {
  $meta: EntityMeta
  clusterId: string
  clusterName: string
  apiVersion: string
  kind: string
}

/** The metadata that an entity promises. It holds all that the API server returned. */
export type EntityMetadata = {
  name: string
  uid: string
  namespace?: string
  labels?: Record<string, string>
  annotations?: Record<string, string>
}

/** The entity of a Namespace, or of another cluster-wide object. */
export type NamespaceEntity = ResourceEntityBase & { isNamespaced: false; metadata: EntityMetadata }

/** The entity of an object in a namespace. */
export type NamespacedResourceEntity = ResourceEntityBase & {
  isNamespaced: true
  metadata: EntityMetadata & { namespace: string }
}

/** The entity of any Kubernetes object. */
export type ResourceEntity = NamespaceEntity | NamespacedResourceEntity

/** The entity of a Service. */
export type ServiceEntity = NamespacedResourceEntity & { endpoints: L4Endpoint[] }

/** The entity of a workload. Its `spec` holds all that the API server returned. */
export type WorkloadEntity = NamespacedResourceEntity & {
  spec: { template: { spec: { containers: { name: string; ports: { containerPort: number }[] }[] } } }
  service?: ServiceEntity
}

/** Which object an entity stands for. */
export type EntityLocation = { clusterId: string; clusterName: string; name: string; namespace?: string }

/** An object as the API server returned it, and what its entity carries besides. */
export type LiveObject = {
  kind: string
  cluster: { id: string; name: string }
  metadata: EntityMetadata & OtherFields
  /** A workload's. */
  spec?: OtherFields
  /** A Service's. */
  endpoints?: L4Endpoint[]
  /** The entity of a workload's Service. */
  service?: ServiceEntity
}

/** A Service as the API server returned it, and its cluster. */
export type LiveService = {
  cluster: ClusterNodes
  metadata: { name: string; namespace: string }
  spec?: OtherFields
  status?: OtherFields
  /** The cluster entity whose rights suffice to forward a port to the Service. */
  portForwardCluster?: Cluster
}

/** What kind of thing an entity describes, and which one. Highstate derives the entity's id from it. */
export type EntityMeta = {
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

/** The family of an IP address. */
export type AddressType = "ipv4" | "ipv6"

/** The protocols that an endpoint can express. */
export type L4Protocol = "tcp" | "udp"

/** 3 for a host, 4 with a port, 7 with an application protocol. */
export type EndpointLevel = 3 | 4 | 7

/** An IP network. */
export type Subnet = { $meta: EntityMeta; type: AddressType; baseAddress: string; prefixLength: number }

/** One IP address. */
export type Address = {
  $meta: EntityMeta
  type: AddressType
  /** The canonical text, without a prefix. */
  value: string
  /** The network that the address was written with. */
  subnet: Subnet
  /** The address alone, as /32 or /128. */
  asSubnet: Subnet
}

/** A set of subnets whose hosts reach one another. */
export type Network = { $meta: EntityMeta; subnets: Subnet[] }

/** Names the package that implements something, and that package's own settings. */
export type ImplementationReference = { package: string; data: Record<string, unknown> }

/** What endpoints of every level have. */
export type EndpointBase = {
  $meta: EntityMeta
  /** Free-form members under dotted keys, such as `iana.scope`. */
  metadata: Record<string, unknown>
  /** The network that it belongs to. */
  network?: Network
  /** How Highstate reaches it at run time. */
  implRef?: ImplementationReference
} & (
  | { type: "hostname"; hostname: string; address?: undefined; subnet?: undefined }
  | { type: AddressType; address: Address; subnet?: Subnet; hostname?: undefined }
)

/** An endpoint with an application protocol: a URL. */
export type L7Endpoint = EndpointBase & {
  level: 7
  port: number
  protocol: L4Protocol
  appProtocol: string
  /** Path and query, without the leading slash. */
  path?: string
}

/** An endpoint with a port: of level 4 or 7. */
export type L4Endpoint =
  | (EndpointBase & { level: 4; port: number; protocol: L4Protocol; appProtocol?: undefined; path?: undefined })
  | L7Endpoint

/** An endpoint of any level. */
export type L3Endpoint =
  | (EndpointBase & { level: 3; port?: undefined; protocol?: undefined; appProtocol?: undefined; path?: undefined })
  | L4Endpoint

/** The endpoints of a level or above. */
export type EndpointByMinLevel<L extends EndpointLevel> = L extends 7 ? L7Endpoint : L extends 4 ? L4Endpoint : L3Endpoint

/** An address, or its text. */
export type InputAddress = Address | string

/** A subnet, one address, or the text of either. */
export type InputSubnet = Subnet | Address | string

/** An endpoint, an address, or the text of either. */
export type InputEndpoint = L3Endpoint | Address | string

/** An endpoint with a port, or its text. */
export type InputL4Endpoint = L4Endpoint | string

/** An endpoint with an application protocol, or its URL. */
export type InputL7Endpoint = L7Endpoint | string

/** What an endpoint says of its Service. */
export type EndpointServiceMetadata = {
  clusterId: string
  clusterName: string
  /** The Service's name. */
  name: string
  namespace: string
  /** Whether only clients inside that cluster can reach the endpoint. */
  isInternal: boolean
  /** The Service's selector. */
  selector: Record<string, string>
  /** The number or name of the port on the pods. */
  targetPort: string | number
}

/** An endpoint of a Kubernetes Service. */
export type ServiceEndpoint = L4Endpoint & { metadata: { "k8s.service": EndpointServiceMetadata } }


/**
 * Which binding artifact the generated loader actually loaded: `'native'` for
 * a native addon, otherwise the `platformArchABI` of the WASI flavor. Every
 * flavor napi-rs can build is listed, because `NAPI_RS_NATIVE_LIBRARY_PATH`
 * can point the loader at a WASI artifact this package does not build itself.
 */
export declare const __napiBindingTarget: 'native' | 'wasm32-wasi' | 'wasm32-wasip1'

/** The address with its prefix, host bits included: `10.1.2.3/20`. */
export declare function addressToCidr(address: Address): string

/** Refuses keys that the endpoint's metadata may not have. */
export declare function checkEndpointMetadata(endpoint: L3Endpoint, keys: string[]): void

/** Refuses an entity that belongs to another cluster. */
export declare function checkEntityCluster(entity: ResourceEntity, clusterId: string): void

/** Whether the address is in the subnet. An IPv4 address is in no IPv6 subnet, nor the reverse. */
export declare function doesAddressBelongToSubnet(address: Address, subnet: Subnet): boolean

/** The host, `host:port` or the URL, by the endpoint's level. */
export declare function endpointToString(endpoint: L3Endpoint): string

/** The text of a file whose content is embedded. */
export declare function fileText(file: File): string

/**
 * The endpoint that a client in `cluster` should use: one inside the cluster, else one on a network that
 * the cluster shares, else a global one, else the first. It is the same object as in the list.
 */
export declare function getBestEndpoint<E extends L3Endpoint>(endpoints: E[], cluster?: ClusterNodes): E | undefined

/** The id that Highstate derives from an entity's type and identity. */
export declare function getEntityId(entity: { $meta: EntityMeta }): string

/** Whether the endpoint belongs to a Service, with a selector, of this cluster. */
export declare function isEndpointFromCluster(endpoint: L3Endpoint, cluster: Pick<Cluster, 'id'>): endpoint is ServiceEndpoint

/** Whether the address is private, loopback, link-local or shared (`100.64.0.0/10`). */
export declare function isPrivateAddress(address: Address): boolean

/** The text of a cluster's kubeconfig. An empty one is refused. */
export declare function kubeconfigText(cluster: Pick<Cluster, 'kubeconfig'>): string

/** The endpoint's one host as `/32` or `/128`. A host name is refused. */
export declare function l3EndpointToCidr(endpoint: L3Endpoint): string

/** The endpoint's host on another port, at level 4. The protocol defaults to TCP. */
export declare function l3EndpointToL4(endpoint: InputEndpoint, port: number, protocol?: L4Protocol): L4Endpoint

/** The host alone, with no brackets and no prefix. */
export declare function l3EndpointToString(endpoint: L3Endpoint): string

/** `protocol://host:port`. */
export declare function l4EndpointToFullString(endpoint: L4Endpoint): string

/** The endpoint's host and port with an application protocol and a path, at level 7. */
export declare function l4EndpointToL7(endpoint: InputEndpoint, appProtocol: string, path?: string): L7Endpoint

/** `host:port`, with brackets around IPv6. */
export declare function l4EndpointToString(endpoint: L4Endpoint): string

/** The URL, always with its port. */
export declare function l7EndpointToString(endpoint: L7Endpoint): string

/** Which object an entity stands for. */
export declare function locateEntity(entity: ResourceEntity): EntityLocation

/** One address for each CIDR: the last such object, in the place of the first. */
export declare function mergeAddresses(addresses: Address[]): Address[]

/**
 * One endpoint for each host, port and protocol, with the metadata of its duplicates.
 * An endpoint without duplicates comes back as the same object.
 */
export declare function mergeEndpoints<E extends L3Endpoint>(endpoints: E[]): E[]

/** Parses `IP` or `IP/prefix`. An address entity comes back as the same object. */
export declare function parseAddress(address: InputAddress): Address

/**
 * Parses `host`, `host:port`, a URL, an address or a hand-written endpoint, and refuses a result below
 * `minLevel`. A complete endpoint comes back as the same object.
 */
export declare function parseEndpoint<L extends EndpointLevel = 3>(endpoint: InputEndpoint, minLevel?: L): EndpointByMinLevel<L>

/** Parses a list, skipping `null` and `undefined`, and keeps the first of any duplicates. */
export declare function parseEndpoints<L extends EndpointLevel = 3>(endpoints: (InputEndpoint | null | undefined)[] | null | undefined, minLevel?: L): EndpointByMinLevel<L>[]

/** Reads `tcp` or `udp`, in any case. */
export declare function parseL4Protocol(input: string): L4Protocol

/**
 * Parses a subnet, clearing host bits. An address entity stands for that one host.
 * A subnet entity comes back as the same object.
 */
export declare function parseSubnet(subnet: InputSubnet): Subnet

/** The Pulumi name of a cluster's provider, of which there is one for each connection. */
export declare function providerName(cluster: { id: string; name: string; connectionId?: string }): string

/** The endpoint on the host of `base`, and on its port if both have one. */
export declare function rebaseEndpoint<E extends L3Endpoint>(endpoint: E, base: L3Endpoint): E

/** `getBestEndpoint`, refusing an empty list. */
export declare function requireBestEndpoint<E extends L3Endpoint>(endpoints: E[], cluster?: ClusterNodes): E

/** The entity of an object, from what the API server returned for it. */
export declare function resourceEntity<E extends ResourceEntity = ResourceEntity>(object: LiveObject): E

/** The decoded text under `key` in a Secret's `data`, or `""` if there is none. */
export declare function secretValue(data: Record<string, string> | undefined, key: string): string

/** The endpoints at which a live Service answers, internal ones first. */
export declare function serviceEndpoints(service: LiveService): ServiceEndpoint[]

/** The subnet as text: `10.1.0.0/20`. */
export declare function subnetToString(subnet: Subnet): string
