import type { Input } from "@pulumi/pulumi"
import type { DeepInput, InputArray } from "../core/common"
import type { Namespace } from "../core/namespace"
import type { GatewaySpec } from "./api-types"

/** The arguments of `SharedGateway`. Any other key is refused. */
export type SharedGatewayArgs = {
  /** Where the Gateway and its certificate go. Routes from this namespace are always admitted. */
  namespace: Input<Namespace>
  /**
   * The name of the Gateway and the Certificate. The certificate's Secret is `<name>-tls`. Controllers name a
   * Service after a Gateway, so it must start with a letter and have no dot. The default is the Pulumi name.
   */
  name?: Input<string>
  /** The GatewayClass. Give either this or `ingressClassName`. */
  gatewayClassName?: Input<string>
  /**
   * The IngressClass, for a cluster without the Gateway API. No Gateway is made, and each route is an Ingress.
   *
   * What an Ingress cannot say is refused: ports, `addresses`, `infrastructure`, `routeNamespaces` together
   * with a certificate, and a route with a weight, several backends for a path or a backend in another namespace.
   */
  ingressClassName?: Input<string>
  /** One name, placed before `fqdns`. */
  fqdn?: Input<string>
  /**
   * The host names on the certificate, such as `shop.example.com` or `*.example.com`. A route may use only
   * these, and by default serves them all. A wildcard stands for one label. Only a `plain` gateway may have
   * none, and it then serves every name.
   */
  fqdns?: InputArray<string>
  /**
   * The cert-manager issuer of the certificate. A name alone means a ClusterIssuer. Give exactly one of
   * `issuer`, `secretName` and `plain`.
   *
   * The update waits until the certificate is ready, unless `http01` is set. The Gateway and the routes never
   * wait for it.
   */
  issuer?: Input<string | DeepInput<{ name: string; kind?: string; group?: string }>>
  /** A TLS Secret in `namespace` that you supply. It must cover `fqdns`, which is not checked. */
  secretName?: Input<string>
  /** Serves every route over plain HTTP, with no certificate. The default is false. */
  plain?: Input<boolean>
  /**
   * What becomes of plain HTTP where there is a certificate. The default is `redirect`.
   *
   * - `redirect` answers with a permanent redirect to HTTPS.
   * - `closed` does not serve it at all.
   * - `controller`, for an Ingress only, leaves it to the controller and your `annotations`. The controller may
   *   then serve the application unencrypted.
   *
   * An Ingress has no field for this, so the controller's own annotation is written: `redirect` for the classes
   * `nginx`, `cilium` and `contour`, and `closed` for `traefik`. Any other class needs `controller`.
   */
  http?: Input<"redirect" | "closed" | "controller">
  /**
   * Says that `issuer` proves the names with HTTP-01 challenges through this gateway. The default is false.
   *
   * The update then does not wait for the certificate, since DNS can point at the gateway only once that has
   * an address. With `pods`, a policy admits the gateway's pods, and only those, to cert-manager's solver pods
   * in `namespace`. The issuer's solver must name this Gateway and its listener `http`.
   */
  http01?: Input<boolean>
  /** The port of the listener `http`. The default is 80. */
  httpPort?: Input<number>
  /** The port of the listener `https`. The default is 443. */
  httpsPort?: Input<number>
  /**
   * The other namespaces whose routes the Gateway admits. Each of them may claim any of its host names and
   * paths. The default is none.
   */
  routeNamespaces?: InputArray<Namespace | string>
  /**
   * Where the pods run that serve the gateway. With this, each route makes a NetworkPolicy that admits those
   * pods to its backends, on the route's target ports only. The default is to make no policy.
   *
   * Such a policy isolates the backend's pods, so the route warns if no other policy of the program does.
   * If a policy of the program isolates the egress of the gateway's pods, each route opens that as well, to its
   * Services and to backends given by IP address. Their connection to their own controller is yours to allow.
   */
  pods?: Input<{
    /** The default is the gateway's. */
    namespace?: Input<Namespace | string>
    /**
     * Their labels. For a Gateway's pods in its own namespace, the default is the label
     * `gateway.networking.k8s.io/gateway-name`, which Istio and others set. Otherwise it is required.
     */
    selector?: Input<Record<string, Input<string>>>
    /**
     * The TCP ports of these pods that anyone may reach, if the pods are isolated. They may differ from the
     * listeners' ports. The default is none, with a warning if the program isolates the pods; `[]` says that a
     * policy of yours lets clients in.
     */
    publicPorts?: InputArray<number>
    /**
     * Says that the pods are isolated in both directions by something that this program cannot see, such as
     * another stack. Set it too if they are isolated here and other stacks make routes. If they are not
     * isolated, this cuts them off from all but the routes' backends. The default is false.
     */
    isolated?: Input<boolean>
  }>
  /** The annotations of the Gateway, or of each Ingress. The default is none. */
  annotations?: Input<Record<string, Input<string>>>
  /** The addresses to ask for, as in a Gateway's spec. By default the controller chooses. */
  addresses?: Input<DeepInput<GatewaySpec["addresses"]>>
  /** Labels, annotations and parameters for what the controller makes, as in a Gateway's spec. The default is none. */
  infrastructure?: Input<DeepInput<GatewaySpec["infrastructure"]>>
}
