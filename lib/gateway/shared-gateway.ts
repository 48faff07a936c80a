import type { ComponentResourceOptions, Output, Resource } from "@pulumi/pulumi"
import type { Namespace } from "../core/namespace"
import { isNamespace, namespacedSite } from "../core/namespaced"
import type { CertificateArgs } from "../kinds/certificate"
import { Certificate } from "../kinds/certificate"
import type { AccessPoint, Exact, L3Endpoint, SharedGatewayPlan } from "../native"
import { planSharedGateway } from "../native"
import { cross } from "../runtime/bridge"
import { Component, constructs } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { argumentsOf, chain, dig, isWrapped, omit, settle } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { nameOf, namespaceNameOf } from "../runtime/live"
import { lastingName, namingOf } from "../runtime/naming"
import { impliedOptions, mainOptions, withoutHooks } from "../runtime/options"
import { asInput, defineOutputs, LazyOutput, toSecretOutput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import { clusterFacts, targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { forDeploymentOnly } from "../sdk"
import type { GatewayArgs } from "./gateway"
import { Gateway, routeListeners } from "./gateway"
import { openWays } from "./openings"
import { HttpRoute } from "./routes"
import type { SharedGatewayArgs } from "./shared-gateway-arguments"

type Parts = { gateway?: Gateway; certificate?: Certificate; accessPoint: AccessPoint }

/**
 * One Gateway and one certificate for many HTTP routes, with a redirect from HTTP to HTTPS. Give it as the
 * `accessPoint` of a workload's route, a chart's or an `AccessPointRoute`. With `ingressClassName` there is no
 * Gateway, and each route is an Ingress.
 *
 * Adding or removing a route changes neither the Gateway nor the certificate. The Gateway is the main object,
 * and so gets options such as `ignoreChanges`; without one, the Certificate is.
 */
export class SharedGateway extends Component {
  /**
   * The Gateway, for an `HttpRoute` with matches or filters of your own. Such a route attaches to the HTTPS
   * listener alone, unless its `parentRefs` say otherwise, and makes no policy. With `ingressClassName` there is
   * no Gateway.
   */
  declare readonly gateway: Output<Gateway | undefined>
  /** The Certificate, if there is an `issuer`. */
  declare readonly certificate: Output<Certificate | undefined>
  /**
   * The addresses that the Gateway had when Pulumi last read it, for your DNS records. With `ingressClassName`
   * there are none, and each route has its own `endpoints`.
   */
  declare readonly endpoints: Output<Exact<L3Endpoint>[]>

  readonly #parts: Pending<Parts>
  #accessPoint?: Output<Exact<AccessPoint>>

  constructor(name: string, given: SharedGatewayArgs, opts?: ComponentResourceOptions) {
    const about = `SharedGateway ${JSON.stringify(name)}`
    const args = argumentsOf(about, given)
    super("highstate:k8s:SharedGateway", name, withoutHooks(opts))
    this.#parts = constructs(this, register(this, name, about, args, opts))
    defineOutputs<SharedGateway>(this, {
      gateway: dig<Gateway | undefined>(this.#parts, "gateway"),
      certificate: new LazyOutput(() => dig<Certificate | undefined>(this.#parts, "certificate")),
      endpoints: new LazyOutput(() =>
        dig<Exact<L3Endpoint>[]>(this.#parts, "accessPoint", "gateway", "endpoints"),
      ),
    })
  }

  /**
   * The gateway as plain data, for the routes of another stack. It holds the cluster's kubeconfig, and so is a
   * secret. Exporting the component leaves it out.
   */
  get accessPoint(): Output<Exact<AccessPoint>> {
    this.#accessPoint ??= toSecretOutput(
      settle(dig(this.#parts, "accessPoint"), { partial: true }) as Pending<Exact<AccessPoint>>,
    )
    return this.#accessPoint
  }

  /** @internal What a route reads of its `accessPoint`. Each member resolves alone. */
  static entityOf<T>(given: T | SharedGateway): T {
    const read = (it: unknown): unknown => (it instanceof SharedGateway ? dig(it.#parts, "accessPoint") : it)
    return (isWrapped(given) ? chain(given, read) : read(given)) as T
  }
}

forDeploymentOnly(SharedGateway)

function referToNamespace(resource: Resource, key: string): object {
  if (!isNamespace(resource)) throw refusal(`${key}: expected plain data, or for a namespace a Namespace`)
  return { name: nameOf(resource), clusterId: dig(clusterFacts(resource.settledCluster, "id"), "id") }
}

async function register(
  component: SharedGateway,
  name: string,
  about: string,
  args: SharedGatewayArgs,
  opts: ComponentResourceOptions | undefined,
): Pending<Parts> {
  const site = namespacedSite(args, about)
  const cluster = await site.cluster
  const home = namespaceNameOf(site.namespace)
  // The Secret's name follows the name that the objects keep through a rename.
  const { apiVersion, name: kind } = rowOf(args.gatewayClassName ? "Gateway" : "Certificate")
  const isNamed = args.gatewayClassName || args.issuer
  const subject = { about, component, apiVersion, kind, name: args.name, namespace: home }
  const target = isNamed ? await targetOf(cluster) : undefined
  const naming = await namingOf(target, subject)
  const request = {
    name: chain(args.name, own => own ?? lastingName(naming, target, name)),
    namespace: home,
    cluster: clusterFacts(cluster, "id", "name"),
    args: omit(args, ["name", "namespace"]),
  }
  const planned = await cross(planSharedGateway, request, { about, refer: referToNamespace })
  if (!planned.known) {
    leaveOut(about)
    return planned.revealed().asUnknown()
  }
  openWays(about, planned.member("openings"), cluster, impliedOptions(opts, component))

  // Were the Gateway to depend on each namespace that it admits, replacing one of them would delete it.
  const plan = new Settled<SharedGatewayPlan>(planned.value, planned.secret)
  const place = { name: args.name, namespace: asInput<Namespace>(site.namespace) }
  const argsOf = (key: string): object => ({ ...plan.member(key).members(), ...place })
  const [main, implied] = [mainOptions(opts, component), impliedOptions(opts, component)]
  const gateway = plan.value.gateway
    ? Gateway.create(name, argsOf("gateway") as GatewayArgs, main)
    : undefined
  // It does not hold the Gateway back, since an HTTP-01 challenge comes through that.
  const certificate = plan.value.certificate
    ? Certificate.create(name, argsOf("certificate") as CertificateArgs, gateway ? implied : main)
    : undefined
  if (gateway && plan.value.redirect) {
    routeListeners.set(gateway, "https")
    const parentRefs = [{ name: nameOf(gateway), sectionName: "http" }]
    const redirect = { ...plan.member("redirect").members(), gateway, parentRefs }
    new HttpRoute(`${name}-redirect`, redirect as never, implied)
  }

  const { accessPoint } = plan.value
  const { data } = accessPoint.gateway.implRef
  Object.assign(data.shared as object, { isSecret: plan.secret }, gateway && { name: nameOf(gateway) })
  data.cluster = cluster
  if (gateway) Object.assign(accessPoint.gateway, { endpoints: gateway.endpoints })
  return new Settled({ gateway, certificate, accessPoint })
}
