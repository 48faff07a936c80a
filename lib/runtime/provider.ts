import { Provider } from "@pulumi/kubernetes"
import type { Alias, Input, ResourceOptions } from "@pulumi/pulumi"
import { containsUnknowns, log, runtime } from "@pulumi/pulumi"
import type { Cluster, Exact } from "../native"
import { CLUSTER_UID, kubeconfigText, providerName } from "../native"
import { isRealEngine } from "../sdk"
import { keepsRunning } from "./component"
import type { Identity } from "./identity"
import { IDENTIFY_FIRST, identify, overwriteGuard } from "./identity"
import type { Source } from "./inputs"
import { hasInputs, pick, settle } from "./inputs"
import { Observer } from "./observer"
import { toOutput } from "./outputs"
import { placeholderName } from "./preview"
import { perRun } from "./registry"
import { noteReliance, refuseIfRelied } from "./reliance"
import type { Pending } from "./settled"
import { Settled } from "./settled"
import { usedClusters } from "./used-clusters"

/** Where objects are sent. */
export interface Target extends Identity {
  /** For each object: its provider, and perhaps a hook that guards it. */
  options: Pick<ResourceOptions, "provider" | "hooks">
  /** Absent under mocks, and in a preview that does not know the kubeconfig. */
  observer?: Observer
  /** To be awaited before an object keeps a name or a selector that only the cluster records. */
  relyOnCluster?(): Promise<unknown>
  /** Another provider for it, which edits a ConfigMap's data where the first would replace the object. */
  editingProvider?(): Provider
}

interface Connection {
  provider: Provider
  target: Promise<Target>
}

const connections = perRun(() => new Map<string, Connection & { kubeconfigs: Set<string> }>())

/** All that is in one namespace asks with the same object. */
const found = perRun(() => new WeakMap<Cluster, Connection | undefined>())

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

function connect(name: string, text: Settled<string>, cluster?: Cluster): Connection {
  const kubeconfig = toOutput(text.concealed())
  if (!text.known || !isRealEngine()) {
    // A preview that does not know the kubeconfig must not take that for another cluster.
    const opts = isRealEngine() ? { ignoreChanges: ["clusterIdentifier"] } : undefined
    const provider = new Provider(name, { kubeconfig }, opts)
    return { provider, target: Promise.resolve({ options: { provider } }) }
  }
  const observer = new Observer(text.value)
  const id = containsUnknowns(cluster?.id) ? undefined : cluster?.id
  const identity = keepsRunning(identify({ ...cluster, name: cluster?.name ?? name, id }, observer))
  // The SDK reads this once the inputs have resolved. Only a transformation gives it to the SDK uncopied.
  const ignoreChanges: string[] = []
  const clusterIdentifier = identity.then(({ uid }) => {
    if (!uid) ignoreChanges.push("clusterIdentifier")
    return uid as string
  })
  const make = (name: string, more?: object, aliases?: Promise<Alias>[]): Provider =>
    new Provider(
      name,
      { kubeconfig, clusterIdentifier, ...more },
      { aliases, transformations: [({ props, opts }) => ({ props, opts: { ...opts, ignoreChanges } })] },
    )
  // Were it made anew, Pulumi would delete through the old one, whose server may be gone.
  const alias = identity.then(({ formerId }) => ({ name: formerProviderName(cluster, formerId) ?? name }))
  const provider = make(name, {}, [alias])
  let editing: Provider | undefined
  const editingProvider = (): Provider => {
    editing ??= make(`${name}.editing`, { enableConfigMapMutable: true })
    return editing
  }
  const target = identity.then(async found => {
    const { failure } = await observer.contact
    if (failure && !runtime.isDryRun()) await refuseIfRelied(name, failure)
    let noted: Promise<unknown> | undefined
    const relyOnCluster = (): Promise<unknown> => {
      noted ??= failure ? Promise.resolve() : noteReliance(name)
      return noted
    }
    const hooks = found.uid ? undefined : { beforeCreate: [overwriteGuard(name, observer, IDENTIFY_FIRST)] }
    return { ...found, options: { provider, hooks }, observer, relyOnCluster, editingProvider }
  })
  return { provider, target: keepsRunning(target) }
}

/** The name that a provider had, if that followed the cluster's id and no other provider has it now. */
function formerProviderName(cluster: Cluster | undefined, formerId: string | undefined): string | undefined {
  if (!cluster || !formerId || (cluster.connectionId ?? cluster.id) !== cluster.id) return undefined
  const name = providerName({ id: formerId, name: cluster.name })
  return connections().has(name) ? undefined : name
}

/** The id that a cluster had in the last update, if it has another now. */
export async function formerIdOf(cluster: Pending<Cluster>): Promise<string | undefined> {
  return (await targetOf(await cluster))?.formerId
}

/** Where the objects of a resolved cluster go, unless a preview does not know what to call its provider. */
export function targetOf(cluster: Settled<Cluster>): Promise<Target> | undefined {
  if (!cluster.known || typeof cluster.value !== "object" || !cluster.value)
    return connectionOf(cluster)?.target
  if (!found().has(cluster.value)) found().set(cluster.value, connectionOf(cluster))
  return found().get(cluster.value)?.target
}

function connectionOf(cluster: Settled<Cluster>): Connection | undefined {
  const { id, name, connectionId, kubeconfig, metadata } = cluster.value ?? {}
  if (!cluster.known || containsUnknowns([name, connectionId ?? id])) return undefined

  usedClusters().add(cluster.value)
  const key = providerName({ id: connectionId ?? id, name })
  const fingerprint = containsUnknowns(kubeconfig)
    ? undefined
    : JSON.stringify(kubeconfig?.content ?? kubeconfig)
  let entry = connections().get(key)
  if (!entry) {
    const uid = metadata?.[CLUSTER_UID]
    const text = containsUnknowns([kubeconfig, uid])
      ? cluster.asUnknown<string>()
      : cluster.with(kubeconfigText({ kubeconfig }))
    entry = { ...connect(key, text, cluster.value), kubeconfigs: new Set() }
    connections().set(key, entry)
  }
  if (fingerprint && !entry.kubeconfigs.has(fingerprint) && entry.kubeconfigs.add(fingerprint).size > 1) {
    log.warn(
      `Two kubeconfigs share the provider ${key}, which uses the first. Give each its own connectionId.`,
    )
  }
  return entry
}

/**
 * The provider for a cluster. There is one for each cluster name and connection.
 *
 * Its `clusterIdentifier` is the uid of the namespace `kube-system`, so a new token, context, URL, CA or proxy
 * updates the provider and replaces nothing. The stack keeps that uid, with a digest of the URL and the CA, in a
 * component of the type `highstate:k8s:ClusterIdentity`. A scope's cluster carries the uid of the cluster that it
 * came from. A failure to read the uid never counts as a change: without it, a new URL is taken to lead to the
 * same cluster, unless the update is refused because that is in doubt.
 *
 * A cluster's default `id` follows its URL, and is part of the Pulumi names of the provider and of the policies
 * that `allowTo` and the presets make. When it changes, they get aliases to their former names.
 */
export function getProvider(cluster: Cluster): Provider
/** @deprecated Use `getProviderAsync` for a cluster that is, or holds, an Output or a promise. */
export function getProvider(cluster: Input<Cluster>): Provider | Promise<Provider>
export function getProvider(cluster: Input<Cluster>): Provider | Promise<Provider> {
  if (hasInputs(cluster)) return getProviderAsync(cluster)
  return connectionOf(new Settled(cluster as Cluster))?.provider as Provider
}

/** `getProvider`, once the cluster has resolved. */
export async function getProviderAsync(cluster: Input<Cluster>): Promise<Provider> {
  const resolved = await settleCluster(cluster)
  return (connectionOf(resolved) ?? connect(placeholderName(), resolved.asUnknown())).provider
}
