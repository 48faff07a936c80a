// What a program is told before a cluster would stumble on it.
import { fileURLToPath } from "node:url"
import * as kubernetes from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { afterEach, describe, expect, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { KUBECONFIG, makeCluster, only } from "../support.ts"

afterEach(() => vi.restoreAllMocks())

const shop = (name = "shop", cluster = makeCluster()) => k8s.Namespace.create(name, { cluster })
const unknown = () => pulumi.output(pulumi.unknown)
const db = (namespace, more = {}, opts = {}) =>
  k8s.Secret.create("db", { namespace, stringData: { password: "made-up" }, ...more }, opts)
const api = (namespace, container, more = {}) =>
  k8s.Deployment.create("api", { namespace, container: { image: "api", ...container }, ...more })

/** Without a monitor's engine, the SDK prints its warnings. */
async function told(program, options = {}) {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  warn.mockClear()
  const rendered = await render(() => void program(shop()), options)
  return { ...rendered, warnings: warn.mock.calls.map(([text]) => text.replace("warning: [runtime] ", "")) }
}

describe("fields that are in no schema", () => {
  const role = () =>
    new kubernetes.rbac.v1.Role("reader", {
      rules: pulumi.secret([{ verbs: ["get"], resource: ["made-up"] }]),
    })
  const message = 'Role "reader": rules[0]: unknown field "resource"; did you mean resources?'

  test("are reported for a plain resource, and stay in its manifest", async () => {
    const rendered = await told(role)
    expect([rendered.unknownFields, rendered.warnings]).toEqual([[message], [`render: ${message}`]])
    expect(only(rendered, "Role").rules[0].resource).toEqual(["made-up"])
  })

  test("fail a strict run", async () => {
    await expect(told(role, { strict: true })).rejects.toMatchObject({ code: "INVALID_ARGUMENT", message })
    expect((await told(namespace => api(namespace, {}), { strict: true })).unknownFields).toBeUndefined()
  })

  test("are a warning of the workload itself if they are near a known one, though its image is unknown", async () => {
    const program = namespace => api(namespace, { image: unknown(), readinesProbe: {}, quantum: 1 })
    expect((await told(program, { preview: "echo" })).warnings).toEqual([
      'Deployment "api": container: unknown field "readinesProbe"; did you mean readinessProbe?',
    ])
  })

  test("are each warned of once", async () => {
    const { warnings, unknownFields } = await told(namespace =>
      api(namespace, { readinesProbe: {}, quantum: 1 }),
    )
    expect(warnings).toEqual([
      expect.stringMatching(/^Deployment "api": .*"readinesProbe"/),
      expect.stringMatching(/^render: .*"quantum"/),
    ])
    expect(unknownFields).toHaveLength(2)
  })
})

describe("a key that its object lacks", () => {
  const variable = (secret, key) => ({ environment: { PASSWORD: { secret, key } } })
  const message =
    'Deployment "api": container.environment.PASSWORD.secret: the Secret "db" has no key "pasword", ' +
    'which the pods need; did you mean "password"?'

  test.each([undefined, "dry-run", "echo", "empty"])("is a warning in the preview %s", async preview => {
    const stringData = () => ({ password: preview ? unknown() : "made-up" })
    const program = namespace =>
      api(namespace, variable(db(namespace, { stringData: stringData() }), "pasword"))
    const { warnings, yaml } = await told(program, { preview })
    expect(warnings).toEqual([message])
    expect(yaml).toContain("key: pasword")
  })

  test("is not quoted if it is a secret", async () => {
    const { warnings } = await told(namespace =>
      api(namespace, variable(db(namespace), pulumi.secret("hunter2"))),
    )
    expect(warnings).toEqual([expect.stringContaining("has no key [secret],")])
  })

  test("is found in a volume's items by the object's name, unless they are optional", async () => {
    const program = optional => namespace => {
      const { metadata } = k8s.ConfigMap.create("conf", { namespace, data: { a: "" }, binaryData: { b: "" } })
      const items = ["a", "b", "c"].map(key => ({ key, path: key }))
      api(namespace, { volume: { name: "conf", configMap: { name: metadata.name, items, optional } } })
    }
    expect((await told(program(undefined))).warnings).toEqual([
      expect.stringContaining('"conf" has no key "c"'),
    ])
    expect((await told(program(true))).warnings).toEqual([])
  })

  test.each([true, false])("follows a variable's optional: %s", async optional => {
    const made = await told(namespace =>
      api(namespace, { environment: { A: { secret: db(namespace), key: "token", optional } } }),
    )
    const [{ valueFrom }] = only(made, "Deployment").spec.template.spec.containers[0].env
    expect(valueFrom.secretKeyRef).toEqual({ name: "db", key: "token", optional: optional || undefined })
    expect(made.warnings).toHaveLength(optional ? 0 : 1)
  })

  test("is no warning for a subPath that the items of the program's own volume make", async () => {
    const volume = { name: "db", secret: { secretName: "db", items: [{ key: "password", path: "pgpass" }] } }
    const program = namespace =>
      api(namespace, { volume, volumeMount: { volume: db(namespace), subPath: "pgpass", mountPath: "/a" } })
    expect((await told(program)).warnings).toEqual([])
  })

  describe.each([undefined, "echo"])("with files, in the preview %s", preview => {
    const path = name => fileURLToPath(new URL(name, import.meta.url))
    const values = () => ({ password: preview ? unknown() : "made-up" })

    test.each([
      ["secret", k8s.Secret, "stringData", { files: [path("render.test.ts")] }],
      ["configMap", k8s.ConfigMap, "data", { folder: path(".") }],
    ])("is found in a %s", async (holder, Kind, field, files) => {
      const program = namespace => {
        const object = Kind.create("conf", { namespace, [field]: values(), ...files })
        const keys = ["password", "render.test.ts", "rendr.test.ts"]
        const environment = Object.fromEntries(keys.map((key, at) => [`A${at}`, { [holder]: object, key }]))
        api(namespace, { environment })
      }
      expect((await told(program, { preview })).warnings).toEqual([
        expect.stringMatching(/no key "rendr.test.ts".*did you mean "render.test.ts"/),
      ])
    })

    test("a missing file is an error", async () => {
      const program = namespace => db(namespace, { stringData: values(), files: [path("missing")] })
      await expect(told(program, { preview })).rejects.toThrow('Secret "db": files[0]: does not exist')
    })
  })

  const addKey = ({ type, props, opts }) =>
    type.startsWith("kubernetes:") ? { props: { ...props, data: { token: "" } }, opts } : undefined

  test.each(
    Object.entries({
      "is only patched": namespace => k8s.Secret.patch("db", { namespace, stringData: { a: "b" } }),
      "is patched too": namespace => {
        k8s.Secret.patch("more", { namespace, name: "db", stringData: { token: "b" } })
        return db(namespace)
      },
      "is filled by Kubernetes": namespace => db(namespace, { type: "kubernetes.io/service-account-token" }),
      "is left to another": namespace => db(namespace, {}, { ignoreChanges: ["data"] }),
      "gets it from a transformation": namespace => db(namespace, {}, { transformations: [addKey] }),
    }),
  )("is no warning if the Secret %s", async (_, secretIn) => {
    expect(
      (await told(namespace => api(namespace, variable(secretIn(namespace), "token")))).warnings,
    ).toEqual([])
  })
})

test("a probe that nothing gives a port is a warning", async () => {
  const program = port => namespace => api(namespace, { port, readinessProbe: { httpGet: { path: "/" } } })
  expect((await told(program(undefined))).warnings).toEqual([expect.stringContaining("which has no port")])
  expect((await told(program(80))).warnings).toEqual([])
})

describe("an object that is elsewhere", () => {
  const mount = volume => ({ volumeMount: { volume, mountPath: "/data" } })

  test.each(
    Object.entries({
      "a variable's Secret": namespace => ({
        environment: { A: { secret: db(namespace), key: "password" } },
      }),
      "a source": namespace => ({ environmentSource: k8s.ConfigMap.create("conf", { namespace }) }),
      "a claim": namespace => mount(k8s.PersistentVolumeClaim.create("data", { namespace, size: "1Gi" })),
      "a plain Secret": () => mount(new kubernetes.core.v1.Secret("db", { metadata: { namespace: "data" } })),
    }),
  )("is a warning for %s", async (_, container) => {
    const { warnings } = await told(namespace => api(namespace, container(shop("data"))))
    expect(warnings).toEqual([
      expect.stringContaining('is in the namespace "data", and the pods are in "shop"'),
    ])
  })

  test("is a warning for a namesake of the namespace in another cluster", async () => {
    const there = () =>
      k8s.Namespace.create("there", { name: "shop", cluster: makeCluster({ name: "other" }, "2") })
    const { warnings } = await told(namespace => api(namespace, mount(db(there()))))
    expect(warnings).toEqual([expect.stringContaining("is in another cluster")])
  })
})

test.each(
  Object.entries({
    clusterFromKubeconfig: text =>
      k8s.clusterFromKubeconfig({ kubeconfig: KUBECONFIG, apiEndpoints: [text] }),
    discoverCluster: text => k8s.discoverCluster({ kubeconfig: KUBECONFIG, context: text }),
    "a kubeconfig's path": text => k8s.clusterFromKubeconfig({ path: text }),
  }),
)("the error of %s quotes no secret option", async (_, call) => {
  const error = await render(() => call(pulumi.secret("vault-7.example.net"))).catch(it => it)
  expect(error.message).toContain("[secret]")
  expect(error.stack).not.toContain("vault-7")
})
