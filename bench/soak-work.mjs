// What the soak repeats. Inputs differ from call to call, so that a cache without a bound would show.
import assert from "node:assert"
import { createRequire } from "node:module"
import { setImmediate as nextTurn } from "node:timers/promises"

const require = createRequire(import.meta.url)
const native = require("../index.js")

const kubeconfig = n => `current-context: c
clusters: [{ name: c${n}, cluster: { server: "https://192.0.2.1:6443" } }]
contexts: [{ name: c, context: { cluster: c${n}, user: u } }]
users: [{ name: u, user: { token: t${n} } }]
`
const address = n => `10.${(n >> 16) & 255}.${(n >> 8) & 255}.${n & 255}`
const pod = name => ({ apiVersion: "v1", kind: "Pod", metadata: { name, labels: { app: name } } })
const rule = n => ({
  ingressRule: { fromCidr: address(n), fromSelector: { app: "web" }, toPort: { port: 80 } },
})
const refused = (code, call) => n => assert.throws(() => call(n), { code })

let cluster, analysis, watch

/** Each makes one call. */
const CALLS = [
  n => native.parseAddress(address(n)),
  n => native.parseEndpoint(`https://host${n}.example.com/a`),
  n => native.parseEndpoints([`${address(n)}:80`, "db:5432"]),
  n => native.objectMetadata({ name: `o${n}`, metadata: { labels: { n: `${n}` } } }),
  n => native.serviceSpec({ args: { port: { port: (n % 65535) + 1 } } }),
  n => native.workloadSpec({ kind: "Deployment", name: `w${n}`, args: { container: { image: "nginx" } } }),
  n => native.networkPolicySpec({ backend: "native", args: rule(n) }),
  n => native.networkPolicySpec({ backend: "cilium", args: rule(n) }),
  n => native.scopeKubeconfig({ kubeconfig: kubeconfig(n), user: "robot", token: "t" }),
  n => (cluster = native.clusterFromKubeconfig({ kubeconfig: kubeconfig(n) })),
  () => (watch = new native.StatusWatch(cluster, [])),
  // It never started, so this passes through the runtime's thread and no further.
  () => watch.close(),
  n => (analysis = native.analyzeConnectivity([pod("web"), pod("db"), pod(`p${n}`)])),
  () => analysis.canReach("web", "db", 80),
  () => analysis.connections,
  () => analysis.format("txt"),
  refused("INVALID_ADDRESS", n => native.parseAddress(`no${n}`)),
  refused("INVALID_KUBECONFIG", n => native.currentContext({ kubeconfig: `a: [${n}` })),
  refused("INVALID_ARGUMENT", n => native.parseEndpoint(BigInt(n))),
  n => assert.rejects(native.analyzeCluster(null, { [`typo${n}`]: 1 }), { code: "INVALID_ARGUMENT" }),
]

let made = 0

/** Makes the next `count` calls. */
export async function callBindings(count) {
  for (const end = made + count; made < end; made++) {
    await CALLS[made % CALLS.length](made)
    if (made % 1000 === 0) await nextTurn()
  }
}

/** A program of two workloads, with their configuration and policies. */
export function shop() {
  const { ConfigMap, Deployment, Namespace, NetworkPolicy, Secret, StatefulSet } = require("../dist/index.js")
  const cluster = native.clusterFromKubeconfig({ kubeconfig: kubeconfig(made++) })
  const namespace = Namespace.create(`shop${made}`, { cluster })
  const container = { image: "nginx", port: { containerPort: 80 } }
  ConfigMap.create("settings", { namespace, data: { made: `${made}` } })
  Secret.create("password", { namespace, stringData: { made: `${made}` } })
  NetworkPolicy.create("deny", { namespace, isolateIngress: true, isolateEgress: true })
  const db = StatefulSet.create("db", { namespace, container })
  Deployment.create("web", { namespace, container, service: {} }).allowTo(db)
}
