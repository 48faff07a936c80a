// The change matrix for a whole application: examples/boutique through each ordinary change, in order.
import fs from "node:fs"
import type { Stack } from "@pulumi/pulumi/automation"
import { afterAll, beforeAll, expect, test, vi } from "vitest"
import { programOf } from "../../scripts/examples.mjs"
import { inRoot } from "../../scripts/shell.mjs"
import { applyMinimalCrds } from "./crds.ts"
import { withNewToken } from "./kubeconfigs.ts"
import { added, listObjects, lost, rolled } from "./objects.ts"
import { startRelay } from "./relay.ts"
import { created, observe, reveals, storedText, useEngine } from "./stack.ts"

vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 })

const PASSWORDS = ["made-up-staging-password", "made-up-production-password", "made-up-rotated-password"]
const ENVIRONMENTS = ["production", "staging"]
const file = inRoot("examples/boutique/index.ts")
const engine = useEngine()
let source = fs.readFileSync(file, "utf8")
let stack: Stack
let relay: Awaited<ReturnType<typeof startRelay>>

const inBoth = (kind: string, name: string) => ENVIRONMENTS.map(env => `${kind} ${env}/${name}`)

function edit(old: string | RegExp, replacement: string) {
  expect(source).toMatch(old)
  source = source.replace(old, replacement)
}

/** Updates the stack, and says what happened to the cluster's objects. */
async function update() {
  const before = await listObjects(engine.plane)
  await stack.up()
  const after = await listObjects(engine.plane)
  return { lost: lost(before, after), added: added(before, after), rolled: rolled(before, after) }
}

beforeAll(async () => {
  await applyMinimalCrds(engine.plane)
  stack = await engine.stack("boutique", () => programOf(source, file)())
  stack.workspace.envVars.PULUMI_SKIP_CHECKPOINTS = "true"
  await stack.setAllConfig({
    kubeconfig: { value: engine.kubeconfig },
    stagingPassword: { value: PASSWORDS[0], secret: true },
    productionPassword: { value: PASSWORDS[1], secret: true },
  })
})

afterAll(() => relay?.stop())

test("the first preview lists what up creates, and has no warning", async () => {
  const [planned, done] = [await observe(stack, "preview"), await observe(stack, "up")]
  // The engine warns that the provider is not the one that it would download.
  expect(planned.warnings.filter(it => !/pulumi-resource-kubernetes|resource plugin/.test(it))).toEqual([])
  expect(created(planned)).toEqual(created(done))
})

test("Pod Security admits the pods of all eleven services", async () => {
  for (const env of ENVIRONMENTS) {
    const { metadata } = await engine.plane.request("GET", `/api/v1/namespaces/${env}`)
    expect(metadata.labels["pod-security.kubernetes.io/enforce"]).toBe("restricted")
    const { items } = await engine.plane.request("GET", `/api/v1/namespaces/${env}/pods`)
    expect(new Set(items.map(pod => pod.metadata.labels["app.kubernetes.io/name"])).size).toBe(11)
  }
})

test("a new image, password, limit, route and name each touch only what they must", async () => {
  const cart = "/apis/apps/v1/namespaces/production/deployments/cart"
  await engine.plane.kubectl(["scale", "deployment/cart", "--namespace=production", "--replicas=4"])

  edit(/\$\{name\}:1\.0\.0/, `\${name}:\${name === "mailer" ? "1.1.0" : "1.0.0"}`)
  await stack.setConfig("productionPassword", { value: PASSWORDS[2], secret: true })
  edit("max: 10", "max: 12")
  edit('"offers", [catalog]', '$&, { route: { accessPoint: edge, path: "/offers" } }')
  edit(
    /StatefulSet\.create\(`\$\{env\}-database`, (\{.*?\n {2}\})\)/s,
    `StatefulSet.create(env + "-postgres", $1, { aliases: [{ name: env + "-database" }] })`,
  )
  const effect = await update()

  expect(effect.lost).toEqual(["Secret production/production-database"])
  expect(effect.rolled).toEqual(
    [
      ...inBoth("Deployment", "mailer"),
      "Deployment production/cart",
      "Deployment production/catalog",
      "StatefulSet production/database",
    ].sort(),
  )
  expect(effect.added.map(key => key.split(" ")[0])).toEqual(
    ["HTTPRoute", "NetworkPolicy"].flatMap(kind => [kind, kind]),
  )
  expect((await engine.plane.request("GET", cart)).spec.replicas).toBe(4)
})

test("a new token and a moved API server touch no object, and leave nothing to change", async () => {
  relay = await startRelay(engine.plane)
  fs.writeFileSync(engine.kubeconfig, await withNewToken(relay.kubeconfig, engine.plane))
  expect(await update()).toEqual({ lost: [], added: [], rolled: [] })
  expect((await observe(stack, "preview")).steps).toEqual([])
})

test("no password is stored unencrypted", () => {
  const stored = storedText(stack)
  expect(stored).toContain("ciphertext")
  expect(PASSWORDS.filter(password => reveals(stored, password))).toEqual([])
})
