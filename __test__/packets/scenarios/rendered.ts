// The policies that this package writes. Each scenario also says what its program means to open and to close.
import { Deployment, Namespace, NetworkPolicy, Service, StatefulSet } from "../../../dist/index.js"
import { render } from "../../../dist/testing/index.js"
import { renderShop } from "../../../scripts/examples.mjs"
import { deployment } from "../../connectivity/manifests.ts"
import { makeCluster } from "../../support.ts"
import type { Scenario } from "../scenario.ts"

/** What a cluster has besides the program's objects. */
const NEIGHBOURS = [
  deployment("kube-system/coredns", { "k8s-app": "kube-dns" }, [{ containerPort: 53, protocol: "UDP" }]),
  deployment("other/stranger", {}, [{ containerPort: 6443 }]),
]

/** Two namespaces with no policy yet. */
function shop(hardening?: object, ofCluster?: object) {
  const cluster = makeCluster(ofCluster)
  const [namespace, data] = ["shop", "data"].map(name => Namespace.create(name, { cluster, hardening }))
  const serving = (name: string, containerPort: number) => ({ image: "app", port: { name, containerPort } })
  return {
    namespace,
    data,
    web: Deployment.create("web", { namespace, container: { image: "app" } }),
    api: Deployment.create("api", { namespace, container: serving("http", 8080) }),
    db: StatefulSet.create("db", { namespace: data, container: serving("sql", 5432) }),
  }
}

type Shop = ReturnType<typeof shop>
type Program = Omit<Scenario, "objects"> & {
  hardening?: object
  cluster?: object
  write(shop: Shop): unknown
}

const isolatedWith = (write: (namespace: Namespace) => unknown) => (shop: Shop) => [
  NetworkPolicy.isolateNamespace(shop.namespace),
  write(shop.namespace),
]

/** A Service on port 80, before the api's 8080. */
const front = (namespace: Namespace, targetPort: number | string) =>
  Service.create("front", {
    namespace,
    selector: { "app.kubernetes.io/name": "api" },
    port: { port: 80, targetPort },
  })

const PRESETS: Program[] = [
  {
    name: "isolateNamespace",
    write: isolatedWith(() => {}),
    open: ["stranger -> db 5432/TCP"],
    closed: ["web -> api 8080/TCP", "web -> coredns 53/UDP", "192.0.2.10 -> api 8080/TCP"],
  },
  {
    name: "allowInsideNamespace",
    write: isolatedWith(it => NetworkPolicy.allowInsideNamespace(it)),
    open: ["web -> api 8080/TCP", "api -> web 9999/UDP"],
    closed: ["web -> db 5432/TCP", "stranger -> api 8080/TCP"],
  },
  {
    name: "allowKubeDns",
    write: isolatedWith(it => NetworkPolicy.allowKubeDns(it)),
    open: ["web -> coredns 53/UDP"],
    closed: ["web -> coredns 53/TCP", "web -> stranger 53/UDP", "web -> 192.0.2.10 53/UDP"],
  },
  {
    name: "allowKubeDns, with dnsOverTcp",
    hardening: { dnsOverTcp: true },
    write: isolatedWith(it => NetworkPolicy.allowKubeDns(it)),
    open: ["web -> coredns 53/UDP", "web -> coredns 53/TCP"],
  },
  {
    name: "allowKubeApiServer",
    write: isolatedWith(it => NetworkPolicy.allowKubeApiServer(it)),
    open: ["web -> 192.0.2.10 6443/TCP"],
    closed: ["web -> 203.0.113.200 6443/TCP", "web -> stranger 6443/TCP"],
  },
  {
    name: "allowAllEgress",
    write: isolatedWith(it => NetworkPolicy.allowAllEgress(it)),
    open: ["web -> db 5432/TCP", "web -> 203.0.113.200 9999/UDP", "web -> 2001:db8::10 9999/TCP"],
    closed: ["web -> api 8080/TCP"],
  },
  {
    name: "allowAllIngress",
    write: isolatedWith(it => NetworkPolicy.allowAllIngress(it)),
    open: ["stranger -> api 8080/TCP", "203.0.113.200 -> web 9999/UDP", "2001:db8::10 -> api 8080/TCP"],
    closed: ["web -> api 8080/TCP"],
  },
  {
    name: "allowEgressToEndpoint",
    write: isolatedWith(it =>
      ["udp://192.0.2.10:514", "[2001:db8::10]:443"].map(to => NetworkPolicy.allowEgressToEndpoint(it, to)),
    ),
    open: ["web -> 192.0.2.10 514/UDP", "web -> 2001:db8::10 443/TCP"],
    closed: ["web -> 192.0.2.10 514/TCP", "web -> 192.0.2.10 443/TCP", "web -> 203.0.113.200 514/UDP"],
  },
  {
    name: "allowEgressToBestEndpoint",
    write: isolatedWith(it => NetworkPolicy.allowEgressToBestEndpoint(it, ["10.0.5.5:443"])),
    open: ["web -> 10.0.5.5 443/TCP"],
    closed: ["web -> 10.0.5.5 9999/TCP", "web -> 192.0.2.10 443/TCP"],
  },
  {
    name: "allowIngressFromEndpoint",
    write: isolatedWith(it => NetworkPolicy.allowIngressFromEndpoint(it, "203.0.113.200")),
    open: ["203.0.113.200 -> api 8080/TCP"],
    closed: ["192.0.2.10 -> api 8080/TCP", "api -> 203.0.113.200 8080/TCP"],
  },
]

const CONNECTIONS: Program[] = [
  {
    name: "allowTo",
    write: ({ web, api, db }) => [web.allowTo(api), api.allowTo(db)],
    open: ["web -> api 8080/TCP", "api -> db 5432/TCP", "web -> coredns 53/TCP", "stranger -> web 9999/TCP"],
    closed: ["web -> db 5432/TCP", "web -> api 8080/UDP", "stranger -> api 8080/TCP"],
  },
  {
    name: "allowFrom, with ports, under default deny",
    write: ({ namespace, data, api, db }) => [
      [namespace, data].map(it => NetworkPolicy.isolateNamespace(it)),
      db.allowFrom(api, { ports: ["8125/UDP", { range: [9000, 9010] }] }),
    ],
    open: ["api -> db 8125/UDP", "api -> db 9010/TCP"],
    closed: ["api -> db 5432/TCP", "api -> db 9011/TCP", "db -> api 8125/UDP"],
  },
  {
    name: "allowTo a sidecar's port",
    write({ namespace, web }) {
      const initContainer = {
        name: "proxy",
        image: "app",
        restartPolicy: "Always",
        port: { name: "proxy", containerPort: 9000 },
      }
      return web.allowTo(
        Deployment.create("meshed", { namespace, container: { image: "app" }, initContainer }),
      )
    },
    open: ["web -> meshed 9000/TCP"],
    closed: ["api -> meshed 9000/TCP"],
  },
  ...[8080, "http"].map(targetPort => ({
    name: `the endpoint of a Service from port 80 to ${targetPort}`,
    write: ({ namespace, data }: Shop) =>
      new NetworkPolicy("out", {
        namespace: data,
        egressRule: { toEndpoints: front(namespace, targetPort).endpoints },
      }),
    open: ["db -> api 8080/TCP"],
    closed: ["db -> api 80/TCP", "db -> web 8080/TCP"],
  })),
  {
    name: "toService and fromService",
    write({ namespace, data }) {
      const service = front(namespace, 8080)
      const [egressRule, ingressRule] = [{ toService: service }, { fromService: service }]
      return new NetworkPolicy("both", { namespace: data, egressRule, ingressRule })
    },
    open: ["db -> api 8080/TCP", "api -> db 5432/TCP"],
    closed: ["db -> web 8080/TCP", "web -> db 5432/TCP"],
  },
  {
    name: "the pods of the cluster",
    write: ({ namespace }) =>
      new NetworkPolicy("pods", {
        namespace,
        ingressRule: { fromClusterPods: true },
        egressRule: { toClusterPods: true },
      }),
    open: ["stranger -> api 8080/TCP", "web -> db 5432/TCP"],
    closed: ["10.0.5.5 -> api 8080/TCP", "web -> 192.0.2.10 9999/TCP"],
  },
  ...[false, true].map(narrowFqdnFallback => ({
    name: `a host name, with narrowFqdnFallback ${narrowFqdnFallback}`,
    hardening: { narrowFqdnFallback },
    write: ({ namespace }: Shop) =>
      new NetworkPolicy("out", { namespace, egressRule: { toFqdn: "example.com", toPort: { port: 443 } } }),
    open: ["web -> 203.0.113.200 443/TCP", "web -> coredns 53/UDP"],
    closed: [
      ...["web -> 10.0.5.5 443/TCP", "web -> db 443/TCP"],
      ...(narrowFqdnFallback ? ["web -> 100.64.0.9 443/TCP", "web -> 203.0.113.200 9999/TCP"] : []),
    ],
  })),
]

const PEERS: Program[] = [
  {
    name: "safeDefaults, with peers that are no workloads",
    cluster: { safeDefaults: true },
    write: ({ namespace, web, api, db }) => [
      db.allowTo(front(namespace, 8080), { port: 80 }),
      web.allowTo({ host: "example.com", anyPublicAddress: true }, { port: 443 }),
      api.allowFrom({ namespace: "other" }),
    ],
    open: [
      "db -> front[Service] 80/TCP",
      "web -> 203.0.113.200 443/TCP",
      "stranger -> api 8080/TCP",
      "api -> coredns 53/TCP",
      "stranger -> 192.0.2.10 9999/TCP",
    ],
    closed: [
      "web -> api 8080/TCP",
      "web -> 203.0.113.200 80/TCP",
      "web -> 10.0.5.5 443/TCP",
      "web -> 100.64.0.9 443/TCP",
      "stranger -> db 5432/TCP",
    ],
  },
  {
    name: "safeDefaults, with exceptions and a DNS of the cluster's own",
    cluster: {
      safeDefaults: true,
      dns: { namespace: "other", selector: {}, port: 5353, addresses: ["10.0.5.5"] },
    },
    write: ({ web, api }) => [
      web.allowTo({ cidr: "192.0.0.0/4", except: ["192.0.2.0/24"] }, { ports: [80, 443] }),
      api.allowFrom({ cidr: "192.0.0.0/4", except: ["203.0.113.200"] }),
    ],
    open: [
      "web -> 203.0.113.200 443/TCP",
      "192.0.2.10 -> api 8080/TCP",
      "db -> stranger 5353/UDP",
      "db -> 10.0.5.5 53/UDP",
    ],
    closed: [
      "web -> 192.0.2.10 443/TCP",
      "203.0.113.200 -> api 8080/TCP",
      "db -> coredns 53/UDP",
      "db -> stranger 53/UDP",
    ],
  },
]

async function example(loadBalancerCidr: string, open: string[], closed: string[]): Promise<Scenario> {
  const { objects } = await renderShop({ config: { loadBalancerCidr } })
  return {
    name: `the example, with its load balancer in ${loadBalancerCidr}`,
    objects: [...objects, ...NEIGHBOURS],
    open: ["web -> api 3000/TCP", "api -> database 5432/TCP", "backup -> database 5432/TCP", ...open],
    closed: ["web -> database 5432/TCP", "api -> api 3000/TCP", "192.0.2.10 -> web 8080/TCP", ...closed],
  }
}

/** Runs each program. */
export const renderScenarios = (): Promise<Scenario[]> =>
  Promise.all([
    ...[...PRESETS, ...CONNECTIONS, ...PEERS].map(async ({ write, hardening, cluster, ...scenario }) => {
      const { objects } = await render(() => void write(shop(hardening, cluster)))
      return { ...scenario, objects: [...objects, ...NEIGHBOURS] }
    }),
    example("10.0.0.0/16", ["10.0.5.5 -> web 8080/TCP"], ["stranger -> web 8080/TCP"]),
    example("10.244.0.0/16", [], ["10.0.5.5 -> web 8080/TCP"]),
  ])
