import { expect, test } from "vitest"
import * as native from "../../index.js"

const slot = { $slot: 0 }

test("a name that is a slot stays one, and a volume asks for its safe form", () => {
  const secret = { $ref: "Secret", name: slot }
  expect(native.rawVolume(secret)).toEqual({
    name: { ...slot, safeName: true },
    secret: { secretName: slot },
  })
  expect(native.rawVolumeMount({ volume: secret, mountPath: "/" })).toEqual({
    name: { ...slot, safeName: true },
    mountPath: "/",
  })
  expect(native.rawEnvironmentSource(secret)).toEqual({ secretRef: { name: slot } })
  expect(native.rawEnvironment({ A: slot, B: { secret, key: slot } })).toEqual([
    { name: "A", value: slot },
    { name: "B", valueFrom: { secretKeyRef: { name: slot, key: slot } } },
  ])
})

test("a resource of the wrong kind is refused", () => {
  expect(() => native.rawEnvironment({ A: { secret: { $ref: "ConfigMap", name: "a" }, key: "k" } })).toThrow(
    "environment.A.secret: expected a Secret resource, not a ConfigMap",
  )
})

test("a raw container always has its four lists", () => {
  expect(native.rawContainer({ container: { image: "a", main: "x" }, fallbackName: "web" })).toEqual({
    name: "web",
    image: "a",
    ports: [],
    env: [],
    envFrom: [],
    volumeMounts: [],
  })
})

test("names", () => {
  expect([native.safeName("web"), native.safeName("example.com")]).toEqual(["web", "example-com-a379a6f6"])
  expect([native.getFallbackContainerName("a.b", 0), native.getFallbackContainerName("a.b", 2)]).toEqual([
    "a.b",
    "a.b-2",
  ])
})

test("a list of containers that a patch owns none of is removed", () => {
  const template = { spec: { containers: [{ name: "a" }, { name: "b" }], initContainers: [{ name: "b" }] } }
  expect(native.ownedPodTemplate(template, { spec: { containers: [{ name: "b" }] } })).toEqual({
    spec: { containers: [{ name: "b" }] },
  })
})
