// Crossing with resources that must come back as the very same objects.
import type { Resource } from "@pulumi/pulumi"
import type { Request } from "../runtime/bridge"
import { cross } from "../runtime/bridge"
import type { Pending } from "../runtime/settled"

function putBack(value: unknown, slots: Resource[]): unknown {
  if (typeof value !== "object" || value === null) return value
  if (Array.isArray(value)) return value.map(item => putBack(item, slots))
  const resource = "$slot" in value && typeof value.$slot === "number" && slots[value.$slot]
  return resource || Object.fromEntries(Object.entries(value).map(([key, it]) => [key, putBack(it, slots)]))
}

/** `cross`, with a slot for each resource in the request. Nothing of a resource is read or waited for. */
export async function crossWithSlots<Result, T>(
  binding: (request: T) => unknown,
  request: Request<T>,
  about: string,
): Pending<Result> {
  const slots: Resource[] = []
  const result = await cross(binding, request, { about, refer: it => ({ $slot: slots.push(it) - 1 }) })
  return result.map(value => putBack(value, slots) as Result)
}
