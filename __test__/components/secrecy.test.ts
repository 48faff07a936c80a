// What is read back from an object is as secret as what went into it, whoever put that there.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster } from "../support.ts"

const container = { image: "nginx" }
const metadata = { name: "it", namespace: "app" }
const existing = [
  { apiVersion: "v1", kind: "Namespace", metadata: { name: "app" } },
  { apiVersion: "v1", kind: "ConfigMap", metadata, data: { a: "b" } },
]

async function isSecret(read: (namespace: k8s.Namespace) => pulumi.Output<unknown>, more = []) {
  const program = () =>
    pulumi.isSecret(read(k8s.Namespace.get("app", { name: "app", cluster: makeCluster() })))
  return (await render(program, { existing: [...existing, ...more] })).result
}

test.each(["create", "patch"])("a secret that a transformation adds stays one, in %s", async mode => {
  const add = ({ props, opts }) =>
    props.kind && { props: { ...props, data: { a: pulumi.secret("b") } }, opts }
  const read = namespace => k8s.ConfigMap[mode]("it", { namespace }, { transformations: [add] }).data
  expect(await isSecret(read)).toBe(true)
})

test("so does one that the transforms of the program's own component or of its stack add", async () => {
  const add = ({ props, opts }) =>
    props.kind === "ConfigMap" ? { props: { ...props, data: { a: pulumi.secret("b") } }, opts } : undefined
  const under = opts => namespace => {
    const parent = new pulumi.ComponentResource("test:index:App", "app", {}, opts)
    return k8s.ConfigMap.patch("it", { namespace }, { parent }).data
  }
  const inStack = namespace => {
    pulumi.runtime.registerResourceTransform(add)
    return under({})(namespace)
  }
  expect(await isSecret(under({}))).toBe(false)
  expect(await isSecret(under({ transforms: [add] }))).toBe(true)
  expect(await isSecret(inStack)).toBe(true)
})

test("a secret label makes the selector secret", async () => {
  const selectorWith = tier => namespace =>
    k8s.Deployment.create("web", { namespace, container, template: { metadata: { labels: { tier } } } })
      .selector
  expect(await isSecret(selectorWith("web"))).toBe(false)
  expect(await isSecret(selectorWith(pulumi.secret("web")))).toBe(true)
})
