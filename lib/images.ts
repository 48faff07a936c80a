/** A container image, pinned by its digest. */
export type PinnedImage = { name: string; tag: string; image: string }

function pinned(name: string, digest: string): PinnedImage {
  return { name, tag: "latest", image: `${name}:latest@sha256:${digest}` }
}

const HIGHSTATE = "ghcr.io/highstate-io/highstate"
const monitor = pinned(
  `${HIGHSTATE}/worker.k8s-monitor`,
  "5acae35c3163a75b83ee574e7274eb7692dfd3c7f615deceede9b44bc1e475f9",
)

/** The images that terminals, workers and scripts run in. */
export const images = {
  "terminal-kubectl": pinned(
    `${HIGHSTATE}/terminal.kubectl`,
    "cc0a15d9960422d77f4a8e2c8bff1161d171565e0fe81b5827f02a9bdac7bcd8",
  ),
  "worker.k8s-monitor": monitor,
  /** @deprecated Use `worker.k8s-monitor`. */
  "worker-k8s-monitor": monitor,
  alpine: pinned("alpine", "5b10f432ef3da1b8d4c7eb6c487f2f5a8f096bc91145e68878dd4a5019afde11"),
  ubuntu: pinned("ubuntu", "c4a8d5503dfb2a3eb8ab5f807da5bc69a85730fb49b5cfca2330194ebcc41c7b"),
}
