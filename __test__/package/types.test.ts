// The entity types, against Highstate's on one side and against programs that are looser on the other.
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { expect, test } from "vitest"
import { root } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"

const require = createRequire(import.meta.url)
const current = require("typescript")
const old = require("@pulumi/pulumi/vendor/typescript@3.8.3/typescript.js")

/** The errors in a file of types/ and in our own declarations, in a project that has installed the package. */
function errorsIn(name: string, ts, settings: object): string[] {
  const project = temporaryFolder()
  fs.cpSync(path.join(import.meta.dirname, "types"), project, { recursive: true })
  fs.mkdirSync(path.join(project, "node_modules"))
  fs.symlinkSync(root, path.join(project, "node_modules/highstate-k8s-native"), "junction")
  fs.symlinkSync(
    path.join(root, "node_modules/@pulumi"),
    path.join(project, "node_modules/@pulumi"),
    "junction",
  )

  const all = { strict: true, noEmit: true, target: "es2020", types: [], ...settings }
  const { options } = ts.convertCompilerOptionsFromJson(all, project)
  const program = ts.createProgram([path.join(project, name)], options)
  const ours = program.getSourceFiles().filter(({ fileName }) => !fileName.includes("node_modules"))
  const entry = ours.find(({ fileName }) => fileName === path.join(project, name))
  return [
    ...ours.flatMap(file => program.getSyntacticDiagnostics(file)),
    ...program.getSemanticDiagnostics(entry),
  ].map(error => ts.formatDiagnostic(error, ts.createCompilerHost(options)))
}

test.each([
  { module: "esnext", moduleResolution: "bundler" },
  { module: "node16", moduleResolution: "node16" },
])("entities pass to Highstate and back, with $moduleResolution resolution", settings => {
  expect(errorsIn("both-ways.ts", current, settings)).toEqual([])
})

test("a program's looser values are still taken", () => {
  expect(errorsIn("loose.ts", current, { module: "node16" })).toEqual([])
})

test("TypeScript 3.8 takes them too, and reads no declaration that it cannot parse", () => {
  expect(errorsIn("loose.ts", old, { module: "commonjs" })).toEqual([])
})
