// The values that a chart is installed with.
import { asset, Resource } from "@pulumi/pulumi"
import type { ChartValuesRequest, ErrorCode, JsonPatchOperation } from "../native"
import { chartValues } from "../native"
import { messageOf, refusal } from "../runtime/errors"
import { compute, dig, isWrapped, snapshot } from "../runtime/inputs"
import type { Pending } from "../runtime/settled"
import { Slots } from "../runtime/slots"
import type { ChartArgs } from "./arguments"

type Values = Record<string, unknown>

/** `pulumi.output` copies an asset into a plain object, which is still one by its mark. */
function isKeptWhole(value: object): boolean {
  return [isWrapped, Resource.isInstance, asset.Asset.isInstance, asset.Archive.isInstance].some(is =>
    is(value),
  )
}

function resolve(about: string, request: unknown): Values {
  const slots = new Slots()
  const encode = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value
    if (isKeptWhole(value)) return slots.hold(value)
    if (Array.isArray(value)) return value.map(encode)
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return slots.hold(value)
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, encode(member)]))
  }
  try {
    // The snapshot refuses a cycle, which `encode` would never leave.
    return slots.restore(chartValues(encode(snapshot(request)) as ChartValuesRequest))
  } catch (cause) {
    throw Object.assign(refusal(`${about}: ${messageOf(cause)}`, (cause as { code?: ErrorCode }).code), {
      cause,
    })
  }
}

/**
 * Merges `values` over `chartValues`, then applies `patches` in order, and changes none of the three.
 * Objects merge by key, arrays concatenate (Helm itself replaces them), and anything else replaces, `null` included.
 *
 * The patches are JSON Patch operations (RFC 6902), and may copy a million values in all. An error gives the index of
 * the patch, as in `patches[2].path: leads to nothing in the values`. It never shows a value or a path, which may be
 * secret.
 */
export function resolveChartValues(
  chartValues: Record<string, unknown>,
  values: Record<string, unknown>,
  patches: JsonPatchOperation[],
): Record<string, unknown> {
  return resolve("Chart values", { chartValues, values, patches })
}

/** @internal The values of a Chart's arguments. One secret or unknown part makes the whole so. */
export function valuesOf({ values, args }: ChartArgs, about: string): Pending<Values> {
  const request = { chartValues: values, values: dig(args, "values"), patches: dig(args, "patches") }
  return compute(request as unknown, resolved => resolve(about, resolved))
}
