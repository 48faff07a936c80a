// For a rule that rearranges values without reading them: each Output or resource crosses as
// `{ $slot: n }`, and is put back wherever the result has that slot.
import { Resource } from "@pulumi/pulumi"
import { safeName } from "../native"
import { cross } from "./bridge"
import { isWrapped, peel, settle, snapshot } from "./inputs"
import { kindOf, nameOf } from "./live"
import { Settled, toOutput } from "./settled"

/** A slot in a result. With `safeName`, it stands for the safe form of the name that it holds. */
interface Slot {
  $slot: number
  safeName?: boolean
}

/**
 * Calls `binding` at once, with no Input resolved. A resource is kept whole, or with `refer` crosses as a
 * reference whose name comes back as an Output.
 */
export function withSlots<T, R>(binding: (request: T) => unknown, request: unknown, refer = false): R {
  const slots = new Map<object, number>()
  const encoded = snapshot(request, value => {
    const isResource = Resource.isInstance(value)
    if (!isResource && !isWrapped(value)) return value
    if (!slots.has(value)) slots.set(value, slots.size)
    const slot = { $slot: slots.get(value) }
    return isResource && refer ? { $ref: kindOf(value), name: slot } : slot
  })

  const held = [...slots.keys()]
  const restore = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value
    if (Array.isArray(value)) return value.map(restore)
    if (!("$slot" in value))
      return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, restore(it)]))
    const slot = value as Slot
    const original = held[slot.$slot]
    if (!refer || !Resource.isInstance(original)) return original
    return toOutput(slot.safeName ? cross(safeName, nameOf(original)) : nameOf(original))
  }
  return restore(binding(encoded as T)) as R
}

/**
 * Resolves the objects and arrays of `source`, and moves what Pulumi tracks down to their leaves. So a
 * rule can merge them, and a secret or an unknown stays just where it was.
 */
export async function spread(source: unknown): Promise<unknown> {
  // This refuses a cycle, which the walk below would never leave.
  await settle(source)
  const open = async (input: Settled<unknown>): Promise<unknown> => {
    const current = await peel(input)
    const { value, known, secret, dependencies } = current
    if (value === undefined || value === null || Resource.isInstance(value)) return value
    if (!known || typeof value !== "object")
      return known && !secret && dependencies.size === 0 ? value : current
    const members = await Promise.all(Object.values(value).map(member => open(current.with(member))))
    return Array.isArray(value)
      ? members
      : Object.fromEntries(Object.keys(value).map((key, index) => [key, members[index]]))
  }
  return open(new Settled(source))
}
