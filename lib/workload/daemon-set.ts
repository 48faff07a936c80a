import type { apps, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs } from "../core/common"
import type { Cluster, WorkloadEntity } from "../native"
import { rowOf } from "../runtime/kinds"
import type { DaemonSetArgs, WrappedWorkloadArgs } from "./arguments"
import { BuiltInWorkload } from "./built-in"
import { workloadLifecycle } from "./lifecycle"

/** The arguments of `DaemonSet.createOrPatch` and `createOrGet`. */
export type CreateOrGetDaemonSetArgs = DaemonSetArgs & ExistingArgs<WorkloadEntity>

/** The arguments of `DaemonSet.wrap`. */
export type WrappedDaemonSetArgs = WrappedWorkloadArgs & {
  /** The resource to stand for. */
  daemonSet: Input<apps.v1.DaemonSet>
}

/** The arguments of `DaemonSet.get`. */
export type ExternalDaemonSetArgs = ExternalResourceArgs

/** A DaemonSet, with the Service and the NetworkPolicy that its arguments ask for. */
export abstract class DaemonSet extends BuiltInWorkload<
  types.output.apps.v1.DaemonSetSpec,
  types.output.apps.v1.DaemonSetStatus
> {
  static override readonly apiVersion: string = rowOf("DaemonSet").apiVersion
  static override readonly kind: string = "DaemonSet"

  /** Creates the DaemonSet. */
  static create(name: string, args: DaemonSetArgs, opts?: ComponentResourceOptions): DaemonSet {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a DaemonSet that exists, and leaves the others alone. */
  static patch(name: string, args: DaemonSetArgs, opts?: ComponentResourceOptions): DaemonSet {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a DaemonSet that exists. A missing one fails the program. */
  static get(name: string, args: ExternalDaemonSetArgs, opts?: ComponentResourceOptions): DaemonSet {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedDaemonSetArgs, opts?: ComponentResourceOptions): DaemonSet {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` DaemonSet, or creates one if there is none. */
  static createOrPatch(
    name: string,
    args: CreateOrGetDaemonSetArgs,
    opts?: ComponentResourceOptions,
  ): DaemonSet {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` DaemonSet, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetDaemonSetArgs,
    opts?: ComponentResourceOptions,
  ): Promise<DaemonSet> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the DaemonSet of an entity, once for each program. */
  static for(entity: WorkloadEntity, cluster: Input<Cluster>): DaemonSet {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<WorkloadEntity>, cluster: Input<Cluster>): Promise<DaemonSet> {
    return lifecycle.forAsync(entity, cluster)
  }
}

/** @internal */
export const lifecycle = workloadLifecycle<DaemonSet, DaemonSetArgs>("DaemonSet", DaemonSet)
