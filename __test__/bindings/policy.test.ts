import { expect, test } from "vitest"
import * as native from "../../index.js"
import { thrownBy } from "../support.ts"

const specOf = (args, backend = "native") => native.networkPolicySpec({ backend, args }).spec

test("the backend follows the cluster, and native stands in for no other", () => {
  const cilium = { package: "@highstate/cilium", data: {} }
  const calico = { package: "@example/calico", data: {} }
  expect(
    [{}, { cni: "other" }, { cni: "cilium" }, { networkPolicyImplRef: calico }].map(
      native.networkPolicyBackend,
    ),
  ).toEqual([
    { builtIn: "native" },
    { builtIn: "native" },
    { implRef: cilium, builtIn: "cilium" },
    { implRef: calico },
  ])
})

test.each(["native", "cilium"])("the %s backend writes the same from normalised arguments", backend => {
  const args = {
    selector: { app: "web" },
    allowKubeDns: true,
    ingressRules: [
      { toPort: { port: 80 } },
      { fromService: { $ref: "Service", name: "a", namespace: "b", selector: { c: "d" } } },
    ],
    egressRule: { toEndpoints: ["udp://10.0.0.1:53", "example.com"], toPort: { range: [1, 2] } },
  }
  const { args: normalized } = native.normalizeNetworkPolicy({ name: "p", args })
  expect(native.networkPolicySpec({ backend, args: normalized, normalized: true }).spec).toEqual(
    specOf(args, backend),
  )
})

test("ingress from a host name is a warning, and denies", () => {
  const { spec, warnings } = native.networkPolicySpec({
    backend: "native",
    args: { ingressRule: { fromEndpoint: "peer" } },
  })
  expect(warnings).toEqual([expect.stringContaining('"peer"')])
  expect(spec).toMatchObject({ ingress: [], policyTypes: ["Ingress"] })
})

test.each([
  [
    { ingressRule: { fromCdir: "10.0.0.0/8", toPort: { port: 80 } } },
    'ingressRule: unknown key "fromCdir"; did you mean fromCidr?',
  ],
  [{ ingressRule: { toCidr: "10.0.0.0/8", toPort: { port: 80 } } }, 'unknown key "toCidr"'],
  [{ ingressRule: { fromFqdn: "example.com", toPort: { port: 80 } } }, 'unknown key "fromFqdn"'],
  [{ ingressRule: [{ fromAll: true }] }, "ingressRule: expected an object"],
  [{ ingressRule: { fromAll: "false" } }, "ingressRule.fromAll: expected a boolean"],
  [{ ingressRule: { fromSelector: { app: null } } }, "ingressRule.fromSelector.app: expected a string"],
  [{ ingressRule: { fromSelectors: [null] } }, "fromSelectors[0]: expected an object"],
  [{ ingressRule: { fromSelector: { matchLabels: {}, app: "web" } } }, 'unknown key "app"'],
  [{ egressRule: { toFqdns: [" "] } }, "toFqdns[0]: the host is empty"],
  [{ egressRule: { toFqdn: "db.app.svc.cluster.local:5432" } }, "is neither an IP address nor a host name"],
  [{ egressRule: { toFqdn: "10.0.0.1" } }, "put it in toCidr"],
  [{ podSelector: { app: "web" } }, 'unknown key "podSelector"; did you mean selector?'],
  [{ isolateEgres: true }, "did you mean isolateEgress?"],
  [{ egressRule: { toAll: true, toPort: 80 } }, "toPort: expected an object"],
  [{ egressRule: { toAll: true, toPort: { port: 80.5 } } }, '"80.5" is not a port'],
  [
    { egressRule: { toNamespace: { $ref: "Secret", name: "a" } } },
    "expected a Namespace resource, not a Secret",
  ],
])("%j could allow more than was meant, and is refused", (args, message) => {
  expect(() => specOf(args)).toThrow(message)
})

test("an unrelated key beside the arguments is ignored", () => {
  expect(specOf({ isolateEgress: true, replicas: 2, game: "x" })).toEqual(specOf({ isolateEgress: true }))
})

test("a product of selectors and namespaces past the limit is refused", () => {
  const many = make => Array.from({ length: 1000 }, (_, index) => make(`n${index}`))
  const egressRule = { toNamespaces: many(name => name), toSelectors: many(app => ({ app })) }
  expect(thrownBy(() => specOf({ egressRule })).code).toBe("LIMIT_EXCEEDED")
})

test("a connection's names are pinned, and outlive the name of the stack", () => {
  const end = (name: string, id = name) => ({ clusterId: "1", namespace: "app", kind: "Job", name, id })
  const plan = (stack: string) =>
    native.planConnection({
      source: end("api", `urn:pulumi:${stack}::shop::test:index:Own::api`),
      destination: end("db"),
      args: { ports: [80, "http", { range: [1, 2], protocol: "udp" }] },
      parent: `urn:pulumi:${stack}::shop::test:index:App::app`,
    })
  expect(plan("dev")).toEqual({
    egress: "api-to-db-egress-fdb78b4f7357",
    ingress: "api-to-db-ingress-fdb78b4f7357",
    readsDeclaredPorts: true,
  })
  expect(plan("prod")).toEqual(plan("dev"))
})

test("a connection never has no ports", () => {
  expect(native.connectionPorts({ args: { port: 80 } })).toEqual([{ port: 80, protocol: "TCP" }])
  expect(thrownBy(() => native.connectionPorts({ pod: { containers: [{}] } })).code).toBe("INVALID_POLICY")
})

test("a workload's selector keeps a release's label only if it is needed", () => {
  const version = { "app.kubernetes.io/version": "1" }
  const labels = { app: "a", ...version }
  const matchExpressions = [{ key: "canary", operator: "DoesNotExist" }]
  expect(native.workloadPolicySelector({ labels })).toEqual({ matchLabels: { app: "a" } })
  expect(native.workloadPolicySelector({ labels: version })).toEqual({ matchLabels: version })
  const selector = { matchLabels: version, matchExpressions }
  expect(native.workloadPolicySelector({ labels, selector })).toEqual({
    matchLabels: labels,
    matchExpressions,
  })
  expect(thrownBy(() => native.workloadPolicySelector({ labels: { a: null } })).message).toMatch(/no labels/)
})

test("hardening merges switch by switch", () => {
  expect(native.mergeHardening({})).toEqual({})
  expect(native.mergeHardening({ inherited: true, own: { dnsOverTcp: false } })).toEqual({
    narrowFqdnFallback: true,
    dnsOverTcp: false,
    noPortForwardAccount: true,
    restrictedPods: true,
  })
})

test.each([
  [{ operator: "" }, "operator: expected In, NotIn, Exists or DoesNotExist"],
  [{ operator: "In", values: [] }, "values: expected at least one"],
  [{ operator: "Exists", values: ["a"] }, "values: expected none"],
])("the expression %j, which no server takes, is refused", (expression, message) => {
  const fromSelector = { matchExpressions: [{ key: "app", ...expression }] }
  expect(() => specOf({ ingressRule: { fromSelector } })).toThrow(
    `fromSelector.matchExpressions[0].${message}`,
  )
})

test("a CIDR that is padded with zeros is written so that others can read it", () => {
  const { ingress } = specOf({ ingressRule: { fromCidr: "0010.0.0.0/008" } })
  expect(ingress[0].from).toEqual([{ ipBlock: { cidr: "10.0.0.0/8" } }])
})

test("an endpoint object whose host name is none does not open the internet", () => {
  const to = hostname => specOf({ egressRule: { toEndpoint: { level: 3, type: "hostname", hostname } } })
  expect(to("10.0.0.0/8").egress).toEqual([{ to: [{ ipBlock: { cidr: "10.0.0.0/8" } }], ports: [] }])
  expect(() => to("[db.shop")).toThrow(/toEndpoint.hostname: .* is neither an IP address nor a host name/)
})

test.each([
  [{ fromCidr: null }, /fromCidr is undefined, which leaves the rule's ports open to anyone/],
  [{ fromNamespaces: [], fromSelector: { a: "b" } }, /fromNamespaces holds nothing.*own namespace/],
  [{ fromNamespace: "a", fromSelectors: [] }, /fromSelectors holds nothing.*every pod/],
])("a blank peer field that widens its rule draws a warning: %j", (peers, warning) => {
  const args = { ingressRule: { ...peers, toPort: { port: 80 } } }
  expect(native.networkPolicySpec({ backend: "native", args }).warnings).toEqual([
    expect.stringMatching(warning),
  ])
})

test("a blank peer field that widens nothing draws none", () => {
  const args = {
    ingressRule: { fromCidr: "10.0.0.0/8", fromWorkload: null, fromNamespaces: [], toPort: { port: 80 } },
  }
  expect(native.networkPolicySpec({ backend: "native", args }).warnings).toEqual([])
})

test("a connection takes a port as a question does", () => {
  expect(native.connectionPorts({ args: { port: "53/udp" } })).toEqual([{ port: 53, protocol: "UDP" }])
})
