// A bundle that the original deployed has another entrypoint. In that stack's state, workloads depend on its
// ConfigMap through their specs, so replacing it would delete them. It is edited in place, this once.
import { log } from "@pulumi/pulumi"
import type { Additions, Survey } from "../core/lifecycle"
import { hasForeignEntrypoint } from "../native"

/** The provider that edits the bundle's ConfigMap, if the original wrote that. */
export async function takeOver(
  { at, given, kept, target }: Survey,
  name: string,
  about: string,
): Promise<Additions> {
  const seen = at && (await target?.observer?.get(at, given ?? kept ?? name))
  if (!seen?.isFromPulumi || !hasForeignEntrypoint(seen.found?.data)) return {}
  log.warn(
    `${about}: its ConfigMap is edited in place, so running pods go on with the scripts that they began`,
  )
  return { options: { provider: target?.editingProvider?.() } }
}
