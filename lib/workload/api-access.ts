// The policy that lets pods with RBAC rules reach the API server.
//
// A policy that allows one destination also denies all others, so it is made only for pods that are isolated already.
import type { Resource } from "@pulumi/pulumi"
import { policyAt } from "../policy/ends"
import type { Side } from "../policy/isolation"
import { ONLY_OPENS, onceIsolated } from "../policy/isolation"
import { COMPOSED_DESCRIPTION } from "../policy/manifest"
import type { NetworkPolicy } from "../policy/network-policy"
import type { Pods, WorkloadPeer } from "../policy/pods"
import { podsOf } from "../policy/pods"
import { defaultDenyOf } from "../runtime/hardening"
import { chain, dig, settle } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { impliedOptions } from "../runtime/options"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import type { Companions } from "./companions"
import { NONE } from "./implied"

/**
 * Registers it, unless the workload's own policy decides. It is given only under a namespace's default deny: any other
 * isolating policy may come later in the program, or wait for these pods, so they cannot wait for this one.
 */
export async function openApiServer(companions: Companions): Pending<Resource | undefined> {
  const { name, args, opts, cluster, namespace, self } = companions.draft
  if (args.networkPolicy?.allowKubeApiServer !== undefined) return NONE
  const workload = (await self()) as WorkloadPeer
  const pods = podsOf(workload) as Pods
  const open = (): NetworkPolicy =>
    policyAt(
      { workload, pods },
      { name: `${name}-api-server`, opts: impliedOptions(opts, workload) },
      {
        name: chain(companions.name, own => `${own}-api-server`),
        allowKubeApiServer: true,
        [COMPOSED_DESCRIPTION]: `Allow "${name}" to reach the API server.`,
        [ONLY_OPENS]: true,
      },
    )

  const [given, actual] = await Promise.all([namespaceNameOf(namespace), pods.namespace])
  if (given.value === actual.value && (await defaultDenyOf(namespace))) return dig(open(), "networkPolicy")

  const side = await settle<unknown>({
    clusterId: dig(clusterFacts(cluster, "id"), "id"),
    pods: { namespace: actual, labels: dig(pods.selector, "matchLabels") },
    direction: "egress",
  })
  if (side.known) onceIsolated(side.value as Side, open)
  return NONE
}
