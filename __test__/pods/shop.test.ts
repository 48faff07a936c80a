// The example with its pods running, in order. Its images are the stand-ins of images.ts.
import fs from "node:fs"
import path from "node:path"
import type { Stack } from "@pulumi/pulumi/automation"
import { beforeAll, expect, test } from "vitest"
import { portForward, waitUntilReady } from "../../dist/index.js"
import { programOf } from "../../scripts/examples.mjs"
import { root } from "../../scripts/shell.mjs"
import { addVolume } from "./add-ons.ts"
import { callThroughout, get } from "./client.ts"
import { useCluster } from "./cluster.ts"
import { addStranger } from "./network.ts"

const PASSWORD = "made-up-password"
const NEW_PASSWORD = "made-up-rotated-password"
const file = path.join(root, "examples/shop/index.ts")
const engine = useCluster()
let source = fs.readFileSync(file, "utf8")
let stack: Stack
/** The web tier's node port. */
let web: string
/** The one row of the database. */
let order: string

const kubectl = (command: string, ...more: string[]) => engine.plane.run(`-n shop ${command}`, ...more)
const admin = () => ({ kubeconfig: engine.plane.kubeconfig })
const workload = (kind: string, name: string) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name, namespace: "shop" },
})
const field = (object: string, path: string) => kubectl(`get ${object} -o jsonpath={${path}}`)

/** Whether a pod of the workload can open a connection. Only silence counts as a denial. */
async function connection(from: string, host: string, port: number) {
  const output = await kubectl(
    `exec ${from} -- sh -c`,
    `timeout 3 wget -O - http://${host}:${port}/ 2>&1; echo status $?`,
  )
  if (output.includes("server returned error: HTTP")) return "open"
  return /^Connecting to .*\n(Terminated\n)?status 143/.test(output) ? "dropped" : output
}

/** Resolves once no pod is on its way out. */
const oldPodsAreGone = () =>
  expect.poll(() => field("pods", "..deletionTimestamp"), { interval: 1000, timeout: 60_000 }).toBe("")

beforeAll(async () => {
  await addVolume(engine.plane, "small", "1Gi")
  await addVolume(engine.plane, "large", "5Gi")
  stack = await engine.stack("shop", () => programOf(source, file)())
  await stack.setAllConfig({
    kubeconfig: { value: engine.kubeconfig },
    databasePassword: { value: PASSWORD, secret: true },
  })
  const { outputs } = await stack.up()
  web = `http://${engine.plane.nodeAddress}:${outputs.webNodePort.value}/cgi-bin/api`
})

test("a request goes from the load balancer through web and api to the database, by their Services' names", async () => {
  order = (await kubectl("exec database-0 -- cat /data/postgres/orders")).trim()
  expect(order).toMatch(/^order \S+$/)
  expect(await get(`${web}/orders`)).toBe(`1.27 ${order}`)
})

test("web cannot reach the database by name or by address, as api can", async () => {
  const hosts = [
    "database",
    await field("service/database", ".spec.clusterIP"),
    await field("pod/database-0", ".status.podIP"),
  ]
  const from = (name: string) => Promise.all(hosts.map(host => connection(`deployment/${name}`, host, 5432)))
  expect(await from("api")).toEqual(["open", "open", "open"])
  expect(await from("web")).toEqual(["dropped", "dropped", "dropped"])
})

test("nothing connects backwards, and web admits no stranger", async () => {
  const backwards = [connection("database-0", "api", 3000), connection("deployment/api", "web", 8080)]
  expect(await Promise.all([...backwards, get(web, addStranger(), 2)])).toEqual([
    "dropped",
    "dropped",
    "timed out",
  ])
})

test("the backup reaches the database, and writes to its claim", async () => {
  await kubectl("create job now --from=cronjob/backup")
  await kubectl("wait job/now --for=condition=Complete --timeout=60s")
  expect(await engine.plane.sandbox.shell("cat /var/lib/volumes/large/*.dump")).toBe(`${order}\n`)
})

test("no request fails during a new password and a new image, and a forwarded port follows the pods", async () => {
  const forward = await portForward(admin(), { service: "web", namespace: "shop" })
  const forwarded = `http://127.0.0.1:${forward.port}/cgi-bin/api/orders`
  expect(await get(forwarded)).toBe(`1.27 ${order}`)

  // This path leaves out the database, whose one pod is away while it restarts.
  const answers = await callThroughout(`${web}/password`, async () => {
    await stack.setConfig("databasePassword", { value: NEW_PASSWORD, secret: true })
    await stack.up()
    await oldPodsAreGone()
    source = source.replace("nginx-unprivileged:1.27", "nginx-unprivileged:1.28")
    await stack.up()
    await oldPodsAreGone()
  })
  console.log("Answers during the rollouts:", answers)
  expect(Object.keys(answers)).toEqual([`1.27 ${PASSWORD}`, `1.27 ${NEW_PASSWORD}`, `1.28 ${NEW_PASSWORD}`])

  // The row was kept on the claim, and both ends have the new password.
  expect(await get(forwarded)).toBe(`1.28 ${order}`)
  await forward.close()
})

test("CI's kubeconfig rolls out web, and waitUntilReady tells a failed rollout from a finished one", async () => {
  const kubeconfig = (await stack.outputs()).ciKubeconfig.value
  const setImage = (image: string) =>
    engine.plane.kubectl(["-n", "shop", "set", "image", "deployment/web", `web=${image}`], { kubeconfig })
  const tiers = [workload("Deployment", "web"), workload("StatefulSet", "database")]

  // This image never listens, so the old pods go on serving.
  expect(await setImage("example.com/tools:1")).toMatchObject({ status: 0 })
  await expect(waitUntilReady(admin(), tiers, { timeoutSeconds: 4 })).rejects.toThrow(/web/)
  expect(await get(`${web}/orders`)).toBe(`1.28 ${order}`)

  expect(await setImage("nginxinc/nginx-unprivileged:1.27")).toMatchObject({ status: 0 })
  await waitUntilReady(admin(), tiers, { timeoutSeconds: 90 })
  const status = JSON.parse(await field("deployment/web", ".status"))
  expect(status).toMatchObject({ replicas: 2, updatedReplicas: 2, readyReplicas: 2 })
})

test.each(["exec database-0 -- env", "logs database-0", "port-forward database-0 :5432"])(
  "CI's kubeconfig is refused: %s",
  async command => {
    const kubeconfig = (await stack.outputs()).ciKubeconfig.value
    const { status, stderr } = await engine.plane.kubectl(["-n", "shop", ...command.split(" ")], {
      kubeconfig,
    })
    expect([status, stderr]).toEqual([1, expect.stringMatching(/forbidden/i)])
  },
)

test("without the policies, what was dropped passes", async () => {
  await kubectl("delete networkpolicies --all")
  await expect.poll(() => connection("deployment/web", "database", 5432), { timeout: 30_000 }).toBe("open")
  expect(await get(`${web}/orders`, addStranger())).toBe(`1.27 ${order}`)
})

test("destroy ends the pods, and leaves no namespace", async () => {
  await stack.destroy()
  expect(await engine.plane.run("get namespace shop --ignore-not-found")).toBe("")
})
