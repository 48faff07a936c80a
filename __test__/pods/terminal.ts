// Opens a terminal as Highstate would, but with this machine's bash and kubectl in place of its image.
import { spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"
import { text } from "node:stream/consumers"
import type { UnitTerminal } from "../../index.js"
import { fileText } from "../../index.js"
import { findPrograms } from "../../scripts/programs.mjs"
import { temporaryFolder } from "../commands.ts"

/** Runs a terminal on a pseudo-terminal, types `keys`, and gives what it showed and its status. */
export async function runTerminal({ spec }: UnitTerminal, keys = "") {
  const home = temporaryFolder()
  for (const [name, file] of Object.entries(spec.files))
    fs.writeFileSync(path.join(home, name), fileText(file))
  const moved = (word: string) => (word in spec.files ? path.join(home, word) : word)
  const quoted = (word: string) => `'${moved(word).replaceAll("'", "'\\''")}'`
  const env = {
    ...Object.fromEntries(Object.entries(spec.env).map(([name, value]) => [name, moved(value)])),
    HOME: home,
    PATH: `${path.dirname(findPrograms(["kubectl"]).paths.kubectl)}:/usr/bin:/bin`,
  }

  const command = spec.command.map(quoted).join(" ")
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    env,
    timeout: 30_000,
  })
  child.stdin.write(keys)
  const [shown, [status]] = await Promise.all([text(child.stdout), once(child, "close")])
  return { status, shown: shown.replaceAll("\r", "") }
}
