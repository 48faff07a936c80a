import type { Input, Output, Resource, ResourceOptions } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { InputArray } from "../core/common"
import type { Namespace } from "../core/namespace"
import { isNamespace, notANamespace } from "../core/namespaced"
import { clusterOf } from "../core/resource"
import { providePolicies } from "../core/safe-defaults"
import type { Cluster, InputEndpoint, PolicyBackendChoice } from "../native"
import { networkPolicyBackend } from "../native"
import { cross } from "../runtime/bridge"
import { Component, owns } from "../runtime/component"
import { argumentsOf, peel } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { namingOf } from "../runtime/naming"
import { mainOptions, withFormerName, withoutHooks } from "../runtime/options"
import { defineOutputs } from "../runtime/outputs"
import { Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, settleCluster, targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { asPodsSeeIt } from "./api-server"
import type { NetworkPolicyArgs, OlderNetworkPolicyArgs } from "./arguments"
import {
  CILIUM_TYPE,
  CiliumNetworkPolicy,
  handOff,
  NativeNetworkPolicy,
  networkPolicyMediator,
  objectOf,
} from "./backends"
import { notePolicy } from "./isolation"
import type { Policy } from "./manifest"
import { aboutPolicy, PolicyManifest } from "./manifest"
import type { PresetCall } from "./presets"
import { namedPreset } from "./presets"

/**
 * A network policy that allows exactly what was asked, written for the cluster's CNI.
 *
 * **Compared with `@highstate/k8s`.** These are refused:
 * - in a rule, any unknown key, because a misspelt peer beside a port would allow anyone;
 * - in a port, `endPort`, a near miss of `port`, `range` or `protocol`, or neither `port` nor `range`, which meant
 *   every port;
 * - beside the rules, a near miss of a known key, and `spec`, `podSelector`, `endpointSelector`, `ingress`,
 *   `egress`, `policyTypes`, `toPort` or `toPorts`. Unrelated keys pass;
 * - in a selector, a label that is `undefined`, or another key beside `matchLabels` or `matchExpressions`;
 * - as `toFqdn`, an address, a URL, `host:port`, or anything else that is no host name or pattern;
 * - a Service without a selector, which meant its whole namespace;
 * - a malformed CIDR, port, range or protocol;
 * - a native `allowKubeApiServer` on a cluster with only host names for its API. Set `fallbackKubeApiAccess`.
 *
 * `"udp"`, `"53"` and a bare address as a CIDR now work. A native policy's `description` becomes the annotation
 * `kubernetes.io/description`. If one helper is called for TCP and UDP on one address, the second policy's name
 * gets `-tcp` or `-udp` after the endpoint, where the original failed. So swapping the calls replaces both.
 */
export class NetworkPolicy extends Component {
  /** The manifest's resource for a native policy, and the backend's component for any other. */
  declare readonly networkPolicy: Output<Resource>

  constructor(name: string, given: NetworkPolicyArgs | OlderNetworkPolicyArgs, opts?: ResourceOptions) {
    super("k8s:network-policy", name, withoutHooks(opts))
    const args = argumentsOf(aboutPolicy(name), given)
    const written = owns(this, this.#write(notePolicy({ name, args, cluster: clusterFor(name, args) }), opts))
    const networkPolicy = written.then(result => {
      if (!result.known) leaveOut(aboutPolicy(name))
      return result
    })
    defineOutputs<NetworkPolicy>(this, { networkPolicy })
  }

  /** Constructs a built-in backend as soon as it can be named. Another package's has to wait for the arguments. */
  async #write(policy: Policy, opts: ResourceOptions | undefined): Pending<Resource> {
    const choosing = peel(policy.cluster).then(backendOf)
    const isCilium = choosing.then(({ value }) => value.builtIn === "cilium")
    const placing = Placement.besideIf(isCilium, this, opts, CILIUM_TYPE, policy.name)
    const [cluster, choice, place] = await Promise.all([peel(policy.cluster), choosing, placing])
    if (!choice.known) return choice.asUnknown()

    const { implRef, builtIn } = choice.value
    const { name, args } = policy
    const about = aboutPolicy(name)
    if (implRef && !(builtIn && (await networkPolicyMediator.lacksPackage(implRef)))) {
      if (opts?.hooks)
        log.warn(`${about}: hooks: they do not run, since ${implRef.package} writes this policy`)
      return handOff(implRef, policy)
    }

    const target = await targetOf(cluster)
    if (!target || !builtIn) return choice.asUnknown()
    const names = { name: args.name, metadata: args.metadata, namespace: namespaceNameOf(args.namespace) }
    const naming = await namingOf(target, {
      about,
      component: this,
      ...objectOf(builtIn),
      ...names,
    })
    const options = mainOptions(opts, this, target.options)
    const needsAddress = builtIn === "native" && args.allowKubeApiServer
    const written = needsAddress ? { ...policy, cluster: await asPodsSeeIt(cluster, target) } : policy
    const manifest = (): PolicyManifest =>
      CallSite.of(this).run(() => new PolicyManifest(builtIn, written, naming))
    if (!place) return new Settled(new NativeNetworkPolicy(name, manifest(), options).networkPolicy)

    const make = (at: ResourceOptions): Resource =>
      new CiliumNetworkPolicy(name, manifest(), at, { ...options, ...place.transformations })
    return new Settled(place.put(CILIUM_TYPE, owner => owner, {}, make))
  }

  /** Denies all traffic of the namespace's pods that no other policy allows. */
  static isolateNamespace(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "isolateNamespace" }, opts)
  }

  /** Lets the namespace's pods reach one another. */
  static allowInsideNamespace(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowInsideNamespace" }, opts)
  }

  /** Lets the namespace's pods reach the API server. */
  static allowKubeApiServer(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowKubeApiServer" }, opts)
  }

  /** Lets the namespace's pods reach cluster DNS. */
  static allowKubeDns(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowKubeDns" }, opts)
  }

  /** Lets the namespace's pods reach anything. */
  static allowAllEgress(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowAllEgress" }, opts)
  }

  /** Lets anything reach the namespace's pods. */
  static allowAllIngress(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowAllIngress" }, opts)
  }

  /**
   * Lets the namespace's pods reach an endpoint. The endpoint becomes part of the policy's name, so one that is a
   * secret draws a warning, and is refused in a namespace with `safeDefaults`.
   */
  static async allowEgressToEndpoint(
    namespace: Input<Namespace>,
    endpoint: Input<InputEndpoint>,
    opts?: ResourceOptions,
  ): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowEgressToEndpoint", endpoint }, opts)
  }

  /** `allowEgressToEndpoint`, of the endpoint that `requireBestEndpoint` picks for the namespace's cluster. */
  static async allowEgressToBestEndpoint(
    namespace: Input<Namespace>,
    endpoints: InputArray<InputEndpoint>,
    opts?: ResourceOptions,
  ): Promise<NetworkPolicy> {
    const cluster = clusterFacts(clusterOf(namespace), "id", "name", "endpoints")
    return fromPreset(namespace, { preset: "allowEgressToBestEndpoint", endpoints, cluster }, opts)
  }

  /**
   * Lets an endpoint's host reach the namespace's pods, on every port. The endpoint becomes part of the policy's
   * name, so one that is a secret draws a warning, and is refused in a namespace with `safeDefaults`.
   */
  static async allowIngressFromEndpoint(
    namespace: Input<Namespace>,
    endpoint: Input<InputEndpoint>,
    opts?: ResourceOptions,
  ): Promise<NetworkPolicy> {
    return fromPreset(namespace, { preset: "allowIngressFromEndpoint", endpoint }, opts)
  }

  /** @deprecated Use `new NetworkPolicy`. */
  static create(
    name: string,
    args: NetworkPolicyArgs | OlderNetworkPolicyArgs,
    opts?: ResourceOptions,
  ): NetworkPolicy {
    return new NetworkPolicy(name, args, opts)
  }
}

providePolicies((name, args, opts) => new NetworkPolicy(name, args as NetworkPolicyArgs, opts))

const backends = new WeakMap<object, Pending<PolicyBackendChoice>>()

/** @internal All policies of one namespace ask with the same object. */
export function backendOf(cluster: Settled<Cluster>): Pending<PolicyBackendChoice> {
  const choice =
    backends.get(cluster.value) ??
    cross(networkPolicyBackend, clusterFacts(cluster, "networkPolicyImplRef", "cni"))
  if (cluster.value instanceof Object) backends.set(cluster.value, choice)
  return choice
}

async function clusterFor(
  name: string,
  { namespace, cluster }: Partial<OlderNetworkPolicyArgs>,
): Pending<Cluster> {
  const given = await peel(namespace)
  if (!given.known || isNamespace(given.value)) return clusterOf(given as Settled<Namespace>)
  if (given.value && cluster) return settleCluster(cluster)
  throw notANamespace(aboutPolicy(name))
}

function fromPreset(
  namespace: Input<Namespace>,
  call: PresetCall,
  opts: ResourceOptions | undefined,
): Promise<NetworkPolicy> {
  return CallSite.follow(async site => {
    const { name, formerName, args } = await namedPreset(
      namespace,
      clusterFor(call.preset, { namespace }),
      call,
    )
    return site.run(() => new NetworkPolicy(name, args, withFormerName(opts, formerName)))
  })
}
