// npm runs this when another project installs the package from git, and also on `npm install` in a checkout.
// Only the first needs a build.
import fs from "node:fs"
import { root, run } from "./shell.mjs"

const project = process.env.npm_config_local_prefix ?? root
const isDependency = process.env._PACOTE_NO_PREPARE_ || fs.realpathSync(project) !== fs.realpathSync(root)
if (isDependency)
  run(process.execPath, [
    "scripts/build.mjs",
    ...(process.env.HIGHSTATE_K8S_DEBUG_BUILD ? [] : ["--release"]),
  ])
