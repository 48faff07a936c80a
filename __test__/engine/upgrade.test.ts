// A stack that the released build wrote, opened with this one.
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import type { Stack } from "@pulumi/pulumi/automation"
import { afterAll, beforeAll, expect, test, vi } from "vitest"
import { releasedFolder } from "../../scripts/released.mjs"
import { inRoot, root } from "../../scripts/shell.mjs"
import { broadProgram, prepare } from "./broad-program.ts"
import { applyMinimalCrds } from "./crds.ts"
import { withSecondAuthority } from "./kubeconfigs.ts"
import { added, listObjects, lost, rolled } from "./objects.ts"
import { observe, useEngine } from "./stack.ts"

/** What an upgrade updates, each with the words by which docs/upgrading.md names it. */
const UPDATED = {
  provider: "clusterIdentifier",
  "Service parent-transformed": "transformations",
  ...Object.fromEntries(
    [
      ...["Deployment", "NetworkPolicy", "PersistentVolumeClaim", "Service"].map(
        kind => `${kind} once-renamed`,
      ),
      ...["NetworkPolicy", "Service"].map(kind => `${kind} once-renamed-with-name`),
    ].map(name => [name, "highstate.io/renamed-by"]),
  ),
}

const engine = useEngine()
let stack: Stack
let build: ReturnType<typeof modulesOf>
let settings: { kubeconfig: string; password: string; chart: object }

function modulesOf(folder: string) {
  const load = createRequire(path.join(folder, "package.json"))
  return { k8s: load("highstate-k8s-native"), units: load("highstate-k8s-native/units") }
}

/** The released build, with this checkout's Pulumi SDK, which runs the program. */
function loadReleased() {
  if (!fs.existsSync(releasedFolder))
    throw new Error("Cannot find the released build. Run npm run test:engine.")
  const folder = path.join(engine.folder, "released")
  fs.cpSync(releasedFolder, folder, { recursive: true })
  fs.symlinkSync(inRoot("node_modules"), path.join(folder, "node_modules"))
  return modulesOf(folder)
}

/** Such as `update Deployment coredns`. A provider's name is left out, since it differs between runs. */
function described({ steps }): string[] {
  const describe = ({ op, urn }) => {
    const [, , types, name] = urn.split("::")
    return types.includes("pulumi:providers") ? `${op} provider` : `${op} ${types.split(":").at(-1)} ${name}`
  }
  // A new component or provider is only a record in the state.
  const isRecord = ({ op, urn }) => op === "create" && !/[$:]kubernetes:[^$:]+:[^$:]+::/.test(urn)
  return steps
    .filter(step => !isRecord(step))
    .map(describe)
    .sort()
}

beforeAll(async () => {
  await applyMinimalCrds(engine.plane)
  vi.stubEnv("HIGHSTATE_CACHE_DIR", engine.folder)
  const chart = await prepare(engine.plane, engine.folder)
  settings = { kubeconfig: engine.plane.kubeconfig, password: "made-up-password", chart }
  stack = await engine.stack("upgrade", () => broadProgram(build, settings))
  build = loadReleased()
  await stack.up()
  // So whatever changes from here on is the upgrade's doing.
  expect((await observe(stack, "preview")).steps).toEqual([])
  build = modulesOf(root)
})

afterAll(() => void vi.unstubAllEnvs())

test("an upgrade replaces and deletes nothing, and updates only what is listed", async () => {
  const before = await listObjects(engine.plane)
  const planned = await observe(stack, "preview")
  const done = await observe(stack, "up")
  const after = await listObjects(engine.plane)

  expect.soft({ lost: lost(before, after), added: added(before, after) }).toEqual({ lost: [], added: [] })
  expect.soft(rolled(before, after)).toEqual([])
  expect.soft(described(planned)).toEqual(described(done))
  expect(described(done)).toEqual(
    Object.keys(UPDATED)
      .map(name => `update ${name}`)
      .sort(),
  )
})

test("a further preview is empty", async () => {
  expect((await observe(stack, "preview")).steps).toEqual([])
})

test("after the upgrade, a new password and authority replace only Secrets and the Jobs that read them", async () => {
  const before = await listObjects(engine.plane)
  settings = { ...settings, password: "another", kubeconfig: withSecondAuthority(settings.kubeconfig) }
  await stack.up()
  const after = await listObjects(engine.plane)

  const named = (kind: string, ...names: string[]) => names.map(name => `${kind} more/${name}`)
  const mounting = (kind: string) => ["nested", "top"].map(it => `${kind} ${it}/${it}-${kind.toLowerCase()}`)
  const readers = ["env-from", "get-value", "variable", "variable-and-mount"]
  const jobs = [...named("Job", ...readers), ...mounting("Job")]
  expect(lost(before, after)).toEqual([...jobs, "Secret more/credentials", ...mounting("Secret")])
  expect(rolled(before, after)).toEqual(
    [
      ...jobs,
      ...named("Deployment", ...readers),
      ...mounting("Deployment"),
      ...["StatefulSet", "DaemonSet", "CronJob"].flatMap(kind => [
        ...named(kind, "variable"),
        ...mounting(kind),
      ]),
    ].sort(),
  )
})

test("the upgrade notes name all that is updated, and say to upgrade on its own", () => {
  const notes = fs.readFileSync(inRoot("docs/upgrading.md"), "utf8")
  expect(Object.entries(UPDATED).filter(([, words]) => !notes.includes(words))).toEqual([])
  // The engine judges a new Secret or authority by the old state, and would replace what depends on it.
  expect(notes).toContain("on its own")
})
