// A workload's object as it runs in the cluster, and what its next spec owes to that.
import type { Resource } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type { Draft, Survey } from "../core/lifecycle"
import type { ObjectMarks, SightedObject, WorkloadKind, WorkloadPlan } from "../native"
import { workloadFirstName, workloadUpdate } from "../native"
import { cross } from "../runtime/bridge"
import { isTransformed } from "../runtime/component"
import type { Dependencies } from "../runtime/dependencies"
import { dig } from "../runtime/inputs"
import { onceCreated } from "../runtime/live"
import { lookUp } from "../runtime/naming"
import type { Settled } from "../runtime/settled"
import { typeOf } from "../sdk"
import type { WorkloadArgs } from "./arguments"

type Workload = Draft<WorkloadArgs> & { survey: Promise<Survey> }

/** What the cluster has of a workload. */
export interface Standing {
  live?: SightedObject
  /** The Pulumi name that its labels and containers follow: the one that it was created under. */
  firstName: string
  marks: ObjectMarks[]
}

/** Reads the workload's object, under whichever name it has. */
export async function standingOf(
  kind: WorkloadKind,
  { name, mode, about, survey }: Workload,
): Promise<Standing> {
  const naming = await survey
  const { at, formerNames, target } = naming
  const seen = await lookUp(naming, target)
  if (at && !seen && formerNames.length > 0) {
    log.warn(`${about}: its object cannot be read, so a rename may change its selector and replace it`)
  }
  const live = seen?.found
  if (mode === "patch") return { live, firstName: name, marks: [] }
  const first = workloadFirstName({ kind, name, formerNames, live })
  if (first.name !== name) await target?.relyOnCluster?.()
  return { live, firstName: first.name, marks: [first.marks] }
}

/** Whether a patch, perhaps another stack's, has written to the object. */
export function hasSeveralWriters({ live }: Standing): boolean {
  const writers = live?.metadata.managedFields ?? []
  return new Set(writers.flatMap(({ manager }) => (manager?.startsWith("pulumi-") ? [manager] : []))).size > 1
}

async function describeSource(source: Resource): Promise<object> {
  const parts = await Promise.all([
    dig(source, "metadata", "name"),
    onceCreated(source, "metadata", "uid"),
    onceCreated(source, "metadata", "creationTimestamp"),
  ])
  const [name, uid, created] = parts.map(({ known, value }) => (known ? value : undefined))
  return { kind: typeOf(source).split(":").at(-1), name, uid, created }
}

/** The spec to send in the place of `spec`. It rolls the pods when a Secret or ConfigMap of theirs is replaced. */
export async function updateOf(
  kind: WorkloadKind,
  { args, mode, about, opts, self, survey }: Draft<WorkloadArgs>,
  { live }: Standing,
  plan: Settled<WorkloadPlan>,
  dependencies: Dependencies,
): Promise<Settled<object>> {
  const sources = [...plan.dependencies].filter(it =>
    /^kubernetes:core\/v1:(Secret|ConfigMap)$/.test(typeOf(it)),
  )
  const request = {
    kind,
    spec: plan.member("spec"),
    mounted: plan.member("mounted"),
    live,
    sources: sources.map(describeSource),
    ownSelector: (args as { selector?: unknown }).selector,
    patch: mode === "patch",
    ignoreChanges: opts?.ignoreChanges,
    isTransformed: isTransformed(await self()),
  }
  const update = await cross(workloadUpdate, request, { about })
  const spec = update.member<object>("spec")
  if (!update.known) return spec
  const { replacedWith, isAdopted, warnings } = update.value
  if (isAdopted) await (await survey)?.target?.relyOnCluster?.()
  // The engine must have shown these before it acts.
  for (const warning of warnings) await log.warn(`${about}: ${warning}`)
  for (const index of replacedWith) dependencies.tied.add(sources[index] as Resource)
  return spec
}
