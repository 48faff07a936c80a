// A first preview must list every object whose name is known, however little the provider says.
import * as pulumi from "@pulumi/pulumi"
import { afterEach, describe, expect, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { renderShop } from "../../scripts/examples.mjs"
import { KUBECONFIG, makeCluster } from "../support.ts"

const cluster = makeCluster()
const container = { image: "a", port: { containerPort: 80 } }
const listing = ({ manifests }) =>
  manifests.map(({ kind, metadata }) => `${kind} ${metadata.namespace}/${metadata.name}`).sort()
const ofKind = ({ manifests }, kind: string) => manifests.filter(it => it.kind === kind)

/** `value`, as another resource would output it: unknown in a preview. */
const later = value => pulumi.output(pulumi.runtime.isDryRun() ? pulumi.unknown : value)

function twoTiers(inCluster) {
  const namespace = k8s.Namespace.create("app", { cluster: inCluster })
  const db = k8s.Deployment.create("db", { namespace, container, service: {} })
  const web = k8s.Deployment.create("web", {
    namespace,
    container: { ...container, allowedEndpoints: db.service.endpoints },
  })
  const scope = new k8s.ClusterAccessScope("ci", { namespace, resources: [web], extraNamespaces: ["other"] })
  k8s.NetworkPolicy.isolateNamespace(namespace)
  return {
    entity: db.entity,
    endpoints: db.service.endpoints,
    scoped: scope.cluster,
    account: scope.serviceAccountName,
  }
}

afterEach(() => vi.restoreAllMocks())

describe.each(["dry-run", "echo", "empty"])("when the provider's answer is %s", preview => {
  test("the example lists what an update creates", async () => {
    const [planned, done] = [await renderShop({ preview }), await renderShop()]
    expect(planned.urns.toSorted()).toEqual(done.urns.toSorted())
    expect(listing(planned)).toEqual(listing(done))
    expect(ofKind(planned, "NetworkPolicy")).toEqual(expect.arrayContaining(ofKind(done, "NetworkPolicy")))
    expect(ofKind(planned, "ClusterRole")).toEqual(expect.arrayContaining(ofKind(done, "ClusterRole")))
  })

  test("of a workload that mounts a new object, only the hash of its uid is unknown", async () => {
    const [planned, done] = [await renderShop({ preview }), await renderShop()]
    const [early, late] = [planned, done].map(it => ofKind(it, "StatefulSet")[0].spec.template)
    expect(early.spec).toEqual(late.spec)
    expect(early.metadata.annotations).toEqual({ "highstate.io/dependency-hash-unknown": "[unknown]" })
  })

  test("what the server fills in is unknown, and what depends on it is still listed", async () => {
    const [planned, done] = [
      await render(() => twoTiers(cluster), { preview }),
      await render(() => twoTiers(cluster)),
    ]
    const { unknown } = pulumi
    expect(planned.result).toEqual({ entity: unknown, endpoints: unknown, scoped: unknown, account: "ci" })
    expect(listing(planned)).toEqual(listing(done))
    expect(ofKind(planned, "Deployment")).toEqual(expect.arrayContaining(ofKind(done, "Deployment")))
  })

  test("a cluster whose kubeconfig is unknown has all its objects, given a name and an id", async () => {
    const program = () =>
      twoTiers(k8s.clusterFromKubeconfig({ kubeconfig: later(KUBECONFIG), name: "new", id: "1" }))
    const [planned, done] = [await render(program, { preview }), await render(program)]
    expect(planned.urns.toSorted()).toEqual(done.urns.toSorted())
    expect(listing(planned)).toEqual(listing(done))
  })

  test("a cluster whose name is unknown has none, with a warning, and nothing hangs", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
    const { manifests, result } = await render(
      async () => {
        const unnamed = k8s.clusterFromKubeconfig({ kubeconfig: later(KUBECONFIG) })
        const { entity } = twoTiers(unnamed)
        await k8s.getProviderAsync(unnamed)
        await k8s.NetworkPolicy.allowEgressToBestEndpoint(
          await k8s.Namespace.forResourceAsync(entity, unnamed),
          later([]),
        )
        return (await k8s.Deployment.forAsync(entity, unnamed)).metadata
      },
      { preview },
    )
    expect([manifests, result]).toEqual([[], pulumi.unknown])
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/leaves out.*Namespace "app".*Deployment "db"/)]])
  })

  test("an unknown label hides no name from what refers to the object", async () => {
    const rendered = await render(
      () => {
        const namespace = k8s.Namespace.create("app", { cluster, metadata: { labels: { a: later("b") } } })
        k8s.ConfigMap.create("settings", { namespace })
      },
      { preview },
    )
    expect(listing(rendered)).toContain("ConfigMap app/settings")
  })

  test("a Certificate's Secret is not read before it exists", async () => {
    const program = () =>
      k8s.Certificate.create("web", {
        namespace: k8s.Namespace.create("app", { cluster }),
        secretName: "tls",
      }).secret.apply(it => it.data)
    expect((await render(program, { preview })).result).toBe(pulumi.unknown)
  })
})

test("a preview mode that does not exist is refused", async () => {
  await expect(render(() => {}, { preview: true })).rejects.toThrow(
    "preview: expected one of dry-run, echo, empty",
  )
})

test("a preview of objects that exist knows what the server filled in", async () => {
  const done = await render(() => twoTiers(cluster))
  const planned = await render(() => twoTiers(cluster), { preview: "dry-run", existing: done.objects })
  expect(planned.result).toEqual(done.result)
})
