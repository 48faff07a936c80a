// An access point for a plain program, and what routes read of any.
import type { Input, Output } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { AccessPoint, AccessPointFacts, Cluster, Exact } from "../native"
import { accessPointEntity } from "../native"
import { cross } from "../runtime/bridge"
import { argumentsOf, chain, dig, pick, settle } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"
import { clusterFacts } from "../runtime/provider"
import type { Pending, Settled } from "../runtime/settled"
import { OWN_PACKAGE } from "./contracts"

/** The arguments of `accessPoint`. */
export type AccessPointArgs = {
  /** The cluster of the gateway's controller and of the issuer. */
  cluster: Input<Cluster>
  /** The GatewayClass of each route's Gateway. */
  gatewayClassName: Input<string>
  /** The name of a cert-manager ClusterIssuer. Without one, HTTP routes are not encrypted. */
  issuer?: Input<string>
  /** The domains that `issuer` can issue for, with their subdomains. */
  zones?: InputArray<string>
  /** Where an `AccessPointRoute` goes that belongs to no workload or chart. The default is `default`. */
  namespace?: Input<string>
  /** The port of HTTP listeners. The default is 80. */
  httpPort?: Input<number>
  /** The port of HTTPS listeners. The default is 443. */
  httpsPort?: Input<number>
  /**
   * Gives each Gateway a name that can start the name of a Service. A workload's route is named like `web.0`,
   * and controllers such as Istio cannot serve a Gateway with a dot in its name.
   *
   * Changing this replaces the existing Gateways that it renames, and their addresses. By default the names stay,
   * with a warning if the class looks like that of such a controller. `false` turns the warning off.
   */
  safeNames?: Input<boolean>
}

/**
 * Describes a gateway class and an issuer that the cluster has, for the `route` of a workload or a chart.
 *
 * Each route gets a Gateway and a certificate of its own, and with some controllers a load balancer. It makes no
 * redirect and no network policy. Its Gateway waits for the certificate, so the issuer must use DNS-01. For HTTP,
 * a `SharedGateway` has none of these limits.
 */
export function accessPoint(given: AccessPointArgs): Output<Exact<AccessPoint>> {
  const args = argumentsOf("accessPoint", given)
  // The kubeconfig stays on this side, so that a preview without it still knows the rest.
  const request = { ...args, cluster: clusterFacts(args.cluster, "id", "name") }
  const entity = chain(cross(accessPointEntity, request, { about: "accessPoint" }), point => {
    for (const { implRef } of [point.gateway, ...point.tlsIssuers]) implRef.data.cluster = args.cluster
    return settle(point, { partial: true })
  })
  return toSecretOutput(entity as Pending<Exact<AccessPoint>>)
}

/** What rules read of an access point. It is no secret for standing beside a kubeconfig. */
export async function accessPointFacts(point: unknown, ...ofGateway: string[]): Pending<AccessPointFacts> {
  const each = (key: string, read: (item: unknown) => unknown): Pending<unknown> =>
    chain(dig(point, key), list => (Array.isArray(list) ? list.map(read) : list))
  const facts = chain(
    point,
    given =>
      given && {
        gateway: pick(dig(given, "gateway"), ...ofGateway),
        tlsIssuers: each("tlsIssuers", issuer => ({
          zones: dig(issuer, "zones"),
          clusterIssuerName: dig(issuer, "implRef", "data", "clusterIssuerName"),
        })),
        dnsProviders: each("dnsProviders", () => ({})),
      },
  )
  return (await settle(facts)).revealed() as Settled<AccessPointFacts>
}

/** Whether we implement a gateway or an issuer. */
export async function isOurs(entity: unknown): Promise<boolean> {
  return (await dig(entity, "implRef", "package")).value === OWN_PACKAGE
}
