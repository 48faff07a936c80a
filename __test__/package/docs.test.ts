// Every TypeScript example of the manual is type-checked against the built package, and run.
import fs from "node:fs"
import { createRequire } from "node:module"
import os from "node:os"
import path from "node:path"
import { afterAll, beforeAll, expect, test, vi } from "vitest"
import { render } from "../../dist/testing/index.js"
import { programOf } from "../../scripts/examples.mjs"
import { root } from "../../scripts/shell.mjs"
import { typeErrors } from "./type-check.ts"

const pages = ["README.md", ...fs.readdirSync(path.join(root, "docs")).map(page => `docs/${page}`)]
const examples = pages.flatMap(page =>
  [...fs.readFileSync(path.join(root, page), "utf8").matchAll(/^```ts\n(.*?)^```/gms)].map(
    ([, source], index) => ({
      name: `${page.replace(/\W/g, "-")}-${index + 1}`,
      source,
    }),
  ),
)

const home = process.cwd()
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "docs-"))

beforeAll(() => {
  const kubeconfig = path.join(folder, "kubeconfig.yaml")
  fs.copyFileSync(path.join(root, "__test__/fixtures/kubeconfigs/current-context-not-first.yaml"), kubeconfig)
  vi.stubEnv("KUBECONFIG", kubeconfig)
  process.chdir(folder)
})

afterAll(() => {
  process.chdir(home)
  fs.rmSync(folder, { recursive: true })
})

test("the examples and the shop type-check", () => {
  const shop = { name: "shop", source: fs.readFileSync(path.join(root, "examples/shop/index.ts"), "utf8") }
  expect(examples.length).toBeGreaterThan(5)
  expect(
    typeErrors(createRequire(import.meta.url)("typescript"), [...examples, shop], { module: "node16" }),
  ).toEqual([])
})

test.each(examples)("$name runs", async ({ name, source }) => {
  const cases = []
  const vitest = { expect, test: (_title, body) => cases.push(body) }
  const { manifests, result } = await render(programOf(source, name, { vitest }))
  for (const body of cases) await body()
  expect(manifests.length + Object.keys(result).length + cases.length).toBeGreaterThan(0)
})
