// Runs one program against an engine, apart from every other in the process.
import { AsyncLocalStorage } from "node:async_hooks"
import { runtime } from "@pulumi/pulumi"
import { Activity } from "./activity"
import type { Engine } from "./engine"

// The Automation API runs inline programs with these two, which the SDK does not declare.
const { waitForRPCs } = runtime as unknown as { waitForRPCs(): Promise<void> }
const {
  withLocalStorage,
}: { withLocalStorage<T>(callback: () => T): T } = require("@pulumi/pulumi/runtime/state")

/** Receives the failures of the program whose code is running. */
const programs = new AsyncLocalStorage<(error: unknown) => void>()

let running = 0
let displaced: NodeJS.UnhandledRejectionListener[] = []

/**
 * A failed Output is a rejection that nothing handles, which a test runner counts against the whole run.
 * So while programs run, theirs go to them, and all others to the listeners that were there.
 */
function routeRejection(error: unknown, promise: Promise<unknown>): void {
  const fail = programs.getStore()
  if (fail) fail(error)
  else if (displaced.length === 0) throw error
  else for (const listener of displaced) listener(error, promise)
}

function interceptRejections(): () => void {
  if (running++ === 0) {
    displaced = process.listeners("unhandledRejection")
    process.removeAllListeners("unhandledRejection").on("unhandledRejection", routeRejection)
  }
  return () => {
    if (--running > 0) return
    process.off("unhandledRejection", routeRejection)
    for (const listener of displaced) process.on("unhandledRejection", listener)
  }
}

async function execute<T>(program: () => Promise<T>, engine: Engine): Promise<T> {
  await engine.attach()
  let result: T | undefined
  await runtime.runInPulumiStack(async () => {
    result = await program()
  })
  return result as T
}

/** Runs `program` until it has nothing left to do, and rejects with its first failure. */
export async function run<T>(program: () => Promise<T>, engine: Engine, timeoutSeconds: number): Promise<T> {
  const failures: unknown[] = []
  let fail!: (error: unknown) => void
  const failed = new Promise<void>(resolve => {
    fail = error => {
      failures.push(error)
      resolve()
    }
  })
  const inRun = withLocalStorage(() => programs.run(fail, () => AsyncLocalStorage.snapshot()))
  const activity = new Activity(() => programs.getStore() === fail)
  const restoreListeners = interceptRejections()

  const deadline = new AbortController()
  const timer = setTimeout(() => {
    fail(
      new Error(
        `The program has not finished after ${timeoutSeconds} s. Does it await an unknown Output, or leave a timer running?`,
      ),
    )
    deadline.abort()
  }, timeoutSeconds * 1000)

  try {
    const result = await Promise.race([inRun(() => execute(program, engine)).catch(fail), failed])
    // What is still running may register more, and what is registered may wait for more.
    await activity.idle(deadline.signal)
    await Promise.race([inRun(waitForRPCs), failed])
    await activity.idle(deadline.signal)
    if (failures.length > 0) throw failures[0]
    return result as T
  } finally {
    clearTimeout(timer)
    activity.stop()
    restoreListeners()
  }
}
