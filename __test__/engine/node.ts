// Stands in for the cluster's one node. Nothing runs on it.
import { setTimeout as sleep } from "node:timers/promises"
import type { ControlPlane } from "../cluster/control-plane.ts"
import { keepPodsReady } from "../cluster/ready-pods.ts"

/** Reports new pods ready and removes deleted ones, until the returned function is called. */
export function startNode(plane: ControlPlane) {
  // The API server refuses Endpoints with a pod that has no node, and the provider waits for a Service's Endpoints.
  const stopPods = keepPodsReady(plane, "node")
  let isStopped = false
  const loop = (async () => {
    while (!isStopped) {
      const { items } = await plane.request("GET", "/api/v1/pods")
      for (const { namespace, name, deletionTimestamp } of items.map(pod => pod.metadata)) {
        if (!deletionTimestamp) continue
        const url = `/api/v1/namespaces/${namespace}/pods/${name}?gracePeriodSeconds=0`
        // It may have gone in between.
        await plane.request("DELETE", url).catch(() => {})
      }
      await sleep(500)
    }
  })()
  return async () => {
    isStopped = true
    await Promise.all([stopPods(), loop])
  }
}
