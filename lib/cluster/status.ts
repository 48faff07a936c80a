// The status of objects, as it changes.

import type { Input } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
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
 * Reports the status of objects: once at the start, and then 200 ms after each change. A slow reader skips to the
 * latest report. It runs until the loop is left or the signal aborts.
 *
 * `entities` are components, entities or manifests. Deployments, StatefulSets, Services, PersistentVolumeClaims,
 * Gateways and Certificates are reported, and other kinds are left out.
 *
 * The user needs `list` and `watch` on each kind. A role that names objects is enough if only one object of a kind is
 * watched in its namespace.
 *
 * A failure before the first report ends the watch. After that it lists again whenever the server ends a watch,
 * answers 410 or restarts, and fails only after `outageSeconds`.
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
  const site = CallSite.here()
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
        throw site.blame(error)
      }
    },
    return: stop,
  }
}

/**
 * Resolves once every Deployment, StatefulSet and DaemonSet is rolled out, as `kubectl rollout status` decides it, and
 * every other object that `watchStatus` reports is `ok` for its latest spec. It needs the same rights as that.
 *
 * - An object that is missing or in error may recover, so the wait goes on. After `timeoutSeconds` it rejects with the
 *   code `TIMED_OUT`, and names what is not ready.
 * - It rejects at once, with the same code, when a Deployment exceeds its `progressDeadlineSeconds`.
 * - Like kubectl, it does not wait for the surplus pods of a scale-down to end.
 * - Under the update strategy `OnDelete`, for which kubectl has no answer, it waits until all pods are ready, whichever
 *   revision they run.
 * - It refuses a Job, a Pod or a ReplicaSet, for which it has no rule. Kinds that are ready at once, such as a
 *   ConfigMap, are left out.
 *
 * @returns The last report. As with `watchStatus`, it lists no DaemonSets.
 */
export function waitUntilReady(
  cluster: Input<LiveCluster>,
  entities: Entities,
  options?: WaitUntilReadyOptions,
): Promise<StatusReport> {
  return CallSite.follow(async () => {
    const args = await resolveNow<Resolved>("waitUntilReady", { cluster, entities }, options)
    return native.waitUntilReady(args.cluster, args.entities, options)
  })
}
