// The Service and the NetworkPolicy that a workload's arguments ask for.
//
// Where a preview cannot tell whether one will exist, it lists it: that is the likely outcome.
import type { ComponentResource } from "@pulumi/pulumi"
import type { Namespace } from "../kinds/namespace"
import type { ServiceArgs } from "../kinds/service"
import { Service } from "../kinds/service"
import type { ServiceEntity } from "../native"
import { impliedService } from "../native"
import type { NetworkPolicyArgs } from "../policy/arguments"
import { COMPOSED_DESCRIPTION } from "../policy/manifest"
import { NetworkPolicy } from "../policy/network-policy"
import { cross } from "../runtime/bridge"
import { lifetimeOptions } from "../runtime/component"
import { dig, pick } from "../runtime/inputs"
import type { Draft } from "../runtime/lifecycle"
import type { Pending } from "../runtime/settled"
import { Settled, toOutput } from "../runtime/settled"
import type { WorkloadServiceArgs } from "./arguments"
import { allowedEndpointsOf, concat, reshapePair } from "./containers"

type Workload = Draft<WorkloadServiceArgs>
type Labels = Pending<Record<string, string>>

const NONE = new Settled(undefined)

/** The policy, if `networkPolicy` is given or a container has `allowedEndpoints`. A patch has none. */
export async function impliedPolicy(
  { name, args, opts, mode, namespace }: Workload,
  labels: Labels,
  parent: () => ComponentResource,
): Pending<NetworkPolicy | undefined> {
  if (mode !== "create") return NONE
  const main = allowedEndpointsOf(args, "container")
  // An init container's endpoints alone make no policy, which would cut the main containers off.
  if (!args.networkPolicy && (await main).map(list => list.length).value === 0) return NONE
  await undefined

  const endpoints = concat(main, allowedEndpointsOf(args, "initContainer"))
  const rule = endpoints.then(all =>
    all.map(toEndpoints => (toEndpoints.length > 0 ? [{ toEndpoints }] : [])),
  )
  const policy = {
    ...args.networkPolicy,
    namespace: (args.networkPolicy as Partial<NetworkPolicyArgs> | undefined)?.namespace ?? namespace,
    selector: (args.networkPolicy as Partial<NetworkPolicyArgs> | undefined)?.selector ?? labels,
    egressRules: concat(args.networkPolicy?.egressRules, rule),
    [COMPOSED_DESCRIPTION]: `Network policy for "${name}"`,
  }
  return new Settled(new NetworkPolicy(name, policy as never, { ...opts, parent: parent() }))
}

async function asksForService({ service, args }: Partial<WorkloadServiceArgs>): Promise<boolean> {
  if (service) return true
  const [own, external] = await Promise.all([dig<object | undefined>(args, "service"), dig(args, "external")])
  return !own.known || !external.known || Object.keys(own.value ?? {}).length > 0 || external.value === true
}

/** The Service, if one is asked for: that of the `existing` workload, or a new one. */
export async function impliedServiceOf(
  { name, args, opts, about, namespace, cluster }: Workload,
  selector: () => Labels,
): Pending<Service | undefined> {
  if (!(await asksForService(args))) return NONE
  if (args.existing) {
    const entity = await dig<ServiceEntity | undefined>(args.existing, "service")
    return entity.revealed().map(known => known && Service.for(known, cluster as never))
  }

  const own = {
    service: args.service,
    args: pick(args.args, "service", "external"),
    ...reshapePair(args, "container", ({ port, ports }) => ({ port, ports })),
  }
  const given = await cross(impliedService, { args: own, selector: selector() }, { about })
  const keys = given.known ? Object.keys(given.value) : ["ports"]
  const service = Object.fromEntries(keys.map(key => [key, given.member(key)]))
  if (!given.known) Object.assign(service, await namesOf(args))
  const home = toOutput(namespace as Pending<Namespace>)
  // It has no parent: existing stacks have it at the top.
  return new Settled(
    Service.create(name, { ...service, namespace: home } as ServiceArgs, lifetimeOptions(opts)),
  )
}

/** The Service's name and metadata alone, for a preview that does not know its ports or its selector. */
async function namesOf(args: Partial<WorkloadServiceArgs>): Promise<object> {
  const names = (service: unknown): Pending<unknown> => pick(service, "name", "metadata")
  const own = { service: names(args.service), args: { service: names(dig(args.args, "service")) } }
  const given = await cross(impliedService, { args: own, selector: { any: "" } })
  return { name: given.member("name"), metadata: given.member("metadata") }
}
