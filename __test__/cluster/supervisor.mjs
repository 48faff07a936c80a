// Owns a temporary folder and the servers in it, and removes them when its parent disconnects.
// It is a process of its own because a killed test process runs no exit handler, but does disconnect.
import { spawn } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "control-plane-"))
const servers = []

// The callback swallows the error of a parent that is already gone.
const tell = message => process.send(message, () => {})

function start({ name, program, args, logFile }) {
  const log = fs.openSync(logFile, "w")
  // No environment, so that neither ETCD_* nor a proxy setting reaches a server.
  const child = spawn(program, args, { cwd: folder, env: {}, stdio: ["ignore", log, log] })
  const ended = new Promise(resolve => {
    child.on("error", error => resolve(error.message))
    child.on("exit", (status, signal) => resolve(signal ?? `status ${status}`))
  })
  const server = { name, child, ended, isKilled: false }
  ended.then(reason => tell({ name, reason, isKilled: server.isKilled }))
  servers.push(server)
}

function kill(name) {
  const server = servers.findLast(it => it.name === name)
  server.isKilled = true
  server.child.kill("SIGKILL")
}

async function cleanUp() {
  // Their data is thrown away, so there is nothing to shut down gracefully.
  for (const { child } of servers) child.kill("SIGKILL")
  await Promise.all(servers.map(server => server.ended))
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  process.exit()
}

process.on("message", message => (message.kill ? kill(message.kill) : start(message)))
for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, cleanUp)
if (process.connected) tell({ folder })
else cleanUp()
