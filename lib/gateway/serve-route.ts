// Our implementation of a gateway. Unless that is a shared one, each route gets a Gateway of its own.

import { core } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Output, Resource } from "@pulumi/pulumi"
import { identityOf } from "../core/adoption"
import { Namespace } from "../core/namespace"
import { isNamespace } from "../core/namespaced"
import { Certificate } from "../kinds/certificate"
import { SERVICE_TYPE, Service } from "../kinds/service"
import type { ServiceArgs } from "../kinds/service-spec"
import type {
  ClientAuth,
  Cluster,
  GatewayRoutePlan,
  ImplementationReference,
  NamespaceEntity,
} from "../native"
import { gatewaySettings, planLoneRoute } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { countAsChildren } from "../runtime/family"
import { chain, dig, omit, pick, reshape, settle } from "../runtime/inputs"
import { registerObject, rowOf } from "../runtime/kinds"
import { chosen, nameOf } from "../runtime/live"
import { impliedOptions, mainOptions, merged } from "../runtime/options"
import { asInput, toOutput } from "../runtime/outputs"
import { Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, settleCluster, targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { untraced } from "../sdk"
import { clientAuthMediator, NAMESPACE_KEY } from "./contracts"
import { Gateway } from "./gateway"
import { HttpRoute, TcpRoute, TlsRoute, UdpRoute } from "./routes"
import type { Served, SharedFacts } from "./shared-route"
import { serveSharedRoute } from "./shared-route"

type Options = ComponentResourceOptions | undefined

const ROUTES = { HTTPRoute: HttpRoute, TCPRoute: TcpRoute, UDPRoute: UdpRoute, TLSRoute: TlsRoute }

/** What rules read of a gateway's `implRef.data`. It is no secret for standing beside a kubeconfig. */
export async function gatewayFacts(data: unknown): Pending<unknown> {
  const facts = reshape(
    data as Record<string, unknown>,
    ({ cluster, namespace, className, httpPort, httpsPort, controllerImplRef, safeNames, shared }) => ({
      cluster: clusterFacts(cluster as Cluster, "id", "name"),
      namespace: identityOf(namespace as NamespaceEntity),
      className,
      httpPort,
      httpsPort,
      controllerImplRef: controllerImplRef && {},
      safeNames,
      shared,
    }),
  )
  return (await settle(facts)).revealed()
}

/** The Secret of the route's `TlsCertificate`, if it has one. */
function secretOf(args: unknown, about: string): Pending<unknown> {
  return chain(
    dig(args, "certificate"),
    given =>
      given &&
      chain(dig(given, "resource"), certificate => {
        if (!(certificate instanceof Certificate)) {
          throw refusal(
            `${about}: certificate: expected one from a cert-manager issuer of the gateway's cluster`,
          )
        }
        return {
          name: chosen(certificate, "spec", "secretName"),
          namespace: chosen(certificate, "metadata", "namespace"),
          cluster: clusterFacts(certificate.settledCluster, "id", "name"),
        }
      }),
  )
}

async function namespaceFor(args: unknown, data: unknown): Pending<Namespace> {
  const given = await dig<Namespace>(args, "metadata", NAMESPACE_KEY)
  if (!given.known || isNamespace(given.value)) return given
  const entity = await identityOf<NamespaceEntity>(dig<NamespaceEntity>(data, "namespace"))
  return entity.map(known => Namespace.for(known, asInput(dig<Cluster>(data, "cluster"))))
}

/** Registers what the plan of a route says. `args` and `data` may hold Inputs. */
export async function serveRoute(name: string, args: unknown, data: unknown, opts: Options): Pending<Served> {
  const about = `Route ${JSON.stringify(name)}`
  const facts = gatewayFacts(data)
  const shared = (await facts).member<SharedFacts>("shared")
  if (shared.known && shared.value) return serveSharedRoute(name, args, data, shared, opts)
  await cross(gatewaySettings, facts, { about })
  const namespace = await namespaceFor(args, data)
  const request = {
    name,
    route: pick(args, "fqdns", "port", "clientAuth", "rules"),
    data: facts,
    namespace: namespace.map(it => ({
      name: nameOf(it),
      cluster: clusterFacts(it.settledCluster, "id", "name"),
    })),
    secret: secretOf(args, about),
  }
  const plan = await cross(planLoneRoute, request, { about, warningsOf })
  if (!plan.known) {
    leaveOut(about)
    return plan.asUnknown()
  }

  // Without a parent, nothing else would hand down the transformations and the aliases.
  const implied = opts?.parent ? impliedOptions(opts, opts.parent) : opts
  const gateway = Gateway.create(
    name,
    { ...plan.member("gateway").members(), namespace: asInput(namespace) },
    implied,
  )
  // No request may be routed before its client's certificate is checked.
  const guards = await authenticateClients(name, args, data, gateway, implied)
  await registerSupport(plan, gateway, dig<Cluster>(data, "cluster"), implied)

  const { kind } = plan.value
  const parent = kind === "HTTPRoute" ? opts?.parent : gateway
  const options = parent
    ? mainOptions(opts, parent, { dependsOn: guards })
    : merged(opts ?? {}, { dependsOn: guards })
  // An empty list of names draws a warning, which is for a program that wrote one.
  const argsOf = (own: Record<string, unknown>): never => {
    const isNameless = Array.isArray(own.hostnames) && own.hostnames.length === 0
    return { ...plan.with(isNameless ? omit(own, ["hostnames"]) : own).members(), gateway } as never
  }
  const resource = new ROUTES[kind](name, argsOf(plan.value.route), options)
  for (const [part, own] of Object.entries(plan.value.parts ?? {})) {
    const more = parent ? impliedOptions(opts, parent, { dependsOn: guards }) : options
    new ROUTES[kind](part, argsOf(own), more)
  }
  return new Settled({ resource, endpoints: gateway.endpoints })
}

async function authenticateClients(
  name: string,
  args: unknown,
  data: unknown,
  gateway: Gateway,
  opts: Options,
): Promise<Resource[]> {
  const [auth, controller] = await Promise.all([
    settle(dig<ClientAuth | undefined>(args, "clientAuth")),
    settle(dig<ImplementationReference>(data, "controllerImplRef")),
  ])
  if (!auth.value) return []
  if (!controller.known) {
    leaveOut(`the client authentication of ${JSON.stringify(name)}`)
    return []
  }
  return (await clientAuthMediator.invoke(controller.value, { name, args: auth.value, gateway, opts }))
    .resources
}

/** The Services of backends outside the cluster, and the grants. */
async function registerSupport(
  plan: Settled<GatewayRoutePlan>,
  gateway: Gateway,
  cluster: Pending<Cluster>,
  opts: Options,
): Promise<void> {
  const { services, grants } = plan.value
  if (services.length + grants.length === 0) return
  const target = await targetOf(await settleCluster(cluster))
  const marked = <T>(value: T): Output<T> => toOutput(plan.with(value))
  for (const { name, spec, subsets } of services) {
    const args = { ...plan.with(spec).members(), namespace: gateway.namespace } as ServiceArgs
    const place = await Placement.beside(gateway, opts, SERVICE_TYPE, name)
    const service = place.put(
      SERVICE_TYPE,
      () => name,
      {},
      at => Service.create(name, args, at),
    )
    if (opts?.parent) countAsChildren(opts.parent, service)
    if (!subsets || !target) continue
    const metadata = { name, namespace: toOutput(chosen<string>(service, "metadata", "namespace")) }
    untraced(
      service,
      () =>
        new core.v1.Endpoints(
          name,
          { metadata, subsets: marked(subsets) },
          impliedOptions(opts, service, { ...target.options, ...place.transformations }),
        ),
    )
  }
  // Without a provider of ours, Pulumi would use the machine's own kubeconfig.
  if (!target) return leaveOut("the Endpoints and grants of a route")
  for (const { metadata, spec } of grants) {
    registerObject(
      rowOf("ReferenceGrant"),
      "",
      metadata.name,
      { metadata, spec: marked(spec) },
      impliedOptions(opts, gateway, target.options),
    )
  }
}
