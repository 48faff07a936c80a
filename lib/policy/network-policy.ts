import type { Input, Output, Resource, ResourceOptions } from "@pulumi/pulumi"
import type { InputArray } from "../kinds/common"
import type { Namespace } from "../kinds/namespace"
import type { Cluster, InputEndpoint } from "../native"
import { networkPolicyBackend } from "../native"
import { cross } from "../runtime/bridge"
import { Component, childOptions, owns } from "../runtime/component"

import { argumentsOf, peel } from "../runtime/inputs"
import { isNamespace, notANamespace } from "../runtime/namespaced"
import { toOutput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, providerOf, settleCluster } from "../runtime/provider"
import { clusterOf } from "../runtime/resource"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { NetworkPolicyArgs, OlderNetworkPolicyArgs } from "./arguments"
import { CiliumNetworkPolicy, handOff, NativeNetworkPolicy, networkPolicyMediator } from "./backends"
import type { Policy } from "./manifest"
import { aboutPolicy, PolicyManifest } from "./manifest"
import type { Preset } from "./presets"
import { bestEndpoint, endpointPreset, presetPolicy } from "./presets"

/** A network policy that allows exactly what was asked, written for the cluster's CNI. */
export class NetworkPolicy extends Component {
  /** The manifest's resource for a native policy, and the backend's component for any other. */
  readonly networkPolicy: Output<Resource>

  constructor(name: string, given: NetworkPolicyArgs | OlderNetworkPolicyArgs, opts?: ResourceOptions) {
    super("k8s:network-policy", name, opts)
    const args = argumentsOf(aboutPolicy(name), given)
    const written = owns(this, this.#write({ name, args, cluster: clusterFor(name, args) }, opts))
    this.networkPolicy = toOutput(
      written.then(result => {
        if (!result.known) leaveOut(aboutPolicy(name))
        return result
      }),
    )
  }

  /** Constructs a built-in backend at once. Another package's has to wait for the arguments. */
  async #write(policy: Policy, opts: ResourceOptions | undefined): Pending<Resource> {
    const cluster = await peel(policy.cluster)
    const choice = await cross(networkPolicyBackend, clusterFacts(cluster, "networkPolicyImplRef", "cni"))
    if (!choice.known) return choice.asUnknown()

    const { implRef, builtIn } = choice.value
    if (implRef && !(builtIn && (await networkPolicyMediator.lacksPackage(implRef))))
      return handOff(implRef, policy)

    const provider = providerOf(cluster)
    if (!provider || !builtIn) return choice.asUnknown()
    const [manifest, options] = [new PolicyManifest(builtIn, policy), childOptions(opts, this, provider)]
    if (builtIn === "cilium") return new Settled(new CiliumNetworkPolicy(policy.name, manifest, options))
    return new Settled(new NativeNetworkPolicy(policy.name, manifest, options).networkPolicy)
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
  const { name, args } = await presetPolicy(namespace, clusterFor(preset.stem ?? "", { namespace }), preset)
  return new NetworkPolicy(name, args, opts)
}
