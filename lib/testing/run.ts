// Runs one program against an engine, apart from every other in the process.
import { AsyncLocalStorage } from "node:async_hooks"
import { log, runtime } from "@pulumi/pulumi"
import { hosting } from "../sdk"
import { Activity, untilIdle } from "./activity"
import type { Engine } from "./engine"
import { interceptFailures, programs } from "./failures"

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
  const { withLocalStorage, waitForRPCs } = hosting()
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
  const release = interceptFailures()

  let isOverdue = false
  const timer = setTimeout(() => {
    isOverdue = true
    fail(
      new Error(
        `The program has not finished after ${timeoutSeconds} s. Does it leave a timer running, or a promise pending?`,
      ),
    )
  }, timeoutSeconds * 1000)
  const finish = (): void => {
    clearTimeout(timer)
    activity.stop()
    release()
  }

  const isBusy = (): boolean => failures.length === 0 && (activity.isRunning || activity.isWaiting)
  const result = await Promise.race([inRun(() => execute(program, engine)).catch(fail), failed])
  // What is still running may register more, and what is registered may wait for more.
  await untilIdle(isBusy)
  await Promise.race([inRun(waitForRPCs), failed])
  await untilIdle(isBusy)
  // In a preview, a promise that is taken from an unknown Output stays pending for good.
  if (activity.hasPendingPromises && failures.length === 0 && !inRun(runtime.isDryRun)) {
    console.warn(
      "render: the program left a promise pending. If resources follow from it, await it in the program.",
    )
  }
  if (inRun(log.hasErrors)) fail(new Error("The program logged an error"))

  // A program that has failed may go on failing, which must not reach the test runner either.
  if (activity.isRunning) void untilIdle(() => activity.isRunning && !isOverdue).then(finish)
  else finish()
  if (failures.length > 0) throw failures[0]
  return result as T
}
