// What the example lacks: charts, patches, reads, scripts and custom resources.

import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { findCrds } from "../../scripts/programs.mjs"
import { root } from "../../scripts/shell.mjs"
import { waitForCrds } from "../cluster/crds.ts"
import { setVariables, sha256, temporaryFolder } from "../commands.ts"
import { withNewToken } from "./kubeconfigs.ts"
import { created, deploy, observe, reveals, skipAwait, storedText, useEngine } from "./stack.ts"

const engine = useEngine()
const admin = () => k8s.clusterFromKubeconfig({ path: engine.kubeconfig })
const get = (url: string) => engine.plane.request("GET", url)
const container = { image: "example/app", port: { containerPort: 80 } }

test("a chart's objects become components, and its main Service is changed", async () => {
  const cache = temporaryFolder()
  const archive = path.join(cache, "charts/web-1.0.0.tgz")
  fs.mkdirSync(path.dirname(archive))
  execFileSync("tar", ["-czf", archive, "-C", path.join(root, "__test__/fixtures/charts"), "web"])
  setVariables({ HIGHSTATE_CACHE_DIR: cache })
  const digest = sha256(fs.readFileSync(archive))

  const stack = await engine.stack("chart", () => {
    const chart = new k8s.Chart("web", {
      namespace: k8s.Namespace.create("chart", { cluster: admin() }),
      chart: { repo: "file:///no-such-repository", name: "web", version: "1.0.0", sha256: digest },
      values: { image: "example/web:2" },
      service: { external: true, metadata: { annotations: { note: pulumi.secret("canary-note-value") } } },
      networkPolicy: { ingressRule: { fromAll: true } },
    })
    return {
      image: chart.deployment.spec.template.spec.containers[0].image,
      nodePort: chart.service.spec.ports[0].nodePort,
    }
  })
  const { outputs } = await deploy(stack)
  expect(reveals(storedText(stack), "canary-note-value")).toBe(false)
  const { spec } = await get("/api/v1/namespaces/chart/services/web")
  expect(spec.type).toBe("NodePort")
  expect([outputs.image.value, outputs.nodePort.value]).toEqual(["example/web:2", spec.ports[0].nodePort])
})

test("one stack patches and reads the entities of another, and destroying it leaves them", async () => {
  const owner = await engine.stack("owner", () => {
    const namespace = k8s.Namespace.create("owned", { cluster: admin() })
    return {
      home: namespace.entity,
      web: k8s.Deployment.create("web", { namespace, container }).entity,
      settings: k8s.ConfigMap.create("settings", { namespace, data: { a: "1" } }).entity,
    }
  })
  const { outputs } = await deploy(owner)

  const guest = await engine.stack("guest", () => {
    const cluster = admin()
    const namespace = k8s.Namespace.for(outputs.home.value, cluster)
    k8s.Deployment.createOrPatch("web", {
      namespace,
      existing: outputs.web.value,
      container: { name: "sidecar", image: "example/sidecar" },
    })
    return { data: k8s.ConfigMap.for(outputs.settings.value, cluster).data }
  })
  const containers = async () => {
    const { spec } = await get("/apis/apps/v1/namespaces/owned/deployments/web")
    return spec.template.spec.containers.map(({ name }) => name).sort()
  }
  expect((await guest.up()).outputs.data.value).toEqual({ a: "1" })
  expect(await containers()).toEqual(["sidecar", "web"])
  await guest.destroy()
  expect(await containers()).toEqual(["web"])
})

test("a script's Job and a DaemonSet are previewed as they are made", async () => {
  const stack = await engine.stack("scripts", () => {
    const namespace = k8s.Namespace.create("scripts", { cluster: admin() })
    const environment = { files: { "main.sh": "echo hello" } }
    const bundle = new k8s.ScriptBundle("setup", { namespace, distribution: "alpine", environment })
    const script = k8s.createScriptContainer({ bundle, main: "main.sh" })
    k8s.Job.create("setup", { namespace, container: script, metadata: skipAwait })
    k8s.DaemonSet.create("agent", { namespace, container, metadata: skipAwait })
  })
  expect(created(await deploy(stack))).toContainEqual(expect.stringMatching(/batch\/v1:Job::setup$/))
})

test.skipIf(!findCrds())("a workload's route is previewed as it is made", async () => {
  await engine.plane.kubectl(["apply", "--server-side", "-R", "-f", findCrds()])
  await waitForCrds(engine.plane)
  const stack = await engine.stack("routes", () => {
    const cluster = admin()
    k8s.Deployment.create("web", {
      namespace: k8s.Namespace.create("routes", { cluster }),
      container,
      route: {
        type: "http",
        fqdn: "web.example.com",
        accessPoint: k8s.accessPoint({ cluster, gatewayClassName: "edge" }),
      },
    })
  })
  expect(created(await deploy(stack))).toContainEqual(expect.stringMatching(/:HTTPRoute::web\.0$/))
})

test("new data rolls the pods that read it, and the preview says so", async () => {
  let value = "first"
  const stack = await engine.stack("rotation", () => {
    const namespace = k8s.Namespace.create("rotation", { cluster: admin() })
    const secret = k8s.Secret.create("key", { namespace, stringData: { value } })
    const settings = k8s.ConfigMap.create("settings", { namespace, data: { value } })
    const volumeMounts = [secret, settings].map((volume, index) => ({ volume, mountPath: `/${index}` }))
    k8s.Deployment.create("mounts", { namespace, container: { ...container, volumeMounts } })
    const environment = { A: { secret, key: "value" } }
    k8s.Deployment.create("variable", { namespace, container: { ...container, environment } })
  })
  await deploy(stack)
  value = "second"
  for (const operation of ["preview", "up"]) {
    const { steps } = await observe(stack, operation)
    const stepsOf = (name: string) => steps.filter(({ urn }) => urn.endsWith(name)).map(({ op }) => op)
    expect(stepsOf("Deployment::mounts")).toEqual(["update"])
    expect(stepsOf("Deployment::variable")).toEqual(["update"])
  }
  expect((await get("/apis/apps/v1/namespaces/rotation/deployments/mounts")).metadata.generation).toBe(2)
  await stack.preview({ expectNoChanges: true })
})

test("a new admin token updates the provider, and replaces nothing", async () => {
  let { kubeconfig } = engine.plane
  const stack = await engine.stack("token", () => {
    const cluster = k8s.clusterFromKubeconfig({ kubeconfig })
    k8s.ConfigMap.create("settings", { namespace: k8s.Namespace.create("token", { cluster }) })
  })
  await deploy(stack)
  kubeconfig = await withNewToken(kubeconfig, engine.plane)
  expect((await observe(stack, "up")).steps).toMatchObject([
    { op: "update", urn: expect.stringContaining("pulumi:providers:kubernetes") },
  ])
})
