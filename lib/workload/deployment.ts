import type { apps, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs } from "../core/common"
import type { Cluster, WorkloadEntity } from "../native"
import { rowOf } from "../runtime/kinds"
import type { DeploymentArgs, WrappedWorkloadArgs } from "./arguments"
import { BuiltInWorkload } from "./built-in"
import { workloadLifecycle } from "./lifecycle"

/** The arguments of `Deployment.createOrPatch` and `createOrGet`. */
export type CreateOrGetDeploymentArgs = DeploymentArgs & ExistingArgs<WorkloadEntity>

/** The arguments of `Deployment.wrap`. */
export type WrappedDeploymentArgs = WrappedWorkloadArgs & {
  /** The resource to stand for. */
  deployment: Input<apps.v1.Deployment>
}

/** The arguments of `Deployment.get`. */
export type ExternalDeploymentArgs = ExternalResourceArgs

/** A Deployment, with the Service and the NetworkPolicy that its arguments ask for. */
export abstract class Deployment extends BuiltInWorkload<
  types.output.apps.v1.DeploymentSpec,
  types.output.apps.v1.DeploymentStatus
> {
  static override readonly apiVersion: string = rowOf("Deployment").apiVersion
  static override readonly kind: string = "Deployment"

  /** Creates the Deployment. */
  static create(name: string, args: DeploymentArgs, opts?: ComponentResourceOptions): Deployment {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a Deployment that exists, and leaves the others alone. */
  static patch(name: string, args: DeploymentArgs, opts?: ComponentResourceOptions): Deployment {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a Deployment that exists. A missing one fails the program. */
  static get(name: string, args: ExternalDeploymentArgs, opts?: ComponentResourceOptions): Deployment {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedDeploymentArgs, opts?: ComponentResourceOptions): Deployment {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` Deployment, or creates one if there is none. */
  static createOrPatch(
    name: string,
    args: CreateOrGetDeploymentArgs,
    opts?: ComponentResourceOptions,
  ): Deployment {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Deployment, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetDeploymentArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Deployment> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the Deployment of an entity, once for each program. */
  static for(entity: WorkloadEntity, cluster: Input<Cluster>): Deployment {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<WorkloadEntity>, cluster: Input<Cluster>): Promise<Deployment> {
    return lifecycle.forAsync(entity, cluster)
  }
}

/** @internal */
export const lifecycle = workloadLifecycle<Deployment, DeploymentArgs>("Deployment", Deployment)
