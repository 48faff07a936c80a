// A workload's HorizontalPodAutoscaler and PodDisruptionBudget.
import { log, runtime } from "@pulumi/pulumi"
import type { Additions } from "../core/lifecycle"
import { AUTOSCALED, autoscalerSpec, budgetSpec, handOverReplicas } from "../native"
import { podsOf } from "../policy/pods"
import { cross } from "../runtime/bridge"
import { peel } from "../runtime/inputs"
import { nameOf } from "../runtime/live"
import type { Pending } from "../runtime/settled"
import type { Companions, WorkloadDraft } from "./companions"
import type { Standing } from "./standing"

/** A preview takes an unknown for a yes. */
async function isOn(option: unknown): Promise<boolean> {
  return Boolean((await peel(option)).value)
}

/** Registers the autoscaler, if one is asked for. */
export async function impliedAutoscaler(companions: Companions): Promise<unknown> {
  const { args, about, self } = companions.draft
  if (!(await isOn(args.autoscale))) return
  const request = { kind: companions.kind, name: nameOf(await self()), autoscale: args.autoscale }
  return companions.register("HorizontalPodAutoscaler", { spec: cross(autoscalerSpec, request, { about }) })
}

/** Registers the budget, if one is asked for. */
export async function impliedBudget(companions: Companions): Promise<unknown> {
  const { args, about, self } = companions.draft
  if (!(await isOn(args.disruptionBudget))) return
  const request = { budget: args.disruptionBudget, selector: podsOf(await self())?.selector }
  return companions.register("PodDisruptionBudget", { spec: cross(budgetSpec, request, { about }) })
}

/** Whether `replicas` belong to an autoscaler of ours, or have done. */
export function involvesAutoscaler({ args }: WorkloadDraft, { live }: Standing): boolean {
  return Boolean(args.autoscale || live?.metadata.annotations?.[AUTOSCALED])
}

/**
 * Server-side apply would reset `replicas` to 1 when its only manager stops sending it. For an ignored field the
 * provider sends the live value instead, or nothing once the autoscaler has written it.
 */
export async function replicaAdditions(
  { args, about, opts }: WorkloadDraft,
  { live }: Standing,
  spec: Pending<object> | undefined,
): Promise<Additions> {
  const replicas = (await peel((args as { replicas?: unknown }).replicas)).value
  const isAutoscaled = await isOn(args.autoscale)
  const running = (live?.spec as { replicas?: number } | undefined)?.replicas
  const changesReplicas = (replicas ?? running) !== running && !opts?.ignoreChanges?.includes("spec.replicas")
  const { marks, warnings } = handOverReplicas({ isAutoscaled, changesReplicas, live })
  for (const warning of warnings) log.warn(`${about}: ${warning}`)
  // Pulumi refuses to ignore a part of what it does not know.
  const ignores = isAutoscaled && (!runtime.isDryRun() || (await spec)?.known)
  return { marks: [marks], options: { ignoreChanges: ignores ? ["spec.replicas"] : undefined } }
}
