// Every ordinary change to every kind. The measure is a twin of plain @pulumi/kubernetes that goes through the same.
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import { startControlPlane } from "../cluster/control-plane.ts"
import { applyMinimalCrds } from "./crds.ts"
import { withContext, withNewToken, withSecondAuthority, withServer } from "./kubeconfigs.ts"
import type { Stage } from "./matrix.ts"
import { CELLS, ours, twin } from "./matrix.ts"
import type { Objects } from "./objects.ts"
import { added, listObjects, lost, podTemplate, rolled } from "./objects.ts"
import { startRelay } from "./relay.ts"
import { observe, useEngine } from "./stack.ts"

vi.setConfig({ testTimeout: 900_000, hookTimeout: 900_000 })

const PROGRAMS = { twin, ours }
const SIDES = Object.keys(PROGRAMS)

const engine = useEngine()
const stacks = {}
let relay: Awaited<ReturnType<typeof startRelay>>
let kubeconfig: string
let stage: Stage = "first"

/** A side's objects, under keys that are the same on both sides. */
async function objectsOf(side: string, plane = engine.plane): Promise<Objects> {
  const own = [...(await listObjects(plane))].filter(([key]) => key.includes(side))
  const withoutAutoName = (key: string) => key.replace(/^((?:Secret|ConfigMap) .*)-[0-9a-f]{8}$/, "$1")
  return new Map(own.map(([key, object]) => [withoutAutoName(key).replaceAll(side, "side"), object]))
}

/** Updates both stacks. Gives each side's objects, what happened to them, and the steps of a further preview. */
async function update() {
  const results = {}
  for (const side of SIDES) {
    const before = await objectsOf(side)
    await stacks[side].up()
    const after = await objectsOf(side)
    const effect = { lost: lost(before, after), added: added(before, after), rolled: rolled(before, after) }
    results[side] = { before, after, effect, pending: (await observe(stacks[side], "preview")).steps }
  }
  return results
}

async function expectNoEffect() {
  const results = await update()
  for (const side of SIDES) {
    const { effect, pending } = results[side]
    expect({ ...effect, pending }, side).toEqual({ lost: [], added: [], rolled: [], pending: [] })
  }
}

/** Every field that the matrix changes. */
function factsOf({ metadata, spec = {}, data }) {
  const container = podTemplate({ spec })?.spec.containers[0]
  return {
    tier: metadata.labels?.tier,
    data,
    dnsNames: spec.dnsNames,
    image: container?.image,
    mode: container?.env.find(({ name }) => name === "MODE").value,
    ports: (container?.ports ?? spec.ports ?? spec.listeners)?.map(it => it.containerPort ?? it.port),
    replicas: spec.replicas ?? (spec.jobTemplate?.spec ?? spec).parallelism,
  }
}

beforeAll(async () => {
  await applyMinimalCrds(engine.plane)
  relay = await startRelay(engine.plane)
  kubeconfig = relay.kubeconfig
  for (const side of SIDES) {
    stacks[side] = await engine.stack(side, () => PROGRAMS[side](kubeconfig, stage))
    // Writing hundreds of resources after every step would take most of the time.
    stacks[side].workspace.envVars.PULUMI_SKIP_CHECKPOINTS = "true"
    await stacks[side].up()
  }
})

afterAll(() => relay?.stop())

describe("a change in the program", () => {
  let results: Awaited<ReturnType<typeof update>>

  beforeAll(async () => {
    stage = "changed"
    results = await update()
  })

  test.each(CELLS)("$name", ({ kind, name, change, rolls }) => {
    const { twin, ours } = results
    const inCell = (keys: Iterable<string>) => [...keys].filter(key => key.endsWith(`side-${name}`))
    const main = kind === "Namespace" ? `Namespace side-${name}` : `${kind} side/side-${name}`
    const keys = inCell(twin.before.keys())
    expect(keys).toContain(main)
    expect(inCell(ours.before.keys())).toEqual(expect.arrayContaining(keys))

    // The provider replaces a Secret or a ConfigMap for new data, and a Job for any change to its spec.
    const hasNewPods = rolls || (kind === "Job" && change === "replicas")
    const isReplaced = kind === "Job" ? hasNewPods : change === "value" && kind !== "Certificate"
    expect(inCell(twin.effect.lost)).toEqual(isReplaced ? [main] : [])
    expect(inCell(ours.effect.lost).filter(key => !twin.effect.lost.includes(key))).toEqual([])

    for (const { effect } of [twin, ours]) expect(inCell(effect.rolled)).toEqual(hasNewPods ? [main] : [])
    for (const key of keys) expect(factsOf(ours.after.get(key)), key).toEqual(factsOf(twin.after.get(key)))
  })

  test("no object is added, and none is lost that the twin lacks", () => {
    const { twin, ours } = results
    expect(ours.effect.added).toEqual([])
    expect(ours.effect.lost.filter(key => !twin.before.has(key))).toEqual([])
  })

  test("each Service and policy still selects its workload's pods, and no others", () => {
    const objects = [...results.ours.after.values()]
    const workloads = objects.filter(podTemplate)
    const selecting = workloads.flatMap(({ metadata: { name } }) =>
      ["Service", "NetworkPolicy"].flatMap(
        kind => results.ours.after.get(`${kind} side/${name.replace("ours", "side")}`) ?? [],
      ),
    )
    expect(selecting.length).toBeGreaterThan(workloads.length)
    for (const { metadata, spec } of selecting) {
      const selector = Object.entries(spec.selector ?? spec.podSelector.matchLabels)
      const selected = workloads.filter(workload =>
        selector.every(([key, value]) => podTemplate(workload).metadata.labels[key] === value),
      )
      expect(selected.map(it => it.metadata.name)).toEqual([metadata.name])
    }
  })

  test.each(SIDES)("a further preview is empty: %s", side => {
    expect(results[side].pending).toEqual([])
  })
})

test("taking the aliases out again touches no object", async () => {
  stage = "tidied"
  await expectNoEffect()
})

describe("a change in the kubeconfig", () => {
  async function moved() {
    const old = relay
    relay = await startRelay(engine.plane)
    old.stop()
    return withServer(kubeconfig, relay.server)
  }

  test.each([
    ["token", () => withNewToken(kubeconfig, engine.plane)],
    ["context", () => withContext(kubeconfig, "renamed")],
    ["URL", moved],
    ["authority", () => withSecondAuthority(kubeconfig)],
  ])("a new %s touches no object", async (_, change) => {
    kubeconfig = await change()
    await expectNoEffect()
  })

  test("another cluster gets every object", async () => {
    const other = await startControlPlane()
    onTestFinished(() => other.stop())
    await applyMinimalCrds(other)
    const here = await objectsOf("ours")
    expect(here.size).toBeGreaterThan(CELLS.length)

    kubeconfig = withContext(other.kubeconfig, "renamed")
    await stacks.ours.up()
    // A renamed component's object has no older name to keep there.
    const there = [...(await objectsOf("ours", other)).keys()].map(key => key.replaceAll("-anew", ""))
    expect(there.sort()).toEqual([...here.keys()].sort())
    expect((await observe(stacks.ours, "preview")).steps).toEqual([])
  })
})
