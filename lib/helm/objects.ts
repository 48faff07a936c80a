// Finding objects among those that a Helm chart rendered.
import type { core, helm } from "@pulumi/kubernetes"
import type { Output } from "@pulumi/pulumi"
import { Resource, runtime } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import { refusal } from "../runtime/errors"
import type { Source } from "../runtime/inputs"
import { dig, settle } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { typeOf } from "../sdk"

/** @internal One rendered object. */
export interface ChartObject<R = Resource> {
  /** Such as `kubernetes:apps/v1:Deployment`. */
  type: string
  name: string
  resource: R
}

/** @internal */
export const SERVICE_TYPE = "kubernetes:core/v1:Service"

/** @internal The chart's objects of some types, in its order. A preview that cannot name them all knows none. */
export async function objectsOf(chart: Source<helm.v4.Chart>, types: string[]): Pending<ChartObject[]> {
  const all = (await settle(dig<unknown[] | undefined>(chart, "resources"))).revealed()
  // The provider renders nothing while a value is unknown.
  if (!all.known || (!all.value && runtime.isDryRun())) return all.asUnknown()

  const objects = (all.value ?? []).filter(Resource.isInstance).flatMap(resource => {
    const type = typeOf(resource)
    return types.includes(type) ? [{ type, resource, name: dig<string>(resource, "metadata", "name") }] : []
  })
  const named = await settle(objects)
  const isKnown = named.known && (named.value.every(({ name }) => name) || !runtime.isDryRun())
  // Their names are in URNs, whatever secret the metadata holds elsewhere.
  return isKnown ? all.with(named.value as unknown as ChartObject[]) : all.asUnknown()
}

/** @internal The first of `objects` with that name. */
export function requireNamed<T extends { name: string }>(
  objects: T[],
  name: string,
  kind: string,
  about: string,
): T {
  const found = objects.find(object => object.name === name)
  if (found) return found
  const others = objects.map(object => JSON.stringify(object.name)).join(", ") || "none"
  throw refusal(`${about} has no ${kind} named ${JSON.stringify(name)}; it has ${others}`)
}

async function rawService(chart: helm.v4.Chart, name: string): Pending<core.v1.Service> {
  const services = await objectsOf(chart, [SERVICE_TYPE])
  return services.map(all => requireNamed(all, name, "Service", "The Helm chart").resource as core.v1.Service)
}

/** The plain Pulumi resource of a Helm chart's Service. If there is none of that name, the Output fails. */
export function getChartServiceOutput(chart: helm.v4.Chart, name: string): Output<core.v1.Service> {
  return toOutput(rawService(chart, name))
}

/** `getChartServiceOutput`, as a promise. A preview that cannot render the chart gets only unknown outputs. */
export function getChartService(chart: helm.v4.Chart, name: string): Promise<core.v1.Service> {
  return CallSite.follow(async () => {
    const service = await rawService(chart, name)
    if (service.known) return service.value
    const outputs = ["apiVersion", "kind", "id", "urn", "metadata", "spec", "status"]
    return Object.fromEntries(outputs.map(key => [key, toOutput(service)])) as unknown as core.v1.Service
  })
}
