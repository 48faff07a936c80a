// A real node in the sandbox: containerd, the kubelet, kube-proxy and the enforcer, and the scheduler that fills it.
import fs from "node:fs"
import path from "node:path"
import { findEnforcer } from "../../scripts/enforcer.mjs"
import { findNodePrograms } from "../../scripts/programs.mjs"
import type { ControlPlane } from "../cluster/control-plane.ts"
import { startEnforcer } from "../packets/enforcer.ts"
import { writeImages } from "./images.ts"
import type { Sandbox } from "./sandbox.ts"

const KUBECONFIG = "--kubeconfig=/run/node/kubeconfig"

/** Fills the folder that the sandbox sees. The programs are copied, since its user may not reach them where they are. */
export function installNode(folder: string, plane: ControlPlane) {
  const { paths, missing } = findNodePrograms()
  if (missing.length > 0) throw new Error(`Cannot find ${missing.join(", ")}. Run npm run test:pods.`)
  const { busybox, coredns, kubectl, ...programs }: Record<string, string> = paths
  for (const [name, file] of Object.entries({ ...programs, enforcer: findEnforcer() }))
    fs.cpSync(file, path.join(folder, "bin", name), { dereference: true })
  fs.cpSync(new URL("node", import.meta.url), folder, { recursive: true })
  fs.writeFileSync(path.join(folder, "kubeconfig"), plane.kubeconfig)
  writeImages(path.join(folder, "images"), { busybox, coredns, kubectl })
}

/** Starts what `installNode` put there, and resolves once each server says that it is healthy. */
export async function startNode(sandbox: Sandbox, address: string) {
  const succeeds = (script: string) => () =>
    sandbox.shell(script).then(
      () => true,
      () => false,
    )
  const isHealthy = (port: number) => () =>
    fetch(`http://${address}:${port}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    )

  await sandbox.start(
    ["kube-scheduler", KUBECONFIG, "--secure-port=0", "--leader-elect=false"],
    async () => true,
  )
  await sandbox.start(
    ["containerd", "--config=/run/node/containerd.toml"],
    succeeds("ctr --connect-timeout=1s version"),
  )
  await sandbox.shell("ctr --namespace=k8s.io images import --snapshotter=native /run/node/images/all.tar")
  const kubelet = [
    "--config=/run/node/kubelet.yaml",
    `--node-ip=${address}`,
    `--healthz-bind-address=${address}`,
  ]
  await sandbox.start(["kubelet", KUBECONFIG, ...kubelet], isHealthy(10248))
  await sandbox.start(["kube-proxy", "--config=/run/node/kube-proxy.yaml"], isHealthy(10256))
}

/** Starts the enforcer that `installNode` put in `folder`. */
export function enforcePolicies({ enter }: Sandbox, folder: string, plane: ControlPlane) {
  const { token } = JSON.parse(plane.kubeconfig).users[0].user
  const program = path.join(folder, "bin/enforcer")
  return startEnforcer({ enter, program, token, server: plane.server, authority: plane.tls.cert.toString() })
}
