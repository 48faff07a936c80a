// Builds the binary of one platform into its package under npm/.
// That takes zig and cargo-zigbuild, except for macOS on a Mac and for Windows on Windows.
//
//   node scripts/prebuild.mjs <platform> [further arguments for cargo]
import { compile, install } from "./compile.mjs"
import { PLATFORMS } from "./platforms.mjs"

const [name, ...cargoArgs] = process.argv.slice(2)
const platform = PLATFORMS.find(it => it.name === name)
if (!platform) {
  console.error(`Name one of the platforms ${PLATFORMS.map(it => it.name).join(", ")}.`)
  process.exit(1)
}

// Linux takes zig even for itself, which links against an older glibc than the machine has.
const isNative = process.platform !== "linux" && name.startsWith(process.platform)
const zigTarget = isNative ? undefined : platform.zigTarget
install(compile({ target: platform.target, zigTarget, cargoArgs }), platform.binary)
console.log(platform.binary)
