import * as pulumi from "@pulumi/pulumi"
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { cachedChart } from "../commands.ts"
import { makeCluster, only } from "../support.ts"

const cluster = makeCluster()
const container = { image: "a", ports: [8080, 9090].map(it => ({ name: `p${it}`, containerPort: it })) }
const service = { ports: [{ name: "web", port: 80, targetPort: 8080 }] }
const pods = { namespace: "proxies", selector: { "app.kubernetes.io/name": "proxy" } }
const all = ({ manifests }, kind: string) => manifests.filter(it => it.kind === kind)
const names = (made, kind: string) =>
  all(made, kind)
    .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)
    .sort()

let warnings: string[]
beforeEach(() => {
  warnings = []
  const warn = vi.spyOn(console, "warn").mockImplementation(text => void warnings.push(text))
  onTestFinished(() => warn.mockRestore())
})

function denyByDefault(namespace: k8s.Namespace) {
  k8s.NetworkPolicy.isolateNamespace(namespace)
  k8s.NetworkPolicy.allowKubeDns(namespace)
}

function shop(args = {}, opts = {}) {
  const namespace = k8s.Namespace.create("shop", { cluster })
  const own = { namespace, gatewayClassName: "envoy", issuer: "public", fqdn: "shop.example.com", ...args }
  const edge = new k8s.SharedGateway("edge", own, opts)
  const publish = (name: string, route = {}, more = {}) =>
    k8s.Deployment.create(name, {
      namespace,
      container,
      service,
      route: { accessPoint: edge, ...route },
      ...more,
    })
  return { namespace, edge, publish }
}

test("a gateway may come in an Output", async () => {
  const made = wrap =>
    render(() => {
      const { edge, publish } = shop()
      publish("web", { accessPoint: wrap(edge) })
    })
  const [plain, wrapped] = [await made(it => it), await made(pulumi.output)]
  expect(only(wrapped, "HTTPRoute")).toEqual(only(plain, "HTTPRoute"))
})

test("workloads, charts and routes of several namespaces share one Gateway and one certificate", async () => {
  const chart = cachedChart()
  const spec = { selector: { app: "wiki" }, ports: [{ port: 80 }] }
  const resources = [{ apiVersion: "v1", kind: "Service", metadata: { name: "wiki" }, spec }]
  const made = await render(
    () => {
      const docs = k8s.Namespace.create("docs", { cluster })
      const { edge, publish } = shop({ routeNamespaces: [docs] })
      publish("web")
      new k8s.Chart("wiki", { namespace: docs, chart, accessPoint: edge, route: { path: "/wiki" } })
      const { endpoints } = k8s.Service.create("old", {
        namespace: docs,
        selector: { a: "b" },
        port: { port: 81 },
      })
      new k8s.AccessPointRoute("old", { accessPoint: edge, path: "/old", backend: { endpoints } })
    },
    { respond: ({ type }) => (type.endsWith("v4:Chart") ? { resources } : undefined) },
  )
  expect(["Gateway", "Certificate", "HTTPRoute", "ReferenceGrant"].map(kind => names(made, kind))).toEqual([
    ["shop/edge"],
    ["shop/edge"],
    ["docs/wiki-default", "shop/edge-redirect", "shop/old", "shop/web.0"],
    ["docs/shop.old"],
  ])
  const onHttp = all(made, "HTTPRoute").filter(it =>
    it.spec.parentRefs.some(to => to.sectionName !== "https"),
  )
  expect(onHttp.map(it => it.spec.rules)).toMatchObject([
    [{ backendRefs: [], filters: [{ type: "RequestRedirect" }] }],
  ])
  expect(warnings).toEqual([])
})

test.each(["empty", "echo"])("a first preview (%s) shows every object in full", async preview => {
  const program = () => {
    const { namespace, publish } = shop({ pods: { publicPorts: [443] }, http01: true })
    denyByDefault(namespace)
    publish("web")
  }
  const [planned, made] = [await render(program, { preview }), await render(program)]
  expect(planned.urns.sort()).toEqual(made.urns.sort())
  expect(planned.manifests).toEqual(expect.arrayContaining(made.manifests))
  expect(warnings).toEqual([])
})

test("the Gateway and the routes do not wait for the certificate", async () => {
  let release: () => void
  const routed = new Promise<void>(resolve => {
    release = resolve
  })
  const respond = async ({ type, name }) => {
    if (type.endsWith(":HTTPRoute") && name === "web.0") release()
    if (type.endsWith("v1:Certificate")) await routed
  }
  const made = await render(() => void shop().publish("web"), { respond })
  expect(names(made, "Certificate")).toEqual(["shop/edge"])
})

test("an HttpRoute of the program's own is not served unencrypted either", async () => {
  const made = await render(() => void new k8s.HttpRoute("own", { gateway: shop().edge.gateway }))
  const { spec } = all(made, "HTTPRoute").find(it => it.metadata.name === "own")
  expect(spec.parentRefs).toEqual([{ name: "edge", sectionName: "https" }])
})

test("two routes cannot have one host name and path", async () => {
  const program = () => {
    const { publish } = shop()
    publish("one", { path: "/api" })
    publish("two", { path: "/api/" })
  }
  await expect(render(program)).rejects.toThrow("has the same host name and path")
})

test("two Ingresses of one class cannot have one host name and path, whatever their namespaces", async () => {
  const twice = (classes: string[]) =>
    render(() => {
      for (const [index, ingressClassName] of classes.entries()) {
        const namespace = k8s.Namespace.create(`env-${index}`, { cluster })
        const args = { namespace, ingressClassName, issuer: "public", fqdn: "shop.example.com" }
        const accessPoint = new k8s.SharedGateway(`edge-${index}`, args)
        k8s.Deployment.create(`web-${index}`, { namespace, container, service, route: { accessPoint } })
      }
    })
  await expect(twice(["nginx", "nginx"])).rejects.toThrow("has the same host name and path")
  expect(all(await twice(["nginx", "cilium"]), "Ingress")).toHaveLength(2)
})

test("two environments with the same object names stand in one program", async () => {
  const made = await render(() => {
    for (const env of ["dev", "prod"]) {
      const namespace = k8s.Namespace.create(env, { cluster })
      denyByDefault(namespace)
      const args = { namespace, name: "edge", gatewayClassName: "envoy", plain: true }
      const accessPoint = new k8s.SharedGateway(`${env}-edge`, { ...args, pods: { ...pods, isolated: true } })
      k8s.Deployment.create(`${env}-web`, { namespace, name: "web", container, route: { accessPoint } })
    }
  })
  expect(names(made, "Gateway")).toEqual(["dev/edge", "prod/edge"])
  expect(names(made, "NetworkPolicy").filter(it => it.startsWith("proxies/"))).toEqual([
    "proxies/route.dev.dev-web.0.egress",
    "proxies/route.prod.prod-web.0.egress",
  ])
  expect(warnings.filter(it => !it.includes("pods.publicPorts"))).toEqual([])
})

test("another stack routes through the exported access point", async () => {
  const { result: accessPoint } = await render(() => shop({ routeNamespaces: ["blog"] }).edge.accessPoint)
  const made = await render(() => {
    const namespace = k8s.Namespace.create("blog", { cluster })
    const route = { accessPoint: pulumi.secret(JSON.parse(JSON.stringify(accessPoint))) }
    k8s.Deployment.create("blog", { namespace, container, route })
  })
  expect([names(made, "Gateway"), names(made, "HTTPRoute")]).toEqual([[], ["blog/blog.0"]])
  expect(made.yaml).not.toContain("[secret]")
})

test("a secret host name stays secret in each object and error that has it", async () => {
  const args = () => ({ fqdn: pulumi.secret("hidden.example.com"), pods })
  const made = await render(() => void shop(args()).publish("web"))
  expect(only(made, "Certificate").spec.dnsNames).toEqual(["hidden.example.com"])
  expect(made.yaml + made.urns + warnings).not.toContain("hidden")
  const refused = render(() => void shop().publish("web", { fqdn: pulumi.secret("hidden.example.com") }))
  await expect(refused).rejects.toThrow("does not serve [secret]")
})

test("with an ingress class each route is an Ingress, whose addresses are its endpoints", async () => {
  const status = { loadBalancer: { ingress: [{ hostname: "lb.example.net" }] } }
  const made = await render(
    () => shop({ gatewayClassName: undefined, ingressClassName: "nginx" }).publish("web").endpoints,
    { respond: ({ type, inputs }) => (type.endsWith(":Ingress") ? { ...inputs, status } : undefined) },
  )
  expect(["Gateway", "HTTPRoute", "Ingress"].map(kind => names(made, kind))).toEqual([[], [], ["shop/web.0"]])
  expect(only(made, "Ingress").spec.tls[0].secretName).toBe(only(made, "Certificate").spec.secretName)
  expect(made.result.map(it => it.hostname)).toEqual(["lb.example.net"])
})

describe("with the gateway's pods", () => {
  function proxies() {
    const namespace = k8s.Namespace.create("proxies", { cluster })
    for (const name of ["proxy", "bystander"]) k8s.Deployment.create(name, { namespace, container })
    return namespace
  }
  const reaches = ({ connectivity }, from: string, to: string, port: number) =>
    connectivity.canReach(from, to, port).allowed

  test("under default deny at both ends, only they reach only the target port", async () => {
    const made = await render(async () => {
      const home = proxies()
      const { namespace, publish } = shop({ pods: { ...pods, namespace: home, publicPorts: [8080] } })
      denyByDefault(namespace)
      k8s.Deployment.create("private", { namespace, container })
      // It comes after the route is made.
      publish("web").routes[0].route.resource.urn.apply(() => denyByDefault(home))
    })
    const asked = [
      ["198.51.100.99", "proxy", 8080],
      ["proxy", "web", 8080],
      ["198.51.100.99", "proxy", 9090],
      ["proxy", "web", 9090],
      ["proxy", "private", 8080],
      ["bystander", "web", 8080],
    ] as const
    expect(asked.map(it => reaches(made, ...it))).toEqual([true, true, false, false, false, false])
    expect([warnings, made.connectivity.warnings.map(it => it.code)]).toEqual([[], ["open-to-internet"]])
  })

  test.each([pods, { publicPorts: [80, 443] }])(
    "the analyser has no warning if it lacks them: %j",
    async own => {
      const made = await render(() => {
        const { namespace, publish } = shop({ pods: own })
        denyByDefault(namespace)
        publish("web")
        publish("api", { path: "/api" })
      })
      expect([warnings, made.connectivity.warnings]).toEqual([[], []])
    },
  )

  test("they are not isolated by a route, and a workload only with a warning", async () => {
    const made = await render(() => {
      proxies()
      const { publish } = shop({ pods })
      publish("open")
      publish("closed", { path: "/closed" }, { networkPolicy: { isolateIngress: true } })
    })
    expect(reaches(made, "proxy", "bystander", 9090)).toBe(true)
    expect(warnings).toEqual([expect.stringMatching(/"open.0": its policy isolates .*"open"/)])
  })

  test("safe defaults count as isolation", async () => {
    const made = await render(() => {
      const namespace = k8s.Namespace.create("shop", { cluster, safeDefaults: true })
      const own = { selector: pods.selector, publicPorts: [] }
      const accessPoint = new k8s.SharedGateway("edge", {
        namespace,
        gatewayClassName: "a",
        plain: true,
        pods: own,
      })
      k8s.Deployment.create("proxy", { namespace, container })
      k8s.Deployment.create("web", { namespace, container, service, route: { accessPoint } })
    })
    expect([8080, 9090].map(port => reaches(made, "proxy", "web", port))).toEqual([true, false])
    expect([warnings, made.connectivity.warnings]).toEqual([[], []])
  })

  test("a connection to the workload counts as isolation, and Cilium's policies open the same way", async () => {
    const made = await render(() => {
      const cilium = { ...cluster, networkPolicyImplRef: { package: "@highstate/cilium", data: {} } }
      const namespace = k8s.Namespace.create("proxies", { cluster: cilium })
      const args = { namespace, gatewayClassName: "a", plain: true, pods }
      const route = { accessPoint: new k8s.SharedGateway("edge", args) }
      const web = k8s.Deployment.create("web", { namespace, container, service, route })
      k8s.Deployment.create("proxy", { namespace, container })
      k8s.Deployment.create("client", { namespace, container }).allowTo(web)
    })
    expect([8080, 9090].map(port => reaches(made, "proxy", "web", port))).toEqual([true, false])
    expect([names(made, "NetworkPolicy"), warnings]).toEqual([[], []])
  })

  test("no client is let in unasked", async () => {
    const made = await render(() => {
      denyByDefault(proxies())
      shop({ pods })
    })
    expect(reaches(made, "198.51.100.99", "proxy", 8080)).toBe(false)
    expect(warnings).toEqual([expect.stringContaining("pods.publicPorts")])
  })

  test("they reach cert-manager's solver under default deny", async () => {
    const made = await render(() => {
      denyByDefault(proxies())
      const { namespace } = shop({ pods: { ...pods, publicPorts: [] }, http01: true })
      denyByDefault(namespace)
      const template = { metadata: { labels: { "acme.cert-manager.io/http01-solver": "true" } } }
      k8s.Deployment.create("solver", { namespace, container, template })
    })
    expect(["proxy", "bystander"].map(from => reaches(made, from, "solver", 8089))).toEqual([true, false])
  })
})

test("a route with a Gateway of its own is spread over as many HTTPRoutes as its names need", async () => {
  const fqdns = Array.from({ length: 17 }, (_, index) => `n${index}.example.com`)
  const made = await render(() => {
    const accessPoint = k8s.accessPoint({ cluster, gatewayClassName: "istio", safeNames: true })
    const namespace = k8s.Namespace.create("shop", { cluster })
    k8s.Deployment.create("web", { namespace, container, route: { type: "http", fqdns, accessPoint } })
  })
  const routes = all(made, "HTTPRoute")
  expect(routes.flatMap(it => it.spec.hostnames).sort()).toEqual(fqdns.toSorted())
  const { name } = only(made, "Gateway").metadata
  expect([name.includes("."), routes.map(it => it.spec.parentRefs), warnings]).toEqual([
    false,
    [[{ name }], [{ name }]],
    [],
  ])
})
