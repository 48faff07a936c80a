// A live call's arguments, which may hold Inputs and components.

import type { Input, Resource as PulumiResource } from "@pulumi/pulumi"
import type { ErrorCode, LiveCallOptions } from "../native"
import { redact } from "./bridge"
import { messageOf, refusal } from "./errors"
import { omit, settle } from "./inputs"
import type { Pending } from "./settled"

/** A call's options, each of which but the signal may be an Input. */
export type InputOptions<T> = {
  [Key in keyof T]: Key extends "signal" ? T[Key] : Input<Exclude<T[Key], undefined>>
}

function entityOf(resource: PulumiResource, key: string): unknown {
  const { entity } = resource as { entity?: unknown }
  if (entity) return entity
  throw refusal(`${key}: expected an entity, or a component that has one`)
}

/**
 * Runs `call`, whose error then quotes no secret among `args`. `cross` does the same for a rule. A kubeconfig is left
 * out: its errors quote no credential, and any short name would be found somewhere in its text.
 */
export async function discreetly<T>(args: object, call: () => T | Promise<T>): Promise<T> {
  try {
    return await call()
  } catch (error) {
    const secrets: string[] = []
    const options = omit(args, ["kubeconfig", "cluster", "signal"])
    await settle(options, { partial: true, onSecret: text => secrets.push(text) })
    const message = redact(messageOf(error), secrets)
    throw message === messageOf(error) ? error : refusal(message, (error as { code?: ErrorCode }).code)
  }
}

/** Resolves options and leaves their signal as it is. */
export async function settleOptions<T extends LiveCallOptions>(options: InputOptions<T>): Pending<T> {
  const resolved = await settle(omit(options, ["signal"]))
  return resolved.map(own => ({ ...own, signal: options.signal }) as T)
}

/** Resolves the arguments of a call whose answer is no Output, and so cannot be unknown. */
export async function resolveNow<T>(
  call: string,
  args: Record<keyof T, unknown>,
  options: LiveCallOptions | undefined,
): Promise<T> {
  const resolving = settle(args, { refer: entityOf })
  const signal = options?.signal
  // The timeout does not run yet: an Input may well wait for a whole cluster to be made.
  const { known, value } = await (signal instanceof AbortSignal
    ? unlessAborted(resolving, signal)
    : resolving)
  if (known) return value as T
  throw refusal(`${call}: this preview does not know its arguments yet; call it inside their apply`)
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void =>
      reject(
        Object.assign(refusal("the call was aborted by its signal", "ABORT_ERR"), { name: "AbortError" }),
      )
    signal.addEventListener("abort", abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort))
    if (signal.aborted) abort()
  })
}
