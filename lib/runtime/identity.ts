// Which cluster a provider leads to.
//
// While a provider's `clusterIdentifier` stays the same, no change of its kubeconfig replaces anything. So it
// is the uid of `kube-system`, which nothing rotates. The state keeps that, and the address, in a component.
import type { ResourceHookArgs } from "@pulumi/pulumi"
import { ComponentResource, getProject, getStack, log, ResourceHook, runtime } from "@pulumi/pulumi"
import type { Cluster, ObjectCollection } from "../native"
import { CLUSTER_UID, checkClusterChange } from "../native"
import { refusal } from "./errors"
import { peel, settle } from "./inputs"
import type { Contact, Observer } from "./observer"
import { perRun } from "./registry"

const DECLARE = `the cluster's metadata["${CLUSTER_UID}"]`

type Sighted = { address: string; clusterId?: string; uid?: string }

/** Which cluster it is. */
export interface Identity {
  /** The uid of `kube-system`, if it is known. */
  uid?: string
  /** The entity's `id` in the last update, if the same cluster has another now. Some Pulumi names hold it. */
  formerId?: string
  /** The `project/stack` of the last update, if it has been renamed since. */
  formerStack?: string
}

/** `project/stack`. */
export function stackName(): string {
  return `${getProject()}/${getStack()}`
}

/** An update hook is the one place where a program sees what the state has. */
class ClusterIdentity extends ComponentResource {
  /** Its `uid` is the last one that was known. */
  readonly #memory: Identity

  constructor(key: string, name: string, now: Sighted, isReachable: boolean) {
    const memory: Identity = { uid: now.uid }
    const stack = stackName()
    const check = ({ oldInputs, oldOutputs }: ResourceHookArgs): void => {
      if (!oldInputs?.address) return
      const before = { address: oldInputs.address, uid: oldInputs.uid ?? oldOutputs?.uid }
      checkClusterChange({ name, before, now, isReachable })
      memory.uid ??= before.uid
      if (oldInputs.stack !== stack) memory.formerStack = oldInputs.stack
      if (memory.uid === before.uid && oldInputs.clusterId !== now.clusterId)
        memory.formerId = oldInputs.clusterId
    }
    const hooks = { beforeUpdate: [new ResourceHook(`identity-${key}`, check, { onDryRun: true })] }
    // The hook runs only for a change, and an outage must not lose the uid. A preview has none to show.
    const inputs = { ...now, stack, unreachableAt: isReachable ? undefined : new Date().toISOString() }
    const ignoreChanges = !isReachable && runtime.isDryRun() ? ["uid", "unreachableAt"] : []
    super("highstate:k8s:ClusterIdentity", key, inputs, { hooks, ignoreChanges })
    this.#memory = memory
  }

  /** Resolves once the engine has accepted the record. */
  async remembered(): Promise<Identity> {
    await peel(this.urn)
    return this.#memory
  }

  protected override async initialize(): Promise<void> {
    await peel(this.urn)
    this.registerOutputs({ uid: this.#memory.uid })
  }
}

interface ClusterRecord {
  address: string
  uid: Promise<string | undefined>
  clusterId?: string
  remembered: Promise<Identity>
}

/** By the cluster's name. Several may have one. */
const records = perRun(() => new Map<string, ClusterRecord[]>())

/** The identity of the cluster `name`, once it has been checked against the last update's. */
export async function identify(
  { name, id, metadata }: Pick<Cluster, "name"> & Partial<Cluster>,
  observer: Observer,
): Promise<Identity> {
  const declared: unknown = metadata?.[CLUSTER_UID]
  const about = `Cluster ${JSON.stringify(name)}`
  if (declared != null && (typeof declared !== "string" || !declared))
    throw refusal(`${about}: metadata["${CLUSTER_UID}"]: expected the uid of the namespace kube-system`)
  const { address, contact } = observer
  const own = contact.then(({ uid }) => declared ?? uid)
  const record = address === undefined ? undefined : recordOf(name, { address, clusterId: id }, own, contact)
  const [uid, first, { failure }, former] = await Promise.all([own, record?.uid, contact, record?.remembered])
  const formerId = record?.clusterId === id ? former?.formerId : undefined
  const formerStack = former?.formerStack
  if (uid && first && uid !== first)
    throw refusal(`${about}: metadata["${CLUSTER_UID}"]: two connections to it give two uids; give both one`)
  if (uid) return { uid, formerId, formerStack }

  const forbidden = `its user may not get the namespace kube-system; allow that, or give its uid as ${DECLARE}`
  log.warn(
    `${about}: its identity is unknown, so a new URL or authority may be refused: ${failure ?? forbidden}`,
  )
  return { formerId, formerStack }
}

function recordOf(
  name: string,
  { address, clusterId }: Sighted,
  uid: ClusterRecord["uid"],
  contact: Promise<Contact>,
): ClusterRecord {
  const namesakes = records().get(name) ?? []
  const known = namesakes.find(it => it.address === address)
  if (known) return known
  const key = namesakes.length === 0 ? name : `${name}.${namesakes.length}`
  const remembered = Promise.all([uid, contact]).then(([uid, { failure }]) =>
    new ClusterIdentity(key, name, { address, clusterId, uid }, !failure).remembered(),
  )
  const record = { address, clusterId, uid, remembered }
  records().set(name, [...namesakes, record])
  return record
}

/** A hook that refuses to create an object which Pulumi has made already, or with `guardsAny` one that exists. */
export function overwriteGuard(
  name: string,
  observer: Observer,
  advice: string,
  guardsAny = false,
): ResourceHook {
  return new ResourceHook(name, async ({ type, newInputs }) => {
    const { apiVersion, kind, metadata } = (await settle(newInputs ?? {})).value as ObjectCollection & {
      metadata?: { name?: string; namespace?: string }
    }
    if (!kind || !metadata?.name || type.endsWith("Patch")) return
    const seen = await observer.getAgain({ apiVersion, kind, namespace: metadata.namespace }, metadata.name)
    if (!(guardsAny ? seen?.found : seen?.isFromPulumi)) return
    const origin = guardsAny ? "which exists already" : "which it has made before"
    throw refusal(`Pulumi would write over this ${kind}, ${origin}, and may then delete it. ${advice}`)
  })
}

/** What to do when `overwriteGuard` refuses for a cluster without an identity. */
export const IDENTIFY_FIRST =
  "If the cluster has a new URL or authority, update once with the old kubeconfig and with the uid of " +
  `kube-system as ${DECLARE}, and then with the new one.`
