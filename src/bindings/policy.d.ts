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
  fromWorkload?: WorkloadPeer
  fromWorkloads?: WorkloadPeer[]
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
  toWorkload?: WorkloadPeer
  toWorkloads?: WorkloadPeer[]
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
  hardening?: Hardening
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
  /** Absent unless a switch is set. */
  hardening?: HardeningSwitches
}

/** A policy to be normalised. */
export type PolicyRequest = {
  /** Its Pulumi name. */
  name: string
  args: PolicyArguments
  /** `id` tells which endpoints are in the cluster. The rest is read for the API server and for Cilium. */
  cluster?: Partial<Pick<Cluster, "id" | "apiEndpoints" | "quirks" | "metadata">>
  /** That of its namespace. */
  hardening?: Hardening
}

/** A backend that is built in. */
export type PolicyBackend = "native" | "cilium"

/** A policy to be written by a built-in backend. */
export type PolicySpecRequest = Pick<PolicyRequest, "cluster" | "hardening"> & {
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

/** Stands in a rule for a workload. */
export type WorkloadPeer = {
  /** Its kind. */
  $ref: string
  name: string
  namespace: string
  clusterId?: string
  podSelector: LabelSelector
}

/** The ports that a connection is given. */
export type ConnectionPorts = {
  port?: number | string | NetworkPolicyPort
  ports?: (number | string | NetworkPolicyPort)[]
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

/** One call of `allowTo` or `allowFrom`. */
export type ConnectionRequest = {
  source: ConnectionEnd
  destination: ConnectionEnd
  args?: ConnectionPorts
  /** The URN of the policies' parent. */
  parent?: string
}

/** The names of a connection's policies, in Pulumi and in the cluster. */
export type ConnectionPlan = {
  egress: string
  ingress: string
  /** Whether its ports depend on those that the destination declares. */
  readsDeclaredPorts: boolean
}
