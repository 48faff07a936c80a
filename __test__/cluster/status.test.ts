// Watching a real API server. No controller runs here, so the tests write the statuses.
import { setTimeout as sleep } from "node:timers/promises"
import { afterAll, beforeAll, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { outputOf } from "../live.ts"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { deployTo } from "./deploy.ts"

let plane: ControlPlane
let cluster: k8s.Cluster
let entities: Record<string, k8s.NamespacedResourceEntity>

beforeAll(async () => {
  plane = await startControlPlane()
  cluster = k8s.clusterFromKubeconfig({ kubeconfig: plane.kubeconfig })
  const program = () => {
    const namespace = k8s.Namespace.create("shop", { cluster })
    const names = ["web", "api", "slow", "old"]
    return Object.fromEntries(
      names.map(name => [name, k8s.Deployment.create(name, { namespace, container: { image: "a" } }).entity]),
    )
  }
  entities = (await render(program, { respond: deployTo(plane) })).result
})
afterAll(() => plane?.stop())

const urlOf = (name: string) => `/apis/apps/v1/namespaces/shop/deployments/${name}`
const pods = (count: number) => ({
  replicas: count,
  updatedReplicas: count,
  readyReplicas: count,
  availableReplicas: count,
})
const report = (name: string, status: string, observedGeneration = 1, replicas = 1) =>
  plane.request("PATCH", `${urlOf(name)}/status`, {
    status: {
      observedGeneration,
      ...pods(replicas),
      conditions: [{ type: "Available", status, message: `is ${status}` }],
    },
  })
const statuses = ({ value }) => value.resources.map(({ name, status }) => `${name} ${status}`)

test("a watch sees a change that was made after the API server was killed and restarted", async () => {
  const watch = k8s.watchStatus(cluster, [entities.web, entities.api])
  expect(statuses(await watch.next())).toEqual(["web error", "api error"])
  await report("api", "True")
  expect(statuses(await watch.next())).toEqual(["web error", "api ok"])

  const afterRestart = watch.next()
  await plane.restartApiServer(() => sleep(2000))
  await report("web", "True")
  expect((await afterRestart).value).toMatchObject({
    value: "healthy",
    resources: [{ name: "web", status: "ok", message: "is True" }, { name: "api" }],
  })

  await plane.request("DELETE", urlOf("api"))
  expect((await watch.next()).value).toMatchObject({
    value: "down",
    resources: [{}, { status: "not-found" }],
  })
  await watch.return()
}, 180_000)

test("waitUntilReady waits through an error, and for the controller to see the latest spec", async () => {
  const ready = k8s.waitUntilReady(cluster, [entities.slow])
  await sleep(300)
  await report("slow", "True")
  expect((await ready).value).toBe("healthy")

  await plane.request("PATCH", urlOf("slow"), { spec: { replicas: 2 } })
  await expect(k8s.waitUntilReady(cluster, [entities.slow], { timeoutSeconds: 3 })).rejects.toMatchObject({
    code: "TIMED_OUT",
    message: expect.stringContaining(
      'deployment "slow" in shop: its controller has not seen the latest spec',
    ),
  })
  await report("slow", "True", 2, 2)
  expect((await k8s.waitUntilReady(cluster, [entities.slow])).value).toBe("healthy")
})

test("a kind that the cluster lacks is not found", async () => {
  const gateway = {
    apiVersion: "gateway.networking.k8s.io/v1",
    kind: "Gateway",
    metadata: { name: "edge", namespace: "shop" },
  }
  for await (const { value } of k8s.watchStatus(cluster, [gateway])) return void expect(value).toBe("down")
  expect.unreachable()
})

test("a role that names one object can watch it, and is told what it lacks for another", async () => {
  const role = ["--verb=list,watch", "--resource=deployments", "--resource-name=old"]
  await plane.kubectl(["create", "role", "old", "-n", "shop", ...role])
  await plane.kubectl([
    "create",
    "rolebinding",
    "old",
    "-n",
    "shop",
    "--role=old",
    "--serviceaccount=shop:default",
  ])
  const scoped = await k8s.issueKubeconfig({ cluster, serviceAccount: "default", namespace: "shop" })
  while (
    !(await k8s.canI(scoped, { verb: "list", resource: "deployments", namespace: "shop", name: "old" }))
  );

  await report("old", "True")
  expect((await k8s.waitUntilReady(scoped, [entities.old])).value).toBe("healthy")
  await expect(k8s.waitUntilReady(scoped, [entities.web])).rejects.toThrow(/403.*list deployments -n shop/)
})

test("a process ends by itself, also with a watch that was never closed", async () => {
  const program = `
    const { StatusWatch } = require(process.env.ADDON)
    globalThis.watch = new StatusWatch({ kubeconfig: process.env.CONFIG }, [${JSON.stringify(entities.old)}])
    watch.next().then(({ resources }) => console.log(resources[0].name))`
  expect(await outputOf(program, plane.kubeconfig)).toBe("old")
})
