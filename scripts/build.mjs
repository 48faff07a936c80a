// Installs, builds the addon and compiles lib/, each only if what it is made from has changed.
// Progress goes to standard error, so that `npm start` prints nothing but manifests.
//
//   node scripts/build.mjs [--release] [--addon-only | --no-addon | --reference-only]
//
// --release makes the optimised build that is shipped. On a platform without a package under npm/, it is napi's.

import { createHash } from "node:crypto"
import fs from "node:fs"
import path from "node:path"
import { parseArgs } from "node:util"
import { compile, install } from "./compile.mjs"
import { adaptLoader } from "./loader.mjs"
import { hostTarget, PLATFORMS } from "./platforms.mjs"
import { root, run, tool } from "./shell.mjs"
import { writeUnits } from "./units.mjs"

const { values: options } = parseArgs({
  options: {
    release: { type: "boolean" },
    "addon-only": { type: "boolean" },
    "no-addon": { type: "boolean" },
    "reference-only": { type: "boolean" },
  },
})
process.chdir(root)

function filesOf(entry) {
  if (!fs.statSync(entry).isDirectory()) return [entry]
  return fs
    .readdirSync(entry)
    .sort()
    .flatMap(name => filesOf(path.join(entry, name)))
}

/** Runs `make` unless `isBuilt` and the contents of `sources` are those of its last run. */
function step({ name, sources, variant = "", isBuilt, make }) {
  const hash = createHash("sha256").update(variant)
  for (const file of sources.flatMap(filesOf)) hash.update(file).update(fs.readFileSync(file))
  const digest = hash.digest("hex")
  const stamp = path.join("node_modules", ".cache", "build-stamps", name)
  if (isBuilt && fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === digest) return

  console.error(`> ${name}`)
  fs.rmSync(stamp, { force: true })
  make()
  fs.mkdirSync(path.dirname(stamp), { recursive: true })
  fs.writeFileSync(stamp, digest)
}

// npm writes this file last, so it is older than the lock file only if the install is out of date.
const installed = fs.statSync("node_modules/.package-lock.json", { throwIfNoEntry: false })
if (!installed || installed.mtimeMs < fs.statSync("package-lock.json").mtimeMs) {
  console.error("> dependencies")
  // The one install script that matters fetches a Pulumi plugin, which nothing here runs.
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-dry-run"], { quiet: true })
}

if (options["reference-only"]) {
  step({
    name: "reference",
    sources: [
      "lib",
      "index.d.ts",
      "addon.d.ts",
      "types",
      "package-lock.json",
      "scripts/reference.mjs",
      "scripts/links.mjs",
    ],
    isBuilt: fs.existsSync("docs/reference/README.md"),
    make: () => run(process.execPath, ["scripts/reference.mjs"], { quiet: true }),
  })
  process.exit(0)
}

if (!options["no-addon"])
  step({
    name: "addon",
    sources: [
      "Cargo.toml",
      "Cargo.lock",
      "build.rs",
      "src",
      "scripts/compile.mjs",
      "scripts/loader.mjs",
      "scripts/declarations.mjs",
    ],
    variant: options.release ? "release" : "debug",
    isBuilt: fs.readdirSync(".").some(file => file.endsWith(".node")),
    make() {
      const platform = options.release && PLATFORMS.find(it => it.target === hostTarget())
      if (platform) return install(compile({ target: platform.target }), path.basename(platform.binary))

      // Our declarations take the place of napi's.
      fs.mkdirSync("node_modules/.cache", { recursive: true })
      const files = ["--js", "addon.js", "--dts", "node_modules/.cache/napi.d.ts"]
      const profile = options.release ? ["--release"] : []
      tool("napi", ["build", "--platform", ...files, ...profile, "--", "--locked"], { quiet: true })
      adaptLoader("addon.js")
      // A release build does not describe itself, and goes with the declarations that are committed.
      if (!options.release) run(process.execPath, ["scripts/declarations.mjs"], { quiet: true })
    },
  })

if (!options["addon-only"]) {
  step({
    name: "typescript",
    sources: [
      "lib",
      "index.d.ts",
      "addon.d.ts",
      "types",
      "tsconfig.json",
      "package-lock.json",
      "scripts/units.mjs",
      "scripts/bundle.mjs",
    ],
    isBuilt: fs.existsSync("dist/index.js"),
    make() {
      fs.rmSync("dist", { recursive: true, force: true })
      tool("tsc", ["-p", "."], { quiet: true })
      run(process.execPath, ["scripts/bundle.mjs"], { quiet: true })
      writeUnits("dist")
      // TypeScript resolves an import in a CommonJS project as a `require`, though vitest does not run it as one.
      fs.copyFileSync("dist/testing/vitest.d.mts", "dist/testing/vitest.d.ts")
      fs.chmodSync("dist/cli/index.js", 0o755)
    },
  })
}
