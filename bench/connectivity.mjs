// The analysis of a large cluster, and of a tenth of it. Each run is a process of its own.
//
//   node bench/connectivity.mjs
import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { summary, table } from "./report.mjs"

const RUNS = 7
const PER_NAMESPACE = 20
const QUESTIONS = 20_000

/** Each namespace denies by default. Its workloads form a ring, which the previous namespace can enter. */
function cluster(namespaces) {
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

async function measure(namespaces) {
  const { analyzeConnectivity } = await import("../index.js")
  const manifests = cluster(namespaces)
  const started = performance.now()
  const analysis = analyzeConnectivity(manifests)
  const [{ length: connections }] = [analysis.connections, analysis.warnings]
  const analysed = performance.now()
  for (let index = 0; index < QUESTIONS; index++)
    analysis.canReach(
      `n${index % namespaces}/w${index % 19}`,
      `n${(index + (index % 2)) % namespaces}/w${(index % 19) + 1}`,
      8080,
    )
  const microseconds = ((performance.now() - analysed) * 1000) / QUESTIONS
  return {
    connections,
    milliseconds: analysed - started,
    microseconds,
    megabytes: process.resourceUsage().maxRSS / 1024,
  }
}

if (process.argv[2]) {
  console.log(JSON.stringify(await measure(Number(process.argv[2]))))
} else {
  const rows = [25, 250].map(namespaces => {
    const run = () =>
      JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), String(namespaces)]))
    const runs = Array.from({ length: RUNS }, run)
    const column = key => summary(runs.map(it => it[key]))
    return [
      namespaces * PER_NAMESPACE,
      runs[0].connections,
      ...["milliseconds", "megabytes", "microseconds"].map(column),
    ]
  })
  console.log(
    table(
      ["Workloads, and policies", "Connections", "Analysis, ms", "Peak memory, MB", "canReach, µs"],
      rows,
    ),
  )
}
