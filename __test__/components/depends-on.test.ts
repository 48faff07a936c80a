// `dependsOn: [component]` reaches each of its objects, wherever that stands and however late it is made.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { cachedChart, LOCAL_COMMAND } from "../commands.ts"
import { runCase } from "../compat/harness.mjs"
import { makeCluster } from "../support.ts"

const cluster = makeCluster()
const cilium = makeCluster({ networkPolicyImplRef: { package: "@highstate/cilium", data: {} } })
const late = value => pulumi.output(new Promise(resolve => setTimeout(resolve, 20, value)))
const container = { image: "a", port: { containerPort: 80 } }
const ingressRule = { fromAll: true }
const accessPoint = () =>
  k8s.accessPoint({ cluster, gatewayClassName: "edge", issuer: "public", zones: ["example.com"] })

test.each([
  [
    "a workload",
    ["apps/v1:Deployment", "core/v1:Service", "networking.k8s.io/v1:NetworkPolicy"],
    namespace =>
      k8s.Deployment.create("it", {
        namespace,
        container,
        service: late({}),
        networkPolicy: { ingressRule },
      }),
  ],
  [
    "a scope",
    ["core/v1:ServiceAccount", "v1:ClusterRole", "v1:RoleBinding"],
    namespace => new k8s.ClusterAccessScope("it", { namespace, extraNamespaces: late([]) }),
  ],
  [
    "a Cilium policy",
    ["CiliumNetworkPolicy"],
    () => new k8s.NetworkPolicy("it", { namespace: "app", cluster: late(cilium), ingressRule }),
  ],
  [
    "a route",
    [":Gateway", ":HTTPRoute", ":Certificate"],
    namespace =>
      new k8s.AccessPointRoute("it", {
        type: "http",
        fqdn: late("a.example.com"),
        accessPoint: accessPoint(),
        metadata: { "k8s.namespace": namespace },
        backend: { endpoints: [k8s.parseEndpoint("192.0.2.7:80")] },
      }),
  ],
  ["a command", [LOCAL_COMMAND], () => new k8s.KubeCommand("it", { cluster, create: "version" })],
  [
    "a rendered chart with a parent",
    [LOCAL_COMMAND],
    (_, chart) =>
      new k8s.RenderedChart(
        "it",
        { chart, values: late({ a: "b" }) },
        { parent: new pulumi.ComponentResource("test:index:App", "app") },
      ),
  ],
  [
    "a chart",
    ["helm.sh/v4:Chart", "networking.k8s.io/v1:NetworkPolicy"],
    (namespace, chart) => new k8s.Chart("it", { namespace, chart, networkPolicy: late({ ingressRule }) }),
  ],
])("%s", async (name, types, make) => {
  const chart = cachedChart()
  const { waitsFor } = await runCase(name, () => {
    const component = make(k8s.Namespace.create("app", { cluster }), chart)
    new pulumi.CustomResource("test:index:After", "after", {}, { dependsOn: [component] })
  })
  const awaited = waitsFor("test:index:After::after")
  for (const type of types) expect(awaited).toContainEqual(expect.stringMatching(`${type}::(kubectl-)?it$`))
})

test("components may stand under a Namespace and depend on it, and on one another", async () => {
  const { error, waitsFor } = await runCase("grouped", () => {
    const app = new pulumi.ComponentResource("test:index:App", "app")
    const namespace = k8s.Namespace.create("app", { cluster }, { parent: app })
    const under = { parent: namespace, dependsOn: [namespace] }
    const web = k8s.Deployment.create("web", { namespace, container }, { dependsOn: [namespace] })
    for (const name of ["one", "two"])
      new k8s.ClusterAccessScope(name, { namespace, preset: "deployer", resources: [web] }, under)
    new pulumi.CustomResource("test:index:After", "after", {}, { dependsOn: [app] })
  })
  expect(error).toBeUndefined()
  expect(waitsFor("test:index:After::after")).toContainEqual(expect.stringMatching(/RoleBinding::two$/))
})
