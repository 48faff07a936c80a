// The arguments of a route through an access point.
import type { Input } from "@pulumi/pulumi"
import type { DeepInput, InputArray } from "../core/common"
import type { AccessPoint, ClientAuth, L4Endpoint, RouteType } from "../native"
import type { SharedGateway } from "./shared-gateway"

/** A record whose values may be Inputs too. */
export type InputRecord<T> = Input<Record<string, Input<T>>>

type Paths = {
  /** One path prefix, placed before `paths`. */
  path?: Input<string>
  /**
   * The path prefixes that are published. Only `http` has them, and the default is `/`. An empty list is
   * refused by a `SharedGateway`; elsewhere it publishes `/`, with a warning.
   */
  paths?: InputArray<string>
}

type Backend = {
  /**
   * The ways to reach one backend: a Service's `endpoints`, or addresses outside the cluster. A host name
   * becomes a Service of type ExternalName, with a warning, since many gateways refuse those.
   */
  endpoints: InputArray<L4Endpoint>
  /** Its share of the traffic, from 0 to 1,000,000. The default is 1. */
  weight?: Input<number>
}

type Backends = {
  /** One backend, placed before `backends`. */
  backend?: Input<Backend>
  /** The backends that share the traffic. */
  backends?: InputArray<Backend>
}

type Listening = {
  /**
   * What the route carries. `tls` is passed through, and not terminated. A `SharedGateway` carries only `http`,
   * which is the default there. Any other access point requires it.
   *
   * In a Highstate unit it may be an Output, and a preview that does not know it leaves the route out, with a
   * warning. There, a preview that does not know `plain` or the names keeps the certificate.
   */
  type?: RouteType
  /** One name, placed before `fqdns`. */
  fqdn?: Input<string | undefined>
  /**
   * The host names that the route answers for.
   *
   * With a `SharedGateway` they must be among the gateway's, the default is all of those, and an empty list is
   * refused. Otherwise the default is every name, as is an empty list, with a warning. An `http` route with a
   * name then gets a certificate from the first issuer whose zones cover all its names, and fails if none does.
   * It is not encrypted if the access point has no issuer, or, with a warning, if it has no name.
   */
  fqdns?: InputArray<string>
  /** Serves HTTP without a certificate, although the access point has issuers. The default is false. */
  plain?: Input<boolean>
  /** @deprecated Use `plain`. */
  insecure?: Input<boolean>
  /** The listener's port. The default is the access point's for `http`, and else the backend's. */
  port?: Input<number | undefined>
  /**
   * Requires a certificate of clients. The default is the gateway's. It needs a gateway whose
   * `controllerImplRef` names a package that implements it, and the route is made after that package's resources.
   */
  clientAuth?: Input<DeepInput<ClientAuth> | undefined>
  /** For the implementations. Ours read `k8s.namespace`, a `Namespace`. */
  metadata?: Input<Record<string, unknown>>
  /** Ignored: the route makes its own. */
  certificate?: unknown
}

type Through = {
  /**
   * A `SharedGateway`, or the result of `accessPoint()`. Outside a Highstate unit no DNS records are made, so a
   * route with a name is refused if its access point has DNS providers.
   */
  accessPoint: Input<AccessPoint> | Input<SharedGateway>
}

/** The arguments of `AccessPointRoute`. */
export type AccessPointRouteArgs = Listening &
  Through &
  Paths &
  Backends & {
    /** Further paths, each with its own backends. */
    rules?: InputRecord<(Paths & Backends) | Input<Paths & Backends>[]>
  }

type ToPort = Paths & {
  /** The Service's port, by number or by name. The default is its first. */
  servicePort?: Input<number | string>
}

type ToService = ToPort & {
  /** The chart's Service. The default is its main one. */
  serviceName?: string
}

type RouteTo<Target> = Listening &
  Target & {
    /**
     * Further paths, each with its own `servicePort`. With rules, `/` is published only if the route names it,
     * or a rule names no path. An empty record publishes `/`, with a warning.
     */
    rules?: InputRecord<Target>
    /** @deprecated Use `servicePort`. */
    targetPort?: Input<number | string>
  }

/** A route to a workload's Service. It gets none of the workload's resource options, such as `protect`. */
export type WorkloadRouteArgs = RouteTo<ToPort> & Through

/** A route to one of a chart's Services. Its access point defaults to the chart's. */
export type ChartRouteArgs = RouteTo<ToService> & Partial<Through>
