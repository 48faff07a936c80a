// The hardening that a Namespace hands down to what is made in it.
import type { Hardening, HardeningSwitches } from "../native"
import { mergeHardening } from "../native"
import { messageOf, refusal } from "./errors"
import { hasInputs, isOpaque, peel } from "./inputs"
import type { Pending } from "./settled"
import { Settled } from "./settled"

const byNamespace = new WeakMap<object, HardeningSwitches>()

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
export function handDown(namespace: object, switches: HardeningSwitches): void {
  byNamespace.set(namespace, switches)
}

/** What a `namespace` argument hands down. A name or a plain resource has nothing. */
export async function inheritedHardening(namespace: unknown): Pending<HardeningSwitches | undefined> {
  return new Settled(byNamespace.get((await peel(namespace)).value as object))
}
