// Generated from src/ by `npm run build`.

export {}

/** The options of a step that has no time limit of its own. */
type Abortable = Pick<LiveCallOptions, "signal">

/** A gateway, with the issuers and DNS providers of its names. `accessPoint` makes one. */
export type AccessPoint = {
  $meta: LooseMeta
  gateway: GatewayEntity
  tlsIssuers: ZoneService[]
  dnsProviders: ZoneService[]
  proxied: boolean
}

/** Something that a user may or may not do. */
export type AccessQuestion = {
  /** Such as `get`, `list` or `patch`. */
  verb: string
  /** Such as `pods`, `pods/log`, `deploy` or `deployments.apps`. One that the server lacks is an error. */
  resource: string
  /** The API group, `""` for the core. With it, `resource` is the plural and is not looked up. */
  group?: string
  /** Such as `scale`, if `resource` does not say. */
  subresource?: string
  /** Without it the question is about all namespaces, or about a resource that has none. */
  namespace?: string
  /** Without it the question is about every object. */
  name?: string
}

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

/** The family of an IP address. */
export type AddressType = "ipv4" | "ipv6"

/** The ports that both ends allow. */
export type AllowedConnection = {
  /** The id of the source. */
  from: string
  /** The id of the destination. */
  to: string
  /** Such as `TCP 8080-8081,9090,UDP 53`, or `All Connections`. */
  ports: string
}

/** The options of `analyzeCluster`. */
export type AnalyzeClusterOptions = {
  /** The limit for the whole call, with signing in, retries and every page. The default is 30. */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
  /** What enforces the policies. By default it is Cilium or Calico if the cluster has their policies. */
  enforcer?: "cilium" | "calico" | "kube-network-policies"
  /** The ranges from which pods get their addresses. The default is every private range, and all of IPv6. */
  podCidrs?: string[]
  /** Warnings to leave out, each for one object and with a reason. The default is none. */
  silence?: Array<{
    /** The warning's code. */
    code: ConnectivityWarning["code"]
    /** `namespace/name[Kind]` or `namespace/name`, or the name alone of a cluster-wide object. */
    object: string
    /** Why the warning does not matter. It may not be empty. */
    reason: string
  }>
  /** Where the cluster's DNS is, as for `analyzeFiles`. The default is the cluster's own `dns`. */
  dns?: ClusterDns
  /**
   * The domain under which Services have their full names. The default is the cluster's own `clusterDomain`, or
   * else `cluster.local`.
   */
  clusterDomain?: string
  /**
   * The path of a config file, which may hold `silence`, `enforcer`, `podCidrs`, `dns` and `clusterDomain`. The
   * options and the cluster's own settings win over it. The default is none.
   */
  config?: string
}

/** The options of an analysis. */
export type AnalyzeOptions = {
  /** Where objects without a namespace are. The default is `default`. */
  namespace?: string
  /**
   * Files and folders that `analyzeFiles` leaves out, as patterns with `*` and `**`. Each may match a name, or a
   * path from an input or from the working directory. The default is none.
   */
  exclude?: string[]
  /** What the manifests are known to lack, in words. Each becomes a `not-modelled` warning. */
  missing?: string[]
  /**
   * What enforces the policies. By default it is Cilium or Calico if their policies are among the manifests,
   * and otherwise an answer on which enforcers differ has a caveat.
   *
   * @remarks
   * **Without an enforcer,** an `ipBlock` matches no pod and a `hostNetwork` pod is a pod, each with a caveat. A
   * selector for one of the labels `io.cilium.k8s.*` is read as Cilium reads it, with a `cilium-label` caveat. With
   * any enforcer, a `hostNetwork` pod counts as its node. An `ipBlock` matches pods under all but Cilium.
   *
   * **Cilium** is read as version 1.19 with its default settings.
   *
   * - Selectors see the labels that Cilium adds for a pod's namespace, that namespace's labels, its ServiceAccount
   *   and its cluster. The cluster is taken to be named `default`; another name draws an `unknown-label` caveat.
   * - Selectors do not see the labels that Cilium drops, such as `pod-template-hash`,
   *   `statefulset.kubernetes.io/pod-name` and `topology.kubernetes.io/zone`. Both points hold for NetworkPolicies.
   * - The entities `ingress`, `health`, `init` and `unmanaged` match no pod.
   * - `toNodes` and `fromNodes` are taken to be turned on. Without `enable-node-selector-labels`, Cilium rejects them.
   * - A host policy selects no pod. It puts a `nodes` caveat on its nodes' connections, where it restricts them.
   * - A named port of an egress rule is looked up in the destination, but Cilium may look it up among all pods.
   *   It then opens that number at every peer of the rule, or none if the pods disagree. An answer that this would
   *   change has an `ambiguous-port` caveat.
   * - A `toFQDNs` rule whose lookups no `rules.dns` covers is denied with a `dns` caveat, since another pod's lookup
   *   on the same node can still open it. A question about an address has that caveat too, where a rule has names.
   * - A rule with `rules`, `serverNames`, `terminatingTLS`, `listener` or `authentication` opens its ports for some
   *   requests. `connections` lists them as open. The caveat names headers, and never their values. A plain rule
   *   for the same peer and port allows all requests. The analyser does not check that those pass Cilium's proxy.
   * - The agent rejects a policy with no rule, with two kinds of peer in one rule, with `icmps` beside `toPorts`,
   *   with an HTTP rule on a port that is not TCP, or with `fromRequires`. Such a policy is left out with an
   *   `invalid-policy` warning, and its pods' connections have a caveat. Regular expressions are not checked.
   *
   * **Calico** is read in `projectcalico.org/v3` and `crd.projectcalico.org/v1`. An object in both counts once.
   *
   * - The built-in tiers are `kube-admin` at order 1,000, `default` at 1,000,000 and `kube-baseline` at 10,000,000.
   *   An absent `order` is last, and a tie goes by name. NetworkPolicies are in `default`, at order 1,000.
   * - Calico's versions differ on a tie with those, and on one between a global and a namespaced policy. An answer
   *   that this would change has an `equal-priority` caveat.
   * - A selector may have 16 KiB and 32 levels of parentheses. `notNets` holds its rule to the IP version of its nets.
   * - A missing Tier could stand anywhere, so an answer is certain only if it is the same with and without it.
   * - A missing Service could lead to any pod of its namespace or any outside address. `kube-system/kube-dns` is
   *   taken to be cluster DNS, and `default/kubernetes` the API server on TCP 443 and 6443.
   * - A network set is suspected to be missing when a selector picks no set and needs a label that no pod has. In
   *   other namespaces, and for one side of `||`, it takes a label whose key no pod has.
   * - Policies for hosts are not evaluated. With a HostEndpoint, or a global policy that needs a label which no pod
   *   has, whatever is allowed to or from a node is in doubt. With `applyOnForward`, so is what a node may forward.
   *   Automatic host endpoints are not in manifests, so analyse the live cluster if you use them.
   * - A policy in `crd.projectcalico.org` without `types` may isolate both directions.
   *
   * **Cluster-wide policies** are read in the same way under every enforcer, except that under Cilium `networks`
   * match only addresses outside the cluster.
   *
   * - `nodes` match the Nodes in the input and the `hostNetwork` pods on them. Such a pod is never a subject.
   * - `domainNames` are defined only for rules that accept. In any other rule they are a caveat.
   * - Policies of one priority are listed in order of name. A BaselineAdminNetworkPolicy is last in its tier.
   * - `pods` without one of its selectors selects all, and draws an `invalid-policy` warning. So does a named port
   *   for a peer that is no pod.
   */
  enforcer?: "cilium" | "calico" | "kube-network-policies"
  /**
   * The ranges from which pods get their addresses. The default is every private range, and all of IPv6.
   *
   * @remarks
   * By default a pod may have any address in `10.0.0.0/8`, `172.16.0.0/12`, `192.168.0.0/16`, `100.64.0.0/10`,
   * `198.18.0.0/15` or `240.0.0.0/4`, any global or unique local IPv6 address, or any address in the `status` of a
   * Pod in the input. If your pods have public IPv4 addresses, you must set this option.
   */
  podCidrs?: string[]
  /**
   * Where the cluster's DNS is, as for `clusterFromKubeconfig`. `kube-dns` in a question then means those pods, and
   * `no-dns` asks for them, or for one of the `addresses` if there are any. By default a rule that fits the DNS of
   * any known distribution is enough.
   */
  dns?: ClusterDns
  /** The domain under which Services have their full names. The default is `cluster.local`. */
  clusterDomain?: string
  /** Warnings to leave out, each for one object and with a reason. The default is none. */
  silence?: Array<{
    /** The warning's code. */
    code: ConnectivityWarning["code"]
    /** `namespace/name[Kind]` or `namespace/name`, or the name alone of a cluster-wide object. */
    object: string
    /** Why the warning does not matter. It may not be empty. */
    reason: string
  }>
  /**
   * The path of a config file, which may hold `silence`, `exclude`, `enforcer`, `podCidrs`, `dns` and
   * `clusterDomain`. The default is none.
   */
  config?: string
  /** Which side of a Pulumi preview is read. The default is `after`. */
  side?: Side
  /** Of a Pulumi stack, the names of the providers that lead to the cluster in question. The default is all. */
  providers?: string[]
}

/** An entity of any type. */
type AnyEntity = {
  /** What it describes. */
  $meta: LooseMeta
}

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

/** One version of a Helm chart, pinned by its digest. */
export type ChartManifest = {
  /** The repository's URL, such as `https://charts.example.com` or `oci://example.com/charts`. */
  repo: string
  /** The chart's name in the repository. */
  name: string
  /** The exact version, as the repository writes it. */
  version: string
  /** The SHA256 digest of the `.tgz` archive, in hexadecimal. */
  sha256: string
}

/** Which clients' certificates a gateway accepts: those signed by a `ca`, in PEM, and with one of `dnsNames`. */
export type ClientAuth = { ca: string[]; dnsNames?: string[] }

/** A cluster and the credentials to use it with. `clusterFromKubeconfig` makes one. */
export type Cluster = {
  $meta: LooseMeta
  /** Unique among clusters. It is part of URNs. */
  id: string
  /** Which credentials these are: each connection has its own provider. */
  connectionId: string
  /** Part of URNs. */
  name: string
  /** The credentials, and the way to the API server. */
  kubeconfig: FileEntity
  /** The API server. */
  apiEndpoints: L4Endpoint[]
  /** The nodes, or balancers in front of them. */
  endpoints: L3Endpoint[]
  /** Node addresses that Services may use. */
  externalIps: Address[]
  /** Who writes network policies. Absent: native ones. */
  networkPolicyImplRef?: ImplementationReference
  /** Where it differs from most. */
  quirks?: ClusterQuirks
  /** Free-form members under dotted keys, such as `cilium.cni`. */
  metadata?: OtherFields
  /**
   * Turns on `safeDefaults` for every namespace that `Namespace.create` makes here. The default is `false`.
   *
   * @remarks
   * A namespace that is read, patched or wrapped is never isolated or labelled. The workloads and policies that
   * the program creates in it are hardened, and a patch of someone else's workload is not.
   * It is a plain boolean and no Input, because it decides which resources exist.
   */
  safeDefaults?: boolean
  /**
   * Where the cluster's DNS is, for every policy that allows DNS. The default is port 53 of the pods labelled
   * `k8s-app: kube-dns` in `kube-system`.
   *
   * @remarks
   * `"openshift"` is port 5353 of the DNS operator's pods in `openshift-dns`. For NodeLocal DNSCache, list in
   * `addresses` what pods have as their `nameserver`: the cache's link-local address, or with kube-proxy in
   * iptables mode the address of the Service `kube-dns`. Where Cilium redirects lookups to the cache's pods,
   * select those pods instead.
   */
  dns?: ClusterDns
  /**
   * The domain under which Services have their names. The default is `cluster.local`.
   *
   * @remarks
   * A Service's endpoints use it, and a host name under it never opens a public address.
   */
  clusterDomain?: string
}

/** Where a cluster's DNS is: `"openshift"`, or its pods and addresses. */
export type ClusterDns =
  | "openshift"
  | {
      /** The namespace of the DNS pods. The default is `kube-system`. */
      namespace?: string
      /** Their labels, or a label selector. The default is `{ "k8s-app": "kube-dns" }`. */
      selector?: PolicySelector
      /** The port that those pods listen on, which may differ from their Service's. The default is 53. */
      port?: number
      /** Addresses at which a resolver also answers on port 53, such as a node-local cache. The default is none. */
      addresses?: string[]
    }

/** What rules read of a cluster. It never holds the kubeconfig, and a caller may leave out the rest too. */
type ClusterFacts = {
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

/** The options of `clusterFromKubeconfig`. A quirk given by itself wins over the one in `quirks`. */
export type ClusterFromKubeconfigOptions = {
  /** A file. It may start with `~/`. */
  path?: string
  /** The text itself, YAML or JSON, in place of `path`. */
  kubeconfig?: string
  /** The context to use. The default is `current-context`. */
  context?: string
  /** Where pods reach the API server, if not at the cluster's `apiEndpoints`. */
  fallbackKubeApiAccess?: {
    /** Its address. */
    serverIp: string
    /** Its port. */
    serverPort: number
  }
  /** How a container gets `/dev/net/tun`. The default is `host`. */
  tunDevicePolicy?:
    | { type: "host" }
    | {
        type: "plugin"
        /** The plugin's resource. */
        resourceName: string
        /** How much of it to ask for. */
        resourceValue: string
      }
  /** The type of a Service that is `external`. The default is `NodePort`. */
  externalServiceType?: "NodePort" | "LoadBalancer"
  /** Part of URNs. The default is the name of the context's cluster entry. */
  name?: string
  /**
   * Unique among clusters, and part of URNs. The default is derived from the server's URL.
   *
   * @remarks
   * It is a hash of the URL with the host in lower case, an explicit port, and no trailing slash, query or
   * password. Other stacks' entities carry it, so set it if the URL may change.
   */
  id?: string
  /** Which credentials these are: each connection has its own provider. The default is `id`. */
  connectionId?: string
  /** The nodes, or balancers in front of them. The default is none. */
  endpoints?: InputEndpoint[]
  /** Further ways to the API server, each with a port. They follow the kubeconfig's server. The default is none. */
  apiEndpoints?: InputL4Endpoint[]
  /** Node addresses that Services may use. The default is none. */
  externalIps?: InputAddress[]
  /**
   * `fallbackKubeApiAccess`, `tunDevicePolicy` and `externalServiceType` as one object. One that is given by
   * itself wins, and their defaults are not written into the entity.
   */
  quirks?: ClusterQuirks
  /** Who writes network policies. Absent: native ones. */
  networkPolicyImplRef?: ImplementationReference
  /** Free-form members under dotted keys, such as `cilium.cni` or `k8s.uid`. */
  metadata?: OtherFields
  /**
   * Turns on `safeDefaults` for every namespace that `Namespace.create` makes here. The default is `false`.
   *
   * @remarks
   * A namespace that is read, patched or wrapped is never isolated or labelled. The workloads and policies that
   * the program creates in it are hardened, and a patch of someone else's workload is not.
   * It is a plain boolean and no Input, because it decides which resources exist.
   */
  safeDefaults?: boolean
  /**
   * Where the cluster's DNS is, for every policy that allows DNS. The default is port 53 of the pods labelled
   * `k8s-app: kube-dns` in `kube-system`.
   *
   * @remarks
   * `"openshift"` is port 5353 of the DNS operator's pods in `openshift-dns`. For NodeLocal DNSCache, list in
   * `addresses` what pods have as their `nameserver`: the cache's link-local address, or with kube-proxy in
   * iptables mode the address of the Service `kube-dns`. Where Cilium redirects lookups to the cache's pods,
   * select those pods instead.
   */
  dns?: ClusterDns
  /**
   * The domain under which Services have their names. The default is `cluster.local`.
   *
   * @remarks
   * A Service's endpoints use it, and a host name under it never opens a public address.
   */
  clusterDomain?: string
}

/** A cluster and its nodes, without credentials. */
export type ClusterNodes = {
  id: string
  name: string
  endpoints?: L3Endpoint[]
  /** The domain of its Services. The default is `cluster.local`. */
  clusterDomain?: string
}

/** The arguments of the unit `cluster-patch`. A list that ends up empty leaves the cluster's as it is. */
export type ClusterPatchArgs = {
  /** The nodes, or balancers in front of them. */
  endpoints?: InputEndpoint[]
  /** The API server, each with its port. */
  apiEndpoints?: InputEndpoint[]
}

/** Where a cluster differs from most. */
export type ClusterQuirks = {
  /** Where pods reach the API server, if not at the cluster's `apiEndpoints`. */
  fallbackKubeApiAccess?: {
    /** Its address. */
    serverIp: string
    /** Its port. */
    serverPort: number
  }
  /** How a container gets `/dev/net/tun`. The default is `host`. */
  tunDevicePolicy?:
    | { type: "host" }
    | {
        type: "plugin"
        /** The plugin's resource. */
        resourceName: string
        /** How much of it to ask for. */
        resourceValue: string
      }
  /** The type of a Service that is `external`. The default is `NodePort`. */
  externalServiceType?: "NodePort" | "LoadBalancer"
}

/** Which cluster. */
type ClusterRef = {
  /** Unique among clusters. */
  id: string
  /** Part of the Pulumi names of providers and reads. */
  name: string
}

/** A pair of peers whose open ports differ. */
export type ConnectionChange = {
  change: "added" | "removed" | "changed"
  from: string
  to: string
  /** The ports, or `""` for none. */
  before: string
  /** The ports, or `""` for none. */
  after: string
  /** Only among `exposures`: the change depends on these, and the ports are those that may be open. */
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
  /** Beside `dependsOn`: how the rules' conditions, such as the requests that they allow, have changed. */
  condition?: string
}

/** Who can reach whom under a set of manifests. Each read of a property makes a new list. */
export declare class Connectivity {
  /**
   * Whether `from` may open a connection to `to`, on `port` or else on any, with the reason. A peer is
   * `name`, `namespace/name`, `namespace/name[Kind]`, an address, a subnet, `internet`, or `*` for anyone.
   * An unknown name throws.
   */
  canReach(from: string, to: string, port?: PortQuestion): Reach
  /**
   * Whether `peers` alone can reach the workload `to`, on `port` or else on any. Every pod that could be added to
   * the cluster counts, and every address. A peer is a workload, addresses, `internet` or `namespace/*`.
   *
   * @remarks
   * A peer may also be `kube-dns`, a host name or a pattern such as `*.example.com`, `nodes`, `the API server`,
   * or a selector as `exposures` writes it, such as `pods app=x in namespace y`. In a pattern, `*` stays inside
   * one label and `**.` is one or more labels. `internet` is the public addresses and every host name, while
   * `0.0.0.0/0` includes private addresses.
   */
  reachableOnlyFrom(to: string, peers: string[], port?: PortQuestion): OnlyProof
  /** Whether the workload `from` can reach `peers` alone, as in `reachableOnlyFrom`. A host name is a peer too. */
  reachesOnly(from: string, peers: string[], port?: PortQuestion): OnlyProof
  /** The connections with an end that is not in the manifests: other pods, host names, nodes, the API server. */
  get exposures(): Exposure[]
  /** The ends of `exposures` that are not among `peers`. */
  get outsiders(): ConnectivityPeer[]
  /** The workloads, and the ranges of addresses that the policies tell apart. */
  get peers(): ConnectivityPeer[]
  /** Each ordered pair of peers with an open port, sorted by their ids. */
  get connections(): AllowedConnection[]
  /** What is likely a mistake, and what the analysis leaves out. */
  get warnings(): ConnectivityWarning[]
  /** Those of the warnings that put every answer in doubt: `not-modelled`, `ignored-field` and `duplicate`. */
  get caveats(): ConnectivityWarning[]
  /** The files and folders among the inputs of `analyzeFiles` that were not analysed, each with the reason. */
  get leftOut(): ConnectivityLeftOut[]
  /** The `connections` that differ under the manifests of `after`. A gate should use `compare`, which has more. */
  diff(after: Connectivity): ConnectionChange[]
  /** `diff`, and what changes for pods, hosts and nodes that are not in the manifests, or only perhaps. */
  compare(after: Connectivity): ConnectivityComparison
  /** The warnings that bear on `diff`: the caveats of either side, and whatever else is new in `after`. */
  diffWarnings(after: Connectivity): ConnectivityWarning[]
  /** The connections as text. The default is a table. */
  format(format?: ConnectivityFormat): string
  /** `compare`, as text. The default is a table. */
  formatDiff(after: Connectivity, format?: DiffFormat): string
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
type ConnectivityComparison = {
  /** Between workloads and addresses, in the analysis's own reading. It is what `diff` gives. */
  connections: ConnectionChange[]
  /** With an end that is not in the manifests, or only in another reading. */
  exposures: ConnectionChange[]
  /** Why there may be more: the search for pods reached its bound, or something that is not evaluated has changed. */
  gaps: ConnectivityWarning[]
}

/** How connections are written. `txt` is the format of netpol-analyzer. */
export type ConnectivityFormat = "table" | "txt" | "json" | "mermaid" | "dot" | "html"

/** A file or a folder among the inputs that was not analysed. */
type ConnectivityLeftOut = {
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

/**
 * A workload, or a range of addresses outside the cluster.
 *
 * @remarks
 * A workload is a Pod, or any object with a pod template at `spec.template`. KubeVirt's virtual machines and KEDA's
 * ScaledJobs count too. A pod counts as its topmost controller in the input. The analyser adds the labels that the
 * controllers of Jobs, StatefulSets, Knative, KubeVirt, KEDA and DeploymentConfigs add; the last four have not been
 * checked on a cluster. A workload reaches itself as its replicas reach one another, and a single Pod always can.
 *
 * Addresses are listed in the pieces that the policies' blocks cut them into, and IPv6 only if a block mentions it.
 * If the input has no pod labelled `k8s-app: kube-dns` in `kube-system`, or none where the option `dns` says, one is
 * assumed. It is `kube-dns` in a question, and is not listed.
 */
export type ConnectivityPeer = {
  /** `namespace/name[Kind]`, or `first-last[External]`. */
  id: string
  namespace?: string
  name: string
  kind: string
}

/** Something to look at. */
export type ConnectivityWarning = {
  /**
   * The kind of warning.
   *
   * @remarks
   * **`selects-nothing`.** Charts often name pods of other charts, so a selector without a match is reported in two
   * cases only. One is a near miss of a label or a namespace in the input, such as `app` for
   * `app.kubernetes.io/name`. The other is a selector that keeps to namespaces where the input has workloads.
   * `kube-system` and `openshift-*` do not count, nor does a label that clients turn on, such as
   * `postgresql-client: "true"`. A custom resource accounts for the pods of its operator: those selected by a label
   * of the operator's domain, such as `cnpg.io/cluster`, or by the resource's name or kind.
   *
   * **`no-dns`.** If the input holds cluster DNS, the check uses those pods, their port and their policies. Otherwise
   * a UDP rule for any distribution's DNS is enough: `k8s-app: kube-dns` or `coredns` on 53, 1053, 5353 or 8053, the
   * namespace `openshift-dns` on 5353, a node-local cache or a link-local address on 53, or other addresses and
   * unknown pods on 53 alone. If the option `dns` has `addresses`, a rule for `kube-dns` is not enough. The check does
   * not read `dnsPolicy` or `dnsConfig`.
   *
   * **`open-at-one-end`, `unknown-port`.** Each workload that a rule picks by labels should have a partner at the
   * other end. For a whole namespace, one working pair is enough. A side with more than 100 workloads, or 100 rules
   * for one connection, is not searched in full. A port's name is reported if the rule then allows no port, or if it
   * is a typo of a declared name. The code is `open-at-one-end` if both ends are in the input.
   *
   * **`shadowed-rule`.** Earlier rules, or the end of an earlier tier, must take every connection of the rule, for
   * every possible pod. A declared Namespace is taken to keep its labels. NetworkPolicies and Cilium's policies have
   * no order, so a repeated rule in them is not reported. The check gives no false alarm. It can miss a shadow that
   * takes several selectors together, or one among more than 32 rules for the same pods and peers.
   *
   * **`equal-priority`.** Some pod could be the subject of both policies, and some connection could meet rules with
   * different actions. Each policy is compared with up to 32 others.
   *
   * **`cut-off`.** Manifests seldom hold the controller's pods, so this is reported only if none of the following
   * gets through on the target port:
   *
   * - An outside address, a node or the API server. Only these count for a LoadBalancer, or a NodePort that is
   *   nothing's backend, where one open port is enough.
   * - A pod in a namespace that has no workload in the input, unless its selector looks like monitoring.
   * - A pod whose name or selector looks like the caller's: `ingress`, `gateway`, `traefik` or `system` for a
   *   controller, and `kube-system` or `konnectivity` for the API server.
   * - For a Gateway API route, a pod in the Gateway's namespace.
   *
   * If ingress-nginx, Traefik or OpenShift's router is in the input under its usual name, and the Ingress's class
   * names it, its real labels and its egress are checked too. Whether a listener accepts a route is not checked.
   *
   * **`broken-backend`.** A Service or its pods may come from elsewhere, so their absence draws no warning. A change
   * that removes a backend's Service, or leaves it without pods, does.
   */
  code:
    | "not-modelled"
    | "ignored-field"
    | "duplicate"
    | "undeclared-namespace"
    | "invalid-policy"
    | "cut-off"
    | "broken-backend"
    | "service-port"
    | "equal-priority"
    | "shadowed-rule"
    | "unknown-port"
    | "open-at-one-end"
    | "selects-nothing"
    | "no-dns"
    | "open-to-internet"
    | "no-policy"
    | "unused-silence"
  /** The policy, the workload or the namespace. */
  subject: string
  message: string
  /** On a `not-modelled` caveat of one answer: what the answer depends on. */
  dispute?:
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
  /** The file of the object that it is about, if that was read from one. */
  file?: string
  /** The line at which that object starts, from 1, if it was read from text. */
  line?: number
  /** What to do about it. */
  fix?: string
  /** Warnings with one code and one cause are printed as one line. Its wording may change. */
  cause?: string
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

/** The arguments of the unit `coredns`. */
export type CoreDnsArgs = {
  /** Two replicas for the `cluster`, which is the default, or one on each `node`. */
  mode?: "cluster" | "node"
  /** The default is the cluster's `clusterDomain`, and else `cluster.local`. */
  clusterDomain?: string
  /** The address that kubelets give pods as their resolver. The default is `10.43.0.10`. */
  clusterIP?: string
  /** Reaches the API server at the cluster's `apiEndpoints`, not by its Service. The default is `false`. */
  useExternalKubeApi?: boolean
  /** Each member replaces its default. */
  scheduling?: UnitScheduling
}

/** How differences are written. */
type DiffFormat = "table" | "txt" | "json"

/** The options of `discoverCluster`. A given `id` or `networkPolicyImplRef` is not asked of the cluster. */
export type DiscoverClusterOptions = {
  /** A file. It may start with `~/`. */
  path?: string
  /** The text itself, YAML or JSON, in place of `path`. */
  kubeconfig?: string
  /** The context to use. The default is `current-context`. */
  context?: string
  /** Where pods reach the API server, if not at the cluster's `apiEndpoints`. */
  fallbackKubeApiAccess?: {
    /** Its address. */
    serverIp: string
    /** Its port. */
    serverPort: number
  }
  /** How a container gets `/dev/net/tun`. The default is `host`. */
  tunDevicePolicy?:
    | { type: "host" }
    | {
        type: "plugin"
        /** The plugin's resource. */
        resourceName: string
        /** How much of it to ask for. */
        resourceValue: string
      }
  /** The type of a Service that is `external`. The default is `NodePort`. */
  externalServiceType?: "NodePort" | "LoadBalancer"
  /** Part of URNs. The default is the name of the context's cluster entry. */
  name?: string
  /**
   * Unique among clusters, and part of URNs. The default is derived from the server's URL.
   *
   * @remarks
   * It is a hash of the URL with the host in lower case, an explicit port, and no trailing slash, query or
   * password. Other stacks' entities carry it, so set it if the URL may change.
   */
  id?: string
  /** Which credentials these are: each connection has its own provider. The default is `id`. */
  connectionId?: string
  /** The nodes, or balancers in front of them. The default is none. */
  endpoints?: InputEndpoint[]
  /** Further ways to the API server, each with a port. They follow the kubeconfig's server. The default is none. */
  apiEndpoints?: InputL4Endpoint[]
  /** Node addresses that Services may use. The default is none. */
  externalIps?: InputAddress[]
  /**
   * `fallbackKubeApiAccess`, `tunDevicePolicy` and `externalServiceType` as one object. One that is given by
   * itself wins, and their defaults are not written into the entity.
   */
  quirks?: ClusterQuirks
  /** Who writes network policies. Absent: native ones. */
  networkPolicyImplRef?: ImplementationReference
  /** Free-form members under dotted keys, such as `cilium.cni` or `k8s.uid`. */
  metadata?: OtherFields
  /**
   * Turns on `safeDefaults` for every namespace that `Namespace.create` makes here. The default is `false`.
   *
   * @remarks
   * A namespace that is read, patched or wrapped is never isolated or labelled. The workloads and policies that
   * the program creates in it are hardened, and a patch of someone else's workload is not.
   * It is a plain boolean and no Input, because it decides which resources exist.
   */
  safeDefaults?: boolean
  /**
   * Where the cluster's DNS is, for every policy that allows DNS. The default is port 53 of the pods labelled
   * `k8s-app: kube-dns` in `kube-system`.
   *
   * @remarks
   * `"openshift"` is port 5353 of the DNS operator's pods in `openshift-dns`. For NodeLocal DNSCache, list in
   * `addresses` what pods have as their `nameserver`: the cache's link-local address, or with kube-proxy in
   * iptables mode the address of the Service `kube-dns`. Where Cilium redirects lookups to the cache's pods,
   * select those pods instead.
   */
  dns?: ClusterDns
  /**
   * The domain under which Services have their names. The default is `cluster.local`.
   *
   * @remarks
   * A Service's endpoints use it, and a host name under it never opens a public address.
   */
  clusterDomain?: string
  /**
   * The limit for the whole call once its Inputs have resolved, with signing in, retries and every page.
   * Past it, the call rejects with the code `TIMED_OUT`. The default is 30.
   */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
  /** Adds the addresses of the nodes to `externalIps`. The default is `true`. */
  autoDetectExternalIps?: boolean
  /** When a node's `InternalIP` is among those. The default is `public`. */
  internalIpsPolicy?: InternalIpsPolicy
}

/** A cluster, and what could not be learnt of it. */
type DiscoveredCluster = { cluster: Exact<Cluster>; warnings: string[] }

/** The arguments of the unit `dns01-issuer`. */
export type Dns01IssuerArgs = {
  /** The default is Let's Encrypt. */
  acmeServer?: { type: "letsencrypt" } | { type: "zerossl" } | { type: "custom"; url: string }
}

/** What endpoints of every level have. */
export type EndpointBase = {
  $meta: LooseMeta
  /** Free-form members under dotted keys, such as `iana.scope`. */
  metadata: OtherFields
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

/** The endpoints of a level or above. */
export type EndpointByMinLevel<L> = L extends 7 ? L7Endpoint : L extends 4 ? L4Endpoint : L3Endpoint

/** 3 for a host, 4 with a port, 7 with an application protocol. */
export type EndpointLevel = 3 | 4 | 7

/** What an endpoint says of its Service. */
export type EndpointServiceMetadata = {
  /** The `id` of the Service's cluster. */
  clusterId: string
  /** The `name` of that cluster. */
  clusterName: string
  /** The Service's name. */
  name: string
  /** The Service's namespace. */
  namespace: string
  /** Whether only clients inside that cluster can reach the endpoint. */
  isInternal: boolean
  /** The Service's selector. */
  selector: Record<string, string>
  /** The number or name of the port on the pods. */
  targetPort: number | string
}

/** A cluster's endpoints, as Highstate shows them beside a unit. */
export type EndpointStatusFields = { endpoints: string[]; apiEndpoints: string[] }

/** What kind of thing an entity describes, and which one. Highstate derives the entity's id from it. */
export type EntityMeta = Omit<LooseMeta, "type"> & { type: import("./types").VersionedName }

/** The metadata that an entity promises. It holds all that the API server returned. */
export type EntityMetadata = {
  name: string
  uid: string
  namespace?: string
  labels?: Record<string, string>
  annotations?: Record<string, string>
}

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
  | "TIMED_OUT"
  | "ABORT_ERR"
  | "CHART_UNAVAILABLE"

/**
 * An entity as this package gives it out, in exactly Highstate's types: `Exact<Cluster>` can be a unit's
 * output. `T` itself is looser, and is what arguments take. Every `Exact<T>` is a `T`.
 */
export type Exact<T> = {
  [Key in keyof T]: unknown extends T[Key]
    ? unknown
    : Key extends keyof ExactMembers
      ? ExactMembers[Key]
      : [Key, T] extends ["metadata", { level: EndpointLevel }]
        ? T[Key] & { "iana.scope"?: "private" | "global" }
        : Exact<T[Key]>
}

/** `Exact<EndpointByMinLevel<L>>`, in a form that is an `EndpointByMinLevel<L>` in generic code too. */
type ExactByMinLevel<L> = L extends 7
  ? Exact<L7Endpoint>
  : L extends 4
    ? Exact<L4Endpoint>
    : Exact<L3Endpoint>

/**
 * The members that Highstate types more strictly than our arguments do, wherever they stand. It types two
 * quirks as required, though a value may lack them. The `files` are a terminal's.
 */
type ExactMembers = {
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
type Exposure = {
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

/** One of a Service's `endpoints`, or its name and a port's number or name. A lone port can be left out. */
export type ForwardTarget = L3Endpoint | { service: string; namespace: string; port?: number | string }

/** The arguments of the unit `gateway-api`. */
export type GatewayApiArgs = {
  /** The default is `stable`. */
  channel?: "stable" | "experimental"
  /** A release, without the `v`. The default is `1.6.0`, for the stable channel only. */
  version?: string
}

/** The gateway of an access point. */
export type GatewayEntity = {
  $meta: LooseMeta
  implRef: ImplementationReference
  /** Where DNS records point. */
  endpoints: L3Endpoint[]
  /** The default of its routes. */
  clientAuth?: ClientAuth
}

/** Every switch on, every switch off, or some of them. */
export type Hardening = boolean | HardeningSwitches

/** Tighter defaults, one by one. A switch that is not set is inherited, and in the end off. */
export type HardeningSwitches = {
  /**
   * In a native policy a host name opens only its rule's ports, and no link-local or shared address.
   *
   * @remarks
   * The addresses left out are `169.254.0.0/16` and `100.64.0.0/10`, besides the private ranges. A rule without
   * ports still opens every port. While the switch is unset, a host name draws a warning; `false` silences it.
   */
  narrowFqdnFallback?: boolean
  /**
   * Wherever a policy allows DNS, it does so over TCP as well as UDP.
   *
   * @remarks
   * Another package's backend is given the switch, and decides for the lookups of host names.
   */
  dnsOverTcp?: boolean
  /** `Namespace.create` makes no account for port forwarding. */
  noPortForwardAccount?: boolean
  /** Pods get what the `restricted` Pod Security profile needs, and what it forbids is refused. */
  restrictedPods?: boolean
}

/** A value that Highstate protects. To Pulumi it is ordinary data. */
export type HighstateSecret<T> = { "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true; value: T }

/** Names the package that implements something, and that package's own settings. */
export type ImplementationReference = { package: string; data: OtherFields }

/** An address, or its text. */
export type InputAddress = Address | string

/** An endpoint, an address, or the text of either. */
export type InputEndpoint = L3Endpoint | Address | string

/** An endpoint with a port, or its text. */
export type InputL4Endpoint = L4Endpoint | string

/** An endpoint with an application protocol, or its URL. */
export type InputL7Endpoint = L7Endpoint | string

/** A subnet, one address, or the text of either. */
export type InputSubnet = Subnet | Address | string

/** When a node's `InternalIP` counts as an external address. `public` means unless it is private. */
export type InternalIpsPolicy = "always" | "public" | "never"

/** The options of `issueKubeconfig`. */
export type IssueKubeconfigOptions = {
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
  /** The limit for the whole call, with signing in, retries and every page. The default is 30. */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
}

/** A kubeconfig that expires. */
export type IssuedKubeconfig = {
  /** Its text, with the namespace set and the certificate authority inline. It is a credential. */
  kubeconfig: string
  /** In ISO 8601. A server may grant less time than was asked. */
  expiresAt: string
}

/** One operation of a JSON Patch (RFC 6902). */
export type JsonPatchOperation = {
  op: "add" | "remove" | "replace" | "move" | "copy" | "test"
  path: string
  /** For `add`, `replace` and `test`. */
  value?: unknown
  /** For `move` and `copy`. */
  from?: string
}

/** What makes a scoped kubeconfig ready for another machine. */
export type KubeconfigExtras = {
  /** The namespace of its context. */
  contextNamespace?: string
  /** Reads a certificate authority's file into it. */
  inlineCa?: boolean
}

/** Which kubeconfig to read. With neither `path` nor `kubeconfig`: `KUBECONFIG`, then `~/.kube/config`. */
export type KubeconfigSource = {
  /** A file. It may start with `~/`. */
  path?: string
  /** The text itself, YAML or JSON, in place of `path`. */
  kubeconfig?: string
  /** The context to use. The default is `current-context`. */
  context?: string
}

/** An endpoint of any level. */
export type L3Endpoint =
  | L4Endpoint
  | (EndpointBase & {
      level: 3
      port?: undefined
      protocol?: undefined
      appProtocol?: undefined
      path?: undefined
    })

/** An endpoint with a port: of level 4 or 7. */
export type L4Endpoint =
  | L7Endpoint
  | (EndpointBase & {
      level: 4
      port: number
      protocol: L4Protocol
      appProtocol?: undefined
      path?: undefined
    })

/** The protocols that an endpoint can express. */
export type L4Protocol = "tcp" | "udp"

/** An endpoint with an application protocol: a URL. Its `path` has the query, and no leading slash. */
export type L7Endpoint = EndpointBase & {
  level: 7
  port: number
  protocol: L4Protocol
  appProtocol: string
  path?: string
}

/** A Kubernetes label selector. */
export type LabelSelector = {
  matchLabels?: Record<string, string>
  matchExpressions?: Array<{ key: string; operator: string; values?: string[] }>
}

/**
 * The options of every call to an API server.
 *
 * @remarks
 * **Retries.** A request is repeated up to six times after a 429, 500, 502, 503 or 504, with backoff and no
 * sooner than `Retry-After` asks. Lists are read in pages of 500.
 *
 * **Credentials** are chosen as kubectl chooses them, and an empty field counts as absent.
 *
 * - A `tokenFile` is trimmed, and read again every minute. `token` is sent only if the file gives none.
 * - An exec plugin runs only if the user has no token, username or client certificate. It runs once for a call,
 *   and again when its credentials expire or are refused. It is killed if the call ends first.
 * - A plugin's `command` is a path, or a name on your `PATH`, or failing that on a `PATH` in the plugin's `env`.
 * - No credentials go to an `http://` server. Impersonation (`as`) still applies there.
 *
 * **Proxies.** The kubeconfig's `proxy-url` always applies. Without one, `HTTPS_PROXY` applies (`HTTP_PROXY` for
 * an `http://` server), except to loopback and to what `NO_PROXY` names: `*`, a CIDR, or an address or a domain
 * with an optional port. An HTTP proxy must allow `CONNECT`, and a SOCKS proxy cannot have a password. Only
 * HTTP proxies have been tested. `tls-server-name` is honoured.
 *
 * **Threads.** All calls share one thread, which starts with the first. A call takes its environment from the
 * `process.env` of the thread that makes it, and ends when that thread does.
 */
export type LiveCallOptions = {
  /**
   * The limit for the whole call once its Inputs have resolved, with signing in, retries and every page.
   * Past it, the call rejects with the code `TIMED_OUT`. The default is 30.
   */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
}

/** A cluster entity, or just the text of a kubeconfig as `{ kubeconfig }`. */
export type LiveCluster = { kubeconfig: FileEntity | string; id?: string }

/** An object as the API server returned it, and what its entity carries besides. */
export type LiveObject = {
  kind: string
  cluster: ClusterRef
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

/** A `$meta` as arguments take it. */
type LooseMeta = {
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

/** Files, folders, and `-` for the standard input. */
type ManifestPaths = readonly string[]

/** Kubernetes objects, or the text of YAML or JSON manifests. */
type Manifests = readonly object[] | string

/** The entity of a Namespace, or of another cluster-wide object. */
export type NamespaceEntity = ResourceEntityBase & { isNamespaced: false; metadata: EntityMetadata }

/** A namespace, by name or by resource. */
type NamespacePeer = string | Reference

/** The entity of an object in a namespace. */
export type NamespacedResourceEntity = ResourceEntityBase & {
  isNamespaced: true
  metadata: EntityMetadata & { namespace: string }
}

/** A set of subnets whose hosts reach one another. */
export type Network = { $meta: LooseMeta; subnets: Subnet[] }

/** A port by number or name, or a range with both ends included. The protocol defaults to TCP. */
export type NetworkPolicyPort = { protocol?: string } & (
  | { port: number | string }
  | { range: [number, number] }
)

/** What such a backend is given, less the namespace and the cluster. */
type Normalized = { args: NormalizedPolicy; warnings: string[] }

/** A normalised policy, without its namespace and cluster. */
export type NormalizedPolicy = {
  name?: string
  metadata?: OtherFields
  description?: string
  selector?: PolicySelector
  allowKubeDns?: boolean
  podSelector: LabelSelector
  isolateIngress: boolean
  isolateEgress: boolean
  allowKubeApiServer: boolean
  ingressRules: NormalizedRule[]
  egressRules: NormalizedRule[]
  /** Absent unless a switch is set. */
  hardening?: HardeningSwitches
}

/** A route as the implementation of a gateway receives it. */
export type NormalizedRoute = {
  type: RouteType
  fqdns: string[]
  port?: number
  clientAuth?: ClientAuth
  rules: Record<string, NormalizedRouteRule>
}

type NormalizedRouteRule = {
  type: RouteType
  paths: string[]
  /** Each is `{ endpoints }`: the ways to reach one backend. */
  backends: { endpoints: L4Endpoint[] }[]
}

/** A normalised rule. One with ports and no peers means anyone, on those ports. */
export type NormalizedRule = {
  ports: NetworkPolicyPort[]
  all: boolean
  clusterPods: boolean
  cidrs: string[]
  fqdns: string[]
  services: Reference[]
  namespaces: NamespacePeer[]
  namespaceSelectors: PolicySelector[]
  selectors: PolicySelector[]
}

/** An object's `metadata`. */
export type ObjectMetadata = {
  name?: string
  namespace?: string
  labels?: Record<string, string>
  annotations?: Record<string, string>
} & OtherFields

/** Whether a workload has connections with the given peers alone. */
type OnlyProof = {
  /** `yes` and `no` are proofs. */
  verdict: "yes" | "no" | "in-doubt"
  /** Its connections with other peers, the certain ones first. Of pods that are not in the manifests, a sample. */
  others: Exposure[]
  /** What puts the whole answer in doubt. */
  caveats: ConnectivityWarning[]
  /** All of this, in a few lines. */
  reason: string
}

/** Members that no rule reads, such as those of a newer Kubernetes. They pass through untouched. */
export type OtherFields = { [field: string]: unknown }

/** A `NetworkPolicyArgs` as plain data, without its namespace. */
export type PolicyArguments = {
  ingressRule?: PolicyIngressRule
  ingressRules?: PolicyIngressRule[]
  egressRule?: PolicyEgressRule
  egressRules?: PolicyEgressRule[]
  isolateIngress?: boolean
  isolateEgress?: boolean
  allowKubeApiServer?: boolean
  hardening?: Hardening
  name?: string
  metadata?: OtherFields
  description?: string
  selector?: PolicySelector
  allowKubeDns?: boolean
}

/** A backend that is built in. */
export type PolicyBackend = "native" | "cilium"

/** Allowed destinations. The fields are those of `EgressRuleArgs`, as plain data. */
export type PolicyEgressRule = {
  toAll?: boolean
  toClusterPods?: boolean
  toCidr?: string
  toCidrs?: string[]
  toEndpoint?: InputEndpoint
  toEndpoints?: InputEndpoint[]
  toService?: Reference
  toServices?: Reference[]
  toWorkload?: WorkloadPeer
  toWorkloads?: WorkloadPeer[]
  toNamespace?: NamespacePeer
  toNamespaces?: NamespacePeer[]
  toNamespaceSelector?: PolicySelector
  toNamespaceSelectors?: PolicySelector[]
  toSelector?: PolicySelector
  toSelectors?: PolicySelector[]
  toFqdn?: string
  toFqdns?: string[]
  toPort?: NetworkPolicyPort
  toPorts?: NetworkPolicyPort[]
}

/** Allowed sources. The fields are those of `IngressRuleArgs`, as plain data. */
export type PolicyIngressRule = {
  fromAll?: boolean
  fromClusterPods?: boolean
  fromCidr?: string
  fromCidrs?: string[]
  fromEndpoint?: InputEndpoint
  fromEndpoints?: InputEndpoint[]
  fromService?: Reference
  fromServices?: Reference[]
  fromWorkload?: WorkloadPeer
  fromWorkloads?: WorkloadPeer[]
  fromNamespace?: NamespacePeer
  fromNamespaces?: NamespacePeer[]
  fromNamespaceSelector?: PolicySelector
  fromNamespaceSelectors?: PolicySelector[]
  fromSelector?: PolicySelector
  fromSelectors?: PolicySelector[]
  toPort?: NetworkPolicyPort
  toPorts?: NetworkPolicyPort[]
}

/** The arguments that normalising passes on as they were given. */
export type PolicyOwnFields = {
  name?: string
  metadata?: OtherFields
  description?: string
  selector?: PolicySelector
  allowKubeDns?: boolean
}

/** A policy to be normalised. */
export type PolicyRequest = {
  /** Its Pulumi name. */
  name: string
  args: PolicyArguments
  /** `id` tells which endpoints are in the cluster. The rest is read for the API server and for Cilium. */
  cluster?: ClusterFacts
  /** That of its namespace. */
  hardening?: Hardening
}

/** A label selector, or labels that must all match. */
export type PolicySelector = Record<string, string> | LabelSelector

/** A policy to be written by a built-in backend. */
export type PolicySpecRequest = {
  backend: PolicyBackend
  args: PolicyArguments | NormalizedPolicy
  /** Whether `args` is normalised already. */
  normalized?: boolean
  cluster?: ClusterFacts
  /** That of its namespace. */
  hardening?: Hardening
}

/** The options of `portForward`. */
export type PortForwardOptions = {
  /** The port to listen on. The default is any that is free. */
  localPort?: number
  /** The limit for starting, and for reaching a pod each time. The default is 30. */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
}

/** A listening port-forward. It does not keep the process alive, and stops if it is garbage-collected. */
export declare class PortListener {
  /** The port on loopback. */
  get port(): number
  /** Why the latest connection that failed did so. */
  get lastError(): string | null
  /** Ends every connection, and resolves once the port is free. */
  close(): Promise<void>
}

/** A TCP port, a text such as `53/UDP`, or the name of one of the destination's ports. */
export type PortQuestion = number | string | { port: number; protocol?: string }

/**
 * Whether one peer can reach another, and why.
 *
 * @remarks
 * **Peers.** For a subnet, or a workload whose pods differ, `allowed` means some of it and `partial` says that it is
 * not all. An address stands for a host outside the cluster, unless a Node in the input has it. If `podCidrs` has
 * the address, or a Pod or a Service that would get another answer does, the answer has a `pod-address` caveat.
 * `::ffff:192.0.2.1` counts as IPv4. A host name that looks like a slip for a name in the cluster, such as
 * `db.shpo`, is refused: end a real one with a dot. A name of two or three labels, such as `cache.staging`, may be a
 * Service in a namespace that the input lacks. It has a `missing-input` caveat, unless a rule has that name, or it ends
 * in a dot, two letters, `com`, `net`, `org`, `gov`, `edu` or `example`. So has a name such as `db.data.svc.corp.example`,
 * unless `clusterDomain` is set.
 *
 * **Services.** The port is one of the Service's own, and so are the answer's `ports`. A port that the Service
 * lacks is an error. The answer is `partial` if only some of its pods can be reached.
 *
 * - A Service with a selector leads to its pods, on the target port. A named target port leads to the pods that
 *   have that name, each on its own number.
 * - A headless Service leads to its pods on the port that you ask about. `db-0.db.shop.svc` is one of them.
 * - An `ExternalName` leads to that host name, or to the Service whose full DNS name it is.
 * - A Service without a selector leads to the addresses of its EndpointSlices or Endpoints. If the input does not
 *   say where it leads, the answer has a `missing-input` caveat.
 * - `kubernetes` in `default` leads to the API server.
 *
 * A node may replace the address of a client that comes through a LoadBalancer or a NodePort. If that would change
 * the answer, it has a `nodes` caveat, unless the Service has `externalTrafficPolicy: Local`. The answer is about
 * policies only: it does not read `loadBalancerSourceRanges`, or check that a client has a route to a ClusterIP.
 */
export type Reach = {
  /** Both ends let it through. Read `partial` too. */
  allowed: boolean
  /** It holds for only a part of a subnet, for some of a workload's pods, or for some requests. */
  partial: boolean
  from: string
  to: string
  /** Those of the ports in question that are open. */
  ports: string
  /** The ends that allow none of them. It is empty too if both allow some, and none in common. */
  deniedBy: Array<"ingress" | "egress">
  egress: ReachSide
  ingress: ReachSide
  /** What puts this answer in doubt: the analysis's own `caveats`, and those that bear on this connection. */
  caveats: ConnectivityWarning[]
  /** All of this, in a few lines. */
  reason: string
}

/** A rule that matches a connection, or the end of a tier. */
type ReachDecision = {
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

/** What the source's egress, or the destination's ingress, says of a connection. */
export type ReachSide = {
  /** This end lets some of the ports in question through. */
  allowed: boolean
  /** The policies that make it deny what no rule decides, each as `namespace/name`. */
  isolatedBy: string[]
  /** The rules that allow it, each by its policy and its position in its list. */
  rules: Array<{ policy: string; rule: number; ports: string }>
  /** In order, the rules that the ports in question meet, and the end of a tier if that denies them. */
  decidedBy?: ReachDecision[]
  /** What would have decided otherwise, had it come first. */
  overridden?: ReachDecision[]
}

/** The arguments of the unit `reduced-access-cluster`. */
export type ReducedAccessClusterArgs = {
  /** What the account may do. */
  rules?: ReducedAccessRule[]
  /** The default is `scope`. */
  serviceAccountName?: string
}

/** Something that the account may do. */
type ReducedAccessRule = {
  apiGroups: string[]
  resources: string[]
  verbs: string[]
  resourceNames?: string[]
}

/** Stands in the arguments for a Pulumi resource. It holds only what the rule at hand reads. */
export type Reference = {
  /** The object's kind, such as `Secret`. */
  $ref: string
  /** Its name. */
  name: string
  /** Its namespace. */
  namespace?: string
  /** Of a mounted object: it goes into the dependency hash. */
  uid?: string
  /** Of a Service that is a policy's peer. */
  selector?: Record<string, string>
  /** Comes back unchanged where a result repeats the reference. */
  $slot?: number
}

/** A manifest's `spec`. */
type RenderedPolicy = { spec: OtherFields; warnings: string[] }

/** A port of a Service, as a route refers to it. */
export type ResolvedBackendRef = {
  /** The Service's name. */
  name: string
  /** Its namespace. The default is the route's. */
  namespace?: string
  /** Its port. */
  port: number
  /** Its share of the traffic. The default is 1. */
  weight?: number
}

/** The entity of any Kubernetes object. */
export type ResourceEntity = NamespaceEntity | NamespacedResourceEntity

/** What the entity of every Kubernetes object has. */
export type ResourceEntityBase = {
  $meta: LooseMeta
  clusterId: string
  clusterName: string
  apiVersion: string
  kind: string
}

/** How one object is. */
export type ResourceStatus = {
  kind: "Deployment" | "StatefulSet" | "Service" | "PersistentVolumeClaim" | "Gateway" | "Certificate"
  namespace: string
  name: string
  /**
   * `ok` says that it serves, not that its latest spec does: see `outdated`.
   *
   * @remarks
   * These are the rules of Highstate's monitor. Whatever they do not name is `error`, or `not-found`.
   *
   * - A Deployment is `progressing` during a rollout, and otherwise `ok` if it is available.
   * - A StatefulSet is `ok` if all its pods are ready or it is scaled to zero, and `progressing` if some are not.
   * - A Service is `progressing` while it is a LoadBalancer without an address, and otherwise `ok`.
   * - A PersistentVolumeClaim is `ok` when Bound, and `progressing` while Pending.
   * - A Gateway is `ok` once accepted and programmed, and `progressing` while it has a status and is not refused.
   * - A Certificate is `ok` once Ready, and `progressing` while it has a status and `Ready` is not `False`.
   */
  status: "ok" | "progressing" | "error" | "not-found"
  /** The reason, where there is one. */
  message?: string
  /**
   * Why the latest spec is not what runs, though `status` may be `ok`: a rollout that is yet to begin,
   * to end, or has failed.
   */
  outdated?: string
}

/** A kind of route of the Gateway API. */
export type RouteKind = "HTTPRoute" | "TCPRoute" | "UDPRoute" | "TLSRoute"

/** What a route of an access point carries. `tls` is passed through, and not terminated. */
export type RouteType = "http" | "tcp" | "udp" | "tls"

/** A kubeconfig, and the user that is to take the place of its own. */
type ScopeKubeconfigRequest = {
  kubeconfig: string
  user: string
  token: string
  /** The namespace of its context. */
  contextNamespace?: string
  /** Reads a certificate authority's file into it. */
  inlineCa?: boolean
}

/** Ready-made rules: for looking at a namespace, or for rolling out its workloads. Neither names Secrets. */
export type ScopePreset = "read-only" | "deployer"

/** What the image of a script bundle is based on. It decides how packages are installed. */
export type ScriptDistribution = "alpine" | "ubuntu"

/** An endpoint of a Kubernetes Service. */
export type ServiceEndpoint = L4Endpoint & { metadata: { "k8s.service": EndpointServiceMetadata } }

/** The entity of a Service. */
export type ServiceEntity = NamespacedResourceEntity & { endpoints: L4Endpoint[] }

/** The stack of a preview before the change, or after it. */
type Side = "before" | "after"

/** How the watched objects are. */
export type StatusReport = {
  /** `error` if any is; else `down` if any is not found; else `progressing` if any is. */
  value: "healthy" | "progressing" | "down" | "error"
  /** By namespace, then by kind, then as they were given. */
  resources: ResourceStatus[]
  /** The same for a terminal, in ANSI colours. */
  message: string
}

/** The reports on some objects. It starts with the first `next`, and keeps the process alive only during one. */
export declare class StatusWatch {
  /** Checks the arguments, and throws if they are wrong. It does not connect, and only `next` takes a signal. */
  constructor(cluster: LiveCluster, entities: WatchedObject[], options?: WatchStatusOptions)
  /** The first report, or the next that differs from the one before. It is `null` once the watch is closed. */
  next(options?: Abortable): Promise<StatusReport | null>
  /** Stops watching. */
  close(): Promise<void>
}

/** An IP network. */
export type Subnet = { $meta: LooseMeta; type: AddressType; baseAddress: string; prefixLength: number }

/** How a terminal is shown. */
type TerminalMeta = {
  title: string
  globalTitle?: string
  description?: string
  icon?: string
  iconColor?: string
}

/** The `spec` of a terminal. */
type TerminalSpec = {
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

/** A certificate with its private key. */
export type TlsCertificateEntity = {
  $meta: LooseMeta
  chain: { $meta: LooseMeta; chain: FileEntity; root?: FileEntity }
  privateKey: FileEntity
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
  content: Array<{ type: "markdown"; content: string } | { type: "file"; file: FileEntity }>
}

/** Where a unit's pods may run. */
export type UnitScheduling = {
  affinity?: OtherFields
  nodeSelector?: Record<string, string>
  tolerations?: OtherFields[]
}

/** A terminal that Highstate can open. */
export type UnitTerminal = { name: string; meta: TerminalMeta; spec: TerminalSpec }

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

/** The options of `waitUntilReady`. */
export type WaitUntilReadyOptions = {
  /** How long to wait. The default is 300. */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
}

/** The options of `watchStatus`. */
export type WatchStatusOptions = {
  /** After the first report, how long the server may fail before the watch does. The default is 300. */
  outageSeconds?: number
  /** The limit for each listing, not for the whole watch. The default is 30. */
  timeoutSeconds?: number
  /** Ends the call, which rejects with an `AbortError`. */
  signal?: AbortSignal
}

/** An entity, or enough of a manifest to name an object. A `clusterId` must be the cluster's `id`. */
export type WatchedObject = {
  apiVersion: string
  kind: string
  metadata: { name: string; namespace?: string }
  clusterId?: string
}

/** The entity of a workload. Its `spec` holds all that the API server returned. */
export type WorkloadEntity = NamespacedResourceEntity & {
  spec: { template: { spec: { containers: { name: string; ports: { containerPort: number }[] }[] } } }
  service?: ServiceEntity
}

/** The kinds of workload. */
export type WorkloadKind = "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "CronJob"

/** Stands in a rule for a workload. */
export type WorkloadPeer = {
  /** Its kind. */
  $ref: string
  name: string
  namespace: string
  clusterId?: string
  podSelector: LabelSelector
}

/** An issuer of certificates, or a DNS provider, for the names in some zones. */
export type ZoneService = { $meta: LooseMeta; zones: string[]; implRef: ImplementationReference }

/** The address with its prefix, host bits included: `10.1.2.3/20`. */
export declare function addressToCidr(address: Address): string

/**
 * Analyses a live cluster. Its user needs `list` on namespaces, pods, workloads and policies everywhere.
 *
 * @remarks
 * Without that right on namespaces, pods, workloads or NetworkPolicies the call fails. Without it on another kind of
 * policy, every answer has a caveat. The same holds for Calico's tiers, network sets and host endpoints and for
 * Cilium's CIDR groups, if the cluster has policies of that dialect. For Calico, the right on
 * `crd.projectcalico.org` is enough. A stored policy that cannot be read is a caveat on every answer.
 *
 * Nodes, Services and ServiceAccounts that may not be listed count as missing from the input. Ingresses, routes,
 * webhooks and APIServices that may not be listed draw no warning. CRDs are not read.
 */
export declare function analyzeCluster(
  cluster: LiveCluster,
  options?: AnalyzeClusterOptions,
): Promise<Connectivity>

/**
 * Analyses Kubernetes objects, or the text of YAML or JSON manifests.
 *
 * @remarks
 * Text is read as kubectl 1.34 reads it: `no` is a boolean, a document ends at a line of `---`, an anchor holds only
 * in its own document, and no tab may indent a line. Where kubectl would silently drop a document, as it does after
 * `...` without `---`, the text is refused. An empty list entry is read as the API server reads it: as a rule it
 * allows everything, and as a port it allows all of TCP.
 *
 * A NetworkPolicy that Kubernetes refuses is never applied, so it proves no denial. The analyser shows what it was
 * meant to allow, warns with `invalid-policy`, and doubts the connections of its pods. The faults are an
 * `apiVersion` other than `networking.k8s.io/v1`, an invalid name, a protocol in lower case, an `except` that is
 * not a smaller part of its `cidr`, and a selector that no label can match, such as `*`. A policy without a
 * meaning, such as one with a malformed CIDR, is an error. So is a misspelt, plural or short `kind`.
 *
 * A variable is `${NAME}`, `$(NAME)`, `$NAME` or `{{ name }}`. In a label or a namespace's name it equals itself,
 * and may equal any other value. Each of the following draws a warning, and puts only some answers in doubt:
 *
 * - A variable in a NetworkPolicy's `ipBlock` or port: what that rule could allow.
 * - A variable in its selector: the pods that have that label.
 * - A variable in a policy of another dialect: its namespace, or every pod if it has none.
 * - A Flux HelmRelease, a k3s HelmChart or HelmChartConfig, or a chart of an Argo CD Application or ApplicationSet:
 *   the namespace that it installs into, and each that its values or patches give under a key such as `namespace`.
 *   It is every pod if one of those is a variable, if Argo CD is given no namespace, if the values name a
 *   cluster-wide kind of policy, or if the chart is named for network policies. Values from elsewhere are not read.
 * - A pod with a second network, through Multus: its connections to other such pods, nodes and the outside.
 * - A primary user-defined network of OVN-Kubernetes: connections between its pods and other pods.
 *
 * `highstate-k8s diff` exits with 3 if one of these is new, gone or changed. The two kinds of network have not been
 * checked on a cluster.
 */
export declare function analyzeConnectivity(manifests: Manifests, options?: AnalyzeOptions): Connectivity

/**
 * Analyses files, the `.yaml`, `.yml` and `.json` files in and under folders, and for `-` the standard input.
 *
 * @remarks
 * Hidden files and `node_modules` are skipped, and links are followed. A Kustomization is not built. It draws no
 * caveat if it only lists files among the inputs, sets images, generates ConfigMaps and Secrets, or patches such
 * things as replicas. Any other field draws one, as do `targetNamespace` and `patches` of a Flux Kustomization. A
 * policy that the Kustomization above it does not list may never be applied, so the answers that it decides are in
 * doubt.
 */
export declare function analyzeFiles(paths: ManifestPaths, options?: AnalyzeOptions): Connectivity

/** Whether the cluster's user may do something, by an access review. */
export declare function canI(
  cluster: LiveCluster,
  question: AccessQuestion,
  options?: LiveCallOptions,
): Promise<boolean>

/** The cluster that a kubeconfig points to. It makes no connection and runs no exec plugin. */
export declare function clusterFromKubeconfig(options: ClusterFromKubeconfigOptions): Exact<Cluster>

/** The context that `clusterFromKubeconfig` would use, without its credentials. */
export declare function currentContext(options: KubeconfigSource): ContextSummary

/**
 * Lists the nodes with the kubeconfig's current context. For each it gives the first `ExternalIP`, then
 * the first `InternalIP` if the policy admits it. Repeats stay.
 */
export declare function detectExternalIps(
  kubeconfig: string,
  internalIpsPolicy: InternalIpsPolicy,
  options?: LiveCallOptions,
): Promise<Exact<Address>[]>

/** `clusterFromKubeconfig`, with the id, the external IPs and the policy backend that the cluster reports. */
export declare function discoverCluster(options?: DiscoverClusterOptions): Promise<DiscoveredCluster>

/** Whether the address is in the subnet. An IPv4 address is in no IPv6 subnet, nor the reverse. */
export declare function doesAddressBelongToSubnet(address: Address, subnet: Subnet): boolean

/** The host, `host:port` or the URL, by the endpoint's level. */
export declare function endpointToString(endpoint: L3Endpoint): string

/** The text of a file whose content is embedded. */
export declare function fileText(file: FileEntity): string

/**
 * The endpoint that a client in `cluster` should use: one inside the cluster, else one on a network that
 * the cluster shares, else a global one, else the first. It is the same object as in the list.
 *
 * @remarks
 * Loopback, link-local and `100.64.0.0/10` addresses count as private. A public address wins over any
 * host name, and the first endpoint may be one that is internal to another cluster.
 */
export declare function getBestEndpoint<E extends L3Endpoint>(
  endpoints: E[],
  cluster?: ClusterNodes,
): E | undefined

/** The id that Highstate derives from an entity's type and identity. */
export declare function getEntityId(entity: AnyEntity): string

/** Whether the endpoint belongs to a Service, with a selector, of this cluster. */
export declare function isEndpointFromCluster(
  endpoint: L3Endpoint,
  cluster: Pick<Cluster, "id">,
): endpoint is ServiceEndpoint

/** Whether the address is private, loopback, link-local or shared (`100.64.0.0/10`). */
export declare function isPrivateAddress(address: Address): boolean

/** A kubeconfig for a ServiceAccount, whose token expires. */
export declare function issueKubeconfig(request: IssueKubeconfigOptions): Promise<IssuedKubeconfig>

/** The text of a cluster's kubeconfig. An empty one is refused. */
export declare function kubeconfigText(cluster: LiveCluster): string

/** The endpoint's one host as `/32` or `/128`. A host name is refused. */
export declare function l3EndpointToCidr(endpoint: L3Endpoint): string

/** The endpoint's host on another port, at level 4. The protocol defaults to TCP. */
export declare function l3EndpointToL4(
  endpoint: InputEndpoint,
  port: number,
  protocol?: L4Protocol,
): Exact<L4Endpoint>

/** The host alone, with no brackets and no prefix. */
export declare function l3EndpointToString(endpoint: L3Endpoint): string

/** `protocol://host:port`. */
export declare function l4EndpointToFullString(endpoint: L4Endpoint): string

/** The endpoint's host and port with an application protocol and a path, at level 7. */
export declare function l4EndpointToL7(
  endpoint: InputEndpoint,
  appProtocol: string,
  path?: string,
): Exact<L7Endpoint>

/** `host:port`, with brackets around IPv6. */
export declare function l4EndpointToString(endpoint: L4Endpoint): string

/** The URL, always with its port. */
export declare function l7EndpointToString(endpoint: L7Endpoint): string

/** One address for each CIDR: the last such object, in the place of the first. */
export declare function mergeAddresses(addresses: Address[]): Exact<Address>[]

/**
 * One endpoint for each host, port and protocol, with the metadata of its duplicates.
 * An endpoint without duplicates comes back as the same object.
 */
export declare function mergeEndpoints<E extends L3Endpoint>(endpoints: E[]): E[]

/** The `spec` of a NetworkPolicy or a CiliumNetworkPolicy. */
export declare function networkPolicySpec(request: PolicySpecRequest): RenderedPolicy

/** Validates a policy's arguments and turns them into plain rules, as another package's backend gets them. */
export declare function normalizeNetworkPolicy(request: PolicyRequest): Normalized

/** Parses `IP` or `IP/prefix`. An address entity comes back as the same object. */
export declare function parseAddress(address: InputAddress): Exact<Address>

/**
 * Parses `host`, `host:port`, a URL, an address or a hand-written endpoint, and refuses a result below
 * `minLevel`. A complete endpoint comes back as the same object. As the callback of `map` it takes the
 * index for `minLevel`, so use `parseEndpoints` for a list.
 *
 * @remarks
 * The default protocol is TCP. A URL's default port is that of its scheme, or 443. A user or a password in
 * a URL is refused. An IPv6 address with a port goes in brackets, as in `[2001:db8::1]:53`.
 */
export declare function parseEndpoint(
  endpoint: InputEndpoint,
  index: number,
  list: readonly unknown[],
): Exact<L3Endpoint>
/**
 * Parses `host`, `host:port`, a URL, an address or a hand-written endpoint, and refuses a result below
 * `minLevel`. A complete endpoint comes back as the same object. As the callback of `map` it takes the
 * index for `minLevel`, so use `parseEndpoints` for a list.
 *
 * @remarks
 * The default protocol is TCP. A URL's default port is that of its scheme, or 443. A user or a password in
 * a URL is refused. An IPv6 address with a port goes in brackets, as in `[2001:db8::1]:53`.
 */
export declare function parseEndpoint<L extends EndpointLevel = 3>(
  endpoint: InputEndpoint,
  minLevel?: L,
): ExactByMinLevel<L>

/** Parses a list, skipping `null` and `undefined`, and keeps the first of any duplicates. */
export declare function parseEndpoints<L extends EndpointLevel = 3>(
  endpoints: (InputEndpoint | null | undefined)[] | null | undefined,
  minLevel?: L,
): ExactByMinLevel<L>[]

/** Reads `tcp` or `udp`, in any case. */
export declare function parseL4Protocol(input: string): L4Protocol

/**
 * Parses a subnet, clearing host bits. An address entity stands for that one host.
 * A subnet entity comes back as the same object.
 */
export declare function parseSubnet(subnet: InputSubnet): Exact<Subnet>

/** Listens on loopback, once the Service has a ready pod. The signal aborts only this start. */
export declare function portForward(
  cluster: LiveCluster,
  target: ForwardTarget,
  options?: PortForwardOptions,
): Promise<PortListener>

/**
 * The endpoint on the host of `base`, and on its port if both have one. It keeps its own `network` and
 * `implRef`.
 */
export declare function rebaseEndpoint<E extends L3Endpoint>(endpoint: E, base: L3Endpoint): E

/** `getBestEndpoint`, refusing an empty list. */
export declare function requireBestEndpoint<E extends L3Endpoint>(endpoints: E[], cluster?: ClusterNodes): E

/** The entity of an object, from what the API server returned for it. */
export declare function resourceEntity<E extends ResourceEntity = ResourceEntity>(object: LiveObject): E

/** A kubeconfig, as one line of JSON, in which `user` reaches the cluster of `kubeconfig` with `token`. */
export declare function scopeKubeconfig(request: ScopeKubeconfigRequest): string

/** The endpoints at which a live Service answers, internal ones first. */
export declare function serviceEndpoints(service: LiveService): Exact<ServiceEndpoint>[]

/** The subnet as text: `10.1.0.0/20`. */
export declare function subnetToString(subnet: Subnet): string

/** Resolves once every workload is rolled out, as `kubectl rollout status` decides it, and all else is `ok`. */
export declare function waitUntilReady(
  cluster: LiveCluster,
  entities: WatchedObject[],
  options?: WaitUntilReadyOptions,
): Promise<StatusReport>

/**
 * The arguments of `accessPoint`, as plain data.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * What a route reads of its access point.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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
type AccessPointRequest = { args: OtherFields; accessPoint: AccessPointFacts }

/**
 * A route in order, and the index of its certificate's issuer, if it has one.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type AccessPointRoutePlan = {
  route: NormalizedRoute
  issuer?: number
  plain: boolean
  warnings?: string[]
}

/**
 * Where certificates are ordered, and how the account is known there.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type AcmeAccount = {
  name: string
  server: string
  /** The Secret of the external account binding, if there is to be one. */
  eabSecretName?: string
  warnings: string[]
}

/**
 * `dns01-issuer`'s name and arguments, and which of its secrets are set.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type AcmeAccountRequest = {
  name: string
  args?: Dns01IssuerArgs
  hasEabKeyId?: boolean
  hasEabKeySecret?: boolean
}

/**
 * A manifest to be applied.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type AdmissionRequest = {
  manifest: Manifest
  /** The object of that name, if there is one already. */
  stored?: Manifest
  /** The cluster IPs and node ports of other Services. */
  taken?: (string | number)[]
}

/** What says who writes the policies of a cluster. An older entity has `cni`. */
type BackendFacts = Pick<Cluster, "networkPolicyImplRef"> & { cni?: string }

/**
 * The chart of cert-manager, and its values.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type CertManagerChart = { chart: ChartManifest; values: OtherFields }

/** The certificate that a route needs. */
type CertificateRequest = {
  name: string
  spec: OtherFields
  /** The `implRef.data` of its issuer. */
  data: OtherFields
}

/**
 * A chart, and the surroundings of the program that wants it.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ChartArchiveRequest = {
  chart: ChartManifest
  /** The cache is in `.cache/highstate` here, unless `environment` has `HIGHSTATE_CACHE_DIR`. */
  home: string
  /** All the variables that `helm` gets, with the `PATH` that finds it. */
  environment: Record<string, string | undefined>
}

/**
 * The `metadata` that a chart rendered for its main Service, and the program's.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ChartServiceMetadataRequest = { rendered?: ObjectMetadata; metadata?: ObjectMetadata }

/**
 * The `spec` that a chart rendered for its main Service, and the program's arguments.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ChartServiceSpecRequest = {
  rendered?: OtherFields
  service?: ServiceArguments
  /** Read only for an external Service. */
  cluster?: ClusterFacts
}

/**
 * What a chart's values are made from.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ChartValuesRequest = {
  /** The program's values. */
  chartValues?: OtherFields
  /** Its user's, which win. */
  values?: OtherFields
  patches?: JsonPatchOperation[]
}

/**
 * The fields of a claim's `spec`, and `size`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ClaimArguments = { size?: string; accessModes?: string[] } & OtherFields

/**
 * A StatefulSet whose claims are wanted.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/** What tells a cluster's provider from any other. */
type ClusterConnection = { id: string; name: string; connectionId?: string }

/** The members to lay over a cluster. */
type ClusterPatch = {
  /** The lists that are not empty. */
  patch: Partial<Exact<Cluster>>
  statusFields: EndpointStatusFields
}

/** The endpoints that the unit was given, and those that are connected to it. */
type ClusterPatchRequest = { args?: ClusterPatchArgs; inputs?: ClusterPatchArgs }

/**
 * What tells a workload from every other.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ConnectionEnd = {
  clusterId: string
  namespace: string
  kind: string
  /** Its Pulumi name. */
  name: string
  /** The object's name, or where the program does not choose that, the component's URN. */
  id: string
}

/**
 * The names of a connection's policies, in Pulumi and in the cluster.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ConnectionPlan = {
  egress: string
  ingress: string
  /** Whether its ports depend on those that the destination declares. */
  readsDeclaredPorts: boolean
}

/**
 * The ports that a connection is given.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ConnectionPorts = {
  port?: number | string | NetworkPolicyPort
  ports?: (number | string | NetworkPolicyPort)[]
}

/** A call's ports, and the spec of the destination's pods. */
type ConnectionPortsRequest = { args?: ConnectionPorts; pod?: OtherFields }

/**
 * One call of `allowTo` or `allowFrom`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ConnectionRequest = {
  source: ConnectionEnd
  destination: ConnectionEnd
  args?: ConnectionPorts
  /** The URN of the policies' parent. */
  parent?: string
}

/**
 * A `Container` as plain data.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * A port of a container.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ContainerPort = { containerPort: number; name?: string; protocol?: string } & OtherFields

/** One container, outside any pod. */
type ContainerRequest = { container: ContainerArguments; cluster?: ClusterFacts; fallbackName: string }

/**
 * CoreDNS, in the pieces between which its ConfigMap and its account belong.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/** The default image of each distribution. */
type DefaultImages = { alpine: string; ubuntu: string }

/**
 * A `DistributionEnvironment` as plain data.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type DistributionArguments = {
  image?: string
  preInstallPackages?: string[]
  preInstallScripts?: Record<string, string>
  packages?: string[]
  allowedEndpoints?: InputEndpoint[]
}

/** An account, and how it proves names. */
type Dns01IssuerRequest = { account: AcmeAccount; solver: OtherFields; zones: string[]; keyId?: string }

/**
 * Which object an entity stands for.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * Variables by name. An object is `{ secret, key }`, `{ configMap, key }` or a raw source.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type EnvironmentArgument = Record<string, string | number | boolean | null | undefined | OtherFields>

/**
 * What `existing-cluster` was given, and what it found.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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
type ExistingClusterOutputs = {
  cluster: Exact<Cluster>
  statusFields: { clusterId: string; endpoints: string[]; apiEndpoints: string[] }
}

/**
 * What `existing-cluster` connects with, and what it asks.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ExistingClusterPlan = {
  /** The kubeconfig's text. */
  kubeconfig: string
  /** Present if the external IPs are to be detected. */
  internalIpsPolicy?: InternalIpsPolicy
}

/** What `existing-cluster` was given. */
type ExistingClusterRequest = { args?: ExistingClusterArgs; kubeconfig: OtherFields | string }

/** A Service's endpoint, and the state that asks for it. */
type ForwardedEndpointRequest = { endpoint: L4Endpoint; cluster: Cluster; stateId: string }

/** A container that forwards a port, and the endpoint as reached through it. */
type ForwardingSidecar = { sidecar: Sidecar; endpoint: Exact<L4Endpoint> }

/** The fields of a Gateway's `spec`, and its host names. */
type GatewayArguments = HostNames & OtherFields

/**
 * The arguments of each object that carries one route.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * A route whose rules are in order, and where it goes.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type GatewayRouteRequest = {
  name: string
  route: Partial<NormalizedRoute>
  /** The gateway's `implRef.data`. */
  data: OtherFields
  namespace: { name: string; cluster: ClusterRef }
  /** The Secret of its certificate. */
  secret?: { name: string; namespace: string; cluster: ClusterRef }
}

/**
 * A gateway's `implRef.data`, with its defaults.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type GatewaySettings = {
  className: string
  httpPort: number
  httpsPort: number
  hasController: boolean
}

/** What containers imply, before any field of the caller's is merged over it. */
type GeneratedPod = {
  template: OtherFields
  /** Without the TUN device's. */
  volumes: OtherFields[]
}

/** Generic arguments, in which any value may be a slot, and the kind that they are for. */
type GenericRequest = { kind: WorkloadKind; args: WorkloadArguments }

/**
 * The start of the pod template's annotation whose key changes with what the pods mount.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare const HASH_PREFIX: string

/** Two `hardening` arguments, of which `own` wins. */
type HardeningRequest = {
  inherited?: Hardening
  own?: Hardening
  /** The other arguments of a component that checks none of its keys itself. */
  beside?: OtherFields
}

/**
 * What `helm template` is run on.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type HelmTemplateRequest = {
  /** The path of the chart's archive. */
  archive: string
  namespace?: string
  /** Each becomes a `--set`. */
  values?: Record<string, string>
}

/**
 * One host name, placed before the others.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type HostNames = { fqdn?: string; fqdns?: string[] }

/** What a workload's Service is made from. */
type ImpliedServiceRequest = {
  /** The workload's arguments. Of its containers, only the ports are read. */
  args: WorkloadArguments
  /** The labels of its pods. */
  selector?: Record<string, string>
}

/** A Certificate, and the `data` of its Secret. */
type IssuedCertificate = { name: string; uid: string; data?: Record<string, string> }

/** A ClusterIssuer, and the zones that it signs for. */
type IssuerRequest = { name: string; zones: string[]; cluster: Cluster }

/** An entity that may exist, and the kind for when it does not. */
type KindChoice = { existing?: { kind?: string; type?: string }; defaultType?: string }

/**
 * One command of a KubeCommand.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type KubectlCommandRequest = {
  /** Shell syntax. An array is joined by spaces, without quoting. */
  command: string | string[]
  namespace?: string
  /** Runs the command in a pod of this workload. */
  workload?: { kind: string; name: string }
  /** Begins with lines that go to the home folder, and move `HIGHSTATE_KUBECONFIG` to a temporary file. */
  writesKubeconfig?: boolean
}

/** A workload's Pulumi name, and the labels of its pod template. */
type LabelledWorkload = { name: string; labels?: Record<string, string> }

/** What a terminal runs in, and with which credentials. */
type ManagementTerminalRequest = { image: string; kubeconfig: string }

/** A selector by labels alone. */
type MatchLabels = { matchLabels: Record<string, string> }

/**
 * What goes into an object's `metadata`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * A mount of a volume, or of a name.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type MountArgument = { mountPath: string; volume?: VolumeArgument; name?: string } & OtherFields

/**
 * The label that a workload's selector, Service and policy find its pods by.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare const NAME_LABEL: string

/**
 * Enough of an object, or of its entity, to name it in a rule.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type NamedObject = { apiVersion: string; kind: string; metadata: { name: string } }

/** A workload's kind and name. */
type NamedWorkload = { kind: string; name: string }

/** Labels and annotations to add to an object. */
type ObjectMarks = {
  /** For `metadata.labels`. */
  labels: Record<string, string>
  /** For `metadata.annotations`. */
  annotations: Record<string, string>
}

/** A part of an object that has a limit. */
type ObjectPart = "spec" | "data" | "annotations"

/**
 * The arguments of its Gateway, and the host and the Service of the gateway's first endpoint.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type OlderGatewayPlan = { gateway: OtherFields; host?: string; service?: EndpointServiceMetadata }

/**
 * The names that `useAccessPoint` serves, and where.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type OlderGatewayRequest = {
  args: HostNames
  accessPoint: AccessPointFacts
  /** The gateway's `implRef.data`. */
  data: OtherFields
  /** That of the namespace. */
  cluster: ClusterRef
}

/** A patched workload's whole `spec`, and the `spec` that the patch sent. */
type OwnedSpecRequest = { kind: WorkloadKind; live: OtherFields; sent: OtherFields }

/** The objects that a scope's rules are narrowed to, and its kubeconfig. */
type PageRequest = { resources?: NamedObject[]; kubeconfig: string }

/** A cluster entity, and the names of its members that mean nothing yet. */
type PartialCluster = { cluster: Exact<Cluster>; unknown: string[] }

/** The options of a cluster that are known, and the names of the others. */
type PartialOptions = { options: ClusterFromKubeconfigOptions; unknown: string[] }

/** The match of an HTTP rule by path. */
type PathMatch = { path: { type: string; value: string } }

/** The account that a workload's pods run as. */
type PodAccount = { name: string; mountsToken: boolean; annotationsHash?: string }

/**
 * The containers of a program's own kind of workload.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * Who writes a cluster's policies.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type PolicyBackendChoice = {
  /** The package to hand them to. */
  implRef?: ImplementationReference
  /** What serves if there is no package, or it is not installed. */
  builtIn?: PolicyBackend
}

/**
 * Which port of a Service. With neither member, the first.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type PortChoice = { servicePort?: number | string; targetPort?: number | string }

/** A Service's endpoints and `spec.ports`, and the port to keep. */
type PortRequest = { endpoints: L4Endpoint[]; ports?: ServicePort[]; port?: PortChoice }

/** An `EnvVar`. */
type RawVariable = { name: string } & OtherFields

/**
 * A rule of a Kubernetes role.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type RbacRule = {
  apiGroups?: string[]
  resources?: string[]
  resourceNames?: string[]
  nonResourceURLs?: string[]
  verbs: string[]
}

/** The scope that `reduced-access-cluster` makes. */
type ReducedScope = { name: string; rules: RbacRule[] }

/** Objects, and what may be done to them. */
type ResourceRulesRequest = { resources: NamedObject[]; verbs: string[] }

/**
 * A route's arguments, and the gateway that it attaches to.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * The rules of a workload's or a chart's route, and the backends to add.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type RouteTargets = {
  rules: Record<string, OtherFields>
  /** One without a `rule` is the route's own. */
  targets: Array<{ rule?: string; serviceName?: string; port: PortChoice }>
  warnings?: string[]
}

/**
 * The metadata of the objects that every scope has.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ScopeAccount = { account: ObjectMetadata; role: ObjectMetadata; token: ObjectMetadata }

/**
 * A RoleBinding, or a ClusterRoleBinding if its metadata has no namespace.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ScopeBinding = {
  /** Its Pulumi name. */
  resourceName: string
  metadata: ObjectMetadata
  roleRef: { apiGroup: string; kind: string; name: string }
  subjects: { kind: string; name: string; namespace: string }[]
}

/**
 * Where a scope's role is bound.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * An access scope.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ScopeDescription = {
  /** Its Pulumi name. */
  name: string
  /** The home of its account. */
  namespace: string
  /** The name that its account has kept from before a rename. */
  account?: string
}

/** The arguments of a scope. Those that say nothing of its rules are only checked for typos. */
type ScopeRulesRequest = {
  preset?: ScopePreset
  rule?: RbacRule
  rules?: RbacRule[]
  resources?: NamedObject[]
}

/** A cluster entity, and the account that is to take the place of its user. */
type ScopedClusterRequest = {
  cluster: Cluster
  account: { name: string; uid: string }
  token: string
  /** The namespace of its context. */
  contextNamespace?: string
  /** Reads a certificate authority's file into it. */
  inlineCa?: boolean
}

/**
 * A script container, one of whose fields is wanted.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ScriptContainerRequest = {
  field: "image" | "command" | "volumes" | "volumeMounts" | "allowedEndpoints" | "environment"
  /** The bundle's property of that name. */
  bundle?: OtherFields
  /** The container's own field of that name, and `main` for the command. A variable of `null` is removed. */
  options?: OtherFields
}

/**
 * A bundle whose files are wanted.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ScriptDataRequest = ScriptRequest

/**
 * A `ScriptEnvironment` as plain data.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * A script environment with every field at its default.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ScriptEnvironmentDefaults = Record<ScriptDistribution, Required<DistributionArguments>> &
  Record<"setupScripts" | "cleanupScripts" | "files" | "environment", Record<string, never>> &
  Record<"volumes" | "volumeMounts" | "allowedEndpoints", never[]>

/**
 * A bundle's arguments. The environments need hold only what the rule at hand reads.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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
type SelectorRequest = { labels?: Record<string, string>; selector?: LabelSelector }

/**
 * The fields of a Service's `spec`, and `port` and `external`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ServiceArguments = {
  port?: ServicePort
  ports?: ServicePort[]
  external?: boolean
  type?: string
  externalIPs?: string[]
} & OtherFields

/**
 * A port of a Service.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type ServicePort = {
  port: number
  name?: string
  protocol?: string
  targetPort?: number | string
} & OtherFields

/**
 * A container that Highstate runs until the operation ends.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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
type SidecarRequest = { endpoint: L4Endpoint; cluster: Cluster; image: string }

/**
 * Stands for a resource or a function that the caller holds. It comes back unchanged.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type Slot = {
  /** Which one. */
  $slot: number
}

/** A ConfigMap or a Secret, or a raw `EnvFromSource`. */
type SourceArgument = Reference | OtherFields

/**
 * A component's arguments as plain data, and what decides their defaults.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type SpecRequest<Arguments> = {
  args: Arguments
  cluster?: ClusterFacts
  /** A patch claims only what was asked, so it gets no defaults. */
  patch?: boolean
}

/**
 * One claim of one pod of a StatefulSet.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/** The `route` of a workload or a chart. */
type TargetsRequest = {
  route: OtherFields
  /** A chart's. */
  defaults?: OtherFields
}

/**
 * What a workload's terminal does.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type TerminalAction =
  | { shell: { shell?: string } }
  | { logs: Record<string, never> }
  | {
      command: { name: string; meta?: OtherFields; command: string[]; env?: OtherFields; files?: OtherFields }
    }

/** What a unit was given. */
type UnitRequest<Args> = { args?: Args }

/**
 * The objects of `vault-issuer`. Only `secretId` is a credential.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type VaultIssuerPlan = { spec: OtherFields; zones: string[]; secretId: string }

/** What `vault-issuer` was given. */
type VaultIssuerRequest = {
  name: string
  /** The Secret to keep the secret id in. */
  secretName: string
  vaultPkiIssuer: VaultPkiIssuer
}

/**
 * A raw volume, or a claim, ConfigMap or Secret.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export type VolumeArgument = Reference | ({ name: string } & OtherFields)

/**
 * A workload's arguments as plain data. The other fields are those of its `spec`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * A workload whose `spec` is wanted.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * A workload, and what to do in it.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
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

/**
 * Which kind of binary was loaded.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare const __napiBindingTarget: "native" | "wasm32-wasi" | "wasm32-wasip1"

/**
 * The entity of an access point.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function accessPointEntity(args: AccessPointArguments): Exact<AccessPoint>

/**
 * The ACME account of `dns01-issuer`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function acmeAccount(request: AcmeAccountRequest): AcmeAccount

/**
 * The object that an API server would hold after applying a manifest: with a uid, a cluster IP, node
 * ports or a token, which are the same on every run. Nothing is validated.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function admitManifest(request: AdmissionRequest): Manifest

/**
 * The name, namespace and port of a route's backend.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function backendRef(backend: OtherFields): ResolvedBackendRef

/**
 * The chart that `cert-manager` installs, and its values before the user's own.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function certManagerChart(request: UnitRequest<CertManagerArgs>): CertManagerChart

/**
 * The entity of a certificate, from the `data` of its Secret. It holds the private key.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function certificateEntity(request: IssuedCertificate): Exact<TlsCertificateEntity>

/**
 * The `spec` of a route's Certificate. `data` is the `implRef.data` of its issuer.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function certificateSpec(request: CertificateRequest): OtherFields

/**
 * The absolute path of a chart's archive, whose digest is checked. `helm` downloads it unless it is cached.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function chartArchive(request: ChartArchiveRequest): Promise<string>

/**
 * The `metadata` of a chart's main Service: the rendered one, with the given labels and annotations.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function chartServiceMetadata(request: ChartServiceMetadataRequest): ObjectMetadata

/**
 * The `spec` of a chart's main Service: the rendered one, with each member that `service` gives replaced.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function chartServiceSpec(request: ChartServiceSpecRequest): OtherFields

/**
 * Merges `values` over `chartValues`, where arrays concatenate, then applies the patches in order.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function chartValues(request: ChartValuesRequest): OtherFields

/**
 * Refuses keys that the endpoint's metadata may not have.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function checkEndpointMetadata(endpoint: L3Endpoint, keys: string[]): void

/**
 * Refuses an entity that belongs to another cluster.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function checkEntityCluster(entity: ResourceEntity, clusterId: string): void

/**
 * The `spec` of a PersistentVolumeClaim.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function claimSpec(request: SpecRequest<ClaimArguments>): OtherFields

/**
 * The members that `cluster-patch` lays over a cluster, and its status fields.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function clusterPatch(request: ClusterPatchRequest): ClusterPatch

/**
 * The ports of a connection: those given, else those that the destination's `pod` spec declares.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function connectionPorts(request: ConnectionPortsRequest): NetworkPolicyPort[]

/**
 * What a controller would make for an object: a StatefulSet's claims, or a Certificate's Secret with
 * placeholders in it.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function controlledManifests(object: Manifest): Manifest[]

/**
 * What `coredns` deploys, as the arguments of this package's components.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function corednsPlan(request: UnitRequest<CoreDnsArgs>): CoreDnsPlan

/**
 * The spec of `dns01-issuer`'s ClusterIssuer.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function dns01IssuerSpec(request: Dns01IssuerRequest): OtherFields

/**
 * Those of a Service's endpoints that have the chosen port.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function endpointsOnPort(request: PortRequest): Exact<L4Endpoint>[]

/**
 * The entity and the status fields of an existing cluster.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function existingClusterOutputs(request: ExistingClusterFacts): ExistingClusterOutputs

/**
 * Checks `existing-cluster`'s arguments and kubeconfig, and says what to ask the cluster.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function existingClusterPlan(request: ExistingClusterRequest): ExistingClusterPlan

/**
 * A Service's endpoint on `localhost`, at a port that follows from the request alone.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function forwardedEndpoint(request: ForwardedEndpointRequest): Exact<L4Endpoint>

/**
 * The URL of the manifest that `gateway-api` installs.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function gatewayApiUrl(request: UnitRequest<GatewayApiArgs>): string

/**
 * Checks a gateway's `implRef.data`, and fills in its defaults.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function gatewaySettings(data: OtherFields): GatewaySettings

/**
 * The `spec` of a Gateway: the arguments, with a listener for each of `fqdn` and `fqdns`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function gatewaySpec(args: GatewayArguments): OtherFields

/**
 * The pod template that containers imply, for a program's own kind of workload.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function generatedPod(request: PodRequest): GeneratedPod

/**
 * The arguments of one kind, from those of `createOrPatchGeneric`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function genericWorkloadArguments(request: GenericRequest): WorkloadArguments

/**
 * What a container without a name is called: `web`, then `web-1` and so on.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function getFallbackContainerName(name: string, index: number): string

/**
 * What a workload's arguments say of its Service, with no defaults.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function givenService(args: WorkloadArguments): ServiceArguments

/**
 * The `helm template` line that renders an archive, for a POSIX shell.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function helmTemplateCommand(request: HelmTemplateRequest): string

/**
 * The arguments of the Service that a workload asks for.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function impliedService(request: ImpliedServiceRequest): ServiceArguments

/**
 * The variables that lead a pod to the best of a cluster's `apiEndpoints`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function kubeApiEnvironment(request: ClusterFacts): Record<string, string>

/**
 * The `kubectl` line of a command, for a POSIX shell.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function kubectlCommand(request: KubectlCommandRequest): string

/**
 * Which object an entity stands for.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function locateEntity(entity: ResourceEntity): EntityLocation

/**
 * A terminal with kubectl and helm set up for a cluster.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function managementTerminal(request: ManagementTerminalRequest): Exact<UnitTerminal>

/**
 * Manifests as YAML, one document for each.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function manifestsToYaml(manifests: OtherFields[]): string

/**
 * Validates two `hardening` arguments and lays `own` over `inherited`, switch by switch.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function mergeHardening(request: HardeningRequest): HardeningSwitches

/**
 * Who writes a cluster's policies: a built-in backend, a package, or a package with a stand-in.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function networkPolicyBackend(cluster: BackendFacts): PolicyBackendChoice

/**
 * An object's `metadata`, with its name and namespace worked out.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function objectMetadata(request: MetadataRequest): ObjectMetadata

/**
 * What the deprecated `useAccessPoint` makes.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function olderGateway(request: OlderGatewayRequest): OlderGatewayPlan

/**
 * A pod template with only the containers and init containers that `owned` has too.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function ownedPodTemplate<T extends object>(template: T, owned: object): T & OtherFields

/**
 * A patched workload's live `spec`, with only the containers that the patch sent.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function ownedWorkloadSpec(request: OwnedSpecRequest): OtherFields

/**
 * `clusterFromKubeconfig` for a preview that lacks the `unknown` options. The result's `unknown` names the
 * members of its cluster that depend on them.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function partialCluster(request: PartialOptions): PartialCluster

/**
 * Puts the rules of a route in order, and chooses the issuer of its certificate.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function planAccessPointRoute(request: AccessPointRequest): AccessPointRoutePlan

/**
 * The names of the two policies that connect one workload to another.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function planConnection(request: ConnectionRequest): ConnectionPlan

/**
 * The objects that carry one route.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function planGatewayRoute(request: GatewayRouteRequest): GatewayRoutePlan

/**
 * The label that finds a workload's pods: its Pulumi name, unless its template's `labels` override that.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function podLabels(workload: LabelledWorkload): Record<string, string>

/**
 * A selector of the pods with all of a workload's `labels`. Having none is refused.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function podSelector(workload: LabelledWorkload): MatchLabels

/**
 * Where the pod template is in the `spec` of a kind.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function podTemplatePath(kind: WorkloadKind): string[]

/**
 * The container that forwards a port to a Service, and the endpoint as reached through it.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function portForwardSidecar(request: SidecarRequest): ForwardingSidecar

/**
 * The match of an HTTP rule for a path prefix.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function prefixMatch(prefix: string): PathMatch

/**
 * The Pulumi name of a cluster's provider, of which there is one for each connection.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function providerName(cluster: ClusterConnection): string

/**
 * A container with our conveniences turned into Kubernetes's fields.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function rawContainer(request: ContainerRequest): OtherFields

/**
 * The variables of an `environment`, in the order of its keys.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function rawEnvironment(environment: EnvironmentArgument): RawVariable[]

/**
 * A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function rawEnvironmentSource(source: SourceArgument): OtherFields

/**
 * A raw volume as it is, or the volume for a claim, a ConfigMap or a Secret.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function rawVolume(volume: VolumeArgument): OtherFields

/**
 * A mount with the name of its `volume` in that one's place.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function rawVolumeMount(mount: MountArgument): OtherFields

/**
 * The page of `reduced-access-cluster`. It holds the kubeconfig.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function reducedAccessPage(request: PageRequest): Exact<UnitPage>

/**
 * The name and the rules of `reduced-access-cluster`'s scope.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function reducedAccessScope(request: UnitRequest<ReducedAccessClusterArgs>): ReducedScope

/**
 * One rule for each type among the objects, which grants the verbs on those objects alone.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function resourceRules(request: ResourceRulesRequest): RbacRule[]

/**
 * The `spec` of an HTTP, TCP, UDP or TLS route.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function routeSpec(request: RouteSpecRequest): OtherFields

/**
 * Which backends a workload's or a chart's route needs.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function routeTargets(request: TargetsRequest): RouteTargets

/**
 * The text itself if it may name a container or a volume, else a name that stands for it alone.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function safeName(text: string): string

/**
 * The metadata of a scope's ServiceAccount, ClusterRole and token Secret.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scopeAccount(scope: ScopeDescription): ScopeAccount

/**
 * A scope's bindings: one for the cluster, or one for each namespace.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scopeBindings(request: ScopeBindingsRequest): ScopeBinding[]

/**
 * A scope's rules. One for exactly one group and plural is narrowed to the `resources` of that type.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scopeRules(request: ScopeRulesRequest): RbacRule[]

/**
 * The cluster entity that acts as a service account. It holds none of the given one's credentials.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scopedCluster(request: ScopedClusterRequest): Exact<Cluster>

/**
 * One field of a script container, from its bundle and its own options.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptContainerField(request: ScriptContainerRequest): unknown

/**
 * The `data` of a bundle's ConfigMap: its files, its installers and its entrypoint.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptData(request: ScriptRequest): Record<string, string>

/**
 * The script environment that holds every default, given the image of each distribution.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptDefaults(images: DefaultImages): ScriptEnvironmentDefaults

/**
 * What a bundle may reach: its environment's endpoints, then its distribution's. Repeats are kept.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptEndpoints(request: ScriptRequest): Exact<L3Endpoint>[]

/**
 * A bundle's image: Bun's if it has function scripts, else its environment's, else `defaultImage`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptImage(request: ScriptRequest): string

/**
 * A bundle's mounts: its environment's, then that of its ConfigMap.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptMounts(request: ScriptRequest): OtherFields[]

/**
 * The slot of each function among a bundle's effective files, by file name.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptPrograms(request: ScriptRequest): Record<string, number>

/**
 * A bundle's variables. A later one replaces an earlier one whole, and `null` removes it.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptVariables(request: ScriptRequest): OtherFields

/**
 * A bundle's volumes: its environment's, then that of its ConfigMap.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function scriptVolumes(request: ScriptRequest): OtherFields[]

/**
 * The decoded text under `key` in a Secret's `data`, or `""` if there is none.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function secretValue(data: Record<string, string> | undefined, key: string): string

/**
 * The `spec` of a Service.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function serviceSpec(request: SpecRequest<ServiceArguments>): OtherFields

/**
 * The type of a Service: the given one, else ClusterIP, or for an external one what the cluster prefers.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function serviceType(request: SpecRequest<ServiceArguments>): string

/**
 * A warning if a part of an object is larger than an API server stores. It takes the size and not the
 * value, which is then not copied.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function sizeWarning(part: ObjectPart, bytes: number): string | null

/**
 * The claims that a StatefulSet's controller makes, by template and then by ordinal.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function statefulSetClaims(request: ClaimsRequest): StatefulSetClaim[]

/**
 * The entity of a ClusterIssuer. It holds the cluster.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function tlsIssuerEntity(request: IssuerRequest): Exact<TlsIssuerEntity>

/**
 * The spec of `vault-issuer`'s ClusterIssuer, and the secret id to keep in `secretName`.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function vaultIssuerPlan(request: VaultIssuerRequest): VaultIssuerPlan

/**
 * The kind of the `existing` entity if there is one, else `defaultType`. Any other than the five is refused.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function workloadKind(request: KindChoice): WorkloadKind

/**
 * The selector by which a policy finds a workload's pods. Pods without labels are refused.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function workloadPolicySelector(workload: SelectorRequest): LabelSelector

/**
 * The `spec` of a workload, with its generated pod template.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function workloadSpec(request: WorkloadRequest): OtherFields

/**
 * A terminal with a shell in a workload's pod, its logs, or any command.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function workloadTerminal(request: WorkloadTerminalRequest): Exact<UnitTerminal>

/**
 * How a workload's shell terminal is shown.
 *
 * @deprecated Only this package's own components need it. It stays as it is in 0.1.0.
 */
export declare function workloadTerminalMeta(workload: NamedWorkload): TerminalMeta
