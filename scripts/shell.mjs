// What the scripts share: running a program from the root of the checkout, on any system and through no shell.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { fileURLToPath } from "node:url"

/** The folder of the checkout. */
export const root = fileURLToPath(new URL("..", import.meta.url))

/** The absolute path of a file of the checkout. */
export const inRoot = file => path.join(root, file)

/** The program and the arguments to spawn. On Windows npm and npx are batch files, so Node runs their scripts. */
export function commandOf(program, args) {
  if (process.platform !== "win32" || !["npm", "npx"].includes(program)) return [program, args]
  const script = [...process.env.PATH.split(path.delimiter), path.dirname(process.execPath)]
    .map(folder => path.join(folder, `node_modules/npm/bin/${program}-cli.js`))
    .find(file => fs.existsSync(file))
  return script ? [process.execPath, [script, ...args]] : [program, args]
}

function spawn(program, args, options) {
  const { status, error, stdout } = spawnSync(...commandOf(program, args), options)
  if (error)
    console.error(`Cannot run ${program}: ${error.message}. CONTRIBUTING.md lists what a build needs.`)
  if (status !== 0) process.exit(status ?? 1)
  return stdout
}

/** Runs a program, and ends this process if it fails. `quiet` sends its output to standard error. */
export function run(program, args, { quiet = false, cwd = root, env = {} } = {}) {
  spawn(program, args, { cwd, stdio: ["ignore", quiet ? 2 : 1, 2], env: { ...process.env, ...env } })
}

/** As `run`, and gives what the program printed. */
export const output = (program, args) =>
  spawn(program, args, { cwd: root, stdio: ["ignore", "pipe", 2], encoding: "utf8", maxBuffer: 2 ** 28 })

/** The packages whose program has another name. */
const PACKAGES = { biome: "@biomejs/biome", napi: "@napi-rs/cli", tsc: "typescript" }

/** Runs a program of one of the dev dependencies. What node_modules/.bin has for it differs by system. */
export function tool(name, args, options) {
  const folder = inRoot(`node_modules/${PACKAGES[name] ?? name}`)
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"))
  run(process.execPath, [path.join(folder, bin[name] ?? bin), ...args], options)
}
