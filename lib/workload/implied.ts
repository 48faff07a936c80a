// The Service and the NetworkPolicy that a workload's arguments ask for.
//
// Where a preview cannot tell whether one will exist, it lists it: that is the likely outcome.
import type { ResourceOptions } from "@pulumi/pulumi"
import { identityOf } from "../core/adoption"
import type { Draft } from "../core/lifecycle"
import type { Namespace } from "../core/namespace"
import { SERVICE_TYPE, Service } from "../kinds/service"
import type { ServiceArgs } from "../kinds/service-spec"
import type { ServiceEntity } from "../native"
import { givenService, mergeHardening, planService } from "../native"
import type { NetworkPolicyArgs } from "../policy/arguments"
import { COMPOSED_DESCRIPTION, GOVERNED_WORKLOAD } from "../policy/manifest"
import { NetworkPolicy } from "../policy/network-policy"
import { cross, warningsOf } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { concat, dig, isOpaque, isWrapped, peel, pick } from "../runtime/inputs"
import { chosen } from "../runtime/live"
import { impliedOptions, lifetimeOptions } from "../runtime/options"
import { asInput } from "../runtime/outputs"
import { Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { ContainerArgs, WorkloadServiceArgs } from "./arguments"
import { allowedEndpointsOf, containersOf, reshapePair } from "./containers"

type Workload = Omit<Draft<WorkloadServiceArgs>, "mode">
/** The labels that find a workload's pods. A patch has none of its own. */
type Labels = Pending<Record<string, string>> | undefined

/** No Service, or no policy. */
export const NONE: Pending<undefined> = Promise.resolve(new Settled(undefined))

/** The policy, if `networkPolicy` is given or a container has `allowedEndpoints`. A patch has none. */
export async function impliedPolicy(
  { name, args, opts, about, namespace, self }: Workload,
  labels: Labels,
): Pending<NetworkPolicy | undefined> {
  if (!labels) return NONE
  const given: unknown = args.networkPolicy
  // Only the generic hands over an unknown here.
  if (given instanceof Settled && !given.known) {
    leaveOut(`the policy of ${about}`)
    return given.revealed().asUnknown()
  }
  if (given && (isWrapped(given) || isOpaque(given) || typeof given !== "object" || Array.isArray(given))) {
    throw refusal(`${about}: networkPolicy: expected a plain object; its members may be Inputs`)
  }
  const main = allowedEndpointsOf(args, "container")
  // An init container's endpoints alone make no policy, which would cut the main containers off.
  if (!args.networkPolicy && (await main).map(list => list.length).value === 0) return NONE

  const endpoints = concat(main, allowedEndpointsOf(args, "initContainer"))
  const rule = endpoints.then(all =>
    all.map(toEndpoints => (toEndpoints.length > 0 ? [{ toEndpoints }] : [])),
  )
  const own: Partial<NetworkPolicyArgs> = args.networkPolicy ?? {}
  const workload = await self()
  const policy = {
    ...own,
    namespace: own.namespace ?? namespace,
    selector: own.selector ?? labels,
    egressRules: concat(own.egressRules, rule),
    hardening:
      args.hardening === undefined
        ? own.hardening
        : cross(mergeHardening, { inherited: args.hardening, own: own.hardening }, { about }),
    [COMPOSED_DESCRIPTION]: `Network policy for "${name}"`,
    [GOVERNED_WORKLOAD]: own.selector ? undefined : workload,
  }
  return new Settled(new NetworkPolicy(name, policy as never, impliedOptions(opts, workload)))
}

async function asksForService({ service, args, route, routes }: Record<string, unknown>): Promise<boolean> {
  if (service || route || routes) return true
  const [own, external] = await Promise.all([dig<object | undefined>(args, "service"), dig(args, "external")])
  return !own.known || !external.known || Object.keys(own.value ?? {}).length > 0 || external.value === true
}

/** The Service, if one is asked for: that of the `existing` workload, or a new one. */
export async function impliedServiceOf(
  { name, args, opts, about, namespace, cluster, self }: Workload,
  labels: Labels,
  always = false,
): Pending<Service | undefined> {
  if (!always && !(await asksForService(args))) return NONE
  if (args.existing) {
    // The cluster first: it comes from the read of a namespace, which `for` would otherwise begin with it.
    const [entity, resolved] = await Promise.all([
      identityOf<ServiceEntity>(dig<ServiceEntity>(args.existing, "service")),
      cluster,
    ])
    return entity.map(known => known && Service.for(known, asInput(resolved)))
  }

  const place = await placeOfService({ name, opts, self })
  const own = {
    service: args.service,
    args: pick(args.args, "service", "external"),
    ...reshapePair(args, "container", ({ port, ports }) => ({ port, ports })),
    ...sidecarPorts(args),
  }
  const selector = labels ?? (await chosen(await self(), "spec", "selector", "matchLabels")).revealed()
  const plan = await cross(planService, { args: own, selector }, { about, warningsOf })
  const given = plan.member<object>("service")
  const service = given.members(["ports"])
  // Its name is no secret or unknown for its ports being so, and a StatefulSet's spec holds that name.
  if (!given.known || given.secret) Object.assign(service, await namesOf(args))
  const home = asInput(namespace as Pending<Namespace>)
  const create = (options: ResourceOptions): Service =>
    Service.create(name, { ...service, namespace: home } as ServiceArgs, options)
  return new Settled(place.put(SERVICE_TYPE, owner => owner, lifetimeOptions(opts), create))
}

/** The Service is no secret for what stands beside these ports, and owes nothing to an init container that ends. */
function sidecarPorts(args: Partial<WorkloadServiceArgs>): object {
  if (!args.initContainer && !args.initContainers) return {}
  const portsOf = async (container: unknown): Promise<unknown> => {
    const given = await peel(container as ContainerArgs | undefined)
    if (given.known && !given.value?.restartPolicy) return {}
    return given
      .revealed()
      .map(it => ({ restartPolicy: it?.restartPolicy, port: it?.port, ports: it?.ports }))
  }
  return {
    initContainers: containersOf(args, "initContainer").then(all =>
      all.known ? all.value.map(portsOf) : all.revealed(),
    ),
  }
}

/** Where a workload's Service stands, and its routes. */
export async function placeOfService({
  name,
  opts,
  self,
}: Pick<Workload, "name" | "opts" | "self">): Promise<Placement> {
  return Placement.beside(await self(), opts, SERVICE_TYPE, name)
}

/** The Service's name and metadata alone. */
async function namesOf(args: Partial<WorkloadServiceArgs>): Promise<object> {
  const names = (service: unknown): Pending<unknown> => pick(service, "name", "metadata")
  const own = { service: names(args.service), args: { service: names(dig(args.args, "service")) } }
  const given = await cross(givenService, own)
  return { name: given.member("name"), metadata: given.member("metadata") }
}
