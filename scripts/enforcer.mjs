// Finds kube-network-policies, which enforces policies for the suites that send packets, and builds it with Go if it is missing.
import { createHash } from "node:crypto"
import fs from "node:fs"
import path from "node:path"
import { cacheRoot } from "./programs.mjs"
import { inRoot, run } from "./shell.mjs"

const MODULE = inRoot("__test__/packets/enforcer")
const NAME = "kube-network-policies"

/** A new one whenever the Go module changes. */
function cachedProgram() {
  const hash = createHash("sha256").update(fs.readFileSync(path.join(MODULE, "go.mod")))
  return path.join(cacheRoot(), `enforcer-${hash.digest("hex").slice(0, 12)}`, NAME)
}

/** The enforcer's path, if it is built. One on PATH is not taken, since the listed faults are those of the pinned version. */
export const findEnforcer = () => (fs.existsSync(cachedProgram()) ? cachedProgram() : undefined)

/** Builds the enforcer, unless an earlier run did. */
export function buildEnforcer() {
  if (findEnforcer()) return
  console.error(`> ${NAME}, once, with Go`)
  // Most of the time goes on Kubernetes' generated clients, which compile faster without inlining.
  const flags = ["-o", cachedProgram(), "-gcflags", "all=-l -dwarf=false", "-ldflags", "-s -w"]
  run("go", ["-C", MODULE, "build", ...flags, `sigs.k8s.io/${NAME}/cmd`], { quiet: true })
}
