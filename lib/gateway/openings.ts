// The policies that let a shared gateway's pods through.
import type { ResourceOptions } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type { Cluster, Opening } from "../native"
import { isIsolated, ONLY_OPENS, onceIsolated } from "../policy/isolation"
import { NetworkPolicy } from "../policy/network-policy"
import { keepsRunning } from "../runtime/component"
import { dig } from "../runtime/inputs"
import type { Settled } from "../runtime/settled"

/** Registers each policy that is due, and gives the warnings. */
export function openWays(
  about: string,
  openings: Settled<Opening[]>,
  cluster: Settled<Cluster>,
  opts: ResourceOptions | undefined,
): void {
  for (const { name, pods, direction, rules, onlyIfIsolated, warning } of openings.value) {
    const side = { clusterId: cluster.value.id, pods, direction }
    const args = {
      cluster,
      namespace: pods.namespace,
      selector: openings.with({ matchLabels: pods.labels }),
      [`${direction}Rules`]: openings.with(rules),
      [ONLY_OPENS]: true,
    }
    const open = (): NetworkPolicy => new NetworkPolicy(name, args as never, opts)
    const warn = (): void => void log.warn(`${about}: ${warning}`)
    if (onlyIfIsolated) {
      onceIsolated(side, warning ? warn : open)
      continue
    }
    const policy = open()
    if (!warning) continue
    // By the time that this policy exists, the program has made those that it makes at once.
    const isolation = dig(policy, "networkPolicy", "urn").then(() => isIsolated(side))
    keepsRunning(isolation.then(is => is || warn()))
  }
}
