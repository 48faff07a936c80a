// Stand-ins for three classes of `@highstate/common`, under their URNs, for programs outside Highstate.
import type { ComponentResourceOptions, Input, Output, Resource } from "@pulumi/pulumi"
import type {
  AccessPointRoutePlan,
  Exact,
  ImplementationReference,
  L3Endpoint,
  TlsCertificateEntity,
} from "../native"
import { planAccessPointRoute } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { Component, constructs, owns } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { argumentsOf, combine, dig, omit } from "../runtime/inputs"
import { impliedOptions, lifetimeOptions, mainOptions, withoutHooks } from "../runtime/options"
import { toOutput, toSecretOutput } from "../runtime/outputs"
import { ownAncestorsOf, Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { forDeploymentOnly } from "../sdk"
import { accessPointFacts, isOurs } from "./access-point"
import type { CertificateInput, GatewayRouteInput } from "./contracts"
import { certificateMediator, gatewayRouteMediator } from "./contracts"
import type { Put } from "./issue-certificate"
import { issueCertificate } from "./issue-certificate"
import type { AccessPointRouteArgs } from "./route-arguments"
import { serveRoute } from "./serve-route"
import { SharedGateway } from "./shared-gateway"

type Options = ComponentResourceOptions | undefined

/** @internal The Pulumi type of an `AccessPointRoute`. */
export const ROUTE_TYPE = "highstate:common:AccessPointRoute"
const CERTIFICATE_TYPE = "highstate:k8s:Certificate"

/** The certificate of a route. */
export class TlsCertificate extends Component {
  /** What its issuer made: with ours, a `Certificate`. */
  readonly resource: Output<Resource>

  readonly #issued: Pending<unknown>

  /** @internal */
  constructor(name: string, spec: { issuer: unknown; dnsNames: unknown; metadata: unknown }, opts: Options) {
    super("highstate:common:TlsCertificate", name, opts)
    const issue = async (): Pending<unknown> => {
      const ref = dig<ImplementationReference>(spec.issuer, "implRef")
      if (await isOurs(spec.issuer)) {
        const place = await Placement.beside(this, opts, CERTIFICATE_TYPE, name)
        const put: Put = make => place.put(CERTIFICATE_TYPE, owner => owner, lifetimeOptions(opts), make)
        return new Settled(await issueCertificate(name, spec, dig(ref, "data"), put))
      }
      return combine(ref, spec, (ref, spec) =>
        certificateMediator.invoke(ref, { name, spec } as CertificateInput),
      )
    }
    this.#issued = issue()
    const resource = dig<Resource>(this.#issued, "resource").then(made => made.revealed())
    this.resource = toOutput(owns(this, resource))
  }

  /** The chain and the private key. Exporting the component leaves them out. */
  get certificate(): Output<Exact<TlsCertificateEntity>> {
    return toSecretOutput(dig<Exact<TlsCertificateEntity>>(this.#issued, "certificate"))
  }
}

forDeploymentOnly(TlsCertificate)

/** The part of a route that its gateway serves. */
export class GatewayRoute extends Component {
  /**
   * What its gateway made. With `accessPoint()` that is an `HttpRoute`, `TcpRoute`, `UdpRoute` or `TlsRoute`,
   * and with a `SharedGateway` the plain resource of the HTTPRoute or the Ingress.
   */
  readonly resource: Output<Resource>
  /**
   * The addresses that the Gateway or the Ingress had when Pulumi last read it. To wait for a Gateway's on the
   * first update, set `PULUMI_K8S_AWAIT_ALL=true`.
   */
  readonly endpoints: Output<Exact<L3Endpoint>[]>

  /** @internal */
  constructor(name: string, args: { gateway: unknown }, given: Options) {
    super("highstate:common:GatewayRoute", name, withoutHooks(given))
    const opts = mainOptions(given, this)
    const serve = async (): Pending<unknown> => {
      const ref = dig<ImplementationReference>(args.gateway, "implRef")
      if (await isOurs(args.gateway)) return serveRoute(name, args, dig(ref, "data"), opts)
      const served = combine(ref, args, (ref, args) =>
        gatewayRouteMediator.invoke(ref, { name, args, opts } as GatewayRouteInput),
      )
      return (await served).revealed()
    }
    const served = serve()
    this.resource = toOutput(owns(this, dig<Resource>(served, "resource")))
    this.endpoints = toOutput(dig<Exact<L3Endpoint>[]>(served, "endpoints"))
  }
}

const certificates = perRun(() => new Map<string, { certificate: TlsCertificate; names: string }>())

/**
 * Publishes backends through an access point, with a certificate where one is due.
 *
 * It makes a ReferenceGrant for each Service or Secret that it uses in another namespace, naming that object
 * alone. A route with more host names or paths than the Gateway API takes is spread over several objects.
 *
 * A preview that does not know one of its arguments leaves the route's objects out, and warns. That includes
 * the `endpoints` of a new Service. Another package's gateway, issuer or controller gets its arguments
 * resolved, so a secret among them loses its mark.
 *
 * **Compared with `@highstate/k8s`.** These are refused: an unknown key in a rule or in `clientAuth`, a near miss
 * of a known key or another word for it such as `host`, a gateway of another cluster, TCP, UDP or TLS without a
 * backend, and TLS without a host name. A failure's message includes its cause.
 *
 * These failed, and now work: HTTP without a certificate, `fqdns` alone, which gets one, HTTPS without
 * `k8s.namespace`, and a backend with several addresses. The older `tlsCertificate`, `gatewayNativeData` and
 * `tlsCertificateNativeData` are accepted and ignored.
 */
export class AccessPointRoute extends Component {
  /** The part that the gateway serves. */
  readonly route: Output<GatewayRoute>
  /** The certificate, if it has one. */
  readonly tlsCertificate: Output<TlsCertificate | undefined>
  /** Empty: only Highstate's own class makes DNS records. */
  readonly dnsRecordSets: Output<Resource[]> = toOutput(new Settled<Resource[]>([]))

  constructor(name: string, given: AccessPointRouteArgs, opts?: ComponentResourceOptions) {
    const about = `Route ${JSON.stringify(name)}`
    const own = argumentsOf(about, given)
    const args = { ...own, accessPoint: SharedGateway.entityOf(own.accessPoint) }
    super(ROUTE_TYPE, name, withoutHooks(opts))
    const request = {
      args: omit(args, ["accessPoint", "metadata", "certificate"]),
      accessPoint: accessPointFacts(args.accessPoint, "clientAuth", "isShared"),
    }
    const parts = cross(planAccessPointRoute, request, { about, warningsOf }).then(plan => {
      if (!plan.known) leaveOut(about)
      return plan.revealed().map(() => carryOut(plan, name, args, opts, this))
    })
    this.route = toOutput(constructs(this, dig<GatewayRoute>(parts, "route")))
    this.tlsCertificate = toOutput(owns(this, dig<TlsCertificate | undefined>(parts, "certificate")))
  }
}

function carryOut(
  plan: Settled<AccessPointRoutePlan>,
  name: string,
  { accessPoint, metadata }: { accessPoint: unknown; metadata?: Input<object> },
  opts: Options,
  parent: AccessPointRoute,
): { route: GatewayRoute; certificate?: TlsCertificate } {
  const { route, issuer } = plan.value
  const names = route.fqdns.join()
  // Two Certificates under this key would have one URN.
  const key = [...ownAncestorsOf(parent), name].join("$")
  if (issuer !== undefined && !certificates().has(key)) {
    const spec = {
      issuer: dig(accessPoint, "tlsIssuers", String(issuer)),
      dnsNames: plan.with(route.fqdns),
      metadata,
    }
    certificates().set(key, {
      certificate: new TlsCertificate(name, spec, impliedOptions(opts, parent)),
      names,
    })
  }
  const cached = issuer === undefined ? undefined : certificates().get(key)
  if (cached && cached.names !== names) {
    throw refusal(
      `Route ${JSON.stringify(name)}: a route for other names has this name and its certificate; rename one`,
    )
  }
  const certificate = cached?.certificate
  const args = {
    ...plan.with(route).members(),
    gateway: dig(accessPoint, "gateway"),
    metadata: metadata ?? {},
    certificate,
  }
  return { route: new GatewayRoute(name, args, mainOptions(opts, parent)), certificate }
}
