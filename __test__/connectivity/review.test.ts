// The command `review`, and previews on the command line.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { expect, test } from "vitest"
import { analyzeConnectivity, manifestsToYaml } from "../../index.js"
import { bin } from "../../package.json"
import { root } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"
import { app, deployment, policy, tiers } from "./manifests.ts"

const require = createRequire(import.meta.url)
const claim = {
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name: "data", namespace: "shop" },
}
const opening = policy("shop/db", {
  ...app("db"),
  ingress: [{ from: [{ namespaceSelector: {} }], ports: [{ port: 5432 }] }],
})

function step(op: string, object, line = 1) {
  const type = `kubernetes:${object.apiVersion}:${object.kind}`
  const urn = `urn:pulumi:test::shop::${type}::${object.metadata.name}`
  const positions = ["node_modules/sdk/index.js#9,1", `my%20app.ts#${line},3`]
  const stackTrace = positions.map(it => ({ sourcePosition: `project:///${it}` }))
  const state = { urn, type, custom: true, id: "id", inputs: object, stackTrace }
  return {
    op,
    urn,
    oldState: op === "create" ? undefined : state,
    newState: op === "delete" ? undefined : state,
  }
}

const preview = JSON.stringify({
  steps: [...tiers().map(it => step("same", it)), step("create", opening, 12), step("delete", claim, 30)],
  changeSummary: { same: tiers().length, create: 1, delete: 1 },
})

/** Runs it in a folder that has `old/`, `new/` and `infra/preview.json`. */
function cli(command: string, { input = "", files = {} } = {}) {
  const cwd = temporaryFolder()
  const all = {
    "old/app.yaml": manifestsToYaml([claim, ...tiers()]),
    "new/app.yaml": manifestsToYaml(tiers()),
    "new/db #1.yaml": `# Who reaches the database.\n${manifestsToYaml([opening]).replace(/^---\n/, "")}`,
    "infra/preview.json": preview,
    ...files,
  }
  for (const [name, text] of Object.entries(all)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true })
    fs.writeFileSync(path.join(cwd, name), text)
  }
  const options = { cwd, input, encoding: "utf8" } as const
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [path.join(root, bin["highstate-k8s"]), ...command.split(" ")],
    options,
  )
  return { status, stdout, stderr }
}

const report = (deleted: string, opened: string) => `### Kubernetes review: 2 high

**High**

- deletes the claim \`shop/data\` (was at \`${deleted}\`)
- opens \`shop/db:5432\` to every namespace (\`${opened}\`)
`

test("a preview is reviewed from a file or a pipe, with the lines of the program", () => {
  expect(cli("review infra/preview.json")).toEqual({
    status: 0,
    stdout: report("infra/my app.ts:30", "infra/my app.ts:12"),
    stderr: "",
  })
  expect(cli("review", { input: preview }).stdout).toBe(report("my app.ts:30", "my app.ts:12"))
})

test("manifests beside a preview count on both sides", () => {
  const files = { "infra/other.yaml": manifestsToYaml([deployment("blog/web")]) }
  expect(cli("review infra", { files }).stdout).toBe(report("infra/my app.ts:30", "infra/my app.ts:12"))
  expect(cli("can-reach blog/web db infra", { files }).status).toBe(0)
})

test("every command takes a preview, and so do the functions", () => {
  expect(cli("can-reach web api infra/preview.json -p 8080").status).toBe(0)
  expect(cli("connections -o txt", { input: preview }).stdout).toContain("shop/api[Deployment] : TCP 8080")
  const alone = cli("diff infra/preview.json")
  expect(alone).toMatchObject({ status: 1, stdout: expect.stringContaining("TCP 5432") })
  expect(cli("diff infra/preview.json infra/preview.json")).toEqual(alone)
  const isolatedBy = side => analyzeConnectivity(preview, { side }).canReach("web", "db").ingress.isolatedBy
  expect(["before", undefined].map(isolatedBy)).toEqual([["shop/deny"], ["shop/db", "shop/deny"]])
})

test("only --fail-on makes a finding fail, and a caveat then exits with 3", () => {
  const mesh = { apiVersion: "security.istio.io/v1", kind: "AuthorizationPolicy", metadata: { name: "mesh" } }
  const files = { "new/mesh.yaml": manifestsToYaml([mesh]) }
  expect(["", " --fail-on high"].map(flag => cli(`review old new${flag}`).status)).toEqual([0, 1])
  expect(cli("review new new --fail-on high", { files })).toMatchObject({
    status: 3,
    stdout: expect.stringContaining("**Not reviewed**"),
  })
})

test.each([
  ["review new", "review needs <before> and <after>, or what pulumi preview"],
  ["review old new old", "review needs <before> and <after>"],
  ["review old new --strict", "--fail-on"],
  ["review old new --fail-on severe", "high"],
  ["review old new -o table", "sarif"],
  ["review new --kubeconfig none", "review reads no cluster"],
  ["diff old new --fail-on high", "--fail-on is for review alone"],
  ["review infra --provider east", 'no object has the provider "east"'],
])("%s is refused", (command, problem) => {
  expect(cli(command)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(problem) })
})

test("SARIF has files and lines, and meets its schema", () => {
  const Ajv = require("ajv")
  const ajv = new Ajv({ meta: false, schemaId: "id", format: "full" }).addMetaSchema(
    require("ajv/lib/refs/json-schema-draft-04.json"),
  )
  const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))
  const files = { "new/bare.yaml": manifestsToYaml([deployment("blog/web")]) }
  const logs = ["old new", "infra", "new new"].map(it =>
    JSON.parse(cli(`review ${it} -o sarif`, { files }).stdout),
  )
  expect(logs.map(log => validate(log) || validate.errors)).toEqual([true, true, true])
  expect(validate({ ...logs[0], version: "2" })).toBe(false)

  const { results, tool } = logs[0].runs[0]
  expect(results[1]).toMatchObject({
    ruleId: "opens",
    level: "error",
    message: { text: "opens shop/db:5432 to every namespace" },
    locations: [
      { physicalLocation: { artifactLocation: { uri: "new/db%20%231.yaml" }, region: { startLine: 2 } } },
    ],
  })
  expect(results.map(it => tool.driver.rules[it.ruleIndex].id)).toEqual(results.map(it => it.ruleId))
  expect(results.at(-1).message.text).toContain("blog/web\\[Deployment\\]")
})
