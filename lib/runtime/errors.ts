import { CallSite, withFrames } from "../call-site"
import type { ErrorCode } from "../native"

/** An error like those of the addon: it has a `code`. */
export function refusal(message: string, code: ErrorCode = "INVALID_ARGUMENT"): Error {
  // With no frames of its own, it starts at the program's line, now or when it reaches a site that knows that.
  const error = withFrames(0, () => Object.assign(new Error(message), { code }))
  return CallSite.here().blame(error)
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
