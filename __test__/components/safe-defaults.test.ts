// `safeDefaults`, and what a cluster says of its DNS and its domain.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { cachedChart } from "../commands.ts"
import { runCase } from "../compat/harness.mjs"
import { KUBECONFIG, only } from "../support.ts"
import { CILIUM, renderWarned } from "./policy-support.ts"

const PSA = "pod-security.kubernetes.io"
const container = { image: "a", port: { containerPort: 80 } }
const clusterWith = (options = {}) => k8s.clusterFromKubeconfig({ kubeconfig: KUBECONFIG, ...options })
const safe = (options = {}) => clusterWith({ safeDefaults: true, ...options })
const kindsOf = ({ manifests }) => manifests.map(it => it.kind).sort()
const isRestricted = manifest => manifest.spec.template.spec.securityContext?.runAsNonRoot === true

function shop(args) {
  const namespace = k8s.Namespace.create("shop", args)
  for (const name of ["web", "api"]) k8s.Deployment.create(name, { namespace, container })
}

describe.each([
  ["native", {}],
  ["Cilium", CILIUM],
])("with %s policies", (_, backend) => {
  test.each([
    ["the cluster", () => ({ cluster: safe(backend) })],
    [
      "a cluster that is an Output",
      () => ({ cluster: safe({ ...backend, kubeconfig: pulumi.secret(KUBECONFIG) }) }),
    ],
    ["a cluster in the program's own Output", () => ({ cluster: pulumi.output(safe(backend)) })],
    ["the namespace", () => ({ cluster: clusterWith(backend), safeDefaults: true })],
  ])("the switch on %s denies all but DNS, and hardens", async (_, args) => {
    const made = await renderWarned(() => shop(args()))
    expect(kindsOf(made).filter(it => !it.endsWith("Policy"))).toEqual([
      "Deployment",
      "Deployment",
      "Namespace",
    ])
    expect([isRestricted(only(made, "Deployment")), made.warnings]).toEqual([true, []])
    expect(only(made, "Namespace").metadata.labels).toEqual({
      [`${PSA}/enforce`]: "baseline",
      [`${PSA}/warn`]: "restricted",
    })
    for (const [from, to] of [
      ["web", "api"],
      ["web", "192.0.2.9"],
      ["192.0.2.9", "api"],
    ])
      expect(made.connectivity.canReach(from, to).allowed).toBe(false)
    expect(made.connectivity.warnings).toEqual([])
  })

  test("pods wait for the policy, also those of a chart or a kind of the program's own", async () => {
    const chart = cachedChart()
    const { waitsFor, resources } = await runCase("safe", ({ kubernetes }) => {
      const namespace = k8s.Namespace.create("shop", { cluster: safe(backend) })
      k8s.Job.create("job", { namespace, container })
      new k8s.Chart("chart", { namespace, chart })
      const { podSpec } = k8s.getWorkloadComponents(
        "own",
        { namespace, container },
        () => namespace,
        undefined,
      )
      new kubernetes.core.v1.Pod("own", { spec: podSpec })
      new kubernetes.core.v1.Pod("plain", {}, { dependsOn: [namespace] })
    })
    const pods = Object.keys(resources).filter(urn => /v\d:(Job|Pod|Chart)::/.test(urn))
    expect(
      pods.map(urn => waitsFor(urn).some(it => /kubernetes:.*NetworkPolicy::shop-safe-defaults$/.test(it))),
    ).toEqual([true, true, true, true])
  })

  test("two environments, and two components with one name each, do not collide", async () => {
    const { manifests } = await render(() => {
      for (const name of ["dev", "prod"]) {
        const parent = new pulumi.ComponentResource(`test:${name}`, name)
        k8s.Namespace.create("shop", { name, cluster: safe(backend) }, { parent })
      }
    })
    const policies = manifests.filter(it => it.kind.endsWith("Policy")).map(it => it.metadata.namespace)
    expect(policies.sort()).toEqual(["dev", "prod"])
  })
})

test("a namespace opts out, and hardening keeps its meaning", async () => {
  const plain = await render(() => shop({ cluster: clusterWith() }))
  expect((await render(() => shop({ cluster: safe(), safeDefaults: false }))).manifests).toEqual(
    plain.manifests,
  )
  const hardened = await render(() => shop({ cluster: clusterWith(), hardening: true }))
  expect([kindsOf(hardened), only(hardened, "Namespace").metadata.labels]).toEqual([
    ["Deployment", "Deployment", "Namespace"],
    undefined,
  ])
})

test("a namespace's own switches and labels win", async () => {
  const labels = { [`${PSA}/enforce`]: "restricted" }
  const made = await render(() =>
    shop({ cluster: safe(), hardening: { restrictedPods: false }, metadata: { labels } }),
  )
  expect(isRestricted(only(made, "Deployment"))).toBe(false)
  expect(only(made, "Namespace").metadata.labels).toMatchObject(labels)
  const privileged = await render(() => shop({ cluster: safe(), privileged: true }))
  expect(only(privileged, "Namespace").metadata.labels).toEqual({ [`${PSA}/enforce`]: "privileged" })
})

test.each(["get", "patch"])(
  "Namespace.%s isolates nothing, and only our own pods are hardened",
  async mode => {
    const { objects: existing } = await render(() =>
      shop({ cluster: clusterWith(), hardening: { noPortForwardAccount: true } }),
    )
    const { manifests } = await render(
      () => {
        const namespace = k8s.Namespace[mode]("shop", { name: "shop", cluster: safe() })
        k8s.Job.create("ours", { namespace, container })
        k8s.Deployment.patch("web", { namespace, container })
      },
      { existing },
    )
    expect(JSON.stringify(manifests)).not.toMatch(/NetworkPolicy|pod-security/)
    expect(manifests.filter(it => it.spec?.template && isRestricted(it)).map(it => it.kind)).toEqual(["Job"])
  },
)

test.each([
  [
    () => k8s.Namespace.patch("a", { cluster: clusterWith(), safeDefaults: true }),
    /only a namespace that this program creates/,
  ],
  [() => k8s.Namespace.create("kube-system", { cluster: safe() }), /set its own safeDefaults/],
  [
    () => k8s.Namespace.create("a", { cluster: safe(), name: pulumi.output("default") }),
    /set its own safeDefaults/,
  ],
  [
    () =>
      k8s.Namespace.create("a", {
        cluster: pulumi.output(safe()),
        metadata: pulumi.output({ name: "kube-public" }),
      }),
    /set its own safeDefaults/,
  ],
  [() => k8s.Namespace.create("a", { cluster: safe() }, { import: "a" }), /set its own safeDefaults/],
  [() => k8s.Namespace.create("a", { cluster: safe(), safeDefault: true }), /did you mean safeDefaults/],
  [() => k8s.Namespace.create("a", { cluster: safe(), safeDefaults: pulumi.output(true) }), /no Input/],
  [() => clusterWith({ safeDefaults: pulumi.output(true) }), /no Input/],
  [
    () => k8s.Namespace.create("a", { cluster: { ...clusterWith(), safeDefaults: pulumi.output(true) } }),
    /cluster.safeDefaults: expected true or false/,
  ],
  [() => clusterWith({ safeDefaults: "yes" }), /safeDefaults: expected a boolean/],
  [() => clusterWith({ dns: "coredns" }), /dns: expected "openshift"/],
  [() => clusterWith({ clusterDomain: "a b" }), /clusterDomain: expected a domain/],
])("mistake %# is refused", (program, message) =>
  expect(render(() => void program())).rejects.toThrow(message),
)

test("the default deny follows the cluster's DNS, and a Service's endpoints its domain", async () => {
  const made = await render(() => {
    const namespace = k8s.Namespace.create("shop", {
      cluster: safe({ dns: "openshift", clusterDomain: "corp.test" }),
    })
    return k8s.Deployment.create("web", { namespace, container, service: {} }).service.endpoints
  })
  expect(made.result.map(it => it.hostname)).toContain("web.shop.svc.corp.test")
  expect(only(made, "NetworkPolicy").spec.egress[0].ports.map(it => it.port)).toEqual([5353, 5353])
  expect(made.connectivity.warnings).toEqual([])
})

test.each([true, false])(
  "the endpoints in a wrapped cluster carry a token only without safeDefaults (%s)",
  async isSafe => {
    const { result } = await render(() => {
      const namespace = k8s.Namespace.create("shop", {
        cluster: pulumi.output(safe({ safeDefaults: isSafe })),
      })
      const { endpoints } = k8s.Deployment.create("web", { namespace, container, service: {} }).service
      return [namespace.portForwardCluster.apply(Boolean), pulumi.isSecret(endpoints)]
    })
    expect(result).toEqual([!isSafe, !isSafe])
  },
)

describe.each([
  ["openshift", 5353],
  [{ namespace: "naming", selector: { app: "resolver" }, port: 5300 }, 5300],
  [{ selector: { matchExpressions: [{ key: "app", operator: "In", values: ["a", "b"] }] } }, 53],
  [{ addresses: ["169.254.20.10"] }, 53],
])("the analysis of a cluster with the DNS %j", (dns, port) => {
  test.each([{}, CILIUM])("finds it, and the Services under the cluster's domain (%#)", async backend => {
    const { connectivity } = await render(() => {
      const cluster = safe({ ...backend, dns, clusterDomain: "corp.test" })
      const namespace = k8s.Namespace.create("shop", { cluster })
      const web = k8s.Deployment.create("web", { namespace, container })
      web.allowTo(k8s.Deployment.create("api", { namespace, container, service: {} }))
    })
    const reaches = (to: string, port: number | string) => connectivity.canReach("web", to, port).allowed
    expect(connectivity.warnings).toEqual([])
    expect([reaches("kube-dns", `${port}/UDP`), reaches("kube-dns", "54/UDP")]).toEqual([true, false])
    expect([reaches("api.shop.svc.corp.test", 80), reaches("api.shop.svc.corp.test.", 80)]).toEqual([
      true,
      true,
    ])
    expect(() => reaches("apo.shop.svc.corp.test.", 80)).toThrow("there is no Service")
  })
})

test("a rule for kube-dns draws a warning in a cluster whose DNS is elsewhere", async () => {
  const { connectivity } = await render(() => {
    const namespace = k8s.Namespace.create("shop", { cluster: clusterWith({ dns: "openshift" }) })
    const toPort = { port: 53, protocol: "UDP" }
    const egressRule = { toNamespace: "kube-system", toSelector: { "k8s-app": "kube-dns" }, toPort }
    k8s.Deployment.create("web", { namespace, container, networkPolicy: { egressRule } })
  })
  expect(connectivity.warnings.find(it => it.code === "no-dns")?.fix).toMatch(/openshift-dns.*5353/)
})
