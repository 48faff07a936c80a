// What a Namespace hands down to what is made in it.
import type { Resource } from "@pulumi/pulumi"
import type { Hardening, HardeningSwitches } from "../native"
import { mergeHardening } from "../native"
import { messageOf, refusal } from "./errors"
import { hasInputs, isOpaque, peel } from "./inputs"
import type { Pending } from "./settled"
import { Settled } from "./settled"

/** A namespace's hardening and its default deny. */
export interface Guard {
  switches?: HardeningSwitches
  /** A cluster's safe defaults do not reach the pods of others. */
  forPatches?: HardeningSwitches
  defaultDeny?: Resource
}

const byNamespace = new WeakMap<object, Guard | Promise<Guard>>()

/** Validates a Namespace's `hardening` at once, since it decides which resources exist. */
export function switchesOf(about: string, args: { hardening?: Hardening }): HardeningSwitches | undefined {
  const own = args.hardening
  if (hasInputs(own) || isOpaque(own))
    throw refusal(`${about}: hardening: expected plain data, not an Input; it decides which resources exist`)
  try {
    const switches = mergeHardening({
      own,
      beside: Object.fromEntries(Object.keys(args).map(key => [key, true])),
    })
    return own === undefined ? undefined : switches
  } catch (error) {
    throw refusal(`${about}: ${messageOf(error)}`)
  }
}

/** Records what `namespace` hands down. */
export function handDown(namespace: object, guard: Guard | Promise<Guard>): void {
  byNamespace.set(namespace, guard)
}

/** A name or a plain resource has no guard. */
async function fromGuard<T>(namespace: unknown, read: (guard: Guard) => T): Promise<T> {
  const guard = byNamespace.get((await peel(namespace)).value as object) ?? {}
  return read(guard instanceof Promise ? await guard : guard)
}

/** What a `namespace` argument hands down to a policy. */
export function inheritedHardening(namespace: unknown): Pending<HardeningSwitches | undefined> {
  return fromGuard(namespace, ({ switches }) => new Settled(switches))
}

/** What it hands down to pods. They depend on its default deny, so that none starts unguarded. */
export function podHardening(namespace: unknown, isPatch: boolean): Pending<HardeningSwitches | undefined> {
  return fromGuard(
    namespace,
    ({ switches, forPatches, defaultDeny }) =>
      new Settled(isPatch ? forPatches : switches, false, defaultDeny && new Set([defaultDeny])),
  )
}

/** The policy of its safe defaults, if it has one. */
export function defaultDenyOf(namespace: unknown): Promise<Resource | undefined> {
  return fromGuard(namespace, ({ defaultDeny }) => defaultDeny)
}
