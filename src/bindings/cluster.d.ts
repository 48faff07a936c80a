/** When a node's `InternalIP` counts as an external address. `public` means unless it is private. */
export type InternalIpsPolicy = "always" | "public" | "never"

/** The options of every call to an API server. */
export type LiveCallOptions = {
  /** The limit for the whole call, with signing in, retries and every page. The default is 30. */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
}

/** A cluster entity, or just the text of a kubeconfig as `{ kubeconfig }`. */
export type LiveCluster = { kubeconfig: FileEntity | string; id?: string }

/** The options of `discoverCluster`. A given `id` or `networkPolicyImplRef` is not asked of the cluster. */
export type DiscoverClusterOptions = ClusterFromKubeconfigOptions &
  LiveCallOptions & {
    /** Adds the addresses of the nodes to `externalIps`. The default is `true`. */
    autoDetectExternalIps?: boolean
    /** When a node's `InternalIP` is among those. The default is `public`. */
    internalIpsPolicy?: InternalIpsPolicy
  }

/** The options of `issueKubeconfig`. */
export type IssueKubeconfigOptions = LiveCallOptions & {
  /** Its user needs the right to `create serviceaccounts/token`. */
  cluster: LiveCluster
  /** The name of the ServiceAccount. */
  serviceAccount: string
  /** The account's namespace. */
  namespace: string
  /** The namespace of the kubeconfig's context. The default is the account's. */
  contextNamespace?: string
  /** Seconds, or a duration such as `30m`, `1h30m` or `7d`. The least is 10 minutes, and the default an hour. */
  expiresIn?: number | string
}

/** A kubeconfig that expires. */
export type IssuedKubeconfig = {
  /** Its text, with the namespace set and the certificate authority inline. It is a credential. */
  kubeconfig: string
  /** In ISO 8601. A server may grant less time than was asked. */
  expiresAt: string
}

/** Something that a user may or may not do. */
export type AccessQuestion = {
  /** Such as `get`, `list` or `patch`. */
  verb: string
  /** Such as `pods`, `pods/log`, `deploy` or `deployments.apps`. One that the server lacks is an error. */
  resource: string
  /** Without it the question is about all namespaces, or about a resource that has none. */
  namespace?: string
  /** Without it the question is about every object. */
  name?: string
  /** The API group, `""` for the core. With it, `resource` is the plural and is not looked up. */
  group?: string
  /** Such as `scale`, if `resource` does not say. */
  subresource?: string
}

/** An entity, or enough of a manifest to name an object. */
export type WatchedObject = {
  apiVersion: string
  kind: string
  metadata: { name: string; namespace?: string }
  /** If it is given, it must be the cluster's `id`. */
  clusterId?: string
}

/** The options of `watchStatus`. Its `timeoutSeconds` is for each listing, not for the whole watch. */
export type WatchStatusOptions = LiveCallOptions & {
  /** After the first report, how long the server may fail before the watch does. The default is 300. */
  outageSeconds?: number
}

/** The options of `waitUntilReady`. */
export type WaitUntilReadyOptions = Pick<LiveCallOptions, "signal"> & {
  /** How long to wait. The default is 300. */
  timeoutSeconds?: number
}

/** How one object is. */
export type ResourceStatus = {
  kind: "Deployment" | "StatefulSet" | "Service" | "PersistentVolumeClaim" | "Gateway" | "Certificate"
  namespace: string
  name: string
  /** `ok` says that it serves, not that its latest spec does: see `outdated`. */
  status: "ok" | "progressing" | "error" | "not-found"
  /** The reason, where there is one. */
  message?: string
  /** Why its latest spec is not what runs, though `status` may be `ok`: a rollout that is yet to begin, to end, or has failed. */
  outdated?: string
}

/** How the watched objects are. */
export type StatusReport = {
  /** `error` if any is; else `down` if any is not found; else `progressing` if any is. */
  value: "healthy" | "progressing" | "down" | "error"
  /** By namespace, then by kind, then as they were given. */
  resources: ResourceStatus[]
  /** The same for a terminal, in ANSI colours. */
  message: string
}

/** One of a Service's `endpoints`, or its name and a port's number or name. A lone port can be left out. */
export type ForwardTarget = L3Endpoint | { service: string; namespace: string; port?: number | string }

/** The options of `portForward`. Its `timeoutSeconds` is for starting, and for reaching a pod each time. */
export type PortForwardOptions = LiveCallOptions & {
  /** The port to listen on. The default is any that is free. */
  localPort?: number
}
