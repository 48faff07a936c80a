// Builds what is needed and runs the suites.
//
//   node scripts/test.mjs            all of them
//   node scripts/test.mjs cluster    those on a real API server
import { execFileSync } from "node:child_process"
import { CONTROL_PLANE, findCrds, findPrograms, HELM, SHELLS } from "./programs.mjs"
import { run, tool } from "./shell.mjs"

const cluster = {
  folder: "__test__/cluster/",
  programs: CONTROL_PLANE,
  hint: "conda-forge has them as etcd, kubernetes-server and kubernetes-client. Put them on PATH or in KUBEBUILDER_ASSETS.",
}
const shell = { folder: "__test__/shell/", programs: SHELLS, hint: "Debian has packages of those names." }
const helm = { folder: "__test__/helm/", programs: HELM, hint: "conda-forge has it as kubernetes-helm." }

const isClusterOnly = process.argv[2] === "cluster"
const skipped = (isClusterOnly ? [cluster] : [cluster, shell, helm]).flatMap(({ folder, programs, hint }) => {
  const { missing } = findPrograms(programs)
  return missing.length > 0 ? [{ folder, reason: `${folder} needs ${missing.join(", ")}. ${hint}` }] : []
})
if (skipped.length > 0 && (isClusterOnly || process.env.CI === "true")) {
  for (const { reason } of skipped) console.error(reason)
  process.exit(1)
}

run(process.execPath, ["scripts/build.mjs"])

if (isClusterOnly) {
  tool("vitest", ["run", cluster.folder])
} else {
  // napi builds for an explicit target. Naming the same one shares the compiled dependencies.
  const host = /^host: (.+)$/m.exec(execFileSync("rustc", ["-vV"], { encoding: "utf8" }))[1]
  run("cargo", ["test", "--locked", "--lib", "--target", host])
  tool("vitest", ["run", ...skipped.flatMap(({ folder }) => ["--exclude", `${folder}**`])])
  for (const { reason } of skipped) console.log(`SKIPPED: ${reason}`)
}
if (!findCrds())
  console.log("SKIPPED: the suites on custom resources, which need CRD_FOLDER. See docs/architecture.md.")
