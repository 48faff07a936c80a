// The five kinds on a real API server.
import { afterAll, beforeAll, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { deployTo, objectFrom } from "./deploy.ts"

const { Deployment, StatefulSet, DaemonSet, Job, CronJob } = k8s
const classes = { Deployment, StatefulSet, DaemonSet, Job, CronJob }
const KINDS = Object.keys(classes)

let plane: ControlPlane

beforeAll(async () => {
  plane = await startControlPlane()
})

afterAll(() => plane?.stop())

/** Runs a program in the namespace `default`, against the server. */
async function deploy(program) {
  const cluster = k8s.clusterFromKubeconfig({ kubeconfig: plane.kubeconfig })
  const inNamespace = () => program(k8s.Namespace.get("default", { name: "default", cluster }))
  return (await render(inNamespace, { respond: deployTo(plane) })).result
}

const read = (kind: string, name: string) =>
  objectFrom(plane, ["get", kind, name, "-n", "default", "--show-managed-fields"])
const templateOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template

test.each(KINDS)("a %s is created, with every convenience of a container", async kind => {
  const name = `made-${kind.toLowerCase()}`
  const entity = await deploy(namespace => {
    const secret = k8s.Secret.create(`${name}.example.com`, { namespace, stringData: { key: "value" } })
    const bundle = new k8s.ScriptBundle(`${name}-scripts`, {
      namespace,
      distribution: "alpine",
      environment: { files: { "main.sh": "" } },
    })
    const container = {
      image: "a",
      ports: [{ containerPort: 53 }, { containerPort: 53, protocol: "UDP" }, { containerPort: 53 }],
      environment: { EMPTY: "", ZERO: 0, KEY: { secret, key: "key" } },
      environmentSource: secret,
      volumeMount: { volume: secret, mountPath: "/secret" },
      enableTun: true,
      allowedEndpoints: ["udp://192.0.2.1:53"],
    }
    const initContainer = k8s.createScriptContainer({ bundle, main: "main.sh" })
    const args = { namespace, container, initContainer, service: {}, terminal: { shell: "sh" } }
    return classes[kind].create(name, { ...args, ...(kind === "CronJob" && { schedule: "@daily" }) }).entity
  })

  const object = await read(kind, name)
  expect(entity.$meta.identity).toBe(object.metadata.uid)
  expect(templateOf(object).spec.volumes).toHaveLength(3)
  expect(templateOf(object).metadata.labels).toMatchObject(
    (await read("NetworkPolicy", name)).spec.podSelector.matchLabels,
  )
  expect(entity.service?.endpoints.length).toBe(kind.endsWith("Job") ? undefined : 4)
})

test("a StatefulSet's claims are the ones that its controller makes", async () => {
  const volumeClaimTemplates = [
    {
      metadata: { name: "data" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    },
  ]
  const args = {
    name: "pg",
    replicas: 2,
    ordinals: { start: 5 },
    podManagementPolicy: "Parallel",
    container: { image: "a" },
    volumeClaimTemplates,
  }
  const names = await deploy(namespace =>
    k8s.StatefulSet.create("db", { namespace, ...args }).persistentVolumeClaims.apply(claims =>
      claims.map(claim => claim.metadata.name),
    ),
  )
  expect(names).toEqual(["data-pg-5", "data-pg-6"])
})

/** Creates a workload as another field manager. */
async function createTheirs(kind: string, name: string) {
  const labels = { app: name }
  const pod = {
    containers: [{ name: "main", image: "theirs:1", env: [{ name: "THEIRS", value: "1" }] }],
    volumes: [{ name: "cache", emptyDir: {} }],
  }
  const running = {
    selector: { matchLabels: labels },
    minReadySeconds: 3,
    template: { metadata: { labels }, spec: pod },
  }
  const job = {
    suspend: true,
    template: { metadata: { labels }, spec: { ...pod, restartPolicy: "OnFailure" } },
  }
  const spec = { Job: job, CronJob: { schedule: "@daily", jobTemplate: { spec: job } } }[kind] ?? running
  const manifest = {
    apiVersion: kind.endsWith("Job") ? "batch/v1" : "apps/v1",
    kind,
    metadata: { name, namespace: "default" },
    spec,
  }
  return objectFrom(plane, ["apply", "--server-side", "--field-manager=other", "-f", "-"], manifest)
}

// A Job's pod template is immutable.
test.each(KINDS.filter(kind => kind !== "Job"))(
  "a patch of another manager's %s changes only what it names",
  async kind => {
    const name = `theirs-${kind.toLowerCase()}`
    const before = await createTheirs(kind, name)
    const seen = await deploy(
      namespace =>
        classes[kind].patch("side", { name, namespace, container: { image: "side:1" } }).podTemplate,
    )
    const after = await read(kind, name)
    expect(seen.spec.containers.map(container => container.name)).toEqual(["side"])
    expect(after.metadata.managedFields.map(({ manager }) => manager)).toEqual(
      expect.arrayContaining(["other", "pulumi"]),
    )

    // Take back what a patch names: its container, and the two fields that every patch sends.
    const { metadata, spec } = templateOf(after)
    expect(spec.containers.map(container => container.name).sort()).toEqual(["main", "side"])
    expect([Object.keys(metadata.annotations), spec.automountServiceAccountToken]).toEqual([
      [expect.stringContaining("dependency-hash")],
      false,
    ])
    spec.containers = spec.containers.filter(container => container.name !== "side")
    metadata.annotations = spec.automountServiceAccountToken = undefined
    expect(after.spec).toEqual(before.spec)
  },
)

test("a patch of another manager's Job must clear what it would add to the immutable pod template", async () => {
  const before = await createTheirs("Job", "theirs-job")
  const patch = more =>
    deploy(namespace => Job.patch("side", { name: "theirs-job", namespace, parallelism: 2, ...more }).spec)
  await expect(patch({})).rejects.toThrow(/immutable/)

  await patch({ template: { metadata: { annotations: null }, spec: { automountServiceAccountToken: null } } })
  expect((await read("Job", "theirs-job")).spec).toEqual({ ...before.spec, parallelism: 2 })
})
