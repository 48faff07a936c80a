// The command line writes its output as it makes it.
import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import path from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { expect, test } from "vitest"
import { analyzeFiles, manifestsToYaml } from "../../index.js"
import { bin } from "../../package.json"
import { root } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"
import { isLinux } from "../systems.ts"
import { deployment } from "./manifests.ts"

const program = path.join(root, bin["highstate-k8s"])
/** Many times what a pipe holds, in every format. */
const input = manifestsToYaml(Array.from({ length: 100 }, (_, index) => deployment(`shop/büro-${index}`)))
const command = (format: string) => [program, "connections", "-o", format, "--ignore", "no-policy"]

test.each(["table", "txt", "json", "mermaid", "dot", "html"] as const)(
  "%s through a pipe is what format() gives",
  format => {
    const file = path.join(temporaryFolder(), "all.yaml")
    fs.writeFileSync(file, input)
    const { status, stdout } = spawnSync(process.execPath, [...command(format), file], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    })
    expect(status).toBe(0)
    expect(stdout.length).toBeGreaterThan(200_000)
    expect(stdout === analyzeFiles([file]).format(format)).toBe(true)
  },
  120_000,
)

test("a reader that leaves early ends it quietly", async () => {
  const child = spawn(process.execPath, command("json"))
  const errors = child.stderr.toArray()
  child.stdout.once("data", () => child.stdout.destroy())
  child.stdin.end(input)
  const [status] = await once(child, "close")
  expect([status, await errors]).toEqual([0, []])
}, 120_000)

test("it waits for a writer that pauses, as pulumi does", async () => {
  const child = spawn(process.execPath, command("txt"), { stdio: ["pipe", "ignore", "pipe"] })
  const [errors, closed] = [child.stderr.toArray(), once(child, "close")]
  // More than a pipe holds, so that the program is reading by the time that this is written.
  await new Promise(written => child.stdin.on("error", written).write("#\n".repeat(500_000), written))
  await sleep(300)
  child.stdin.end(input)
  expect([(await closed)[0], (await errors).join("")]).toEqual([0, ""])
}, 120_000)

test.runIf(isLinux)(
  "a full disk is an error",
  () => {
    const full = fs.openSync("/dev/full", "w")
    const { status, stderr } = spawnSync(process.execPath, command("txt"), {
      input,
      stdio: ["pipe", full, "pipe"],
      encoding: "utf8",
    })
    fs.closeSync(full)
    expect([status, stderr]).toEqual([2, "highstate-k8s: cannot write the output: no storage space\n"])
  },
  120_000,
)
