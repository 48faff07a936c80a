// Seeded random clusters, with blocks that cut through the addresses of the pods and of the outside.
import { randomCluster } from "../../connectivity/random-cluster.ts"
import type { Scenario } from "../scenario.ts"

/** In each list, a block holds all those after it, since the API server refuses any other exception. */
const CIDRS = [
  ["0.0.0.0/0", "10.0.0.0/8", "10.244.0.0/16", "10.244.1.0/24", "10.244.1.12/32"],
  ["128.0.0.0/1", "192.0.0.0/4", "203.0.113.0/24", "203.0.113.200/32"],
  ["192.0.2.0/24", "192.0.2.10/31"],
  ["::/0", "2001:db8::/32", "2001:db8:1::/48"],
  ["fd00::/8", "fd00:244::/32", "fd00:244:2::/48"],
]

/** Those of the first seeds that make two policies or more. Some get a sidecar, or a pod on the host's network. */
export function randomScenarios(count: number): Scenario[] {
  const scenarios: Scenario[] = []
  for (let seed = 1; scenarios.length < count; seed++) {
    const { namespaces, workloads, policies } = randomCluster(seed * 7919, CIDRS)
    if (policies.length < 2) continue
    const [first, second] = workloads.map(workload => workload.spec.template.spec)
    if (seed % 3 === 0) {
      const ports = first.containers[0].ports.splice(0)
      Object.assign(first, {
        initContainers: [{ name: "proxy", image: "proxy", restartPolicy: "Always", ports }],
      })
    }
    if (seed % 7 === 0) {
      // On the host's network, two ports may not have one number.
      second.containers[0].ports.splice(1)
      Object.assign(second, { hostNetwork: true })
    }
    scenarios.push({ name: `seed ${seed}`, objects: [...namespaces, ...workloads, ...policies] })
  }
  return scenarios
}
