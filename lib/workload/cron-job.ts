import type { batch, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs } from "../core/common"
import type { Cluster, NamespacedResourceEntity } from "../native"
import { rowOf } from "../runtime/kinds"
import type { CronJobArgs, WrappedWorkloadArgs } from "./arguments"
import { BuiltInWorkload } from "./built-in"
import type { WorkloadParts } from "./lifecycle"
import { workloadLifecycle } from "./lifecycle"

/** The arguments of `CronJob.createOrPatch` and `createOrGet`. */
export type CreateOrGetCronJobArgs = CronJobArgs & ExistingArgs<NamespacedResourceEntity>

/** The arguments of `CronJob.wrap`. */
export type WrappedCronJobArgs = WrappedWorkloadArgs & {
  /** The resource to stand for. */
  cronJob: Input<batch.v1.CronJob>
}

/** The arguments of `CronJob.get`. */
export type ExternalCronJobArgs = ExternalResourceArgs

/** A CronJob, with the NetworkPolicy that its arguments ask for. Its pods default to `restartPolicy: Never`. */
export class CronJob extends BuiltInWorkload<
  types.output.batch.v1.CronJobSpec,
  types.output.batch.v1.CronJobStatus
> {
  static override readonly apiVersion: string = rowOf("CronJob").apiVersion
  static override readonly kind: string = "CronJob"

  /** @deprecated Use `CronJob.create`. */
  constructor(name: string, args: CronJobArgs, opts?: ComponentResourceOptions)
  /** @internal */
  constructor(parts: WorkloadParts)
  // biome-ignore lint/correctness/noUnreachableSuper: the older form returns another object.
  constructor(first: string | WorkloadParts, args?: CronJobArgs, opts?: ComponentResourceOptions) {
    // biome-ignore lint/correctness/noConstructorReturn: `new` must give what `create` gives.
    if (typeof first === "string") return lifecycle.create(first, args as CronJobArgs, opts)
    super(first)
  }

  /** @deprecated Use the component's own properties. */
  get cronJob(): Output<batch.v1.CronJob> {
    return this.plainResource()
  }

  /** Creates the CronJob. */
  static create(name: string, args: CronJobArgs, opts?: ComponentResourceOptions): CronJob {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a CronJob that exists, and leaves the others alone. */
  static patch(name: string, args: CronJobArgs, opts?: ComponentResourceOptions): CronJob {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a CronJob that exists. A missing one fails the program. */
  static get(name: string, args: ExternalCronJobArgs, opts?: ComponentResourceOptions): CronJob {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedCronJobArgs, opts?: ComponentResourceOptions): CronJob {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` CronJob, or creates one if there is none. */
  static createOrPatch(name: string, args: CreateOrGetCronJobArgs, opts?: ComponentResourceOptions): CronJob {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` CronJob, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetCronJobArgs,
    opts?: ComponentResourceOptions,
  ): Promise<CronJob> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the CronJob of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): CronJob {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<CronJob> {
    return lifecycle.forAsync(entity, cluster)
  }
}

/** @internal */
export const lifecycle = workloadLifecycle<CronJob, CronJobArgs>("CronJob", CronJob)
