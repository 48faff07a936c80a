import type { Naming } from "../runtime/naming"
import type { Target } from "../runtime/provider"

/**
 * The name that an object has in the cluster, for others that are named after it. In the update that renames
 * it, the object does not record that name yet, so the cluster is asked.
 */
export async function lastingName(
  target: Target | undefined,
  { at, kept, formerNames }: Naming,
  name: string,
): Promise<string> {
  if (kept !== undefined || !at) return kept ?? name
  for (const former of formerNames) {
    if (!(await target?.observer?.get(at, former))?.found) continue
    // An alias may be older than the object.
    return (await target?.observer?.get(at, name))?.found ? name : former
  }
  return name
}
