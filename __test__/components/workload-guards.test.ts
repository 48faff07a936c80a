// Arguments that would leave a workload's pods unguarded, or a preview wrong.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster, only } from "../support.ts"

const cluster = makeCluster()
const NAME = "app.kubernetes.io/name"
const container = { image: "a", allowedEndpoints: ["tcp://192.0.2.7:5432"] }
const app = () => k8s.Namespace.create("app", { cluster })
const deploy = args => render(() => void k8s.Deployment.create("web", { namespace: app(), ...args }))
const generic = (namespace, args) =>
  k8s.Workload.createOrPatchGeneric("web", {
    namespace,
    defaultType: "Deployment",
    existing: undefined,
    ...args,
  })

test.each([[null], [{ labels: null }], [{ labels: { [NAME]: null } }]])(
  "the template's metadata %j keeps the label that the policy selects",
  async metadata => {
    const made = await render(
      () => void k8s.Job.create("j", { namespace: app(), container, template: { metadata } }),
    )
    expect(only(made, "NetworkPolicy").spec.podSelector.matchLabels).toEqual({ [NAME]: "j" })
    expect(only(made, "Job").spec.template.metadata.labels).toEqual({ [NAME]: "j" })
  },
)

test.each([
  [{ container, networkPolicy: [{ ingressRule: {} }] }, "networkPolicy: expected a plain object"],
  [{ container, networkPolicy: true }, "networkPolicy: expected a plain object"],
  [{ container, networkPolicy: new Map() }, "networkPolicy: expected a plain object"],
  [
    { container, networkPolicy: { egressRule: { toPort: { port: 53, protcol: "UDP" } } } },
    "did you mean protocol",
  ],
  [
    { container, networkPolicy: { egressRule: { toPort: { port: 1, endPort: 9 } } } },
    'unknown key "endPort"',
  ],
  [{ container: [container] }, "container: expected an object"],
  [{ container: { image: "a", allowedEndpoint: "db:1" } }, "did you mean allowedEndpoints"],
  [
    { template: { spec: { containers: [{ name: "a", ...container }] } } },
    "allowedEndpoints has no effect here",
  ],
  [
    { container: { environment: { A: { secret: undefined, key: "k" } } } },
    "environment.A: expected a secret or",
  ],
  [{ container: { volumeMount: { volume: undefined, mountPath: "/" } } }, "volumeMount: expected a volume"],
])("refuses %j", (args, message) => expect(deploy(args)).rejects.toThrow(message))

test("a Service's ports have distinct names, even if one has another's default", async () => {
  const ports = [{ name: "tcp-81", containerPort: 80 }, { containerPort: 81 }]
  const made = await deploy({ container: { image: "a", ports }, service: {} })
  expect(only(made, "Service").spec.ports.map(port => port.name)).toEqual(["tcp-80", "tcp-81"])
})

test("the labels of a program's own kind are plain text unless its template may override them", async () => {
  const { result } = await render(() => {
    const args = { namespace: app(), container: { image: "a" }, template: { spec: { hostNetwork: true } } }
    return typeof k8s.getWorkloadComponents("web", args, () => args.namespace, undefined).labels[NAME]
  })
  expect(result).toBe("string")
})

describe("createOrPatchGeneric", () => {
  const preview = args => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    const program = () => {
      const namespace = app()
      return void generic(namespace, args(namespace.entity.apply(() => ({}))))
    }
    return render(program, { preview: "empty" }).then(made => ({ made, warnings: warn.mock.calls.join() }))
  }

  test("a preview that does not know the kind's entry, or its policy, says what it leaves out", async () => {
    expect((await preview(unknown => ({ container, deployment: unknown }))).warnings).toContain(
      'Workload "web"',
    )
    const { warnings } = await preview(unknown => ({ container, deployment: { networkPolicy: unknown } }))
    expect(warnings).toContain('the policy of Deployment "web"')
  })

  test("what is merged over an unknown is unknown", async () => {
    const { made } = await preview(unknown => ({
      container: unknown,
      deployment: { container: { args: ["x"] } },
    }))
    expect(only(made, "Deployment").spec?.template).toBeUndefined()
    expect(only(made, "NetworkPolicy")).toBeDefined()
  })

  test("a Map is refused, as by a kind's own create", () =>
    expect(render(() => generic(app(), { networkPolicy: { ingressRule: new Map() } }))).rejects.toThrow(
      "ingressRule: expected plain data",
    ))

  test("a resource that is a secret keeps the spec secret", async () => {
    const { result } = await render(() => {
      const namespace = app()
      const volume = pulumi.secret(k8s.ConfigMap.create("files", { namespace }))
      return generic(namespace, { container: { image: "a", volume } }).apply(it => pulumi.isSecret(it.spec))
    })
    expect(result).toBe(true)
  })
})

test("a workload that is undefined does not open its rule's port to anyone", async () => {
  const networkPolicy = { ingressRule: { fromWorkload: undefined, toPort: { port: 80 } } }
  await expect(deploy({ container, networkPolicy })).rejects.toThrow(/fromWorkload is undefined/)
})
