// An error, and the position that Pulumi records, lead to the line of the program.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { Engine } from "../../dist/testing/engine.js"
import { render } from "../../dist/testing/index.js"
import { run } from "../../dist/testing/run.js"
import { cachedChart } from "../commands.ts"
import { makeCluster } from "../support.ts"

const container = { image: "web", port: { containerPort: 80 } }
const badPort = { containerPort: 80800 }
const later = value => pulumi.output(new Promise(resolve => setTimeout(resolve, 5, value)))
const CILIUM = { networkPolicyImplRef: { package: "@highstate/cilium", data: {} } }

function surroundings(more = {}) {
  const cluster = makeCluster(more)
  const namespace = k8s.Namespace.create("shop", { cluster })
  const web = k8s.Deployment.create("web", { namespace, container })
  return { cluster, namespace, web, parent: new pulumi.ComponentResource("test:index:Team", "team") }
}

const nested = (depth: number) => (depth ? { inner: nested(depth - 1) } : {})

const MISTAKES = {
  "a container": ({ namespace }) => k8s.Deployment.create("a", { namespace, container: { port: badPort } }),
  "an argument that comes later": ({ namespace }) =>
    k8s.Job.create("a", { namespace, container: { port: later(badPort) } }),
  "no arguments": () => k8s.Deployment.create("a", undefined),
  "arguments that are nested too deeply": ({ namespace }) =>
    k8s.Job.create("a", { namespace, ...nested(200) }),
  "no namespace": () => k8s.Secret.create("a", { namespace: 1 }),
  "a namespace's hardening": ({ cluster }) => k8s.Namespace.create("a", { cluster, hardening: { pod: 1 } }),
  "an implied Service": ({ namespace, parent }) =>
    k8s.Deployment.create("a", { namespace, container, service: { ports: [{ port: 80800 }] } }, { parent }),
  "an implied policy": ({ namespace }) =>
    k8s.Deployment.create("a", { namespace, container, networkPolicy: { egressRule: { toCidr: "x" } } }),
  "an implied route": ({ namespace }) =>
    k8s.Deployment.create("a", { namespace, container, route: { type: "x" } }),
  "a policy": ({ namespace }) => new k8s.NetworkPolicy("a", { namespace, egressRule: { toCidr: "x" } }),
  "a preset": ({ namespace }) => void k8s.NetworkPolicy.allowEgressToEndpoint(namespace, "x:y:z"),
  "the peer of allowTo": ({ web }) => web.allowTo(7),
  "the port of allowTo": ({ web }) => web.allowTo(web, { port: later(80800) }),
  "a route": () => new k8s.HttpRoute("a", { gateway: "x" }),
  "a route's rule": ({ namespace }) =>
    new k8s.HttpRoute("a", { gateway: k8s.Gateway.create("g", { namespace, listeners: [] }), rules: 7 }),
  "a scope": ({ namespace }) => new k8s.ClusterAccessScope("a", { namespace, rules: 7 }),
  "a generic workload": ({ namespace }) =>
    k8s.Workload.createOrPatchGeneric("a", { namespace, defaultType: "Job", container: { port: badPort } }),
  "an entity": ({ cluster }) => void k8s.Service.forAsync(later({}), cluster),
  "an account": ({ namespace }) =>
    k8s.Job.create("a", { namespace, container, serviceAccount: { rule: [] } }),
  "an autoscaler": ({ namespace }) =>
    k8s.Deployment.create("a", { namespace, container, autoscale: { max: -1 } }),
  "a peer outside": ({ web }) => web.allowTo({ cidr: "x" }),
  "a live call": () => void k8s.waitUntilReady({ kubeconfig: "x" }, 7),
  "a watch": () => k8s.watchStatus({ kubeconfig: "x" }, 7).next(),
  "a Gateway that is made once": ({ namespace }) =>
    void k8s.Gateway.createOnce({ name: "a", namespace, fqdn: 7 }),
  "a chart's archive": () => void k8s.resolveHelmChart({}),
  "a chart": ({ namespace }) => new k8s.Chart("a", { namespace, chart: {} }),
  "a chart's values": ({ namespace }) =>
    new k8s.Chart("a", { namespace, chart: cachedChart(), args: { patches: [{ op: "x" }] } }),
  "a rendered chart": () => new k8s.RenderedChart("a", { chart: {} }),
  "a kubectl command": ({ cluster }) => new k8s.KubeCommand("a", { cluster, create: 7 }),
  "options that are an Output": () => k8s.clusterFromKubeconfig(later({ kubeconfig: "x" })),
  "a kubeconfig": () => k8s.clusterFromKubeconfig({ kubeconfig: later("x") }),
}

test.each(Object.entries(MISTAKES))("the error about %s starts at the call", async (name, mistake) => {
  const error = await render(() => void mistake(surroundings())).catch(it => it)
  expect(error.code).toEqual(expect.any(String))
  // V8 names the function after its key.
  expect(error.stack.split("\n").find(line => /^\s+at /.test(line))).toContain(`${name} (`)
})

test("a mistake is blamed on its own call, and not on what waits for it", async () => {
  const faulty = namespace => k8s.Service.create("a", { namespace, port: { port: 80800 } })
  const error = await render(() => {
    const { namespace } = surroundings()
    const allowedEndpoints = faulty(namespace).endpoints
    k8s.Deployment.create("b", { namespace, container: { ...container, allowedEndpoints } })
  }).catch(it => it)
  expect(error.stack.split("\n")[1]).toContain("at faulty (")
})

test("the program's own error keeps its stack", async () => {
  const own = Object.assign(new Error("mine"), { code: "MINE" })
  const { stack } = own
  const program = () => {
    k8s.Job.create("a", { namespace: surroundings().namespace, container: { image: Promise.reject(own) } })
  }
  await expect(render(program)).rejects.toBe(own)
  expect(own.stack).toBe(stack)
})

test.each([{}, CILIUM])("Pulumi records each object at the program's line, in the cluster %j", async more => {
  const engine = new Engine({})
  const program = async () => {
    const { namespace, web } = surroundings(more)
    k8s.Deployment.create("a", { namespace, container, service: {}, networkPolicy: {} }).allowTo(web)
    new k8s.ClusterAccessScope("a", { namespace })
    k8s.NetworkPolicy.isolateNamespace(namespace)
  }
  await run(program, engine, 60)
  const objects = [...engine.registrations.values()].filter(it => it.manifest)
  const files = objects.map(({ urn, request }) => [urn, request.getSourceposition()?.getUri()])
  expect(files.length).toBeGreaterThan(10)
  expect(files.filter(([, file]) => !/^file:.*call-sites.test.ts$/.test(file))).toEqual([])
})
