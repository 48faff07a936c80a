// Joins lib/ into a few files of dist/, since Node takes far longer over a hundred small ones.
// The entries share their chunks, so there is one copy of each class.
import fs from "node:fs"
import path from "node:path"
import { build } from "rolldown"
import { inRoot } from "./shell.mjs"

const ENTRIES = [
  "index",
  "import-only",
  "cli/index",
  "units/index",
  "testing/index",
  // The compatibility cases run on the parts of `render`.
  ...["engine", "run", "wire"].map(name => `testing/${name}`),
  ...fs.readdirSync(inRoot("lib/impl")).map(file => `impl/${path.parse(file).name}`),
]

const COMPONENTS = /lib.(sdk|runtime|platform|core|cluster|kinds|policy|gateway|workload|helm|scripting)\b/

await build({
  input: Object.fromEntries(ENTRIES.map(name => [name, inRoot(`lib/${name}.ts`)])),
  platform: "node",
  // Through lib/native.ts, what we export of the addon would be hidden from a named `import`.
  plugins: [
    {
      name: "native",
      resolveId: id => (/^\.+\/native$/.test(id) ? { id: inRoot("addon.js"), external: true } : null),
    },
  ],
  makeAbsoluteExternalsRelative: true,
  // Packages, the addon and package.json stay where they are.
  external: (id, _importer, isResolved) =>
    isResolved ? !id.startsWith(inRoot("lib")) : !id.startsWith(".") && !path.isAbsolute(id),
  output: {
    dir: inRoot("dist"),
    format: "cjs",
    chunkFileNames: "chunks/[name].js",
    // The command line must load `errors` without Pulumi.
    codeSplitting: {
      groups: [
        { name: "errors", test: /runtime.errors|lib.call-site/ },
        { name: "components", test: COMPONENTS },
      ],
    },
    comments: false,
    strict: true,
    esModule: true,
    keepNames: true,
  },
})

await build({
  input: inRoot("lib/testing/vitest.mts"),
  external: (_id, importer) => Boolean(importer),
  makeAbsoluteExternalsRelative: false,
  output: { file: inRoot("dist/testing/vitest.mjs"), format: "esm" },
})
