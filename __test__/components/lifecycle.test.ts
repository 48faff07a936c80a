// What the compatibility cases do not hold: ordering, secrecy and bad input.
import * as kubernetes from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { afterEach, expect, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { Engine } from "../../dist/testing/engine.js"
import { render } from "../../dist/testing/index.js"
import { run } from "../../dist/testing/run.js"
import { runCase } from "../compat/harness.mjs"
import { KUBECONFIG, makeCluster } from "../support.ts"

const cluster = makeCluster()
const app = (inCluster = cluster) => k8s.Namespace.create("app", { cluster: inCluster })
const failureOf = program =>
  render(program).then(
    () => undefined,
    error => error,
  )

afterEach(() => vi.restoreAllMocks())

test("dependsOn a component reaches the children that it makes later", async () => {
  const { waitsFor } = await runCase("dependsOn", ({ namespace }) => {
    const slow = new Promise(resolve => setTimeout(resolve, 20, cluster))
    const web = k8s.Deployment.create("web", {
      namespace: namespace("app", slow),
      container: { image: "a" },
      networkPolicy: {},
    })
    new kubernetes.core.v1.ConfigMap("after", {}, { dependsOn: [web] })
  })
  expect(waitsFor("kubernetes:core/v1:ConfigMap::after")).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/v1:Deployment::web$/),
      expect.stringMatching(/v1:NetworkPolicy::web$/),
    ]),
  )
})

test("a workload waits for a Service that it may reach, whose token makes only the policy secret", async () => {
  const { raw, waitsFor } = await runCase("reach", () => {
    const namespace = app()
    const db = k8s.Service.create("db", { namespace, selector: { a: "b" }, port: { port: 80 } })
    k8s.Deployment.create("web", { namespace, container: { image: "a", allowedEndpoints: db.endpoints } })
  })
  const urnOf = (tail: string) => Object.keys(raw.resources).find(urn => urn.endsWith(tail))
  expect(waitsFor(urnOf("v1:Deployment::web"))).toContain(urnOf("v1:Service::db"))
  expect(raw.resources[urnOf("v1:Deployment::web")].inputs.spec.$secret).toBeUndefined()
  expect(raw.resources[urnOf("v1:NetworkPolicy::web")].inputs.spec.$secret).toBeDefined()
})

test("a secret kubeconfig makes no manifest secret", async () => {
  const { yaml } = await render(() => {
    const namespace = app(k8s.clusterFromKubeconfig({ kubeconfig: pulumi.secret(KUBECONFIG) }))
    k8s.Deployment.create("web", {
      namespace,
      container: { image: "a", port: { containerPort: 80 } },
      service: { external: true },
      networkPolicy: { allowKubeApiServer: true },
    })
  })
  expect(yaml).toContain("192.0.2.10/32")
  expect(yaml).not.toContain("[secret]")
})

test("a component that a stack exports holds no credential", async () => {
  const { returned } = await runCase("export", () => {
    const namespace = app()
    return pulumi.runtime.runInPulumiStack(async () => ({ map: k8s.ConfigMap.create("a", { namespace }) }))
  })
  expect(returned.map.metadata.name).toBe("a")
  expect(JSON.stringify(returned)).not.toMatch(/\$kubeconfig|token/)
})

test("an error or a warning does not show an argument that was secret", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  const policy = args => () => void new k8s.NetworkPolicy("web", { namespace: app(), ...args })
  for (const egressRule of [
    { toCidr: pulumi.secret("hunter2") },
    { toEndpoint: pulumi.secret("https://hunter2:0/path") },
  ]) {
    const error = await failureOf(policy({ egressRule }))
    expect(error.message).toMatch(/NetworkPolicy "web": egressRule\.to\w+: .*\[secret\]/)
    expect(error.stack).not.toContain("hunter2")
  }
  await render(policy({ ingressRule: { fromEndpoint: pulumi.secret("hunter2") } }))
  expect(warn.mock.calls).toEqual([[expect.stringContaining("host name [secret] cannot")]])
})

test("a label that is undefined is refused, since dropping it would select more pods", async () => {
  const ingressRule = { fromSelector: { app: undefined } }
  const error = await failureOf(() => void new k8s.NetworkPolicy("p", { namespace: app(), ingressRule }))
  expect(error.message).toContain('NetworkPolicy "p": ingressRule.fromSelector.app: expected a string')
})

test("arguments that the program changes afterwards are taken as they were", async () => {
  const { manifests } = await render(() => {
    const [namespace, cidrs] = [app(), ["10.1.0.0/16"]]
    new k8s.NetworkPolicy("p", { namespace, ingressRule: { fromCidrs: cidrs } })
    k8s.Deployment.create("web", {
      namespace,
      container: { image: "a", args: cidrs, allowedEndpoints: cidrs },
      networkPolicy: { ingressRule: { fromCidrs: cidrs } },
    })
    cidrs.push("0.0.0.0/0")
  })
  expect(JSON.stringify(manifests).match(/10\.1\.0\.0/g)).toHaveLength(4)
  expect(JSON.stringify(manifests)).not.toContain("0.0.0.0/0")
})

const circular = {}
circular.self = circular

test.each([
  [{ container: { image: "a", resources: circular } }, "LIMIT_EXCEEDED", /self: is circular/],
  [{ replicas: Number.NaN }, "INVALID_ARGUMENT", /replicas: expected a finite number/],
  [
    { containers: [{ image: "a" }, { port: "80" }] },
    "INVALID_ARGUMENT",
    /Deployment "web": containers\[1\]\.port: expected an object/,
  ],
  [
    { networkPolicy: Promise.resolve({ isolateEgress: true }) },
    "INVALID_ARGUMENT",
    /networkPolicy: expected a plain object/,
  ],
  ...[
    { fromCidr: () => "10.0.0.0/8", toPort: { port: 80 } },
    { fromNamespaceSelector: new Map([["team", "a"]]) },
    new (class {
      toPort = { port: 80 }
      get fromCidr() {
        return "10.0.0.0/8"
      }
    })(),
  ].map(ingressRule => [{ networkPolicy: { ingressRule } }, "INVALID_ARGUMENT", /expected plain data/]),
  [
    { networkPolicy: { ingressRule: { fromSelector: { matchLabels: undefined } } } },
    "INVALID_POLICY",
    /neither labels nor/,
  ],
  [
    { networkPolicy: { ingressRule: { toPort: { port: 53, proto: "UDP" } } } },
    "INVALID_ARGUMENT",
    /unknown key "proto"/,
  ],
  [{ namespace: "app" }, "INVALID_ARGUMENT", /namespace: expected a Namespace/],
  [{ namespace: undefined }, "INVALID_ARGUMENT", /namespace: expected a Namespace/],
])("bad arguments fail the program with a code: %#", async (args, code, message) => {
  const error = await failureOf(() => void k8s.Deployment.create("web", { namespace: app(), ...args }))
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) })
})

test("a Namespace's misspelt hardening is refused", async () => {
  const error = await failureOf(() => void k8s.Namespace.create("app", { cluster, hardning: true }))
  expect(error.message).toContain("did you mean hardening?")
})

test("a misspelt argument of a scope is refused, since its rules would stay wide", async () => {
  const error = await failureOf(() => {
    const namespace = app()
    new k8s.ClusterAccessScope("ci", { namespace, resource: k8s.Secret.create("one", { namespace }) })
  })
  expect(error.message).toContain('unknown key "resource"; did you mean resources?')
})

test("a component that depends on its own parent is no deadlock", async () => {
  const { manifests } = await render(
    () => {
      const first = new pulumi.ComponentResource("test:index:App", "first")
      const namespace = k8s.Namespace.create("app", { cluster }, { parent: first, dependsOn: [first] })
      const [second, third, fourth] = ["second", "third", "fourth"].map(
        name => new pulumi.ComponentResource("test:index:App", name),
      )
      new k8s.ClusterAccessScope("ci", { namespace }, { parent: third, dependsOn: third })
      new k8s.KubeCommand("version", { cluster, create: "version" }, { parent: fourth, dependsOn: [fourth] })
      const volumeClaimTemplates = [{ metadata: { name: "data" } }]
      k8s.StatefulSet.create(
        "db",
        { namespace, container: { image: "a" }, volumeClaimTemplates },
        { parent: second, dependsOn: [second] },
      )
    },
    { timeoutSeconds: 20 },
  )
  expect(manifests.filter(({ kind }) => kind === "RoleBinding" || kind === "StatefulSet")).toHaveLength(3)
})

test("a secret annotation hides no name from what refers to the object, and a secret name stays so", async () => {
  const yamlOf = async args =>
    (
      await render(
        () =>
          void k8s.ConfigMap.create("settings", {
            namespace: k8s.Namespace.create("app", { cluster, ...args }),
          }),
      )
    ).yaml
  expect(await yamlOf({ metadata: { annotations: { a: pulumi.secret("hunter2") } } })).toContain(
    "name: settings",
  )
  expect(await yamlOf({ name: pulumi.secret("hunter2") })).not.toContain("hunter2")
})

test("a kubeconfig Output of nothing does not fall back on the machine's own", async () => {
  const error = await failureOf(() => k8s.clusterFromKubeconfig({ kubeconfig: pulumi.output(undefined) }))
  expect(error).toMatchObject({
    code: "INVALID_KUBECONFIG",
    message: expect.stringContaining("resolved to nothing"),
  })
})

test("clusterFromKubeconfig gives the entity itself, or from an Output a secret one", async () => {
  const { raw } = await runCase("cluster", () =>
    [KUBECONFIG, pulumi.output(KUBECONFIG)].map(kubeconfig => k8s.clusterFromKubeconfig({ kubeconfig })),
  )
  expect(raw.returned[0].name).toBe("main")
  expect(raw.returned[1]).toEqual({ $secret: raw.returned[0] })
})

test("two kubeconfigs under one provider's name draw one warning", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  const other = makeCluster({ kubeconfig: KUBECONFIG.replace("cluster-admin-token", "another") })
  await render(() => void [cluster, cluster, other, other].map(it => k8s.getProvider(it)))
  expect(warn.mock.calls).toEqual([[expect.stringContaining("own connectionId")]])
})

test("createOrPatch patches the entity's object, and aliases the component alone to its parentless URN", async () => {
  const metadata = { name: "theirs", namespace: "app", uid: "1" }
  const existing = { clusterId: cluster.id, clusterName: "main", metadata }
  const engine = new Engine({})
  const program = async () => {
    const parent = new pulumi.ComponentResource("test:index:Owner", "owner")
    k8s.ConfigMap.createOrPatch(
      "either",
      { namespace: app(), existing, metadata: { namespace: "elsewhere" } },
      { parent },
    )
  }
  await run(program, engine, 30)
  const [component, child] = [...engine.registrations.values()].filter(({ urn }) => urn.endsWith("::either"))
  expect(component.request.getAliasesList().map(alias => alias.getSpec().getNoparent())).toEqual([true])
  expect(child.request.getAliasesList()).toEqual([])
  expect(child.inputs.metadata).toEqual({ name: "theirs", namespace: "app" })
})
