import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type {
  ExistingArgs,
  ExternalResourceArgs,
  ScopedResourceArgs,
  WrappedResourceArgs,
} from "../core/common"
import type { Draft, Survey } from "../core/lifecycle"
import { ownFields } from "../core/lifecycle"
import { instantiate, NamespacedLifecycle } from "../core/namespaced"
import { entityOf, NamespacedResource } from "../core/resource"
import type { ClaimPlan, Cluster, Exact, NamespacedResourceEntity } from "../native"
import { planClaim } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { mayBeTransformed } from "../runtime/component"
import { rowOf } from "../runtime/kinds"
import { lookUp } from "../runtime/naming"
import type { Pending } from "../runtime/settled"

/**
 * The arguments of `PersistentVolumeClaim.create` and `patch`: the fields of its spec, and `size`.
 *
 * `accessModes` defaults to `ReadWriteOnce`. Kubernetes cannot change it in place, so an update reads the live
 * claim first:
 *
 * - A new claim gets the modes that you ask for. If `ReadWriteOnce` is among them, it is listed twice, as
 *   `@highstate/k8s` lists it.
 * - A live claim keeps its list if that has the same modes in any order, or those and the `ReadWriteOnce` that
 *   `@highstate/k8s` and version 0.1.0 added. If such a claim is not bound, a warning says how to create it anew.
 * - Any other change replaces the claim, after a warning.
 * - If the claim cannot be read, or a transform may have given it another name, a list without `ReadWriteOnce` is
 *   only used for a new claim, and one that is in the stack keeps its modes.
 *
 * `render` and mocks have no cluster to read. They show the added `ReadWriteOnce`, with a warning.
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

/**
 * A PersistentVolumeClaim.
 *
 * **Compared with `@highstate/k8s`.** `ReadWriteOncePod` now works. A patch no longer sends `100Mi` and
 * `ReadWriteOnce`, and may show as replaced.
 */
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

/** Absent unless the claim is written. */
type Plan = Pending<ClaimPlan> | undefined

async function findClaim({ self }: Draft<unknown>, surveying: Promise<Survey>): Promise<object> {
  const survey = await surveying
  const seen = await lookUp(survey, survey.target)
  if (!seen || seen.found) return { live: seen?.found }
  return { isAbsent: !survey.ignoreChanges && !(await mayBeTransformed(await self())) }
}

async function planOf(draft: Draft<PersistentVolumeClaimArgs>): Pending<ClaimPlan> {
  const { args, mode, about, opts, survey } = draft
  const request = {
    claim: { args: ownFields(args), patch: mode === "patch" },
    isDeployed: Boolean(survey),
    isAbsent: false,
    ignoreChanges: opts?.ignoreChanges,
    ...(survey && mode === "create" && (await findClaim(draft, survey))),
  }
  return cross(planClaim, request, { about, warningsOf })
}

const lifecycle = new NamespacedLifecycle<PersistentVolumeClaim, PersistentVolumeClaimArgs, Plan>({
  name: "PersistentVolumeClaim",
  construct: parts =>
    instantiate<PersistentVolumeClaim>(PersistentVolumeClaim, parts, {
      spec: parts.live("spec"),
      status: parts.live("status"),
    }),
  implied: draft => (draft.mode === "create" || draft.mode === "patch" ? planOf(draft) : undefined),
  body: (_draft, plan) => ({ spec: plan?.then(it => it.member("spec")) }),
  async additions({ args }, _survey, plan) {
    const keepsModes = args.accessModes && (await plan)?.member("keepsModes").value === true
    return keepsModes ? { options: { ignoreChanges: ["spec.accessModes"] } } : {}
  },
})

/** The name of a workload's claim at `index`: `db-data`, then `db-data-1` and so on. */
export function getAutoVolumeName(workloadName: string, index: number): string {
  return index === 0 ? `${workloadName}-data` : `${workloadName}-data-${index}`
}
