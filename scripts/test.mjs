// Builds what is needed and runs the suites.
//
//   node scripts/test.mjs            all of them but those from engine on
//   node scripts/test.mjs cluster    those on a real API server
//   node scripts/test.mjs engine     those on the real Pulumi engine, which it builds, with the released package
//   node scripts/test.mjs guides     the tutorial and the guides, from the tarball, on that engine
//   node scripts/test.mjs packets    real packets through a real policy enforcer, which it builds; needs root
//   node scripts/test.mjs pods       real pods on a real node, with that engine and that enforcer; needs root
//   node scripts/test.mjs package    those that install the release build, or with --debug the other
//   node scripts/test.mjs sdks       those that load Pulumi and need no engine, on its oldest and newest SDKs
//
// With --no-skips, a skipped test fails the run. With --no-build, it tests the build that is there.
import { parseArgs } from "node:util"
import { buildEnforcer } from "./enforcer.mjs"
import { buildEngine } from "./engine.mjs"
import { hostTarget } from "./platforms.mjs"
import { findConnectivitySets, findCrds } from "./programs.mjs"
import { buildReleased } from "./released.mjs"
import { copyWithSdks, SDKS } from "./sdks.mjs"
import { inRoot, run, tool } from "./shell.mjs"
import { obstacleTo, SUITES } from "./suites.mjs"

const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: { "no-skips": { type: "boolean" }, "no-build": { type: "boolean" }, debug: { type: "boolean" } },
})
const { cluster, engine, guides, packets, pods, install, sdks, shell, helm, browser } = SUITES
const named = { cluster, engine, guides, packets, pods, package: install, sdks }
const only = named[positionals[0]]
if (positionals.length > 0 && !only) {
  console.error(`Name one of ${Object.keys(named).join(", ")}. To run one file, use npx vitest run <file>.`)
  process.exit(1)
}

const skipped = (only ? [only] : [cluster, shell, helm, browser]).flatMap(suite => obstacleTo(suite) ?? [])
const isStrict = options["no-skips"] || process.env.CI === "true"
const failures = skipped.filter(({ isForThisSystem }) => only || (isStrict && isForThisSystem))
for (const { reason } of failures) console.error(reason)
if (failures.length > 0) process.exit(1)

if (options.debug) process.env.HIGHSTATE_K8S_DEBUG_BUILD = "1"
if (!options["no-build"])
  run(process.execPath, ["scripts/build.mjs", ...(only === install && !options.debug ? ["--release"] : [])])
// These pack the build that is there.
if (only === guides || only === install) run(process.execPath, ["scripts/build.mjs", "--reference-only"])
if ([engine, guides, pods].includes(only)) buildEngine()
if (only === engine) buildReleased()
if (only === packets || only === pods) buildEnforcer()

const reporters = options["no-skips"] ? ["--reporter=default", "--reporter=./scripts/no-skips.mjs"] : []
if (only === sdks) {
  const others = [
    engine.folder,
    guides.folder,
    packets.folder,
    pods.folder,
    install.folder,
    browser.folder,
    "__test__/bindings/",
  ]
  const excluded = others.flatMap(folder => ["--exclude", `${folder}**`])
  for (const name of Object.keys(SDKS)) {
    const { folder, node } = copyWithSdks(name)
    run(node, [inRoot("node_modules/vitest/vitest.mjs"), "run", ...reporters, ...excluded], { cwd: folder })
  }
} else if (only === pods) {
  run(inRoot("__test__/pods/isolate.sh"), ["node_modules/.bin/vitest", "run", ...reporters, pods.folder])
} else if (only) {
  tool("vitest", ["run", ...reporters, only.folder])
} else {
  // napi builds for an explicit target. Naming the same one shares the compiled dependencies.
  for (const tests of ["--lib", "--test=schema", "--doc"])
    run("cargo", ["test", "--locked", tests, "--target", hostTarget()])
  tool("vitest", [
    "run",
    ...reporters,
    ...[engine, guides, packets, pods, install, ...skipped].flatMap(({ folder }) => [
      "--exclude",
      `${folder}**`,
    ]),
  ])
  for (const { reason } of skipped) console.log(`SKIPPED: ${reason}`)
}
if (![guides, install, packets, pods].includes(only) && !findCrds())
  console.log("SKIPPED: the suites on custom resources, which need CRD_FOLDER. See CONTRIBUTING.md.")
if (!only && !process.env.SHARED_DATA)
  console.log(
    "SKIPPED: the published answers for other dialects, which need SHARED_DATA. See CONTRIBUTING.md.",
  )
if (!only && !findConnectivitySets())
  console.log("SKIPPED: the published sets of policies, which need CONNECTIVITY_FOLDER. See CONTRIBUTING.md.")
