// Highstate's sidecars: containers that run beside Pulumi until the operation ends.
import type { Sidecar } from "../native"
import { loadInUnit } from "./optional"

interface Platform {
  getHighstateRuntime?(): { sidecar: { start(sidecar: Sidecar): Promise<unknown> } }
}

/** Resolves once the sidecar is ready. `purpose` completes "Cannot ..." in an error. */
export async function startSidecar(sidecar: Sidecar, purpose: string): Promise<void> {
  const platform = await loadInUnit<Platform>("@highstate/pulumi")
  if (!platform) {
    throw new Error(
      `Cannot ${purpose}: that takes a Highstate unit whose project has @highstate/pulumi. ` +
        "In a plain program, run kubectl port-forward yourself.",
    )
  }
  if (!platform.getHighstateRuntime) {
    throw new Error(
      `Cannot ${purpose}: this @highstate/pulumi has no getHighstateRuntime, and so no sidecars. ` +
        "Upgrade Highstate to 0.24.1 or later.",
    )
  }
  await platform.getHighstateRuntime().sidecar.start(sidecar)
}
