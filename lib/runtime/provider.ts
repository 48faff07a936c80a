import { Provider } from "@pulumi/kubernetes"
import type { Input } from "@pulumi/pulumi"
import { containsUnknowns, log } from "@pulumi/pulumi"
import type { Cluster, Exact } from "../native"
import { kubeconfigText, providerName } from "../native"
import type { Source } from "./inputs"
import { hasInputs, pick, settle } from "./inputs"
import { toOutput } from "./outputs"
import { placeholderName } from "./preview"
import { perRun } from "./registry"
import type { Pending } from "./settled"
import { Settled } from "./settled"

const providers = perRun(() => new Map<string, { provider: Provider; kubeconfigs: Set<string> }>())

/** All that is in one namespace asks with the same object. */
const found = perRun(() => new WeakMap<Cluster, Provider | undefined>())

/** Resolves a cluster. Its name and id stay known in a preview that does not know its kubeconfig. */
export function settleCluster(cluster: Source<Cluster>): Pending<Exact<Cluster>> {
  return settle(cluster, { partial: true }) as Pending<Exact<Cluster>>
}

/**
 * Some members of a cluster, for a manifest. They are not secret for standing beside the kubeconfig:
 * every managed cluster's is a secret, and no preview would be readable.
 */
export async function clusterFacts(cluster: Source<Cluster>, ...keys: string[]): Pending<Cluster> {
  return (await pick(cluster, ...keys)).revealed() as Settled<Cluster>
}

function newProvider(name: string, kubeconfig: Settled<string>): Provider {
  return new Provider(name, { kubeconfig: toOutput(kubeconfig.concealed()) })
}

/** The provider of a resolved cluster, unless a preview does not know what to call it. */
export function providerOf(cluster: Settled<Cluster>): Provider | undefined {
  if (!cluster.known || typeof cluster.value !== "object" || !cluster.value) return findProvider(cluster)
  if (!found().has(cluster.value)) found().set(cluster.value, findProvider(cluster))
  return found().get(cluster.value)
}

function findProvider(cluster: Settled<Cluster>): Provider | undefined {
  const { id, name, connectionId, kubeconfig } = cluster.value ?? {}
  if (!cluster.known || containsUnknowns([name, connectionId ?? id])) return undefined

  const key = providerName({ id: connectionId ?? id, name })
  const fingerprint = containsUnknowns(kubeconfig)
    ? undefined
    : JSON.stringify(kubeconfig?.content ?? kubeconfig)
  let entry = providers().get(key)
  if (!entry) {
    const text = containsUnknowns(kubeconfig)
      ? cluster.asUnknown<string>()
      : cluster.with(kubeconfigText({ kubeconfig }))
    entry = { provider: newProvider(key, text), kubeconfigs: new Set() }
    providers().set(key, entry)
  }
  if (fingerprint && !entry.kubeconfigs.has(fingerprint) && entry.kubeconfigs.add(fingerprint).size > 1) {
    log.warn(
      `Two kubeconfigs share the provider ${key}, which uses the first. Give each its own connectionId.`,
    )
  }
  return entry.provider
}

/** The provider for a cluster. There is one for each cluster name and connection. */
export function getProvider(cluster: Cluster): Provider
/** @deprecated Use `getProviderAsync` for a cluster that is, or holds, an Output or a promise. */
export function getProvider(cluster: Input<Cluster>): Provider | Promise<Provider>
export function getProvider(cluster: Input<Cluster>): Provider | Promise<Provider> {
  if (hasInputs(cluster)) return getProviderAsync(cluster)
  return findProvider(new Settled(cluster as Cluster)) as Provider
}

/** `getProvider`, once the cluster has resolved. */
export async function getProviderAsync(cluster: Input<Cluster>): Promise<Provider> {
  const resolved = await settleCluster(cluster)
  return providerOf(resolved) ?? newProvider(placeholderName(), resolved.asUnknown())
}
