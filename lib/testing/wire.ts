// Values as the SDK sends them to the engine.
import { runtime } from "@pulumi/pulumi"

/** An object of wire values. */
export type Wire = Record<string, unknown>

/** What stands for a value that a preview does not know. */
const UNKNOWN = "[unknown]"

/** Marks a wire value as secret. */
export function secretOnWire(value: unknown): Wire {
  return { [runtime.specialSigKey]: runtime.specialSecretSig, value }
}

/** Plain data from a wire value. `onSecret` is given each secret's content, and says what to put there. */
export function decode(
  value: unknown,
  onSecret: (content: unknown) => unknown = content => content,
): unknown {
  if (value === runtime.unknownValue) return UNKNOWN
  if (typeof value !== "object" || value === null) return value
  if (Array.isArray(value)) return value.map(item => decode(item, onSecret))
  if (runtime.isRpcSecret(value)) return onSecret(decode((value as Wire).value))
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, decode(member, onSecret)]))
}

/** Whether there is a secret anywhere in a wire value. */
export function holdsSecret(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false
  return runtime.isRpcSecret(value) || Object.values(value).some(holdsSecret)
}

/** Whether there is an unknown anywhere in a wire value. */
export function holdsUnknown(value: unknown): boolean {
  return typeof value === "object" && value !== null
    ? Object.values(value).some(holdsUnknown)
    : value === runtime.unknownValue
}
