// A cluster that runs pods: the control plane beside the tests, and one node in a sandbox.
import { beforeEach } from "vitest"
import type { ControlPlane } from "../cluster/control-plane.ts"
import { startControlPlane, WORKLOAD_CONTROLLERS } from "../cluster/control-plane.ts"
import { startServerGroup } from "../cluster/server-group.ts"
import { useEngine } from "../engine/stack.ts"
import { addDns } from "./add-ons.ts"
import { assertOwnNetwork, connect } from "./network.ts"
import { enforcePolicies, installNode, startNode } from "./node.ts"
import type { Sandbox } from "./sandbox.ts"
import { startSandbox } from "./sandbox.ts"

const CONTROLLERS = [
  ...WORKLOAD_CONTROLLERS,
  "disruption",
  "endpointslice",
  "job",
  "nodelifecycle",
  "persistentvolume-binder",
  "root-ca-cert-publisher",
]

/** A control plane with a real node. */
export type Cluster = ControlPlane & {
  sandbox: Sandbox
  /** Where the node's ports are. */
  nodeAddress: string
  /** Runs kubectl with the words of `command` and then `more`, and gives its output. A failure rejects. */
  run(command: string, ...more: string[]): Promise<string>
}

/** As `useEngine`, on a cluster that runs pods. A test that fails prints them, and the cluster's warnings. */
export function useCluster() {
  const engine = useEngine(startCluster)
  beforeEach(({ onTestFailed }) =>
    onTestFailed(async () => {
      for (const command of ["get pods -A -o wide", "events -A --types=Warning"])
        console.error(await engine.plane.run(command))
    }),
  )
  return engine
}

/** Resolves once the DNS pod is ready. */
async function startCluster(): Promise<Cluster> {
  assertOwnNetwork()
  const started: { stop(): Promise<void> }[] = []
  async function keep<Part extends (typeof started)[number]>(starting: Promise<Part>) {
    started.unshift(await starting)
    return starting
  }
  async function stop() {
    for (const part of started) await part.stop()
  }

  try {
    const group = await keep(startServerGroup())
    const sandbox = await keep(startSandbox(group))
    const wire = await connect(sandbox)
    const plane = await keep(startControlPlane(CONTROLLERS, wire.outside))
    installNode(group.folder, plane)
    const enforcer = await keep(enforcePolicies(sandbox, group.folder, plane))
    await startNode(sandbox, wire.node)

    async function run(command: string, ...more: string[]) {
      const { status, stdout, stderr } = await plane.kubectl([...command.split(" "), ...more])
      for (const servers of [group, enforcer]) servers.assertRunning()
      if (status !== 0) throw new Error(`kubectl ${command}: ${stderr}`)
      return stdout
    }

    await addDns(plane)
    await run("wait -n kube-system pod/kube-dns --for=condition=Ready --timeout=90s")
    return { ...plane, sandbox, nodeAddress: wire.node, run, stop }
  } catch (error) {
    await stop()
    throw error
  }
}
