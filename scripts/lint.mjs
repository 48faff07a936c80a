// Lints all code, tests too. The build is what type-checks lib/.
import "./build.mjs"
import { run, tool } from "./shell.mjs"

run("cargo", ["fmt", "--check"])
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"])
run("cargo", ["clippy", "--locked", "--no-default-features", "--", "-D", "warnings"])
tool("biome", ["ci", "--error-on-warnings", "."])
