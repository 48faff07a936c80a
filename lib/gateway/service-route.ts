// The `route` of a workload or a chart: its rules get their backends from a Service.
import type { ComponentResourceOptions, Output } from "@pulumi/pulumi"
import type { Namespace } from "../core/namespace"
import type { Service } from "../kinds/service"
import type { L4Endpoint, PortChoice } from "../native"
import { endpointsOnPort, routeTargets, serviceEndpoints } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import type { Source } from "../runtime/inputs"
import { chain, dig, omit, peel, pick, reshape } from "../runtime/inputs"
import { chosen, nameOf } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import type { Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { isOurs } from "./access-point"
import { AccessPointRoute, ROUTE_TYPE } from "./access-point-route"
import { NAMESPACE_KEY } from "./contracts"
import { platformRoutes } from "./platform-route"
import { SharedGateway } from "./shared-gateway"

const CHOICE_KEYS = ["serviceName", "servicePort", "targetPort"]
const REPLACED_KEYS = [
  "backend",
  "backends",
  "tlsCertificate",
  "gatewayNativeData",
  "tlsCertificateNativeData",
]

/** The workload or the chart that a route belongs to. */
export interface RouteOwner {
  namespace: Source<Namespace>
  /** Its Service of that name, or its main one. */
  service(name: string | undefined): Source<Service>
  /** A chart's defaults. */
  accessPoint?: unknown
  servicePort?: unknown
  /** A workload's routes stand beside it, but for those of Highstate's own class. */
  place?: Placement
}

/** Those of a Service's endpoints that a preview knows: its DNS name. They are all that our gateway reads. */
function endpointsByName(service: Service): Pending<L4Endpoint[]> {
  return cross(serviceEndpoints, {
    cluster: clusterFacts(service.settledCluster, "id", "name", "clusterDomain"),
    metadata: { name: nameOf(service), namespace: chosen(service, "metadata", "namespace") },
    spec: { ports: chosen(service, "spec", "ports"), selector: chosen(service, "spec", "selector") },
  })
}

function backendOf(
  source: Source<Service>,
  port: Settled<PortChoice>,
  isByName: boolean,
  about: string,
): { endpoints: Output<L4Endpoint[]> } {
  const endpoints = chain(peel(source), service => {
    const all = isByName ? endpointsByName(service) : service.endpoints
    return cross(
      endpointsOnPort,
      { endpoints: all, ports: chosen(service, "spec", "ports"), port },
      { about },
    )
  })
  return { endpoints: toOutput(endpoints) }
}

/** Each member as an Output with the marks of `from`. An absent one stays absent, since an Output is truthy. */
function marked(from: Settled<unknown>, members: object): Record<string, unknown> {
  const present = Object.entries(members).filter(([, value]) => value != null)
  return Object.fromEntries(present.map(([key, value]) => [key, toOutput(peel(from.with(value)))]))
}

/** Registers one route. */
export async function serviceRoute(
  name: string,
  source: unknown,
  owner: RouteOwner,
  opts?: ComponentResourceOptions,
): Pending<AccessPointRoute> {
  const about = `Route ${JSON.stringify(name)}`
  const given = await peel(source as Record<string, unknown>)
  const route = pick(given, "path", "paths", "rules", ...CHOICE_KEYS)
  const request = { route, defaults: { servicePort: owner.servicePort } }
  // Were an `undefined` rule dropped, the route would have none, and so publish every path.
  const plan = await cross(routeTargets, request, { about, keepUndefined: true, warningsOf })
  if (!plan.known) {
    leaveOut(about)
    return plan.asUnknown()
  }
  const accessPoint = SharedGateway.entityOf(given.value.accessPoint ?? owner.accessPoint)
  if (!accessPoint)
    throw refusal(
      `${about}: accessPoint: an access point is required; give a SharedGateway, or accessPoint()`,
    )

  const platform = await platformRoutes()
  const isByName = !platform && (await isOurs(dig(accessPoint, "gateway")))
  const rules: Record<string, unknown> = {}
  const args: Record<string, unknown> = {
    ...marked(given, omit(given.value, [...CHOICE_KEYS, ...REPLACED_KEYS])),
    type: given.value.type,
    accessPoint,
    rules,
    metadata: toOutput(
      reshape(given.value.metadata ?? {}, own => ({
        ...own,
        [NAMESPACE_KEY]: toOutput(peel(owner.namespace)),
      })),
    ),
  }
  for (const { rule, serviceName, port } of plan.value.targets) {
    const label = rule === undefined ? about : `Route ${JSON.stringify(`${name}:${rule}`)}`
    const backend = backendOf(owner.service(serviceName), plan.with(port), isByName, label)
    if (rule === undefined) args.backend = backend
    else rules[rule] = { ...marked(plan, omit(plan.value.rules[rule] as object, REPLACED_KEYS)), backend }
  }
  if (platform) return platform(name, given.with(args), opts)
  const make = (options?: ComponentResourceOptions): AccessPointRoute =>
    new AccessPointRoute(name, args as never, options)
  return new Settled(owner.place?.put(ROUTE_TYPE, () => name, {}, make) ?? make(opts))
}
