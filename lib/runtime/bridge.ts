// The one way from Inputs into Rust.
import type { Resource } from "@pulumi/pulumi"
import type { ErrorCode } from "../native"
import { messageOf, refusal } from "./errors"
import type { SettleOptions } from "./inputs"
import { settle } from "./inputs"
import type { Pending } from "./settled"

/** How a call crosses. */
export interface CrossOptions extends Pick<SettleOptions, "refer" | "keepUndefined"> {
  /** What is being built, such as `Service "web"`, for the front of an error. */
  about?: string
}

/** A binding's request with an Input allowed anywhere. The keys are checked here, and the values by Rust. */
export type Request<T> = { [Key in keyof T]: unknown } | Pending<unknown>

function refuseResource(_resource: Resource, key: string): never {
  throw refusal(`${key}: expected plain data, not a Pulumi resource; pass one of its properties`)
}

/** Rust quotes names and addresses in its errors, and cannot know which of them Pulumi holds secret. */
function redact(message: string, secrets: string[]): string {
  const haystack = JSON.stringify(secrets).toLowerCase()
  return message.replace(/"((?:[^"\\]|\\.)+)"/g, (quoted, text: string) =>
    haystack.includes(text.toLowerCase()) ? "[secret]" : quoted,
  )
}

/**
 * Resolves `request`, replaces each resource in it by a reference, and calls `binding` with it.
 * The result is as secret and as dependent as the request, and unknown if any part of that is.
 */
export async function cross<T, R>(
  binding: (request: T) => R,
  request: Request<T>,
  { about, refer = refuseResource, keepUndefined }: CrossOptions = {},
): Pending<R> {
  const secrets: string[] = []
  const explain = (error: unknown): Error => {
    const message = secrets.length > 0 ? redact(messageOf(error), secrets) : messageOf(error)
    return refusal(about ? `${about}: ${message}` : message, (error as { code?: ErrorCode }).code)
  }
  const resolved = await settle(request, { refer, keepUndefined, onSecret: text => secrets.push(text) })
  try {
    return resolved.map(value => binding(value as T))
  } catch (error) {
    throw explain(error)
  }
}
