import type { Input, Output, Resource, ResourceOptions } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { Namespace } from "../core/namespace"
import { isNamespace, notANamespace } from "../core/namespaced"
import { clusterOf } from "../core/resource"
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
import type { NetworkPolicyArgs, OlderNetworkPolicyArgs } from "./arguments"
import {
  CILIUM_TYPE,
  CiliumNetworkPolicy,
  handOff,
  NativeNetworkPolicy,
  networkPolicyMediator,
  objectOf,
} from "./backends"
import type { Policy } from "./manifest"
import { aboutPolicy, PolicyManifest } from "./manifest"
import type { PresetCall } from "./presets"
import { namedPreset } from "./presets"

/** A network policy that allows exactly what was asked, written for the cluster's CNI. */
export class NetworkPolicy extends Component {
  /** The manifest's resource for a native policy, and the backend's component for any other. */
  declare readonly networkPolicy: Output<Resource>

  constructor(name: string, given: NetworkPolicyArgs | OlderNetworkPolicyArgs, opts?: ResourceOptions) {
    super("k8s:network-policy", name, withoutHooks(opts))
    const args = argumentsOf(aboutPolicy(name), given)
    const written = owns(this, this.#write({ name, args, cluster: clusterFor(name, args) }, opts))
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
    const manifest = (): PolicyManifest => new PolicyManifest(builtIn, policy, naming)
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

  /** Lets the namespace's pods reach an endpoint. The endpoint becomes part of the policy's name. */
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

  /** Lets an endpoint's host reach the namespace's pods. The endpoint becomes part of the policy's name. */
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

const backends = new WeakMap<object, Pending<PolicyBackendChoice>>()

/** All policies of one namespace ask with the same object. */
function backendOf(cluster: Settled<Cluster>): Pending<PolicyBackendChoice> {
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

async function fromPreset(
  namespace: Input<Namespace>,
  call: PresetCall,
  opts: ResourceOptions | undefined,
): Promise<NetworkPolicy> {
  const { name, formerName, args } = await namedPreset(
    namespace,
    clusterFor(call.preset, { namespace }),
    call,
  )
  return new NetworkPolicy(name, args, withFormerName(opts, formerName))
}
