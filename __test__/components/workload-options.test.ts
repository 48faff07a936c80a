// A workload's account, autoscaler and budget: which objects there are, and how they refer to one another.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster, only } from "../support.ts"

const cluster = makeCluster()
const home = (name = "app") =>
  k8s.Namespace.create(name, { cluster, hardening: { noPortForwardAccount: true } })
const container = { image: "a", port: { containerPort: 80 }, resources: { requests: { cpu: "100m" } } }
const rules = [{ resources: ["configmaps"], verbs: ["get"] }]
const everything = {
  container: { ...container, readinessProbe: "/healthz" },
  serviceAccount: { rules },
  autoscale: { min: 2, max: 10 },
  disruptionBudget: true,
  spread: true,
}
const COMPANIONS = ["HorizontalPodAutoscaler", "PodDisruptionBudget", "Role", "RoleBinding", "ServiceAccount"]
const unknown = () => pulumi.output(pulumi.unknown)
const kindsOf = ({ manifests }) =>
  manifests
    .map(it => it.kind)
    .filter(it => it !== "Namespace")
    .sort()
const podOf = made => only(made, "Deployment").spec.template.spec

function warnings() {
  const spy = vi.spyOn(pulumi.log, "warn").mockResolvedValue()
  onTestFinished(() => spy.mockRestore())
  return () => spy.mock.calls.map(([message]) => message)
}

test("two environments get objects of one name, each in its namespace, and the rights come first", async () => {
  const warned = warnings()
  const { manifests } = await render(() => {
    for (const stage of ["dev", "prod"])
      k8s.Deployment.create(`${stage}-cart`, { namespace: home(stage), name: "cart", ...everything })
  })
  for (const namespace of ["dev", "prod"]) {
    const made = { manifests: manifests.filter(it => it.metadata.namespace === namespace) }
    expect(kindsOf(made)).toEqual(["Deployment", ...COMPANIONS])
    expect(new Set(made.manifests.map(it => it.metadata.name))).toEqual(new Set(["cart"]))
    const { spec } = only(made, "Deployment")
    expect(spec).not.toHaveProperty("replicas")
    expect(podOf(made)).toMatchObject({ serviceAccountName: "cart", automountServiceAccountToken: true })
    expect(only(made, "RoleBinding").subjects).toEqual([{ kind: "ServiceAccount", name: "cart", namespace }])
    expect(only(made, "HorizontalPodAutoscaler").spec.scaleTargetRef.name).toBe("cart")
    expect(only(made, "PodDisruptionBudget").spec.selector).toEqual(spec.selector)
    const order = made.manifests.map(it => it.kind)
    expect(order.indexOf("RoleBinding")).toBeLessThan(order.indexOf("Deployment"))
  }
  expect(warned()).toEqual([])
})

test.each([
  [{ serviceAccount: {} }, ["ServiceAccount"], "web"],
  [{ serviceAccount: { name: "own", rules: [] } }, ["ServiceAccount"], "own"],
  [{ serviceAccount: "shared" }, [], "shared"],
  [{ serviceAccount: { existing: "shared", rules, mountToken: false } }, ["Role", "RoleBinding"], "shared"],
  [{ serviceAccount: false, autoscale: false, disruptionBudget: false, spread: false }, [], undefined],
])("%j makes %j, as it is and as Outputs", async (given, kinds, account) => {
  const outputs = () => Object.fromEntries(Object.entries(given).map(([key, it]) => [key, pulumi.output(it)]))
  for (const args of [() => given, outputs]) {
    const made = await render(
      () => void k8s.Deployment.create("web", { namespace: home(), container, ...args() }),
    )
    expect(kindsOf(made)).toEqual(["Deployment", ...kinds])
    expect([podOf(made).serviceAccountName, podOf(made).automountServiceAccountToken]).toEqual([
      account,
      false,
    ])
  }
})

test.each([
  ["StatefulSet", [...COMPANIONS, "Service"]],
  ["DaemonSet", COMPANIONS.slice(2)],
  ["CronJob", COMPANIONS.slice(2)],
])("a generic %s gets what applies to it", async (defaultType, kinds) => {
  const made = await render(() => {
    k8s.Workload.createOrPatchGeneric("web", {
      namespace: home(),
      defaultType,
      existing: undefined,
      ...everything,
    })
  })
  expect(kindsOf(made)).toEqual([defaultType, ...kinds].sort())
})

test("a patch makes no object, and says what it leaves out", async () => {
  const warned = warnings()
  const existing = [
    { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace: "app" } },
  ]
  const made = await render(() => void k8s.Deployment.patch("web", { namespace: home(), ...everything }), {
    existing,
  })
  expect(kindsOf(made)).toEqual(["Deployment"])
  expect(podOf(made)).not.toHaveProperty("serviceAccountName")
  expect(warned().map(it => it.split(": ")[1])).toEqual([
    "serviceAccount",
    "autoscale",
    "disruptionBudget",
    "spread",
  ])
})

test.each(["dry-run", "echo", "empty"])(
  "a %s preview has each object whole, whatever is unknown beside it",
  async preview => {
    const made = await render(
      () => {
        const serviceAccount = { rules, annotations: { role: unknown() } }
        k8s.Deployment.create("web", { namespace: home(), ...everything, serviceAccount })
        k8s.Deployment.create("api", {
          namespace: home("other"),
          ...everything,
          container: { ...container, image: unknown() },
        })
      },
      { preview },
    )
    expect(
      podOf({ manifests: made.manifests.filter(it => it.metadata.name === "web") }).serviceAccountName,
    ).toBe("web")
    for (const name of ["web", "api"]) {
      const own = { manifests: made.manifests.filter(it => it.metadata.name === name) }
      expect(kindsOf(own)).toEqual(["Deployment", ...COMPANIONS])
      expect(only(own, "RoleBinding").roleRef.name).toBe(name)
      expect(only(own, "HorizontalPodAutoscaler").spec.scaleTargetRef.name).toBe(name)
      expect(Object.values(only(own, "PodDisruptionBudget").spec.selector.matchLabels)).toEqual([name])
    }
  },
)

test("a secret annotation stays secret", async () => {
  const { yaml } = await render(() => {
    const serviceAccount = { rules, annotations: { role: pulumi.secret("made-up-role") } }
    k8s.Deployment.create("web", { namespace: home(), container, serviceAccount })
  })
  expect(yaml).toContain("[secret]")
  expect(yaml).not.toContain("made-up-role")
})

test("two workloads cannot write over each other's account", async () => {
  const program = () => {
    const args = { namespace: home(), container, serviceAccount: { name: "app" } }
    k8s.Deployment.create("web", args)
    k8s.Job.create("migrate", args)
  }
  await expect(render(program)).rejects.toThrow("has a ServiceAccount of the same name")
})

test.each([
  ["other pods share", () => ({ name: "default" })],
  ["pass its metadata.name", namespace => namespace],
  ["resourceNames: an empty name", () => ({ rules: [{ ...rules[0], resourceNames: [""] }] })],
  ["resourceNames: is undefined", () => ({ rules: [{ ...rules[0], resourceNames: undefined }] })],
  ["apiGroups: is required", () => ({ rules: [{ resources: ["deployments"], verbs: ["get"] }] })],
])("an account's error leads to the program's line: %s", async (message, account) => {
  const error = await render(() => {
    const namespace = home()
    k8s.Deployment.create("web", { namespace, container, serviceAccount: account(namespace) })
  }).catch(it => it)
  expect(error.message).toContain(message)
  expect(error.stack).toContain("workload-options.test.ts")
})

test.each([{}, { role: undefined }])("the annotations %j roll no pods", async annotations => {
  const templateOf = async serviceAccount => {
    const program = () => void k8s.Deployment.create("web", { namespace: home(), container, serviceAccount })
    return only(await render(program), "Deployment").spec.template
  }
  expect(await templateOf({ annotations })).toEqual(await templateOf({}))
})

test("a budget that also selects a Job's pods, which would block every eviction, is warned of", async () => {
  const warned = warnings()
  await render(() => {
    const namespace = home()
    k8s.Deployment.create("web", { namespace, container, disruptionBudget: true })
    k8s.Job.create("web", { namespace, container })
  })
  expect(warned()).toEqual([
    expect.stringContaining('its PodDisruptionBudget also selects the pods of Job "web"'),
  ])
})

describe("rules open the API server only to pods that are isolated already", () => {
  const reachable = makeCluster({
    quirks: { fallbackKubeApiAccess: { serverIp: "192.0.2.1", serverPort: 443 } },
  })
  const make = (name, namespace, args = {}) =>
    k8s.Deployment.create(name, { namespace, container, serviceAccount: { rules }, ...args })
  async function opened(program, more = {}) {
    const { manifests } = await render(
      () => void program(k8s.Namespace.create("app", { cluster: reachable, ...more })),
    )
    const policies = manifests.filter(it => it.metadata.name.endsWith("-api-server"))
    for (const { spec } of policies) {
      const only = { to: [{ ipBlock: { cidr: "192.0.2.1/32" } }], ports: [{ port: 443, protocol: "TCP" }] }
      expect([spec.policyTypes, spec.egress]).toEqual([["Egress"], [only]])
    }
    return policies.flatMap(({ spec }) => Object.values(spec.podSelector.matchLabels))
  }

  test.each([
    ["no policy", namespace => make("web", namespace), []],
    [
      "an ingress policy",
      namespace => make("web", namespace, { networkPolicy: { isolateIngress: true } }),
      [],
    ],
    [
      "an egress policy",
      namespace => make("web", namespace, { networkPolicy: { allowKubeDns: true } }),
      ["web"],
    ],
    ["allowTo", namespace => make("web", namespace).allowTo(make("db", namespace)), ["web"]],
    [
      "isolateNamespace",
      namespace => [make("web", namespace), k8s.NetworkPolicy.isolateNamespace(namespace)],
      ["web"],
    ],
  ])("with %s", async (_, program, expected) => expect(await opened(program)).toEqual(expected))

  test("under safe defaults, unless the workload has no rules or says no", async () => {
    const program = namespace => {
      make("web", namespace)
      make("plain", namespace, { serviceAccount: {} })
      make("closed", namespace, { networkPolicy: { allowKubeApiServer: false } })
    }
    expect(await opened(program, { safeDefaults: true })).toEqual(["web"])
  })
})
