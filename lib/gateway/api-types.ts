// Gateway API 1.6, standard channel. The published type packages refuse Outputs, so these are our own.
import type { Condition } from "../core/common"

type Labels = Record<string, string>
type ObjectRef = { group?: string; kind?: string; name?: string; namespace?: string }
type Selector = {
  matchLabels?: Labels
  matchExpressions?: { key?: string; operator?: string; values?: string[] }[]
}
type Namespaces = { from?: string; selector?: Selector }
type Kinds = { group?: string; kind?: string }[]
type Validation = { validation?: { caCertificateRefs?: ObjectRef[]; mode?: string } }
type Pair = { name?: string; value?: string }
type HeaderChanges = { add?: Pair[]; remove?: string[]; set?: Pair[] }
type NewPath = { type?: string; replaceFullPath?: string; replacePrefixMatch?: string }

/** What a Gateway should be. The Gateway API's reference describes each field. */
export type GatewaySpec = {
  gatewayClassName?: string
  listeners?: {
    name?: string
    port?: number
    protocol?: string
    hostname?: string
    tls?: { mode?: string; certificateRefs?: ObjectRef[]; options?: Labels }
    allowedRoutes?: { kinds?: Kinds; namespaces?: Namespaces }
  }[]
  addresses?: { type?: string; value?: string }[]
  allowedListeners?: { namespaces?: Namespaces }
  infrastructure?: { annotations?: Labels; labels?: Labels; parametersRef?: ObjectRef }
  tls?: {
    backend?: { clientCertificateRef?: ObjectRef }
    frontend?: { default?: Validation; perPort?: { port?: number; tls?: Validation }[] }
  }
}

/** What its controller reports of a Gateway. */
export type GatewayStatus = {
  addresses?: { type?: string; value: string }[]
  attachedListenerSets?: number
  conditions?: Condition[]
  listeners?: { name: string; attachedRoutes: number; conditions: Condition[]; supportedKinds?: Kinds }[]
}

/** A gateway, or one of its listeners, that a route attaches to. */
export type ParentRef = ObjectRef & { port?: number; sectionName?: string }

/** The requests that an HTTP rule takes. */
export type HttpRouteMatch = {
  path?: { type?: string; value?: string }
  method?: string
  headers?: (Pair & { type?: string })[]
  queryParams?: (Pair & { type?: string })[]
}

/** What an HTTP rule does to a request or to its response. */
export type HttpRouteFilter = {
  type?: string
  cors?: {
    allowCredentials?: boolean
    allowHeaders?: string[]
    allowMethods?: string[]
    allowOrigins?: string[]
    exposeHeaders?: string[]
    maxAge?: number
  }
  extensionRef?: ObjectRef
  requestHeaderModifier?: HeaderChanges
  requestMirror?: {
    backendRef?: ObjectRef & { port?: number }
    fraction?: { denominator?: number; numerator?: number }
    percent?: number
  }
  requestRedirect?: { hostname?: string; path?: NewPath; port?: number; scheme?: string; statusCode?: number }
  responseHeaderModifier?: HeaderChanges
  urlRewrite?: { hostname?: string; path?: NewPath }
}

/** The spec of a route, with the API server's defaults. Only HTTP rules have more than backends. */
export type RouteSpec = {
  hostnames?: string[]
  parentRefs?: ParentRef[]
  rules: {
    name?: string
    backendRefs: (ObjectRef & { port?: number; weight?: number })[]
    filters?: HttpRouteFilter[]
    matches?: HttpRouteMatch[]
    timeouts?: { backendRequest?: string; request?: string }
  }[]
}

/** What the controllers of its gateways report of a route. */
export type RouteStatus = {
  parents: { parentRef: ParentRef; controllerName: string; conditions: Condition[] }[]
}
