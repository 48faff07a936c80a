// Every TypeScript example of the manual is type-checked against the built package, and run.
import fs from "node:fs"
import { createRequire } from "node:module"
import os from "node:os"
import path from "node:path"
import { afterAll, beforeAll, expect, test, vi } from "vitest"
import { root } from "../../scripts/shell.mjs"
import { examples, runExample } from "./doc-examples.ts"
import { typeErrors } from "./type-check.ts"

const home = process.cwd()
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "docs-"))

beforeAll(() => {
  const kubeconfig = path.join(folder, "kubeconfig.yaml")
  fs.copyFileSync(path.join(root, "__test__/fixtures/kubeconfigs/current-context-not-first.yaml"), kubeconfig)
  vi.stubEnv("KUBECONFIG", kubeconfig)
  process.chdir(folder)
  for (const file of ["conf/nginx.conf", "keys/server.pem"]) {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, "made up")
  }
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

test.each(examples.filter(it => !it.needsCluster))("$name runs", example => runExample(example))
