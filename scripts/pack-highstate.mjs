// Packs the tarball that is named @highstate/k8s inside, since Highstate finds units by that name.
// It prints the tarball's path.
//
//   node scripts/pack-highstate.mjs [--no-build] [--destination <folder>]
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { parseArgs } from "node:util"
import { root, run } from "./shell.mjs"

const { values: options } = parseArgs({
  options: { "no-build": { type: "boolean" }, destination: { type: "string" } },
})
const destination = path.resolve(options.destination ?? root)

if (!options["no-build"]) run(process.execPath, ["scripts/build.mjs", "--release"])
const present = fs.readdirSync(root)
if (!present.some(file => file.endsWith(".node")) || !fs.existsSync(`${root}/dist/highstate.manifest.json`)) {
  console.error("There is no build to pack. Run `npm run build`, or leave out --no-build.")
  process.exit(1)
}

// Its scripts need the checkout, and `private` keeps it from being published under another's name.
const { scripts, devDependencies, ...own } = JSON.parse(fs.readFileSync(`${root}/package.json`, "utf8"))
const manifest = { ...own, name: "@highstate/k8s", private: true }
const isListed = file =>
  [...own.files, "README.md", "LICENSE"].some(entry =>
    entry.startsWith("*") ? file.endsWith(entry.slice(1)) : file === entry,
  )

const stage = fs.mkdtempSync(path.join(os.tmpdir(), "pack-highstate-"))
process.on("exit", () => fs.rmSync(stage, { recursive: true }))
for (const file of present.filter(isListed)) {
  fs.cpSync(path.join(root, file), path.join(stage, file), { recursive: true })
}
fs.writeFileSync(path.join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`)

fs.mkdirSync(destination, { recursive: true })
run("npm", ["pack", stage, "--pack-destination", destination, "--loglevel=error"], { quiet: true })
console.log(path.join(destination, `highstate-k8s-${own.version}.tgz`))
