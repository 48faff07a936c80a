// The API server, with the real CRDs, judges our custom resources.
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { applyCrds, crdFolder } from "./crds.ts"
import { APPLY, deployTo, objectFrom } from "./deploy.ts"

const ports = [
  { name: "web", containerPort: 8080 },
  { name: "dns", containerPort: 53, protocol: "UDP" },
]

describe.skipIf(!crdFolder)("with the CRDs installed", { timeout: 120_000 }, () => {
  let plane: ControlPlane

  const cluster = () => k8s.clusterFromKubeconfig({ name: "test", kubeconfig: plane.kubeconfig })
  const stored = async (kind: string) => (await objectFrom(plane, ["get", kind, "--all-namespaces"])).items
  const names = async (kind: string) =>
    (await stored(kind)).map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)

  /** There is no cert-manager to write a certificate's Secret. */
  const respond = request =>
    request.id?.includes("/hs-certificate-")
      ? { metadata: { name: request.id.split("/")[1] }, data: {} }
      : deployTo(plane)(request)

  beforeAll(async () => {
    plane = await startControlPlane()
    await applyCrds(plane, "gateway-api", "cert-manager", "cilium")
  }, 240_000)
  afterAll(() => plane?.stop())

  test("it does judge: a plain HTTP listener with tls is refused", async () => {
    const listeners = [{ name: "a", port: 80, protocol: "HTTP", tls: { certificateRefs: [{ name: "a" }] } }]
    const gateway = {
      apiVersion: "gateway.networking.k8s.io/v1",
      kind: "Gateway",
      metadata: { name: "wrong" },
      spec: { gatewayClassName: "edge", listeners },
    }
    await expect(objectFrom(plane, APPLY, gateway)).rejects.toThrow("tls must not be specified")
  })

  test("it accepts every type of route through an access point", async () => {
    await objectFrom(plane, ["create", "namespace", "cert-manager"])
    await render(
      () => {
        const namespace = k8s.Namespace.create("app", { cluster: cluster() })
        const accessPoint = k8s.accessPoint({
          cluster: cluster(),
          gatewayClassName: "edge",
          issuer: "public",
          zones: ["example.com"],
        })
        const fqdns = ["a.example.com", "*.b.example.com"]
        const routes = [
          { type: "http", fqdns, path: "/ui", rules: { api: { paths: ["/v1", "/v2"] } } },
          { type: "http", fqdn: "plain.example.com", plain: true },
          { type: "http" },
          { type: "tcp", port: 2222 },
          { type: "udp", servicePort: "dns" },
          { type: "tls", fqdns, port: 443 },
        ].map(route => ({ ...route, accessPoint }))
        const { service } = k8s.Deployment.create("web", {
          namespace,
          container: { image: "a", ports },
          routes,
        })
        const outside = (...texts: string[]) => ({ endpoints: k8s.parseEndpoints(texts) })
        const backends = [
          { endpoints: service.endpoints },
          outside("nas.example.net:80"),
          outside("192.0.2.5:80", "192.0.2.6:80"),
        ]
        new k8s.AccessPointRoute("far.example.com", {
          type: "http",
          fqdn: "far.example.com",
          accessPoint,
          backends,
        })
      },
      { respond },
    )
    expect(await names("gateways")).toHaveLength(7)
    expect(await names("httproutes")).toEqual([
      "app/web.0",
      "app/web.1",
      "app/web.2",
      "default/far.example.com",
    ])
    expect(await Promise.all(["tcproutes", "udproutes", "tlsroutes"].map(names))).toEqual([
      ["app/web.3"],
      ["app/web.4"],
      ["app/web.5"],
    ])
    expect(await names("certificates")).toEqual(["app/web.0", "cert-manager/far.example.com"])
    expect(await names("referencegrants")).toEqual([
      "app/far.example.com",
      "cert-manager/far.example.com-tls",
    ])
    expect(await names("endpoints")).toContain("default/hs-backend-far-example-com-0-2")
  })

  test("it accepts a Gateway and routes that a program writes itself", async () => {
    await render(
      () => {
        const namespace = k8s.Namespace.create("own", { cluster: cluster() })
        const listeners = [{ name: "http", port: 80, protocol: "HTTP" }]
        const gateway = k8s.Gateway.create("main", {
          namespace,
          gatewayClassName: "edge",
          listeners,
          fqdns: ["a.test", "b.test"],
        })
        const backend = k8s.Service.create("api", { namespace, port: { port: 80 } })
        const filter = { type: "RequestRedirect", requestRedirect: { scheme: "https" } }
        const rules = [
          { name: "api", matches: ["/api", { method: "POST" }], backend, timeouts: { request: "5s" } },
          { filter },
        ]
        new k8s.HttpRoute("full", { gateway, rules, parentRefs: [{ name: "main", sectionName: "http-1" }] })
        new k8s.HttpRoute("bare", { gateway })
      },
      { respond },
    )
    expect(await names("httproutes")).toEqual(expect.arrayContaining(["own/bare", "own/full"]))
  })

  test("it accepts shared gateways, their routes at every limit, and Ingresses", async () => {
    const many = (count: number, make) => Array.from({ length: count }, (_, index) => make(index))
    const { manifests } = await render(
      () => {
        const [namespace, other] = ["edge", "team"].map(name =>
          k8s.Namespace.create(name, { cluster: cluster() }),
        )
        k8s.NetworkPolicy.isolateNamespace(namespace)
        const fqdns = many(17, index => `n${index}.example.com`)
        const pods = { selector: { app: "proxy" }, publicPorts: [80, 443] }
        const infrastructure = { annotations: { tier: "public" } }
        const gateways = {
          tls: { gatewayClassName: "edge", fqdns, issuer: "public", http01: true, routeNamespaces: [other] },
          own: {
            gatewayClassName: "edge",
            fqdn: "*.example.org",
            secretName: "mine",
            httpsPort: 8443,
            infrastructure,
          },
          plain: { gatewayClassName: "edge", plain: true },
          nginx: { ingressClassName: "nginx", fqdns: ["a.example.net", "*.example.net"], issuer: "public" },
          bare: { ingressClassName: "any", plain: true },
        }
        const outside = { endpoints: k8s.parseEndpoints(["192.0.2.5:80"]) }
        for (const [name, args] of Object.entries(gateways)) {
          const accessPoint = new k8s.SharedGateway(name, { namespace, pods, ...args })
          const { service } = k8s.Deployment.create(name, {
            namespace: name === "tls" ? other : namespace,
            container: { image: "a", ports },
            networkPolicy: { isolateIngress: true },
            route: { accessPoint, paths: many(130, index => `/p${index}`) },
          })
          const weighted = [outside, { endpoints: service.endpoints, weight: 9 }]
          const backends = "gatewayClassName" in args ? weighted : [outside]
          new k8s.AccessPointRoute(`${name}-more`, { accessPoint, backends })
        }
      },
      { respond },
    )
    for (const kind of [
      "Gateway",
      "Certificate",
      "HTTPRoute",
      "Ingress",
      "ReferenceGrant",
      "NetworkPolicy",
    ]) {
      const sent = manifests
        .filter(it => it.kind === kind)
        .map(it => `${it.metadata.namespace}/${it.metadata.name}`)
      expect(sent).not.toEqual([])
      expect(await names(kind)).toEqual(expect.arrayContaining(sent))
    }
    expect(await names("httproutes")).toContain("team/tls.0.part-4")
  })

  test("it accepts Cilium policies with every kind of peer", async () => {
    await render(
      () => {
        const networkPolicyImplRef = { package: "@highstate/cilium", data: {} }
        const withCilium = { ...cluster(), networkPolicyImplRef }
        const namespace = k8s.Namespace.create("guarded", { cluster: withCilium })
        const service = k8s.Service.create("db", { namespace, selector: { app: "db" }, port: { port: 5432 } })
        new k8s.NetworkPolicy("all", {
          namespace,
          selector: { app: "web" },
          allowKubeDns: true,
          allowKubeApiServer: true,
          ingressRules: [
            { fromCidr: "10.0.0.0/8", toPort: { range: [8000, 8080] } },
            { fromNamespace: "app", fromSelector: { app: "ui" }, toPort: { port: "web" } },
            { fromAll: true },
          ],
          egressRules: [
            { toFqdns: ["api.example.com", "*.example.org"], toPort: { port: 443 } },
            { toEndpoints: ["udp://192.0.2.1:53", "[2001:db8::1]:443"] },
            { toService: service },
            { toPort: { port: 123, protocol: "UDP" } },
          ],
        })
        k8s.NetworkPolicy.isolateNamespace(namespace)
      },
      { respond },
    )
    expect(await names("ciliumnetworkpolicies")).toHaveLength(2)
  })
})
