import { expect, test } from "vitest"
import * as native from "../../index.js"

const NAME = "app.kubernetes.io/name"
const ref = ($ref: string, name: string) => ({ $ref, name, uid: `${$ref}/${name}` })
const deployment = (args, more = {}) =>
  native.workloadSpec({ kind: "Deployment", name: "web", args, ...more })
const podOf = (args, more) => deployment(args, more).template.spec

test("metadata: the name and the namespace win in opposite orders", () => {
  const metadata = { name: "ignored", namespace: "wins", finalizers: ["a"] }
  expect(native.objectMetadata({ name: "wins", namespace: "ignored", metadata })).toEqual({
    ...metadata,
    name: "wins",
  })
})

test("a claim gets defaults, and its patch none", () => {
  expect(native.claimSpec({ args: { accessModes: null } })).toEqual({
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "100Mi" } },
  })
  expect(native.claimSpec({ args: {}, patch: true })).toEqual({})
})

test("a Service's ports get names that nothing else has", () => {
  const { ports } = native.serviceSpec({ args: { ports: [{ port: 80 }, { name: "tcp-80", port: 81 }] } })
  expect(ports.map(port => port.name)).toEqual(["tcp-80-0", "tcp-80"])
  const cluster = { quirks: { externalServiceType: "LoadBalancer" } }
  expect(native.serviceType({ args: { external: true }, cluster })).toBe("LoadBalancer")
})

test("variables keep their order, and the last of a name stays", () => {
  const environment = {
    Z: 0,
    A: "",
    M: { secret: ref("Secret", "db"), key: "password" },
    GONE: null,
    TWICE: "first",
  }
  const [{ env }] = podOf({ container: { environment, env: [{ name: "TWICE", value: "last" }] } }).containers
  expect(env).toEqual([
    { name: "Z", value: "0" },
    { name: "A", value: "" },
    { name: "M", valueFrom: { secretKeyRef: { name: "db", key: "password" } } },
    { name: "TWICE", value: "last" },
  ])
})

test("two mounted objects of one name are two volumes, and both are in the hash", () => {
  const mounting = (...volumes) => ({
    container: { volumeMounts: volumes.map((volume, index) => ({ volume, mountPath: `/${index}` })) },
  })
  const [secret, map] = [ref("Secret", "web"), ref("ConfigMap", "web")]
  const { metadata, spec } = deployment(mounting(secret, map, secret)).template
  expect(spec.containers[0].volumeMounts.map(mount => mount.name)).toEqual(["web", "web-configmap", "web"])
  expect(spec.volumes).toEqual([
    { name: "web", secret: { secretName: "web" } },
    { name: "web-configmap", configMap: { name: "web" } },
  ])
  expect(metadata.annotations).not.toEqual(
    deployment(mounting(secret, { ...map, uid: "new" })).template.metadata.annotations,
  )
})

test("the template refines generated containers, and our own arguments stay out", () => {
  const template = { spec: { containers: [{ name: "web", workingDir: "/srv" }] } }
  const container = { image: "a", allowedEndpoints: [], enableTun: false }
  const spec = deployment({ container, template, networkPolicy: {}, service: {}, args: {}, future: 1 })
  expect(Object.keys(spec)).toEqual(["template", "selector", "future"])
  expect(spec.template.spec.containers).toEqual([
    { name: "web", image: "a", workingDir: "/srv", ports: [], env: [], envFrom: [], volumeMounts: [] },
  ])
})

test("a patch sends no selector, and shows only its own containers", () => {
  const sent = deployment({ container: { image: "a" } }, { patch: true })
  const live = { replicas: 2, template: { spec: { containers: [{ name: "theirs" }, { name: "web" }] } } }
  expect(sent.selector).toBeUndefined()
  expect(native.ownedWorkloadSpec({ kind: "Deployment", live, sent })).toEqual({
    replicas: 2,
    template: { spec: { containers: [{ name: "web" }] } },
  })
})

test("pods are found by their name label, and never by no label", () => {
  expect(native.podLabels({ name: "web" })).toEqual({ [NAME]: "web" })
  expect(native.podLabels({ name: "web", labels: { [NAME]: "shop", tier: "a" } })).toEqual({ [NAME]: "shop" })
  expect(native.podSelector({ name: "web", labels: { a: "b" } })).toEqual({ matchLabels: { a: "b" } })
  expect(() => native.podSelector({ name: "web", labels: {} })).toThrow(/no labels/)
})

test("an implied Service takes the containers' ports, or is headless", () => {
  const selector = { a: "b" }
  const containers = [
    { port: { containerPort: 53 } },
    { ports: [{ containerPort: 53, protocol: "UDP" }, { containerPort: 53 }] },
  ]
  expect(native.impliedService({ args: { containers }, selector }).ports.map(port => port.name)).toEqual([
    "tcp-53",
    "udp-53",
  ])
  expect(native.impliedService({ args: {}, selector })).toEqual({ selector, ports: [], clusterIP: "None" })
  expect(() => native.impliedService({ args: { args: { external: true } }, selector })).toThrow(/needs ports/)
})
