// The platforms that have a prebuilt binary, each of which is a package under npm/.
import fs from "node:fs"
import path from "node:path"
import { output, root } from "./shell.mjs"

/** The oldest that Node's own binaries run on. */
export const GLIBC = "2.28"

const TARGETS = {
  "linux-x64-gnu": "x86_64-unknown-linux-gnu",
  "linux-x64-musl": "x86_64-unknown-linux-musl",
  "linux-arm64-gnu": "aarch64-unknown-linux-gnu",
  "linux-arm64-musl": "aarch64-unknown-linux-musl",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
  "win32-x64-msvc": "x86_64-pc-windows-msvc",
}

export const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"))

/** `name` is napi's, `target` is Rust's, and `binary` is where the built file goes. */
export const PLATFORMS = Object.entries(TARGETS).map(([name, target]) => ({
  name,
  target,
  // Only Microsoft's installer has the libraries of MSVC. Node loads a MinGW build just as well.
  zigTarget: target.replace("linux-gnu", `linux-gnu.${GLIBC}`).replace("msvc", "gnu"),
  packageName: `${manifest.name}-${name}`,
  binary: path.join(root, "npm", name, `${manifest.napi.binaryName}.${name}.node`),
}))

/** Rust's name for this machine. */
export const hostTarget = () => /^host: (\S+)/m.exec(output("rustc", ["-vV"]))[1]
