// What only the cluster knows about itself.

import type { Output } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import { announcing } from "../core/safe-defaults"
import type {
  Address,
  Cluster,
  DiscoverClusterOptions,
  Exact,
  InternalIpsPolicy,
  LiveCallOptions,
} from "../native"
import * as native from "../native"
import type { InputOptions } from "../runtime/calls"
import { discreetly, settleOptions } from "../runtime/calls"
import { chain, isPlain } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"
import type { ClusterFromKubeconfigArgs } from "./kubeconfig"
import { refuseEmptySources } from "./kubeconfig"

/** The options of `discoverCluster`, each of which may be an Input. */
export type DiscoverClusterArgs = ClusterFromKubeconfigArgs &
  InputOptions<Omit<DiscoverClusterOptions, keyof ClusterFromKubeconfigArgs>>

/**
 * `clusterFromKubeconfig`, with what the cluster reports: its id, its nodes' external IPs, and whether
 * Cilium writes its policies. It asks in a preview too.
 *
 * - `id` is the uid of the namespace `kube-system`, unless you give one. It is part of URNs, and differs from the
 *   default of `clusterFromKubeconfig`.
 * - `externalIps` gains each node's first `ExternalIP`, unless `autoDetectExternalIps` is `false`.
 *   `internalIpsPolicy` says whether the node's first `InternalIP` follows: `always`, `never`, or by default only if
 *   it is `public`.
 * - `networkPolicyImplRef` is Cilium's if there is a DaemonSet `kube-system/cilium`, unless you give one. If the server
 *   refuses to say, there is a warning, and policies are native.
 */
export function discoverCluster(options?: DiscoverClusterOptions): Promise<Exact<Cluster>>
/** The same for a kubeconfig that is an Output. The result is a secret, and unknown while that is. */
export function discoverCluster(args: DiscoverClusterArgs): Output<Exact<Cluster>>
export function discoverCluster(
  args: DiscoverClusterArgs = {},
): Promise<Exact<Cluster>> | Output<Exact<Cluster>> {
  return announcing(args, () => {
    if (isPlain<DiscoverClusterOptions>(args)) return CallSite.follow(() => discover(args))
    const resolved = settleOptions(args as InputOptions<DiscoverClusterOptions>)
    return toSecretOutput(
      chain(resolved, options => discreetly(args, () => discover(refuseEmptySources(args, options)))),
    )
  })
}

async function discover(options: DiscoverClusterOptions): Promise<Exact<Cluster>> {
  const { cluster, warnings } = await native.discoverCluster(options)
  for (const warning of warnings) log.warn(`Cluster ${JSON.stringify(cluster.name)}: ${warning}`)
  return cluster
}

function isKubeConfig(value: unknown): value is { exportConfig(): string } {
  return typeof value === "object" && value !== null && Boolean(Reflect.get(value, "exportConfig"))
}

/**
 * The addresses at which a cluster's nodes can be reached from outside: each node's first `ExternalIP`,
 * and its first `InternalIP` as the policy says. It lists the nodes, in a preview too.
 *
 * @param kubeConfig The text of a kubeconfig, or a `KubeConfig` of `@kubernetes/client-node`.
 */
export async function detectExternalIps(
  kubeConfig: string | { exportConfig(): string },
  internalIpsPolicy: InternalIpsPolicy,
  options?: LiveCallOptions,
): Promise<Exact<Address>[]> {
  const text = isKubeConfig(kubeConfig) ? kubeConfig.exportConfig() : kubeConfig
  return CallSite.follow(async () => native.detectExternalIps(text, internalIpsPolicy, options))
}
