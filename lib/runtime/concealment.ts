// Keeps what others wrote into an object out of the unencrypted state.
//
// The provider stores the whole object as the API server has it, and encrypts only what this resource sent as
// a secret. kubectl even copies a Secret's data into an annotation.
import { dig, omit, settle } from "./inputs"
import { perRun } from "./registry"
import type { Pending } from "./settled"

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

/** The outputs that may hold another's secret. */
export const SHARED_OUTPUTS = ["metadata", "spec", "data", "binaryData", "stringData", "__inputs"]

/** The kinds that the program patches, each with the names. `undefined` is a name that is not plain text. */
const patched = perRun(() => new Map<string, Set<string | undefined>>())

/** Records a patch, so that the resource that creates its object conceals it too. */
export function notePatch(kind: string, name: unknown): void {
  const names = patched().get(kind) ?? new Set()
  patched().set(kind, names.add(typeof name === "string" ? name : undefined))
}

/** Whether the program may patch this object. */
export function isPatched(kind: string, name: string): boolean {
  const names = patched().get(kind)
  return Boolean(names?.has(name) || names?.has(undefined))
}

/** An output that only the state had to conceal. It stays secret if what was `sent` for it is. */
export async function unconcealed<T>(object: unknown, key: string, sent: unknown): Pending<T> {
  const live = await dig<T>(object, key)
  if (!live.secret || (await settle(sent)).secret) return live
  if (key !== "metadata") return live.revealed()
  return live.revealed().map(metadata => {
    const annotations = (metadata as { annotations?: object } | undefined)?.annotations
    return annotations ? { ...metadata, annotations: omit(annotations, [LAST_APPLIED]) } : metadata
  })
}
