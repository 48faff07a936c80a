// A bundle's environments feed six rules. Each is given only the part that it reads, so that a secret or an
// unknown in one does not spread to the others.
import { peel, reshape, within } from "../runtime/inputs"
import type { Pending } from "../runtime/settled"

type Members = Record<string, unknown>

/** The `environment` pair of a bundle's arguments. */
export type Environments = { environment?: unknown; environments?: unknown }

/** A record with each value peeled and changed, unless that is unknown. */
export function eachValue(record: unknown, change: (value: unknown) => unknown): Pending<unknown> {
  const one = async (value: unknown): Pending<unknown> => (await peel(value)).map(change)
  return within(record, members =>
    Object.fromEntries(Object.entries(members).map(([key, value]) => [key, one(value)])),
  )
}

/** Both members of the pair, with each environment cut down by `cut`. */
export function partOf(pair: Environments, cut: (environment: Members) => Members): Required<Environments> {
  const one = (environment: unknown): Pending<unknown> => within(environment, cut)
  return {
    environment: one(pair.environment),
    environments: reshape(pair.environments as unknown[], list =>
      Array.isArray(list) ? list.map(one) : list,
    ),
  }
}
