// The examples of the manual that call an API server, on one that has the shop.
import http from "node:http"
import { afterAll, beforeAll, test, vi } from "vitest"
import { renderShop } from "../../scripts/examples.mjs"
import { examples, runExample } from "../package/doc-examples.ts"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane, WORKLOAD_CONTROLLERS } from "./control-plane.ts"
import { deployTo, withKubeconfigFile } from "./deploy.ts"
import { startKubelet } from "./kubelet.ts"
import { keepPodsReady } from "./ready-pods.ts"

let plane: ControlPlane
const stops = []

beforeAll(async () => {
  plane = await startControlPlane(WORKLOAD_CONTROLLERS)
  const web = http.createServer((_, response) => response.end())
  const kubelet = await startKubelet(plane, "node", ({ stream }) => web.emit("connection", stream))
  stops.push(kubelet.stop, keepPodsReady(plane, "node"))
  await withKubeconfigFile(plane, kubeconfig =>
    renderShop({ config: { kubeconfig }, respond: deployTo(plane) }),
  )
})

afterAll(async () => {
  for (const stop of stops) await stop()
  await plane?.stop()
})

test.each(examples.filter(it => it.needsCluster))("$name runs", example =>
  withKubeconfigFile(plane, kubeconfig => {
    vi.stubEnv("KUBECONFIG", kubeconfig)
    return runExample(example, { respond: deployTo(plane) })
  }),
)
