/** Which kubeconfig to read. With neither `path` nor `kubeconfig`: `KUBECONFIG`, then `~/.kube/config`. */
export type KubeconfigSource = {
  /** A file. It may start with `~/`. */
  path?: string
  /** The text itself, YAML or JSON, in place of `path`. */
  kubeconfig?: string
  /** The context to use. The default is `current-context`. */
  context?: string
}

/** The options of `clusterFromKubeconfig`. A quirk given by itself wins over the one in `quirks`. */
export type ClusterFromKubeconfigOptions = KubeconfigSource &
  ClusterQuirks & {
    /** Part of URNs. The default is the name of the context's cluster entry. */
    name?: string
    /** Unique among clusters, and part of URNs. The default is derived from the server's URL. */
    id?: string
    /** Which credentials these are: each connection has its own provider. The default is `id`. */
    connectionId?: string
    /** The nodes, or balancers in front of them. */
    endpoints?: InputEndpoint[]
    /** Further ways to the API server, each with a port. They follow the kubeconfig's server. */
    apiEndpoints?: InputL4Endpoint[]
    /** Node addresses that Services may use. */
    externalIps?: InputAddress[]
    /** Where the cluster differs from most. */
    quirks?: ClusterQuirks
    /** Who writes network policies. Absent: native ones. */
    networkPolicyImplRef?: ImplementationReference
    /** Free-form members under dotted keys, such as `cilium.cni`. */
    metadata?: Record<string, unknown>
  }

/** A context and its cluster, without credentials. */
export type ContextSummary = {
  /** The context's name. */
  context: string
  /** The name of its cluster entry. */
  cluster: string
  /** As written, less any user name, password and query. */
  server: string
  /** The context's namespace. */
  namespace: string | null
  /** Whether the certificate authority is inline, in a file, or not given. */
  ca: "data" | "file" | null
  /** With `"file"`: the path as written. A relative one starts at the kubeconfig's folder. */
  caFile?: string
  /** Present if the server's certificate goes unchecked. */
  insecureSkipTlsVerify?: true
  /** The name that the server's certificate must have. */
  tlsServerName?: string
  /** As written, less any user name and password. */
  proxyUrl?: string
}
