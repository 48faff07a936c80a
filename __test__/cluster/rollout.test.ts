// `waitUntilReady` against `kubectl rollout status`, on seeded statuses that a real API server has accepted.
import { afterAll, beforeAll, expect, test } from "vitest"
import { waitUntilReady } from "../../index.js"
import { chance } from "../connectivity/random-cluster.ts"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"

const SAMPLES = 40
const LONG = 600_000
let plane: ControlPlane

beforeAll(async () => {
  // The tests write the statuses, and no controller may correct them.
  plane = await startControlPlane(["-statefulset"])
})
afterAll(() => plane?.stop())

type Chance = ReturnType<typeof chance>

/** Counts that are mostly those of a finished rollout, so that each rule is at times the only one that is broken. */
function counts({ below, one }: Chance) {
  const wanted = below(4)
  const fewer = (count: number) => Math.max(0, count - one([0, 0, 0, 1]))
  const replicas = fewer(wanted) + one([0, 0, 0, 1])
  const readyReplicas = fewer(replicas)
  const pods = {
    replicas,
    readyReplicas,
    updatedReplicas: fewer(replicas),
    availableReplicas: fewer(readyReplicas),
  }
  return { wanted, pods }
}

const WORKLOADS = {
  Deployment(random: Chance) {
    const { wanted, pods } = counts(random)
    const [status, reason] = random.one([
      ["True", "NewReplicaSetAvailable"],
      ["True", "ReplicaSetUpdated"],
      ["Unknown", "DeploymentPaused"],
      ["False", "ReplicaSetCreateError"],
      ["False", "ProgressDeadlineExceeded"],
    ])
    const available = { type: "Available", status: random.one(["True", "False"]) }
    const conditions = random.maybe(() => [{ type: "Progressing", status, reason }, available])
    return { spec: { replicas: wanted }, status: { ...pods, conditions } }
  },
  StatefulSet(random: Chance) {
    const { wanted, pods } = counts(random)
    const rollingUpdate = random.maybe(() => ({ partition: random.one([0, 0, 1, 5]) }))
    return {
      spec: { replicas: wanted, updateStrategy: { type: "RollingUpdate", rollingUpdate } },
      status: { ...pods, currentRevision: "a", updateRevision: random.one(["a", "b"]) },
    }
  },
  DaemonSet(random: Chance) {
    const { wanted, pods } = counts(random)
    const status = {
      desiredNumberScheduled: wanted,
      currentNumberScheduled: pods.replicas,
      updatedNumberScheduled: pods.updatedReplicas,
      numberReady: pods.readyReplicas,
      numberAvailable: pods.availableReplicas,
    }
    return { spec: {}, status }
  },
}

/** Stores a workload at its second generation, and gives it with kubectl's verdict. */
async function sample(kind: string, seed: number) {
  const random = chance(Math.imul(seed + 1, 2654435761))
  const { spec, status } = WORKLOADS[kind](random)
  const [name, labels] = [`sample-${seed}`, { app: "web" }]
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } }
  const url = `/apis/apps/v1/namespaces/default/${kind.toLowerCase()}s`
  await plane.request("POST", url, {
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  })
  await plane.request("PATCH", `${url}/${name}`, { spec: { minReadySeconds: 1 } })
  const observedGeneration = random.one([0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2])
  const object = await plane.request("PATCH", `${url}/${name}/status`, {
    status: { ...status, observedGeneration },
  })

  const said = await plane.kubectl(["rollout", "status", `${kind}/${name}`, "-n", "default", "--watch=false"])
  if (said.status !== 0) expect(said.stderr).toContain("exceeded its progress deadline")
  return {
    name,
    object,
    verdict: said.status !== 0 ? "failed" : /^waiting/i.test(said.stdout) ? "waiting" : "done",
  }
}

const wait = (samples, timeoutSeconds = 300) =>
  waitUntilReady(
    { kubeconfig: plane.kubeconfig },
    samples.map(it => it.object),
    { timeoutSeconds },
  )

/** The names in a wait's timeout. A wait that was too short for the server's first answer has none. */
async function stillAwaited(samples, seconds = 1): Promise<string[]> {
  const message = await wait(samples, seconds).then(
    () => "ready",
    error => error.message,
  )
  if (message.includes("no complete answer")) return stillAwaited(samples, seconds * 2)
  return message.match(/sample-\d+/g) ?? []
}

test.each(Object.keys(WORKLOADS))(
  "a wait for a %s ends, lasts or fails as kubectl's does",
  { timeout: LONG },
  async kind => {
    const samples = []
    for (let seed = 0; seed < SAMPLES; seed++) samples.push(await sample(kind, seed))
    const [done, waiting, failed] = ["done", "waiting", "failed"].map(verdict =>
      samples.filter(it => it.verdict === verdict),
    )
    expect(Math.min(done.length, waiting.length)).toBeGreaterThanOrEqual(5)
    expect(failed.length > 0).toBe(kind === "Deployment")

    expect(await stillAwaited([...done, ...waiting])).toEqual(waiting.map(it => it.name))
    await wait(done)
    for (const one of failed)
      await expect(wait([...waiting, one])).rejects.toMatchObject({
        code: "TIMED_OUT",
        message: expect.stringMatching(`^deployment "${one.name}" .*progressDeadlineSeconds`),
      })
  },
)
