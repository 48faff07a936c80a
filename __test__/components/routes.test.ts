// What the compatibility cases do not hold of routes.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { createGatewayRoute } from "../../dist/impl/gateway-route.js"
import { createCertificate } from "../../dist/impl/tls-certificate.js"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster, only } from "../support.ts"

const cluster = makeCluster()
const container = { image: "a", port: { containerPort: 8080 } }
const point = (of = cluster) =>
  k8s.accessPoint({ cluster: of, gatewayClassName: "edge", issuer: "public", zones: ["example.com"] })
const deploy = (route, of = cluster) =>
  k8s.Deployment.create("web", {
    namespace: k8s.Namespace.create("app", { cluster: of }),
    container,
    route: { type: "http", fqdn: "a.example.com", accessPoint: point(of), ...route },
  })

/** Makes the working folder a project with these ES modules installed. */
function install(files: Record<string, string>) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "routes-"))
  for (const [specifier, source] of Object.entries(files)) {
    const [, name, subpath] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier)
    const home = path.join(folder, "node_modules", name)
    fs.mkdirSync(home, { recursive: true })
    fs.writeFileSync(
      path.join(home, "package.json"),
      JSON.stringify({ type: "module", exports: { [`.${subpath}`]: "./a.js" } }),
    )
    fs.writeFileSync(path.join(home, "a.js"), source)
  }
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(folder)
  onTestFinished(() => {
    cwd.mockRestore()
    vi.unstubAllEnvs()
    vi.unstubAllGlobals()
    fs.rmSync(folder, { recursive: true })
  })
  return folder
}

test.each(["empty", "echo"])(
  "a first preview (%s) shows the certificate, the gateway and the route in full",
  async preview => {
    const [planned, made] = [
      await render(() => void deploy({}), { preview }),
      await render(() => void deploy({})),
    ]
    for (const kind of ["Certificate", "Gateway", "HTTPRoute"])
      expect(only(planned, kind)).toEqual(only(made, kind))
    expect(planned.urns.sort()).toEqual(made.urns.sort())
  },
)

test("a secret cluster leaves the manifests readable, and a secret name does not", async () => {
  const isSecret = route => async () => {
    const { spec } = await new Promise(found =>
      deploy(route(), pulumi.secret(cluster)).routes[0].route.resource.route.apply(found),
    )
    return pulumi.isSecret(spec)
  }
  expect((await render(isSecret(() => ({})))).result).toBe(false)
  expect((await render(isSecret(() => ({ fqdn: pulumi.secret("a.example.com") })))).result).toBe(true)
  await expect(render(() => void deploy({ fqdn: pulumi.secret("hidden.example.org") }))).rejects.toThrow(
    /covers \[secret\];/,
  )
})

test("a route that resolves to nothing makes none, and one without an access point is refused", async () => {
  const args = () => ({ namespace: k8s.Namespace.create("app", { cluster }), container })
  const { result } = await render(
    () => k8s.Deployment.create("web", { ...args(), route: Promise.resolve(undefined) }).routes,
  )
  expect(result).toEqual([])
  await expect(render(() => void deploy({ accessPoint: undefined }))).rejects.toThrow(
    'Route "web.0": accessPoint',
  )
})

test("a rule that is undefined does not publish every path", async () => {
  await expect(render(() => void deploy({ rules: { hook: undefined } }))).rejects.toThrow(
    "there are no rules",
  )
  const made = await render(
    () => void deploy({ rules: { off: undefined, hook: { path: "/hook", paths: undefined } } }),
  )
  expect(only(made, "HTTPRoute").spec.rules.map(rule => rule.matches[0].path.value)).toEqual(["/hook"])
})

test("two routes of one name do not share a certificate for other names", async () => {
  const program = (parentOf: (host: string) => pulumi.Resource) => () => {
    for (const host of ["a", "b"]) {
      const metadata = { "k8s.namespace": k8s.Namespace.create(host, { cluster }) }
      const args = { type: "http", fqdn: `${host}.example.com`, path: "/", accessPoint: point(), metadata }
      new k8s.AccessPointRoute("r", args, { parent: parentOf(host) })
    }
  }
  const { manifests } = await render(
    program(host => new pulumi.ComponentResource(`test:index:${host}`, host)),
  )
  const names = manifests.flatMap(it => (it.kind === "Certificate" ? it.spec.dnsNames : []))
  expect(names.sort()).toEqual(["a.example.com", "b.example.com"])

  const oneIsOurs = host => (host === "a" ? k8s.Namespace.create("parent", { cluster }) : undefined)
  await expect(render(program(oneIsOurs))).rejects.toThrow("rename one")
})

test("depending on a route's resource waits for its manifest", async () => {
  const { manifests } = await render(() => {
    const { routes, namespace } = deploy({})
    k8s.ConfigMap.create("after", { namespace }, { dependsOn: routes[0].route.resource })
  })
  expect(manifests.map(it => it.kind).filter(kind => ["HTTPRoute", "ConfigMap"].includes(kind))).toEqual([
    "HTTPRoute",
    "ConfigMap",
  ])
})

test("the gateway's implementation answers in a preview that does not know its namespace", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  let answer = {}
  const program = () =>
    point().apply(async ({ gateway }) => {
      const name = k8s.Namespace.create("first", { cluster }).entity.apply(() => "second")
      const args = { metadata: { "k8s.namespace": k8s.Namespace.create("second", { cluster, name }) } }
      answer = await createGatewayRoute({ name: "a", args }, gateway.implRef.data)
    })
  await render(program, { preview: "empty" })
  expect([answer.resource instanceof pulumi.Resource, answer.endpoints]).toEqual([true, []])
})

test("each kind is aliased to the versions that a stack may hold it under", async () => {
  const seen = {}
  const record = ({ type, opts }) => {
    if (type.includes("gateway.networking"))
      seen[type.split(":")[2]] = opts.aliases.map(alias => alias.type.split("/")[1])
  }
  await render(() => {
    const opts = { transformations: [record] }
    const args = { namespace: k8s.Namespace.create("app", { cluster }), listeners: [] }
    const gateway = k8s.Gateway.create("g", args, opts)
    k8s.Gateway.patch("g", args, opts)
    const route = { gateway, listenerName: "l", hostname: "a.test", backend: { name: "a", port: 1 } }
    new k8s.HttpRoute("r", { gateway }, opts)
    for (const Route of [k8s.TcpRoute, k8s.UdpRoute, k8s.TlsRoute]) new Route("r", route, opts)
  })
  expect(seen).toEqual({
    Gateway: ["v1beta1:Gateway"],
    GatewayPatch: ["v1beta1:GatewayPatch"],
    HTTPRoute: ["v1beta1:HTTPRoute"],
    TCPRoute: ["v1alpha2:TCPRoute"],
    UDPRoute: ["v1alpha2:UDPRoute"],
    TLSRoute: ["v1alpha2:TLSRoute", "v1alpha3:TLSRoute"],
  })
})

test("useAccessPoint allows the traffic between the gateway's Service and the namespace", async () => {
  const { manifests } = await render(() => {
    const edge = k8s.Namespace.create("edge", { cluster })
    const { endpoints } = k8s.Service.create("proxy", {
      namespace: edge,
      selector: { app: "proxy" },
      port: { port: 443 },
    })
    const accessPoint = point().apply(it => ({ ...it, gateway: { ...it.gateway, endpoints } }))
    const namespace = k8s.Namespace.create("app", { cluster })
    return k8s
      .useAccessPoint({ name: "shop", namespace, cluster, accessPoint, fqdn: "a.example.com" })
      .then(() => {})
  })
  const policies = Object.fromEntries(
    manifests.filter(it => it.kind === "NetworkPolicy").map(it => [it.metadata.namespace, it]),
  )
  expect(policies.app.spec.ingress[0].from[0].podSelector).toEqual({ matchLabels: { app: "proxy" } })
  expect(policies.edge).toMatchObject({
    metadata: { name: "allow-egress-to-app" },
    spec: { podSelector: { matchLabels: { app: "proxy" } } },
  })
})

test("useAccessPoint fails the program though nothing awaits it", async () => {
  const program = () => {
    const namespace = k8s.Namespace.create("app", { cluster })
    k8s.useAccessPoint({ name: "shop", namespace, cluster, accessPoint: point(), fqdn: 5 })
  }
  await expect(render(program)).rejects.toThrow(/useAccessPoint "shop": .*fqdn/)
})

test("a certificate without a namespace goes to cert-manager's in the cluster of its own issuer", async () => {
  const existing = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "cert-manager" } }]
  const issue = async (name, of) => {
    const data = { cluster: of, clusterIssuerName: "public" }
    const { resource } = await createCertificate({ name, spec: { dnsNames: ["a.example.com"] } }, data)
    return resource.cluster.name
  }
  const other = makeCluster({ name: "other" })
  const { result } = await render(
    async () => [await issue("a", cluster), await issue("b", other), await issue("c", cluster)],
    { existing },
  )
  expect(result).toEqual(["main", "other", "main"])
})

describe("with other packages", () => {
  const withGateway = change =>
    point().apply(it => ({ ...it, gateway: { ...it.gateway, implRef: change(it.gateway.implRef) } }))

  test("another gateway gets the rules, the certificate and the Service's real endpoints", async () => {
    install({ "other/impl/gateway-route": "export const serve = (...call) => globalThis.serve(...call)" })
    const serve = vi.fn(({ name, opts }) => ({
      resource: new pulumi.ComponentResource("other:index:Route", name, {}, opts),
      endpoints: [],
    }))
    vi.stubGlobal("serve", serve)
    const { urns } = await render(
      () => void deploy({ accessPoint: withGateway(() => ({ package: "other", data: { a: 1 } })) }),
    )
    expect(urns).toContainEqual(expect.stringContaining("GatewayRoute$other:index:Route::web.0"))
    const [[{ args }, data]] = serve.mock.calls
    expect([data, args.fqdns, args.certificate.constructor.name]).toEqual([
      { a: 1 },
      ["a.example.com"],
      "TlsCertificate",
    ])
    expect(args.rules.default.backends[0].endpoints.map(it => it.type)).toEqual(["ipv4", "hostname"])
  })

  test("the route waits for client authentication, and is not made if that fails", async () => {
    install({ "envoy/impl/gateway-client-auth": "export const guard = call => globalThis.guard(call)" })
    const order = []
    const respond = async ({ type }) => {
      if (type === "envoy:index:Policy") await new Promise(done => setTimeout(done, 50))
      if (/Policy$|HTTPRoute$/.test(type)) order.push(type.split(":")[2])
    }
    const controlled = ref => ({
      ...ref,
      data: { ...ref.data, controllerImplRef: { package: "envoy", data: {} } },
    })
    const run = () =>
      render(() => void deploy({ accessPoint: withGateway(controlled), clientAuth: { ca: ["pem"] } }), {
        respond,
      })

    vi.stubGlobal("guard", ({ name, args, gateway, opts }) => {
      expect([gateway instanceof k8s.Gateway, args]).toEqual([true, { ca: ["pem"], dnsNames: [] }])
      return { resources: [new pulumi.CustomResource("envoy:index:Policy", name, {}, opts)] }
    })
    await run()
    vi.stubGlobal("guard", () => Promise.reject(new Error("no such CA")))
    await expect(run()).rejects.toThrow("no such CA")
    expect(order).toEqual(["Policy", "HTTPRoute"])
  })

  test("the two implementations work on resolved arguments, as the platform calls them", async () => {
    const status = { addresses: [{ value: "203.0.113.7" }] }
    const respond = ({ type, inputs }) => (type.endsWith(":Gateway") ? { ...inputs, status } : undefined)
    const made = await render(
      () =>
        point().apply(async ({ gateway, tlsIssuers: [issuer] }) => {
          const metadata = { "k8s.namespace": k8s.Namespace.create("app", { cluster }) }
          const fqdns = ["a.example.com"]
          const { resource } = await createCertificate(
            { name: "a", spec: { dnsNames: fqdns, metadata } },
            issuer.implRef.data,
          )
          const rules = {
            default: {
              type: "http",
              paths: ["/"],
              backends: [{ endpoints: [k8s.parseEndpoint("a.test:80")] }],
            },
          }
          const args = {
            gateway,
            metadata,
            fqdns,
            type: "http",
            rules,
            certificate: { resource: pulumi.output(resource) },
          }
          const route = await createGatewayRoute({ name: "a", args }, gateway.implRef.data)
          return [route.resource instanceof k8s.HttpRoute, route.endpoints.map(it => it.address.value)]
        }),
      { respond },
    )
    expect(made.result).toEqual([true, ["203.0.113.7"]])
    expect(only(made, "Gateway").spec.listeners[0].tls.certificateRefs[0].name).toBe("hs-certificate-a")
  })
})
