// The two sides of a change, and its review.
import { statSync } from "node:fs"
import type { AnalyzeOptions, Connectivity, ReviewReport, ReviewRequest } from "../native"
import { readPipe, requirePreview, reviewChange } from "../native"
import type { Options } from "./usage"
import { isInteractive } from "./usage"

type Read = (input: string[] | string, side: AnalyzeOptions["side"]) => Connectivity
type Sides = [before: Connectivity, after: Connectivity]

/** Two inputs are one side each, and one alone must have a preview. Anything else throws `usage`. */
export function readChange(inputs: string[], read: Read, usage: string): Sides {
  const [first, second = first, ...more] = inputs
  if (first === undefined || second === undefined || more.length > 0) throw new Error(usage)
  const isAlone = inputs.length === 1
  const text = isAlone && isPipe(first) ? readPipe(first) : undefined
  const before = read(text ?? [first], "before")
  if (isAlone) requirePreview(before, usage)
  return [before, read(text ?? [second], "after")]
}

/** A pipe can be read only once. */
function isPipe(input: string): boolean {
  const stats = input === "-" ? undefined : statSync(input, { throwIfNoEntry: false })
  return input === "-" || (stats !== undefined && !stats.isFile() && !stats.isDirectory())
}

/** Runs the command `review`. */
export function review(operands: string[], read: Read, options: Options): ReviewReport {
  if (options.strict) throw new Error("review takes --fail-on high, medium or low in the place of --strict")
  const inputs = operands.length > 0 || isInteractive() ? operands : ["-"]
  const usage = "review needs <before> and <after>, or what pulumi preview --json --show-sames prints"
  return reviewChange(...readChange(inputs, read, usage), {
    format: options.format as ReviewRequest["format"],
    failOn: options["fail-on"] as ReviewRequest["failOn"],
    ignore: options.ignore,
    input: inputs.at(-1) ?? "-",
    version: require("../../package.json").version,
  })
}
