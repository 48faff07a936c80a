// What the real CLI prints of a program's mistakes.
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { observe, useEngine } from "./stack.ts"

const engine = useEngine()
const shop = () =>
  k8s.Namespace.create("shop", { cluster: k8s.clusterFromKubeconfig({ path: engine.kubeconfig }) })

test("a first preview warns of a misspelt field and a misspelt key", async () => {
  const stack = await engine.stack("warnings", () => {
    const namespace = shop()
    const secret = k8s.Secret.create("db", { namespace, stringData: { password: "made-up" } })
    const container = {
      image: "api",
      readinesProbe: {},
      environment: { PASSWORD: { secret, key: "pasword" } },
    }
    k8s.Deployment.create("api", { namespace, container })
  })
  const text = (await observe(stack, "preview")).warnings.join("\n")
  expect(text).toContain("did you mean readinessProbe?")
  expect(text).toContain('has no key "pasword"')
  expect(text).not.toContain("made-up")
})

test("the state has the program's line for an implied object", async () => {
  const stack = await engine.stack("positions", () => {
    k8s.Deployment.create("api", {
      namespace: shop(),
      container: { image: "api", port: 80 },
      networkPolicy: {},
    })
  })
  await stack.up()
  const { resources } = (await stack.exportStack()).deployment
  const objects = resources.filter(({ type }) => type.startsWith("kubernetes:"))
  const files = objects.map(({ sourcePosition }) => /[\w.]+(?=#)/.exec(sourcePosition)?.[0])
  expect(objects.map(({ type }) => type)).toContain("kubernetes:networking.k8s.io/v1:NetworkPolicy")
  expect(new Set(files)).toEqual(new Set(["mistakes.test.ts"]))
})
