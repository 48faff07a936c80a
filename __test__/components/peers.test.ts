// `allowTo` and `allowFrom` with peers that are no workloads, as the analyser reads their policies.
import * as pulumi from "@pulumi/pulumi"
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { makeCluster } from "../support.ts"
import { CILIUM, renderWarned } from "./policy-support.ts"

const NAME = "app.kubernetes.io/name"
const container = { image: "a", port: { name: "http", containerPort: 8080 } }

/** `shop` denies by default, and `ops` has no policy. */
function world(backend = {}) {
  const cluster = makeCluster(backend)
  const shop = k8s.Namespace.create("shop", { cluster, safeDefaults: true })
  const ops = k8s.Namespace.create("ops", { cluster })
  const [web, api] = ["web", "api"].map(name => k8s.Deployment.create(name, { namespace: shop, container }))
  for (const name of ["scraper", "logs"]) k8s.Deployment.create(name, { namespace: ops, container })
  const serviceOf = (name: string, namespace: k8s.Namespace) =>
    k8s.Service.create(name, { namespace, selector: { [NAME]: name }, port: { port: 80, targetPort: 8080 } })
  return { shop, ops, web, api, serviceOf }
}

const policiesIn = ({ manifests }) =>
  manifests.filter(it => it.kind.endsWith("NetworkPolicy") && it.metadata.name !== "safe-defaults")

describe.each([
  ["native", {}],
  ["Cilium", CILIUM],
])("with %s policies", (_, backend) => {
  test.each([
    {
      name: "a range with exceptions",
      write: ({ web }) =>
        web.allowTo({ cidr: "192.0.2.0/24", except: ["192.0.2.128/25"] }, { ports: [80, 443] }),
      open: ["web 192.0.2.1 80", "web 192.0.2.127 443"],
      closed: ["web 192.0.2.128 443", "web 192.0.2.1 81", "api 192.0.2.1 80"],
    },
    {
      name: "a range as the source",
      write: ({ web }) => web.allowFrom({ cidr: "192.0.2.0/24", except: ["192.0.2.9"] }),
      open: ["192.0.2.8 web 8080"],
      closed: ["192.0.2.9 web 8080", "192.0.2.8 web 80", "192.0.2.8 api 8080"],
    },
    {
      name: "a host",
      write: ({ web }) => web.allowTo({ host: "example.com", anyPublicAddress: true }, { port: 443 }),
      // The analyser cannot know the address of a name, which is all that a native policy sees.
      open: [backend === CILIUM ? "web example.com 443" : "web 203.0.113.9 443"],
      closed: [
        "web example.com 80",
        "web 203.0.113.9 80",
        "web 10.0.0.1 443",
        "web 169.254.0.1 443",
        "web 100.64.0.1 443",
      ],
    },
    {
      name: "a scraper, which stays free to call others",
      write: ({ api }) =>
        api.allowFrom({ namespace: "ops", selector: { [NAME]: "scraper" } }, { port: 9090 }),
      open: ["scraper api 9090", "scraper logs 8080"],
      closed: ["scraper api 8080", "logs api 9090", "scraper web 9090"],
    },
    {
      name: "a Service, whose pods stay open to others",
      write: ({ web, ops, serviceOf }) => web.allowTo(serviceOf("logs", ops)),
      open: ["web logs[Service] 80", "scraper logs[Deployment] 9999"],
      closed: ["web logs[Deployment] 80", "web scraper 8080"],
    },
    {
      name: "a Service behind our own default deny",
      write: ({ web, shop, serviceOf }) => web.allowTo(serviceOf("api", shop), { port: 80 }),
      open: ["web api[Service] 80"],
      closed: ["web api[Deployment] 80", "scraper api[Service] 80"],
    },
    {
      name: "selected pods behind our own default deny",
      write: ({ api }) => api.allowFrom({ selector: { [NAME]: "web" } }),
      open: ["web api 8080"],
      closed: ["api web 8080", "web api 80", "web logs 8080"],
    },
    {
      name: "short ports in a rule",
      write: ({ shop }) =>
        new k8s.NetworkPolicy("out", {
          namespace: shop,
          egressRule: { toNamespace: "ops", toPort: 443, toPorts: [80, "http"] },
        }),
      open: ["web logs 443", "web logs 80", "web logs 8080"],
      closed: ["web logs 81"],
    },
  ])("$name", async ({ write, open, closed }) => {
    const { connectivity, warnings } = await renderWarned(() => write(world(backend)))
    const isOpen = (text: string) => {
      const [from, to, port] = text.split(" ")
      return connectivity.canReach(from, to, Number(port)).allowed
    }
    expect([[...open, ...closed].filter(isOpen), warnings]).toEqual([open, []])
  })
})

test("a host that accepts any public address draws no warning from the analyser either", async () => {
  const codes = async (backend: object, peer: object) => {
    const { connectivity } = await renderWarned(() => world(backend).web.allowTo(peer, { port: 443 }))
    return connectivity.warnings.map(it => it.code).filter(it => it !== "no-policy")
  }
  const accepting = { host: "example.com", anyPublicAddress: true }
  expect(await codes({}, { host: "example.com" })).toEqual(["open-to-internet"])
  expect(await codes({}, accepting)).toEqual([])
  expect(await codes({}, { ...accepting, host: pulumi.secret("example.com"), name: "out" })).toEqual([])
  expect(await codes(CILIUM, accepting)).toEqual([])
})

test("equal calls share a policy, whose name is stored in stacks", async () => {
  const made = await renderWarned(() => {
    const { web } = world()
    for (const host of ["example.com", pulumi.output("Example.com")]) web.allowTo({ host }, { port: 443 })
  })
  expect(policiesIn(made).map(it => it.metadata.name)).toEqual(["web-to-example-com-egress-6c463a9b639e"])
  expect(made.warnings).toEqual([
    expect.stringMatching(/"example.com" opens the given ports at every public/),
  ])
})

test("a secret peer needs a name, and is then in no URN and no message", async () => {
  const allowing = (more: object) =>
    renderWarned(() =>
      world().web.allowTo({ host: pulumi.secret("hidden.example.com"), ...more }, { port: 443 }),
    )
  await expect(allowing({})).rejects.toThrow(/is a secret.*give the peer a name/)
  const made = await allowing({ name: "payments" })
  expect(policiesIn(made)[0].metadata.name).toMatch(/^web-to-payments-egress-/)
  expect(JSON.stringify([made.urns, made.warnings])).not.toContain("hidden")
})

test("a secret endpoint of a static helper draws a warning, and is refused under safe defaults", async () => {
  const allowing = (home: string) =>
    renderWarned(() =>
      k8s.NetworkPolicy.allowEgressToEndpoint(world()[home], pulumi.secret("192.0.2.7:5432")),
    )
  expect((await allowing("ops")).warnings).toEqual([expect.stringMatching(/^[^\d]*is a secret[^\d]*$/)])
  await expect(allowing("shop")).rejects.toThrow(/is a secret/)
})

test("a Service's endpoints are secret for their token alone, and draw no warning", async () => {
  const { warnings } = await renderWarned(() => {
    const { shop, ops, serviceOf } = world()
    k8s.NetworkPolicy.allowEgressToBestEndpoint(shop, serviceOf("logs", ops).endpoints)
  })
  expect(warnings).toEqual([])
})

test("a port name that a workload lacks draws a warning", async () => {
  const { warnings } = await renderWarned(() => {
    const networkPolicy = { ingressRule: { fromAll: true, toPorts: ["http", "htpp"] } }
    k8s.Deployment.create("it", { namespace: world().ops, container, networkPolicy })
  })
  expect(warnings).toEqual([expect.stringMatching(/NetworkPolicy "it".*"htpp"/)])
})

test.each([
  [({ web }) => web.allowTo({ cidr: "10.0.0.0/8" }), /allowTo: the destination's ports are not known/],
  [
    ({ web }) => web.allowTo({ namespace: "ops", selector: undefined }, { port: 80 }),
    /selector: is undefined/,
  ],
  [({ web }) => web.allowTo("example.com", { port: 80 }), /an object with host/],
  [
    ({ web }) => ["a.test", "b.test"].map(host => web.allowTo({ host, name: "x" }, { port: 80 })),
    /same name/,
  ],
  [
    ({ web }) =>
      web.allowFrom({ namespace: k8s.Namespace.create("far", { cluster: makeCluster({ name: "far" }) }) }),
    /another cluster/,
  ],
])("mistake %# is refused", (write, message) =>
  expect(renderWarned(() => write(world()))).rejects.toThrow(message),
)

test("a safe Namespace gets its end opened, also after an equal call that gave only its name", async () => {
  const { connectivity } = await renderWarned(() => {
    const { shop, web } = world()
    web
      .allowTo({ namespace: "shop" }, { port: 8080 })
      .apply(() => web.allowTo({ namespace: shop }, { port: 8080 }))
  })
  expect(connectivity.canReach("web", "api", 8080).allowed).toBe(true)
})
