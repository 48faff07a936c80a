// What Kubernetes cannot change in place, what a preview says of a new Secret, and a bundle of the original's.
import { apps, core } from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { listObjects, lost, rolled } from "./objects.ts"
import { observe, skipAwait, useEngine } from "./stack.ts"

const engine = useEngine()
const container = { image: "example.com/app:1" }
const admin = () => k8s.clusterFromKubeconfig({ path: engine.kubeconfig })
const ours = ({ warnings }) =>
  warnings
    .filter(it => it.includes("in place"))
    .map(it => it.split(" has ")[0])
    .sort()

test("each forced replacement is announced with its field, and nothing else is", async () => {
  let [storage, tier, image] = ["1024Mi", "one", "example.com/app:1"]
  const stack = await engine.stack("forced", () => {
    const namespace = k8s.Namespace.create("forced", { cluster: admin() })
    const selector = { matchLabels: { tier } }
    const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } }
    const volumeClaimTemplates = [{ metadata: { name: "data", ...skipAwait }, spec: claim }]
    const resources = { limits: { cpu: "0.5" } }
    k8s.Deployment.create("web", { namespace, container, selector })
    k8s.Deployment.create("left", { namespace, container, selector }, { ignoreChanges: ["spec"] })
    k8s.StatefulSet.create("store", {
      namespace,
      container,
      service: { metadata: skipAwait },
      volumeClaimTemplates,
    })
    k8s.Job.create("migrate", { namespace, metadata: skipAwait, container: { image, resources } })
  })
  await stack.up()
  expect(ours(await observe(stack, "preview"))).toEqual([])

  ;[storage, tier, image] = ["2Gi", "two", "example.com/app:2"]
  expect(ours(await observe(stack, "up"))).toEqual([
    'Deployment "web": selector',
    'Job "migrate": template',
    'StatefulSet "store": volumeClaimTemplates',
  ])
})

test("the preview of new data replaces the Secret alone, and the update spares what took an unchanged value", async () => {
  let password = "first"
  const stack = await engine.stack("rotation", () => {
    const namespace = k8s.Namespace.create("rotation", { cluster: admin() })
    const secret = k8s.Secret.create("db", { namespace, stringData: { user: "shop", password } })
    const reading = environment => ({
      namespace,
      metadata: skipAwait,
      container: { ...container, environment },
    })
    k8s.Deployment.create("refers", reading({ PASSWORD: { secret, key: "password" } }))
    k8s.Deployment.create("copies", reading({ PASSWORD: secret.getValue("password") }))
    k8s.Deployment.create("user", reading({ USER: secret.getValue("user") }))
    k8s.Job.create("user", reading({ USER: secret.getValue("user") }))
    k8s.ConfigMap.create("user", { namespace, data: { user: secret.getValue("user") } })
    const patched = k8s.Deployment.create("patched", reading({}))
    const reader = { name: "patched", environmentSource: secret }
    k8s.Deployment.patch("patched", { namespace, container: reader }, { dependsOn: patched })
  })
  await stack.up()
  const before = await listObjects(engine.plane, "rotation")

  password = "second"
  const { steps } = await observe(stack, "preview")
  expect(steps.flatMap(({ op, urn }) => (op === "replace" ? [urn.replace(/^.*\/v1:/, "")] : []))).toEqual([
    "Secret::db",
  ])
  await stack.up()
  const after = await listObjects(engine.plane, "rotation")
  expect(lost(before, after)).toEqual(["Secret rotation/db"])
  expect(rolled(before, after)).toEqual(
    ["copies", "patched", "refers"].map(name => `Deployment rotation/${name}`),
  )
  expect((await observe(stack, "preview")).steps).toEqual([])
})

test("a swap keeps a workload that mounts the original's bundle, and a later edit rolls it", async () => {
  // The original's resources, as far as they matter: its URNs, and a spec that depends on the ConfigMap.
  function original() {
    const cluster = admin()
    const provider = k8s.getProvider(cluster)
    const under = (type: string, name: string, parent?) =>
      new pulumi.ComponentResource(`highstate:k8s:${type}`, name, {}, { parent })
    const namespace = k8s.Namespace.create("swap", { cluster }).metadata.name
    const scripts = new core.v1.ConfigMap(
      "scripts",
      {
        metadata: { name: "scripts", namespace },
        data: { "entrypoint.sh": "#!/bin/sh\n", "run.sh": "true" },
      },
      { provider, parent: under("ConfigMap", "scripts", under("ScriptBundle", "scripts")) },
    )
    const labels = { "app.kubernetes.io/name": "web" }
    const volumes = [{ name: "scripts", configMap: { name: scripts.metadata.name } }]
    const template = { metadata: { labels }, spec: { containers: [{ name: "web", ...container }], volumes } }
    new apps.v1.Deployment(
      "web",
      { metadata: { name: "web", namespace }, spec: { selector: { matchLabels: labels }, template } },
      { provider, parent: under("Deployment", "web") },
    )
  }
  const swapped = (script: string) => () => {
    const namespace = k8s.Namespace.create("swap", { cluster: admin() })
    const environment = { files: { "run.sh": script } }
    const bundle = new k8s.ScriptBundle("scripts", { namespace, distribution: "alpine", environment })
    k8s.Deployment.create("web", {
      namespace,
      container: k8s.createScriptContainer({ bundle, main: "run.sh" }),
    })
  }
  let program = original
  const stack = await engine.stack("swap", () => program())
  await stack.up()
  const before = await listObjects(engine.plane, "swap")

  program = swapped("true")
  await stack.up()
  const after = await listObjects(engine.plane, "swap")
  expect(lost(before, after)).toEqual([])
  expect(after.get("ConfigMap swap/scripts").data["entrypoint.sh"]).toContain("trap")

  program = swapped("false")
  await stack.up()
  const edited = await listObjects(engine.plane, "swap")
  expect([lost(after, edited), rolled(after, edited)]).toEqual([
    ["ConfigMap swap/scripts"],
    ["Deployment swap/web"],
  ])
})
