// Servers that share a temporary folder and never outlive the test process. supervisor.mjs runs them.
import { fork } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"
import { setTimeout as sleep } from "node:timers/promises"

const READY_WITHIN_SECONDS = 90
const LOG_TAIL_LINES = 20

/** What `startServerGroup` gives. */
export type ServerGroup = {
  folder: string
  /** Starts a server, and resolves once `isReady` says so. Its `name` is by default the program's. */
  start(program: string, args: string[], isReady: () => Promise<boolean>, name?: string): Promise<void>
  /** Kills a server, and resolves once it has ended. */
  kill(program: string): Promise<void>
  /** Throws, with the tail of its log, if a server has ended. */
  assertRunning(): void
  /** Ends the servers and removes the folder. It may be called again. */
  stop(): Promise<void>
}

/** Makes the folder, with no server yet. */
export async function startServerGroup(): Promise<ServerGroup> {
  // Detached, so that a signal to the tests' process group leaves it alive to clean up.
  const supervisor = fork(new URL("supervisor.mjs", import.meta.url), {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  })
  const exited = once(supervisor, "exit")
  const [{ folder }] = await once(supervisor, "message")

  const logFile = (name: string) => path.join(folder, `${name}.log`)
  function failure(name: string, problem: string) {
    const log = fs.existsSync(logFile(name)) ? fs.readFileSync(logFile(name), "utf8") : ""
    const tail = log.trimEnd().split("\n").slice(-LOG_TAIL_LINES).join("\n")
    return new Error(`${name} ${problem}. The end of its log:\n${tail}`)
  }

  let firstDeath: Error | undefined
  supervisor.on("message", ({ name, reason, isKilled }) => {
    if (!isKilled) firstDeath ??= failure(name, `ended (${reason})`)
  })
  function assertRunning() {
    if (firstDeath) throw firstDeath
    if (!supervisor.connected) throw new Error("The servers have been stopped.")
  }

  return {
    folder,
    assertRunning,
    async start(program, args, isReady, name = path.basename(program)) {
      const deadline = Date.now() + READY_WITHIN_SECONDS * 1000
      supervisor.send({ name, program, args, logFile: logFile(name) })
      while (!(await isReady())) {
        assertRunning()
        if (Date.now() > deadline) throw failure(name, `was not ready within ${READY_WITHIN_SECONDS} s`)
        await sleep(100)
      }
    },
    async kill(program) {
      supervisor.send({ kill: path.basename(program) })
      await once(supervisor, "message")
    },
    async stop() {
      if (supervisor.connected) supervisor.disconnect()
      await exited
    },
  }
}
