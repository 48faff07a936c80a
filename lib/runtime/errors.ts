import type { ErrorCode } from "../native"

/** An error like those of the addon: it has a `code`. */
export function refusal(message: string, code: ErrorCode = "INVALID_ARGUMENT"): Error {
  return Object.assign(new Error(message), { code })
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
