// Shows that the enforcer has seen every change so far, and that it denies.
//
// It watches namespaces, pods and policies apart, each in order. So the canary changes one of each, after a
// scenario's, and a port opens only once all three have arrived.
import { setTimeout as sleep } from "node:timers/promises"
import type { ControlPlane } from "../cluster/control-plane.ts"
import { policy } from "../connectivity/manifests.ts"
import type { Addresses, Station } from "./network.ts"
import type { Prober } from "./prober.ts"
import { probesBetween } from "./prober.ts"
import { create, markRunning, patch, setNamespace } from "./store.ts"

const NAMESPACE = "canary"
const FIRST_PORT = 20_000

/** Those of its client and its server. */
export const CANARY_ADDRESSES: Addresses[] = [
  ["10.245.0.1", "fd00:245::1"],
  ["10.245.0.2", "fd00:245::2"],
]

const pod = (name: string) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, namespace: NAMESPACE },
  spec: { containers: [{ name, image: name }] },
})

/** Makes its objects. The function that it gives waits until the enforcer is up to date, or rejects after `seconds`. */
export async function startCanary(plane: ControlPlane, probe: Prober, [client, server]: Station[]) {
  const gate = policy(`${NAMESPACE}/gate`, { podSelector: {} })
  await setNamespace(plane, NAMESPACE)
  await create(plane, gate)
  for (const [name, { addresses }] of Object.entries({ client, server })) {
    await create(plane, pod(name))
    await markRunning(plane, pod(name), addresses)
  }

  let port = FIRST_PORT
  return async (seconds = 30) => {
    const [closed, open] = [port, ++port]
    const labels = { "canary-port": `${open}` }
    const from = [{ namespaceSelector: { matchLabels: labels }, podSelector: { matchLabels: labels } }]
    const ports = ["TCP", "UDP"].map(protocol => ({ port: open, protocol }))
    await Promise.all([
      setNamespace(plane, NAMESPACE, labels),
      patch(plane, pod("client"), { metadata: { labels } }),
      patch(plane, gate, { spec: { ingress: [{ from, ports }] } }),
    ])

    const probes = probesBetween(client, server, [closed, open])
    for (const deadline = Date.now() + seconds * 1000; ; await sleep(10)) {
      const passed = await probe(probes)
      const wrong = probes.find(it => passed.has(it) !== (it.port === open))
      if (!wrong) return
      if (Date.now() > deadline) {
        const fault = wrong.port === open ? "must pass was dropped" : "must be denied passed"
        throw new Error(`Policies are not enforced: a canary that ${fault}.`)
      }
    }
  }
}
