import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs, WrappedResourceArgs } from "../core/common"
import { instantiate, NamespacedLifecycle } from "../core/namespaced"
import { entityOf, NamespacedResource } from "../core/resource"
import type { Cluster, Exact, ServiceEndpoint, ServiceEntity } from "../native"
import { serviceEndpoints } from "../native"
import { cross } from "../runtime/bridge"
import { dig, pick } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { chosen, liveMetadata } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import type { ServiceArgs } from "./service-spec"
import { specOf } from "./service-spec"

/** The arguments of `Service.createOrPatch` and `createOrGet`. */
export type CreateOrGetServiceArgs = ServiceArgs & ExistingArgs<ServiceEntity>

/** The arguments of `Service.wrap`. */
export type WrappedServiceArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  service: Input<core.v1.Service>
}

/** The arguments of `Service.get`. */
export type ExternalServiceArgs = ExternalResourceArgs

/**
 * A Service.
 *
 * **Compared with `@highstate/k8s`.** A patch sends no `type` or `ports` unless asked, where it forced
 * `ClusterIP`. Several unnamed ports now work, and so does `endpoints` with no ports, no `externalIPs`, no node
 * ports, `ExternalName`, or SCTP, which it skips.
 */
export abstract class Service extends NamespacedResource {
  static override readonly apiVersion: string = rowOf("Service").apiVersion
  static override readonly kind: string = "Service"

  /** The spec, with the API server's defaults. */
  abstract readonly spec: Output<types.output.core.v1.ServiceSpec>
  /** The status that the API server reported. */
  abstract readonly status: Output<types.output.core.v1.ServiceStatus>

  #endpoints?: Output<Exact<ServiceEndpoint>[]>

  /**
   * Where the Service answers, internal endpoints first. In a namespace that this program created they
   * carry a token for port forwarding, and so are secret. So is a policy that is made from them, but not one
   * with `toService`.
   */
  get endpoints(): Output<Exact<ServiceEndpoint>[]> {
    this.#endpoints ??= toOutput(
      cross(serviceEndpoints, {
        cluster: pick(this.settledCluster, "id", "name", "endpoints", "clusterDomain"),
        metadata: liveMetadata(this),
        spec: dig(this, "spec"),
        status: dig(this, "status"),
        portForwardCluster: dig(this, "namespace", "portForwardCluster"),
      }),
    )
    return this.#endpoints
  }

  override get entity(): Output<Exact<ServiceEntity>> {
    return entityOf(this, { endpoints: this.endpoints })
  }

  /** Creates the Service. */
  static create(name: string, args: ServiceArgs, opts?: ComponentResourceOptions): Service {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a Service that exists, and leaves the others alone. */
  static patch(name: string, args: ServiceArgs, opts?: ComponentResourceOptions): Service {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a Service that exists. A missing one fails the program. */
  static get(name: string, args: ExternalServiceArgs, opts?: ComponentResourceOptions): Service {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedServiceArgs, opts?: ComponentResourceOptions): Service {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` Service, or creates one if there is none. */
  static createOrPatch(name: string, args: CreateOrGetServiceArgs, opts?: ComponentResourceOptions): Service {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Service, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetServiceArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Service> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the Service of an entity, once for each program. */
  static for(entity: ServiceEntity, cluster: Input<Cluster>): Service {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<ServiceEntity>, cluster: Input<Cluster>): Promise<Service> {
    return lifecycle.forAsync(entity, cluster)
  }
}

/** @internal The Pulumi type of a Service that is created. */
export const SERVICE_TYPE = "highstate:k8s:Service"

const lifecycle = new NamespacedLifecycle<Service, ServiceArgs>({
  name: "Service",
  construct: parts =>
    instantiate<Service>(Service, parts, { spec: parts.live("spec"), status: parts.live("status") }),
  body: ({ args, cluster, mode, about }) => ({ spec: specOf(args, cluster, mode === "patch", about) }),
})

/** A selector of a Service's pods. For a Service without a selector it selects every pod, so check first. */
export function mapServiceToLabelSelector(
  service: core.v1.Service | Service,
): types.input.meta.v1.LabelSelector {
  return { matchLabels: toOutput(chosen<Record<string, string>>(service, "spec", "selector")) }
}
