// Checks that lib/ runs one way. biome's rule for cycles cannot allow one folder's, and knows no direction.
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"

/** Each may import only from those before it. */
const LAYERS = [
  ...[
    "native",
    "call-site",
    "sdk",
    "images",
    "network",
    "runtime",
    "platform",
    "core",
    "cluster",
    "kinds",
    "policy",
  ],
  ...["gateway", "workload", "helm", "scripting", "units", "impl", "testing", "cli", "deprecated"],
  ...["import-only", "index"],
]

/** A Namespace makes a scope, which makes a Secret, which finds its Namespace. */
const MAY_CIRCLE = "core"

const PRIVATE_NAME = /\.__[a-z]\w+|\b__pulumi|"@pulumi\/pulumi\/|\bdoNotCapture\b/

const layerOf = name => name.split("/")[0]

/** What a file imports of lib/ as it loads, types included. */
function importsOf(name, text) {
  const ts = createRequire(import.meta.url)("typescript")
  return ts
    .createSourceFile(name, text, ts.ScriptTarget.Latest)
    .statements.map(statement => statement.moduleSpecifier?.text)
    .filter(specifier => specifier?.startsWith("."))
    .map(specifier => path.posix.join(path.posix.dirname(name), specifier).replace(/\.js$/, ""))
    .filter(target => !target.startsWith(".."))
}

/** The faults of the given files, which map a name such as `core/secret` to its text. */
export function layerFaults(files) {
  const graph = new Map([...files].map(([name, text]) => [name, importsOf(name, text)]))
  const reaches = (from, goal, seen = new Set()) =>
    (graph.get(from) ?? []).some(it => it === goal || (!seen.has(it) && reaches(it, goal, seen.add(it))))
  const rank = name => LAYERS.indexOf(layerOf(name))

  return [...graph].flatMap(([name, targets]) => {
    if (rank(name) < 0) return [`${name} is in no layer: add its folder to scripts/layers.mjs`]
    const faults = targets
      .filter(it => rank(it) > rank(name))
      .map(it => `${name} imports ${it}, a later layer`)
    if (layerOf(name) !== MAY_CIRCLE && reaches(name, name)) faults.push(`${name} is in a circle of imports`)
    if (name !== "sdk" && PRIVATE_NAME.test(files.get(name)))
      faults.push(`${name} uses a private name of the Pulumi SDK: move that to lib/sdk.ts`)
    return faults
  })
}

/** The files of a folder, as `layerFaults` takes them. */
export function sourcesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter(file => /\.m?ts$/.test(file))
  const read = file => fs.readFileSync(path.join(folder, file), "utf8")
  return new Map(names.map(file => [file.replaceAll(path.sep, "/").replace(/\.m?ts$/, ""), read(file)]))
}
