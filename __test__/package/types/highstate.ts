// The structure of Highstate's own types.
export type Meta = {
  type: `${string}.v${number}`
  identity: string
  title?: string
  description?: string
  icon?: string
  iconColor?: string
  references?: Record<string, string[]>
}
type Entity<Members> = { $meta: Meta } & Members
type Dotted = Record<`${string}.${string}`, unknown>
type ImplRef = { package: string; data: Record<string, unknown> }
type Shown = { title: string; description?: string; icon?: string; iconColor?: string }
type Absent<Key extends string> = { [_ in Key]?: undefined }

type Ip = "ipv4" | "ipv6"
export type Subnet = Entity<{ type: Ip; baseAddress: string; prefixLength: number }>
export type Address = Entity<{ type: Ip; value: string; subnet: Subnet; asSubnet: Subnet }>
type AtLevel<Members> = Entity<Members> & {
  metadata: Dotted & { "iana.scope"?: "private" | "global" }
  implRef?: ImplRef
  subnet?: Subnet
  network?: Entity<{ subnets: Subnet[] }>
} & (
    | ({ type: "hostname"; hostname: string } & Absent<"address">)
    | ({ type: Ip; address: Address } & Absent<"hostname">)
  )
type Transport = { port: number; protocol: "tcp" | "udp" }
export type L7Endpoint = AtLevel<{ level: 7; appProtocol: string; path?: string } & Transport>
export type L4Endpoint = L7Endpoint | AtLevel<{ level: 4 } & Transport & Absent<"appProtocol" | "path">>
export type L3Endpoint = L4Endpoint | AtLevel<{ level: 3 } & Absent<keyof Transport | "appProtocol" | "path">>

type FileOf<OtherContent> = {
  meta: { name: string; contentType?: string; size?: number; mode?: number }
  content:
    | { type: "embedded"; value: string; isBinary?: boolean }
    | {
        type: "embedded-secret"
        value: { "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true; value: string }
        isBinary?: boolean
      }
    | { type: "artifact"; "d55c63ac-3174-4756-808f-f778e99af0d1": true; hash: string; meta?: Shown }
    | OtherContent
}
type Checksum = { algorithm: "md5" | "sha1" | "sha256" | "sha384" | "sha512"; value: string }
export type File = Entity<FileOf<{ type: "remote"; endpoint: L7Endpoint; checksum?: Checksum }>>

export type Terminal = {
  name: string
  meta: Shown & { globalTitle?: string }
  spec: {
    image: string
    command: string[]
    cwd?: string
    env?: Record<string, string>
    files?: Record<string, FileOf<never>>
  }
}

export type Cluster = Entity<{
  id: string
  connectionId: string
  name: string
  kubeconfig: File
  apiEndpoints: L4Endpoint[]
  endpoints: L3Endpoint[]
  externalIps: Address[]
  networkPolicyImplRef?: ImplRef
  quirks?: {
    fallbackKubeApiAccess?: { serverIp: string; serverPort: number }
    tunDevicePolicy: { type: "host" } | { type: "plugin"; resourceName: string; resourceValue: string }
    externalServiceType: "NodePort" | "LoadBalancer"
  }
  metadata?: Dotted
}>

type Labels = Record<string, string>
type ObjectOf<IsNamespaced, Home> = Entity<{
  clusterId: string
  clusterName: string
  apiVersion: string
  kind: string
  isNamespaced: IsNamespaced
  metadata: { name: string; uid: string; labels?: Labels; annotations?: Labels } & Home
}>
export type NamespacedResource = ObjectOf<true, { namespace: string }>
export type Resource = NamespacedResource | ObjectOf<false, { namespace?: string }>
export type Namespace = Resource
export type Service = NamespacedResource & { endpoints: L4Endpoint[] }
export type Workload = NamespacedResource & {
  spec: { template: { spec: { containers: { name: string; ports: { containerPort: number }[] }[] } } }
  service?: Service
}
export type StatefulSet = Workload & { service: Service }

export type TlsIssuer = Entity<{ zones: string[]; implRef: ImplRef }>
export type AccessPoint = Entity<{
  gateway: Entity<{
    implRef: ImplRef
    endpoints: L3Endpoint[]
    clientAuth?: { ca: string[]; dnsNames: string[] }
  }>
  tlsIssuers: TlsIssuer[]
  dnsProviders: TlsIssuer[]
  proxied: boolean
}>
export type TlsCertificate = Entity<{ chain: Entity<{ chain: File; root?: File }>; privateKey: File }>
