// Finds the Pulumi CLI and the Kubernetes provider for __test__/engine, and builds with Go what is missing.
import { createHash } from "node:crypto"
import fs from "node:fs"
import path from "node:path"
import { cacheRoot, findPrograms } from "./programs.mjs"
import { root, run } from "./shell.mjs"

const MODULES = path.join(root, "__test__/engine/tools")

/** Each has a Go module of its own, since the provider does not compile against so new an engine. */
const BUILDS = {
  pulumi: {
    folder: "cli",
    source: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
    version: "github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.248.0",
  },
  "pulumi-resource-kubernetes": {
    folder: "provider",
    source: ".",
    // Its module has no tags. This is the commit of 15 January 2026, after 4.24.
    version: "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/version.Version=v4.25.0-dev",
  },
}

/** A new one whenever a Go module changes. */
function cacheFolder() {
  const hash = createHash("sha256")
  for (const file of ["cli/go.mod", "provider/go.mod", "provider/main.go"])
    hash.update(fs.readFileSync(path.join(MODULES, file)))
  return path.join(cacheRoot(), `engine-${hash.digest("hex").slice(0, 12)}`)
}

/** As `findPrograms`: those on PATH, else those that were built. */
export function findEngine() {
  return findPrograms(Object.keys(BUILDS), [cacheFolder()])
}

/** Builds the programs that `findEngine` misses. */
export function buildEngine() {
  for (const name of findEngine().missing) {
    console.error(`> ${name}, once, with Go`)
    const { folder, source, version } = BUILDS[name]
    const flags = ["-o", path.join(cacheFolder(), name), "-ldflags", `-s -w -X ${version}`]
    run("go", ["-C", path.join(MODULES, folder), "build", ...flags, source], { quiet: true })
  }
}
