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

/** A port or a range of them, with both ends included. */
export type PortArgs = {
  /** `TCP`, `UDP` or `SCTP`. The default is `TCP`. */
  protocol?: Input<string>
} & ({ port: Input<number | string> } | { range: Input<[Input<number>, Input<number>]> })

/** The ports of `allowTo` and `allowFrom`. With neither key, they are those that the destination declares. */
export type ConnectionArgs = {
  /** A TCP port's number, text such as `"53/UDP"`, the name of a declared port, or a port as in a rule. */
  port?: Input<number | string | PortArgs>
  /** More such ports. An empty list is refused. */
  ports?: InputArray<number | string | PortArgs>
}

type RulePorts = {
  /**
   * A port of the destination's pods that the rule is restricted to: a TCP port's number, text such as `"53/UDP"`,
   * the name of a container's port, or an object. With both `port` and `range`, an object allows only the `port`.
   * The default is every port.
   */
  toPort?: Input<number | string | PortArgs>
  /** More such ports. A list that is empty or `undefined` leaves every port open, with a warning. */
  toPorts?: InputArray<number | string | PortArgs>
}

type CidrArgs =
  | string
  | {
      /** The range. Host bits are refused. */
      cidr: Input<string>
      /** Smaller ranges inside it that this rule does not allow. Another package's backend refuses them. */
      except?: InputArray<string>
    }

/**
 * Allowed sources. Peers are alternatives, except that pod selectors intersect with namespaces.
 * A rule with ports and no peer field allows anyone on them. One whose peer fields are empty allows nobody.
 *
 * An empty list of pod selectors beside a namespace means the whole namespace, and an empty list of namespaces beside
 * a pod selector means the policy's own. Both draw a warning.
 */
export type IngressRuleArgs = RulePorts & {
  /** Anyone, inside the cluster or outside. The default is `false`. */
  fromAll?: Input<boolean>
  /** Any pod of the cluster. The default is `false`. */
  fromClusterPods?: Input<boolean>
  /**
   * An address range such as `10.1.0.0/16`, one address, or `{ cidr, except }`. Text with host bits, such as
   * `192.168.1.7/24`, means the whole subnet and draws a warning.
   */
  fromCidr?: Input<CidrArgs>
  /** More address ranges. */
  fromCidrs?: InputArray<CidrArgs>
  /**
   * The host of an endpoint, or the pods behind it if it is a Service's in this cluster. Its port is ignored. A host
   * name allows nobody, with a warning.
   */
  fromEndpoint?: Input<InputEndpoint>
  /** More endpoints. */
  fromEndpoints?: InputArray<InputEndpoint>
  /** The pods that a Service selects. */
  fromService?: Input<AnyService>
  /** More Services. */
  fromServices?: InputArray<AnyService>
  /** The pods of a workload, in its own namespace. Unlike `allowFrom`, it opens this end only. */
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
 *
 * An empty list of pod selectors beside a namespace means the whole namespace, and an empty list of namespaces beside
 * a pod selector means the policy's own. Both draw a warning.
 */
export type EgressRuleArgs = RulePorts & {
  /** Anyone, inside the cluster or outside. The default is `false`. */
  toAll?: Input<boolean>
  /** Any pod of the cluster. The default is `false`. */
  toClusterPods?: Input<boolean>
  /**
   * An address range such as `10.1.0.0/16`, one address, or `{ cidr, except }`. Text with host bits, such as
   * `192.168.1.7/24`, means the whole subnet and draws a warning.
   */
  toCidr?: Input<CidrArgs>
  /** More address ranges. */
  toCidrs?: InputArray<CidrArgs>
  /**
   * A host name, which may hold `*`. Native policies cannot express names: there, any name outside the cluster's
   * domain opens every IPv4 address but the private ones on every port, with a warning. `hardening` and
   * `safeDefaults` narrow that to the rule's ports, and leave out link-local addresses. A name inside the cluster's
   * domain opens DNS only.
   *
   * Under Cilium the pods may look up only the rule's names. To let them look up others, add `allowKubeDns`, or set
   * `allowForbiddenFqdnResolution` under `cilium.cni` in the cluster's `metadata`.
   */
  toFqdn?: Input<string>
  /** More host names. */
  toFqdns?: InputArray<string>
  /**
   * An endpoint, on its own port if it has one, or the pods behind it if it is a Service's in this
   * cluster, on their target port. A host name counts as a `toFqdn`, and an address with host bits is the one host.
   * Its own port is allowed even if the rule's ports lack it, with a warning.
   */
  toEndpoint?: Input<InputEndpoint>
  /** More endpoints. */
  toEndpoints?: InputArray<InputEndpoint>
  /**
   * The pods that a Service selects, on the rule's ports. A policy sees the pods' port, so for a number that is one of
   * the Service's ports, the target port behind it is allowed too.
   */
  toService?: Input<AnyService>
  /** More Services. */
  toServices?: InputArray<AnyService>
  /** The pods of a workload, in its own namespace. Unlike `allowTo`, it opens this end only, on the rule's ports. */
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

/**
 * The arguments of a `NetworkPolicy`. A misspelt one is refused with the nearest known key, and so are Kubernetes's own
 * names, such as `podSelector`. A function or a Map in the place of data is refused too. The rule `{}` has no effect.
 */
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
  /**
   * Allows egress to the API server. The default is `false`.
   *
   * A native policy names the cluster's `fallbackKubeApiAccess`, or else the addresses among its `apiEndpoints`, and
   * is refused if there is none. If the kubeconfig says `127.0.0.1` or `localhost`, a preview or an update reads the
   * addresses from the EndpointSlice `default/kubernetes`. Where that cannot be read, as in `render`, a loopback
   * address draws a warning. Cilium's policy names the entity `kube-apiserver`, on every port.
   */
  allowKubeApiServer?: Input<boolean>
  /** Allows egress to the cluster's `dns` over UDP, and with `dnsOverTcp` over TCP. The default is `false`. */
  allowKubeDns?: Input<boolean>
  /** Overrides its namespace's hardening, switch by switch. The default is the namespace's. */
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
