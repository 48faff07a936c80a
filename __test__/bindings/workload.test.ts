import { expect, test } from "vitest"
import * as native from "../../index.js"

const NAME = "app.kubernetes.io/name"
const ref = ($ref: string, name: string) => ({ $ref, name, uid: `${$ref}/${name}` })
const deployment = (args, more = {}) =>
  native.workloadSpec({ kind: "Deployment", name: "web", args, ...more })
const podOf = (args, more) => deployment(args, more).template.spec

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

test.each([
  ["Deployment", ["template", "selector"], undefined],
  ["StatefulSet", ["template", "selector", "serviceName"], undefined],
  ["DaemonSet", ["template", "selector"], undefined],
  ["Job", ["template"], "Never"],
  ["CronJob", ["jobTemplate"], "Never"],
])(
  "%s: its own few defaults, none of them in a patch, and fields that we do not know",
  (kind, keys, restartPolicy) => {
    const path = native.podTemplatePath(kind)
    const template = { spec: { futureOfPod: 1 } }
    const args = {
      container: { image: "a", futureOfContainer: 2 },
      future: 3,
      ...path.reduceRight((inner, key) => ({ [key]: inner }), template),
    }
    const [made, patch] = [false, true].map(patch =>
      native.workloadSpec({ kind, name: "web", serviceName: "peers", args, patch }),
    )
    const pod = spec => path.reduce((value, key) => value[key], spec).spec

    expect([Object.keys(made), Object.keys(patch)]).toEqual([
      [...keys, "future"],
      [keys[0], "future"],
    ])
    expect([pod(made).restartPolicy, pod(patch).restartPolicy]).toEqual([restartPolicy, undefined])
    for (const spec of [made, patch])
      expect(pod(spec)).toMatchObject({ futureOfPod: 1, containers: [{ futureOfContainer: 2 }] })
  },
)

test("the TUN device's volume is in the template, once, and not among the volumes", () => {
  const args = { containers: [{ enableTun: true }, { enableTun: true }] }
  const { template, volumes } = native.generatedPod({ name: "vpn", args })
  expect([template.spec.volumes.map(volume => volume.name), volumes]).toEqual([["tun-device"], []])
})

test("what is given of a Service merges in order", () => {
  const args = {
    args: { external: false, service: { name: "first", ports: [1] } },
    service: { external: true, ports: [2] },
  }
  expect(native.givenService(args)).toEqual({ name: "first", ports: [1, 2], external: false })
})

test("the kind of a generic workload is its entity's, of any age", () => {
  const kinds = [undefined, { kind: "Job" }, { type: "cron-job" }].map(existing =>
    native.workloadKind({ existing, defaultType: "Deployment" }),
  )
  expect(kinds).toEqual(["Deployment", "Job", "CronJob"])
  expect(() => native.workloadKind({ existing: { type: "secret" }, defaultType: "Job" })).toThrow(
    'existing.kind: "Secret" is not',
  )
})

test("generic arguments merge around their slots", () => {
  const args = {
    container: { image: { $slot: 0 }, args: ["a"] },
    replicas: 2,
    cronJob: { container: { image: { $slot: 1 }, args: ["b"] }, backoffLimit: 1 },
  }
  expect(native.genericWorkloadArguments({ kind: "CronJob", args })).toEqual({
    container: { image: { $slot: 1 }, args: ["a", "b"] },
    jobTemplate: { spec: { template: { spec: {} }, backoffLimit: 1 } },
  })
})

test("a StatefulSet's claims say which are yet to come, and are bounded", () => {
  const set = { name: "db", objectName: "pg", running: 1 }
  const spec = { replicas: 2, ordinals: { start: 5 }, volumeClaimTemplates: [{ metadata: { name: "data" } }] }
  expect(native.statefulSetClaims({ ...set, spec })).toEqual([
    { resourceName: "db.pvc.data.5", name: "data-pg-5", template: 0, isAwaited: false },
    { resourceName: "db.pvc.data.6", name: "data-pg-6", template: 0, isAwaited: true },
  ])
  expect(() => native.statefulSetClaims({ ...set, spec: { ...spec, replicas: 2 ** 31 } })).toThrow(
    /more than 100000 claims/,
  )
})

test("a terminal is described by its kind, and needs a container", () => {
  const meta = native.workloadTerminalMeta({ kind: "StatefulSet", name: "db" })
  const request = { image: "a", kubeconfig: "b", meta, action: { shell: {} } }
  const workload = { kind: "StatefulSet", name: "db", namespace: "app" }
  expect(
    native.workloadTerminal({ ...request, workload: { ...workload, container: "pg" } }).meta.description,
  ).toBe("The shell inside the stateful set.")
  expect(() => native.workloadTerminal({ ...request, workload })).toThrow(/no container/)
})
