// What examples/boutique promises beside its own connectivity test.
import fs from "node:fs"
import { createRequire } from "node:module"
import { expect, onTestFinished, test, vi } from "vitest"
import { render } from "../../dist/testing/index.js"
import { programOf } from "../../scripts/examples.mjs"
import { inRoot } from "../../scripts/shell.mjs"
import { typeErrors } from "./type-check.ts"

vi.setConfig({ testTimeout: 300_000 })

const file = inRoot("examples/boutique/index.ts")
const source = fs.readFileSync(file, "utf8")
const config = {
  kubeconfig: inRoot("examples/boutique/kubeconfig.sample.yaml"),
  stagingPassword: "made-up",
  productionPassword: "made-up-too",
}

test("the boutique takes under 80 lines, and no plain resource", () => {
  expect(source.split("\n").length).toBeLessThan(80)
  expect(source).not.toContain("@pulumi/kubernetes")
})

test("it type-checks", () => {
  const ts = createRequire(import.meta.url)("typescript")
  expect(typeErrors(ts, [{ name: "boutique", source }], { module: "node16" })).toEqual([])
})

test.for([undefined, "echo"])("it draws no warning, with the preview %s", async preview => {
  const warn = vi.spyOn(console, "warn")
  onTestFinished(() => warn.mockRestore())
  const { manifests } = await render(programOf(source, file), { config, preview })
  expect(warn.mock.calls).toEqual([])

  const counts = {}
  for (const { kind, metadata } of manifests)
    if (metadata.namespace === "production") counts[kind] = (counts[kind] ?? 0) + 1
  expect(counts).toMatchObject({
    Deployment: 10,
    StatefulSet: 1,
    ServiceAccount: 10,
    HorizontalPodAutoscaler: 10,
    PodDisruptionBudget: 10,
    Gateway: 1,
    Certificate: 1,
  })
})
