// Highstate's own packages, which are optional peers and work only inside a unit.
import { messageOf } from "../runtime/errors"
import { isHighstateUnit, resolveFromProgram } from "./import-base"
import { importOnce } from "./import-once"

/** Loads one of the platform's packages, if the program is a unit and its project has that package. */
export async function loadInUnit<T>(packageName: string): Promise<T | undefined> {
  if (!isHighstateUnit()) return undefined
  const url = await resolveFromProgram(packageName).catch(error => {
    // A package that is there and broken must not be silently replaced by ours.
    if (!/^Cannot find package '@highstate\//.test(messageOf(error))) throw error
  })
  return url ? importOnce<T>(url) : undefined
}
