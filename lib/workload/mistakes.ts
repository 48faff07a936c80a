// Warns of what the API server or the kubelet would stumble on later.
//
// This runs beside the manifest and gives it nothing, so it makes nothing secret, unknown or dependent. It reads
// as much as a preview knows.
import type { Resource } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import { createdAs, keysOf } from "../core/data-keys"
import type { Draft } from "../core/lifecycle"
import type { InspectionRequest, SourceFacts, SourceUse, WorkloadKind } from "../native"
import { inspectWorkload, sourceWarnings } from "../native"
import { redact } from "../runtime/bridge"
import { dig, settle } from "../runtime/inputs"
import { chosen, kindOf, namespaceNameOf } from "../runtime/live"
import { fieldIn, misspelt } from "../runtime/misspelt"
import type { Settled } from "../runtime/settled"
import { pulumiNameOf } from "../sdk"
import type { WorkloadArgs } from "./arguments"

type Workload = Pick<Draft<WorkloadArgs>, "args" | "about" | "cluster" | "namespace">

/** `own` is what the rule for the manifest gets as its arguments. That reports an Input which fails. */
export function warnOfMistakes(workload: Workload, own: object, kind?: WorkloadKind): void {
  inspect(workload, own, kind).catch(() => {})
}

async function inspect(workload: Workload, own: object, kind: WorkloadKind | undefined): Promise<void> {
  const secrets: string[] = []
  const warn = (warning: string): unknown => log.warn(`${workload.about}: ${redact(warning, secrets)}`)
  const slots = new Map<Resource, number>()
  const refer = (resource: Resource): object => {
    if (!slots.has(resource)) slots.set(resource, slots.size)
    return { $ref: kindOf(resource), $slot: slots.get(resource) }
  }
  const { value: args } = await settle(own, { partial: true, refer, onSecret: text => secrets.push(text) })
  const { warnings, uses } = inspectWorkload({ kind, args } as InspectionRequest)
  warnings.forEach(warn)
  for (const warning of warnings) misspelt().add(fieldIn(`${workload.about}: ${warning}`))
  if (uses.length === 0) return

  const text = ({ value, secret }: Settled<unknown>): string | undefined => {
    if (typeof value !== "string") return undefined
    if (secret) secrets.push(value)
    return value
  }
  const describe = async (resource: Resource): Promise<SourceFacts> => {
    const [namespace, clusterId, keys] = await Promise.all([
      chosen(resource, "metadata", "namespace"),
      dig(resource, "settledCluster", "id"),
      keysOf(resource),
    ])
    const at = { namespace: text(namespace), clusterId: text(clusterId.revealed()) }
    return { name: pulumiNameOf(resource) ?? "", at, keys }
  }
  const given = [...slots.keys()]
  const described = new Map<Resource, Promise<SourceFacts>>()
  const resolve = async (use: SourceUse) => {
    const found = use.name ? await createdAs(use.kind, use.name) : given.slice(use.slot, Number(use.slot) + 1)
    for (const resource of found) if (!described.has(resource)) described.set(resource, describe(resource))
    return { use, objects: await Promise.all(found.map(it => described.get(it) as Promise<SourceFacts>)) }
  }
  const [moved, namespace, clusterId, resolved] = await Promise.all([
    dig(workload.args.metadata, "namespace"),
    namespaceNameOf(workload.namespace),
    dig(workload.cluster, "id"),
    Promise.all(uses.map(resolve)),
  ])
  const at = { namespace: text(moved.value ? moved : namespace), clusterId: text(clusterId.revealed()) }
  sourceWarnings({ at, uses: resolved }).forEach(warn)
}
