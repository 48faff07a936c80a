// Measures what goes to an API server, in place and without serialising it. Rust says what is too large.
import { log } from "@pulumi/pulumi"
import { sizeWarning } from "../native"
import { isWrapped, settle } from "./inputs"

type Values = Record<string, unknown>

function warnings(...measure: Parameters<typeof sizeWarning>): string[] {
  const warning = measure[1] > 0 && sizeWarning(...measure)
  return warning ? [warning] : []
}

function bytesOf(text: unknown, encoding?: "base64"): number {
  return typeof text === "string" ? Buffer.byteLength(text, encoding) : 0
}

/** The length of a binding's result as JSON, less its escapes. */
function jsonBytes(value: unknown): number {
  if (typeof value === "string") return bytesOf(value) + 2
  if (typeof value !== "object" || value === null) return String(value).length
  let bytes = 1
  if (Array.isArray(value)) for (const item of value) bytes += jsonBytes(item) + 1
  else for (const key in value) bytes += key.length + jsonBytes((value as Values)[key]) + 4
  return Math.max(bytes, 2)
}

/** Warns of a `spec` that is too large. */
export function specWarnings(spec: object): string[] {
  return warnings("spec", jsonBytes(spec))
}

/** Warns of a `metadata` whose annotations are too large. */
export function annotationWarnings(metadata: object): string[] {
  const { annotations } = metadata as { annotations?: Values }
  let bytes = 0
  for (const key in annotations) bytes += key.length + bytesOf(annotations[key])
  return warnings("annotations", bytes)
}

function isPending(values: unknown): boolean {
  return isWrapped(values) || Object.values(values ?? {}).some(isWrapped)
}

/** Warns of a ConfigMap's or a Secret's values, given as text and in base64. Only Inputs are waited for. */
export function warnOfLargeData(about: string, text: unknown, encoded: unknown): void {
  const warn = ([text, encoded]: unknown[]): void => {
    const [plain, binary] = [Object(text), Object(encoded)] as [Values, Values]
    let bytes = 0
    for (const key in plain) bytes += bytesOf(plain[key])
    // In a Secret, text replaces the encoded value of its key.
    for (const key in binary) if (typeof plain[key] !== "string") bytes += bytesOf(binary[key], "base64")
    for (const warning of warnings("data", bytes)) log.warn(`${about}: ${warning}`)
  }
  if (isPending(text) || isPending(encoded)) {
    // The resource itself reports an Input that fails.
    settle([text, encoded], { partial: true }).then(
      ({ value }) => warn(value),
      () => {},
    )
  } else warn([text, encoded])
}
