// Keeps what others wrote into an object out of the unencrypted state.
//
// The provider stores the whole object as the API server has it, and encrypts only what this resource sent as
// a secret. kubectl even copies a Secret's data into an annotation.

import { containsUnknowns } from "@pulumi/pulumi"
import { mayCopyObject } from "../native"
import { omit, settle } from "./inputs"
import { perRun } from "./registry"
import type { Pending, Settled } from "./settled"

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
export async function unconcealed<T>(live: Settled<T>, key: string, sent: unknown): Pending<T> {
  if ((await settle(sent)).secret) return live
  const { annotations } = (live.value ?? {}) as { annotations?: object }
  if (key !== "metadata" || !annotations) return live.revealed()
  const others = omit(annotations, [LAST_APPLIED]) as Record<string, string>
  const open = live.with({ ...live.value, annotations: others })
  return containsUnknowns(others) || mayCopyObject(others) ? open : open.revealed()
}
