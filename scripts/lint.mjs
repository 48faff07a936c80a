// Lints all code, tests too. The build is what type-checks lib/.
import "./build.mjs"
import fs from "node:fs"
import { layerFaults, sourcesIn } from "./layers.mjs"
import { inRoot, run, tool } from "./shell.mjs"

run("cargo", ["fmt", "--check"])
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"])
run("cargo", ["clippy", "--locked", "--no-default-features", "--", "-D", "warnings"])

// The fuzz targets are a workspace of their own, with our versions of the crates.
fs.copyFileSync(inRoot("Cargo.lock"), inRoot("fuzz/Cargo.lock"))
process.env.CARGO_TARGET_DIR ??= inRoot("target")
run("cargo", ["fmt", "--manifest-path=fuzz/Cargo.toml", "--check"])
run("cargo", ["clippy", "--manifest-path=fuzz/Cargo.toml", "--", "-D", "warnings"])

tool("biome", ["ci", "--error-on-warnings", "."])
run(process.execPath, ["scripts/build.mjs", "--reference-only"])

for (const fault of layerFaults(sourcesIn(inRoot("lib")))) {
  console.error(`lib/${fault}`)
  process.exitCode = 1
}
