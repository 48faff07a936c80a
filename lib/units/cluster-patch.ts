import type { Output } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { ClusterPatchArgs, EndpointStatusFields, L3Endpoint, L4Endpoint } from "../native"
import * as native from "../native"
import { cross } from "../runtime/bridge"
import { toOutput, toSecretOutput } from "../runtime/outputs"
import { settleCluster } from "../runtime/provider"
import type { ClusterOutputs, ClusterUnitContext } from "./context"
import { checkContext } from "./context"

/** What `clusterPatch` is given. Each list of `inputs` follows the argument of its name. */
export type ClusterPatchContext = ClusterUnitContext<
  ClusterPatchArgs,
  { endpoints?: InputArray<L3Endpoint>; apiEndpoints?: InputArray<L4Endpoint> }
>

/** What `clusterPatch` returns. A list of the status fields is empty if it was not replaced. */
export type ClusterPatchOutputs = ClusterOutputs & {
  /** What Highstate shows on the instance. */
  $statusFields: Output<EndpointStatusFields>
}

/**
 * The cluster with other `endpoints` or `apiEndpoints`. It registers nothing.
 *
 * Each list of `args`, empty by default, is followed by the optional input of the same name. If both are
 * empty, the cluster keeps its own list.
 */
export async function clusterPatch(context: ClusterPatchContext): Promise<ClusterPatchOutputs> {
  const about = checkContext("cluster-patch", context, ["k8sCluster"])
  const { k8sCluster, endpoints, apiEndpoints } = context.inputs
  const request = { args: context.args, inputs: { endpoints, apiEndpoints } }
  const result = await cross(native.clusterPatch, request, { about })
  const patched = settleCluster(k8sCluster).then(cluster =>
    result.known
      ? cluster.markedBy(result).map(known => ({ ...known, ...result.value.patch }))
      : cluster.markedBy(result).asUnknown(),
  )
  return {
    k8sCluster: toSecretOutput(patched),
    $statusFields: toOutput(result.map(({ statusFields }) => statusFields)),
  }
}
