// KubeCommand's script, with the real kubectl and API server.
import fs from "node:fs"
import path from "node:path"
import { afterAll, beforeAll, expect, test } from "vitest"
import { KubeCommand } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { findPrograms } from "../../scripts/programs.mjs"
import { runCommands, temporaryFolder } from "../commands.ts"
import { makeCluster } from "../support.ts"
import type { ControlPlane } from "./control-plane"
import { startControlPlane } from "./control-plane"

let plane: ControlPlane

beforeAll(async () => {
  plane = await startControlPlane()
})

afterAll(() => plane?.stop())

/** Runs a command on a machine whose temporary folder is `scratch`. */
async function run(create: string | string[], scratch: string) {
  const { kubectl } = findPrograms(["kubectl"]).paths
  const machine = { PATH: `${path.dirname(kubectl)}:/usr/bin:/bin`, HOME: temporaryFolder(), TMPDIR: scratch }
  const args = { cluster: makeCluster({ kubeconfig: plane.kubeconfig }), namespace: "default", create }
  return (await render(() => new KubeCommand("run", args).stdout, { respond: runCommands(machine) })).result
}

test("changes the cluster, and removes its kubeconfig", async () => {
  const scratch = temporaryFolder()
  const said = await run(["create", "configmap", "made", "--from-literal='a=b c'"], scratch)
  const { stdout } = await plane.kubectl(["-n", "default", "get", "configmap", "made", "-o", "json"])

  expect(said).toBe("configmap/made created\n")
  expect(JSON.parse(stdout).data).toEqual({ a: "b c" })
  expect(fs.readdirSync(scratch)).toEqual([])
})

test("the kubeconfig is in a file that only the user can read, and in no variable", async () => {
  const scratch = temporaryFolder()
  const lines = (await run('get namespace default -o name && ls -l "$KUBECONFIG" && env', scratch)).split(
    "\n",
  )

  expect(lines[0]).toBe("namespace/default")
  expect(lines[1]).toMatch(/^-rw-------/)
  expect(lines[1]).toContain(scratch)
  expect(lines.join()).not.toContain(JSON.parse(plane.kubeconfig).users[0].user.token)
})

test("runs in the home folder of the machine that it runs on", async () => {
  const said = await run(
    'get namespace default -o name && test "$(pwd -P)" = "$HOME" && echo home',
    temporaryFolder(),
  )
  expect(said).toBe("namespace/default\nhome\n")
})

test.each([
  ["fails", "get configmap absent", /exit status 1: .*NotFound/],
  ["is ended by a signal", "get namespaces && kill -TERM $$", /exit status 143/],
])("a command that %s fails the program, and removes its kubeconfig", async (_, create, error) => {
  const scratch = temporaryFolder()
  await expect(run(create, scratch)).rejects.toThrow(error)
  expect(fs.readdirSync(scratch)).toEqual([])
})
