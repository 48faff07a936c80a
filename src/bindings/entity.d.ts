/** A value that Highstate protects. To Pulumi it is ordinary data. */
export type HighstateSecret<T> = { "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true; value: T }

/** The content of a file. Only the two embedded forms can be read outside Highstate. */
export type FileContent =
  | { type: "embedded"; value: string; isBinary?: boolean }
  | { type: "embedded-secret"; value: HighstateSecret<string>; isBinary?: boolean }
  | {
      type: "artifact"
      "d55c63ac-3174-4756-808f-f778e99af0d1": true
      hash: string
      meta?: { title: string; description?: string; icon?: string; iconColor?: string }
    }
  | {
      type: "remote"
      endpoint: L7Endpoint
      checksum?: { algorithm: "md5" | "sha1" | "sha256" | "sha384" | "sha512"; value: string }
    }

/** A file, as an entity. */
export type FileEntity = {
  $meta: LooseMeta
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
  $meta: LooseMeta
  /** Unique among clusters. It is part of URNs. */
  id: string
  /** Which credentials these are: each connection has its own provider. */
  connectionId: string
  /** Part of URNs. */
  name: string
  kubeconfig: FileEntity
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
  $meta: LooseMeta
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
