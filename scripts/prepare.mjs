// npm runs this when another project installs the package from git, before it packs or publishes a checkout,
// and on `npm install` in one, which needs no build.
import fs from "node:fs"
import { root, run } from "./shell.mjs"

const { npm_command: command, npm_config_local_prefix: project = root } = process.env
if (command === "publish") {
  console.error("A checkout has one platform's binary at most. CONTRIBUTING.md says how to release.")
  process.exit(1)
}

const isDependency = process.env._PACOTE_NO_PREPARE_ || fs.realpathSync(project) !== fs.realpathSync(root)
if (isDependency || command === "pack") {
  run(process.execPath, [
    "scripts/build.mjs",
    ...(process.env.HIGHSTATE_K8S_DEBUG_BUILD ? [] : ["--release"]),
  ])
  run(process.execPath, ["scripts/build.mjs", "--reference-only"])
}
