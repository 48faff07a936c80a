// Runs code in a process that the kernel holds to a cap on memory, the addon's included.
import { root } from "../../scripts/shell.mjs"
import { runProgram } from "../commands.ts"

/** The cap, above what Node maps to start. That is several times more in Node 24 than in 20. */
export const CAP_MEGABYTES = 1024

async function kilobytesAtStart() {
  const { stdout } = await runProgram(process.execPath, [
    "-p",
    'fs.readFileSync("/proc/self/status", "utf8")',
  ])
  return Number(/VmData:\s*(\d+)/.exec(stdout)[1])
}

/** Far more than any refusal needs in a debug build, and far less than the work that it refuses. */
export const CAP_SECONDS = 120

/** The `code` and `message` of what the function body `source` throws, or how its process ended. */
export async function refusalUnderCap(source: string, cwd = root) {
  const script = `
    const fs = require("node:fs")
    const load = require("node:module").createRequire(${JSON.stringify(`${root}/`)})
    const native = load("./index.js")
    const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
    const report = ({ code, message }) => console.log(JSON.stringify({ code, message }))
    ;(async () => { ${source} })().then(() => report({ message: "nothing was thrown" }), report)`
  const shell = `ulimit -c 0 && ulimit -d ${(await kilobytesAtStart()) + CAP_MEGABYTES * 1024} && exec "$0" -e "$1"`
  const options = { cwd, timeout: CAP_SECONDS * 1000, killSignal: "SIGKILL" }
  const { status, stdout, stderr } = await runProgram(
    "/bin/sh",
    ["-c", shell, process.execPath, script],
    options,
  )
  return status === 0 ? JSON.parse(stdout) : { message: `the process died: ${stderr.slice(0, 500)}` }
}
