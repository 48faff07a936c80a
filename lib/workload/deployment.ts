import type { types } from "@pulumi/kubernetes"
import { apps } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs, WrappedResourceArgs } from "../kinds/common"
import type { Cluster, WorkloadEntity } from "../native"
import type { Parts } from "../runtime/lifecycle"
import { builtInObjects } from "../runtime/objects"
import { toOutput } from "../runtime/settled"
import type { OwnSpec, WorkloadServiceArgs } from "./arguments"
import { assembleWorkload, workloadLifecycle } from "./lifecycle"
import { Workload } from "./workload"

type Spec = types.output.apps.v1.DeploymentSpec
type Status = types.output.apps.v1.DeploymentStatus

/** The arguments of `Deployment.create` and `patch`. The fields of its spec merge over the generated ones. */
export type DeploymentArgs = Omit<WorkloadServiceArgs, "existing"> &
  OwnSpec<types.input.apps.v1.DeploymentSpec>

/** The arguments of `Deployment.createOrPatch` and `createOrGet`. */
export type CreateOrGetDeploymentArgs = DeploymentArgs & ExistingArgs<WorkloadEntity>

/** The arguments of `Deployment.wrap`. */
export type WrappedDeploymentArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  deployment: Input<apps.v1.Deployment>
}

/** The arguments of `Deployment.get`. */
export type ExternalDeploymentArgs = ExternalResourceArgs

/** A Deployment, with the Service and the NetworkPolicy that its arguments ask for. */
export abstract class Deployment extends Workload {
  static override readonly apiVersion: string = "apps/v1"
  static override readonly kind: string = "Deployment"

  /** The spec, with the API server's defaults. For a patch it shows only the patch's own containers. */
  abstract readonly spec: Output<Spec>
  /** The status that the API server reported. */
  abstract readonly status: Output<Status>

  override get entity(): Output<WorkloadEntity> {
    return this.entityWith(this.spec)
  }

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

class ManagedDeployment extends Deployment {
  readonly spec: Output<Spec>
  readonly status: Output<Status>

  constructor(parts: Parts<DeploymentArgs>) {
    const workload = assembleWorkload<Spec>("Deployment", parts)
    super(...workload.base)
    this.spec = workload.spec
    this.status = toOutput(parts.live<Status>("status"))
    workload.adopt(this)
  }
}

const lifecycle = workloadLifecycle<Deployment, DeploymentArgs>({
  name: "Deployment",
  wrapKey: "deployment",
  Managed: ManagedDeployment,
  objects: builtInObjects(apps.v1, "Deployment"),
})
