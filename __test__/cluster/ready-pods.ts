// Stands in for a kubelet as far as status goes: it reports every pod as running and ready. Nothing runs.
import { setTimeout as sleep } from "node:timers/promises"
import type { ControlPlane } from "./control-plane"

/** Reports a pod as running and ready at `podIP`. */
export function markReady(plane: ControlPlane, { metadata, spec }, podIP: string) {
  const containerStatuses = spec.containers.map(({ name, image }) => ({
    name,
    image,
    imageID: image,
    ready: true,
    restartCount: 0,
    state: { running: {} },
  }))
  const conditions = ["PodScheduled", "Initialized", "ContainersReady", "Ready"].map(type => ({
    type,
    status: "True",
  }))
  return plane.request("PATCH", `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/status`, {
    status: { phase: "Running", podIP, podIPs: [{ ip: podIP }], conditions, containerStatuses },
  })
}

/** Marks each new pod ready, on `node` if one is given, until the returned function is called. */
export function keepPodsReady(plane: ControlPlane, node?: string) {
  let [isStopped, count] = [false, 0]
  async function start(pod) {
    const { namespace, name } = pod.metadata
    const binding = { metadata: { name }, target: { name: node } }
    if (node && !pod.spec.nodeName)
      await plane.request("POST", `/api/v1/namespaces/${namespace}/pods/${name}/binding`, binding)
    await markReady(plane, pod, `10.244.0.${(count++ % 250) + 1}`)
  }
  const loop = (async () => {
    while (!isStopped) {
      const { items } = await plane.request("GET", "/api/v1/pods?fieldSelector=status.phase=Pending")
      // A pod may be deleted in between. Any other failure repeats, and the test that waits for it times out.
      for (const pod of items) await start(pod).catch(() => {})
      await sleep(200)
    }
  })()
  return () => {
    isStopped = true
    return loop
  }
}
