// A claim's access modes, repaired names and data from files, through updates.
import fs from "node:fs"
import path from "node:path"
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { listObjects, lost, rolled } from "./objects.ts"
import { deploy, observe, reveals, skipAwait, storedText, useEngine } from "./stack.ts"

const engine = useEngine()
const [ONCE, MANY] = ["ReadWriteOnce", "ReadWriteMany"]
const container = { image: "example.com/app:1", port: 8080 }
const inNamespace = (name: string) =>
  k8s.Namespace.create(name, {
    cluster: k8s.clusterFromKubeconfig({ path: engine.kubeconfig }),
    hardening: { noPortForwardAccount: true },
  })
/** Changes a plain object's inputs where the package cannot see it. */
const transform = (change: (props) => object) => ({
  transforms: [
    ({ props, opts }) => (props.kind ? { props: { ...props, ...change(props) }, opts } : undefined),
  ],
})

test("a new claim gets the modes that were asked for, and a live one is replaced only for others", async () => {
  let [isUpgraded, changed] = [false, MANY]
  const stack = await engine.stack("modes", () => {
    const namespace = inNamespace("modes")
    const claim = (name: string, accessModes, opts?) =>
      k8s.PersistentVolumeClaim.create(name, { namespace, metadata: skipAwait, accessModes }, opts)
    // What 0.1.0 sent for [MANY].
    const released = props => (isUpgraded ? {} : { spec: { ...props.spec, accessModes: [ONCE, MANY] } })
    const renamed = props => ({
      ...released(props),
      metadata: { ...props.metadata, name: `my-${props.metadata.name}` },
    })
    claim("old", [MANY], transform(released))
    claim("hidden", [MANY], transform(renamed))
    claim("spelt-out", isUpgraded ? [MANY, ONCE] : [MANY], transform(released))
    claim("default", isUpgraded ? undefined : [ONCE])
    claim("new", [MANY])
    claim("secret", pulumi.secret([MANY]))
    claim("changed", [changed])
  })
  const modes = objects =>
    Object.fromEntries(
      [...objects.values()].flatMap(({ metadata, spec }) =>
        spec?.accessModes ? [[metadata.name, spec.accessModes]] : [],
      ),
    )
  await deploy(stack)
  const before = await listObjects(engine.plane, "modes")
  expect(modes(before)).toMatchObject({
    old: [ONCE, MANY],
    "my-hidden": [ONCE, MANY],
    new: [MANY],
    secret: [MANY],
  })

  isUpgraded = true
  const upgrade = await observe(stack, "up")
  expect(upgrade.steps).toEqual([])
  expect(upgrade.warnings.filter(it => it.includes("accessModes"))).toEqual([
    expect.stringMatching(/"old": accessModes: .* is not bound/),
  ])

  changed = "ReadOnlyMany"
  const { warnings } = await observe(stack, "up")
  const after = await listObjects(engine.plane, "modes")
  expect(lost(before, after)).toEqual(["PersistentVolumeClaim modes/changed"])
  expect(modes(after)).toEqual({ ...modes(before), changed: [changed] })
  expect(warnings).toContainEqual(expect.stringMatching(/"changed": accessModes cannot change in place/))
})

test("a claim that gets another name and other modes at once has both", async () => {
  let args = { name: "first", accessModes: [ONCE] }
  const stack = await engine.stack("moved", () => {
    k8s.PersistentVolumeClaim.create("data", {
      namespace: inNamespace("moved"),
      metadata: skipAwait,
      ...args,
    })
  })
  await stack.up()
  args = { name: "second", accessModes: [MANY] }
  await stack.up()
  const { spec } = (await listObjects(engine.plane, "moved")).get("PersistentVolumeClaim moved/second")
  expect(spec.accessModes).toEqual([MANY])
})

test("the API server takes repaired names, which outlast a rename and yield to a name that a stack has", async () => {
  let isLater = false
  const stack = await engine.stack("repaired", () => {
    const common = { namespace: inNamespace("repaired"), metadata: skipAwait, container }
    const service = { metadata: skipAwait }
    const [name, aliases] = isLater ? ["shop", [{ name: "My Shop" }]] : ["My Shop", []]
    k8s.Deployment.create(name, { ...common, service, networkPolicy: {} }, { aliases })
    k8s.Deployment.create("w".repeat(64), { ...common, service })
    k8s.StatefulSet.create("db.main", { ...common, service })
    k8s.CronJob.create("b".repeat(53), { ...common, schedule: "@daily" })
    k8s.Job.create("migrateAll", common)
    // 0.1.0 gave the transform the name unrepaired.
    const lower = props => ({
      metadata: { ...props.metadata, name: isLater ? props.metadata.name.toLowerCase() : "myconf" },
    })
    k8s.ConfigMap.create("myConf", { namespace: common.namespace }, transform(lower))
  })
  await deploy(stack)
  const before = await listObjects(engine.plane, "repaired")
  isLater = true
  await stack.up()
  const after = await listObjects(engine.plane, "repaired")
  expect([lost(before, after), rolled(before, after)]).toEqual([[], []])
})

test("a changed file rolls the pods, and a Secret's files are encrypted in the state", async () => {
  const folder = fs.mkdtempSync(path.join(engine.folder, "files-"))
  const key = path.join(folder, ".key")
  fs.writeFileSync(key, "canary-file-value")
  fs.writeFileSync(path.join(folder, "logo.png"), Buffer.from([0x89, 0]))
  const stack = await engine.stack("files", () => {
    const namespace = inNamespace("files")
    const volumes = [
      k8s.ConfigMap.create("conf", { namespace, folder }),
      k8s.Secret.create("key", { namespace, files: { key } }),
    ]
    k8s.Deployment.create("web", { namespace, metadata: skipAwait, container: { ...container, volumes } })
  })
  await deploy(stack)
  const before = await listObjects(engine.plane, "files")
  fs.writeFileSync(path.join(folder, "app.conf"), "listen 80")
  await stack.up()
  const after = await listObjects(engine.plane, "files")
  expect([lost(before, after), rolled(before, after)]).toEqual([
    ["ConfigMap files/conf"],
    ["Deployment files/web"],
  ])
  expect(after.get("ConfigMap files/conf")).toMatchObject({
    data: { "app.conf": "listen 80" },
    binaryData: { "logo.png": "iQA=" },
  })
  expect(after.get("Secret files/key").data).toEqual({ key: btoa("canary-file-value") })
  expect([reveals(storedText(stack), "canary-file-value"), storedText(stack).includes(folder)]).toEqual([
    false,
    false,
  ])
})
