// A workload's account, autoscaler and budget through updates, beside the real autoscaling controller.
import * as plain from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { expect, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { startControlPlane, WORKLOAD_CONTROLLERS } from "../cluster/control-plane.ts"
import { added, listObjects, lost, rolled } from "./objects.ts"
import { deploy, observe, skipAwait, useEngine } from "./stack.ts"

// It has no metrics, so it only keeps the count between `min` and `max`.
const engine = useEngine(() => startControlPlane([...WORKLOAD_CONTROLLERS, "horizontalpodautoscaling"]))

const SOON = { interval: 250, timeout: 120_000 }
const container = { image: "example.com/app:1", resources: { requests: { cpu: "100m" } } }
const rules = [{ resources: ["configmaps"], verbs: ["get"] }]
const home = (name: string) =>
  k8s.Namespace.create(name, {
    cluster: k8s.clusterFromKubeconfig({ path: engine.kubeconfig }),
    hardening: { noPortForwardAccount: true },
  })
const read = (namespace: string) =>
  engine.plane.request("GET", `/apis/apps/v1/namespaces/${namespace}/deployments/web`)

test("the number of replicas survives each update, until the program sets it again", async () => {
  let [args, image] = [{ replicas: 5 } as object, () => container.image as pulumi.Input<string>]
  const stack = await engine.stack("scaled", () => {
    // A secret makes the whole spec one, and Pulumi must still find the field in it.
    const own = { ...container, image: image(), environment: { TOKEN: pulumi.secret("made-up") } }
    k8s.Deployment.create("web", { namespace: home("scaled"), metadata: skipAwait, container: own, ...args })
  })
  const replicas = async () => (await read("scaled")).spec.replicas
  const expectNothingPending = async () => expect((await observe(stack, "preview")).steps).toEqual([])
  await stack.up()

  args = { autoscale: { min: 2, max: 10 } }
  await deploy(stack)
  expect(await replicas()).toBe(5)

  image = () => "example.com/app:2"
  await stack.up()
  expect(await replicas()).toBe(5)

  args = { autoscale: { min: 7, max: 10 } }
  await stack.up()
  await expect.poll(replicas, SOON).toBe(7)

  // With a lower `min`, the autoscaler would not repair a count that the update had reset.
  args = { autoscale: { max: 10 } }
  image = () => (pulumi.runtime.isDryRun() ? pulumi.output(pulumi.unknown) : "example.com/app:3")
  await stack.preview()
  await stack.up()
  expect((await read("scaled")).spec).toMatchObject({
    replicas: 7,
    template: { spec: { containers: [{ image: "example.com/app:3" }] } },
  })
  image = () => "example.com/app:3"
  await stack.refresh()
  await expectNothingPending()

  args = { replicas: 3 }
  await stack.preview()
  await stack.up()
  expect(await replicas()).toBe(3)
  await stack.up()
  expect((await read("scaled")).metadata.annotations).not.toHaveProperty(["pulumi.com/patchForce"])
  await expectNothingPending()
})

test("a second update corrects the count if the autoscaler scales once more before it is deleted", async () => {
  const replicas = async () => (await read("undone")).spec.replicas
  let [args, isSlow] = [{ autoscale: { min: 4, max: 5 } } as object, false]
  const stack = await engine.stack("undone", () => {
    // It stands for a rollout that outlasts the autoscaler's period.
    const wait = new pulumi.ResourceHook("wait", async () => {
      if (isSlow) await vi.waitUntil(async () => (await replicas()) === 4, SOON)
    })
    const own = { namespace: home("undone"), metadata: skipAwait, container, ...args }
    k8s.Deployment.create("web", own, { hooks: { afterUpdate: [wait] } })
  })
  await stack.up()
  await expect.poll(replicas, SOON).toBe(4)

  ;[args, isSlow] = [{ replicas: 2 }, true]
  await stack.up()
  expect(await replicas()).toBe(4)
  isSlow = false
  await stack.up()
  expect(await replicas()).toBe(2)
})

test("a renamed workload keeps its objects, a new identity rolls it, and its account can be taken away", async () => {
  const all = { autoscale: { min: 2, max: 3 }, disruptionBudget: true, spread: true }
  let [name, opts, args] = [
    "web",
    {},
    { ...all, serviceAccount: { rules, annotations: { role: "one" } } } as object,
  ]
  const stack = await engine.stack("renamed", () => {
    k8s.Deployment.create(name, { namespace: home("renamed"), metadata: skipAwait, container, ...args }, opts)
  })
  await deploy(stack)
  await expect.poll(async () => (await read("renamed")).spec.replicas, SOON).toBe(2)
  const before = await listObjects(engine.plane, "renamed")
  const kinds = ["HorizontalPodAutoscaler", "PodDisruptionBudget", "Role", "RoleBinding", "ServiceAccount"]
  expect([...before.keys()]).toEqual(expect.arrayContaining(kinds.map(kind => `${kind} renamed/web`)))
  async function update() {
    await stack.up()
    const after = await listObjects(engine.plane, "renamed")
    return { lost: lost(before, after), added: added(before, after), rolled: rolled(before, after) }
  }

  name = "shop"
  for (opts of [{ aliases: [{ name: "web" }] }, {}])
    expect(await update()).toEqual({ lost: [], added: [], rolled: [] })

  args = { ...all, serviceAccount: { rules, annotations: { role: "two" } } }
  expect(await update()).toEqual({ lost: [], added: [], rolled: ["Deployment renamed/web"] })

  args = all
  expect((await update()).lost).toEqual(kinds.slice(2).map(kind => `${kind} renamed/web`))
  expect((await read("renamed")).spec.template.spec).not.toHaveProperty("serviceAccountName")
})

test("a plain account is taken over by an alias, and not written over without one", async () => {
  let [isPlain, aliases] = [true, []]
  const stack = await engine.stack("adopted", () => {
    const namespace = home("adopted")
    const args = { namespace, metadata: skipAwait, container, serviceAccount: isPlain ? "web" : {} }
    k8s.Deployment.create("web", args, { aliases })
    if (!isPlain) return
    const provider = k8s.getProvider(k8s.clusterFromKubeconfig({ path: engine.kubeconfig }))
    const metadata = { name: "web", namespace: namespace.metadata.name }
    new plain.core.v1.ServiceAccount("account", { metadata }, { provider })
  })
  await stack.up()
  const before = await listObjects(engine.plane, "adopted")

  isPlain = false
  await expect(stack.up()).rejects.toThrow("Pulumi would write over this ServiceAccount")
  aliases = [{ type: "kubernetes:core/v1:ServiceAccount", name: "account", parent: pulumi.rootStackResource }]
  await stack.up()
  const after = await listObjects(engine.plane, "adopted")
  expect([lost(before, after), rolled(before, after)]).toEqual([[], []])
})
