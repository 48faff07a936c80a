// For a rule that rearranges values without reading them: each Output or resource crosses as
// `{ $slot: n }`, and is put back wherever the result has that slot.
import { Resource } from "@pulumi/pulumi"
import { safeName } from "../native"
import type { CrossOptions, Request } from "./bridge"
import { cross } from "./bridge"
import { isWrapped, peel, settle, snapshot } from "./inputs"
import { kindOf, nameOf } from "./live"
import { toOutput } from "./outputs"
import type { Pending } from "./settled"
import { Settled } from "./settled"

/** A slot in a result. With `safeName`, it stands for the safe form of the name that it holds. */
interface Slot {
  $slot: number
  safeName?: boolean
  /** A preview does not know what it holds. */
  unknown?: boolean
}

/** The values that one call keeps on this side. */
export class Slots {
  readonly #indices = new Map<object, number>()

  /** One value always gets one slot, so that a rule can see a repeat. */
  hold(value: object): Slot {
    if (!this.#indices.has(value)) this.#indices.set(value, this.#indices.size)
    const $slot = this.#indices.get(value) as number
    return value instanceof Settled && !value.known ? { $slot, unknown: true } : { $slot }
  }

  /** `result`, with what `fill` makes of the held value in the place of each slot. */
  restore<R>(result: unknown, fill = (held: object, _slot: Slot): unknown => held): R {
    const values = [...this.#indices.keys()]
    const copy = (value: unknown): unknown => {
      if (typeof value !== "object" || value === null) return value
      if (Array.isArray(value)) return value.map(copy)
      const held = values[(value as Slot).$slot]
      if (held) return fill(held, value as Slot)
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member)]))
    }
    return copy(result) as R
  }
}

/**
 * Calls `binding` at once, with no Input resolved. A resource is kept whole, or with `refer` crosses as a
 * reference whose name comes back as an Output.
 */
export function withSlots<T, R>(binding: (request: T) => unknown, request: unknown, refer = false): R {
  const slots = new Slots()
  const encoded = snapshot(request, value => {
    if (!Resource.isInstance(value)) return isWrapped(value) ? slots.hold(value) : value
    return refer ? { $ref: kindOf(value), name: slots.hold(value) } : slots.hold(value)
  })
  return slots.restore(binding(encoded as T), (held, slot) => {
    if (!refer || !Resource.isInstance(held)) return held
    return toOutput(slot.safeName ? cross(safeName, nameOf(held)) : nameOf(held))
  })
}

/** `cross`, after which each resource of the request is in the result as the very object that it was. */
export async function crossWithSlots<Result, T, R>(
  binding: (request: T) => R,
  request: Request<T>,
  options: CrossOptions<R>,
): Pending<Result> {
  const slots = new Slots()
  const refer = (resource: Resource, key: string): object => ({
    ...(options.refer?.(resource, key) as object),
    ...slots.hold(resource),
  })
  return (await cross(binding, request, { ...options, refer })).map(result => slots.restore<Result>(result))
}

/**
 * Resolves the objects and arrays of `source`, and moves what Pulumi tracks down to their leaves. So a
 * rule can merge them, and a secret or an unknown stays just where it was.
 */
export async function spread(source: unknown): Promise<unknown> {
  // This refuses a cycle, which the walk below would never leave, and a Map, which it would empty.
  await settle(source, { plainOnly: true })
  const open = async (input: Settled<unknown>): Promise<unknown> => {
    const current = await peel(input)
    const { value, known, secret, dependencies } = current
    if (value === undefined || value === null) return value
    if (!known || typeof value !== "object" || Resource.isInstance(value))
      return known && !secret && dependencies.size === 0 ? value : current
    const members = await Promise.all(Object.values(value).map(member => open(current.with(member))))
    return Array.isArray(value)
      ? members
      : Object.fromEntries(Object.keys(value).map((key, index) => [key, members[index]]))
  }
  return open(new Settled(source))
}
