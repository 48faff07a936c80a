// How a workload depends on the ConfigMaps and Secrets that it mounts.
//
// New data replaces such an object, and before that Pulumi deletes whatever has a property that came from
// it. The pods need only roll, which the hash of the uids in their template sees to. So the workload
// depends on these objects as a whole, and not through its spec.
import type { Resource } from "@pulumi/pulumi"
import { HASH_PREFIX } from "../native"
import { kindOf, onceCreated, referTo } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { isMount } from "./containers"

type Holder = Record<string, unknown>

/** What one pod template mounts. */
export class Mounts {
  readonly #mounted: { isClaim: boolean; uid: Pending<string> }[] = []

  /** Stands for a source in the call that makes the template. An unknown uid does not stop that call. */
  readonly refer = (resource: Resource, key: string): object => {
    if (!isMount(key)) return referTo(resource)
    const uid = onceCreated<string>(resource, "metadata", "uid")
    this.#mounted.push({ isClaim: kindOf(resource) === "PersistentVolumeClaim", uid })
    return referTo(resource, { uid: uid.then(it => (it.known ? it : it.with(""))) })
  }

  /** Splits off the dependencies that the hash covers. Of a spec whose uids are unknown, only the hash is. */
  async finish(spec: Settled<object>, path: string[]): Promise<{ spec: Settled<object>; after: Resource[] }> {
    if (!spec.known || this.#mounted.length === 0) return { spec, after: [] }
    const annotations = [...path, "metadata", "annotations"].reduce(
      (holder: Holder | undefined, key) => holder?.[key] as Holder | undefined,
      spec.value as Holder,
    )
    const hash = Object.keys(annotations ?? {}).find(key => key.startsWith(HASH_PREFIX))
    if (!annotations || !hash) return { spec, after: [] }

    const after = new Set<Resource>()
    for (const { isClaim, uid: pending } of this.#mounted) {
      const uid = await pending
      // A claim cannot be deleted while pods use it, so those do have to go first.
      if (!isClaim) for (const resource of uid.dependencies) after.add(resource)
      if (uid.known) continue
      delete annotations[hash]
      annotations[`${HASH_PREFIX}unknown`] = toOutput(new Settled(undefined).asUnknown())
    }
    const rest = new Set([...spec.dependencies].filter(resource => !after.has(resource)))
    return { spec: new Settled(spec.value, spec.secret, rest), after: [...after] }
  }
}
