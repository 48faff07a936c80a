// The arguments of a route through an access point.
import type { Input } from "@pulumi/pulumi"
import type { DeepInput, InputArray } from "../core/common"
import type { AccessPoint, ClientAuth, L4Endpoint, RouteType } from "../native"

/** A record whose values may be Inputs too. */
export type InputRecord<T> = Input<Record<string, Input<T>>>

type Paths = {
  /** One path prefix, placed before `paths`. */
  path?: Input<string>
  /** The path prefixes that are published. Only `http` has them, and the default is `/`. */
  paths?: InputArray<string>
}

type Backend = {
  /** The ways to reach one backend. */
  endpoints: InputArray<L4Endpoint>
  /** Ignored: backends share the traffic equally. */
  weight?: Input<number>
}

type Backends = {
  /** One backend, placed before `backends`. */
  backend?: Input<Backend>
  /** The backends that share the traffic. */
  backends?: InputArray<Backend>
}

type Listening = {
  /** What the route carries. `tls` is passed through, and not terminated. */
  type: RouteType
  /** One name, placed before `fqdns`. */
  fqdn?: Input<string | undefined>
  /** The names that the route answers for. An `http` route with a name gets a certificate. */
  fqdns?: InputArray<string>
  /** Serves HTTP without a certificate, although the access point has issuers. */
  plain?: Input<boolean>
  /** @deprecated Use `plain`. */
  insecure?: Input<boolean>
  /** The listener's port. The default is the access point's for `http`, and else the backend's. */
  port?: Input<number | undefined>
  /** Requires a certificate of clients. The default is the gateway's. */
  clientAuth?: Input<DeepInput<ClientAuth> | undefined>
  /** For the implementations. Ours read `k8s.namespace`, a `Namespace`. */
  metadata?: Input<Record<string, unknown>>
  /** Ignored: the route makes its own. */
  certificate?: unknown
}

type Through = {
  /** The gateway and the issuers to use. */
  accessPoint: Input<AccessPoint>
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
    /** With rules, only their paths and the route's own are published. */
    rules?: InputRecord<Target>
    /** @deprecated Use `servicePort`. */
    targetPort?: Input<number | string>
  }

/** A route to a workload's Service. */
export type WorkloadRouteArgs = RouteTo<ToPort> & Through

/** A route to one of a chart's Services. Its access point defaults to the chart's. */
export type ChartRouteArgs = RouteTo<ToService> & Partial<Through>
