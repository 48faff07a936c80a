import type { batch, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs, NamespaceLike } from "../core/common"
import type { Cluster, NamespacedResourceEntity } from "../native"
import { rowOf } from "../runtime/kinds"
import type { JobArgs, WrappedWorkloadArgs } from "./arguments"
import { BuiltInWorkload } from "./built-in"
import type { WorkloadParts } from "./lifecycle"
import { workloadLifecycle } from "./lifecycle"

type OlderJobArgs = Omit<JobArgs, "namespace"> & { namespace: Input<NamespaceLike>; cluster: Input<Cluster> }

/** The arguments of `Job.createOrPatch` and `createOrGet`. */
export type CreateOrGetJobArgs = JobArgs & ExistingArgs<NamespacedResourceEntity>

/** The arguments of `Job.wrap`. */
export type WrappedJobArgs = WrappedWorkloadArgs & {
  /** The resource to stand for. */
  job: Input<batch.v1.Job>
}

/** The arguments of `Job.get`. */
export type ExternalJobArgs = ExternalResourceArgs

/** A Job, with the NetworkPolicy that its arguments ask for. Its pods default to `restartPolicy: Never`. */
export class Job extends BuiltInWorkload<types.output.batch.v1.JobSpec, types.output.batch.v1.JobStatus> {
  static override readonly apiVersion: string = rowOf("Job").apiVersion
  static override readonly kind: string = "Job"

  /** @deprecated Use `Job.create`. */
  constructor(name: string, args: JobArgs | OlderJobArgs, opts?: ComponentResourceOptions)
  /** @internal */
  constructor(parts: WorkloadParts)
  // biome-ignore lint/correctness/noUnreachableSuper: the older form returns another object.
  constructor(first: string | WorkloadParts, args?: JobArgs | OlderJobArgs, opts?: ComponentResourceOptions) {
    // biome-ignore lint/correctness/noConstructorReturn: `new` must give what `create` gives.
    if (typeof first === "string") return lifecycle.create(first, args as JobArgs, opts)
    super(first)
  }

  /** @deprecated Use the component's own properties. */
  get job(): Output<batch.v1.Job> {
    return this.plainResource()
  }

  /** Creates the Job. */
  static create(name: string, args: JobArgs, opts?: ComponentResourceOptions): Job {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a Job that exists, and leaves the others alone. */
  static patch(name: string, args: JobArgs, opts?: ComponentResourceOptions): Job {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a Job that exists. A missing one fails the program. */
  static get(name: string, args: ExternalJobArgs, opts?: ComponentResourceOptions): Job {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedJobArgs, opts?: ComponentResourceOptions): Job {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` Job, or creates one if there is none. */
  static createOrPatch(name: string, args: CreateOrGetJobArgs, opts?: ComponentResourceOptions): Job {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Job, or creates one if there is none. */
  static createOrGet(name: string, args: CreateOrGetJobArgs, opts?: ComponentResourceOptions): Promise<Job> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the Job of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): Job {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<Job> {
    return lifecycle.forAsync(entity, cluster)
  }
}

/** @internal */
export const lifecycle = workloadLifecycle<Job, JobArgs>("Job", Job)
