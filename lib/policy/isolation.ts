// Which pods the program's own policies isolate. A route asks, since to allow something also isolates.
//
// Nothing is read of a policy until something asks.
import type { LabelledPods } from "../native"
import { isolatingArguments } from "../native"
import { keepsRunning } from "../runtime/component"
import { chain, dig, settle } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { clusterFacts } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Policy } from "./manifest"

/** Marks the arguments of a policy that counts on others to isolate its pods. */
export const ONLY_OPENS = Symbol("only opens")

/** One direction of some pods' traffic. */
export type Side = { clusterId: string; pods: LabelledPods; direction: "ingress" | "egress" }

const run = perRun(() => ({ policies: [] as Policy[], watchers: [] as ((policy: Policy) => void)[] }))
const places = new WeakMap<Policy, Promise<string | undefined>>()

/** Records a policy of the program. */
export function notePolicy(policy: Policy): Policy {
  if (ONLY_OPENS in policy.args) return policy
  run().policies.push(policy)
  for (const watch of run().watchers) watch(policy)
  return policy
}

async function placeOf({ args, cluster }: Policy): Promise<string | undefined> {
  const namespace = chain(dig(args.metadata, "namespace"), own => own ?? namespaceNameOf(args.namespace))
  const parts = await settle([dig(clusterFacts(cluster, "id"), "id"), namespace])
  return parts.known ? parts.value.join() : undefined
}

async function isolates(policy: Policy, { clusterId, pods, direction }: Side): Promise<boolean> {
  if (!places.has(policy)) places.set(policy, placeOf(policy))
  if ((await places.get(policy)) !== [clusterId, pods.namespace].join()) return false
  const selector = await settle(policy.args.selector)
  if (!selector.known) return false
  const keys = isolatingArguments({
    selector: selector.value,
    labels: pods.labels,
    isIngress: direction === "ingress",
  })
  const given = await Promise.all(keys.map(key => dig(policy.args, key)))
  return given.some(({ known, value }) => known && (Array.isArray(value) ? value.length > 0 : value))
}

/** A policy with wrong arguments reports them itself. */
const surelyIsolates = (policy: Policy, side: Side): Promise<boolean> =>
  isolates(policy, side).catch(() => false)

/** Whether a policy that the program has made so far isolates the pods. */
export async function isIsolated(side: Side): Promise<boolean> {
  return (await Promise.all(run().policies.map(policy => surelyIsolates(policy, side)))).includes(true)
}

/** Runs `action` once if a policy isolates the pods, whether the program makes it before or after this call. */
export function onceIsolated(side: Side, action: () => void): void {
  let isDone = false
  const watch = (policy: Policy): void =>
    void keepsRunning(
      surelyIsolates(policy, side).then(does => {
        if (!does || isDone) return
        isDone = true
        action()
      }),
    ).then()
  run().watchers.push(watch)
  for (const policy of run().policies) watch(policy)
}
