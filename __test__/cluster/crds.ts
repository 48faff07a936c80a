// The CRDs of Gateway API, cert-manager and Cilium. They are third-party files, so they are not in the project.
import path from "node:path"
import { findCrds } from "../../scripts/programs.mjs"

/** Where they are, if anywhere. */
export const crdFolder: string | undefined = findCrds()

/** Installs the CRDs of some of `gateway-api`, `cert-manager` and `cilium`, and waits until they are served. */
export async function applyCrds(plane, ...folders: string[]) {
  const files = folders.flatMap(folder => ["-f", path.join(crdFolder, folder)])
  for (const args of [
    ["apply", "--server-side", ...files],
    ["wait", "--for=condition=Established", "--timeout=120s", "crd", "--all"],
  ]) {
    const { status, stderr } = await plane.kubectl(args)
    if (status !== 0) throw new Error(stderr)
  }
}
