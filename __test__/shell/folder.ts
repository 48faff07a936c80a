// Runs a bundle's files from a temporary folder that stands for /scripts.
import { spawn } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { onTestFinished, vi } from "vitest"

/** A script that records its name and its arguments, then runs `more`. */
export const step = (name: string, more = "") =>
  `#!/bin/sh\nprintf '%s\\0' ${name} "$@" '<end>' >> "$STEP_LOG"\n${more}\n`

/** Script text that waits until the test has called `release` with this name. */
export const until = (name: string) =>
  `while [ -d /scripts ] && [ ! -e /scripts/.${name} ]; do sleep 0.02; done`

/** Lays `data` out beside stand-ins for the package managers. `shell` also runs each `#!/bin/sh` script. */
export function unpack(data: Record<string, string>, shell = "sh", tools: Record<string, string> = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bundle-"))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  const local = (text: string) => text.replaceAll("/scripts", folder)

  fs.mkdirSync(path.join(folder, ".bin"))
  const files = { ...data, ".log": "" }
  for (const tool of ["apk", "apt-get", "bun"]) files[`.bin/${tool}`] = tools[tool] ?? step(tool)
  for (const [name, text] of Object.entries(files)) {
    const script = local(text).replace(/^#!\/bin\/sh\n/, `#!/usr/bin/env -S ${shell}\n`)
    fs.writeFileSync(path.join(folder, name), script, { mode: 0o755 })
  }

  const STEP_LOG = path.join(folder, ".log")
  const log = () =>
    fs
      .readFileSync(STEP_LOG, "utf8")
      .split("\0<end>\0")
      .slice(0, -1)
      .map(entry => entry.split("\0"))

  function start(words: string[], { input = "", env = {} } = {}) {
    const child = spawn(path.join(folder, "entrypoint.sh"), words.map(local), {
      cwd: folder,
      env: { PATH: `${folder}/.bin:${process.env.PATH}`, STEP_LOG, ...env },
      stdio: ["pipe", "pipe", "ignore"],
    })
    let output = ""
    child.stdout.on("data", chunk => {
      output += chunk
    })
    // A run that fails early never reads its input.
    child.stdin.on("error", () => {}).end(input)
    const ended = once(child, "close").then(([status]) => ({ status, log: log(), output }))
    return { ended, signal: (name = "SIGTERM") => child.kill(name) }
  }

  return {
    folder,
    start,
    run: (words: string[], options?) => start(words, options).ended,
    release: (name: string) => fs.writeFileSync(path.join(folder, `.${name}`), ""),
    /** Resolves once `count` steps have been recorded. */
    steps: (count: number) => vi.waitUntil(() => log().length >= count, { timeout: 30_000, interval: 10 }),
  }
}
