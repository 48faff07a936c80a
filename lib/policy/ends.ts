// What every connection has: a workload at one end or both, and two names for its policies.
import type { ResourceOptions } from "@pulumi/pulumi"
import { planConnection } from "../native"
import { cross } from "../runtime/bridge"
import { dig } from "../runtime/inputs"
import { withFormerName } from "../runtime/options"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, formerIdOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import { Settled } from "../runtime/settled"
import type { ConnectionArgs } from "./arguments"
import { NetworkPolicy } from "./network-policy"
import type { Pods, WorkloadPeer } from "./pods"

/** The policies that `allowTo` or `allowFrom` made. */
export type WorkloadConnection = {
  /** In the source's namespace. It allows DNS too. */
  egress: NetworkPolicy
  /** In the destination's namespace. */
  ingress: NetworkPolicy
}

/** @internal */
export type End = { workload: WorkloadPeer; pods: Pods }

type Registration = { name: string; opts: ResourceOptions | undefined }

/** @internal By the name of the egress policy, so that asking twice makes one pair. */
export const connections = perRun(() => new Map<string, Partial<WorkloadConnection>>())

/** @internal */
export function identityOf({ workload, pods }: End): { clusterId: unknown; [part: string]: unknown } {
  const clusterId = dig(clusterFacts(workload.settledCluster, "id"), "id")
  return { clusterId, namespace: pods.namespace, kind: workload.kind, name: pods.firstName, id: pods.id() }
}

/** @internal The result of a call whose policies a preview cannot name. */
export function leftOut(about: string): Settled<never> {
  leaveOut(`the policies of ${about}`)
  return new Settled(undefined).asUnknown()
}

/** @internal How a connection's policies are registered, unless a preview does not know. */
export async function planOf(
  about: string,
  { workload }: End,
  [source, destination]: [object, object],
  args: ConnectionArgs | undefined,
  opts: ResourceOptions | undefined,
): Promise<{ egress: Registration; ingress: Registration; readsDeclaredPorts: boolean } | undefined> {
  const request = { source, destination, args, parent: dig(opts?.parent, "urn") }
  const plan = await cross(planConnection, request, { about })
  if (!plan.known) return undefined

  const clusterId = await formerIdOf(workload.settledCluster)
  const before = { source: { ...source, clusterId }, destination: { ...destination, clusterId } }
  const former = clusterId ? (await cross(planConnection, { ...request, ...before })).value : undefined
  const { egress, ingress, readsDeclaredPorts } = plan.value
  return {
    egress: { name: egress, opts: withFormerName(opts, former?.egress) },
    ingress: { name: ingress, opts: withFormerName(opts, former?.ingress) },
    readsDeclaredPorts,
  }
}

/** @internal A policy that governs a workload's pods. */
export function policyAt(
  { workload, pods }: End,
  { name, opts }: Registration,
  rules: object,
  annotations?: unknown,
): NetworkPolicy {
  const place = {
    namespace: dig(workload, "namespace"),
    metadata: { namespace: pods.namespace, annotations },
    selector: { $ref: workload.kind, podSelector: pods.selector },
  }
  return new NetworkPolicy(name, { ...place, ...rules } as never, opts)
}
