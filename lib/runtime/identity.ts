// Which cluster a provider leads to.
//
// While a provider's `clusterIdentifier` stays the same, no change of its kubeconfig replaces anything, and
// when it changes, everything is replaced. A replacement within one cluster writes over each object and then
// deletes it. So the identifier is the cluster's own, and the hooks here refuse that where it is in doubt.
import type { ResourceHookArgs } from "@pulumi/pulumi"
import { ComponentResource, log, ResourceHook } from "@pulumi/pulumi"
import type { ObjectCollection } from "../native"
import { refusal } from "./errors"
import { dig, peel, settle } from "./inputs"
import { Observer } from "./observer"
import { perRun } from "./registry"

/** The key of a cluster's `metadata` that gives the uid of `kube-system`, in the place of a read. */
export const CLUSTER_UID = "k8s.clusterUid"

const DECLARE = `the cluster's metadata["${CLUSTER_UID}"]`

/** What is known of a provider's cluster. */
export interface Identity {
  uid?: string
  /** To run before the provider is updated. */
  guard?: ResourceHook
}

/** By address. */
const records = perRun(() => new Map<string, { uid?: string; stored: Promise<unknown> }>())

/** Finds the identity of the cluster of the provider `name`, and checks it against the last update's. */
export async function identify(name: string, observer: Observer, declared: unknown): Promise<Identity> {
  if (declared != null && (typeof declared !== "string" || !declared))
    throw refusal(`${DECLARE}: expected the uid of the namespace kube-system`)
  const { uid: read, failure } = await observer.contact
  const uid = declared ?? read
  if (observer.address) await record(observer.address, uid)
  if (uid) return { uid }

  log.warn(
    `The provider ${name} cannot tell which cluster it leads to, so a new URL or authority may be refused: ` +
      (failure ??
        `its user may not get the namespace kube-system; allow that, or give that namespace's uid as ${DECLARE}`),
  )
  return { guard: failure ? blindMoveGuard(name, observer) : undefined }
}

/**
 * Keeps the uid in the state, under the address. If another cluster answers there, as after a restore from a
 * backup, the old provider would delete its objects from the new cluster.
 */
async function record(address: string, uid: string | undefined): Promise<void> {
  const refuseChange = ({ oldInputs }: ResourceHookArgs): void => {
    if (!oldInputs?.uid) return
    throw refusal(
      `The cluster at this URL was ${oldInputs.uid}, and is now ${uid}. Replacing its objects would delete ` +
        `them from the new cluster. To go on with the objects that are there, set ${DECLARE} to ` +
        `"${oldInputs.uid}", and run pulumi refresh.`,
    )
  }
  const first = records().get(address)
  if (first?.uid && uid && first.uid !== uid)
    throw refusal(
      `${DECLARE}: two clusters have one URL, and the uids ${first.uid} and ${uid}; give both one`,
    )
  if (!first) {
    const opts = uid
      ? {
          hooks: {
            beforeUpdate: [new ResourceHook(`same-cluster-${address}`, refuseChange, { onDryRun: true })],
          },
        }
      : { ignoreChanges: ["uid"] }
    const { urn } = new ComponentResource("highstate:k8s:ClusterIdentity", address, { uid }, opts)
    records().set(address, { uid, stored: peel(urn) })
  }
  await records().get(address)?.stored
}

/** The old identifier would stay on a provider that may now lead elsewhere. */
function blindMoveGuard(name: string, observer: Observer): ResourceHook {
  return new ResourceHook(`stays-${name}`, async ({ oldInputs }) => {
    const before = (await dig<string>(oldInputs, "kubeconfig")).value
    if (!oldInputs?.clusterIdentifier || Observer.addressOf(before) === observer.address) return
    throw refusal(
      `The provider ${name} has a new URL or authority, and the cluster cannot be read there, so it may be ` +
        `another one. Update when it can be reached, or give its uid as ${DECLARE}.`,
    )
  })
}

/** A hook that refuses to create an object which Pulumi has made already. `advice` says why that happens. */
export function overwriteGuard(name: string, observer: Observer, advice: string): ResourceHook {
  return new ResourceHook(name, async ({ type, newInputs }) => {
    const { apiVersion, kind, metadata } = (await settle(newInputs ?? {})).value as ObjectCollection & {
      metadata?: { name?: string; namespace?: string }
    }
    if (!kind || !metadata?.name || type.endsWith("Patch")) return
    const seen = await observer.getAgain({ apiVersion, kind, namespace: metadata.namespace }, metadata.name)
    if (!seen?.isFromPulumi) return
    throw refusal(
      `Pulumi would write over this ${kind}, which it has made before, and may then delete it. ${advice}`,
    )
  })
}

/** What to do when `overwriteGuard` refuses for a cluster without an identity. */
export const IDENTIFY_FIRST =
  "If the cluster has a new URL or authority, update once with the old kubeconfig and with the uid of " +
  `kube-system as ${DECLARE}, and then with the new one.`
