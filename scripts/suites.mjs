// The suites that need more than Node and Rust, each with the systems that it is for. All others run everywhere.
import {
  BROWSER,
  CONTROL_PLANE,
  findPacketNeeds,
  findPodNeeds,
  findPrograms,
  findRuntimes,
  HELM,
  SHELLS,
} from "./programs.mjs"

const LINUX = { linux: "Linux" }
const POSIX = { ...LINUX, darwin: "macOS" }

// Kubernetes releases its servers for Linux only.
const cluster = {
  folder: "__test__/cluster/",
  systems: LINUX,
  find: () => findPrograms(CONTROL_PLANE),
  hint: "conda-forge has them as etcd, kubernetes-server and kubernetes-client. Put them on PATH or in KUBEBUILDER_ASSETS.",
}
const packets = {
  folder: "__test__/packets/",
  systems: LINUX,
  find: findPacketNeeds,
  hint: "It makes network namespaces. CONTRIBUTING.md says where its programs come from.",
}
const install = {
  folder: "__test__/install/",
  systems: POSIX,
  find: findRuntimes,
  hint: "conda-forge has them as nodejs=24 and bun. Name their folder in OTHER_RUNTIMES.",
}

export const SUITES = {
  cluster,
  engine: { ...cluster, folder: "__test__/engine/" },
  guides: { ...cluster, folder: "__test__/guides/" },
  packets,
  pods: { ...packets, folder: "__test__/pods/", find: findPodNeeds },
  install,
  sdks: { ...install, folder: "The run on other SDKs", systems: LINUX },
  // Its scripts are made for Linux containers.
  shell: {
    folder: "__test__/shell/",
    systems: LINUX,
    find: () => findPrograms(SHELLS),
    hint: "Debian has packages of those names.",
  },
  browser: {
    folder: "__test__/browser/",
    systems: LINUX,
    find: () => findPrograms(BROWSER),
    hint: "Debian has a package of that name.",
  },
  helm: {
    folder: "__test__/helm/",
    systems: POSIX,
    find: () => findPrograms(HELM),
    hint: "conda-forge has it as kubernetes-helm.",
  },
}

/** Why a suite cannot run here, if it cannot. */
export function obstacleTo({ folder, systems, find, hint }, system = process.platform) {
  if (!(system in systems)) {
    const reason = `${folder} is for ${Object.values(systems).join(" and ")} only.`
    return { folder, reason, isForThisSystem: false }
  }
  const { missing } = find()
  if (missing.length === 0) return undefined
  return { folder, reason: `${folder} needs ${missing.join(", ")}. ${hint}`, isForThisSystem: true }
}
