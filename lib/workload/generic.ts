// A workload whose kind is known only once its arguments have resolved.

import type { CustomResourceOptions } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { NamespacedResourceEntity, WorkloadKind } from "../native"
import { genericWorkloadArguments, workloadKind } from "../native"
import { cross } from "../runtime/bridge"
import { keepsRunning } from "../runtime/component"
import type { Source } from "../runtime/inputs"
import { argumentsOf, omit, peel, pick } from "../runtime/inputs"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { spread, withSlots } from "../runtime/slots"
import type { GenericWorkloadArgs } from "./arguments"

type Options = CustomResourceOptions | undefined

interface GenericKind<Workload> {
  create(name: string, args: never, opts: Options): Workload
  patchEntity(name: string, args: never, entity: Source<NamespacedResourceEntity>, opts: Options): Workload
}

type Kinds<Workload> = Promise<Record<WorkloadKind, GenericKind<Workload>>>

/** `Workload.createOrPatchGeneric`. */
export function createOrPatchGeneric<Workload>(
  kinds: Kinds<Workload>,
  name: string,
  args: GenericWorkloadArgs,
  opts: Options,
): Pending<Workload> {
  return keepsRunning(register(kinds, name, argumentsOf(`Workload ${JSON.stringify(name)}`, args), opts))
}

async function register<Workload>(
  kinds: Kinds<Workload>,
  name: string,
  args: GenericWorkloadArgs & { cluster?: unknown },
  opts: Options,
): Pending<Workload> {
  const about = `Workload ${JSON.stringify(name)}`
  const site = CallSite.here()
  const { namespace, cluster, defaultType } = args
  const [existing, own] = await Promise.all([
    peel(args.existing),
    spread({
      ...omit(args, ["namespace", "cluster", "existing"]),
      args: args.args && pick(args.args, "service", "external", "scheduling"),
    }),
  ])
  const kind = await cross(workloadKind, { existing: pick(existing, "kind", "type"), defaultType }, { about })
  if (!kind.known) {
    leaveOut(about)
    return kind.revealed().asUnknown()
  }

  const lifecycle = (await kinds)[kind.value]
  const merged: object = withSlots(genericWorkloadArguments, { kind: kind.value, args: own })
  if (merged instanceof Settled) {
    leaveOut(about)
    return merged.revealed().asUnknown()
  }
  const whole = { ...merged, namespace, cluster } as never
  const entity = existing as Settled<NamespacedResourceEntity>
  return new Settled(
    site.run(() =>
      existing.value ? lifecycle.patchEntity(name, whole, entity, opts) : lifecycle.create(name, whole, opts),
    ),
  )
}
