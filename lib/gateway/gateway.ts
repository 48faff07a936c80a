import type { ComponentResourceOptions, CustomResource, Input, Output } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type {
  DeepInput,
  ExistingArgs,
  ExternalResourceArgs,
  InputArray,
  ScopedResourceArgs,
  WrappedResourceArgs,
} from "../core/common"
import { ownFields } from "../core/lifecycle"
import { instantiate, NamespacedLifecycle, namespacedSite } from "../core/namespaced"
import { entityOf, NamespacedResource } from "../core/resource"
import type { Cluster, Exact, L3Endpoint, NamespacedResourceEntity } from "../native"
import { parseEndpoint, planGatewaySpec } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { overwriteGuard } from "../runtime/identity"
import { chain, dig, settle } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { namespaceNameOf, onceCreated } from "../runtime/live"
import { merged, withFormerName } from "../runtime/options"
import { toOutput } from "../runtime/outputs"
import { placeholderName } from "../runtime/preview"
import { clusterFacts, targetOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { GatewaySpec, GatewayStatus } from "./api-types"

/** The arguments of `Gateway.create` and `patch`: the fields of its spec, and its names. */
export type GatewayArgs = ScopedResourceArgs &
  DeepInput<GatewaySpec> & {
    /** One name, placed before `fqdns`. */
    fqdn?: Input<string>
    /** Each HTTP, HTTPS or TLS listener without a `hostname` becomes one listener for each of these. */
    fqdns?: InputArray<string>
  }

/** The arguments of `Gateway.createOrPatch` and `createOrGet`. */
export type CreateOrGetGatewayArgs = GatewayArgs & ExistingArgs<NamespacedResourceEntity>

/** The arguments of `Gateway.wrap`. */
export type WrappedGatewayArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  gateway: Input<CustomResource>
}

/** The arguments of `Gateway.get`. */
export type ExternalGatewayArgs = ExternalResourceArgs

/** @internal The Gateways that have a listener for their routes, since the other only redirects. */
export const routeListeners = new WeakMap<Gateway, string>()

const createdOnce = perRun(() => new Map<string, { gateway: Gateway; patches: number }>())

/** A Gateway of the Gateway API. */
export abstract class Gateway extends NamespacedResource {
  static override readonly apiVersion: string = rowOf("Gateway").apiVersion
  static override readonly kind: string = "Gateway"

  /** The spec, with the API server's defaults. As in Pulumi's own types, a member that was not set is absent. */
  abstract readonly spec: Output<Required<GatewaySpec>>
  /** The status that the API server reported. */
  abstract readonly status: Output<Required<GatewayStatus>>

  /** The addresses that its controller had given it when Pulumi last read it. */
  get endpoints(): Output<Exact<L3Endpoint>[]> {
    const addresses = onceCreated<GatewayStatus["addresses"]>(this, "status", "addresses")
    return toOutput(chain(addresses, all => (all ?? []).map(({ value }) => parseEndpoint(value))))
  }

  override get entity(): Output<Exact<NamespacedResourceEntity>> {
    return entityOf(this)
  }

  /** Creates the Gateway. */
  static create(name: string, args: GatewayArgs, opts?: ComponentResourceOptions): Gateway {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a Gateway that exists, and leaves the others alone. */
  static patch(name: string, args: GatewayArgs, opts?: ComponentResourceOptions): Gateway {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a Gateway that exists. A missing one fails the program. */
  static get(name: string, args: ExternalGatewayArgs, opts?: ComponentResourceOptions): Gateway {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedGatewayArgs, opts?: ComponentResourceOptions): Gateway {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` Gateway, or creates one if there is none. */
  static createOrPatch(name: string, args: CreateOrGetGatewayArgs, opts?: ComponentResourceOptions): Gateway {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Gateway, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetGatewayArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Gateway> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the Gateway of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): Gateway {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<Gateway> {
    return lifecycle.forAsync(entity, cluster)
  }

  /** @deprecated Use `create` once, with all the listeners. Each later call of this patches its own in. */
  static createOnce(
    args: GatewayArgs & { name: Input<string> },
    opts?: ComponentResourceOptions,
  ): Promise<Gateway> {
    return CallSite.follow(async site => {
      const { namespace, cluster } = namespacedSite(args, "Gateway.createOnce")
      const parts = await settle([
        args.name,
        namespaceNameOf(namespace),
        clusterFacts(cluster, "name", "id"),
      ] as const)
      if (!parts.known) return site.run(() => Gateway.create(placeholderName(), args, opts))
      const [name, home, facts] = parts.value as unknown as [string, string, Cluster]
      const key = [name, home, facts.name, facts.id].join(".")

      const { observer, formerId } = (await targetOf(await cluster)) ?? {}
      const options = (suffix: string) =>
        withFormerName(opts, formerId && [name, home, facts.name, formerId].join(".") + suffix)
      const first = createdOnce().get(key)
      if (!first) {
        const advice =
          "Its Pulumi name holds the cluster's name and id: set them to those of the last update."
        const hooks = observer && { beforeCreate: [overwriteGuard(`once-${key}`, observer, advice)] }
        const gateway = site.run(() => Gateway.create(key, args, merged(options("") ?? {}, { hooks })))
        createdOnce().set(key, { gateway, patches: 0 })
        return gateway
      }
      const patch = { name, namespace: args.namespace, listeners: args.listeners }
      const suffix = ++first.patches === 1 ? "" : `.${first.patches}`
      site.run(() => Gateway.patch(key + suffix, patch, options(suffix)))
      return first.gateway
    })
  }
}

const lifecycle = new NamespacedLifecycle<Gateway, GatewayArgs>({
  name: "Gateway",
  construct: parts =>
    instantiate<Gateway>(Gateway, parts, { spec: parts.live("spec"), status: parts.live("status") }),
  body: ({ args, about }) => ({
    spec: dig(cross(planGatewaySpec, ownFields(args), { about, warningsOf }), "spec"),
  }),
})
