// What must happen before what, and what a preview knows, as only the engine can tell.
import fs from "node:fs"
import { core } from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { deploy, observe, reveals, storedText, useEngine } from "./stack.ts"

const engine = useEngine()
const container = { image: "example/app", port: { containerPort: 80 } }
const admin = () => k8s.clusterFromKubeconfig({ path: engine.kubeconfig })

test("dependsOn a component waits for its objects, also for those that are not its children", async () => {
  const stack = await engine.stack("waits", () => {
    const cluster = admin()
    const namespace = k8s.Namespace.create("waits", { cluster })
    const networkPolicy = { ingressRule: { fromAll: true } }
    const web = k8s.Deployment.create("web", { namespace, container, service: {}, networkPolicy })
    const scope = new k8s.ClusterAccessScope("reader", { namespace })
    new core.v1.ConfigMap(
      "after",
      { metadata: { namespace: "default" } },
      { provider: k8s.getProvider(cluster), dependsOn: [web, scope] },
    )
  })
  const finished: string[] = []
  let beforeItBegan: string[]
  await stack.up({
    onEvent({ resourcePreEvent, resOutputsEvent }) {
      if (resOutputsEvent) finished.push(resOutputsEvent.metadata.urn.replace(/^.*\/v1:/, ""))
      if (resourcePreEvent?.metadata.urn.endsWith("::after")) beforeItBegan = [...finished]
    },
  })
  expect(beforeItBegan).toEqual(
    expect.arrayContaining([
      ...["Deployment", "Service", "NetworkPolicy"].map(kind => `${kind}::web`),
      ...["ServiceAccount", "ClusterRole", "RoleBinding"].map(kind => `${kind}::reader`),
      "Secret::reader-token",
    ]),
  )
})

test("a scoped cluster is another namespace's cluster in the same update, and outlives what it made", async () => {
  await engine.plane.request("POST", "/api/v1/namespaces", { metadata: { name: "tenant" } })
  const stack = await engine.stack("scoped", () => {
    const scope = new k8s.ClusterAccessScope("tenant", {
      namespace: k8s.Namespace.create("accounts", { cluster: admin() }),
      extraNamespaces: ["tenant"],
      rules: [
        { apiGroups: [""], resources: ["namespaces"], verbs: ["get"] },
        { apiGroups: [""], resources: ["configmaps"], verbs: ["*"] },
      ],
    })
    const namespace = k8s.Namespace.get("tenant", { name: "tenant", cluster: scope.cluster })
    k8s.ConfigMap.create("settings", { namespace, data: { a: "b" } })
  })
  const settings = () => engine.plane.request("GET", "/api/v1/namespaces/tenant/configmaps/settings")

  const planned = await observe(stack, "preview")
  expect(planned.leftOut).toEqual([expect.stringMatching(/leaves out.*ConfigMap "settings"/)])
  await stack.up()
  expect((await settings()).data).toEqual({ a: "b" })
  await stack.preview({ expectNoChanges: true })

  const { resources } = (await stack.exportStack()).deployment
  const { provider } = resources.find(({ type }) => type === "kubernetes:core/v1:ConfigMap")
  const { inputs } = resources.find(({ urn }) => provider.startsWith(`${urn}::`))
  const { data } = await engine.plane.request("GET", "/api/v1/namespaces/accounts/secrets/tenant-token")
  expect(JSON.stringify(inputs.kubeconfig)).toContain(atob(data.token))
  expect(reveals(storedText(stack), atob(data.token))).toBe(false)

  await stack.destroy()
  await expect(settings()).rejects.toThrow("NotFound")
})

test("a first preview lists the objects of a cluster whose kubeconfig does not exist yet", async () => {
  const stack = await engine.stack("managed", () => {
    // Stands for a managed cluster: its id is unknown in a first preview.
    const { id } = new core.v1.ConfigMap(
      "cluster",
      { metadata: { namespace: "default" } },
      { provider: k8s.getProvider(admin()) },
    )
    const kubeconfig = pulumi.secret(id.apply(() => fs.readFileSync(engine.kubeconfig, "utf8")))
    const cluster = k8s.clusterFromKubeconfig({ kubeconfig, name: "managed", id: "1" })
    const namespace = k8s.Namespace.create("managed", { cluster })
    const db = k8s.StatefulSet.create("db", { namespace, container })
    const web = k8s.Deployment.create("web", {
      namespace,
      container: { ...container, allowedEndpoints: db.service.endpoints },
    })
    const scope = new k8s.ClusterAccessScope("managed-ci", {
      namespace,
      rule: { apiGroups: ["apps"], resources: ["deployments"], verbs: ["get"] },
      resources: [web],
    })
    k8s.NetworkPolicy.isolateNamespace(namespace)
    return { entity: web.entity, endpoints: db.service.endpoints, scoped: scope.cluster, web }
  })
  await deploy(stack)

  const { items } = await engine.plane.request("GET", "/api/v1/namespaces/managed/secrets")
  const tokens = [
    JSON.parse(engine.plane.kubeconfig).users[0].user.token,
    ...items.map(it => atob(it.data.token)),
  ]
  expect(tokens.map(token => reveals(storedText(stack), token))).toEqual([false, false, false])
})
