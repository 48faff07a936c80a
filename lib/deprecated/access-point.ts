// The access point functions of the original's 0.9, on today's entity.
import type { Provider } from "@pulumi/kubernetes"
import type { Input, Resource } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { Namespace } from "../core/namespace"
import { namespacedSite } from "../core/namespaced"
import { accessPointFacts, isOurs } from "../gateway/access-point"
import { Gateway } from "../gateway/gateway"
import { gatewayFacts } from "../gateway/serve-route"
import type { AccessPoint, Cluster } from "../native"
import { olderGateway } from "../native"
import { NetworkPolicy } from "../policy/network-policy"
import { cross } from "../runtime/bridge"
import { keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { dig } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { leaveOut } from "../runtime/preview"
import { clusterFacts } from "../runtime/provider"

/** @deprecated The arguments of `useAccessPoint`. */
export type UseAccessPointArgs = {
  name: string
  namespace: Input<Namespace>
  cluster: Input<Cluster>
  accessPoint: Input<AccessPoint>
  fqdn?: Input<string>
  fqdns?: InputArray<string>
  /** Ignored: the cluster has its own. */
  provider?: Provider
}

/** @deprecated What `useAccessPoint` made. */
export type UseAccessPointResult = {
  gateway: Gateway
  dnsRecordSets: Resource[]
  networkPolicies: NetworkPolicy[]
}

async function use(args: UseAccessPointArgs): Promise<UseAccessPointResult> {
  const { name, accessPoint, fqdn, fqdns } = args
  const about = `useAccessPoint ${JSON.stringify(name)}`
  const { namespace, cluster } = namespacedSite(args, about)
  const entity = await dig(accessPoint, "gateway")
  if (entity.known && !(await isOurs(entity)))
    throw refusal(`${about}: another package implements the gateway; use a workload's route`)
  const request = {
    args: { fqdn, fqdns },
    accessPoint: accessPointFacts(accessPoint, "endpoints", "clientAuth"),
    data: gatewayFacts(dig(entity, "implRef", "data")),
    cluster: clusterFacts(cluster, "id", "name"),
  }
  const plan = await cross(olderGateway, request, { about })
  const fields = ["metadata", "gatewayClassName", "listeners"].map(key => [key, dig(plan, "gateway", key)])
  const gateway = Gateway.create(name, { ...Object.fromEntries(fields), namespace })

  const networkPolicies: NetworkPolicy[] = []
  const home = await namespaceNameOf(namespace)
  if (!plan.known || !home.known) leaveOut(`the network policies of ${about}`)
  else {
    const { host, service } = plan.value
    const allow = (name: string, policy: object): number =>
      networkPolicies.push(new NetworkPolicy(name, policy as never))
    if (host)
      allow(`allow-ingress-from-${host}`, {
        namespace,
        ingressRule: { fromEndpoints: dig(entity, "endpoints") },
      })
    if (service) {
      const place = { namespace: service.namespace, cluster, selector: service.selector }
      allow(`allow-egress-to-${home.value}`, { ...place, egressRule: { toNamespace: namespace } })
    }
  }
  return { gateway, dnsRecordSets: [], networkPolicies }
}

/**
 * It takes today's access point, as does `useStandardAcessPoint`, and refuses one with DNS providers or `clientAuth`.
 *
 * @deprecated Use the `route` of a workload or a chart.
 */
export async function useAccessPoint(args: UseAccessPointArgs): Promise<UseAccessPointResult> {
  // `async` makes a promise that `keepsRunning` has not handled, so a failure counts though nothing awaits it.
  return keepsRunning(use(args))
}

/** @deprecated Use the `route` of a workload or a chart. */
export function useStandardAcessPoint(
  namespace: Input<Namespace>,
  { appName, fqdn }: { appName: string; fqdn: Input<string> },
  { accessPoint, k8sCluster }: { accessPoint: Input<AccessPoint>; k8sCluster: Input<Cluster> },
): Promise<UseAccessPointResult> {
  return useAccessPoint({ name: appName, namespace, fqdn, accessPoint, cluster: k8sCluster })
}
