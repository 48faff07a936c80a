// The matchers, and the example's own connectivity.
import fs from "node:fs"
import path from "node:path"
import { yaml } from "@pulumi/kubernetes"
import { expect, test } from "vitest"
import { getProvider } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { KUBECONFIG, makeCluster } from "../support.ts"
import "../../dist/testing/vitest.mjs"
import { analyzeConnectivity } from "../../index.js"
import { renderShop } from "../../scripts/examples.mjs"
import { root } from "../../scripts/shell.mjs"
import { app, policy, tiers } from "./manifests.ts"

const analysis = analyzeConnectivity(tiers())

test("the example allows its four connections and no other, and has no warnings", async () => {
  const shop = await renderShop()
  expect(shop).toAllow("web", "api", 3000)
  expect(shop).toDeny("web", "database")
  expect(shop).toHaveNoWarnings()
  expect(
    shop.connectivity.format("txt"),
  ).toBe(`10.0.0.0-10.0.255.255[External] => shop/web[Deployment] : TCP 8080
shop/api[Deployment] => shop/database[StatefulSet] : TCP 5432
shop/backup[CronJob] => shop/database[StatefulSet] : TCP 5432
shop/web[Deployment] => shop/api[Deployment] : TCP 3000
`)
})

test("the example allows the same with Cilium's policies", async () => {
  const [native, shop] = [await renderShop(), await renderShop({ config: { cilium: "true" } })]
  expect(shop.connectivity.canReach("web", "api").reason).toContain("allowed by CiliumNetworkPolicy")
  expect(shop).toAllow("web", "api", 3000)
  expect(shop).toAllow("api", "kube-dns", "53/UDP")
  expect(shop).toDeny("web", "database")
  expect(shop).toDeny("api", "example.com")
  expect(shop).toHaveNoWarnings()
  expect(shop.connectivity.format("txt")).toBe(native.connectivity.format("txt"))
})

test("the example is closed to every other pod and address", async () => {
  const shop = await renderShop({ enforcer: "calico", podCidrs: ["10.244.0.0/16"] })
  expect(shop).toBeReachableOnlyFrom("database", ["api", "backup"])
  expect(shop).toBeReachableOnlyFrom("api", "web")
  expect(shop).toBeReachableOnlyFrom("web", "10.0.0.0/16")
  expect(shop).toReachOnly("web", ["api", "kube-dns"])
  expect(shop).toReachOnly("api", ["database", "kube-dns"])
  expect(shop).toReachOnly("database", "kube-dns")
  expect(shop).toDeny("*", "backup")
  expect(shop).toDeny("api", "internet")
  expect(shop).toDeny("internet", "web")
  expect(shop).not.toBeReachableOnlyFrom("database", "api")
  expect(shop.connectivity.exposures).toEqual([])
  expect(fs.readFileSync(path.join(root, "examples/shop/README.md"), "utf8")).toContain(
    shop.connectivity.format("mermaid"),
  )
})

test("without the pods' addresses, a pod may be in the load balancer's range, and that is no proof", async () => {
  const shop = await renderShop()
  const message = /cannot be shown.*any pod in any namespace => shop\/web.*podCidrs/s
  expect(() => expect(shop).toBeReachableOnlyFrom("web", "10.0.0.0/16")).toThrow(message)
  expect(() => expect(shop).not.toBeReachableOnlyFrom("web", "10.0.0.0/16")).toThrow(message)
})

test("a failed proof names the other peers, and a slip proves nothing", () => {
  const open = analyzeConnectivity([
    ...tiers(),
    policy("shop/db", { ...app("db"), ingress: [{ from: [{ namespaceSelector: {} }] }] }),
  ])
  expect(() => expect(open).toBeReachableOnlyFrom("db", ["api"])).toThrow(
    /db to be reachable only from \[api\]:.*any pod in any namespace => shop\/db/s,
  )
  expect(() => expect(open).not.toReachOnly("db", "kube-dns")).toThrow("can reach nothing else")
  expect(() => expect(open).not.toReachOnly("web", ["apo"])).toThrow(/peers\[0\].*did you mean api/)
  expect(() => expect(open).toReachOnly("web", undefined as never)).toThrow("peers[0]")
  expect(() => expect(open).toReachOnly("web", "*")).toThrow("nothing to prove")
  expect(() => expect(open).toReachOnly("internet", [])).toThrow("expected a workload")
})

test("a policy still denies when respond answers for it", async () => {
  const shop = await renderShop({
    respond: ({ inputs }) => (inputs.kind === "NetworkPolicy" ? inputs : undefined),
  })
  expect(shop).toDeny("web", "database")
})

test("a failure prints the reason", () => {
  expect(() => expect(analysis).toAllow("web", "api", 1)).toThrow(
    /to be allowed:.*ingress: denied.*only TCP 8080/s,
  )
  expect(() => expect(analysis).toDeny("web", "api")).toThrow(
    /to be denied:.*allowed by NetworkPolicy shop\/api/s,
  )
  expect(() => expect(analysis).not.toAllow("web", "api")).toThrow(/to be denied/)
  expect(() => expect(analyzeConnectivity(tiers().slice(0, 1))).toHaveNoWarnings()).toThrow(
    /no policy selects shop\/web/,
  )
  expect(analyzeConnectivity(tiers().slice(0, 1))).toHaveNoWarnings("no-policy")
})

test.each([
  [
    "holds in part",
    policy("shop/x", { ...app("web"), ingress: [{ from: [{ ipBlock: { cidr: "10.0.0.0/9" } }] }] }),
  ],
  [
    "leaves a policy out",
    { apiVersion: "security.istio.io/v1", kind: "AuthorizationPolicy", metadata: { name: "x" } },
  ],
])("an answer that %s passes no matcher, negated or not", (_, more) => {
  const unproven = analyzeConnectivity([...tiers(), more])
  for (const name of ["toAllow", "toDeny"]) {
    expect(() => expect(unproven)[name]("10.0.0.0/8", "web")).toThrow("cannot be shown")
    expect(() => expect(unproven).not[name]("10.0.0.0/8", "web")).toThrow("cannot be shown")
  }
})

test("a misspelt name, a result that was not awaited and a preview prove nothing", async () => {
  expect(() => expect(analysis).toDeny("web", "dv")).toThrow("did you mean db")
  expect(() => expect(Promise.resolve(analysis)).not.toAllow("web", "db")).toThrow("the awaited result")
  const preview = await renderShop({ preview: "echo" })
  expect(() => preview.connectivity).toThrow("render without it")
})

test.each([
  ["the objects of kubernetes:yaml/v2:ConfigGroup", () => new yaml.v2.ConfigGroup("more", { yaml: "" })],
  [
    "which of the program's clusters",
    () => getProvider(makeCluster({ name: "other", kubeconfig: KUBECONFIG.replace(".10:", ".11:") })),
  ],
])("a render says that it leaves out %s", async (what, more) => {
  const { connectivity } = await render(() => void [getProvider(makeCluster()), more()])
  expect(connectivity.warnings).toMatchObject([
    { code: "not-modelled", subject: expect.stringContaining(what) },
  ])
})
