// The status of objects, as it changes.
import type { Input } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { Resource } from "../core/resource"
import type {
  LiveCluster,
  StatusReport,
  WaitUntilReadyOptions,
  WatchedObject,
  WatchStatusOptions,
} from "../native"
import * as native from "../native"
import { resolveNow } from "../runtime/calls"

type Entities = InputArray<WatchedObject | Resource>
type Resolved = { cluster: LiveCluster; entities: WatchedObject[] }

/**
 * Reports how the objects are: at once, and after each change. It lasts through restarts of the API server,
 * until the loop is left or the signal aborts. An object of a kind without a rule is left out.
 */
export function watchStatus(
  cluster: Input<LiveCluster>,
  entities: Entities,
  options?: WatchStatusOptions,
): AsyncIterableIterator<StatusReport> {
  // Not a generator, whose `return` would wait for a `next` that may never end.
  let started: Promise<native.StatusWatch> | undefined
  let isDone = false
  const signal = options?.signal
  const start = async (): Promise<native.StatusWatch> => {
    const args = await resolveNow<Resolved>("watchStatus", { cluster, entities }, options)
    const watch = new native.StatusWatch(args.cluster, args.entities, options)
    signal?.addEventListener?.("abort", close)
    return watch
  }
  const close = async (): Promise<void> => {
    signal?.removeEventListener?.("abort", close)
    await started?.then(
      watch => watch.close(),
      () => {},
    )
  }
  const stop = async (): Promise<IteratorResult<StatusReport>> => {
    isDone = true
    await close()
    return { done: true, value: undefined }
  }
  return {
    [Symbol.asyncIterator]() {
      return this
    },
    async next() {
      if (isDone) return stop()
      started ??= start()
      try {
        const value = await (await started).next({ signal })
        return value ? { done: false, value } : stop()
      } catch (error) {
        await stop()
        throw error
      }
    },
    return: stop,
  }
}

/**
 * Resolves once every object is well, and runs its latest spec. An object in error may
 * yet recover, so it waits until the timeout, whose error says what is not ready.
 */
export async function waitUntilReady(
  cluster: Input<LiveCluster>,
  entities: Entities,
  options?: WaitUntilReadyOptions,
): Promise<StatusReport> {
  const args = await resolveNow<Resolved>("waitUntilReady", { cluster, entities }, options)
  return native.waitUntilReady(args.cluster, args.entities, options)
}
