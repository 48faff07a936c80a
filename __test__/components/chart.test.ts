import fs from "node:fs"
import { inspect } from "node:util"
import { Provider } from "@pulumi/command"
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import {
  Chart,
  getChartService,
  KubeCommand,
  Namespace,
  RenderedChart,
  resolveChartValues,
  resolveHelmChart,
} from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { cachedChart, LOCAL_COMMAND, setVariables, temporaryFolder } from "../commands.ts"
import { runCase } from "../compat/harness.mjs"
import { makeCluster, thrownBy } from "../support.ts"
import { needsPosix } from "../systems.ts"

const HELM = "kubernetes:helm.sh/v4:Chart"
const metadata = { name: "demo" }
const pod = { metadata: { labels: { app: "demo" } }, spec: { containers: [{ name: "demo", image: "demo" }] } }
const OBJECTS = [
  { apiVersion: "v1", kind: "Service", metadata, spec: { selector: { app: "demo" }, ports: [{ port: 80 }] } },
  { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { template: pod } },
]
const respond = ({ type }) => (type === HELM ? { resources: OBJECTS } : undefined)
const unknown = () => pulumi.output(pulumi.unknown)

/** What installs the chart, inside a program. */
function installer() {
  const chart = cachedChart()
  return (args = {}, opts = {}) =>
    new Chart(
      "demo",
      { namespace: Namespace.create("app", { cluster: makeCluster() }), chart, ...args },
      opts,
    )
}

test("render gives a chart no objects, unless respond does", async () => {
  const install = installer()
  const { manifests, result } = await render(() => install().workloads)
  expect([manifests.map(({ kind }) => kind).includes("Service"), result]).toEqual([false, []])
  await expect(render(() => install().service)).rejects.toThrow(
    'Chart "demo" has no Service named "demo"; it has none',
  )
})

test("the objects that respond gives pass through the transforms, and become components", async () => {
  const install = installer()
  const label = ({ type, props, opts }) =>
    type.endsWith(":Deployment")
      ? { props: { ...props, spec: { ...props.spec, replicas: 3 } }, opts }
      : undefined
  const { result } = await render(
    () => {
      const { service, deployment } = install({ args: { external: true } }, { transforms: [label] })
      return [service.spec.type, service.spec.externalIPs, deployment.spec.replicas]
    },
    { respond },
  )
  expect(result).toEqual(["NodePort", ["198.51.100.10"], 3])
})

test("a secret in the main Service stays one, whether it is the chart's or the program's", async () => {
  const install = installer()
  const annotate = ({ type, props, opts }) =>
    type.endsWith("v1:Service")
      ? {
          props: {
            ...props,
            metadata: { ...props.metadata, annotations: { key: pulumi.secret("hunter2") } },
          },
          opts,
        }
      : undefined
  const service = { loadBalancerClass: pulumi.secret("hunter3") }
  const { yaml, manifests } = await render(
    () => install({ service }, { transforms: [annotate] }).service.urn,
    { respond },
  )

  expect(manifests.find(({ kind }) => kind === "Service")).toMatchObject({
    metadata: { name: "demo", annotations: { key: "hunter2" } },
    spec: { loadBalancerClass: "hunter3", ports: [{ port: 80 }] },
  })
  expect(yaml).not.toContain("hunter")
})

test.each(["dry-run", "echo", "empty"])(
  "a first preview (%s) registers a chart whose values are unknown",
  async preview => {
    const install = installer()
    const seen = []
    const { urns } = await render(
      async () => {
        const chart = install({ values: { password: unknown() }, networkPolicy: { isolateIngress: true } })
        await Promise.all([chart.getService(), chart.getDeployment("demo")])
        return [chart.service.endpoints, chart.terminals, chart.statefulSet]
      },
      { preview, respond: resource => void seen.push(resource) },
    )
    expect(seen.find(({ type }) => type === HELM).inputs).toMatchObject({
      namespace: "app",
      values: "[unknown]",
    })
    expect(urns.map(urn => urn.split("::")[2])).toEqual(
      expect.arrayContaining([
        "highstate:k8s:Chart$highstate:k8s:WrappedService",
        "highstate:k8s:Chart$k8s:network-policy",
      ]),
    )
  },
)

test("assets come through whole, also from an Output", async () => {
  const [first, second] = [new pulumi.asset.FileAsset("a.txt"), new pulumi.asset.StringAsset("b")]
  const values = resolveChartValues({ file: first }, { file: second }, [
    { op: "copy", from: "/file", path: "/copy" },
  ])
  expect(values.file).toBe(second)
  expect(values.copy).toBe(second)

  const install = installer()
  const { resources } = await runCase("assets", () => {
    install({ values: { file: first }, args: { values: pulumi.output({ file: second }) } })
  })
  const { file } = resources[`highstate:k8s:Chart$${HELM}::demo`].inputs.values
  expect(file).toMatchObject({ [pulumi.runtime.specialSigKey]: pulumi.runtime.specialAssetSig, text: "b" })
  expect(file).not.toHaveProperty("path")
})

test("a patch that fails names the chart and its index, has a cause, and gives no secret away", async () => {
  const install = installer()
  const patches = pulumi.secret([{ op: "test", path: "/password", value: "hunter3" }])
  const error = await render(() => install({ values: { password: "hunter2" }, args: { patches } })).catch(
    it => it,
  )
  expect(error.message).toMatch(/Chart "demo": patches\[0\]\.value: /)
  expect(inspect(error, { depth: null })).not.toContain("hunter")
  const { cause } = thrownBy(() => resolveChartValues({}, {}, [{ op: "remove", path: "/a" }]))
  expect(cause.message).toMatch(/^patches\[0\]\.path: leads to nothing/)

  const cycle = {}
  Object.assign(cycle, { cycle })
  expect(thrownBy(() => resolveChartValues(cycle, {}, [])).code).toBe("LIMIT_EXCEEDED")
})

test("policies may be Inputs, and one that is secret stays so", async () => {
  const install = installer()
  const { manifests, plaintextState } = await runCase("policies", () => {
    const secret = pulumi.secret({ ingressRule: { fromCidr: "203.0.113.0/24" } })
    install({ networkPolicy: Promise.resolve(undefined), networkPolicies: [{ description: "Ours" }, secret] })
  })
  const [first, second] = manifests("NetworkPolicy")
  expect([first.metadata.name, second.metadata.name]).toEqual(["demo", "demo-1"])
  expect(first.metadata.annotations).toEqual({ "kubernetes.io/description": "Ours" })
  expect(second.spec.ingress[0].from).toEqual([{ ipBlock: { cidr: "203.0.113.0/24" } }])
  expect(plaintextState).not.toContain("203.0.113.0")
})

test("what is rendered from a secret is secret, in the command's state too", async () => {
  const chart = cachedChart()
  const { raw } = await runCase("secret", ({ respond }) => {
    respond(LOCAL_COMMAND, () => ({ stdout: "text" }))
    return ["plain", pulumi.secret("hunter2")].map((token, index) => {
      let secretOutputs: unknown
      const note = ({ type, opts }) => {
        if (type === LOCAL_COMMAND) secretOutputs = opts.additionalSecretOutputs
      }
      const { manifest, command } = new RenderedChart(
        `demo-${index}`,
        { chart, values: { token } },
        { transformations: [note] },
      )
      return [manifest, command.apply(() => secretOutputs ?? [])]
    })
  })
  expect(raw.returned).toEqual([
    ["text", []],
    [{ $secret: "text" }, ["stdout", "stderr"]],
  ])
})

test("a rendered chart withholds its last output from helm, without rendering again in an existing stack", async () => {
  const chart = cachedChart()
  const { resources } = await runCase("large", () => void new RenderedChart("demo", { chart }))
  expect(resources[`highstate:k8s:RenderedChart$${LOCAL_COMMAND}::demo`]).toMatchObject({
    inputs: { addPreviousOutputInEnv: false },
    options: { ignoreChanges: ["addPreviousOutputInEnv"] },
  })
})

test("a command runs on the command provider that its component inherits", async () => {
  const chart = cachedChart()
  const { resources, error } = await runCase("providers", () => {
    const parent = new pulumi.ComponentResource(
      "test:index:App",
      "app",
      {},
      { providers: [new Provider("own")] },
    )
    new RenderedChart("demo", { chart }, { parent })
    new KubeCommand("nodes", { cluster: makeCluster(), create: "get nodes" }, { parent })
  })
  const commands = Object.entries(resources).filter(([urn]) => urn.includes(LOCAL_COMMAND))
  expect([error, ...commands.map(([, { provider }]) => provider)]).toEqual([
    undefined,
    ...Array(2).fill("pulumi:providers:command::own"),
  ])
})

test("getChartService ends in a preview that cannot render the chart", async () => {
  const install = installer()
  let isKnown = true
  const program = () =>
    install({ values: { a: unknown() } }).chart.apply(async chart => {
      isKnown = await (await getChartService(chart, "demo")).spec.isKnown
    })
  await render(program, { preview: "empty" })
  expect(isKnown).toBe(false)
})

test("calls at once share a download that fails, and a later call tries again", async () => {
  needsPosix()
  const folder = temporaryFolder()
  fs.writeFileSync(`${folder}/helm`, `#!/bin/sh\necho >> "${folder}/runs"\nexit 1\n`, { mode: 0o755 })
  setVariables({ PATH: folder, HIGHSTATE_CACHE_DIR: folder })
  const pull = () =>
    resolveHelmChart({ repo: "file:///charts", name: "a", version: "1", sha256: "0".repeat(64) })
  await Promise.allSettled([pull(), pull(), pull()])
  await expect(pull()).rejects.toMatchObject({ code: "CHART_UNAVAILABLE" })
  expect(fs.readFileSync(`${folder}/runs`, "utf8")).toBe("\n\n")
})

test("a cached archive needs no repository, has a path without dots, and names both digests if it differs", async () => {
  const chart = { ...cachedChart(), repo: "unused" }
  const file = await resolveHelmChart(chart)
  setVariables({ HIGHSTATE_CACHE_DIR: `${process.env.HIGHSTATE_CACHE_DIR}/charts/..` })
  expect(await resolveHelmChart(chart)).toBe(file)
  await expect(resolveHelmChart({ ...chart, sha256: "deadbeef" })).rejects.toThrow(
    new RegExp(`${chart.sha256}.*deadbeef`),
  )
})

test("only plain objects merge, and the root cannot be removed", () => {
  const file = new pulumi.asset.StringAsset("text")
  const earlier = { bare: Object.assign(Object.create(null), { file }), other: new URL("file:///a") }
  const values = resolveChartValues(earlier, { bare: { b: 1 }, other: { c: 1 } }, [])
  expect(values).toEqual({ bare: { file, b: 1 }, other: { c: 1 } })
  expect(values.bare.file).toBe(file)
  expect(() => resolveChartValues({}, {}, [{ op: "remove", path: "" }])).toThrow("must be an object")
})
