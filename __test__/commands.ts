// What the suites of charts and commands share.
import { spawn } from "node:child_process"
import { createHash } from "node:crypto"
import { once } from "node:events"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { text } from "node:stream/consumers"
import { runtime } from "@pulumi/pulumi"
import { onTestFinished, vi } from "vitest"
import { commandOf } from "../scripts/shell.mjs"
import { needsPosix } from "./systems.ts"

export const LOCAL_COMMAND = "command:local:Command"

export const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex")

/** A folder that lasts as long as the test. */
export function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "a test-")))
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Sets variables for as long as the test lasts. */
export function setVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** A chart that is in a new cache already, and whose repository does not exist. */
export function cachedChart() {
  const cache = temporaryFolder()
  fs.mkdirSync(path.join(cache, "charts"))
  fs.writeFileSync(path.join(cache, "charts/demo-1.2.3.tgz"), "archive")
  setVariables({ HIGHSTATE_CACHE_DIR: cache })
  return { repo: "file:///no-such-repository", name: "demo", version: "1.2.3", sha256: sha256("archive") }
}

/** Runs a program to its end. */
export async function runProgram(program: string, args: string[], options: object = {}) {
  const child = spawn(...commandOf(program, args), { ...options, stdio: ["ignore", "pipe", "pipe"] })
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ])
  return { status, stdout, stderr }
}

/** A `respond` that runs each local command as its provider would, with `variables` as the machine's. */
export function runCommands(variables: object) {
  needsPosix()
  return async ({ type, inputs }) => {
    if (type !== LOCAL_COMMAND) return undefined
    const options = { cwd: inputs.dir, env: { ...variables, ...inputs.environment } }
    const [program, ...args] = inputs.interpreter ?? ["/bin/sh", "-c"]
    const { status, stdout, stderr } = await runProgram(program, [...args, inputs.create], options)
    if (status !== 0) throw new Error(`exit status ${status}: ${stderr}`)
    return { stdout, stderr }
  }
}

/** `program`, which for the rest of the test takes the machine for Windows and, if it `deploys`, the mocks for an engine. */
export function asOnWindows<T>(program: () => T, { deploys = true } = {}) {
  const { platform } = process
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }))
  return () => {
    Object.defineProperty(process, "platform", { value: "win32" })
    if (deploys) Object.assign(runtime.getMonitor(), { getChannel() {} })
    return program()
  }
}
