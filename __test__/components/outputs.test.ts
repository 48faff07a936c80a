// A component's Outputs are the SDK's own, though each is made only when it is asked for.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { runCase } from "../compat/harness.mjs"
import { makeCluster } from "../support.ts"

const secret = () =>
  k8s.Secret.create("key", {
    namespace: k8s.Namespace.create("app", { cluster: makeCluster() }),
    stringData: { a: "b" },
  })

test("they work with each of the SDK's helpers", async () => {
  const { result } = await render(async () => {
    const { metadata, data } = secret()
    const [deferred, resolve] = pulumi.deferredOutput()
    resolve(metadata)
    return [
      metadata instanceof pulumi.Output && pulumi.Output.isInstance(metadata) && "apply" in metadata,
      metadata.name,
      metadata.apply(it => it.name),
      pulumi.interpolate`${metadata.name}!`,
      pulumi.all([metadata, { metadata }]).apply(([a, b]) => a.name + b.metadata.name),
      pulumi.jsonStringify(data),
      deferred.name,
      await Promise.all(
        [metadata, data, pulumi.secret(metadata), pulumi.unsecret(data), data.a].map(pulumi.isSecret),
      ),
      String(metadata).includes("Calling [toString]") && JSON.stringify(data).includes("Calling [toJSON]"),
    ]
  })
  expect(result).toEqual([
    true,
    "key",
    "key",
    "key!",
    "keykey",
    '{"a":"Yg=="}',
    "key",
    [false, true, true, false, true],
    true,
  ])
})

test("a spread selector keeps its labels, and so does not select every pod", async () => {
  const { manifests } = await render(() => {
    const namespace = k8s.Namespace.create("app", { cluster: makeCluster() })
    const web = k8s.Deployment.create("web", { namespace, container: { image: "nginx" } })
    new k8s.NetworkPolicy("open", {
      namespace,
      selector: { ...web.selector },
      ingressRule: { fromAll: true },
    })
  })
  expect(manifests.find(({ kind }) => kind === "NetworkPolicy").spec.podSelector).toEqual({
    matchLabels: { "app.kubernetes.io/name": "web" },
  })
})

test("they are listed like plain properties, stay the same, and can be assigned", async () => {
  await render(() => {
    const made = secret()
    const listed = Object.keys(made).filter(key => !key.startsWith("__"))
    expect(listed).toEqual(["urn", "metadata", "namespace", "data", "stringData"])
    const first = made.data
    expect(made.data === first).toBe(true)
    made.metadata = first
    // As a field of a subclass would.
    Object.defineProperty(made, "data", { value: pulumi.output({ a: "Yw==" }) })
    expect(made.metadata === first).toBe(true)
    return made.getValue("a").apply(value => void expect(value).toBe("c"))
  })
})

test.each([
  ["ConfigMap", namespace => k8s.ConfigMap.create("it", { namespace }), "it.metadata.get().name"],
  ["Certificate", namespace => k8s.Certificate.create("it", { namespace }), "it.metadata.get().name"],
  [
    "StatefulSet",
    namespace => k8s.StatefulSet.create("it", { namespace, container: { image: "nginx" } }),
    "it.optionalService.get().metadata.get().name",
  ],
  [
    "ClusterAccessScope",
    namespace => new k8s.ClusterAccessScope("it", { namespace, preset: "read-only" }),
    "it.serviceAccountName.get()",
  ],
])("a serialised function can hold a whole %s", async (_, make, read) => {
  const { result } = await render(async () => {
    const component = make(k8s.Namespace.create("app", { cluster: makeCluster() }))
    const { text, exportName } = await pulumi.runtime.serializeFunction(() => component, {
      allowSecrets: true,
    })
    return new Function("exports", `${text}; const it = exports.${exportName}(); return ${read}`)({})
  })
  expect(result).toBe("it")
})

test("a plain resource that is given one depends on its object, and keeps it secret", async () => {
  const { waitsFor, plaintextState } = await runCase("outputs", () => {
    new pulumi.CustomResource("test:index:User", "user", { data: secret().data })
  })
  expect(waitsFor("test:index:User::user")).toContain("highstate:k8s:Secret$kubernetes:core/v1:Secret::key")
  expect(plaintextState).not.toContain("Yg==")
})

test("a failure fails the program, unless the program recovers from it", async () => {
  const failing = () => k8s.getClusterKubeconfigContent({ kubeconfig: 5 })
  await expect(render(() => void failing())).rejects.toThrow("kubeconfig")
  await expect(render(() => void failing().apply(String))).rejects.toThrow("kubeconfig")
  // The oldest SDK that we allow has none.
  if (!pulumi.recover) return
  expect((await render(() => pulumi.recover(failing(), () => "other"))).result).toBe("other")
})

test("getProvider waits for the Inputs inside a cluster", async () => {
  const { result } = await render(async () => {
    const cluster = makeCluster()
    const waited = await k8s.getProvider({ ...cluster, name: pulumi.output(cluster.name) })
    return waited === k8s.getProvider(cluster)
  })
  expect(result).toBe(true)
})

test("stack traces are whole in a transformation, and after the objects are registered", async () => {
  const [limit, seen] = [Error.stackTraceLimit, new Set()]
  const transformations = [() => void seen.add(Error.stackTraceLimit)]
  await render(() => {
    secret()
    k8s.Namespace.create("transformed", { cluster: makeCluster() }, { transformations })
    new pulumi.ComponentResource("test:index:Plain", "plain").urn.apply(() => seen.add(Error.stackTraceLimit))
  })
  expect([...seen, Error.stackTraceLimit]).toEqual([limit, limit])
})
