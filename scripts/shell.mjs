// What the scripts share: running a program from the root of the checkout.
import { spawnSync } from "node:child_process"
import path from "node:path"
import { fileURLToPath } from "node:url"

/** The folder of the checkout. */
export const root = fileURLToPath(new URL("..", import.meta.url))

/** The absolute path of a file of the checkout. */
export const inRoot = file => path.join(root, file)

/** Runs a program, and ends this process if it fails. `quiet` sends its output to standard error. */
export function run(program, args, { quiet = false, cwd = root } = {}) {
  // npm and its shims are batch files there. The shell would split a path at its spaces, Node's own among them.
  const shell = process.platform === "win32" && program !== process.execPath
  const { status, error } = spawnSync(program, shell ? args.map(arg => `"${arg}"`) : args, {
    cwd,
    stdio: ["ignore", quiet ? 2 : 1, 2],
    shell,
  })
  if (error) console.error(`Cannot run ${program}: ${error.message}. The README lists what a build needs.`)
  if (status !== 0) process.exit(status ?? 1)
}

/** Runs a program of one of the dev dependencies. */
export const tool = (name, args, options) => run(path.join("node_modules", ".bin", name), args, options)
