import { Namespace } from "../core/namespace"
import { Chart } from "../helm/chart"
import type { CertManagerArgs } from "../native"
import { certManagerChart } from "../native"
import { cross } from "../runtime/bridge"
import type { ClusterOutputs, ClusterUnitContext } from "./context"
import { checkContext, handOn } from "./context"

/**
 * Installs cert-manager and its CRDs, in a new namespace of that name.
 *
 * The chart is v1.18.2. `values` are merged over the unit's own, and then `patches` are applied. `values`,
 * `patches` and `scheduling` are empty by default.
 */
export async function certManager(context: ClusterUnitContext<CertManagerArgs>): Promise<ClusterOutputs> {
  const about = checkContext("cert-manager", context, ["k8sCluster"])
  const { args, inputs } = context
  const { chart, values } = (await cross(certManagerChart, { args }, { about })).value
  const namespace = Namespace.create("cert-manager", { cluster: inputs.k8sCluster })
  new Chart("cert-manager", { namespace, chart, values, args })
  return handOn(inputs.k8sCluster)
}
