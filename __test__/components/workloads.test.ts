// What the compatibility cases do not hold of workloads.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster, only } from "../support.ts"

const { Deployment, StatefulSet, DaemonSet, Job, CronJob } = k8s
const classes = { Deployment, StatefulSet, DaemonSet, Job, CronJob }
const KINDS = Object.keys(classes)
const cluster = makeCluster()
const container = { image: "a", port: { containerPort: 80 } }
const volumeClaimTemplates = [{ metadata: { name: "data" } }]
const app = () => k8s.Namespace.create("app", { cluster })

test.each(KINDS)("%s: each static registers under its own type", async kind => {
  const made = await render(() => classes[kind].create("web", { namespace: app(), container }).entity)
  const { urns, result } = await render(
    async () => {
      const [Kind, existing] = [classes[kind], made.result]
      const args = { namespace: k8s.Namespace.forResource(existing, cluster), container }
      const components = [
        Kind.patch("patch", { ...args, name: "web" }),
        Kind.createOrPatch("either", { ...args, existing }),
        k8s.Workload.createOrPatchGeneric("generic", { ...args, existing, defaultType: "Job" }),
        Kind.get("get", { ...args, name: "web" }),
        await Kind.createOrGet("unused", { ...args, existing }),
      ]
      return components.map(component => component.entity)
    },
    { existing: made.objects },
  )
  const typeOf = (name: string) => urns.find(urn => urn.endsWith(`::${name}`)).split("::")[2]
  expect(["patch", "either", "generic"].map(typeOf)).toEqual(Array(3).fill(`highstate:k8s:${kind}Patch`))
  expect(["get", `main.app.web.${cluster.id}`].map(typeOf)).toEqual(
    Array(2).fill(`highstate:k8s:External${kind}`),
  )
  expect(result.map(entity => entity.$meta)).toEqual(Array(5).fill(made.result.$meta))
})

describe.each(["dry-run", "echo", "empty"])("a preview whose answer is %s", preview => {
  test("lists every kind, generic or not, and claims that are yet to be made", async () => {
    const program = () => {
      const namespace = app()
      const volume = k8s.ConfigMap.create("settings", { namespace })
      const { service } = k8s.StatefulSet.create("db", {
        namespace,
        container: { ...container, volumeMount: { volume, mountPath: "/" } },
        replicas: 2,
        volumeClaimTemplates,
      })
      return KINDS.map(defaultType => {
        const args = {
          namespace,
          container: { ...container, allowedEndpoints: service.endpoints },
          service: {},
        }
        return k8s.Workload.createOrPatchGeneric(defaultType.toLowerCase(), {
          ...args,
          defaultType,
          existing: undefined,
        }).terminal
      })
    }
    expect((await render(program, { preview })).urns.toSorted()).toEqual(
      (await render(program)).urns.toSorted(),
    )
  })
})

test("a preview of more replicas reads only the claims that are there", async () => {
  const program = (replicas: number) => () =>
    k8s.StatefulSet.create("db", {
      namespace: app(),
      container,
      replicas,
      volumeClaimTemplates,
    }).persistentVolumeClaims.apply(claims => claims.map(claim => claim.metadata.name))
  const { objects } = await render(program(1))
  objects.find(({ kind }) => kind === "StatefulSet").status.replicas = 1
  expect((await render(program(2), { preview: "dry-run", existing: objects })).result).toEqual([
    "data-db-0",
    pulumi.unknown,
  ])
})

test("a secret given to the generic form stays where it was", async () => {
  const { yaml, manifests } = await render(() => {
    const args = { namespace: app(), container, service: {}, existing: undefined, defaultType: "Deployment" }
    k8s.Workload.createOrPatchGeneric("web", {
      ...args,
      deployment: { container: { environment: { A: pulumi.secret("hunter2") } } },
    })
  })
  expect(only({ manifests }, "Deployment").spec.template.spec.containers[0]).toMatchObject({
    image: "a",
    env: [{ value: "hunter2" }],
  })
  expect(yaml).not.toContain("hunter2")
  expect(yaml).toContain("targetPort: 80")
})

test("the mappers give valid names for a resource, also through an Output", async () => {
  const { result } = await render(() => {
    const secret = k8s.Secret.create("example.com", { namespace: app() })
    const mounts = [secret, pulumi.output(secret)].map(volume =>
      k8s.mapVolumeMount({ volume, mountPath: "/" }),
    )
    return [k8s.mapWorkloadVolume(secret), ...mounts]
  })
  const name = "example-com-a379a6f6"
  expect(result).toEqual([
    { name, secret: { secretName: "example.com" } },
    { name, mountPath: "/" },
    { name, mountPath: "/" },
  ])
})

test.each([
  ["an Output", pulumi.secret],
  [
    "the engine's wrapping",
    value => ({ [pulumi.runtime.specialSigKey]: pulumi.runtime.specialSecretSig, value }),
  ],
])(
  "the scheduling transform reaches into a spec that is secret as %s, and keeps it so",
  async (_, conceal) => {
    const transform = k8s.createSchedulingTransform({ nodeSelector: { disk: "ssd" } })
    const { result } = await render(() => {
      const props = { spec: conceal({ template: { spec: { hostname: "h" } } }) }
      const { spec } = transform({ type: "kubernetes:batch/v1:Job", props, opts: {} }).props
      return [spec, pulumi.isSecret(spec)]
    })
    expect(result).toEqual([{ template: { spec: { hostname: "h", nodeSelector: { disk: "ssd" } } } }, true])
  },
)

test("a program's own kind gets a policy, a Service and terminals from the building blocks", async () => {
  class Rollout extends k8s.Workload {
    static kind = "Rollout"

    constructor(name, args) {
      const parts = k8s.getWorkloadServiceComponents(name, args, () => this, undefined)
      const [metadata, namespace] = [k8s.mapMetadata(args, name), pulumi.output(args.namespace)]
      super(
        "test:index:Rollout",
        name,
        args,
        undefined,
        metadata,
        namespace,
        pulumi.output({}),
        parts.containers,
        parts.podTemplate,
        parts.networkPolicy,
        parts.service,
        parts.routes,
      )
    }

    get templateMetadata() {
      return this.podTemplate.metadata
    }

    getTerminalMeta() {
      return pulumi.output({ title: "Own" })
    }
  }
  const template = { metadata: { labels: { "app.kubernetes.io/name": "shop" } } }
  const rendered = await render(
    () =>
      new Rollout("web", { namespace: app(), container, template, service: {}, networkPolicy: {} }).terminals,
  )
  expect(rendered.urns).toContainEqual(expect.stringContaining("test:index:Rollout$k8s:network-policy::web"))
  expect(only(rendered, "Service").spec.selector).toEqual(template.metadata.labels)
  expect(rendered.result.map(({ meta }) => meta.title)).toEqual(["Rollout Logs", "Own"])
})

test("metadata.namespace draws a warning, since the policy does not follow it", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  await render(() => {
    const namespace = app()
    for (const name of ["app", "other"])
      k8s.Deployment.create(name, { namespace, container, metadata: { namespace: name } })
  })
  expect(warn.mock.calls).toEqual([[expect.stringContaining('Deployment "other": metadata.namespace')]])
})
