import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type {
  ExistingArgs,
  ExternalResourceArgs,
  ScopedResourceArgs,
  WrappedResourceArgs,
} from "../core/common"
import { ownFields } from "../core/lifecycle"
import { instantiate, NamespacedLifecycle } from "../core/namespaced"
import { entityOf, NamespacedResource } from "../core/resource"
import type { Cluster, Exact, NamespacedResourceEntity } from "../native"
import { claimSpec } from "../native"
import { cross } from "../runtime/bridge"
import { rowOf } from "../runtime/kinds"

/**
 * The arguments of `PersistentVolumeClaim.create` and `patch`. On create, `ReadWriteOnce` is put before
 * the given `accessModes`, unless they include `ReadWriteOncePod`.
 */
export type PersistentVolumeClaimArgs = ScopedResourceArgs &
  types.input.core.v1.PersistentVolumeClaimSpec & {
    /** The storage to request, unless `resources` does. On create it defaults to `100Mi`. */
    size?: Input<string>
  }

/** The arguments of `PersistentVolumeClaim.createOrPatch` and `createOrGet`. */
export type CreateOrGetPersistentVolumeClaimArgs = PersistentVolumeClaimArgs &
  ExistingArgs<NamespacedResourceEntity>

/** The arguments of `PersistentVolumeClaim.wrap`. */
export type WrappedPersistentVolumeClaimArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  pvc: Input<core.v1.PersistentVolumeClaim>
}

/** The arguments of `PersistentVolumeClaim.get`. */
export type ExternalPersistentVolumeClaimArgs = ExternalResourceArgs

/** A PersistentVolumeClaim. */
export abstract class PersistentVolumeClaim extends NamespacedResource {
  static override readonly apiVersion: string = rowOf("PersistentVolumeClaim").apiVersion
  static override readonly kind: string = "PersistentVolumeClaim"

  /** The spec, with the API server's defaults. */
  abstract readonly spec: Output<types.output.core.v1.PersistentVolumeClaimSpec>
  /** The status that the API server reported. */
  abstract readonly status: Output<types.output.core.v1.PersistentVolumeClaimStatus>

  override get entity(): Output<Exact<NamespacedResourceEntity>> {
    return entityOf(this)
  }

  /** Creates the claim. */
  static create(
    name: string,
    args: PersistentVolumeClaimArgs,
    opts?: ComponentResourceOptions,
  ): PersistentVolumeClaim {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a claim that exists, and leaves the others alone. */
  static patch(
    name: string,
    args: PersistentVolumeClaimArgs,
    opts?: ComponentResourceOptions,
  ): PersistentVolumeClaim {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a claim that exists. A missing one fails the program. */
  static get(
    name: string,
    args: ExternalPersistentVolumeClaimArgs,
    opts?: ComponentResourceOptions,
  ): PersistentVolumeClaim {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(
    name: string,
    args: WrappedPersistentVolumeClaimArgs,
    opts?: ComponentResourceOptions,
  ): PersistentVolumeClaim {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` claim, or creates one if there is none. */
  static createOrPatch(
    name: string,
    args: CreateOrGetPersistentVolumeClaimArgs,
    opts?: ComponentResourceOptions,
  ): PersistentVolumeClaim {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` claim, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetPersistentVolumeClaimArgs,
    opts?: ComponentResourceOptions,
  ): Promise<PersistentVolumeClaim> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the claim of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): PersistentVolumeClaim {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(
    entity: Input<NamespacedResourceEntity>,
    cluster: Input<Cluster>,
  ): Promise<PersistentVolumeClaim> {
    return lifecycle.forAsync(entity, cluster)
  }
}

const lifecycle = new NamespacedLifecycle<PersistentVolumeClaim, PersistentVolumeClaimArgs>({
  name: "PersistentVolumeClaim",
  construct: parts =>
    instantiate<PersistentVolumeClaim>(PersistentVolumeClaim, parts, {
      spec: parts.live("spec"),
      status: parts.live("status"),
    }),
  body: ({ args, mode, about }) => ({
    spec: cross(claimSpec, { args: ownFields(args), patch: mode === "patch" }, { about }),
  }),
})

/** The name of a workload's claim at `index`: `db-data`, then `db-data-1` and so on. */
export function getAutoVolumeName(workloadName: string, index: number): string {
  return index === 0 ? `${workloadName}-data` : `${workloadName}-data-${index}`
}
