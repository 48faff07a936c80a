/** One host name, placed before the others. */
export type HostNames = { fqdn?: string; fqdns?: string[] }

/** A kind of route of the Gateway API. */
export type RouteKind = "HTTPRoute" | "TCPRoute" | "UDPRoute" | "TLSRoute"

/** What a route of an access point carries. `tls` is passed through, and not terminated. */
export type RouteType = "http" | "tcp" | "udp" | "tls"

/** A route's arguments, and the gateway that it attaches to. */
export type RouteSpecRequest = {
  kind: RouteKind
  gateway: { name: string; namespace?: string }
  args: OtherFields
}

/** A port of a Service, as a route refers to it. */
export type ResolvedBackendRef = { name: string; namespace?: string; port: number }

/** Which clients' certificates a gateway accepts: those signed by a `ca`, in PEM, and with one of `dnsNames`. */
export type ClientAuth = { ca: string[]; dnsNames?: string[] }

/** The gateway of an access point. */
export type GatewayEntity = {
  $meta: LooseMeta
  implRef: ImplementationReference
  /** Where DNS records point. */
  endpoints: L3Endpoint[]
  /** The default of its routes. */
  clientAuth?: ClientAuth
}

/** An issuer of certificates, or a DNS provider, for the names in some zones. */
export type ZoneService = { $meta: LooseMeta; zones: string[]; implRef: ImplementationReference }

/** A gateway, with the issuers and DNS providers of its names. `accessPoint` makes one. */
export type AccessPoint = {
  $meta: LooseMeta
  gateway: GatewayEntity
  tlsIssuers: ZoneService[]
  dnsProviders: ZoneService[]
  proxied: boolean
}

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

/** Which port of a Service. With neither member, the first. */
export type PortChoice = { servicePort?: number | string; targetPort?: number | string }

/** The rules of a workload's or a chart's route, and the backends to add. */
export type RouteTargets = {
  rules: Record<string, OtherFields>
  /** One without a `rule` is the route's own. */
  targets: { rule?: string; serviceName?: string; port: PortChoice }[]
}

/** A route as the implementation of a gateway receives it. */
export type NormalizedRoute = {
  type: RouteType
  fqdns: string[]
  port?: number
  clientAuth?: ClientAuth
  rules: Record<string, { type: RouteType; paths: string[]; backends: { endpoints: L4Endpoint[] }[] }>
}

/** A route in order, and the index of its certificate's issuer, if it has one. */
export type AccessPointRoutePlan = { route: NormalizedRoute; issuer?: number; plain: boolean }

/** A gateway's `implRef.data`, with its defaults. */
export type GatewaySettings = {
  className: string
  httpPort: number
  httpsPort: number
  hasController: boolean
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

/** The arguments of each object that carries one route. */
export type GatewayRoutePlan = {
  kind: RouteKind
  gateway: OtherFields
  route: OtherFields
  /** For backends outside the cluster. With `subsets`, it needs an Endpoints object too. */
  services: { name: string; spec: OtherFields; subsets?: OtherFields[] }[]
  grants: { metadata: { name: string; namespace: string }; spec: OtherFields }[]
}

/** A certificate with its private key. */
export type TlsCertificateEntity = {
  $meta: LooseMeta
  chain: { $meta: LooseMeta; chain: FileEntity; root?: FileEntity }
  privateKey: FileEntity
}

/** The names that `useAccessPoint` serves, and where. */
export type OlderGatewayRequest = {
  args: HostNames
  accessPoint: AccessPointFacts
  /** The gateway's `implRef.data`. */
  data: OtherFields
  cluster: Pick<Cluster, "id" | "name">
}

/** The arguments of its Gateway, and the host and the Service of the gateway's first endpoint. */
export type OlderGatewayPlan = { gateway: OtherFields; host?: string; service?: EndpointServiceMetadata }
