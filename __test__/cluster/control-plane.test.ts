import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest"
import { CONTROL_PLANE, findPrograms } from "../../scripts/programs.mjs"
import { startControlPlane } from "./control-plane"
import { startServerGroup } from "./server-group"

let scratch: string
const leftOnDisk = () => fs.readdirSync(scratch).filter(name => name.startsWith("control-plane-"))

beforeEach(() => {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), "scratch-"))
  vi.stubEnv("TMPDIR", scratch)
})
afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
  fs.rmSync(scratch, { recursive: true })
})

test("it fills a token Secret, and leaves nothing behind", async () => {
  const { server, kubectl, stop } = await startControlPlane()
  onTestFinished(stop)
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    type: "kubernetes.io/service-account-token",
    metadata: { name: "token", annotations: { "kubernetes.io/service-account.name": "default" } },
  }
  await kubectl(["create", "-f", "-"], { input: JSON.stringify(secret) })
  const filled = await kubectl(["wait", "secret/token", "--for=jsonpath={.data.token}"])
  expect(filled).toMatchObject({ status: 0, stderr: "" })
  expect(leftOnDisk()).toHaveLength(1)

  await stop()
  expect(leftOnDisk()).toEqual([])
  await expect(fetch(server)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } })
})

test("a server that dies is reported with its log, and leaves nothing behind", async () => {
  const broken = "#!/bin/sh\necho unknown flag >&2\nexit 3\n"
  fs.writeFileSync(path.join(scratch, "kube-apiserver"), broken, { mode: 0o755 })
  for (const [name, file] of Object.entries(findPrograms(CONTROL_PLANE).paths)) {
    if (name !== "kube-apiserver") fs.symlinkSync(file, path.join(scratch, name))
  }
  vi.stubEnv("KUBEBUILDER_ASSETS", scratch)

  await expect(startControlPlane()).rejects.toThrow(/^kube-apiserver ended \(status 3\).*\nunknown flag$/)
  expect(leftOnDisk()).toEqual([])
})

test("a server that never becomes ready is reported with its log", async () => {
  const group = await startServerGroup()
  onTestFinished(group.stop)
  const script = `console.log("still starting"); fs.writeFileSync("logged", ""); setInterval(() => {}, 1000)`
  const skipAnHourOnceLogged = async () => {
    if (fs.existsSync(path.join(group.folder, "logged"))) vi.setSystemTime(Date.now() + 3_600_000)
    return false
  }
  await expect(group.start(process.execPath, ["-e", script], skipAnHourOnceLogged)).rejects.toThrow(
    /was not ready within.*\nstill starting$/,
  )
})
