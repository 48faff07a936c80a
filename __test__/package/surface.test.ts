// What a program sees of the package: its entries and its declarations.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { expect, test } from "vitest"
import { root } from "../../scripts/shell.mjs"
import originalExports from "./original-exports.json"
import releasedExports from "./released-exports.json"

const require = createRequire(import.meta.url)
const ts = require("typescript")
const ENTRIES = [
  "dist/index.d.ts",
  "dist/testing/index.d.ts",
  "dist/units/index.d.ts",
  "index.d.ts",
  ...["dynamic-endpoint-resolver", "gateway-route", "tls-certificate"].map(name => `dist/impl/${name}.d.ts`),
].map(file => path.join(root, file))
const program = ts.createProgram(ENTRIES, { module: ts.ModuleKind.Node16, types: [] })
const declarations = program.getSourceFiles().filter(({ fileName }) => !fileName.includes("node_modules"))

const node = (...args: string[]) =>
  JSON.parse(execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" }))

test("require and import give one copy of every export", () => {
  const source = `
    import { createRequire } from "node:module"
    const differing = []
    for (const name of ["", "/native", "/testing", "/units"].map(entry => "highstate-k8s-native" + entry)) {
      const [imported, required] = [await import(name), createRequire(process.cwd() + "/")(name)]
      differing.push(Object.keys(required).filter(key => imported[key] !== required[key]))
    }
    console.log(JSON.stringify(differing))`
  expect(node("--input-type=module", "-e", source)).toEqual([[], [], [], []])
})

test("/native loads no package, and the root none but Pulumi's", () => {
  const loadedBy = (entry: string, before = "") =>
    node(
      "-p",
      `${before}; const known = new Set(Object.keys(require.cache)); require("${entry}")
      JSON.stringify(Object.keys(require.cache).filter(file => !known.has(file) && file.includes("node_modules")))`,
    )
  expect(loadedBy("highstate-k8s-native/native")).toEqual([])
  const others = loadedBy("highstate-k8s-native", 'require("@pulumi/pulumi"); require("@pulumi/kubernetes")')
  expect(others).toEqual([])
})

test("the internal bindings are out of a program's reach", () => {
  const [addon, native] = [require("../../addon.js"), require("highstate-k8s-native/native")]
  expect(Object.keys(addon)).toContain("workloadUpdate")
  expect(Reflect.ownKeys(native).filter(key => !releasedExports["index.d.ts"].includes(key))).toEqual([])
  for (const subpath of ["addon", "addon.js"])
    expect(() => require(`highstate-k8s-native/${subpath}`)).toThrow('is not defined by "exports"')
})

test("the glue of /native is deprecated, and nothing that the root takes from the addon is", () => {
  const checker = program.getTypeChecker()
  const deprecatedIn = (entry: string) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path.join(root, entry))))
      .map(it => (it.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(it) : it))
      .filter(it => !it.declarations[0].getSourceFile().fileName.includes("/dist/"))
      .flatMap(it => (it.getJsDocTags(checker).some(tag => tag.name === "deprecated") ? it.name : []))
  expect(deprecatedIn("index.d.ts")).toEqual(expect.arrayContaining(["workloadSpec", "WorkloadRequest"]))
  expect(deprecatedIn("index.d.ts")).not.toContain("networkPolicySpec")
  expect(deprecatedIn("dist/index.d.ts")).toEqual([])
})

test("no export of another entry shows an internal type, which could then never change", () => {
  const checker = program.getTypeChecker()
  const exportsOf = (entry: string) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
  const resolved = it => (it.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(it) : it)
  const shown = new Set(ENTRIES.flatMap(exportsOf).map(resolved))
  const visit = syntax => {
    const symbol = ts.isIdentifier(syntax) && checker.getSymbolAtLocation(syntax)
    if (symbol) shown.add(resolved(symbol))
    ts.forEachChild(syntax, visit)
  }
  for (const { declarations: parts = [] } of shown)
    parts.filter(it => !ts.isSourceFile(it) && declarations.includes(it.getSourceFile())).forEach(visit)
  const internal = exportsOf(path.join(root, "addon.d.ts")).filter(it => it.flags & ts.SymbolFlags.TypeAlias)
  expect(internal.filter(it => shown.has(it)).map(({ name }) => name)).toEqual([])
})

test("the declarations parse under TypeScript 3.8, which Pulumi falls back on", () => {
  const old = require("@pulumi/pulumi/vendor/typescript@3.8.3/typescript.js")
  // That compiler is given another file in the place of this one.
  const newer = path.join(root, "types/index.d.ts")
  const broken = declarations.filter(
    ({ fileName, text }) =>
      path.resolve(fileName) !== newer &&
      old.createSourceFile(fileName, text, old.ScriptTarget.Latest).parseDiagnostics.length > 0,
  )
  expect(declarations.length).toBeGreaterThan(20)
  expect(broken.map(({ fileName }) => fileName)).toEqual([])
})

test("the declarations are sound, and have no any", () => {
  const errors = declarations.flatMap(file => program.getSemanticDiagnostics(file))
  expect(
    errors.map(error => `${error.file.fileName}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`),
  ).toEqual([])
  const hasAny = syntax => syntax.kind === ts.SyntaxKind.AnyKeyword || ts.forEachChild(syntax, hasAny)
  expect(declarations.filter(hasAny).map(({ fileName }) => fileName)).toEqual([])
})

test("every export has a doc comment", () => {
  const checker = program.getTypeChecker()
  const exported = ENTRIES.flatMap(entry =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))),
  )
  const isDocumented = symbol =>
    symbol.getDocumentationComment(checker).length + symbol.getJsDocTags(checker).length > 0
  const bare = exported.filter(
    symbol => !isDocumented(symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol),
  )
  expect(bare.map(({ name }) => name)).toEqual([])
})

test("the exports are those that were released, and those added to that list", () => {
  const checker = program.getTypeChecker()
  const namesIn = (entry: string) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
      .map(({ name }) => name)
  const exported = ENTRIES.map(entry => [
    path.relative(root, entry).replaceAll(path.sep, "/"),
    namesIn(entry).sort(),
  ])
  expect(Object.fromEntries(exported)).toEqual(releasedExports)
})

test("the error codes are the same in Rust, in the types and in the manual", () => {
  const codesIn = (file: string, pattern: RegExp) =>
    [...fs.readFileSync(path.join(root, file), "utf8").matchAll(pattern)].map(([, code]) => code)
  const codes = codesIn("src/error.rs", /=> "([A-Z_]+)"/g)
  expect(codesIn("index.d.ts", /^ {2}\| "([A-Z_]+)"/gm)).toEqual(codes)
  expect(codesIn("docs/bindings.md", /^\| `([A-Z_]+)`/gm)).toEqual(codes)
})

test.each(Object.entries(originalExports))(
  "every name that the original exports in %s is here",
  (_, { values, types }) => {
    const checker = program.getTypeChecker()
    const declared = checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(ENTRIES[0])),
    )
    const lacks = (meaning: number) => (name: string) =>
      !declared.some(
        it =>
          it.name === name &&
          (it.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(it) : it).flags & meaning,
      )
    expect(values.filter(name => require("../../dist/index.js")[name] === undefined)).toEqual([])
    expect([values.filter(lacks(ts.SymbolFlags.Value)), types.filter(lacks(ts.SymbolFlags.Type))]).toEqual([
      [],
      [],
    ])
  },
)
