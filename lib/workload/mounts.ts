// What a workload mounts. The hash of the uids in its template rolls the pods when one is replaced.
import type { Resource } from "@pulumi/pulumi"
import { HASH_PREFIX } from "../native"
import { onceCreated, referTo } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { isMount } from "./containers"

type Holder = Record<string, unknown>

/** What one pod template mounts. */
export class Mounts {
  readonly #uids: Pending<string>[] = []

  /** Stands for a source in the call that makes the template. An unknown uid does not stop that call. */
  readonly refer = (resource: Resource, key: string): object => {
    if (!isMount(key)) return referTo(resource)
    const uid = onceCreated<string>(resource, "metadata", "uid")
    this.#uids.push(uid)
    return referTo(resource, { uid: uid.then(it => (it.known ? it : it.with(""))) })
  }

  /** The resources that the hash covers. */
  async resources(): Promise<Set<Resource>> {
    return new Set((await Promise.all(this.#uids)).flatMap(({ dependencies }) => [...dependencies]))
  }

  /** Of a spec whose uids are unknown, only the hash is. */
  async finish(spec: Settled<object>, path: string[]): Promise<void> {
    if (!spec.known || (await Promise.all(this.#uids)).every(({ known }) => known)) return
    const hash = Object.keys(annotationsOf(spec, path) ?? {}).find(key => key.startsWith(HASH_PREFIX))
    if (!hash) return
    delete annotationsOf(spec, path)?.[hash]
    annotateUnknown(spec, path, `${HASH_PREFIX}unknown`)
  }
}

function annotationsOf(spec: Settled<object>, path: string[]): Holder | undefined {
  return [...path, "metadata", "annotations"].reduce(
    (holder: Holder | undefined, key) => holder?.[key] as Holder | undefined,
    spec.value as Holder,
  )
}

/** Gives the pod template at `path` an annotation whose value a preview does not know. */
export function annotateUnknown(spec: Settled<object>, path: string[], key: string): void {
  Object.assign(annotationsOf(spec, path) ?? {}, { [key]: toOutput(new Settled(undefined).asUnknown()) })
}
