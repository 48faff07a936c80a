/** What kind of thing an entity describes, and which one. Highstate derives the entity's id from it. */
export type EntityMeta = {
  /** A versioned name, such as `k8s.secret.v1`. */
  type: import("./types").VersionedName
  /** Stable for the thing described. */
  identity: string
  title?: string
  description?: string
  icon?: string
  iconColor?: string
  references?: Record<string, string[]>
}

/** A `$meta` as arguments take it. */
type LooseMeta = Omit<EntityMeta, "type"> & { type: string }

/** The family of an IP address. */
export type AddressType = "ipv4" | "ipv6"

/** The protocols that an endpoint can express. */
export type L4Protocol = "tcp" | "udp"

/** 3 for a host, 4 with a port, 7 with an application protocol. */
export type EndpointLevel = 3 | 4 | 7

/** An IP network. */
export type Subnet = { $meta: LooseMeta; type: AddressType; baseAddress: string; prefixLength: number }

/** One IP address. */
export type Address = {
  $meta: LooseMeta
  type: AddressType
  /** The canonical text, without a prefix. */
  value: string
  /** The network that the address was written with. */
  subnet: Subnet
  /** The address alone, as /32 or /128. */
  asSubnet: Subnet
}

/** A set of subnets whose hosts reach one another. */
export type Network = { $meta: LooseMeta; subnets: Subnet[] }

/** Names the package that implements something, and that package's own settings. */
export type ImplementationReference = { package: string; data: Record<string, unknown> }

/** What endpoints of every level have. */
export type EndpointBase = {
  $meta: LooseMeta
  /** Free-form members under dotted keys, such as `iana.scope`. */
  metadata: Record<string, unknown>
  /** The subnet that it is in. */
  subnet?: Subnet
  /** The network that it belongs to. */
  network?: Network
  /** How Highstate reaches it at run time. */
  implRef?: ImplementationReference
} & (
  | { type: "hostname"; hostname: string; address?: undefined }
  | { type: AddressType; address: Address; hostname?: undefined }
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
  | (EndpointBase & {
      level: 4
      port: number
      protocol: L4Protocol
      appProtocol?: undefined
      path?: undefined
    })
  | L7Endpoint

/** An endpoint of any level. */
export type L3Endpoint =
  | (EndpointBase & {
      level: 3
      port?: undefined
      protocol?: undefined
      appProtocol?: undefined
      path?: undefined
    })
  | L4Endpoint

/** The endpoints of a level or above. */
export type EndpointByMinLevel<L extends EndpointLevel> = L extends 7
  ? L7Endpoint
  : L extends 4
    ? L4Endpoint
    : L3Endpoint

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

/** As the callback of `map`. Its index is taken as the minimum level, so use `parseEndpoints` for more than four. */
export declare function parseEndpoint(
  endpoint: InputEndpoint,
  index: number,
  list: readonly unknown[],
): Exact<L3Endpoint>
