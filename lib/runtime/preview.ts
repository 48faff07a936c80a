// What a preview cannot show: resources whose URN depends on a value that it does not know.
import { log } from "@pulumi/pulumi"
import { perRun } from "./registry"

const state = perRun(() => ({ leftOut: new Set<string>(), placeholders: 0 }))

/** Warns that the preview lacks something. What is left out for one cause shares one warning. */
export function leaveOut(what: string): void {
  const { leftOut } = state()
  if (leftOut.size === 0) {
    setImmediate(() => {
      log.warn(`This preview leaves out what cannot be named until the update: ${[...leftOut].join(", ")}`)
      leftOut.clear()
    })
  }
  leftOut.add(what)
}

/** A Pulumi name for a resource that a function must return though its real name is unknown. */
export function placeholderName(): string {
  return `[unknown ${++state().placeholders}]`
}
