/** A port by number or name, or a range with both ends included. The protocol defaults to TCP. */
export type NetworkPolicyPort = { protocol?: string } & (
  | { port: number | string }
  | { range: [number, number] }
)

/** A Kubernetes label selector. */
export type LabelSelector = {
  matchLabels?: Record<string, string>
  matchExpressions?: { key: string; operator: string; values?: string[] }[]
}

/** A label selector, or labels that must all match. */
export type PolicySelector = LabelSelector | Record<string, string>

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
  fromNamespace?: string | Reference
  fromNamespaces?: (string | Reference)[]
  fromNamespaceSelector?: PolicySelector
  fromNamespaceSelectors?: PolicySelector[]
  fromSelector?: PolicySelector
  fromSelectors?: PolicySelector[]
  toPort?: NetworkPolicyPort
  toPorts?: NetworkPolicyPort[]
}

/** Allowed destinations. The fields are those of `EgressRuleArgs`, as plain data. */
export type PolicyEgressRule = {
  toAll?: boolean
  toClusterPods?: boolean
  toCidr?: string
  toCidrs?: string[]
  toFqdn?: string
  toFqdns?: string[]
  toEndpoint?: InputEndpoint
  toEndpoints?: InputEndpoint[]
  toService?: Reference
  toServices?: Reference[]
  toNamespace?: string | Reference
  toNamespaces?: (string | Reference)[]
  toNamespaceSelector?: PolicySelector
  toNamespaceSelectors?: PolicySelector[]
  toSelector?: PolicySelector
  toSelectors?: PolicySelector[]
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

/** A `NetworkPolicyArgs` as plain data, without its namespace. */
export type PolicyArguments = PolicyOwnFields & {
  ingressRule?: PolicyIngressRule
  ingressRules?: PolicyIngressRule[]
  egressRule?: PolicyEgressRule
  egressRules?: PolicyEgressRule[]
  isolateIngress?: boolean
  isolateEgress?: boolean
  allowKubeApiServer?: boolean
}

/** A normalised rule. One with ports and no peers means anyone, on those ports. */
export type NormalizedRule = {
  all: boolean
  clusterPods: boolean
  cidrs: string[]
  fqdns: string[]
  services: Reference[]
  namespaces: (string | Reference)[]
  namespaceSelectors: PolicySelector[]
  selectors: PolicySelector[]
  ports: NetworkPolicyPort[]
}

/** A normalised policy, without its namespace and cluster. */
export type NormalizedPolicy = PolicyOwnFields & {
  podSelector: LabelSelector
  isolateIngress: boolean
  isolateEgress: boolean
  allowKubeApiServer: boolean
  ingressRules: NormalizedRule[]
  egressRules: NormalizedRule[]
}

/** A policy to be normalised. */
export type PolicyRequest = {
  /** Its Pulumi name. */
  name: string
  args: PolicyArguments
  /** `id` tells which endpoints are in the cluster. The rest is read for the API server and for Cilium. */
  cluster?: Partial<Pick<Cluster, "id" | "apiEndpoints" | "quirks" | "metadata">>
}

/** A backend that is built in. */
export type PolicyBackend = "native" | "cilium"

/** A policy to be written by a built-in backend. */
export type PolicySpecRequest = Pick<PolicyRequest, "cluster"> & {
  backend: PolicyBackend
  args: PolicyArguments | NormalizedPolicy
  /** Whether `args` is normalised already. */
  normalized?: boolean
}

/** Who writes a cluster's policies. */
export type PolicyBackendChoice = {
  /** The package to hand them to. */
  implRef?: ImplementationReference
  /** What serves if there is no package, or it is not installed. */
  builtIn?: PolicyBackend
}
