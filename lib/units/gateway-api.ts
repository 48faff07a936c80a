import { yaml } from "@pulumi/kubernetes"
import type { GatewayApiArgs } from "../native"
import { gatewayApiUrl } from "../native"
import { cross } from "../runtime/bridge"
import { getProviderAsync } from "../runtime/provider"
import type { ClusterOutputs, ClusterUnitContext } from "./context"
import { checkContext, handOn } from "./context"

/**
 * Installs the CRDs of the Gateway API. The provider downloads them from that project's release.
 *
 * The `experimental` channel needs a `version`. Text that would change the meaning of the URL is refused.
 */
export async function gatewayApi(context: ClusterUnitContext<GatewayApiArgs>): Promise<ClusterOutputs> {
  const about = checkContext("gateway-api", context, ["k8sCluster"])
  const { k8sCluster } = context.inputs
  const file = (await cross(gatewayApiUrl, { args: context.args }, { about })).value
  new yaml.v2.ConfigFile("gateway-api", { file }, { provider: await getProviderAsync(k8sCluster) })
  return handOn(k8sCluster)
}
