// The life of the example's stack, in order.
import fs from "node:fs"
import path from "node:path"
import type { Stack } from "@pulumi/pulumi/automation"
import { afterAll, beforeAll, expect, test } from "vitest"
import { programOf, renderShop } from "../../scripts/examples.mjs"
import { root } from "../../scripts/shell.mjs"
import type { Objects } from "./objects.ts"
import { added, listObjects, lost, rolled } from "./objects.ts"
import { startRelay } from "./relay.ts"
import { created, observe, reveals, storedText, useEngine } from "./stack.ts"

const PASSWORD = "made-up-database-password"
const NEW_PASSWORD = "made-up-rotated-password"
const CLAIMS = ["backups", "database"].map(name => `PersistentVolumeClaim shop/${name}`)
const file = path.join(root, "examples/shop/index.ts")
const engine = useEngine()
let source = fs.readFileSync(file, "utf8")
let stack: Stack
let printed = ""
let relay: Awaited<ReturnType<typeof startRelay>>
/** The namespace and its objects after the first update. */
let first: Objects

async function run(operation, options = {}) {
  const result = await observe(stack, operation, options)
  printed += result.stdout + result.stderr
  return result
}

/** Updates the stack, which must keep the claims and leave nothing to change. Says what happened in the namespace. */
async function update() {
  const before = await listObjects(engine.plane, "shop")
  await run("up", { diff: true })
  const after = await listObjects(engine.plane, "shop")
  const uids = (objects: Objects) => CLAIMS.map(key => objects.get(key).metadata.uid)
  expect(uids(after)).toEqual(uids(first))
  expect((await run("preview")).steps).toEqual([])
  return { lost: lost(before, after), added: added(before, after), rolled: rolled(before, after) }
}

/** Gives the API server a new address in the stack's kubeconfig. The last one stops answering. */
async function moveServer() {
  const old = relay
  relay = await startRelay(engine.plane)
  old?.stop()
  fs.writeFileSync(engine.kubeconfig, relay.kubeconfig)
}

/** The objects that the example could leave: those outside its namespace, and the namespace. */
async function clusterWideObjects() {
  const kinds = "namespaces,clusterroles,clusterrolebindings"
  return (await engine.plane.kubectl(["get", kinds, "-o", "name"])).stdout
}
let before: string

beforeAll(async () => {
  before = await clusterWideObjects()
  await moveServer()
  stack = await engine.stack("shop", () => programOf(source, file)())
  await stack.setAllConfig({
    kubeconfig: { value: engine.kubeconfig },
    databasePassword: { value: PASSWORD, secret: true },
  })
})

afterAll(() => relay?.stop())

test("the first preview lists what up then creates, which is what render gives", async () => {
  const planned = await run("preview", { diff: true })
  expect(await clusterWideObjects()).toBe(before)
  const done = await run("up", { diff: true })
  first = await listObjects(engine.plane, "shop")
  expect(created(planned)).toEqual(created(done))
  expect(planned.leftOut).toEqual([])

  const { urns } = await renderShop({ stack: "test", config: { kubeconfig: engine.kubeconfig } })
  // `render` connects to no cluster, so it has no identity to record.
  const rendered = created(done).filter(urn => !/:(Stack|ClusterIdentity)::/.test(urn))
  expect(rendered).toEqual(urns.toSorted())
})

test("a second preview expects no changes, also after a refresh", async () => {
  expect((await run("preview", { expectNoChanges: true })).steps).toEqual([])
  await run("refresh")
  expect((await run("preview", { expectNoChanges: true })).steps).toEqual([])
})

test("the exported kubeconfig is a secret, and works", async () => {
  const { ciKubeconfig, webNodePort } = await stack.outputs()
  expect([ciKubeconfig.secret, webNodePort.secret]).toEqual([true, false])
  const whoami = ["auth", "whoami", "-o", "jsonpath={.status.userInfo.username}"]
  const { stdout } = await engine.plane.kubectl(whoami, { kubeconfig: ciKubeconfig.value })
  expect(stdout).toBe("system:serviceaccount:shop:ci")
})

test("a changed image updates one resource", async () => {
  source = source.replace("nginx-unprivileged:1.27", "nginx-unprivileged:1.28")
  const step = {
    op: "update",
    urn: expect.stringMatching(/apps\/v1:Deployment::web$/),
    paths: ["spec.template.spec.containers[0].image"],
  }
  expect((await run("preview", { diff: true })).steps).toEqual([step])
  expect((await run("up", { diff: true })).steps).toEqual([step])
})

test("a new password rolls the workloads that read it, and replaces only its Secret", async () => {
  await stack.setConfig("databasePassword", { value: NEW_PASSWORD, secret: true })
  expect(await update()).toEqual({
    lost: ["Secret shop/database"],
    added: [],
    rolled: ["CronJob shop/backup", "Deployment shop/api", "StatefulSet shop/database"],
  })
  const { data } = await engine.plane.request("GET", "/api/v1/namespaces/shop/secrets/database")
  expect(atob(data.password)).toBe(NEW_PASSWORD)
})

test("a workload that is renamed with an alias keeps its objects and its pods", async () => {
  source = source.replace(
    /StatefulSet\.create\("database", (\{.*?\n\})\)/s,
    'StatefulSet.create("postgres", $1, { aliases: [{ name: "database" }] })',
  )
  expect(await update()).toEqual({ lost: [], added: [], rolled: [] })
  const { resources } = (await stack.exportStack()).deployment
  expect(resources.map(({ urn }) => urn)).toContainEqual(expect.stringMatching(/v1:StatefulSet::postgres$/))
})

test("a moved API server keeps every object", async () => {
  await moveServer()
  expect(await update()).toEqual({ lost: [], added: [], rolled: [] })
})

test("no token and no Secret's value is stored or printed unencrypted", async () => {
  const { items } = await engine.plane.request("GET", "/api/v1/namespaces/shop/secrets")
  const tokens = items.flatMap(({ data }) => (data.token ? [atob(data.token)] : []))
  expect(tokens).toHaveLength(2)
  const secrets = [NEW_PASSWORD, JSON.parse(engine.plane.kubeconfig).users[0].user.token, ...tokens]

  // `exportStack` decrypts. It shows that each secret is in the state, and that the search would find it.
  const decrypted = JSON.stringify(await stack.exportStack())
  const { stdout: exported } = await stack.workspace.runPulumiCmd(["stack", "export", "--stack", "test"])
  expect(exported).toContain("ciphertext")
  for (const secret of secrets) {
    const texts = [decrypted, exported, storedText(stack), printed]
    expect(texts.map(text => reveals(text, secret))).toEqual([true, false, false, false])
  }
  expect([storedText(stack), printed].map(text => reveals(text, PASSWORD))).toEqual([false, false])
})

test("destroy leaves nothing behind", async () => {
  expect(await clusterWideObjects()).not.toBe(before)
  await run("destroy")
  expect(await clusterWideObjects()).toBe(before)
  expect((await stack.exportStack()).deployment.resources ?? []).toEqual([])
})
