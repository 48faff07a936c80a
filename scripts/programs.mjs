// Finds the programs that some suites run, and the third-party data that some read.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { root } from "./shell.mjs"

/** What __test__/cluster needs. */
export const CONTROL_PLANE = [
  "etcd",
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kubectl",
]

/** What __test__/shell needs. */
export const SHELLS = ["shellcheck", "bash", "dash", "busybox"]

/** What __test__/helm needs. */
export const HELM = ["helm"]

/** What __test__/browser needs. */
export const BROWSER = ["chromium"]

/** Where what takes long to build is kept, outside the checkout. */
export const cacheRoot = () =>
  path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "highstate-k8s-native")

// Not the package `which`: `npm test` looks for programs before anything is installed.
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return fs.statSync(file).isFile()
  } catch {
    return false
  }
}

/**
 * Looks for each program in KUBEBUILDER_ASSETS, then in PATH, then in `lastFolders`.
 *
 * @returns {{ paths: Record<string, string>, missing: string[] }} absolute paths by name, and the other names
 */
export function findPrograms(names, lastFolders = []) {
  const { KUBEBUILDER_ASSETS, PATH = "" } = process.env
  return findIn([KUBEBUILDER_ASSETS, ...PATH.split(path.delimiter), ...lastFolders].filter(Boolean), names)
}

function findIn(folders, names) {
  const paths = {}
  for (const name of names) {
    const found = folders.map(folder => path.resolve(folder, name)).find(isProgram)
    if (found) paths[name] = found
  }
  return { paths, missing: names.filter(name => !paths[name]) }
}

/** What __test__/install needs besides the running Node: `node` 24 and `bun`, in the folder OTHER_RUNTIMES or on PATH. */
export function findRuntimes() {
  const folders = [process.env.OTHER_RUNTIMES, ...(process.env.PATH ?? "").split(path.delimiter)].filter(
    Boolean,
  )
  const find = (name, version) =>
    folders
      .map(folder => path.resolve(folder, name))
      .find(
        file =>
          isProgram(file) && execFileSync(file, ["--version"], { encoding: "utf8" }).startsWith(version),
      )
  const paths = { "Node 24": find("node", "v24."), Bun: find("bun", "") }
  return { paths, missing: Object.keys(paths).filter(name => !paths[name]) }
}

/** What __test__/packets needs besides its enforcer: root, a control plane and the programs that make networks. */
export function findPacketNeeds() {
  if (process.getuid?.() !== 0) return { missing: ["root"] }
  const network = [
    "ip",
    "iptables",
    "iptables-save",
    "ip6tables",
    "conntrack",
    "unshare",
    "nsenter",
    "setpriv",
  ]
  return findPrograms([...CONTROL_PLANE, "kube-proxy", ...network], ["/usr/sbin", "/sbin"])
}

/** What __test__/pods copies to its node. Debian's packages are looked for in the folder CONTAINERD_FOLDER, then as installed. */
export function findNodePrograms() {
  const folders = [process.env.CONTAINERD_FOLDER, "/"].filter(Boolean)
  const packaged = folders.flatMap(it =>
    ["bin", "usr/bin", "usr/sbin", "usr/lib/cni"].map(bin => path.join(it, bin)),
  )
  const runtime = [
    "containerd",
    "containerd-shim-runc-v2",
    "ctr",
    "runc",
    "ptp",
    "host-local",
    "loopback",
    "busybox",
  ]
  const found = [
    findIn(packaged, runtime),
    findPrograms(["kubelet", "kube-proxy", "kube-scheduler", "kubectl", "coredns"]),
  ]
  return { paths: Object.assign({}, ...found.map(it => it.paths)), missing: found.flatMap(it => it.missing) }
}

/** What __test__/pods needs besides its engine and its enforcer. */
export function findPodNeeds() {
  const { missing } = findPacketNeeds()
  if (missing.length > 0) return { missing }
  return { missing: [...findNodePrograms().missing, ...findPrograms(["script", "tar"]).missing] }
}

/** The folder with `gateway-api/`, `cert-manager/` and `cilium/`: CRD_FOLDER, or the one beside the checkout. */
export const findCrds = () => process.env.CRD_FOLDER || besideCheckout("crds")

/** The folder of netpol-analyzer's sets, each with its `expected.txt`: CONNECTIVITY_FOLDER, or the one beside the checkout. */
export const findConnectivitySets = () => process.env.CONNECTIVITY_FOLDER || besideCheckout("connectivity")

function besideCheckout(name) {
  const folder = path.resolve(root, "../shared/data", name)
  return fs.existsSync(folder) ? folder : undefined
}
