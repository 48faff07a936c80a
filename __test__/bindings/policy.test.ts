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
