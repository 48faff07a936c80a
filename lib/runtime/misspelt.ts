// The misspelt fields that a workload has warned of, so that `render` does not warn of them again.
import { perRun } from "./registry"

/** Those of this run, each as `fieldIn` gives it. */
export const misspelt = perRun(() => new Set<string>())

/** The object and the field of a message such as `Job "a": spec: unknown field "b"`, whatever the path between. */
export function fieldIn(message: string): string {
  return message.replace(/^(\w+ "(?:[^"\\]|\\.)*"): .*?unknown field ("(?:[^"\\]|\\.)*").*/s, "$1 $2")
}
