// `allowTo`, `allowFrom`, and workloads as the peers of rules.
import * as kubernetes from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { runCase } from "../compat/harness.mjs"
import { makeCluster } from "../support.ts"

const NAME = "app.kubernetes.io/name"
const cluster = makeCluster()
const container = { image: "a", port: { name: "sql", containerPort: 5432 } }
const tcp = (port: number) => ({ port, protocol: "TCP" })
const udp = (port: number) => ({ port, protocol: "UDP" })
const peer = (namespace: string, matchLabels: object) => ({
  namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
  podSelector: { matchLabels },
})

function tiers(dbArgs = {}, inCluster = cluster) {
  const [front, back] = ["front", "back"].map(name => k8s.Namespace.create(name, { cluster: inCluster }))
  const api = k8s.Deployment.create("api", { namespace: front, container, service: {} })
  const db = k8s.StatefulSet.create("db", { namespace: back, container, ...dbArgs })
  return { front, back, api, db }
}

/** The policies of a program, sorted by name, so egress comes before ingress. */
async function policiesOf(program, options = {}) {
  const { manifests } = await render(() => void program(), options)
  return manifests
    .filter(({ kind }) => kind.endsWith("NetworkPolicy"))
    .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name))
}

const connected = (dbArgs = {}, args = undefined, options = {}) =>
  policiesOf(() => {
    const { api, db } = tiers(dbArgs)
    api.allowTo(db, args)
  }, options)

async function portsOf(dbArgs, args = undefined) {
  const [egress, ingress] = await connected(dbArgs, args)
  expect(egress.spec.egress[0].ports).toEqual(ingress.spec.ingress[0].ports)
  return ingress.spec.ingress[0].ports
}

test("one call opens both ends, across namespaces, with DNS", async () => {
  expect((await connected()).map(({ metadata, spec }) => ({ metadata, spec }))).toEqual([
    {
      metadata: { name: "api-to-db-egress-3775ecc71a4b", namespace: "front" },
      spec: {
        podSelector: { matchLabels: { [NAME]: "api" } },
        policyTypes: ["Egress"],
        ingress: [],
        egress: [
          { to: [peer("back", { [NAME]: "db" })], ports: [tcp(5432)] },
          { to: [peer("kube-system", { "k8s-app": "kube-dns" })], ports: [udp(53), tcp(53)] },
        ],
      },
    },
    {
      metadata: { name: "api-to-db-ingress-3775ecc71a4b", namespace: "back" },
      spec: {
        podSelector: { matchLabels: { [NAME]: "db" } },
        policyTypes: ["Ingress"],
        ingress: [{ from: [peer("front", { [NAME]: "api" })], ports: [tcp(5432)] }],
        egress: [],
      },
    },
  ])
})

describe("ports", () => {
  const many = {
    container: { image: "a", ports: [{ name: "dns", containerPort: 53, protocol: "UDP" }] },
    initContainers: [
      { image: "a", port: { containerPort: 1 } },
      { image: "a", port: { containerPort: 2 }, restartPolicy: "Always" },
      { image: "a", name: "refined", port: { containerPort: 3 } },
    ],
    template: {
      spec: {
        containers: [{ name: "raw", image: "a", ports: [{ containerPort: 4 }] }],
        initContainers: [{ name: "refined", restartPolicy: "Always" }],
      },
    },
  }

  test("default to those of containers, sidecars and the template", async () => {
    expect(await portsOf(many)).toEqual([tcp(2), tcp(3), tcp(4), udp(53)])
  })

  test("are given as numbers, names or objects", async () => {
    const ports = ["dns", pulumi.output(80), { range: [90, 99], protocol: "udp" }]
    expect(await portsOf(many, { port: 80, ports })).toEqual([udp(53), tcp(80), { ...udp(90), endPort: 99 }])
  })

  test.each([
    [{ ports: [] }, /allowTo: ports: names no port/],
    [{ port: false }, /names no port/],
    [{ prots: [1] }, /unknown key "prots"; did you mean ports/],
    [{ port: { port: 1, proto: "UDP" } }, /unknown key "proto"/],
    [{ port: "http" }, /declares no such port as "http"/],
    [{ port: { port: "sql", protocol: "UDP" } }, /declares no such port/],
    [{ port: 0 }, /allowTo: port: /],
    [5432, /expected an object such as \{ port: 5432 \}/],
  ])("%j is refused", (args, message) => expect(connected({}, args)).rejects.toThrow(message))

  test("a destination that declares none needs one given", async () => {
    const bare = { container: { image: "a" } }
    await expect(connected(bare)).rejects.toThrow(/to "db": the destination declares no port; add one/)
    expect(await portsOf(bare, { port: 1 })).toEqual([tcp(1)])
  })
})

describe("names", () => {
  test("equal calls make one pair, whichever comes first", async () => {
    const calls = [
      ({ api, db }) => api.allowTo(db),
      ({ api, db }) => db.allowFrom(pulumi.output(api)),
      ({ api, db }) => api.allowTo(db, { ports: [1, 2] }),
      ({ api, db }) => api.allowTo(db, { ports: [{ port: 2, protocol: "tcp" }, "1"] }),
      ({ api, db }) => api.allowTo(db, { port: udp(1) }),
      ({ api, db }) => api.allowTo(db, {}, { parent: api }),
      ({ api, db }) => db.allowTo(api),
    ]
    const run = order =>
      policiesOf(() => {
        const made = tiers()
        for (const call of order) call(made)
      })
    const policies = await run(calls)
    expect(new Set(policies.map(it => it.metadata.name)).size).toBe(10)
    expect(policies).toHaveLength(10)
    expect(await run(calls.toReversed())).toEqual(policies)
  })

  test("namesakes in other namespaces, kinds and clusters get their own, and any name is valid", async () => {
    const cilium = { networkPolicyImplRef: { package: "@highstate/cilium", data: {} } }
    const policies = await policiesOf(() => {
      for (const name of ["one", "two"]) {
        const inCluster = makeCluster({ name, ...cilium })
        const parentOf = (type: string) => ({
          parent: new pulumi.ComponentResource(`test:${name}:${type}`, "it"),
        })
        const [a, b] = ["a", "b"].map(it => k8s.Namespace.create(it + name, { name: it, cluster: inCluster }))
        const db = k8s.Deployment.create("db", { namespace: a, container }, parentOf("Db"))
        k8s.Deployment.create("api", { namespace: a, container }, parentOf("A")).allowTo(db)
        k8s.Deployment.create("api", { namespace: b, container }, parentOf("B")).allowTo(db)
        k8s.Job.create("api", { namespace: a, container }, parentOf("Job")).allowTo(db)
        k8s.Job.create("My_Job", { name: "job", namespace: a, container }, parentOf("Odd")).allowTo(db)
      }
    })
    const names = new Set(policies.map(it => it.metadata.name))
    expect(names.size).toBe(16)
    for (const name of names) expect(name).toMatch(/^[a-z][a-z0-9-]*[a-z0-9]$/)
  })
})

describe("what the program creates", () => {
  const withSecret = () => ({ ...container, environment: { TOKEN: pulumi.secret("made-up") } })

  test.each(["dry-run", "echo", "empty"])("is previewed in full when the answer is %s", async preview => {
    const program = () => {
      const { api, back } = tiers()
      const environment = { ID: pulumi.output(pulumi.runtime.isDryRun() ? pulumi.unknown : "1") }
      api.allowTo(k8s.CronJob.create("job", { namespace: back, container: { ...container, environment } }))
    }
    const done = await policiesOf(program)
    expect(done).toHaveLength(2)
    expect(await policiesOf(program, { preview })).toEqual(done)
  })

  test("makes policies that are no secret, and wait for no workload or Service", async () => {
    const { raw, waitsFor, error } = await runCase("mutual", () => {
      const { api, db, back } = tiers({ container: pulumi.output(withSecret()) })
      const args = { namespace: back, container: pulumi.output(withSecret()), existing: undefined }
      api.allowTo(k8s.Workload.createOrPatchGeneric("generic", { ...args, defaultType: "DaemonSet" }))
      api.allowTo(db)
      db.allowTo(api)
    })
    const policies = Object.keys(raw.resources).filter(urn => urn.includes("v1:NetworkPolicy"))
    expect([error, policies.length]).toEqual([undefined, 6])
    for (const urn of policies) {
      expect(JSON.stringify(raw.resources[urn])).not.toContain("$secret")
      expect(waitsFor(urn).filter(it => /apps\/v1|v1:Service::/.test(it))).toEqual([])
      expect(waitsFor(urn)).toContainEqual(expect.stringContaining("v1:Namespace::"))
    }
  })

  test("is selected by its lasting labels, where it runs", async () => {
    const labels = { [NAME]: "shop", tier: "db", gone: null, "app.kubernetes.io/version": "2" }
    const [egress, ingress] = await connected({
      metadata: { namespace: "moved" },
      template: { metadata: { labels } },
      selector: { matchLabels: { set: "a" } },
    })
    const expected = { [NAME]: "shop", tier: "db", set: "a" }
    expect(egress.spec.egress[0].to).toEqual([peer("moved", expected)])
    expect([ingress.metadata.namespace, ingress.spec.podSelector]).toEqual([
      "moved",
      { matchLabels: expected },
    ])
  })
})

describe("other workloads", () => {
  const manifest = (labels = { app: "old" }) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "old", namespace: "back" },
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ name: "old", image: "a", ports: [{ containerPort: 7 }] }] },
      },
    },
  })

  class Own extends k8s.Workload {
    static kind = "Own"
    constructor(namespace, containers, template) {
      const metadata = pulumi.output({ name: "own", namespace: "back" })
      const [home, none] = [pulumi.output(namespace), pulumi.output(undefined)]
      super("test:index:Own", "own", {}, {}, metadata, home, undefined, containers, template, none)
    }
  }

  const reach = (make, existing = manifest(), preview = undefined) =>
    policiesOf(
      () => {
        const { api, back } = tiers()
        api.allowTo(make(back))
      },
      { existing: [existing], preview },
    )

  test.each([
    ["read", namespace => k8s.Deployment.get("old", { name: "old", namespace })],
    ["patched", namespace => k8s.Deployment.patch("old", { namespace, replicas: 2 })],
    [
      "wrapped",
      namespace => {
        const args = { ...manifest(), metadata: { name: "plain", namespace: "back" } }
        return k8s.Deployment.wrap("old", {
          namespace,
          deployment: new kubernetes.apps.v1.Deployment("plain", args),
        })
      },
    ],
    ["of a kind of its own", namespace => new Own(namespace, [], pulumi.secret(manifest().spec.template))],
  ])("one that is %s is described by its object", async (_, make) => {
    const [egress] = await reach(make)
    expect(egress.spec.egress[0]).toEqual({ to: [peer("back", { app: "old" })], ports: [tcp(7)] })
    for (const preview of ["dry-run", "echo", "empty"]) {
      const planned = await reach(make, manifest(), preview)
      expect(planned.map(it => it.metadata)).toContainEqual(egress.metadata)
    }
  })

  test("a kind built from getWorkloadComponents is described by its arguments", async () => {
    const [egress] = await reach(namespace => {
      const { containers } = k8s.getWorkloadComponents("own", { namespace, container }, () => namespace, {})
      return new Own(namespace, containers, pulumi.output({}))
    })
    expect(egress.spec.egress[0]).toEqual({ to: [peer("back", { [NAME]: "own" })], ports: [tcp(5432)] })
  })

  test("pods without labels, another cluster and what is no workload are refused", async () => {
    const read = namespace => k8s.Deployment.get("old", { name: "old", namespace })
    await expect(reach(read, manifest({}))).rejects.toThrow(/Deployment "old": its pods have no labels/)
    await expect(reach(farAway)).rejects.toThrow(/allowTo: the workloads are in different clusters/)
    await expect(reach(namespace => namespace)).rejects.toThrow(/allowTo: expected a workload/)
  })
})

function farAway() {
  const namespace = k8s.Namespace.create("far", { cluster: makeCluster({ name: "far" }) })
  return k8s.Deployment.create("far", { namespace, container })
}

test("another package's backend gets plain rules", async () => {
  const source = "export const write = input => globalThis.writePolicy(input)"
  const networkPolicyImplRef = { package: `data:text/javascript,${encodeURIComponent(source)}//`, data: {} }
  globalThis.writePolicy = ({ name, args }) => new k8s.NativeNetworkPolicy(name, args)
  const handedOff = await policiesOf(() => {
    const { api, db } = tiers({}, makeCluster({ networkPolicyImplRef }))
    api.allowTo(db)
  })
  expect(handedOff).toMatchObject(await connected())
})

describe("in a rule", () => {
  const ingressOf = async rule => {
    const [policy] = await policiesOf(() => {
      const made = tiers()
      new k8s.NetworkPolicy("it", { namespace: made.back, ingressRule: rule(made) })
    })
    return policy.spec.ingress
  }

  test("a workload is an alternative to the other peers, in its own namespace", async () => {
    const rules = await ingressOf(({ api }) => ({
      fromWorkload: api,
      fromNamespace: "x",
      toPort: { port: 1 },
    }))
    expect(rules).toEqual([
      { from: [{ namespaceSelector: peer("x", {}).namespaceSelector }], ports: [tcp(1)] },
      { from: [peer("front", { [NAME]: "api" })], ports: [tcp(1)] },
    ])
  })

  test("no workloads is nobody", async () => {
    expect(await ingressOf(() => ({ fromWorkloads: [], toPort: { port: 1 } }))).toEqual([])
  })

  test.each([
    [({ api }) => ({ fromWorklod: api }), /unknown key "fromWorklod"; did you mean fromWorkload\?/],
    [({ api }) => ({ fromWorkload: api.service }), /fromWorkload: expected a workload/],
    [() => ({ fromWorkloads: ["api"] }), /fromWorkloads\[0\]: expected a workload/],
    [() => ({ fromWorkload: farAway() }), /"far" is in another cluster/],
  ])("refusal %#", (rule, message) => expect(ingressOf(rule)).rejects.toThrow(message))
})

test("a policy that names a workload does not wait for that workload's name", async () => {
  const { urns } = await render(() => {
    const namespace = k8s.Namespace.create("app", { cluster: makeCluster() })
    const [name, resolve] = pulumi.deferredOutput()
    const web = k8s.Deployment.create("web", { namespace, name, container: { image: "nginx" } })
    const policy = new k8s.NetworkPolicy("open", { namespace, ingressRule: { fromWorkload: web } })
    resolve(policy.networkPolicy.urn.apply(() => "late"))
  })
  expect(urns).toContainEqual(expect.stringContaining("v1:Deployment::web"))
})
