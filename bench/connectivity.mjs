// The analysis of a large cluster in two shapes, and of a tenth of it. Each run is a process of its own.
//
//   node bench/connectivity.mjs
import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { summary, table } from "./report.mjs"

const RUNS = 7
const PER_NAMESPACE = 20
const QUESTIONS = 20_000

/** Each namespace denies by default. Its workloads form a ring, which the previous namespace can enter. */
function rings(namespaces) {
  const app = index => ({ matchLabels: { app: `w${(index + PER_NAMESPACE) % PER_NAMESPACE}` } })
  const home = index => ({
    matchLabels: { "kubernetes.io/metadata.name": `n${(index + namespaces) % namespaces}` },
  })
  const manifests = []
  for (let n = 0; n < namespaces; n++) {
    manifests.push({
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: `n${n}`, labels: { team: `t${n % 10}` } },
    })
    for (let w = 0; w < PER_NAMESPACE; w++) {
      const metadata = { name: `w${w}`, namespace: `n${n}` }
      const containers = [
        { name: "app", image: "example/app", ports: [{ name: "http", containerPort: 8080 }] },
      ]
      const template = {
        metadata: { labels: { ...app(w).matchLabels, tier: `t${w % 3}` } },
        spec: { containers },
      }
      manifests.push({
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata,
        spec: { selector: app(w), template },
      })
      const peers = step => [
        { podSelector: app(w + step) },
        {
          namespaceSelector: home(n + step),
          podSelector: { matchExpressions: [{ key: "tier", operator: "In", values: [`t${w % 3}`] }] },
        },
      ]
      const outside = { ipBlock: { cidr: "10.0.0.0/8", except: ["10.1.0.0/16"] } }
      const spec = {
        podSelector: w === 0 ? {} : app(w),
        policyTypes: ["Ingress", "Egress"],
        ingress: w === 0 ? [] : [{ from: peers(-1), ports: [{ port: "http" }] }],
        egress:
          w === 0
            ? [{ to: [outside], ports: [{ port: 53, protocol: "UDP" }] }]
            : [{ to: peers(1), ports: [{ port: 8000, endPort: 9000 }] }],
      }
      manifests.push({ apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", metadata, spec })
    }
  }
  return manifests
}

/** What `allowTo` makes when every workload is a client of the first: a policy at each end. */
function star(namespaces) {
  const manifests = rings(namespaces).filter(({ kind }) => kind !== "NetworkPolicy")
  const [hub, ...clients] = manifests.filter(({ kind }) => kind === "Deployment")
  const policy = (own, other, type, side) => {
    const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": other.metadata.namespace } }
    const rule = {
      [side]: [{ namespaceSelector, podSelector: other.spec.selector }],
      ports: [{ port: 8080 }],
    }
    const name = [own, other].map(({ metadata }) => `${metadata.namespace}-${metadata.name}`).join("-")
    return {
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name, namespace: own.metadata.namespace },
      spec: { podSelector: own.spec.selector, policyTypes: ["Ingress", "Egress"], [type]: [rule] },
    }
  }
  return manifests.concat(
    clients.flatMap(client => [policy(client, hub, "egress", "to"), policy(hub, client, "ingress", "from")]),
  )
}

const SHAPES = {
  rings: {
    make: rings,
    destination: (index, namespaces) => `n${(index + (index % 2)) % namespaces}/w${(index % 19) + 1}`,
  },
  star: { make: star, destination: () => "n0/w0" },
}

async function measure({ make, destination }, namespaces) {
  const { analyzeConnectivity } = await import("../index.js")
  const manifests = make(namespaces)
  const started = performance.now()
  const analysis = analyzeConnectivity(manifests)
  const [{ length: connections }] = [analysis.connections, analysis.warnings]
  const analysed = performance.now()
  for (let index = 0; index < QUESTIONS; index++)
    analysis.canReach(`n${index % namespaces}/w${index % 19}`, destination(index, namespaces), 8080)
  const microseconds = ((performance.now() - analysed) * 1000) / QUESTIONS
  return {
    connections,
    milliseconds: analysed - started,
    microseconds,
    megabytes: process.resourceUsage().maxRSS / 1024,
  }
}

if (process.argv[2]) {
  console.log(JSON.stringify(await measure(SHAPES[process.argv[2]], Number(process.argv[3]))))
} else {
  const cases = Object.keys(SHAPES).flatMap(shape => [25, 250].map(namespaces => [shape, namespaces]))
  const rows = cases.map(([shape, namespaces]) => {
    const run = () =>
      JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), shape, String(namespaces)]))
    const runs = Array.from({ length: RUNS }, run)
    const column = key => summary(runs.map(it => it[key]))
    return [
      shape,
      namespaces * PER_NAMESPACE,
      runs[0].connections,
      ...["milliseconds", "megabytes", "microseconds"].map(column),
    ]
  })
  console.log(
    table(["Shape", "Workloads", "Connections", "Analysis, ms", "Peak memory, MB", "canReach, µs"], rows),
  )
}
