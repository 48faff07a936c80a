import { expect, test } from "vitest"
import * as native from "../../index.js"

const cluster = { id: "c1", name: "main" }
const point = native.accessPointEntity({
  cluster,
  gatewayClassName: "edge",
  issuer: "public",
  zones: ["example.com"],
})
const { data } = point.gateway.implRef
const outside = (...texts: string[]) => ({ endpoints: texts.map(text => native.parseEndpoint(text)) })
const plan = (route, more = {}) =>
  native.planGatewayRoute({ name: "r", route, data, namespace: { name: "app", cluster }, ...more })
const rule = (type: string, ...backends) => ({ type, paths: ["/"], backends })

test("accessPointEntity names us as both implementations, and needs an issuer and its zones together", () => {
  expect(point.tlsIssuers[0].implRef).toEqual({
    package: "@highstate/k8s",
    data: { cluster, clusterIssuerName: "public" },
  })
  expect(native.gatewaySettings(data)).toEqual({
    className: "edge",
    httpPort: 80,
    httpsPort: 443,
    hasController: false,
  })
  const build = more => () => native.accessPointEntity({ cluster, gatewayClassName: "edge", ...more })
  expect(build({ issuer: "public" })).toThrow("zones: is required")
  expect(build({ zones: ["example.com"] })).toThrow("issuer: is required")
  expect(build({ isuer: "public" })).toThrow("did you mean issuer")
  expect(() => native.gatewaySettings({ ...data, namespace: undefined })).toThrow(
    "data.namespace: is required",
  )
})

test("gatewaySpec gives a repeated name one listener", () => {
  const listeners = [{ name: "http", port: 80, protocol: "HTTP" }]
  const spec = native.gatewaySpec({ listeners, fqdn: "a.test", fqdns: ["a.test", "b.test"] })
  expect(spec.listeners.map(it => [it.name, it.hostname])).toEqual([
    ["http", "a.test"],
    ["http-2", "b.test"],
  ])
})

test("backendRef and prefixMatch", () => {
  expect(native.backendRef({ service: { $ref: "Service", name: "api", port: 80 } })).toEqual({
    name: "api",
    port: 80,
  })
  expect(() => native.backendRef({ $ref: "Secret", name: "api" })).toThrow("expected a Service resource")
  expect(() => native.backendRef({ name: "api" })).toThrow("port: is required")
  expect(native.prefixMatch("/a")).toEqual({ path: { type: "PathPrefix", value: "/a" } })
})

test("a misspelt path or name is refused, since the default publishes more", () => {
  const http = args => () => native.routeSpec({ kind: "HTTPRoute", gateway: { name: "g" }, args })
  expect(http({ rule: { path: "/hook" } })).toThrow('rule: unknown key "path"')
  const route = args => () =>
    native.planAccessPointRoute({ args: { type: "http", ...args }, accessPoint: point })
  expect(route({ rules: { hook: { pth: "/hook" } } })).toThrow("rules.hook: unknown key")
  expect(route({ clientAuth: { ca: ["x"], dnsName: "a" } })).toThrow("did you mean dnsNames")
  for (const key of ["fqdn", "hostName", "listenerName"])
    expect(http({ [key]: "a" })).toThrow(`unknown key "${key}"`)
  expect(http({ rule: { backend: { name: "a", port: 1, weight: 0 } } })).toThrow("weight: is ignored")
  expect(route({ hostname: "a.example.com" })).toThrow('unknown key "hostname"')
  expect(route({ clientAut: { ca: ["x"] } })).toThrow("did you mean clientAuth")
  const accessPoint = { ...point, gateway: { ...point.gateway, clientAuth: { ca: ["x"], dnsName: ["a"] } } }
  expect(() => native.planAccessPointRoute({ args: { type: "http" }, accessPoint })).toThrow(
    /gateway.clientAuth.*did you mean dnsNames/,
  )
})

test("planAccessPointRoute joins a list of rules, and refuses a name that would get no DNS record", () => {
  const args = { type: "http", fqdn: "a.example.com", rules: { a: [{ path: "/1" }, { paths: ["/2"] }] } }
  expect(native.planAccessPointRoute({ args, accessPoint: point })).toMatchObject({
    issuer: 0,
    route: { rules: { a: { type: "http", paths: ["/1", "/2"], backends: [] } } },
  })
  const accessPoint = { ...point, dnsProviders: [{}] }
  expect(() => native.planAccessPointRoute({ args, accessPoint })).toThrow("dnsProviders")
})

test("routeTargets: a rule's choice, then the route's, then the chart's; empty paths publish nothing", () => {
  const route = {
    serviceName: "ui",
    paths: [],
    rules: { a: { path: "/a" }, b: { servicePort: "b", serviceName: "api" } },
  }
  expect(native.routeTargets({ route, defaults: { servicePort: 80 } }).targets).toEqual([
    { rule: "a", serviceName: "ui", port: { servicePort: 80 } },
    { rule: "b", serviceName: "api", port: { servicePort: "b" } },
  ])
})

test("endpointsOnPort", () => {
  const { endpoints } = outside("a.test:80", "a.test:81")
  const ports = [{ port: 80 }, { name: "admin", port: 81, targetPort: 9000 }]
  for (const port of [{ servicePort: "admin" }, { servicePort: 81 }, { targetPort: 9000 }])
    expect(native.endpointsOnPort({ endpoints, ports, port })).toEqual([endpoints[1]])
})

test.each([
  [{ rules: {} }, "there are no rules"],
  [{ rules: { a: rule("http"), b: rule("tcp") } }, "both HTTP and TCP"],
  [{ rules: { a: rule("udp") } }, "a UDP route needs a backend"],
  [
    { rules: { a: rule("http", outside()) } },
    "rules.a.backends[0].endpoints: the backend has no TCP endpoint",
  ],
  [{ rules: { a: rule("tls", outside("a.test:1")) } }, "needs a hostname"],
  [{ port: "443", rules: { a: rule("http") } }, '"443" is text'],
  [{ port: 1.5, rules: { a: rule("http") } }, '"1.5" is not a port'],
])("planGatewayRoute refuses %j", (route, message) => expect(() => plan(route)).toThrow(message))

test("planGatewayRoute: port 0 is absent, and a certificate must be of use and in the cluster", () => {
  const tcp = plan({
    port: 0,
    rules: { a: rule("tcp", outside("a.test:22")), b: rule("tcp", { ...outside("a.test:22"), weight: 2 }) },
  })
  expect(tcp.route).toEqual({
    listenerNames: ["tcp-22"],
    backends: [{ name: "hs-backend-r-0", namespace: "app", port: 22 }],
  })
  const secret = { name: "s", namespace: "app", cluster }
  expect(() => plan({ rules: { a: rule("tls") } }, { secret })).toThrow("passes TLS through")
  const away = { ...secret, cluster: { id: "c2", name: "other" } }
  expect(() => plan({ rules: { a: rule("http") } }, { secret: away })).toThrow(/"other".*"main"/)
  expect(() => plan({ clientAuth: { ca: [] }, rules: { a: rule("http") } }, { secret })).toThrow(
    "at least one ca",
  )
})

test("certificateSpec and certificateEntity", () => {
  const spec = {
    commonName: "a",
    usages: ["serverAuth", "keyEncipherment"],
    privateKey: { algorithm: "Ed25519", size: 0 },
  }
  expect(native.certificateSpec({ name: "a", spec, data: point.tlsIssuers[0].implRef.data })).toEqual({
    commonName: "a",
    usages: ["server auth", "key encipherment"],
    privateKey: { algorithm: "Ed25519" },
    issuerRef: { name: "public", kind: "ClusterIssuer" },
    secretName: "hs-certificate-a",
  })
  expect(() => native.certificateSpec({ name: "a", spec, data: { cluster } })).toThrow(
    "clusterIssuerName: is required",
  )
  const entity = native.certificateEntity({
    name: "a",
    uid: "u",
    data: { "tls.key": btoa("key"), "ca.crt": "" },
  })
  expect([entity.privateKey.content.value.value, entity.chain.root]).toEqual(["key", undefined])
})

test("olderGateway refuses an access point without an issuer, or with client authentication", () => {
  const request = { args: { fqdn: "a.example.com" }, accessPoint: { gateway: {} }, data, cluster }
  expect(() => native.olderGateway(request)).toThrow("no TLS issuer")
  const accessPoint = { ...point, gateway: { clientAuth: { ca: ["pem"] } } }
  expect(() => native.olderGateway({ ...request, accessPoint })).toThrow("no client authentication")
})
