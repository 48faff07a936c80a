// Builds the binary of one platform into its package under npm/. Those for Linux need zig and cargo-zigbuild.
//
//   node scripts/prebuild.mjs <platform> [further arguments for cargo]
import fs from "node:fs"
import path from "node:path"
import { PLATFORMS } from "./platforms.mjs"
import { root, run } from "./shell.mjs"

const [name, ...rest] = process.argv.slice(2)
const platform = PLATFORMS.find(it => it.name === name)
if (!platform) {
  console.error(`Name one of the platforms ${PLATFORMS.map(it => it.name).join(", ")}.`)
  process.exit(1)
}
const { target, zigTarget, binary } = platform

// A library must share Node's musl. On Windows a C runtime of its own spares users an installation.
if (!name.includes("gnu") && !name.includes("darwin"))
  process.env.RUSTFLAGS = `${process.env.RUSTFLAGS ?? ""} -C target-feature=${name.endsWith("musl") ? "-" : "+"}crt-static`

run(zigTarget ? "cargo-zigbuild" : "cargo", [
  "rustc",
  // Cargo silently skips link-time optimisation while it also builds the rlib.
  "--crate-type=cdylib",
  "--lib",
  "--locked",
  "--profile=prebuilt",
  `--target=${zigTarget ?? target}`,
  ...rest,
])

const folder = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", target, "prebuilt")
const library = fs.readdirSync(folder).find(file => /^(lib)?highstate_k8s_native\.(so|dylib|dll)$/.test(file))
fs.copyFileSync(path.join(folder, library), binary)
console.log(binary)
