import type { Input, Output } from "@pulumi/pulumi"
import { createK8sTerminal } from "../cluster/console"
import { getClusterKubeconfigContent } from "../cluster/kubeconfig"
import type { InputArray } from "../core/common"
import { Namespace } from "../core/namespace"
import { ClusterAccessScope } from "../core/scope"
import type { Exact, ReducedAccessClusterArgs, ResourceEntity, UnitPage, UnitTerminal } from "../native"
import { reducedAccessPage, reducedAccessScope } from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { toSecretOutput } from "../runtime/outputs"
import type { ClusterOutputs, ClusterUnitContext } from "./context"
import { checkContext } from "./context"

/** What `reducedAccessCluster` is given. */
export type ReducedAccessClusterContext = ClusterUnitContext<
  ReducedAccessClusterArgs,
  {
    /** The home of the account. The rules hold there. */
    namespace: Input<ResourceEntity>
    /** Further namespaces in which the rules hold. */
    extraNamespaces?: Input<ResourceEntity>[]
    /** Objects to narrow the rules to, as in a `ClusterAccessScope`. */
    resources?: InputArray<ResourceEntity>
  }
>

/** What `reducedAccessCluster` returns. All of it is secret. */
export type ReducedAccessClusterOutputs = ClusterOutputs & {
  /** The terminal that Highstate offers, with kubectl set up. */
  $terminals: Output<Exact<UnitTerminal>>[]
  /** The page that Highstate shows, with the kubeconfig. */
  $pages: { index: Output<Exact<UnitPage>> }
}

/**
 * The cluster, as a new ServiceAccount that has only the given rights.
 *
 * `rules` is empty by default, and the input `resources` narrows the rules as in a `ClusterAccessScope`.
 * Changing `serviceAccountName` replaces the token.
 *
 * **Compared with `@highstate/k8s`.** Its page shows the kubeconfig, and not `[object Object]`.
 */
export async function reducedAccessCluster(
  context: ReducedAccessClusterContext,
): Promise<ReducedAccessClusterOutputs> {
  const about = checkContext("reduced-access-cluster", context, ["k8sCluster", "namespace"])
  const { k8sCluster, namespace, extraNamespaces = [], resources } = context.inputs
  if (!Array.isArray(extraNamespaces)) throw refusal(`${about}: inputs.extraNamespaces: expected an array`)
  const { name, rules } = (await cross(reducedAccessScope, { args: context.args }, { about })).value

  const read = (entity: Input<ResourceEntity>) => Namespace.forAsync(entity, k8sCluster)
  const [home, others] = await Promise.all([read(namespace), Promise.all(extraNamespaces.map(read))])
  const scope = new ClusterAccessScope(name, { namespace: home, extraNamespaces: others, rules, resources })

  const kubeconfig = getClusterKubeconfigContent(scope.cluster)
  return {
    k8sCluster: scope.cluster,
    $terminals: [createK8sTerminal(kubeconfig)],
    $pages: { index: toSecretOutput(cross(reducedAccessPage, { resources, kubeconfig }, { about })) },
  }
}
