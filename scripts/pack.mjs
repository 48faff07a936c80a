// Makes the tarballs, and prints their paths. None has an install script.
//
//   node scripts/pack.mjs                 two with the optimised build for this machine: ours, and one named @highstate/k8s
//   node scripts/pack.mjs --no-build      the same, of the build that is there
//   node scripts/pack.mjs --prebuilt      the same two, with each binary that stands under npm/
//   node scripts/pack.mjs --for-registry  one for each of those binaries, and ours with them as optional dependencies
//
// `--destination <folder>` says where they go.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { parseArgs } from "node:util"
import { notices } from "./notices.mjs"
import { manifest, PLATFORMS } from "./platforms.mjs"
import { inRoot, root, run } from "./shell.mjs"

const { values: options } = parseArgs({
  options: {
    "no-build": { type: "boolean" },
    prebuilt: { type: "boolean" },
    "for-registry": { type: "boolean" },
    destination: { type: "string", default: root },
  },
})
const destination = path.resolve(options.destination)
const takesPrebuilt = options.prebuilt || options["for-registry"]

if (!options["no-build"])
  run(process.execPath, ["scripts/build.mjs", takesPrebuilt ? "--no-addon" : "--release"])
const built = PLATFORMS.filter(({ binary }) => fs.existsSync(binary))
const binaries = takesPrebuilt
  ? built.map(({ binary }) => binary)
  : fs.readdirSync(root).flatMap(file => (file.endsWith(".node") ? [inRoot(file)] : []))
if (binaries.length === 0 || !fs.existsSync(inRoot("dist/highstate.manifest.json"))) {
  console.error(
    `There is no build to pack. ${takesPrebuilt ? "Run scripts/prebuild.mjs first." : "Leave out --no-build."}`,
  )
  process.exit(1)
}

if (!options["no-build"]) run(process.execPath, ["scripts/build.mjs", "--reference-only"])

const NOTICES = "THIRD-PARTY-NOTICES.txt"

function pack(packageJson, files) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), "pack-"))
  process.on("exit", () => fs.rmSync(stage, { recursive: true }))
  for (const file of [...files, inRoot("LICENSE")])
    fs.cpSync(file, path.join(stage, path.basename(file)), { recursive: true })
  const targets = PLATFORMS.filter(({ binary }) => fs.existsSync(path.join(stage, path.basename(binary))))
  const hasBinary = files.some(file => file.endsWith(".node"))
  if (hasBinary) fs.writeFileSync(path.join(stage, NOTICES), notices(targets.map(it => it.target)))
  const staged = {
    ...packageJson,
    files: [...packageJson.files, ...(hasBinary ? [NOTICES] : [])],
    repository,
  }
  fs.writeFileSync(path.join(stage, "package.json"), `${JSON.stringify(staged, null, 2)}\n`)
  fs.mkdirSync(destination, { recursive: true })
  run("npm", ["pack", stage, "--pack-destination", destination, "--loglevel=error"], { quiet: true })
  console.log(
    path.join(
      destination,
      `${packageJson.name.replace("@", "").replace("/", "-")}-${packageJson.version}.tgz`,
    ),
  )
}

// Provenance is granted only to a package that names the repository which built it.
const { GITHUB_SERVER_URL: host, GITHUB_REPOSITORY: source } = process.env
const repository = host && source ? { type: "git", url: `git+${host}/${source}.git` } : undefined
// The scripts need the checkout.
const { scripts, devDependencies, ...own } = manifest
const code = [...own.files.filter(entry => !entry.startsWith("*")), "README.md"].map(inRoot)

if (options["for-registry"]) {
  for (const { binary } of built) {
    const platform = JSON.parse(fs.readFileSync(path.join(binary, "../package.json"), "utf8"))
    pack({ ...platform, version: own.version }, [binary])
  }
  const optionalDependencies = Object.fromEntries(built.map(({ packageName }) => [packageName, own.version]))
  pack({ ...own, optionalDependencies }, code)
} else {
  pack(own, [...code, ...binaries])
  // Highstate finds its units by this name. `private` keeps it from being published under another's.
  pack({ ...own, name: "@highstate/k8s", private: true }, [...code, ...binaries])
}
