// `spread` under the real scheduler, on nodes that run nothing.
import fs from "node:fs"
import path from "node:path"
import { afterAll, beforeAll, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { findPrograms } from "../../scripts/programs.mjs"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane, WORKLOAD_CONTROLLERS } from "./control-plane.ts"
import { deployTo } from "./deploy.ts"
import type { ServerGroup } from "./server-group.ts"
import { startServerGroup } from "./server-group.ts"

const SOON = { interval: 250, timeout: 100_000 }
const ZONE = "topology.kubernetes.io/zone"

let plane: ControlPlane
let group: ServerGroup

async function addNode(name: string, labels: object, cpu = "4", taints = []) {
  const allocatable = { cpu, memory: "8Gi", pods: "20" }
  const metadata = { name, labels: { "kubernetes.io/hostname": name, ...labels } }
  await plane.request("POST", "/api/v1/nodes", { metadata, status: { allocatable, capacity: allocatable } })
  // A new node is tainted as not ready.
  await plane.request("PATCH", `/api/v1/nodes/${name}`, { spec: { taints } })
}

beforeAll(async () => {
  plane = await startControlPlane(WORKLOAD_CONTROLLERS)
  // Left to itself, the scheduler would fill the large node.
  for (const [name, cpu] of Object.entries({ large: "64", left: "4", right: "4" }))
    await addNode(name, { pool: "plain" }, cpu)
  for (const name of ["a1", "a2", "a3", "b1"]) await addNode(name, { pool: "zoned", [ZONE]: name[0] })
  await addNode("c1", { pool: "zoned", [ZONE]: "c" }, "4", [{ key: "reserved", effect: "NoSchedule" }])

  group = await startServerGroup()
  const kubeconfig = path.join(group.folder, "kubeconfig")
  fs.writeFileSync(kubeconfig, plane.kubeconfig, { mode: 0o600 })
  const flags = [`--kubeconfig=${kubeconfig}`, "--secure-port=0", "--leader-elect=false"]
  await group.start(findPrograms(["kube-scheduler"]).paths["kube-scheduler"], flags, async () => true)
})

afterAll(async () => {
  await group?.stop()
  await plane?.stop()
})

/** Deploys a revision beside the pods of the last, and gives the nodes of its own pods. */
async function place(name: string, revision: string, replicas: number, spread: unknown, spec: object) {
  const cluster = k8s.clusterFromKubeconfig({ kubeconfig: plane.kubeconfig })
  const program = () =>
    void k8s.Deployment.create(name, {
      namespace: k8s.Namespace.get("default", { name: "default", cluster }),
      container: { image: "example.com/app:1", resources: { requests: { cpu: "500m" } } },
      strategy: { rollingUpdate: { maxSurge: "100%", maxUnavailable: 0 } },
      template: { metadata: { labels: { revision: name + revision } }, spec },
      replicas,
      spread,
    })
  await render(program, { respond: deployTo(plane) })
  const nodes = async () => {
    const { items } = await plane.request("GET", `/api/v1/pods?labelSelector=revision=${name}${revision}`)
    return items.flatMap(pod => pod.spec.nodeName ?? []).sort()
  }
  await expect.poll(nodes, SOON).toHaveLength(replicas)
  return nodes()
}

test("without zones, a rollout puts one pod on each node, wherever the old ones are", async () => {
  await place("web", "1", 3, false, { nodeName: "left" })
  expect(await place("web", "2", 3, true, { nodeSelector: { pool: "plain" } })).toEqual([
    "large",
    "left",
    "right",
  ])
}, 240_000)

test("required zones get equal shares, but for one that the pods cannot use", async () => {
  await place("api", "1", 4, false, { nodeName: "b1" })
  const nodes = await place("api", "2", 4, { zones: "required" }, { nodeSelector: { pool: "zoned" } })
  expect(nodes.map(name => name[0])).toEqual(["a", "a", "b", "b"])
}, 240_000)
