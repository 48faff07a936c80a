// Builds what is needed and runs the suites.
//
//   node scripts/test.mjs            all of them
//   node scripts/test.mjs cluster    those on a real API server
import { execFileSync } from "node:child_process"
import { findBinaries } from "./control-plane-binaries.mjs"
import { run, tool } from "./shell.mjs"

const CLUSTER_SUITES = "__test__/cluster/"
const isClusterOnly = process.argv[2] === "cluster"

const { missing } = findBinaries()
const lack =
  `The suites on a real API server need ${missing.join(", ")}, on PATH or in KUBEBUILDER_ASSETS. ` +
  "conda-forge has them as etcd, kubernetes-server and kubernetes-client."
if (missing.length > 0 && (isClusterOnly || process.env.CI === "true")) {
  console.error(lack)
  process.exit(1)
}

run(process.execPath, ["scripts/build.mjs"])

if (isClusterOnly) {
  tool("vitest", ["run", CLUSTER_SUITES])
} else {
  // napi builds for an explicit target. Naming the same one shares the compiled dependencies.
  const host = /^host: (.+)$/m.exec(execFileSync("rustc", ["-vV"], { encoding: "utf8" }))[1]
  run("cargo", ["test", "--locked", "--lib", "--target", host])
  tool("vitest", ["run", ...(missing.length > 0 ? ["--exclude", `${CLUSTER_SUITES}**`] : [])])
  if (missing.length > 0) console.log(`SKIPPED: ${CLUSTER_SUITES}. ${lack}`)
}
