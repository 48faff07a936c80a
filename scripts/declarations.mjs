// Writes index.js, index.d.ts and addon.d.ts from what a debug build of the addon says of itself.
// src/bindings/macros.rs says what an entry holds, and ts-rs has written the types.
import fs from "node:fs"
import { createRequire } from "node:module"
import { inRoot, tool } from "./shell.mjs"

const HEADER = "// Generated from src/ by `npm run build`.\n"
const DEPRECATED = "@deprecated Only this package's own components need it. It stays as it is in 0.1.0."

const addon = createRequire(import.meta.url)("../addon.js")
const { entries, types } = addon.declarations()

function fail(message) {
  console.error(`Cannot write the declarations: ${message}.`)
  process.exit(1)
}

const camelCase = name => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())
const comment = lines => (lines.length > 0 ? `/**\n${lines.map(line => ` *${line}\n`).join("")} */\n` : "")

/** Only the first paragraph of a doc comment is for both languages, unless the rest stands under `@remarks`. */
const forTypeScript = text =>
  text.includes("@remarks") ? text : text.replace(/^ \*\n(?! \* @).*?^(?= \*\/)/ms, "")

/** ts-rs's TypeScript as a person would write it. */
function tidy(text) {
  const innermost = text
    .replace(/\/\*\*\n.*?^ \*\//gms, forTypeScript)
    .replace(/\/\*\*\n \* (.*)\n \*\//g, "/** $1 */")
    .replace(/\[(`[^`]+`)\]/g, "$1")
    .replaceAll("{ [key in string]: JsonValue }", "OtherFields")
    .replace(/\bJsonValue\b/g, "unknown")
    .replace(/\{ \[key in string\]: ([^{}]+) \}/g, "Record<string, $1>")
    .replace(/\bArray<(\w+(?:<\w+>)?)>/g, "$1[]")
  return innermost === text ? text : tidy(innermost)
}

/** An `Option` is optional where only others follow it. */
function parametersOf({ parameters }) {
  const isOption = ([, type]) => type.endsWith(" | null")
  return parameters.map(([name, type], index) =>
    parameters.slice(index).every(isOption)
      ? `${camelCase(name)}?: ${type.replace(/ \| null$/, "")}`
      : `${camelCase(name)}: ${type.replace(/null$/, "undefined")}`,
  )
}

/** One for each overload. */
function signaturesOf(signature) {
  if (Array.isArray(signature)) return signature
  return [`(${parametersOf(signature)}): ${signature.result.replace(/(?<=^|^Promise<)null/, "void")}`]
}

function memberOf({ name, docs, signature, isGetter }) {
  if (name === "constructor") return `${comment(docs)}constructor(${parametersOf(signature)})\n`
  return `${comment(docs)}${isGetter ? "get " : ""}${camelCase(name)}${signaturesOf(signature)}\n`
}

/** Each declaration by its name: `{ docs, texts, surface }`. Only a value has a surface. */
const declared = new Map()
for (const { name, docs, text } of types.filter(({ name }) => name !== "JsonValue")) {
  if (declared.has(name) && declared.get(name).texts[0] !== text) fail(`two types are called ${name}`)
  declared.set(name, { docs: tidy(docs ?? ""), texts: [text] })
}

const listed = { public: [], released: [] }
for (const [module, { name, docs, signature, members, value, exports }] of entries) {
  const surface = module.split("::")[2]
  if (exports) listed[surface].push(...exports.split(/\s+/))
  if (!name) continue
  const own = members || value ? name : camelCase(name)
  if (!(own in addon)) fail(`the addon has no ${own}`)
  let texts
  if (members) texts = [`declare class ${own} {\n${members.map(memberOf).join("")}}`]
  else if (value) texts = [`declare const ${own}: ${value}`]
  else texts = signaturesOf(signature).map(it => `declare function ${own}${it}`)
  declared.set(own, { docs: members ? declared.get(own).docs : tidy(comment(docs)), texts, surface })
}

// napi's loader adds it, and 0.1.0 exported it.
declared.set("__napiBindingTarget", {
  docs: "/** Which kind of binary was loaded. */\n",
  texts: ['declare const __napiBindingTarget: "native" | "wasm32-wasi" | "wasm32-wasip1"'],
  surface: "released",
})

const on = surface => [...declared.keys()].filter(name => declared.get(name).surface === surface)
const documented = new Set([...on("public"), ...listed.public])
const deprecated = new Set([...on("released"), ...listed.released])
for (const name of [...documented, ...deprecated]) if (!declared.has(name)) fail(`nothing is called ${name}`)

/** `names`, and the types that their declarations mention at any depth. */
function withMentioned(names) {
  const all = new Set(names)
  for (const name of all) {
    const code = tidy(declared.get(name).texts.join()).replace(/\/\*\*.*?\*\/|"[^"]*"/gs, "")
    for (const [word] of code.matchAll(/\b[A-Z]\w*/g)) if (declared.has(word)) all.add(word)
  }
  return [...all].sort()
}

function print(name, { isExported = true, isDeprecated = false }) {
  const { docs, texts } = declared.get(name)
  const notice = docs.replace(/^\/\*\* /, "/**\n * ").replace(/\s*\*\/\n$/, `\n *\n * ${DEPRECATED}\n */\n`)
  return texts
    .map(text => `${isDeprecated ? notice : docs}${isExported ? "export " : ""}${tidy(text)}\n`)
    .join("")
}

const exported = [...documented, ...deprecated]
const [first, last] = [withMentioned(documented), withMentioned(exported)]
const forUsers = [...new Set([...first, ...last])].map(name =>
  print(name, { isExported: exported.includes(name), isDeprecated: deprecated.has(name) }),
)
// Without `export {}`, a declaration file exports even the types that it does not mark.
fs.writeFileSync(inRoot("index.d.ts"), [HEADER, "export {}\n", ...forUsers].join("\n"))

const own = withMentioned(on("internal")).filter(name => !documented.has(name))
const mentioned = withMentioned(own).filter(name => documented.has(name))
const forLib = [
  `${HEADER}import type { ${mentioned} } from "./index.js"\n`,
  `export { ${[...documented].sort()} } from "./index.js"\n`,
  ...own.map(name => print(name, {})),
]
fs.writeFileSync(inRoot("addon.d.ts"), forLib.join("\n"))

// One assignment for each name is what lets Node find them for a named `import`.
const values = exported.filter(name => declared.get(name).surface).sort()
const assignments = values.map(name => `exports.${name} = addon.${name}\n`).join("")
fs.writeFileSync(inRoot("index.js"), `${HEADER}const addon = require("./addon.js")\n\n${assignments}`)

tool("biome", ["format", "--write", "--vcs-enabled=false", "index.js", "index.d.ts", "addon.d.ts"], {
  quiet: true,
})
