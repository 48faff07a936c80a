// The opt-ins of a scope. The compatibility cases hold what it makes without them.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { scopeRules } from "../../index.js"
import { makeCluster } from "../support.ts"

const scope = (args = {}) =>
  new k8s.ClusterAccessScope("ci", {
    namespace: k8s.Namespace.create("app", { cluster: makeCluster() }),
    ...args,
  })
const named = (kind: string, name: string) => ({
  apiVersion: kind === "Secret" ? "v1" : "apps/v1",
  kind,
  metadata: { name },
})

test.each([
  [undefined, undefined],
  [false, undefined],
  [true, "app"],
  ["other", "other"],
])("contextNamespace %s gives the context the namespace %s", async (contextNamespace, expected) => {
  const { result } = await render(() => k8s.getClusterKubeconfigContent(scope({ contextNamespace }).cluster))
  expect(JSON.parse(result).contexts[0].context.namespace).toBe(expected)
})

test("without a permanent token there is no cluster, and a preview issues no token", async () => {
  await expect(render(() => scope({ permanentToken: false }).cluster)).rejects.toMatchObject({
    code: "MISSING_TOKEN",
    message: expect.stringContaining("use its issueKubeconfig"),
  })
  const { objects } = await render(() => void scope({ permanentToken: false }))
  const { result } = await render(() => scope({ permanentToken: false }).issueKubeconfig(), {
    preview: "dry-run",
    existing: objects,
  })
  expect(result).toBe(pulumi.unknown)
})

test.each(["read-only", "deployer"])(
  "the preset %s names no Secret and no wildcard, whatever the resources",
  preset => {
    for (const resources of [undefined, [named("Secret", "key"), named("Deployment", "web")]])
      expect(JSON.stringify(scopeRules({ preset, resources }))).not.toMatch(/secret|\*|create|delete|exec/)
    expect(scopeRules({ preset, resources: [] })).toEqual([])
  },
)

test("with resources, a preset may change those alone", () => {
  const rules = scopeRules({ preset: "deployer", resources: [named("Deployment", "web")] })
  expect(rules.filter(({ verbs }) => verbs.includes("patch"))).toMatchObject([
    { resources: ["deployments"], resourceNames: ["web"] },
    { resources: ["deployments/scale"], resourceNames: ["web"] },
  ])
})

test("an unknown preset, and a misspelt opt-in, are refused", async () => {
  expect(() => scopeRules({ preset: "admin" })).toThrow(/preset.*read-only.*deployer/)
  await expect(render(() => void scope({ permanantToken: false }))).rejects.toThrow(
    "did you mean permanentToken",
  )
})
