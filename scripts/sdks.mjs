// Copies the built package and its tests beside other versions of the Pulumi SDKs.
import fs from "node:fs"
import path from "node:path"
import { findRuntimes } from "./programs.mjs"
import { inRoot, root, run } from "./shell.mjs"

/** The oldest that package.json allows, and the newest that were tried. Those after 3.248 need Node 22. */
export const SDKS = {
  oldest: { pulumi: "3.232.0", kubernetes: "4.23.0" },
  newest: { pulumi: "3.280.0", kubernetes: "4.34.2", runtime: "Node 24" },
}

/** Our dependencies, as the checkout has them. They are installed again so that they find the pinned SDK. */
function dependencies() {
  const manifestOf = folder => JSON.parse(fs.readFileSync(inRoot(`${folder}/package.json`), "utf8"))
  return Object.keys(manifestOf(".").dependencies).map(
    it => `${it}@${manifestOf(`node_modules/${it}`).version}`,
  )
}

const LEFT_OUT = [".git", "node_modules", "target", "fuzz"]

/** Gives the copy's folder, and the Node to run it with. It finds the other packages in the checkout above it. */
export function copyWithSdks(name) {
  const { runtime, ...versions } = SDKS[name]
  const folder = inRoot(`target/sdks/${name}`)
  const packages = Object.entries(versions).map(([sdk, version]) => `@pulumi/${sdk}@${version}`)
  console.error(`> ${packages.join(", ")}`)

  fs.mkdirSync(folder, { recursive: true })
  for (const file of fs.readdirSync(folder))
    if (file !== "node_modules") fs.rmSync(path.join(folder, file), { recursive: true })
  fs.writeFileSync(path.join(folder, "package.json"), "{}")
  run(
    "npm",
    ["install", "--prefix", folder, "--no-save", "--ignore-scripts", ...packages, ...dependencies()],
    { quiet: true },
  )
  for (const file of fs.readdirSync(root).filter(file => !LEFT_OUT.includes(file)))
    fs.cpSync(inRoot(file), path.join(folder, file), { recursive: true })
  return { folder, node: runtime ? findRuntimes().paths[runtime] : process.execPath }
}
