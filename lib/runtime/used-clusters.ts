// The clusters that a program deploys to, for `render`, whose analysis follows their DNS and their domain.
import { isDeepStrictEqual } from "node:util"
import type { Cluster } from "../native"
import { perRun } from "./registry"

/** Those that something has asked a provider for. */
export const usedClusters = perRun(() => new Set<Cluster>())

/** A setting, if all the clusters have it alike. */
export function commonSetting<Key extends keyof Cluster>(
  clusters: Iterable<Cluster>,
  key: Key,
): Cluster[Key] | undefined {
  const [first, ...others] = Array.from(clusters, it => it?.[key])
  return others.every(it => isDeepStrictEqual(it, first)) ? first : undefined
}
