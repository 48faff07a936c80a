import type { core, types } from "@pulumi/kubernetes"
import type { Input } from "@pulumi/pulumi"
import type { InputArray, NamespaceLike, ScopedResourceArgs, SelectorLike } from "../core/common"
import type { Namespace } from "../core/namespace"
import type { Service } from "../kinds/service"
import type {
  Cluster,
  Exact,
  Hardening,
  HardeningSwitches,
  InputEndpoint,
  NetworkPolicyPort,
} from "../native"
import type { WorkloadPeer } from "./pods"

type AnyService = core.v1.Service | Service

/** A port or a range of them, with both ends included. The default protocol is TCP. */
export type PortArgs = { protocol?: Input<string> } & (
  | { port: Input<number | string> }
  | { range: Input<[Input<number>, Input<number>]> }
)

/** The ports of `allowTo` and `allowFrom`. With neither key, they are those that the destination declares. */
export type ConnectionArgs = {
  /** A TCP port's number, text such as `"53/UDP"`, the name of a declared port, or a port as in a rule. */
  port?: Input<number | string | PortArgs>
  /** More such ports. An empty list is refused. */
  ports?: InputArray<number | string | PortArgs>
}

type RulePorts = {
  /** A port that the rule is restricted to. With no port at all, the rule is for every port. */
  toPort?: Input<PortArgs>
  /** More such ports. */
  toPorts?: InputArray<PortArgs>
}

/**
 * Allowed sources. Peers are alternatives, except that pod selectors intersect with namespaces.
 * A rule with ports and no peer field allows anyone on them. One whose peer fields are empty allows nobody.
 */
export type IngressRuleArgs = RulePorts & {
  /** Anyone, inside the cluster or outside. */
  fromAll?: Input<boolean>
  /** Any pod of the cluster. */
  fromClusterPods?: Input<boolean>
  /** An address range, such as `10.1.0.0/16`, or one address. */
  fromCidr?: Input<string>
  /** More address ranges. */
  fromCidrs?: InputArray<string>
  /** The host of an endpoint, or the pods behind it if it is a Service's in this cluster. Its port is ignored. */
  fromEndpoint?: Input<InputEndpoint>
  /** More endpoints. */
  fromEndpoints?: InputArray<InputEndpoint>
  /** The pods that a Service selects. */
  fromService?: Input<AnyService>
  /** More Services. */
  fromServices?: InputArray<AnyService>
  /** The pods of a workload, in its own namespace. */
  fromWorkload?: Input<WorkloadPeer>
  /** More workloads. */
  fromWorkloads?: InputArray<WorkloadPeer>
  /** The pods of a namespace. */
  fromNamespace?: Input<NamespaceLike>
  /** More namespaces. */
  fromNamespaces?: InputArray<NamespaceLike>
  /** The pods of the namespaces with these labels. */
  fromNamespaceSelector?: Input<SelectorLike>
  /** More namespace selectors. */
  fromNamespaceSelectors?: InputArray<SelectorLike>
  /** The pods with these labels: in the rule's namespaces, or with none in the policy's own. */
  fromSelector?: Input<SelectorLike>
  /** More pod selectors. */
  fromSelectors?: InputArray<SelectorLike>
}

/**
 * Allowed destinations. Peers are alternatives, except that pod selectors intersect with namespaces.
 * A rule with ports and no peer field allows anyone on them. One whose peer fields are empty allows nobody.
 */
export type EgressRuleArgs = RulePorts & {
  /** Anyone, inside the cluster or outside. */
  toAll?: Input<boolean>
  /** Any pod of the cluster. */
  toClusterPods?: Input<boolean>
  /** An address range, such as `10.1.0.0/16`, or one address. */
  toCidr?: Input<string>
  /** More address ranges. */
  toCidrs?: InputArray<string>
  /**
   * A host name, which may hold `*`. Native policies cannot express names: there, any name outside
   * `.cluster.local` opens every public IPv4 address on every port, or with
   * `hardening` on the rule's ports.
   */
  toFqdn?: Input<string>
  /** More host names. */
  toFqdns?: InputArray<string>
  /**
   * An endpoint, on its own port if it has one, or the pods behind it if it is a Service's in this
   * cluster. A host name counts as a `toFqdn`.
   */
  toEndpoint?: Input<InputEndpoint>
  /** More endpoints. */
  toEndpoints?: InputArray<InputEndpoint>
  /** The pods that a Service selects. Its ports are not used. */
  toService?: Input<AnyService>
  /** More Services. */
  toServices?: InputArray<AnyService>
  /** The pods of a workload, in its own namespace. Its ports are not used. */
  toWorkload?: Input<WorkloadPeer>
  /** More workloads. */
  toWorkloads?: InputArray<WorkloadPeer>
  /** The pods of a namespace. */
  toNamespace?: Input<NamespaceLike>
  /** More namespaces. */
  toNamespaces?: InputArray<NamespaceLike>
  /** The pods of the namespaces with these labels. */
  toNamespaceSelector?: Input<SelectorLike>
  /** More namespace selectors. */
  toNamespaceSelectors?: InputArray<SelectorLike>
  /** The pods with these labels: in the rule's namespaces, or with none in the policy's own. */
  toSelector?: Input<SelectorLike>
  /** More pod selectors. */
  toSelectors?: InputArray<SelectorLike>
}

/** The arguments of a `NetworkPolicy`. */
export type NetworkPolicyArgs = ScopedResourceArgs & {
  /** What the policy is for. */
  description?: Input<string>
  /** The pods that it governs. The default is every pod of the namespace. */
  selector?: Input<SelectorLike>
  /** One rule, placed before `ingressRules`. */
  ingressRule?: Input<IngressRuleArgs>
  /** Allowed sources. Rules are alternatives, and any rule denies all other ingress. */
  ingressRules?: InputArray<IngressRuleArgs>
  /** One rule, placed before `egressRules`. */
  egressRule?: Input<EgressRuleArgs>
  /** Allowed destinations. Rules are alternatives, and any rule denies all other egress. */
  egressRules?: InputArray<EgressRuleArgs>
  /** Denies ingress by default even with no rule. */
  isolateIngress?: Input<boolean>
  /** Denies egress by default even with no rule. */
  isolateEgress?: Input<boolean>
  /** Allows egress to the API server. */
  allowKubeApiServer?: Input<boolean>
  /** Allows egress to cluster DNS. */
  allowKubeDns?: Input<boolean>
  /** Overrides its namespace's hardening, switch by switch. */
  hardening?: Input<Hardening>
}

/** @deprecated Use `NetworkPolicyArgs`, whose `Namespace` supplies the cluster. */
export type OlderNetworkPolicyArgs = Omit<NetworkPolicyArgs, "namespace"> & {
  namespace: Input<NamespaceLike>
  cluster: Input<Cluster>
}

/** A rule as a backend gets it. One with ports and no peers means anyone, on those ports. */
export type NormalizedRuleArgs = {
  /** Any peer. */
  all: boolean
  /** Any pod of the cluster. */
  clusterPods: boolean
  /** Subnets, as CIDRs. */
  cidrs: string[]
  /** Domain names. Only an egress rule has them. */
  fqdns: string[]
  /** The pods behind these Services. */
  services: core.v1.Service[]
  /** The namespaces that `selectors` apply in. With no selector, all of their pods. */
  namespaces: NamespaceLike[]
  /** More such namespaces, by their labels. */
  namespaceSelectors: SelectorLike[]
  /** Pods, by their labels. */
  selectors: SelectorLike[]
  /** With none, every port. */
  ports: NetworkPolicyPort[]
}

/** A policy as a backend gets it: resolved, validated, and with endpoints turned into peers. */
export type NormalizedNetworkPolicyArgs = {
  /** Where the policy goes. */
  namespace: Namespace
  /** The cluster of `namespace`. */
  cluster: Exact<Cluster>
  /** The object's name, if it is not the component's. */
  name?: string
  /** The object's metadata. */
  metadata?: types.input.meta.v1.ObjectMeta
  /** What the policy is for. */
  description?: string
  /** As the program gave it. Backends read `podSelector`. */
  selector?: SelectorLike
  /** As the program gave it. Its rule is among `egressRules` already. */
  allowKubeDns?: boolean
  /** The pods that it applies to. */
  podSelector: types.input.meta.v1.LabelSelector
  /** Denies the incoming traffic that no rule allows, even if there is no rule. */
  isolateIngress: boolean
  /** The same for outgoing traffic. */
  isolateEgress: boolean
  /** The backend adds the rule for this itself. */
  allowKubeApiServer: boolean
  /** What may come in. */
  ingressRules: NormalizedRuleArgs[]
  /** What may go out. */
  egressRules: NormalizedRuleArgs[]
  /** Absent unless a switch is set. The DNS rule among `egressRules` follows it already. */
  hardening?: HardeningSwitches
}
