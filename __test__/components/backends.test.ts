// Finding a policy backend that is installed beside the program.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { makeCluster } from "../support.ts"

const dist = path.join(import.meta.dirname, "../../dist")
const cluster = makeCluster({ networkPolicyImplRef: { package: "@highstate/cilium", data: {} } })

const PROGRAM = `
  const k8s = require(${JSON.stringify(dist)})
  globalThis.makeComponent = (type, name) => new k8s.Resource(type, name, {}, {})
  require(${JSON.stringify(`${dist}/testing`)})
    .render(() => new k8s.NetworkPolicy("p", { namespace: "app", cluster: ${JSON.stringify(cluster)} }).networkPolicy.urn)
    .then(({ result }) => console.log(result), error => console.log(error.message))`

const backend = (folder: string) => ({
  [`${folder}/@highstate/cilium/package.json`]: JSON.stringify({
    exports: { "./impl/network-policy": { import: "./policy.mjs" } },
  }),
  [`${folder}/@highstate/cilium/policy.mjs`]:
    'export const create = ({ name }) => makeComponent("installed:index:Policy", name)',
})

/** The URN of the backend's component, or the failure, of a program in a folder with these files. */
function outcomeWith(files: Record<string, string>, env = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "backend-"))
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }))
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true })
    fs.writeFileSync(path.join(cwd, name), text)
  }
  return execFileSync(process.execPath, ["-e", PROGRAM], {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
  })
}

test("the built-in Cilium backend stands in only for a package that is not there", () => {
  expect(outcomeWith({})).toContain("::highstate:cilium:NetworkPolicy::p")
  expect(outcomeWith(backend("node_modules"))).toContain("::installed:index:Policy::p")
  const broken = {
    ...backend("node_modules"),
    "node_modules/@highstate/cilium/policy.mjs": 'import "absent"',
  }
  expect(outcomeWith(broken)).toMatch(/Cannot import @highstate\/cilium\/impl\/network-policy.*absent/)
})

test("in a Highstate unit, a backend is found from the project's import base", () => {
  const files = {
    ...backend("project/node_modules"),
    "node_modules/@highstate/pulumi/package.json": JSON.stringify({ exports: "./index.mjs" }),
    "node_modules/@highstate/pulumi/index.mjs":
      'export const getImportBaseUrl = () => new URL("../../../project/package.json", import.meta.url)',
  }
  const unit = { HIGHSTATE_RUNTIME_ENDPOINT: "unused", HIGHSTATE_RUNTIME_TOKEN: "unused" }
  expect(outcomeWith(files, unit)).toContain("::installed:index:Policy::p")
  expect(outcomeWith(files)).toContain("::highstate:cilium:NetworkPolicy::p")
})
