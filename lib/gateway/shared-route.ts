// A route through a shared gateway: an HTTPRoute that attaches to it, or an Ingress.
import type { ComponentResourceOptions, CustomResource, Output, Resource } from "@pulumi/pulumi"
import { isNamespace } from "../core/namespaced"
import type { Cluster, Exact, L3Endpoint } from "../native"
import { parseEndpoint, planSharedRoute } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { Component } from "../runtime/component"
import { Dependencies } from "../runtime/dependencies"
import { refusal } from "../runtime/errors"
import { chain, dig, pick } from "../runtime/inputs"
import { registerObject, rowOf } from "../runtime/kinds"
import { namespaceNameOf, onceCreated } from "../runtime/live"
import { DEFAULT_NAMING, lastingName, metadataOf, namingOf } from "../runtime/naming"
import { impliedOptions, mainOptions, merged } from "../runtime/options"
import { toOutput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, settleCluster, targetOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { NAMESPACE_KEY } from "./contracts"
import { openWays } from "./openings"

/** What this side reads of the `shared` in a gateway's data. */
export type SharedFacts = { namespace: string; ingress?: object; isSecret?: boolean }

/** A route, and where it answers. */
export type Served = { resource: Resource; endpoints: Output<Exact<L3Endpoint>[]> }

/**
 * Gives an HTTPRoute the URN that it has with a Gateway of its own. Under another, a route that moved to a
 * shared gateway would be made again, and then deleted as the old one.
 */
class RouteHolder extends Component {
  constructor(name: string, opts: ComponentResourceOptions) {
    super("highstate:k8s:HttpRoute", name, opts)
  }
}

/** The route that has each host name and path of each gateway. */
const claimed = perRun(() => new Map<string, string>())

function claim(about: string, claims: string[]): void {
  const other = claims.map(key => claimed().get(key)).find(Boolean)
  if (other)
    throw refusal(`${about}: ${other} has the same host name and path; give one another fqdn or path`)
  for (const key of claims) claimed().set(key, about)
}

function addressesOf(ingress: CustomResource): Pending<Exact<L3Endpoint>[]> {
  const entries = onceCreated<{ ip?: string; hostname?: string }[]>(
    ingress,
    "status",
    "loadBalancer",
    "ingress",
  )
  return chain(entries, all =>
    (all ?? []).flatMap(it => it.ip || it.hostname || []).map(it => parseEndpoint(it)),
  )
}

/** Registers the objects of a route. `args` and `data` may hold Inputs. */
export async function serveSharedRoute(
  name: string,
  args: unknown,
  data: unknown,
  facts: Settled<SharedFacts>,
  opts: ComponentResourceOptions | undefined,
): Pending<Served> {
  const about = `Route ${JSON.stringify(name)}`
  const shared = facts.value.isSecret ? facts.concealed() : facts
  const [cluster, given] = await Promise.all([
    settleCluster(dig<Cluster>(data, "cluster")),
    dig(args, "metadata", NAMESPACE_KEY),
  ])
  const target = await targetOf(cluster)
  const home = namespaceNameOf(given.map(it => it ?? facts.value.namespace))
  const { apiVersion, name: kind } = rowOf(facts.value.ingress ? "Ingress" : "HTTPRoute")
  const parent = opts?.parent
  const naming = parent
    ? await namingOf(target, { about, component: parent, apiVersion, kind, namespace: home })
    : DEFAULT_NAMING
  const request = {
    name: lastingName(naming, target, name),
    route: pick(args, "fqdns", "port", "clientAuth", "rules"),
    shared,
    cluster: clusterFacts(cluster, "id", "name"),
    namespace: {
      name: home,
      cluster: isNamespace(given.value) ? clusterFacts(given.value.settledCluster, "id", "name") : undefined,
    },
  }
  const plan = await cross(planSharedRoute, request, { about, warningsOf })
  if (!plan.known || !target) {
    leaveOut(about)
    return plan.asUnknown()
  }
  claim(about, plan.value.claims)

  const implied = parent ? impliedOptions(opts, parent) : (opts ?? {})
  const [resource] = plan.value.objects.map(({ kind, metadata, body }, index) => {
    const isMain = index === 0
    const dependencies = new Dependencies()
    const props = dependencies.loosen({
      // Only its own namespace may take it along when that is replaced.
      metadata: metadataOf(
        {
          metadata: new Settled(metadata, plan.secret, given.dependencies),
          marks: isMain ? naming.marks : [],
        },
        about,
      ),
      ...plan.with(body).members(),
    })
    const own = isMain ? name : metadata.name
    const holder = kind === "HTTPRoute" ? new RouteHolder(own, implied) : parent
    const inherited = holder ? (isMain ? mainOptions : impliedOptions)(opts, holder) : implied
    const ignoreChanges = isMain ? naming.ignoreChanges : undefined
    const options = merged(inherited, { ...target.options, ...dependencies.options(), ignoreChanges })
    return registerObject(rowOf(kind), "", own, props, options)
  }) as [CustomResource]
  openWays(about, plan.member("openings"), cluster, implied)

  const endpoints = facts.value.ingress
    ? addressesOf(resource)
    : dig<Exact<L3Endpoint>[]>(args, "gateway", "endpoints").then(it => it.revealed())
  return new Settled({ resource, endpoints: toOutput(endpoints) })
}
