// Our Outputs are no instances of the SDK's own making, and must pass for them everywhere.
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
