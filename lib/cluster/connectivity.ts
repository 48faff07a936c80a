// Who can reach whom in a live cluster.

import type { Input } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { AnalyzeClusterOptions, Connectivity, LiveCluster } from "../native"
import * as native from "../native"
import { resolveNow } from "../runtime/calls"

/** Analyses a live cluster. Its user needs `list` on namespaces, pods, workloads and policies everywhere. */
export function analyzeCluster(
  cluster: Input<LiveCluster>,
  options?: AnalyzeClusterOptions,
): Promise<Connectivity> {
  return CallSite.follow(async () => {
    const args = await resolveNow<{ cluster: LiveCluster }>("analyzeCluster", { cluster }, options)
    return native.analyzeCluster(args.cluster, options)
  })
}
