// `allowTo` and `allowFrom` with a peer that is no workload. Its pods may be someone else's, and a policy that
// selects pods isolates them. So their end is opened only where this program denies by default already.
import type { core } from "@pulumi/kubernetes"
import type { Input, ResourceOptions } from "@pulumi/pulumi"
import { Resource } from "@pulumi/pulumi"
import type { CallSite } from "../call-site"
import type { InputArray, NamespaceLike, SelectorLike } from "../core/common"
import { Resource as Component, clusterOf } from "../core/resource"
import type { Service } from "../kinds/service"
import { peerConnection, peerIdentity } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { defaultDenyOf } from "../runtime/hardening"
import { dig, peel, snapshot } from "../runtime/inputs"
import { chosen, kindOf, namespaceNameOf, referTo } from "../runtime/live"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { pulumiNameOf } from "../sdk"
import type { ConnectionArgs } from "./arguments"
import type { End, WorkloadConnection } from "./ends"
import { connections, identityOf, leftOut, planOf, policyAt } from "./ends"
import { COMPOSED_DESCRIPTION, referToService } from "./manifest"
import { backendOf, NetworkPolicy } from "./network-policy"

/**
 * A peer of `allowTo` or `allowFrom` that is no workload: a Service, a host name, an address range, or pods by
 * their namespace and labels. A member that is `undefined` is refused, since the peer would be wider without it.
 *
 * - **A Service** stands for the pods that it selects. `allowTo` takes the Service's ports, by number or name and by
 *   default all, and opens the target ports behind them. A Service without a selector is refused.
 * - **A host** is for `allowTo` only. Cilium opens that host. A native policy cannot name one, so it opens the given
 *   ports at every public IPv4 address, and at no private, shared or link-local one.
 * - **Pods** are in the workload's own namespace unless `namespace` is given.
 */
export type ConnectionPeer =
  | Service
  | core.v1.Service
  | ({
      /**
       * Names the policies. By default their names follow from the peer, so a peer that is a secret needs this, and
       * with it a preview lists the policies before it knows the peer.
       */
      name?: string
    } & (
      | {
          /** A host name outside the cluster, which may hold `*`. */
          host: Input<string>
          /**
           * Accepts that a native policy opens the ports at every public address, and silences the analyser's
           * `open-to-internet` for that policy. By default both the call and the analyser warn.
           */
          anyPublicAddress?: boolean
        }
      | {
          /** An address range, such as `10.1.0.0/16`, or one address. Host bits are refused. */
          cidr: Input<string>
          /** Smaller ranges inside it that stay closed. The default is none. */
          except?: InputArray<string>
        }
      | {
          /** Where the pods are. */
          namespace: Input<NamespaceLike>
          /** Their labels. The default is every pod of the namespace. */
          selector?: Input<SelectorLike>
        }
      | {
          /** The labels of pods in the workload's own namespace. */
          selector: Input<SelectorLike>
        }
    ))

/** @internal One call, of which `own` is the workload. */
export interface PeerCall {
  about: string
  own: End
  site: CallSite
  isEgress: boolean
  args: ConnectionArgs | undefined
  opts: ResourceOptions | undefined
}

type Members = { name?: unknown; namespace?: unknown; host?: unknown; cidr?: unknown }

function refer(resource: Resource): object {
  const clusterId =
    resource instanceof Component ? dig(clusterFacts(clusterOf(resource), "id"), "id") : undefined
  const reference = kindOf(resource) === "Service" ? referToService(resource, true) : referTo(resource)
  return { ...reference, clusterId }
}

async function peerEnd(
  about: string,
  peer: Settled<unknown>,
): Pending<{ kind: string; name: string; id: unknown }> {
  const { value } = peer
  if (Resource.isInstance(value) && kindOf(value) === "Service")
    return new Settled({ kind: "Service", name: pulumiNameOf(value) ?? "service", id: value.urn })
  if (typeof value !== "object" || !value || Array.isArray(value) || Resource.isInstance(value)) {
    throw refusal(
      `${about}: expected a workload, such as one from Deployment.create, get or wrap; a Service; or an object with host, cidr, namespace or selector`,
    )
  }
  const { name } = value as Members
  if (name !== undefined) {
    if (typeof name !== "string" || !name) throw refusal(`${about}: name: expected a plain string`)
    return new Settled({ kind: "Named", name, id: name })
  }
  const identity = await cross(peerIdentity, Promise.resolve(peer), { about, refer, keepUndefined: true })
  if (identity.secret)
    throw refusal(
      `${about}: the peer is a secret, and a policy's name is not; give the peer a name to use instead`,
    )
  return identity.map(it => ({ kind: "Peer", ...it }))
}

/** The peer's Namespace, if its pods are isolated already by that namespace's safe defaults. */
async function isolatedHomeOf({ workload, pods }: End, peer: unknown): Promise<unknown> {
  const { namespace, host, cidr } = peer as Members
  const isService = Resource.isInstance(peer)
  if (!isService && (host !== undefined || cidr !== undefined)) return undefined
  const home = await peel(isService ? namespace : (namespace ?? dig(workload, "namespace")))
  if (!(await defaultDenyOf(home))) return undefined
  if (!isService && namespace) return home.value
  // `metadata.namespace` may have moved the object elsewhere.
  const [actual, expected] = await Promise.all([
    isService ? chosen(peer, "metadata", "namespace") : pods.namespace,
    namespaceNameOf(home),
  ])
  return !actual.known || actual.value === expected.value ? home.value : undefined
}

/** @internal Registers the policies, unless an equal call has. */
export async function connectPeer(
  { about, own, site, isEgress, args, opts }: PeerCall,
  given: Settled<unknown>,
): Pending<Partial<WorkloadConnection>> {
  // Of a Service only the resource is kept. What its Output depends on may be waiting for this connection.
  const peer = Resource.isInstance(given.value) ? new Settled<unknown>(given.value) : given.map(snapshot)
  const other = await peerEnd(about, peer)
  if (!other.known) return leftOut(about)
  const ours = identityOf(own)
  const theirs = { ...other.value, namespace: "", clusterId: ours.clusterId }
  const plan = await planOf(about, own, isEgress ? [ours, theirs] : [theirs, ours], args, opts)
  if (!plan) return leftOut(about)

  const home = await isolatedHomeOf(own, peer.value)
  const made = connections().get(plan.egress.name)
  if (made && other.value.kind === "Named")
    throw refusal(`${about}: name: another call has the same name and ports; give each peer its own`)
  const [near, far] = isEgress ? (["egress", "ingress"] as const) : (["ingress", "egress"] as const)
  // An equal call may have given the namespace by its name, and so have opened only the near end.
  if (made && (made[far] || !home)) return new Settled(made)

  const cluster = own.workload.settledCluster
  const facts = clusterFacts(cluster, "id", "clusterDomain").then(it =>
    it.map(known => ({ ...known, networkPolicyImplRef: dig(cluster.then(backendOf), "implRef") })),
  )
  const pod = !isEgress && plan.readsDeclaredPorts ? own.pods.ports() : undefined
  const request = { isEgress, peer, args, pod, cluster: facts }
  const allowed = cross(peerConnection, request, { about, refer, keepUndefined: true, warningsOf })
  const names = [own.pods.name, other.value.name]
  const [from, to] = isEgress ? names : names.reverse()
  const description = { [COMPOSED_DESCRIPTION]: `Allow "${from}" to reach "${to}".` }

  const keys = isEgress ? ["egressRule", "allowKubeDns", "hardening"] : ["ingressRule"]
  const rules = Object.fromEntries(keys.map(key => [key, dig(allowed, "own", key)]))
  // A peer that is secret or not known yet must not hide the policy's name.
  const annotations = (peer.value as Members).host
    ? allowed.then(it => (it.known ? it.value.annotations : undefined))
    : undefined
  const connection: Partial<WorkloadConnection> = made ?? {
    [near]: site.run(() => policyAt(own, plan[near], { ...rules, ...description }, annotations)),
  }
  if (home) {
    const rule = { [isEgress ? "fromWorkload" : "toWorkload"]: own.workload, toPorts: dig(allowed, "ports") }
    const policy = {
      namespace: home,
      selector: dig(allowed, "peerSelector"),
      [`${far}Rule`]: rule,
      ...description,
    }
    connection[far] = site.run(() => new NetworkPolicy(plan[far].name, policy as never, plan[far].opts))
  }
  connections().set(plan.egress.name, connection)
  return new Settled(connection)
}
