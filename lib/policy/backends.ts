// The backends: two that are built in, and the hand-off to another package's.
import { apiextensions, networking } from "@pulumi/kubernetes"
import type { Resource, ResourceOptions } from "@pulumi/pulumi"
import { ComponentResource } from "@pulumi/pulumi"
import type { ImplementationReference, Reference } from "../native"
import { normalizeNetworkPolicy } from "../native"
import { Mediator } from "../platform/mediator"
import { cross } from "../runtime/bridge"
import { Component, childOptions } from "../runtime/component"
import { combine, omit } from "../runtime/inputs"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import type { NormalizedNetworkPolicyArgs } from "./arguments"
import type { Policy } from "./manifest"
import { describe, PolicyManifest, policyCrossing, referToPeer } from "./manifest"

/** The contract between `NetworkPolicy` and a package that writes policies for another CNI. */
export const networkPolicyMediator: Mediator<
  { name: string; args: NormalizedNetworkPolicyArgs },
  ComponentResource
> = new Mediator(
  "network-policy",
  input =>
    typeof (input as { name?: unknown } | undefined)?.name === "string" ? undefined : "name must be a string",
  result => (ComponentResource.isInstance(result) ? undefined : "expected a ComponentResource"),
)

/** A `networking.k8s.io/v1` policy, from normalised arguments. It uses the provider in `opts`. */
export class NativeNetworkPolicy extends Component {
  /** The resource of the manifest. */
  readonly networkPolicy: Resource

  constructor(name: string, args: NormalizedNetworkPolicyArgs, opts?: ResourceOptions)
  /** @internal */
  constructor(name: string, manifest: PolicyManifest, opts?: ResourceOptions)
  constructor(name: string, args: NormalizedNetworkPolicyArgs | PolicyManifest, opts?: ResourceOptions) {
    super("k8s:native-network-policy", name, opts)
    const { metadata, spec } =
      args instanceof PolicyManifest
        ? args
        : new PolicyManifest("native", { name, args, cluster: args.cluster, normalized: true })
    this.networkPolicy = new networking.v1.NetworkPolicy(
      name,
      { metadata, spec: spec as never },
      childOptions(opts, this),
    )
  }
}

/** Stands in for `@highstate/cilium`, under its URNs: the component has no parent. */
export class CiliumNetworkPolicy extends Component {
  /** The resource of the manifest. */
  readonly networkPolicy: Resource

  constructor(name: string, { metadata, spec }: PolicyManifest, opts: ResourceOptions) {
    super("highstate:cilium:NetworkPolicy", name, undefined)
    const manifest = { apiVersion: "cilium.io/v2", kind: "CiliumNetworkPolicy", metadata, spec }
    this.networkPolicy = new apiextensions.CustomResource(name, manifest, childOptions(opts, this))
  }
}

/** Normalises the policy and gives it to the package that `ref` names. */
export function handOff(ref: ImplementationReference, { name, args, cluster }: Policy): Pending<Resource> {
  // The backend gets the very resources that the program passed.
  const slots: Resource[] = []
  const refer = (resource: Resource, key: string): object => ({
    ...referToPeer(resource, key),
    $slot: slots.push(resource) - 1,
  })
  const restore = (peer: string | Reference): unknown =>
    typeof peer === "string" ? peer : slots[peer.$slot as number]

  const own = { ...omit(args, ["namespace", "cluster"]), description: describe(args) }
  const request = { name, args: own, cluster: clusterFacts(cluster, "id") }
  const normalized = cross(normalizeNetworkPolicy, request, policyCrossing(name, refer))

  return combine(normalized, { namespace: args.namespace, cluster }, ({ args: policy }, place) => {
    const [ingressRules, egressRules] = [policy.ingressRules, policy.egressRules].map(rules =>
      rules.map(rule => ({
        ...rule,
        services: rule.services.map(restore),
        namespaces: rule.namespaces.map(restore),
      })),
    )
    const whole = { ...policy, ingressRules, egressRules, ...place }
    return networkPolicyMediator.invoke(ref, { name, args: whole as unknown as NormalizedNetworkPolicyArgs })
  })
}
