// A provider's cluster: where its identity cannot be read, and where another cluster takes its address.
import { rootCertificates } from "node:tls"
import * as pulumi from "@pulumi/pulumi"
import { expect, onTestFinished, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { listObjects, lost } from "./objects.ts"
import { startRelay } from "./relay.ts"
import { observe, skipAwait, useEngine } from "./stack.ts"

const engine = useEngine()
const post = (url: string, body: object) => engine.plane.request("POST", url, body)
const systemUid = async () =>
  (await engine.plane.request("GET", "/api/v1/namespaces/kube-system")).metadata.uid

async function relay() {
  const started = await startRelay(engine.plane)
  onTestFinished(started.stop)
  return started
}

/** A namespace, and the kubeconfig of a user who may do anything in it and nothing elsewhere. */
async function tenantOf(name: string) {
  const rbac = `/apis/rbac.authorization.k8s.io/v1/namespaces/${name}`
  await post("/api/v1/namespaces", { metadata: { name } })
  await post(`/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name } })
  await post(`${rbac}/rolebindings`, {
    metadata: { name },
    roleRef: { kind: "ClusterRole", name: "cluster-admin" },
    subjects: [{ kind: "ServiceAccount", name }],
  })
  const { status } = await post(`/api/v1/namespaces/${name}/serviceaccounts/${name}/token`, { spec: {} })
  return engine.plane.kubeconfig.replace(/"token":"[^"]+"/, `"token":"${status.token}"`)
}

/** A stack with one claim in the namespace `name`, whose cluster follows `options`. */
async function stackIn(name: string, options: object) {
  const stack = await engine.stack(name, () => {
    const namespace = k8s.Namespace.get(name, { name, cluster: k8s.clusterFromKubeconfig(options) })
    k8s.PersistentVolumeClaim.create("data", { namespace, metadata: skipAwait })
  })
  const { warnings } = await observe(stack, "up")
  const before = await listObjects(engine.plane, name)
  expect(before.has(`PersistentVolumeClaim ${name}/data`)).toBe(true)
  return { stack, warnings, losses: async () => lost(before, await listObjects(engine.plane, name)) }
}

const withAuthority = (kubeconfig: string) =>
  kubeconfig.replace(/(?<="certificate-authority-data":")[^"]+/, it =>
    btoa(`${atob(it)}${rootCertificates[0]}\n`),
  )
const moved = async (kubeconfig: string) => kubeconfig.replace(engine.plane.server, (await relay()).server)

test.for([
  ["url", async it => ({ kubeconfig: await moved(it) }), "did not know its identity"],
  ["authority", it => ({ kubeconfig: withAuthority(it) }), "did not know its identity"],
  ["name", async it => ({ kubeconfig: await moved(it), name: "other" }), "would write over this Persistent"],
])(
  "without an identity a new %s is refused, and with a declared one it replaces nothing",
  async ([what, change, refusal]) => {
    const first = { kubeconfig: await tenantOf(what), name: undefined, metadata: undefined }
    const options = { ...first }
    const { stack, warnings, losses } = await stackIn(what, options)
    expect(warnings.join()).toContain('metadata["k8s.uid"]')

    const second = await change(first.kubeconfig)
    Object.assign(options, second)
    await expect(stack.up()).rejects.toThrow(refusal)
    await expect(stack.up()).rejects.toThrow(refusal)

    // As the refusal advises.
    Object.assign(options, first, { metadata: { "k8s.uid": await systemUid() } })
    await stack.up()
    Object.assign(options, second)
    await stack.up()
    expect(await losses()).toEqual([])
  },
)

test("losing the right to read the identity is no change, even with a new URL", async () => {
  const tenant = await tenantOf("demoted")
  const options = { kubeconfig: engine.plane.kubeconfig, id: "production" }
  const { stack, losses } = await stackIn("demoted", options)

  options.kubeconfig = tenant.replace(engine.plane.server, (await relay()).server)
  await stack.up()
  options.kubeconfig = engine.plane.kubeconfig
  await stack.up()
  expect(await losses()).toEqual([])
})

test("a cluster that does not answer is no change, and cannot be moved to", async () => {
  const [first, second] = [await relay(), await relay()]
  const options = { kubeconfig: first.kubeconfig, id: "production" }
  const stack = await engine.stack("silent", () => {
    const namespace = k8s.Namespace.create("silent", { cluster: k8s.clusterFromKubeconfig(options) })
    k8s.Deployment.create("web", { namespace, container: { image: "example.com/web:1" } })
  })
  await stack.up()
  first.stop()
  second.stop()

  const before = await listObjects(engine.plane, "silent")
  const { steps, warnings } = await observe(stack, "preview")
  expect(steps).toEqual([])
  expect(warnings.join()).toContain("the connection was refused")
  await stack.up()
  await stack.up()

  options.kubeconfig = second.kubeconfig
  await expect(stack.up()).rejects.toThrow("so it may be another one")
  options.kubeconfig = engine.plane.kubeconfig
  await stack.up()
  expect(lost(before, await listObjects(engine.plane, "silent"))).toEqual([])
})

test("another identity at the same address is refused, since the old provider would delete from it", async () => {
  await post("/api/v1/namespaces", { metadata: { name: "restored" } })
  const options = {
    kubeconfig: engine.plane.kubeconfig,
    metadata: { "k8s.uid": "before-the-restore" },
  }
  const { stack, losses } = await stackIn("restored", options)

  options.metadata = undefined
  const advice = 'metadata["k8s.uid"] to "before-the-restore"'
  await expect(stack.preview()).rejects.toThrow(advice)
  await expect(stack.up()).rejects.toThrow(advice)
  options.metadata = { "k8s.uid": "before-the-restore" }
  expect((await observe(stack, "up")).steps).toEqual([])
  expect(await losses()).toEqual([])
})

test("a scoped cluster has the identity of its origin", async () => {
  await post("/api/v1/namespaces", { metadata: { name: "guests" } })
  const options = { kubeconfig: engine.plane.kubeconfig }
  const stack = await engine.stack("scoped", () => {
    const { cluster } = new k8s.ClusterAccessScope("guest", {
      namespace: k8s.Namespace.create("accounts", { cluster: k8s.clusterFromKubeconfig(options) }),
      extraNamespaces: ["guests"],
      rule: { apiGroups: [""], resources: ["*"], verbs: ["*"] },
    })
    const namespace = k8s.Namespace.get("guests", { name: "guests", cluster })
    k8s.PersistentVolumeClaim.create("data", { namespace, metadata: skipAwait })
  })
  expect((await observe(stack, "up")).warnings.join()).not.toContain("cannot tell")
  const before = await listObjects(engine.plane)

  options.kubeconfig = (await relay()).kubeconfig
  await stack.up()
  expect(lost(before, await listObjects(engine.plane))).toEqual([])
})

test("a preview that does not know the kubeconfig replaces nothing", async () => {
  let kubeconfig: unknown = engine.plane.kubeconfig
  const stack = await engine.stack("unknown", () => {
    const cluster = k8s.clusterFromKubeconfig({
      kubeconfig: pulumi.output(kubeconfig),
      name: "main",
      id: "1",
    })
    const namespace = k8s.Namespace.create("unknown", { cluster })
    k8s.PersistentVolumeClaim.create("data", { namespace, metadata: skipAwait })
  })
  await stack.up()
  kubeconfig = pulumi.unknown
  const { steps } = await observe(stack, "preview")
  expect(steps.filter(({ op }) => op.includes("replace"))).toEqual([])
})
