import * as pulumi from "@pulumi/pulumi"
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster } from "../support.ts"
import { bundleOf, manifestOf, newNamespace } from "./program.ts"

/** `value`, as another resource would output it: unknown in a preview. */
const later = value => pulumi.output(pulumi.runtime.isDryRun() ? pulumi.unknown : value)

function deploy(environment = {}, options = {}) {
  const namespace = newNamespace()
  const secret = k8s.Secret.create("credentials", { namespace, stringData: { password: "p" } })
  const base = {
    files: { "main.sh": "x" },
    environment: { PASSWORD: { secret, key: "password" } },
    volumes: [secret],
    volumeMounts: [{ volume: secret, mountPath: "/credentials" }],
  }
  const bundle = bundleOf(base, { namespace, environments: [environment] })
  const container = k8s.createScriptContainer({ bundle, main: "main.sh", ...options })
  k8s.Deployment.create("backup", { namespace, container })
  return { secret, bundle, container }
}

test("a pod gets the scripts, the Secret and a policy", async () => {
  const done = await render(() => void deploy())
  const { spec } = manifestOf(done, "Deployment").spec.template
  expect(spec.volumes).toEqual([
    { name: "credentials", secret: { secretName: "credentials" } },
    { name: "tools", configMap: { name: "tools", defaultMode: 0o550 } },
  ])
  expect(spec.containers[0]).toMatchObject({
    image: k8s.images.alpine.image,
    command: ["/scripts/entrypoint.sh", "/scripts/main.sh"],
    env: [{ name: "PASSWORD", valueFrom: { secretKeyRef: { name: "credentials", key: "password" } } }],
    volumeMounts: [
      { name: "credentials", mountPath: "/credentials" },
      { name: "tools", mountPath: "/scripts" },
    ],
  })
  expect(manifestOf(done, "NetworkPolicy").spec.policyTypes).toContain("Egress")
})

test("resources come back as the very same objects", async () => {
  const { result } = await render(() => {
    const { secret, bundle, container } = deploy()
    return { secret, configMap: bundle.configMap, container }
  })
  const { environment, volumes, volumeMounts } = result.container
  for (const it of [environment.PASSWORD.secret, volumes[0], volumeMounts[0].volume])
    expect(it === result.secret).toBe(true)
  expect(volumeMounts[1].volume === result.configMap).toBe(true)
})

test.each([
  ["file", { files: { a: pulumi.secret("s") } }, ["data"]],
  ["package", { alpine: { packages: [pulumi.secret("s")] } }, ["data"]],
  ["variable", { environment: { A: pulumi.secret("s") } }, ["data", "environment", "container"]],
  ["nothing", {}, []],
])("a secret %s spreads no further than it must", async (_what, environment, expected) => {
  const { result, yaml } = await render(async () => {
    const { bundle, container } = deploy(environment)
    const { image, volumes, volumeMounts, allowedEndpoints } = bundle
    const outputs = {
      environment: bundle.environment,
      image,
      volumes,
      volumeMounts,
      allowedEndpoints,
      container,
    }
    const secret = []
    for (const [key, value] of Object.entries(outputs)) if (await pulumi.isSecret(value)) secret.push(key)
    return secret
  })
  expect([...(yaml.includes("#!/bin/sh") ? [] : ["data"]), ...result]).toEqual(expected)
})

describe.each(["dry-run", "echo", "empty"])("when the provider's answer is %s", preview => {
  test.each([
    ["nothing", () => deploy()],
    ["a file", () => deploy({ files: { a: later("a") } })],
    ["all files", () => deploy({ files: later({ a: "a" }) })],
    ["a variable", () => deploy({ environment: { A: later("a") } })],
    ["the image", () => deploy({ alpine: { image: later("a") } })],
    ["an option", () => deploy({}, { args: [later("a")], main: later("main.sh") })],
  ])("with %s unknown, a preview lists everything and knows the policy", async (_what, program) => {
    const [planned, done] = [
      await render(() => void program(), { preview }),
      await render(() => void program()),
    ]
    expect(planned.urns.toSorted()).toEqual(done.urns.toSorted())
    expect(manifestOf(planned, "ConfigMap").metadata).toEqual({ name: "tools", namespace: "app" })
    expect(manifestOf(planned, "NetworkPolicy")).toEqual(manifestOf(done, "NetworkPolicy"))
  })

  test("an unknown variable leaves the files, the image and the volumes known", async () => {
    const program = () => {
      const { image, volumes } = bundleOf({ files: { a: "a" }, environment: { A: later("a") } })
      return { image, volumes }
    }
    const [planned, done] = [await render(program, { preview }), await render(program)]
    expect(planned.result).toEqual(done.result)
    expect(manifestOf(planned, "ConfigMap")).toEqual(manifestOf(done, "ConfigMap"))
  })

  test("with a whole environment unknown, the ConfigMap is still listed", async () => {
    const planned = await render(() => void deploy(later({})), { preview })
    expect(manifestOf(planned, "ConfigMap").data).toBe("[unknown]")
  })
})

test("arguments are taken as they were when given", async () => {
  const done = await render(() => {
    const environment = { files: { a: "first" } }
    bundleOf(environment)
    environment.files.a = "second"
  })
  expect(manifestOf(done, "ConfigMap").data.a).toBe("first")
})

test("an older program gives a namespace's name beside a cluster", async () => {
  const existing = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "old" } }]
  const done = await render(() => void bundleOf({}, { namespace: "old", cluster: makeCluster() }), {
    existing,
  })
  expect(manifestOf(done, "ConfigMap").metadata).toEqual({ name: "tools", namespace: "old" })
})

test.each([
  [
    () => bundleOf({}, { distribution: "debian" }),
    /ScriptBundle "tools": distribution: expected .*alpine.*ubuntu/,
  ],
  [() => bundleOf({}, { distribution: pulumi.output("alpine") }), /distribution: .* as a plain string$/],
  [() => bundleOf({ files: ["a"] }), /ScriptBundle "tools": environment.files: expected an object$/],
  [() => bundleOf({ setupScripts: { a: () => {} } }), /environment.setupScripts.a: expected a string$/],
  [() => bundleOf({}, { environments: {} }), /environments: expected an array$/],
  [() => k8s.createScriptContainer({ bundle: {}, main: "a" }), /bundle: expected a ScriptBundle$/],
  [() => k8s.createScriptContainer({ bundle: bundleOf({}) }), /createScriptContainer: main: is required$/],
])("mistake %# is refused by name", async (program, message) => {
  await expect(render(program)).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
    message: expect.stringMatching(message),
  })
})
