import { log } from "@pulumi/pulumi"
import { dataWarning } from "../native"
import { settle } from "../runtime/inputs"

/** Warns if a ConfigMap's or a Secret's values, given as text and in base64, are too large. */
export function warnOfLargeData(about: string, text: unknown, encoded: unknown): void {
  if (!text && !encoded) return
  settle({ text, encoded }, { partial: true })
    .then(({ value }) => {
      const warning = dataWarning(value)
      if (warning) log.warn(`${about}: ${warning}`)
    })
    // The resource itself reports an Input that fails.
    .catch(() => {})
}
