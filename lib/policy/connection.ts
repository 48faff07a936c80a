// `allowTo` and `allowFrom`: the two policies that open both ends of a connection.
import type { Input, ResourceOptions } from "@pulumi/pulumi"
import { connectionPorts, planConnection } from "../native"
import { cross } from "../runtime/bridge"
import { keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { dig, peel, snapshot } from "../runtime/inputs"
import { withFormerName } from "../runtime/options"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, formerIdOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { ConnectionArgs } from "./arguments"
import { COMPOSED_DESCRIPTION } from "./manifest"
import { NetworkPolicy } from "./network-policy"
import type { Pods, WorkloadPeer } from "./pods"
import { podsOf } from "./pods"

/** The policies that `allowTo` or `allowFrom` made. */
export type WorkloadConnection = {
  /** In the source's namespace. It allows DNS too. */
  egress: NetworkPolicy
  /** In the destination's namespace. */
  ingress: NetworkPolicy
}

type End = { workload: WorkloadPeer; pods: Pods }

/** By the name of the egress policy, so that asking twice makes one pair. */
const connections = perRun(() => new Map<string, WorkloadConnection>())

/** @internal Registers the policies, unless an equal call has. */
export function connect(
  about: string,
  source: Input<WorkloadPeer>,
  destination: Input<WorkloadPeer>,
  args: ConnectionArgs | undefined,
  opts: ResourceOptions | undefined,
): Pending<WorkloadConnection> {
  return keepsRunning(register(about, [source, destination], snapshot(args), opts))
}

/** Only the workload is kept. What its Output depends on may be waiting for this connection. */
async function endOf(about: string, given: Input<WorkloadPeer>): Promise<End | undefined> {
  const { known, value: workload } = await peel(given)
  if (!known) return undefined
  const pods = podsOf(workload)
  if (pods) return { workload, pods }
  throw refusal(`${about}: expected a workload, such as one from Deployment.create, get or wrap`)
}

function identityOf({ workload, pods }: End): object {
  const clusterId = dig(clusterFacts(workload.settledCluster, "id"), "id")
  return { clusterId, namespace: pods.namespace, kind: workload.kind, name: pods.firstName, id: pods.id() }
}

async function register(
  about: string,
  ends: Input<WorkloadPeer>[],
  args: ConnectionArgs | undefined,
  opts: ResourceOptions | undefined,
): Pending<WorkloadConnection> {
  const [from, to] = await Promise.all(ends.map(end => endOf(about, end)))
  const parent = dig(opts?.parent, "urn")
  const request = from && to && { source: identityOf(from), destination: identityOf(to), args, parent }
  const plan = request && (await cross(planConnection, request, { about }))
  if (!from || !to || !plan?.known) {
    leaveOut(`the policies of ${about}`)
    return new Settled(undefined).asUnknown()
  }

  const clusterId = await formerIdOf(from.workload.settledCluster)
  const before = {
    source: { ...request?.source, clusterId },
    destination: { ...request?.destination, clusterId },
  }
  const former = clusterId ? (await cross(planConnection, { ...request, ...before })).value : undefined
  const { egress, readsDeclaredPorts } = plan.value
  const made = connections().get(egress)
  if (made) return new Settled(made)

  const pod = readsDeclaredPorts ? to.pods.ports() : undefined
  const toPorts = cross(
    connectionPorts,
    { args, pod },
    { about: `${about}, to ${JSON.stringify(to.pods.name)}` },
  )
  const policy = (side: "egress" | "ingress", { workload, pods }: End, rules: object): NetworkPolicy => {
    const common = {
      namespace: dig(workload, "namespace"),
      metadata: { namespace: pods.namespace },
      selector: pods.selector,
      [COMPOSED_DESCRIPTION]: `Allow "${from.pods.name}" to reach "${to.pods.name}".`,
    }
    return new NetworkPolicy(
      plan.value[side],
      { ...common, ...rules } as never,
      withFormerName(opts, former?.[side]),
    )
  }
  const connection = {
    egress: policy("egress", from, {
      egressRule: { toWorkload: to.workload, toPorts },
      allowKubeDns: true,
      hardening: { dnsOverTcp: true },
    }),
    ingress: policy("ingress", to, { ingressRule: { fromWorkload: from.workload, toPorts } }),
  }
  connections().set(egress, connection)
  return new Settled(connection)
}
