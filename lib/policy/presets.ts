// The policies of NetworkPolicy's static helpers, which govern a whole namespace and name themselves.
import type { Input } from "@pulumi/pulumi"
import type { Namespace } from "../core/namespace"
import type { Cluster, ClusterNodes, InputEndpoint, L3Endpoint } from "../native"
import { endpointToString, parseEndpoint, parseEndpoints, requireBestEndpoint } from "../native"
import { cross } from "../runtime/bridge"
import type { Source } from "../runtime/inputs"
import { combine, peel } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import { placeholderName } from "../runtime/preview"
import { clusterFacts, formerIdOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import type { NetworkPolicyArgs } from "./arguments"
import { COMPOSED_DESCRIPTION } from "./manifest"

/** What a static helper makes. */
export interface Preset {
  /** The start of its name. Absent if a preview does not know it. */
  stem?: string
  description: string
  args: Partial<NetworkPolicyArgs>
  /** Of its endpoint, which the stem does not show. */
  protocol?: string
}

/** The protocol that first took each name. */
const protocols = perRun(() => new Map<string, string | undefined>())

/** The endpoint that a client in `cluster` should use. */
export function bestEndpoint(endpoints: unknown, cluster: Pending<Cluster>): Pending<L3Endpoint> {
  const choose = (request: { endpoints: InputEndpoint[]; cluster: ClusterNodes }): L3Endpoint =>
    requireBestEndpoint(parseEndpoints(request.endpoints), request.cluster)
  return cross(choose, { endpoints, cluster: clusterFacts(cluster, "id", "name", "endpoints") })
}

/** A policy for one endpoint. */
export async function endpointPreset(
  direction: "ingress" | "egress",
  given: Source<InputEndpoint>,
): Promise<Preset> {
  const parsed = await cross((endpoint: InputEndpoint) => parseEndpoint(endpoint), peel(given))
  const endpoint = toOutput(parsed)
  const [verb, args] =
    direction === "egress"
      ? ["egress to", { egressRule: { toEndpoint: endpoint } }]
      : ["ingress from", { ingressRule: { fromEndpoint: endpoint } }]
  if (!parsed.known) return { description: `Allow ${verb} an endpoint.`, args }

  const text = endpointToString(parsed.value)
  const stem = `allow-${verb.replace(" ", "-")}-${text.replaceAll(":", "-")}`
  return { stem, description: `Allow ${verb} ${text}.`, args, protocol: parsed.value.protocol }
}

/** The Pulumi name and the arguments of a preset in a namespace. */
export async function presetPolicy(
  namespace: Input<Namespace>,
  cluster: Pending<Cluster>,
  { stem, description, args: own, protocol }: Preset,
): Promise<{ name: string; formerName?: string; args: NetworkPolicyArgs }> {
  const args = { ...own, namespace, [COMPOSED_DESCRIPTION]: description }
  const place = await combine(
    namespaceNameOf(namespace),
    clusterFacts(cluster, "id", "name"),
    (home, { id, name }) => ({ before: `.${name}.${home}.`, id }),
  )
  if (stem === undefined || !place.known) {
    return { name: placeholderName(), args: { ...args, name: toOutput(place.asUnknown<string>()) } }
  }

  const { before, id } = place.value
  const suffix = before + id
  if (!protocols().has(stem + suffix)) protocols().set(stem + suffix, protocol)
  const isTakenByOther = protocols().get(stem + suffix) !== protocol
  const start = `${stem}${isTakenByOther ? `-${protocol}` : ""}${before}`
  const formerId = await formerIdOf(cluster)
  return { name: start + id, formerName: formerId && start + formerId, args }
}
