// Highstate's sidecars: containers that run beside Pulumi until the operation ends.
import type { Sidecar } from "../native"
import { loadInUnit } from "./optional"

interface Sidecars {
  /** Resolves once the sidecar is ready. */
  start(sidecar: Sidecar): Promise<unknown>
}

/** The platform's sidecars, if the program is a unit of a Highstate that has them. */
export async function platformSidecars(): Promise<Sidecars | undefined> {
  const platform = await loadInUnit<{ getHighstateRuntime?(): { sidecar: Sidecars } }>("@highstate/pulumi")
  return platform?.getHighstateRuntime?.().sidecar
}
