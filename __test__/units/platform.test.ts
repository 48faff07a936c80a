// Routes and commands inside a Highstate unit, where the platform's own classes make them.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { LOCAL_COMMAND } from "../commands.ts"
import { KUBECONFIG, makeCluster, only } from "../support.ts"
import { becomeUnit, renderProgram } from "./support.ts"

const cluster = makeCluster()
const unknown = () => pulumi.output(pulumi.unknown)
const fqdn = "a.example.com"

describe("a route", () => {
  const implRef = (data: object) => ({ package: "@highstate/k8s", data: { cluster, ...data } })
  const issuer = (zone: string) => ({ zones: [zone], implRef: implRef({ clusterIssuerName: zone }) })
  const namespace = { clusterId: cluster.id, clusterName: cluster.name, metadata: { name: "edge" } }
  const accessPoint = {
    gateway: { implRef: implRef({ className: "edge", namespace }) },
    tlsIssuers: ["ample.com", "example.com", "example.org"].map(issuer),
    dnsProviders: [],
  }
  const http = (more: object) => ({ type: "http", accessPoint, ...more })
  const deploy = route =>
    k8s.Deployment.create("web", {
      namespace: k8s.Namespace.create("app", { cluster }),
      container: { image: "a", port: { containerPort: 8080 } },
      route,
    })
  const run = (route: () => object, options = {}) =>
    renderProgram(async () => ({ urn: deploy(route()).routes.apply(([it]) => it.urn) }), options)

  test.each([
    ["a name", () => ({ fqdn }), [fqdn]],
    ["a name in an Output", () => ({ fqdn: pulumi.output(fqdn) }), [fqdn]],
    ["only fqdns", () => ({ fqdns: [fqdn, "b.example.com"] }), [fqdn, "b.example.com"]],
    ["fqdns beside an empty fqdn", () => ({ fqdn: pulumi.output(undefined), fqdns: [fqdn] }), [fqdn]],
    ["plain: false in an Output", () => ({ fqdn, plain: pulumi.output(false) }), [fqdn]],
    ["insecure: false in a promise", () => ({ fqdn, insecure: Promise.resolve(false) }), [fqdn]],
    ["its type in an Output", () => ({ fqdn, type: pulumi.output("http") }), [fqdn]],
    ["plain: true in an Output", () => ({ fqdn, plain: pulumi.output(true) }), undefined],
    ["insecure: true", () => ({ fqdn, insecure: true }), undefined],
    ["no name", () => ({}), undefined],
    ["no name in an Output", () => ({ fqdn: pulumi.output(undefined), fqdns: pulumi.output([]) }), undefined],
    ["the type tcp", () => ({ fqdn, type: "tcp" }), undefined],
  ])("with %s has the certificate and the URNs that it has outside a unit", async (_, more, dnsNames) => {
    const outside = await run(() => http(more()))
    becomeUnit()
    const inside = await run(() => http(more()))
    expect(inside.inputs["highstate:common:AccessPointRoute::web.0"]).toHaveProperty("type")
    expect(only(inside, "Certificate")?.spec).toEqual(
      dnsNames &&
        expect.objectContaining({ dnsNames, issuerRef: { name: "example.com", kind: "ClusterIssuer" } }),
    )
    expect(inside.only("Gateway").spec).toEqual(outside.only("Gateway").spec)
    expect(inside.urns.toSorted()).toEqual(outside.urns.toSorted())
  })

  test("may have DNS providers, and gives its backend every endpoint", async () => {
    becomeUnit()
    const route = http({ fqdn, accessPoint: { ...accessPoint, dnsProviders: [issuer("example.com")] } })
    const { result } = await render(() => deploy(route).routes.apply(([it]) => it.given().backend))
    expect(result.endpoints.map(it => it.type)).toEqual(["ipv4", "hostname"])
  })

  test("leaves out a member that is undefined, which as an Output would hide the platform's default", async () => {
    becomeUnit()
    const route = http({ clientAuth: undefined, port: undefined, fqdn: undefined })
    const { result } = await render(() => deploy(route).routes.apply(([it]) => Object.keys(it.given())))
    expect(result.toSorted()).toEqual(["accessPoint", "backend", "metadata", "plain", "rules", "type"])
  })

  test.each([
    ["fqdn", () => ({ fqdn: unknown() })],
    ["fqdns", () => ({ fqdns: unknown() })],
    ["plain", () => ({ fqdn, plain: unknown() })],
    ["port", () => ({ fqdn, port: unknown() })],
  ])("keeps its certificate in a preview that does not know %s", async (_, more) => {
    becomeUnit()
    const { urns } = await run(() => http(more()), { preview: "empty" })
    expect(urns).toContainEqual(expect.stringContaining("highstate:common:TlsCertificate::web.0"))
  })

  test("that is plain gets none in a preview that does not know its name", async () => {
    becomeUnit()
    const { urns } = await run(() => http({ fqdn: unknown(), plain: true }), { preview: "empty" })
    expect(urns.filter(urn => /(AccessPointRoute|TlsCertificate)::/.test(urn))).toEqual([
      expect.stringContaining("AccessPointRoute::web.0"),
    ])
  })

  test("is left out of a preview that does not know its type", async () => {
    becomeUnit()
    const { urns } = await run(() => http({ fqdn, type: unknown() }), { preview: "empty" })
    expect(urns.filter(urn => urn.includes("AccessPointRoute::"))).toEqual([])
  })

  test.each([
    [
      "route",
      () => pulumi.secret(http({ fqdn, metadata: { key: "hunter2" } })),
      /cluster-admin-token|hunter2/,
    ],
    ["access point", () => http({ fqdn, accessPoint: pulumi.secret(accessPoint) }), /cluster-admin-token/],
    ["name", () => http({ fqdn: pulumi.secret(fqdn) }), /a\.example\.com/],
  ])("hands a secret %s on as a secret", async (_, route, secret) => {
    becomeUnit()
    const { inputs, plainOf } = await run(route)
    expect(plainOf(inputs["highstate:common:AccessPointRoute::web.0"])).not.toMatch(secret)
  })

  test.each([
    [{ hostname: fqdn }, 'unknown key "hostname"'],
    [{ fqdn, plain: "false" }, "plain: expected"],
    [{ fqdn: "a.example.net" }, 'no TLS issuer of the access point covers "a.example.net"'],
  ])("refuses %j", async (more, message) => {
    becomeUnit()
    await expect(run(() => http(more))).rejects.toThrow(message)
  })
})

describe("a KubeCommand", () => {
  const givenFor = async (args: object, opts = () => ({})) => {
    const { result, urns } = await render(() => {
      const all = { cluster, create: "get nodes", ...args }
      const { command, stdout, stderr } = new k8s.KubeCommand("nodes", all, opts())
      return { given: command.apply(it => it.given()), stdout, stderr }
    })
    return { ...result, urns }
  }

  test("gives the platform's Command the bare line, the file and kubectl", async () => {
    becomeUnit()
    const args = { namespace: "app", create: ["get", "nodes"], delete: "version" }
    const opts = () => ({
      parent: new pulumi.ComponentResource("test:index:Parent", "parent"),
      protect: true,
    })
    const digest = expect.stringMatching(/^[0-9a-f]{64}$/)
    const path = `/materialized/${cluster.id}:kubeconfig/kubeconfig`
    expect(await givenFor(args, opts)).toEqual({
      stdout: "out",
      stderr: "err",
      urns: expect.arrayContaining(["urn:pulumi:stack::project::highstate:common:Command::kubectl-nodes"]),
      given: {
        opts: { protect: true },
        args: {
          host: "local",
          create: "kubectl -n app get nodes",
          delete: "kubectl -n app version",
          files: [{ path, file: cluster.kubeconfig }],
          environment: { KUBECONFIG: path },
          binaries: {
            kubectl: {
              url: "https://dl.k8s.io/release/v{version}/bin/linux/{arch}/kubectl",
              params: { version: "1.36.2", arch: ["amd64", "arm64"] },
              sha256: { "1.36.2-amd64": digest, "1.36.2-arm64": digest },
            },
          },
        },
      },
    })
  })

  test.each([
    ["bare text", () => KUBECONFIG],
    ["a secret text", () => pulumi.secret(KUBECONFIG)],
    ["a file without $meta", () => ({ ...cluster.kubeconfig, $meta: undefined })],
    ["content without the wrapper", () => ({ content: { type: "embedded-secret", value: KUBECONFIG } })],
  ])("makes a whole file of a kubeconfig that is %s", async (_, form) => {
    becomeUnit()
    const { given } = await givenFor({ cluster: { ...cluster, kubeconfig: form() } })
    expect(given.args.files[0].file).toMatchObject(cluster.kubeconfig)
  })

  test("refuses an empty kubeconfig", async () => {
    becomeUnit()
    await expect(givenFor({ cluster: { ...cluster, kubeconfig: "" } })).rejects.toThrow("kubeconfig is empty")
  })

  test("is the built-in one in a unit without @highstate/common", async () => {
    becomeUnit({ hasCommon: false })
    const { inputs } = await renderProgram(async () => ({
      stdout: new k8s.KubeCommand("nodes", { cluster, create: "get nodes" }).stdout,
    }))
    expect(inputs[`${LOCAL_COMMAND}::kubectl-nodes`].create).toMatch(/mktemp.*\nkubectl get nodes$/s)
  })
})
