// `allowTo` and `allowFrom`: the two policies that open both ends of a connection.
import type { ResourceOptions } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import { connectionPorts } from "../native"
import { cross } from "../runtime/bridge"
import { keepsRunning } from "../runtime/component"
import { peel, snapshot } from "../runtime/inputs"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { ConnectionArgs } from "./arguments"
import type { End, WorkloadConnection } from "./ends"
import { connections, identityOf, leftOut, planOf, policyAt } from "./ends"
import { COMPOSED_DESCRIPTION } from "./manifest"
import type { PeerCall } from "./peer-connection"
import { connectPeer } from "./peer-connection"
import type { Pods, WorkloadPeer } from "./pods"
import { podsOf } from "./pods"

/** @internal Registers the policies, unless an equal call has. */
export function connect(
  about: string,
  workload: WorkloadPeer,
  other: { to: unknown } | { from: unknown },
  args: ConnectionArgs | undefined,
  opts: ResourceOptions | undefined,
): Pending<Partial<WorkloadConnection>> {
  const isEgress = "to" in other
  const peer = snapshot("to" in other ? other.to : other.from)
  return keepsRunning(register(workload, peer, { about, isEgress, args: snapshot(args), opts }))
}

async function register(
  workload: WorkloadPeer,
  given: unknown,
  call: Omit<PeerCall, "own" | "site">,
): Pending<Partial<WorkloadConnection>> {
  const { about, isEgress, args, opts } = call
  const site = CallSite.here()
  const peer = await peel(given)
  if (!peer.known) return leftOut(about)
  const own = { workload, pods: podsOf(workload) as Pods }
  const pods = podsOf(peer.value)
  if (!pods) return connectPeer({ ...call, own, site }, peer)

  // Only the workload is kept. What its Output depends on may be waiting for this connection.
  const other: End = { workload: peer.value as WorkloadPeer, pods }
  const [from, to] = isEgress ? [own, other] : [other, own]
  const plan = await planOf(about, from, [identityOf(from), identityOf(to)], args, opts)
  if (!plan) return leftOut(about)
  const made = connections().get(plan.egress.name)
  if (made) return new Settled(made)

  const pod = plan.readsDeclaredPorts ? to.pods.ports() : undefined
  const toPorts = cross(
    connectionPorts,
    { args, pod },
    { about: `${about}, to ${JSON.stringify(to.pods.name)}` },
  )
  const description = { [COMPOSED_DESCRIPTION]: `Allow "${from.pods.name}" to reach "${to.pods.name}".` }
  const connection = site.run(() => ({
    egress: policyAt(from, plan.egress, {
      ...description,
      egressRule: { toWorkload: to.workload, toPorts },
      allowKubeDns: true,
      hardening: { dnsOverTcp: true },
    }),
    ingress: policyAt(to, plan.ingress, {
      ...description,
      ingressRule: { fromWorkload: from.workload, toPorts },
    }),
  }))
  connections().set(plan.egress.name, connection)
  return new Settled(connection)
}
