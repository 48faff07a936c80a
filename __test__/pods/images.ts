// The node's images, made of a static BusyBox since no registry is in reach. The scripts are in stand-ins/.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { sha256 } from "../commands.ts"

/** BusyBox, which runs as root. */
export const TOOLS_IMAGE = "example.com/tools:1"
/** The same, with a user that is given by name. */
export const NAMED_USER_IMAGE = "example.com/named-user:1"
/** The real CoreDNS. */
export const DNS_IMAGE = "example.com/coredns:1"
/** BusyBox and the real kubectl. */
export const KUBECTL_IMAGE = "example.com/kubectl:1"

const standIn = (name: string, version: string) => ({
  Cmd: ["sh", `/stand-ins/${name}.sh`],
  Env: ["PATH=/bin", `VERSION=${version}`],
})

/** The settings of each image. */
const IMAGES = {
  "example.com/pause:1": { Cmd: ["/bin/sleep", "inf"] },
  [TOOLS_IMAGE]: { Cmd: ["sh", "-c", "trap exit TERM; sleep inf & wait"] },
  [KUBECTL_IMAGE]: { Cmd: ["sh", "-c", "trap exit TERM; sleep inf & wait"], Env: ["PATH=/bin", "HOME=/tmp"] },
  [NAMED_USER_IMAGE]: { Cmd: ["id"], User: "nobody" },
  [DNS_IMAGE]: { Entrypoint: ["/bin/coredns"] },
  "postgres:17": standIn("database", "17"),
  "postgrest/postgrest:v12.2.3": { ...standIn("api", "12.2.3"), User: "1000" },
  "nginxinc/nginx-unprivileged:1.27": { ...standIn("web", "1.27"), User: "101" },
  "nginxinc/nginx-unprivileged:1.28": { ...standIn("web", "1.28"), User: "101" },
}

/** Writes `all.tar` into a new folder, in the format of `docker save`. */
export function writeImages(folder: string, { busybox, coredns, kubectl }: Record<string, string>) {
  fs.mkdirSync(folder)
  const base = writeLayer(folder, "base", root => fillWithBusyBox(root, busybox))
  const dns = writeLayer(folder, "dns", root =>
    fs.cpSync(coredns, path.join(root, "bin/coredns"), { dereference: true }),
  )
  const client = writeLayer(folder, "client", root => {
    fillWithBusyBox(root, busybox)
    fs.cpSync(kubectl, path.join(root, "bin/kubectl"), { dereference: true })
    // A position-independent build needs the system's loader, though no library.
    const [loader] =
      fs
        .readFileSync(kubectl)
        .toString("latin1", 0, 8192)
        .match(/\/lib\w*\/ld-[\w.-]+/) ?? []
    if (loader) fs.cpSync(loader, path.join(root, loader), { dereference: true })
  })

  const manifest = Object.entries(IMAGES).map(([name, config], index) => {
    const { file, digest } = { [DNS_IMAGE]: dns, [KUBECTL_IMAGE]: client }[name] ?? base
    const architecture = process.arch === "x64" ? "amd64" : process.arch
    const image = { architecture, os: "linux", config, rootfs: { type: "layers", diff_ids: [digest] } }
    fs.writeFileSync(path.join(folder, `${index}.json`), JSON.stringify(image))
    return { Config: `${index}.json`, RepoTags: [name], Layers: [file] }
  })
  fs.writeFileSync(path.join(folder, "manifest.json"), JSON.stringify(manifest))
  execFileSync("tar", ["-cf", "all.tar", ...fs.readdirSync(folder)], { cwd: folder })
}

function writeLayer(folder: string, name: string, fill: (root: string) => void) {
  const root = path.join(folder, name)
  fill(root)
  execFileSync("tar", ["-cf", `${root}.tar`, "--owner=0", "--group=0", "-C", root, "."])
  fs.rmSync(root, { recursive: true })
  return { file: `${name}.tar`, digest: `sha256:${sha256(fs.readFileSync(`${root}.tar`))}` }
}

function fillWithBusyBox(root: string, busybox: string) {
  const program = fs.readFileSync(busybox)
  if (program.includes("/ld-linux")) throw new Error(`${busybox} is not static. Debian's busybox-static is.`)
  for (const folder of ["bin", "etc", "tmp"]) fs.mkdirSync(path.join(root, folder), { recursive: true })
  fs.chmodSync(path.join(root, "tmp"), 0o1777)
  fs.writeFileSync(path.join(root, "bin/busybox"), program, { mode: 0o755 })
  for (const name of execFileSync(busybox, ["--list"], { encoding: "utf8" }).trim().split("\n"))
    if (name !== "busybox") fs.symlinkSync("busybox", path.join(root, "bin", name))
  fs.writeFileSync(path.join(root, "etc/passwd"), "root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n")
  fs.cpSync(new URL("stand-ins", import.meta.url), path.join(root, "stand-ins"), { recursive: true })
  fs.symlinkSync("/stand-ins/pg_dump.sh", path.join(root, "bin/pg_dump"))
}
