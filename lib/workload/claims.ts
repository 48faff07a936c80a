// Reads of the claims that a StatefulSet's controller makes.
import type { ComponentResource } from "@pulumi/pulumi"
import { runtime } from "@pulumi/pulumi"
import type { Namespace } from "../core/namespace"
import { PersistentVolumeClaim } from "../kinds/persistent-volume-claim"
import { statefulSetClaims } from "../native"
import { cross } from "../runtime/bridge"
import { chain, dig, pick } from "../runtime/inputs"
import { nameOf, onceCreated } from "../runtime/live"
import { impliedOptions } from "../runtime/options"
import { asInput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { WorkloadParts } from "./lifecycle"
import type { ReplicaOptions } from "./options"

const DECIDING = ["replicas", "ordinals", "volumeClaimTemplates"]

/** Reads every claim of `set`. A preview lists one that is yet to be made, and does not read it. */
export async function readClaims(
  set: ComponentResource,
  { name, args, opts, mode, about, object, namespace }: WorkloadParts,
): Pending<PersistentVolumeClaim[]> {
  const [live, running, uid] = await Promise.all([
    dig(object, "spec"),
    onceCreated(set, "status", "replicas"),
    onceCreated(set, "metadata", "uid"),
  ])
  const spec = pick(live.known || mode !== "create" ? live : args, ...DECIDING)
  const { autoscale } = args as ReplicaOptions
  const lasting =
    mode === "create" && autoscale ? chain(autoscale, it => (it ? (it.min ?? 1) : undefined)) : undefined
  const request = {
    name,
    objectName: nameOf(set),
    spec,
    running: running.known ? running : undefined,
    lasting,
  }
  // Their names are in URNs, whatever secret the spec holds elsewhere.
  const claims = (await cross(statefulSetClaims, request, { about })).revealed()
  if (!claims.known) leaveOut(`the claims of ${about}`)

  const home = asInput(namespace as Pending<Namespace>)
  return claims.map(all =>
    all.map(claim => {
      const exists = uid.known && !(claim.isAwaited && runtime.isDryRun())
      const id = new Settled(claim.name)
      const read = { name: asInput(exists ? id : id.asUnknown<string>()), namespace: home }
      return PersistentVolumeClaim.get(claim.resourceName, read, impliedOptions(opts, set))
    }),
  )
}
