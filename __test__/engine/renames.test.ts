// Renames, parents and environments, for all that a component makes besides its main object.
import * as pulumi from "@pulumi/pulumi"
import { Stack } from "@pulumi/pulumi/automation"
import { beforeAll, expect, onTestFinished, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { applyMinimalCrds } from "./crds.ts"
import { added, listObjects, lost, rolled } from "./objects.ts"
import { startRelay } from "./relay.ts"
import { deploy, observe, skipAwait, useEngine } from "./stack.ts"

const engine = useEngine()
beforeAll(() => applyMinimalCrds(engine.plane))

const container = { image: "example.com/app:1", port: { containerPort: 80 } }
const admin = (more = {}) => k8s.clusterFromKubeconfig({ path: engine.kubeconfig, ...more })

/** Something of every sort that is named after its component. `as` gives a name and the options for it. */
function application(home: string, as: (name: string) => [string, pulumi.ComponentResourceOptions]) {
  const make = (create, name: string, args: object) => {
    const [own, opts] = as(name)
    return create(own, args, opts)
  }
  const construct = Class => (name, args, opts) => new Class(name, args, opts)
  const cluster = admin()
  const namespace = make(k8s.Namespace.create, home, { cluster })
  const secret = make(k8s.Secret.create, "token", { namespace, stringData: { token: "made-up" } })
  const volume = make(k8s.PersistentVolumeClaim.create, "data", { namespace, metadata: skipAwait })
  const bundle = make(construct(k8s.ScriptBundle), "scripts", {
    namespace,
    distribution: "alpine",
    environment: { files: { "run.sh": "true" } },
  })
  const accessPoint = k8s.accessPoint({ cluster, gatewayClassName: "test" })
  const web = make(k8s.Deployment.create, "web", {
    namespace,
    container: { ...container, environment: { TOKEN: { secret, key: "token" } } },
    service: { metadata: skipAwait },
    networkPolicy: { ingressRule: { fromAll: true } },
    route: { type: "http", accessPoint, fqdn: `${home}.example.com`, path: "/" },
  })
  make(k8s.StatefulSet.create, "store", {
    namespace,
    container: { ...container, volumeMount: { volume, mountPath: "/data" } },
    service: { metadata: skipAwait },
  })
  make(k8s.Job.create, "migrate", {
    namespace,
    metadata: skipAwait,
    container: k8s.createScriptContainer({ bundle, main: "run.sh" }),
  })
  make(construct(k8s.ClusterAccessScope), "reader", { namespace, preset: "read-only" })
  const cilium = admin({ networkPolicyImplRef: { package: "@highstate/cilium", data: {} } })
  const guard = { namespace: namespace.metadata.name, cluster: cilium, ingressRule: { fromWorkload: web } }
  make(construct(k8s.NetworkPolicy), "guard", guard)
}

test("new names and a new parent keep every object and pod, and so does dropping the aliases", async () => {
  let as = (name: string) => [name, {}]
  let parentOf = () => undefined
  const stack = await engine.stack("moves", () => {
    const parent = parentOf()
    application("moves", name => as(name, parent))
  })
  await deploy(stack)
  const before = await listObjects(engine.plane)

  const shop = (type: string, opts?) => () => new pulumi.ComponentResource(type, "shop", {}, opts)
  const changes = [
    [parentOf, name => [`new-${name}`, { aliases: [{ name }] }]],
    [parentOf, name => [`new-${name}`, {}]],
    [
      shop("test:index:Shop"),
      (name, parent) => [
        `${name}-3`,
        { parent, aliases: [{ name: `new-${name}`, parent: pulumi.rootStackResource }] },
      ],
    ],
    [
      shop("test:index:Store", { aliases: [{ type: "test:index:Shop" }] }),
      (name, parent) => [`${name}-3`, { parent }],
    ],
    [shop("test:index:Store"), (name, parent) => [`${name}-3`, { parent }]],
  ]
  for (const [index, change] of changes.entries()) {
    ;[parentOf, as] = change
    const { steps } = await observe(stack, "preview")
    expect(
      steps.filter(
        ({ op, urn }) => op !== "update" && !urn.includes(":KeptNames::") && !urn.endsWith("::shop"),
      ),
      `change ${index}`,
    ).toEqual([])
    await stack.up()
    const after = await listObjects(engine.plane)
    expect([lost(before, after), added(before, after), rolled(before, after)], `change ${index}`).toEqual([
      [],
      [],
      [],
    ])
  }
  expect((await observe(stack, "preview")).steps).toEqual([])
})

test("a second environment joins one at the top, and a third, with all the same names", async () => {
  let environments = { first: undefined }
  const stack = await engine.stack("environments", () => {
    for (const [home, type] of Object.entries(environments)) {
      const parent = type && new pulumi.ComponentResource(type, home)
      application(home, name => [name, { parent }])
    }
  })
  await stack.up()
  const before = await listObjects(engine.plane)

  environments = { second: "test:index:Second", first: undefined, third: "test:index:Third" }
  await deploy(stack)
  expect(lost(before, await listObjects(engine.plane))).toEqual([])
  const contents = async (home: string) =>
    [...(await listObjects(engine.plane, home)).keys()].map(key => key.replaceAll(home, "")).sort()
  expect([await contents("second"), await contents("third")]).toEqual(Array(2).fill(await contents("first")))
})

test("a targeted component brings all that stands beside it", async () => {
  let isWhole = false
  const stack = await engine.stack("targets", () => {
    const namespace = k8s.Namespace.create("targets", { cluster: admin() })
    if (!isWhole) return
    k8s.Deployment.create(
      "web",
      { namespace, container, service: { metadata: skipAwait } },
      { dependsOn: [namespace] },
    )
    new k8s.ClusterAccessScope("reader", { namespace })
    k8s.ConfigMap.create("later", { namespace })
  })
  await stack.up()
  const before = await listObjects(engine.plane, "targets")

  isWhole = true
  const target = ["Deployment::web", "ClusterAccessScope::reader"].map(
    it => `urn:pulumi:test::targets::highstate:k8s:${it}`,
  )
  await stack.up({ target, targetDependents: true })
  const kinds = added(before, await listObjects(engine.plane, "targets")).map(key => key.split(" ")[0])
  expect(kinds).toEqual(["Deployment", "RoleBinding", "Secret", "Service", "ServiceAccount"])
})

test("kept names outlast an outage and a rename of the stack, and a new resource cannot take one", async () => {
  const [silent, answering] = [await startRelay(engine.plane), await startRelay(engine.plane)]
  onTestFinished(answering.stop)
  let as = (name: string) => [name, {}]
  let more = (_namespace: k8s.Namespace) => {}
  const options = { kubeconfig: silent.kubeconfig }
  const stack = await engine.stack("kept", () => {
    const cluster = k8s.clusterFromKubeconfig({ ...options, metadata: { "k8s.uid": "declared" } })
    const namespace = k8s.Namespace.create("kept", { cluster, hardening: { noPortForwardAccount: true } })
    const create = (Kind, [name, opts], args = {}) =>
      Kind.create(name, { namespace, metadata: skipAwait, ...args }, opts)
    create(k8s.PersistentVolumeClaim, as("data"))
    create(k8s.Deployment, as("web"), { container })
    more(namespace)
  })
  await stack.up()
  const before = await listObjects(engine.plane, "kept")
  as = name => [`new-${name}`, { aliases: [{ name }] }]
  await stack.up()

  as = name => [`new-${name}`, {}]
  silent.stop()
  await expect(stack.up()).rejects.toThrow("update when the cluster answers")
  options.kubeconfig = answering.kubeconfig
  await stack.up()

  await stack.rename({ stackName: "renamed" })
  const renamed = await Stack.select("renamed", stack.workspace)
  await renamed.up()
  expect((await observe(renamed, "preview")).steps).toEqual([])

  more = namespace => void k8s.PersistentVolumeClaim.create("data", { namespace, metadata: skipAwait })
  await expect(renamed.up()).rejects.toThrow("still has the object")
  const after = await listObjects(engine.plane, "kept")
  expect([lost(before, after), rolled(before, after)]).toEqual([[], []])
})
