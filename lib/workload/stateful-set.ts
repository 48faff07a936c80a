import type { apps, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { ExistingArgs, ExternalResourceArgs } from "../core/common"
import { entityBehind } from "../core/namespaced"
import type { PersistentVolumeClaim } from "../kinds/persistent-volume-claim"
import type { Service } from "../kinds/service"
import type { Cluster, Exact, NamespacedResourceEntity, WorkloadEntity } from "../native"
import { keepsRunning } from "../runtime/component"
import { dig } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { defineOutputs } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import type { StatefulSetArgs, WrappedWorkloadArgs } from "./arguments"
import { BuiltInWorkload } from "./built-in"
import { readClaims } from "./claims"
import type { WorkloadParts } from "./lifecycle"
import { workloadLifecycle } from "./lifecycle"

/** The arguments of `StatefulSet.createOrPatch` and `createOrGet`. */
export type CreateOrGetStatefulSetArgs = StatefulSetArgs & ExistingArgs<WorkloadEntity>

/** The arguments of `StatefulSet.wrap`. */
export type WrappedStatefulSetArgs = WrappedWorkloadArgs & {
  /** The resource to stand for. */
  statefulSet: Input<apps.v1.StatefulSet>
  /** Its Service. */
  service?: Input<Service>
}

/** The arguments of `StatefulSet.get`. */
export type ExternalStatefulSetArgs = ExternalResourceArgs

type StatefulSetEntity = Exact<Required<WorkloadEntity>> & { spec: types.output.apps.v1.StatefulSetSpec }

/**
 * A StatefulSet with its Service, and the other objects that its arguments ask for. It always has a Service, which
 * is not headless unless `service.clusterIP` is `None` or the containers have no ports.
 */
export abstract class StatefulSet extends BuiltInWorkload<
  types.output.apps.v1.StatefulSetSpec,
  types.output.apps.v1.StatefulSetStatus
> {
  static override readonly apiVersion: string = rowOf("StatefulSet").apiVersion
  static override readonly kind: string = "StatefulSet"

  /**
   * The PersistentVolumeClaims of its `volumeClaimTemplates`, by template and then by ordinal. Pulumi always reads
   * them, so they must exist once the StatefulSet is ready. More than 100,000 are refused.
   */
  declare readonly persistentVolumeClaims: Output<PersistentVolumeClaim[]>

  readonly #madeFrom: unknown

  /** @internal */
  protected constructor(parts: WorkloadParts) {
    super(parts)
    this.#madeFrom = entityBehind(parts.args)
    defineOutputs<StatefulSet>(this, { persistentVolumeClaims: keepsRunning(readClaims(this, parts)) })
  }

  /** Its `service` is typed as Highstate requires it, though a set from `get` or `wrap` may have none. */
  override get entity(): Output<StatefulSetEntity> {
    return super.entity as Output<StatefulSetEntity>
  }

  /** @internal Highstate requires a Service here, so that of the entity it was made from stands in. */
  protected override async serviceEntity(): Pending<NamespacedResourceEntity | undefined> {
    const own = await super.serviceEntity()
    return own.value ? own : dig(this.#madeFrom, "service")
  }

  /** Creates the StatefulSet. */
  static create(name: string, args: StatefulSetArgs, opts?: ComponentResourceOptions): StatefulSet {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a StatefulSet that exists, and leaves the others alone. */
  static patch(name: string, args: StatefulSetArgs, opts?: ComponentResourceOptions): StatefulSet {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a StatefulSet that exists. A missing one fails the program. */
  static get(name: string, args: ExternalStatefulSetArgs, opts?: ComponentResourceOptions): StatefulSet {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedStatefulSetArgs, opts?: ComponentResourceOptions): StatefulSet {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` StatefulSet, or creates one if there is none. */
  static createOrPatch(
    name: string,
    args: CreateOrGetStatefulSetArgs,
    opts?: ComponentResourceOptions,
  ): StatefulSet {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` StatefulSet, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetStatefulSetArgs,
    opts?: ComponentResourceOptions,
  ): Promise<StatefulSet> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the StatefulSet of an entity, once for each program. */
  static for(entity: WorkloadEntity, cluster: Input<Cluster>): StatefulSet {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<WorkloadEntity>, cluster: Input<Cluster>): Promise<StatefulSet> {
    return lifecycle.forAsync(entity, cluster)
  }
}

/** @internal */
export const lifecycle = workloadLifecycle<StatefulSet, StatefulSetArgs>("StatefulSet", StatefulSet)
