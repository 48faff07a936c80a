// The policy dialects on a live cluster, for an administrator and for users with fewer rights.
import { afterAll, beforeAll, expect, test, vi } from "vitest"
import { analyzeCluster, canI } from "../../index.js"
import { calico, clusterPolicy, custom } from "../connectivity/dialects.ts"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { waitForCrds } from "./crds.ts"
import { objectFrom } from "./deploy.ts"

const PATIENCE = { timeout: 120_000, interval: 200 }
const RBAC = "rbac.authorization.k8s.io/v1"
let plane: ControlPlane
let admin: { kubeconfig: string }

const apply = (...items: object[]) =>
  vi.waitFor(
    () => objectFrom(plane, ["apply", "-f", "-"], { apiVersion: "v1", kind: "List", items }),
    PATIENCE,
  )
const object = (kind: string, name: string, more = {}, labels = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, labels },
  ...more,
})
const pluralOf = (kind: string) => `${kind.toLowerCase().replace(/y$/, "ie")}s`

/** Runs `check` with the objects in the cluster, under CRDs that take any field. */
async function withObjects(objects, check: () => Promise<void>) {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } }
  for (const { apiVersion, kind, metadata } of objects) {
    const [[group, name], plural] = [apiVersion.split("/"), pluralOf(kind)]
    const crd = custom("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.${group}`, {
      group,
      scope: metadata.namespace ? "Namespaced" : "Cluster",
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema }],
    })
    const annotations = { "api-approved.kubernetes.io": "unapproved, for a test" }
    await apply({ ...crd, metadata: { ...crd.metadata, annotations } })
  }
  await waitForCrds(plane)
  await apply(...objects)
  try {
    // Discovery learns of a kind a moment after it is served.
    await vi.waitFor(check, PATIENCE)
  } finally {
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: objects })
    await plane.kubectl(["delete", "-f", "-"], { input })
  }
}

/** A user who may list namespaces, pods, workloads and NetworkPolicies, and `more`. */
async function userWith(name: string, more: string[]) {
  const workloads = [
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "ReplicaSet",
    "ReplicationController",
    "Job",
    "CronJob",
  ]
  const resources = ["Namespace", "Pod", "NetworkPolicy", ...workloads, ...more].map(pluralOf)
  await apply(
    object("ServiceAccount", name),
    object("ClusterRole", name, {
      apiVersion: RBAC,
      rules: [{ apiGroups: ["*"], resources, verbs: ["list"] }],
    }),
    object("ClusterRoleBinding", name, {
      apiVersion: RBAC,
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name },
      subjects: [{ kind: "ServiceAccount", name, namespace: "default" }],
    }),
  )
  const config = await objectFrom(plane, ["config", "view", "--raw"])
  config.users[0].user = { token: (await plane.kubectl(["create", "token", name])).stdout.trim() }
  const user = { kubeconfig: JSON.stringify(config) }
  await vi.waitUntil(() => canI(user, { verb: "list", resource: "pods" }), PATIENCE)
  return user
}

/** For each target, `allowed` or `denied`, or else the first caveat. */
async function fromWeb(user, targets: string[], options = {}) {
  const analysis = await analyzeCluster(user, { timeoutSeconds: 120, ...options })
  const answers = targets.map(it => analysis.canReach("web", it, 80))
  return answers.map(({ allowed, caveats }) => caveats[0]?.message ?? (allowed ? "allowed" : "denied"))
}

beforeAll(async () => {
  plane = await startControlPlane()
  admin = { kubeconfig: plane.kubeconfig }
  const pod = (name: string) =>
    object(
      "Pod",
      name,
      { spec: { serviceAccountName: name, containers: [{ name, image: name }] } },
      { app: name },
    )
  await apply(
    ...["web", "db", "cache"].flatMap(name => [
      object("ServiceAccount", name, {}, { team: name }),
      pod(name),
    ]),
    object("Service", "store", { spec: { selector: { app: "db" }, ports: [{ port: 80 }] } }),
    object("Node", "one", {}, { role: "edge" }),
  )
  const addresses = [{ type: "InternalIP", address: "192.0.2.1" }]
  await plane.request("PATCH", "/api/v1/nodes/one/status", { status: { addresses } })
}, 300_000)
afterAll(() => plane?.stop())

test("without the right to list Nodes, Services and accounts, NetworkPolicies are still exact", async () => {
  const spec = { podSelector: { matchLabels: { app: "db" } } }
  await apply(custom("networking.k8s.io/v1", "NetworkPolicy", "default/closed", spec))
  const user = await userWith("plain", [])
  expect(await fromWeb(user, ["db", "cache", "192.0.2.1"])).toEqual(["denied", "allowed", "allowed"])
  await plane.kubectl(["delete", "networkpolicy", "closed"])
}, 300_000)

test("Ingresses and webhooks are followed, and a user who may not list them loses only their warnings", async () => {
  const webhook = {
    name: "guard.example.com",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { service: { namespace: "default", name: "store" } },
  }
  const defaultBackend = { service: { name: "store", port: { number: 80 } } }
  await apply(
    custom("networking.k8s.io/v1", "NetworkPolicy", "default/closed", { podSelector: {} }),
    custom("networking.k8s.io/v1", "Ingress", "default/site", { defaultBackend }),
    object("ValidatingWebhookConfiguration", "guard", {
      apiVersion: "admissionregistration.k8s.io/v1",
      webhooks: [webhook],
    }),
  )
  const user = await userWith("narrow", [])
  const [full, narrow] = await Promise.all(
    [admin, user].map(it => analyzeCluster(it, { timeoutSeconds: 120 })),
  )
  await plane.kubectl([
    "delete",
    "networkpolicy/closed",
    "ingress/site",
    "validatingwebhookconfiguration/guard",
  ])

  const cuts = ({ warnings }) =>
    warnings.filter(it => it.message.includes(" is cut off ")).map(it => it.subject)
  expect(cuts(full)).toEqual(["default/site[Ingress]", "guard[ValidatingWebhookConfiguration]"])
  expect(full.canReach("web", "store.default.svc", 80)).toMatchObject({ allowed: false, caveats: [] })
  expect([cuts(narrow), narrow.caveats]).toEqual([[], []])
}, 300_000)

test("a Service's full name is under the cluster's own domain, or under that of the options", async () => {
  const [name, domain] = ["store.default.svc.corp.test.", { clusterDomain: "corp.test" }]
  const analyses = [
    analyzeCluster({ ...admin, ...domain }, { timeoutSeconds: 120 }),
    analyzeCluster(admin, { ...domain, timeoutSeconds: 120 }),
  ]
  for (const analysis of await Promise.all(analyses))
    expect(analysis.canReach("web", name, 80).to).toBe("default/store[Service]")
}, 300_000)

test("a cluster-wide policy is read with the Nodes, and with the options", async () => {
  const to = [{ nodes: { matchLabels: { role: "edge" } } }, { networks: ["10.0.0.0/8"] }]
  const policy = clusterPolicy("it", "Admin", 1, {
    subject: { namespaces: {} },
    egress: [{ action: "Deny", to }],
  })
  await withObjects([policy], async () => {
    const answers = await fromWeb(admin, ["192.0.2.1", "192.0.2.2", "db"], { podCidrs: ["10.1.0.0/16"] })
    expect(answers).toEqual(["denied", "allowed", "denied"])
  })
}, 300_000)

test("Calico's objects count once, with their tiers, sets, Services and accounts", async () => {
  const destinations = [
    { services: { name: "store" } },
    { serviceAccounts: { selector: "team == 'cache'" } },
    { namespaceSelector: "global()", selector: "has(partner)" },
  ]
  const egress = destinations.map(destination => ({ action: "Allow", destination }))
  const spec = { tier: "apps", selector: "app == 'web'", types: ["Egress"], egress }
  const objects = [
    calico("Tier", "apps", { order: 1 }),
    calico("GlobalNetworkSet", "partners", { nets: ["203.0.113.0/24"] }, { partner: "yes" }),
    calico("NetworkPolicy", "default/out", spec),
    custom("crd.projectcalico.org/v1", "NetworkPolicy", "default/apps.out", spec),
  ]
  const user = await userWith("policies", ["ClusterNetworkPolicy"])
  await withObjects(objects, async () => {
    const answers = await fromWeb(admin, ["db", "cache", "203.0.113.1", "198.51.100.1"])
    expect(answers).toEqual(["allowed", "allowed", "allowed", "denied"])
    const analysis = await analyzeCluster(admin, { timeoutSeconds: 120 })
    expect(analysis.canReach("web", "db").egress.isolatedBy).toEqual(["default/out"])
    const { caveats } = await analyzeCluster(user, { timeoutSeconds: 120 })
    const gaps = caveats.map(it => it.message)
    expect(gaps).toContainEqual(expect.stringMatching(/leaves out any GlobalNetworkSet .*403/))
  })
  expect(await fromWeb(user, ["198.51.100.1"])).toEqual(["allowed"])
}, 300_000)

test("a stored policy that cannot be read is a caveat, and no error", async () => {
  const broken = custom("crd.projectcalico.org/v1", "NetworkPolicy", "default/broken", { selector: "app =" })
  await withObjects([broken], async () => {
    expect(await fromWeb(admin, ["db"])).toEqual([
      expect.stringContaining("leaves out NetworkPolicy default/broken"),
    ])
  })
}, 300_000)

test("Cilium's policies are read with their specs and CIDR groups", async () => {
  const specs = [{ endpointSelector: {}, egress: [{ toCIDRSet: [{ cidrGroupRef: "partners" }] }] }]
  const objects = [
    custom("cilium.io/v2", "CiliumCIDRGroup", "partners", { externalCIDRs: ["203.0.113.0/24"] }),
    { ...custom("cilium.io/v2", "CiliumNetworkPolicy", "default/out", undefined), specs },
  ]
  await withObjects(objects, async () => {
    expect(await fromWeb(admin, ["203.0.113.1", "198.51.100.1", "db"])).toEqual([
      "allowed",
      "denied",
      "denied",
    ])
  })
}, 300_000)
