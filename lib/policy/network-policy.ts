import type { Input, Output, Resource, ResourceOptions } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { Namespace } from "../core/namespace"
import { isNamespace, notANamespace } from "../core/namespaced"
import { clusterOf } from "../core/resource"
import type { Cluster, InputEndpoint } from "../native"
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
  BACKEND_OBJECTS,
  CILIUM_TYPE,
  CiliumNetworkPolicy,
  handOff,
  NativeNetworkPolicy,
  networkPolicyMediator,
} from "./backends"
import type { Policy } from "./manifest"
import { aboutPolicy, PolicyManifest } from "./manifest"
import type { Preset } from "./presets"
import { bestEndpoint, endpointPreset, presetPolicy } from "./presets"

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
    const choosing = cross(networkPolicyBackend, clusterFacts(policy.cluster, "networkPolicyImplRef", "cni"))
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
    const naming = await namingOf(target.observer, {
      about,
      component: this,
      ...BACKEND_OBJECTS[builtIn],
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
    const args = { isolateIngress: true, isolateEgress: true }
    return fromPreset(
      namespace,
      { stem: "isolate-namespace", description: "Deny all traffic by default.", args },
      opts,
    )
  }

  /** Lets the namespace's pods reach one another. */
  static allowInsideNamespace(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    const args = { ingressRule: { fromNamespace: namespace }, egressRule: { toNamespace: namespace } }
    return fromPreset(
      namespace,
      { stem: "allow-inside-namespace", description: "Allow traffic inside the namespace.", args },
      opts,
    )
  }

  /** Lets the namespace's pods reach the API server. */
  static allowKubeApiServer(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    const args = { allowKubeApiServer: true }
    return fromPreset(
      namespace,
      { stem: "allow-kube-api-server", description: "Allow egress to the API server.", args },
      opts,
    )
  }

  /** Lets the namespace's pods reach cluster DNS. */
  static allowKubeDns(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    const args = { allowKubeDns: true }
    return fromPreset(
      namespace,
      { stem: "allow-kube-dns", description: "Allow egress to cluster DNS.", args },
      opts,
    )
  }

  /** Lets the namespace's pods reach anything. */
  static allowAllEgress(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    const args = { egressRule: { toAll: true } }
    return fromPreset(namespace, { stem: "allow-all-egress", description: "Allow all egress.", args }, opts)
  }

  /** Lets anything reach the namespace's pods. */
  static allowAllIngress(namespace: Input<Namespace>, opts?: ResourceOptions): Promise<NetworkPolicy> {
    const args = { ingressRule: { fromAll: true } }
    return fromPreset(namespace, { stem: "allow-all-ingress", description: "Allow all ingress.", args }, opts)
  }

  /** Lets the namespace's pods reach an endpoint. The endpoint becomes part of the policy's name. */
  static async allowEgressToEndpoint(
    namespace: Input<Namespace>,
    endpoint: Input<InputEndpoint>,
    opts?: ResourceOptions,
  ): Promise<NetworkPolicy> {
    return fromPreset(namespace, await endpointPreset("egress", endpoint), opts)
  }

  /** `allowEgressToEndpoint`, of the endpoint that `requireBestEndpoint` picks for the namespace's cluster. */
  static async allowEgressToBestEndpoint(
    namespace: Input<Namespace>,
    endpoints: InputArray<InputEndpoint>,
    opts?: ResourceOptions,
  ): Promise<NetworkPolicy> {
    return fromPreset(
      namespace,
      await endpointPreset("egress", bestEndpoint(endpoints, clusterOf(namespace))),
      opts,
    )
  }

  /** Lets an endpoint's host reach the namespace's pods. The endpoint becomes part of the policy's name. */
  static async allowIngressFromEndpoint(
    namespace: Input<Namespace>,
    endpoint: Input<InputEndpoint>,
    opts?: ResourceOptions,
  ): Promise<NetworkPolicy> {
    return fromPreset(namespace, await endpointPreset("ingress", endpoint), opts)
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
  preset: Preset,
  opts: ResourceOptions | undefined,
): Promise<NetworkPolicy> {
  const { name, formerName, args } = await presetPolicy(
    namespace,
    clusterFor(preset.stem ?? "", { namespace }),
    preset,
  )
  return new NetworkPolicy(name, args, withFormerName(opts, formerName))
}
