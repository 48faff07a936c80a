// Workloads of one name get one label, so in one namespace the Service, policy or budget of each finds the pods of both.
//
// Another label would replace a Deployment or run a Job again, so the program is told instead.
import { log } from "@pulumi/pulumi"
import { NAME_LABEL } from "../native"
import { keepsRunning } from "../runtime/component"
import { dig, peel, settle } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import type { WorkloadDraft } from "./companions"

/** A workload that the program creates. */
interface Labelled {
  draft: WorkloadDraft
  /** The labels of its template. One that the program sets there is shared on purpose. */
  given: Pending<unknown>
  labels: Pending<Record<string, string>>
  service: Pending<unknown>
  policy: Pending<unknown>
}

/** Those of one name. Nothing is resolved while there is only the `first`, as is usual. */
interface Namesakes {
  first?: Labelled
  /** By cluster, namespace and label. */
  placed: Map<string, Labelled[]>
}

const byName = perRun(() => new Map<string, Namesakes>())

/** Notes a workload whose label follows `name`, and warns if another's pods have that label too. */
export function noteLabel(name: string, workload: Labelled): void {
  const namesakes = byName().get(name)
  if (!namesakes) return void byName().set(name, { first: workload, placed: new Map() })
  // The workload itself reports an Input that fails.
  for (const each of [namesakes.first, workload])
    if (each) keepsRunning(place(each, namesakes).catch(() => {}))
  namesakes.first = undefined
}

async function place(workload: Labelled, { placed }: Namesakes): Promise<void> {
  const { cluster, namespace } = workload.draft
  const site = await settle([dig(cluster, "id"), namespaceNameOf(namespace), workload.labels])
  if (!site.known) return
  const key = JSON.stringify(site.value)
  const others = placed.get(key) ?? []
  placed.set(key, [...others, workload])
  for (const other of others) await Promise.all([warnOfReach(other, workload), warnOfReach(workload, other)])
}

async function warnOfReach({ draft, service, policy }: Labelled, other: Labelled): Promise<void> {
  if ((await dig(other.given, NAME_LABEL)).value) return
  const { args, about } = draft
  const selecting = [
    ["Service", service, [dig(args.service, "selector"), dig(args.args, "service", "selector")]],
    ["NetworkPolicy", policy, [dig(args.networkPolicy, "selector")]],
    ["PodDisruptionBudget", peel(args.disruptionBudget), [dig(args, "selector")]],
  ] as const
  for (const [kind, made, selectors] of selecting) {
    const [object, ...own] = await Promise.all([made, ...selectors])
    if (!object.known || !object.value || own.some(it => it.value)) continue
    log.warn(
      `${about}: its ${kind} also selects the pods of ${other.draft.about}, which have the same label ${NAME_LABEL}; ` +
        "give one of them another Pulumi name, or set that label in its template",
    )
  }
}
