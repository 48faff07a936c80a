// What was written for 0.1.0 compiles and runs unchanged.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { createRequire } from "node:module"
import os from "node:os"
import path from "node:path"
import { afterAll, beforeAll, expect, test } from "vitest"
import { root } from "../../scripts/shell.mjs"
import { compare } from "./released/declarations.ts"
import { typeErrors } from "./type-check.ts"

const ts = createRequire(import.meta.url)("typescript")
const fixture = (name: string) => fs.readFileSync(path.join(import.meta.dirname, "released", name), "utf8")
const project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "released-")))
let comparison: ReturnType<typeof compare>

beforeAll(() => {
  fs.mkdirSync(path.join(project, "node_modules"))
  fs.symlinkSync(root, path.join(project, "node_modules/highstate-k8s-native"), "junction")
  fs.symlinkSync(
    path.join(root, "node_modules/@pulumi"),
    path.join(project, "node_modules/@pulumi"),
    "junction",
  )
  comparison = compare(project)
})

afterAll(() => fs.rmSync(project, { recursive: true }))

/** Compiles an ES module, runs it in the project, and gives what it prints. */
function compileAndRun(source: string): string {
  expect(typeErrors(ts, [{ name: "program", source }], { module: "node16" })).toEqual([])
  const { outputText } = ts.transpileModule(source, {
    compilerOptions: { module: "esnext", target: "es2022" },
  })
  fs.writeFileSync(path.join(project, "program.mjs"), outputText)
  return execFileSync(process.execPath, ["program.mjs"], { cwd: project, encoding: "utf8" })
}

/** Highstate needs these results in its exact types, so a program can no longer make its own from looser parts. */
const NOW_EXACT = [
  ".: PortForward takes less",
  ".: NormalizedNetworkPolicyArgs takes less",
  ".: networkPolicyMediator gives less",
  ".: Workload.entity asks more of a subclass",
  "/units: ClusterPatchOutputs takes less",
  "/units: ClusterOutputs takes less",
  "/units: ExistingClusterOutputs takes less",
  "/units: IssuerOutputs takes less",
  "/units: ReducedAccessClusterOutputs takes less",
]

test("each declaration takes all that it took, and gives all that it gave", () => {
  expect(comparison.faults).toEqual(NOW_EXACT)
})

test("each export can be imported by its name", () => {
  const entries = Object.entries(comparison.names)
  const imports = entries.map(([entry, { values, types }], index) => {
    const names = [...values, ...types.map(name => `type ${name}`)].map(it =>
      it.replace(/\w+$/, `$& as $&${index}`),
    )
    return `import { ${names} } from "highstate-k8s-native${entry}"\n`
  })
  const values = entries.flatMap(([, { values }], index) => values.map(name => `${name}${index}`))
  const source = `${imports.join("")}console.log([${values}].filter(it => it !== undefined).length)`
  expect(values.length).toBeGreaterThan(250)
  expect(Number(compileAndRun(source))).toBe(values.length)
})

test("each function of /native answers as it did", () => {
  const printed = compileAndRun(`${fixture("program.ts")}
    for (const [name, call] of Object.entries(calls)) {
      const answer = await (async () => call())().catch(error => ({ refused: error.code }))
      console.log(JSON.stringify([name, answer]))
    }`)
  // A warning has gained these members.
  const released = (key: string, value: unknown) => (["fix", "cause"].includes(key) ? undefined : value)
  const byName = (lines: string) =>
    Object.fromEntries(
      lines
        .trim()
        .split("\n")
        .map(line => JSON.parse(line, released)),
    )
  expect(Object.keys(byName(printed)).sort()).toEqual(comparison.names["/native"].values.sort())
  expect(byName(printed)).toEqual(byName(fixture("answers.jsonl")))
})
