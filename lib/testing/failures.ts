// A failed Output is a rejection that nothing handles, which a test runner counts against its whole run.
// So while programs run, their stray errors go to them, and all others to the listeners that were there.
import { AsyncLocalStorage } from "node:async_hooks"
import type { EventEmitter } from "node:events"

type Listener = (error: unknown, ...rest: unknown[]) => void

const EVENTS = ["unhandledRejection", "uncaughtException"]

/** Receives the failures of the program whose code is running. */
export const programs = new AsyncLocalStorage<(error: unknown) => void>()

let running = 0
let restorers: (() => void)[] = []

function intercept(event: string): () => void {
  const emitter = process as EventEmitter
  const displaced = emitter.listeners(event) as Listener[]
  const route: Listener = (error, ...rest) => {
    const fail = programs.getStore()
    if (fail) fail(error)
    else if (displaced.length === 0) throw error
    else for (const listener of displaced) listener(error, ...rest)
  }
  emitter.removeAllListeners(event).on(event, route)
  return () => {
    emitter.off(event, route)
    for (const listener of displaced) emitter.on(event, listener)
  }
}

/** Routes stray errors until the function that it returns is called. */
export function interceptFailures(): () => void {
  if (running++ === 0) restorers = EVENTS.map(intercept)
  return () => {
    if (--running === 0) for (const restore of restorers) restore()
  }
}
