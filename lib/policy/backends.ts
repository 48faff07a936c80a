// The backends: two that are built in, and the hand-off to another package's.
import { apiextensions, networking } from "@pulumi/kubernetes"
import type { Resource, ResourceOptions } from "@pulumi/pulumi"
import { ComponentResource } from "@pulumi/pulumi"
import type { Cluster, ImplementationReference, NormalizedPolicy, PolicyBackend } from "../native"
import { normalizeNetworkPolicy } from "../native"
import { Mediator } from "../platform/mediator"
import { Component } from "../runtime/component"
import { inheritedHardening } from "../runtime/hardening"
import { combine, omit } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { mainOptions, merged, withoutHooks } from "../runtime/options"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { crossWithSlots } from "../runtime/slots"
import { untraced } from "../sdk"
import type { NormalizedNetworkPolicyArgs } from "./arguments"
import type { Policy } from "./manifest"
import { describe, PolicyManifest, policyCrossing } from "./manifest"

/** Normalised arguments as a program may give them, with any cluster that our other arguments take. */
type GivenArgs = Omit<NormalizedNetworkPolicyArgs, "cluster"> & { cluster: Cluster }

/**
 * The contract between `NetworkPolicy` and a package that writes policies for another CNI.
 *
 * The package's module `impl/network-policy`, resolved from the program's folder, exports one function, made with
 * `implement`. It gets the normalised rules and the cluster entity with secrets in the clear, and none of the policy's
 * options. So a secret address reaches the state unencrypted, unless the backend marks its manifest secret. A rule with
 * `except` is refused, because the normalised rules cannot carry it.
 */
export const networkPolicyMediator: Mediator<
  { name: string; args: NormalizedNetworkPolicyArgs },
  ComponentResource,
  { name: string; args: GivenArgs }
> = new Mediator(
  "network-policy",
  input =>
    typeof (input as { name?: unknown } | undefined)?.name === "string" ? undefined : "name must be a string",
  result => (ComponentResource.isInstance(result) ? undefined : "expected a ComponentResource"),
)

/** What a built-in backend writes. */
export function objectOf(backend: PolicyBackend): { apiVersion: string; kind: string } {
  const { apiVersion, name } = rowOf(backend === "native" ? "NetworkPolicy" : "CiliumNetworkPolicy")
  return { apiVersion, kind: name }
}

/** A `networking.k8s.io/v1` policy, from normalised arguments. It uses the provider in `opts`. */
export class NativeNetworkPolicy extends Component {
  /** The resource of the manifest. */
  readonly networkPolicy: Resource

  constructor(name: string, args: GivenArgs, opts?: ResourceOptions)
  /** @internal */
  constructor(name: string, manifest: PolicyManifest, opts?: ResourceOptions)
  constructor(name: string, args: GivenArgs | PolicyManifest, opts?: ResourceOptions) {
    super("k8s:native-network-policy", name, withoutHooks(opts))
    const { metadata, spec, options } =
      args instanceof PolicyManifest
        ? args
        : new PolicyManifest("native", { name, args, cluster: args.cluster, normalized: true })
    this.networkPolicy = untraced(
      this,
      () =>
        new networking.v1.NetworkPolicy(
          name,
          { metadata, spec: spec as never },
          mainOptions(opts, this, options),
        ),
    )
  }
}

/** The type of `@highstate/cilium`'s component, which stands beside its NetworkPolicy. */
export const CILIUM_TYPE = "highstate:cilium:NetworkPolicy"

/** Stands in for `@highstate/cilium`, under its URNs. */
export class CiliumNetworkPolicy extends Component {
  /** The resource of the manifest. */
  readonly networkPolicy: Resource

  constructor(
    name: string,
    { metadata, spec, options }: PolicyManifest,
    place: ResourceOptions,
    opts: ResourceOptions,
  ) {
    super(CILIUM_TYPE, name, place)
    const manifest = { ...objectOf("cilium"), metadata, spec }
    this.networkPolicy = untraced(
      this,
      () => new apiextensions.CustomResource(name, manifest, merged({ ...opts, parent: this }, options)),
    )
  }
}

/** Normalises the policy and gives it to the package that `ref` names. */
export function handOff(ref: ImplementationReference, { name, args, cluster }: Policy): Pending<Resource> {
  const own = { ...omit(args, ["namespace", "cluster"]), description: describe(args) }
  const request = {
    name,
    args: own,
    cluster: clusterFacts(cluster, "id", "dns").then(facts =>
      facts.map(it => ({ ...it, networkPolicyImplRef: { package: ref.package } })),
    ),
    hardening: inheritedHardening(args.namespace),
  }
  const normalized: Pending<{ args: NormalizedPolicy }> = crossWithSlots(
    normalizeNetworkPolicy,
    request,
    policyCrossing(name),
  )
  return combine(normalized, { namespace: args.namespace, cluster }, (policy, place) =>
    networkPolicyMediator.invoke(ref, {
      name,
      args: { ...policy.args, ...place } as unknown as NormalizedNetworkPolicyArgs,
    }),
  )
}
