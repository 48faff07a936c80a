import { scrypt } from "node:crypto"
import fs from "node:fs/promises"
import { setTimeout as sleep } from "node:timers/promises"
import { promisify } from "node:util"
import * as kubernetes from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { expect, onTestFinished, test, vi } from "vitest"
import { ConfigMap, Deployment, Namespace, NetworkPolicy, Secret, Service } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster } from "../support.ts"

const cluster = makeCluster()
const app = () => Namespace.create("app", { cluster })
const names = (manifests, kind: string) =>
  manifests.filter(it => it.kind === kind).map(it => it.metadata.name)

test("returns what is sent, what the server fills in, and the result", async () => {
  const { manifests, objects, result } = await render(() => {
    const service = Service.create("web", {
      namespace: app(),
      selector: { a: "b" },
      port: { port: 80 },
      external: true,
    })
    return { spec: service.spec, later: Promise.resolve([pulumi.secret(1)]) }
  })
  expect(manifests.find(it => it.kind === "Service").spec.clusterIP).toBeUndefined()
  expect(objects.find(it => it.kind === "Service").spec).toEqual(result.spec)
  expect(result.spec.clusterIP).toMatch(/^10\.96\./)
  expect(result.spec.ports[0].nodePort).toBeGreaterThanOrEqual(30000)
  expect(objects.find(it => it.kind === "Secret").data.token).toBeTypeOf("string")
  expect(result.later).toEqual([1])
})

test("gives the same again, one after another or at once", async () => {
  const program = async () => {
    const namespace = app()
    await sleep(2)
    await NetworkPolicy.isolateNamespace(namespace)
  }
  const first = await render(program)
  expect(first.urns.filter(urn => urn.includes("pulumi:providers"))).toHaveLength(1)
  for (const again of [await render(program), ...(await Promise.all([render(program), render(program)]))])
    expect(again).toEqual(first)
})

test("waits for resources that nothing refers to, made after timers and file reads", async () => {
  const { manifests } = await render(() => {
    const namespace = app()
    namespace.metadata.apply(async () => {
      await sleep(20)
      await fs.readFile(import.meta.filename)
      setTimeout(() => ConfigMap.create("late", { namespace }), 20)
    })
  })
  expect(names(manifests, "ConfigMap")).toEqual(["late"])
})

test("waits for work of a kind that it does not know, and for a promise from elsewhere", async () => {
  for (const work of [
    () => promisify(scrypt)("a", "b", 32),
    (
      begun => () =>
        begun
    )(sleep(600)),
  ]) {
    const { manifests } = await render(() => {
      const namespace = app()
      pulumi.output(work()).apply(() => ConfigMap.create("late", { namespace }))
    })
    expect(names(manifests, "ConfigMap")).toEqual(["late"])
  }
})

test("warns of a promise that stays pending, and finishes", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  await render(() => void new Promise(() => {}))
  expect(warn.mock.calls).toEqual([[expect.stringContaining("left a promise pending")]])
})

test("waits for an Input that was under way before it began", async () => {
  const slow = sleep(300, cluster)
  const { manifests } = await render(() => void Namespace.create("app", { cluster: slow }))
  expect(names(manifests, "RoleBinding")).toHaveLength(1)
})

test("redacts secrets in the YAML, unless asked not to", async () => {
  const program = () => {
    const namespace = app()
    Secret.create("db", { namespace, stringData: { password: "hunter2" } })
    Deployment.create("web", {
      namespace,
      container: { image: "a", environment: { A: pulumi.secret("hunter2") } },
    })
    new kubernetes.core.v1.ConfigMap("plain", {
      data: { shown: "visible", hidden: pulumi.secret("hunter2") },
    })
    new kubernetes.apiextensions.CustomResource("unmarked", {
      apiVersion: "v1",
      kind: "Secret",
      stringData: { a: "hunter2" },
    })
  }
  const { yaml, manifests } = await render(program)
  expect(yaml).not.toMatch(/hunter2|cluster-admin-token/)
  expect(yaml).toContain('password: "[secret]"')
  expect(yaml).toContain("shown: visible")
  expect(JSON.stringify(manifests).match(/hunter2/g)).toHaveLength(4)
  expect((await render(program, { showSecrets: true })).yaml.match(/hunter2/g)).toHaveLength(4)
})

test("reads the objects that it is given, and says how to give a missing one", async () => {
  const existing = [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "app" } },
    {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "db", namespace: "app" },
      stringData: { user: "root" },
    },
  ]
  const program = () =>
    Secret.get("db", { name: "db", namespace: Namespace.get("app", { name: "app", cluster }) }).getValue(
      "user",
    )
  expect(await render(program, { existing })).toMatchObject({ result: "root", manifests: [] })
  await expect(render(program, { existing: existing.slice(0, 1) })).rejects.toThrow(
    /"app\/db" does not exist.*existing/,
  )
})

test("supplies configuration, other providers' outputs and functions, to that run alone", async () => {
  const program = () => [
    new pulumi.Config().get("size"),
    pulumi.getStack(),
    new pulumi.CustomResource("random:index:Password", "p", { result: undefined }).result,
    pulumi.runtime.invoke("cloud:index:getRegion", {}),
  ]
  const respond = ({ name }) => ({ result: `${name}-made` })
  const options = { config: { size: "3" }, stack: "live", respond, call: () => ({ region: "eu" }) }
  expect((await render(program, options)).result).toEqual(["3", "live", "p-made", { region: "eu" }])
  expect((await render(() => new pulumi.Config().get("size"))).result).toBeUndefined()
  await expect(render(program)).rejects.toThrow(/cloud:index:getRegion/)
})

const cause = new Error("the cause")
const fail = () => {
  throw cause
}

test.each([
  ["at once", fail],
  ["after an await", () => sleep(1).then(fail)],
  ["in an apply that nothing reads", () => void app().metadata.apply(fail)],
  ["in a timer", () => void setTimeout(fail, 1)],
  ["in an Input", () => void ConfigMap.create("a", { namespace: app(), data: { a: sleep(5).then(fail) } })],
])("rejects with the cause of a program that fails %s, and works afterwards", async (_when, program) => {
  const listeners = process.listeners("unhandledRejection")
  await expect(render(program)).rejects.toBe(cause)
  await expect.poll(() => process.listeners("unhandledRejection")).toEqual(listeners)
  expect(names((await render(() => void app())).manifests, "Namespace")).toEqual(["app"])
})

test("one program's failure does not reach another that runs beside it", async () => {
  const outcomes = await Promise.allSettled([
    render(() => void app().metadata.apply(fail)),
    render(() => sleep(200, "fine")),
  ])
  expect(outcomes).toMatchObject([{ reason: cause }, { value: { result: "fine" } }])
})

test("a failure does not wait for the program's timers", async () => {
  let timer: NodeJS.Timeout
  const program = () => {
    timer = setInterval(() => {}, 1000)
    fail()
  }
  await expect(render(program, { timeoutSeconds: 3600 })).rejects.toBe(cause)
  clearInterval(timer)
})

test("refuses a misspelt option, under which the test would be of something else", async () => {
  await expect(render(() => {}, { previw: "empty" })).rejects.toThrow(/^options.previw: unknown.*preview/)
})

test("refuses a duplicate URN, as the engine does", async () => {
  await expect(render(() => [app(), app()])).rejects.toThrow(/Duplicate resource URN/)
})

test("gives up on a program that never ends", async () => {
  await expect(render(() => new Promise(() => {}), { timeoutSeconds: 0.05 })).rejects.toThrow(
    /has not finished/,
  )
})

test("transforms run in the engine's order: a resource's own, its ancestors', then the stack's", async () => {
  const append =
    (letter: string) =>
    ({ type, props, opts }) =>
      type.endsWith("v1:ConfigMap")
        ? { props: { ...props, data: { order: props.data.order + letter } }, opts }
        : undefined
  const { manifests } = await render(() => {
    pulumi.runtime.registerResourceTransform(append("c"))
    const parent = new pulumi.ComponentResource(
      "test:index:Parent",
      "parent",
      {},
      { transforms: [append("b")] },
    )
    new kubernetes.core.v1.ConfigMap("map", { data: { order: "" } }, { parent, transforms: [append("a")] })
  })
  expect(manifests[0].data).toEqual({ order: "abc" })
})
