// The one way from Inputs into Rust.

import type { Resource } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { ErrorCode } from "../native"
import { messageOf, refusal } from "./errors"
import type { SettleOptions } from "./inputs"
import { settle } from "./inputs"
import type { Pending, Settled } from "./settled"

/** How a call crosses. */
export interface CrossOptions<R> extends Pick<SettleOptions, "refer" | "keepUndefined"> {
  /** What is being built, such as `Service "web"`, for the front of an error. */
  about?: string
  /** What to warn the program of. */
  warningsOf?(result: NoInfer<R>): string[]
}

/** A binding's request with an Input allowed anywhere. The keys are checked here, and the values by Rust. */
export type Request<T> = { [Key in keyof T]: unknown } | Pending<unknown>

/** For a result that lists its own. */
export const warningsOf = ({ warnings = [] }: { warnings?: string[] }): string[] => warnings

function refuseResource(_resource: Resource, key: string): never {
  throw refusal(`${key}: expected plain data, not a Pulumi resource; pass one of its properties`)
}

/** Rust quotes names and addresses in its errors, and cannot know which of them Pulumi holds secret. */
export function redact(message: string, secrets: string[]): string {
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
  { about, refer = refuseResource, keepUndefined, warningsOf }: CrossOptions<R> = {},
): Pending<R> {
  const site = CallSite.here()
  const secrets: string[] = []
  const explain = (text: string): string => `${about ? `${about}: ` : ""}${redact(text, secrets)}`
  const onSecret = (text: string): number => secrets.push(text)
  const resolved = await settle(request, { refer, keepUndefined, plainOnly: true, onSecret })
  try {
    return resolved.map(value => {
      const result = binding(value as T)
      for (const warning of warningsOf?.(result) ?? []) log.warn(explain(warning))
      return result
    })
  } catch (error) {
    throw site.blame(refusal(explain(messageOf(error)), (error as { code?: ErrorCode }).code))
  }
}

/**
 * One call with several questions. Each answer is as secret and as dependent as the question of its key, and
 * unknown if that is, whatever the others are.
 */
export async function crossApart<T, R, Key extends keyof T & keyof R>(
  binding: (request: T) => R,
  common: Partial<Record<keyof T, unknown>>,
  questions: Record<Key, unknown>,
  about: string,
): Promise<{ [Each in Key]: Settled<NonNullable<R[Each]>> }> {
  const keys = Object.keys(questions) as Key[]
  const settled = await Promise.all(keys.map(key => settle<unknown>(questions[key], { plainOnly: true })))
  const known = Object.fromEntries(settled.flatMap((it, index) => (it.known ? [[keys[index], it]] : [])))
  const { value } = await cross(binding, { ...common, ...known }, { about })
  return Object.fromEntries(
    settled.map((it, index) => [keys[index], it.map(() => value[keys[index] as Key])]),
  )
}
