// Safe defaults on the real engine, whose kubeconfig says 127.0.0.1.
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { deploy, observe, useEngine } from "./stack.ts"

const engine = useEngine()
const container = { image: "example/app", port: { containerPort: 8080 } }
const clusterWith = (safeDefaults: boolean) =>
  k8s.clusterFromKubeconfig({ path: engine.kubeconfig, safeDefaults })

test("the default deny exists before a workload does, and a first preview is whole", async () => {
  const stack = await engine.stack("safe", () => {
    const namespace = k8s.Namespace.create("safe", { cluster: clusterWith(true) })
    const web = k8s.Deployment.create("web", { namespace, container })
    const api = k8s.Service.create("api", {
      namespace,
      clusterIP: "None",
      selector: { app: "api" },
      port: { port: 80 },
      metadata: { annotations: { "pulumi.com/skipAwait": "true" } },
    })
    web.allowTo(api)
    web.allowFrom({ namespace, selector: { app: "api" } })
    web.allowTo({ cidr: "192.0.2.0/24", except: ["192.0.2.9"] }, { port: 443 })
  })
  await deploy(stack)
  const { resources } = (await stack.exportStack()).deployment
  const urnOf = (tail: string) => resources.find(it => it.urn.endsWith(tail))
  expect(urnOf("v1:Deployment::web").dependencies).toContain(
    urnOf("v1:NetworkPolicy::safe-safe-defaults").urn,
  )
})

test("turning the switch on replaces nothing, and deletes only the account for port forwarding", async () => {
  let isSafe = false
  const stack = await engine.stack("later", () => {
    k8s.Deployment.create("web", {
      namespace: k8s.Namespace.create("later", { cluster: clusterWith(isSafe) }),
      container,
    })
  })
  await stack.up()
  isSafe = true
  const { steps } = await observe(stack, "up")
  expect(
    steps.filter(({ op, urn }) => !["create", "update"].includes(op) && !urn.includes("port-forward")),
  ).toEqual([])
  expect(
    steps
      .filter(it => it.op === "update")
      .map(it => it.urn.replace(/^.*v1:/, ""))
      .sort(),
  ).toEqual(["Deployment::web", "Namespace::later"])
})

test("allowKubeApiServer names the addresses that the cluster publishes, and warns while it has none", async () => {
  const stack = await engine.stack("api", () => {
    const namespace = k8s.Namespace.create("api", { cluster: clusterWith(true) })
    new k8s.NetworkPolicy("api", { namespace, allowKubeApiServer: true })
  })
  expect((await observe(stack, "preview")).warnings.join()).toContain("fallbackKubeApiAccess")
  // The test's API server does not publish itself.
  await engine.plane.request("POST", "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices", {
    metadata: { name: "kubernetes" },
    addressType: "IPv4",
    endpoints: [{ addresses: ["192.0.2.1"] }],
    ports: [{ name: "https", port: 6443 }],
  })
  expect((await observe(stack, "up")).warnings.join()).not.toContain("fallbackKubeApiAccess")
  const { resources } = (await stack.exportStack()).deployment
  expect(resources.find(it => it.urn.endsWith("v1:NetworkPolicy::api")).outputs.spec.egress).toEqual([
    { to: [{ ipBlock: { cidr: "192.0.2.1/32" } }], ports: [{ port: 6443, protocol: "TCP" }] },
  ])
})
