// Compiles the addon as it is shipped: with the profile `prebuilt`, which optimises at link time.
import fs from "node:fs"
import path from "node:path"
import { root, run } from "./shell.mjs"

const targetFolder = () => path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target")

/** Writes what a linker wants to see of a library that only the other system has, and gives the folder. */
function standIns(files) {
  const folder = path.join(targetFolder(), "stand-ins")
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    fs.writeFileSync(path.join(folder, name), text)
  }
  return folder
}

/** Only Apple's SDK has the frameworks. These name them, and macOS looks their symbols up as it loads the addon. */
function frameworks() {
  const stub = name => `--- !tapi-tbd
tbd-version: 4
targets: [x86_64-macos, arm64-macos]
install-name: /System/Library/Frameworks/${name}.framework/Versions/A/${name}
...
`
  const names = ["CoreFoundation", "Security"]
  return standIns(Object.fromEntries(names.map(name => [`${name}.framework/${name}.tbd`, stub(name)])))
}

/**
 * Gives the path of the library. `zigTarget` has zig link it, and `cargoArgs` go to Cargo.
 *
 * @param {{ target: string, zigTarget?: string, cargoArgs?: string[] }} options
 */
export function compile({ target, zigTarget, cargoArgs = [] }) {
  const built = zigTarget?.replace(/\.\d.*/, "") ?? target
  const env = {}
  // A library must share Node's musl. On Windows a C runtime of its own spares users an installation.
  const sign = { musl: "-", msvc: "+" }[built.split("-").at(-1)]
  if (sign) env.RUSTFLAGS = `${process.env.RUSTFLAGS ?? ""} -C target-feature=${sign}crt-static`
  const rustcArgs = []
  if (built.endsWith("windows-gnu")) {
    // napi links MinGW builds to Node, though with `dyn-symbols` it takes no symbol that way.
    env.LIBNODE_PATH = standIns({ "libnode.dll": "", "libnode.a": "!<arch>\n" })
    // cargo-zigbuild drops rustc's list of exports, and without one the linker exports every symbol.
    const folder = standIns({ "addon.def": "EXPORTS\nnapi_register_module_v1\n" })
    rustcArgs.push("-C", `link-arg=${path.join(folder, "addon.def")}`)
  }
  if (zigTarget?.endsWith("darwin") && !process.env.SDKROOT) rustcArgs.push("-L", `framework=${frameworks()}`)

  const args = [
    "rustc",
    // Cargo silently skips link-time optimisation while it also builds the rlib.
    "--crate-type=cdylib",
    "--lib",
    "--locked",
    "--profile=prebuilt",
    `--target=${zigTarget ?? target}`,
    ...cargoArgs,
    "--",
    ...rustcArgs,
  ]
  run(zigTarget ? "cargo-zigbuild" : "cargo", args, { quiet: true, env })

  const folder = path.join(targetFolder(), built, "prebuilt")
  const isLibrary = file => /^(lib)?highstate_k8s_native\.(so|dylib|dll)$/.test(file)
  return path.join(folder, fs.readdirSync(folder).find(isLibrary))
}

/** Copies to a new file: writing into one that is loaded crashes its process, and macOS remembers its signature. */
export function install(library, binary) {
  fs.rmSync(binary, { force: true })
  fs.copyFileSync(library, binary)
}
