// The four kinds of route, each attached to a Gateway of the program's choice.
import type { types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, CustomResource, Input, Output } from "@pulumi/pulumi"
import type { DeepInput, InputArray, ScopedResourceArgs } from "../core/common"
import { clusterOf } from "../core/resource"
import type { RouteKind } from "../native"
import { planRouteSpec, prefixMatch } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { Component, constructs } from "../runtime/component"
import { Dependencies } from "../runtime/dependencies"
import { refusal } from "../runtime/errors"
import { argumentsOf, dig, omit, peel, reshape } from "../runtime/inputs"
import { registerObject, rowOf } from "../runtime/kinds"
import { chosen, nameOf } from "../runtime/live"
import { metadataOf, namedBy, namingOf } from "../runtime/naming"
import { mainOptions, withoutHooks } from "../runtime/options"
import { defineOutputs } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import { targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { HttpRouteFilter, HttpRouteMatch, ParentRef, RouteSpec, RouteStatus } from "./api-types"
import type { BackendRef } from "./backend"
import { referToBackend } from "./backend"
import { Gateway, routeListeners } from "./gateway"

type RouteArgs = Omit<ScopedResourceArgs, "namespace"> & {
  /** The gateway to attach to. The route goes in its namespace. */
  gateway: Input<Gateway>
}

type Hostnames = {
  /** One name, placed before `hostnames`. */
  hostname?: Input<string>
  /** The names that the route answers for. */
  hostnames?: InputArray<string>
}

type Backends = {
  /** One backend, placed before `backends`. */
  backend?: Input<BackendRef>
  /** The backends that share the traffic. */
  backends?: InputArray<BackendRef>
}

/** A match of the Gateway API, or a path prefix. */
export type HttpRouteRuleMatchOptions = DeepInput<HttpRouteMatch> | string

/** Some of an `HttpRoute`'s requests, and where they go. Any other key is refused. */
export type HttpRouteRuleArgs = Backends & {
  /** One match, placed before `matches`. */
  match?: Input<HttpRouteRuleMatchOptions>
  /** The requests that the rule takes. The default is all of them. So is an empty list, with a warning. */
  matches?: InputArray<HttpRouteRuleMatchOptions>
  /** One filter, placed before `filters`. */
  filter?: Input<DeepInput<HttpRouteFilter>>
  /** What is done to them on the way. */
  filters?: InputArray<DeepInput<HttpRouteFilter>>
  /** Durations such as `5s`. The defaults are the gateway controller's. */
  timeouts?: Input<{ backendRequest?: Input<string>; request?: Input<string> }>
  /** Unique within the route. */
  name?: Input<string>
}

/** The arguments of `HttpRoute`. */
export type HttpRouteArgs = RouteArgs &
  Hostnames & {
    /** One rule, placed before `rules`. */
    rule?: Input<HttpRouteRuleArgs>
    /** The route's rules. */
    rules?: InputArray<HttpRouteRuleArgs>
    /** Further parents. One that names `gateway` itself takes the place of the whole gateway. */
    parentRefs?: InputArray<DeepInput<ParentRef>>
  }

/** The arguments of `TcpRoute`. It needs a backend. */
export type TcpRouteArgs = RouteArgs &
  Backends & {
    /** The gateway's listener to attach to. */
    listenerName: Input<string>
    /** Further listeners. */
    listenerNames?: InputArray<string>
  }

/** The arguments of `UdpRoute`. It needs a backend. */
export type UdpRouteArgs = TcpRouteArgs

/** The arguments of `TlsRoute`. It needs a backend and a hostname. */
export type TlsRouteArgs = TcpRouteArgs & Hostnames

/** The plain Pulumi resource of a route. */
export type RouteResource = CustomResource & {
  readonly apiVersion: Output<string>
  readonly kind: Output<string>
  readonly metadata: Output<types.output.meta.v1.ObjectMeta>
  readonly spec: Output<RouteSpec>
  readonly status: Output<RouteStatus>
}

/** A string as the match of that path prefix, and a match as it is. */
export function mapHttpRouteRuleMatch(match: HttpRouteRuleMatchOptions): DeepInput<HttpRouteMatch> {
  return typeof match === "string" ? prefixMatch(match) : match
}

/** What the four routes share. */
export abstract class Route extends Component {
  /** The resource of the manifest. */
  declare readonly route: Output<RouteResource>

  protected constructor(
    type: string,
    kind: RouteKind,
    name: string,
    given: RouteArgs,
    opts?: ComponentResourceOptions,
  ) {
    const about = `${type} ${JSON.stringify(name)}`
    const args = argumentsOf(about, given)
    super(`highstate:k8s:${type}`, name, withoutHooks(opts))
    defineOutputs<Route>(this, { route: constructs(this, this.#register(kind, name, args, opts, about)) })
  }

  async #register(
    kind: RouteKind,
    name: string,
    args: RouteArgs,
    opts: ComponentResourceOptions | undefined,
    about: string,
  ): Pending<RouteResource> {
    const { known, value: gateway } = await peel(args.gateway)
    if (known && !(gateway instanceof Gateway)) {
      throw refusal(`${about}: gateway: expected a Gateway, from Gateway.create, get or wrap`)
    }
    const cluster = await clusterOf(args.gateway)
    const target = await targetOf(cluster)
    if (!target) {
      leaveOut(about)
      return cluster.revealed().asUnknown()
    }
    const namespace = chosen<string>(gateway, "metadata", "namespace")
    const own = reshape(args.metadata as object, metadata => omit(metadata, ["namespace"]))
    const names = { name: args.name, metadata: own, namespace }
    const naming = await namingOf(target, {
      about,
      component: this,
      apiVersion: rowOf(kind).apiVersion,
      kind,
      mayBeRepaired: true,
      ...names,
    })
    const metadata = metadataOf({ kind, ...names, ...namedBy(naming, name) }, about)
    const checked = cross(
      planRouteSpec,
      {
        kind,
        gateway: { name: nameOf(gateway), namespace, listener: routeListeners.get(gateway) },
        args: omit(args, ["gateway", "name", "namespace", "metadata"]),
      },
      { about, refer: referToBackend, warningsOf },
    )
    const dependencies = new Dependencies()
    const props = dependencies.loosen({ metadata, spec: dig(checked, "spec") })
    const more = { ...target.options, ...dependencies.options(), ignoreChanges: naming.ignoreChanges }
    return new Settled(
      registerObject(rowOf(kind), "", name, props, mainOptions(opts, this, more)) as RouteResource,
    )
  }
}

/**
 * An HTTPRoute. It makes no ReferenceGrant for a backend in another namespace.
 *
 * **Compared with `@highstate/k8s`.** A rule's `name` is sent, and a route without rules now works.
 */
export class HttpRoute extends Route {
  constructor(name: string, args: HttpRouteArgs, opts?: ComponentResourceOptions) {
    super("HttpRoute", "HTTPRoute", name, args, opts)
  }
}

/** A TCPRoute. */
export class TcpRoute extends Route {
  constructor(name: string, args: TcpRouteArgs, opts?: ComponentResourceOptions) {
    super("TcpRoute", "TCPRoute", name, args, opts)
  }
}

/** A UDPRoute. */
export class UdpRoute extends Route {
  constructor(name: string, args: UdpRouteArgs, opts?: ComponentResourceOptions) {
    super("UdpRoute", "UDPRoute", name, args, opts)
  }
}

/** A TLSRoute, which routes by the name in the handshake. */
export class TlsRoute extends Route {
  constructor(name: string, args: TlsRouteArgs, opts?: ComponentResourceOptions) {
    super("TlsRoute", "TLSRoute", name, args, opts)
  }
}
