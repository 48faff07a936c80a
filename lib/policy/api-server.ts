// kind, k3s and tunnels put 127.0.0.1 into a kubeconfig. Then the cluster is asked where pods reach its API server.
import type { Cluster } from "../native"
import { isApiServerLocal, publishedApiEndpoints } from "../native"
import { cross } from "../runtime/bridge"
import type { Target } from "../runtime/provider"
import { clusterFacts } from "../runtime/provider"
import type { Settled } from "../runtime/settled"

const SLICES = { apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice", namespace: "default" }

/** `cluster`, with the `apiEndpoints` that it publishes if its own are of no use to a pod. */
export async function asPodsSeeIt(
  cluster: Settled<Cluster>,
  { observer }: Target,
): Promise<Settled<Cluster>> {
  if (!observer) return cluster
  const isLocal = await cross(isApiServerLocal, clusterFacts(cluster, "apiEndpoints", "quirks"))
  if (!isLocal.known || !isLocal.value) return cluster
  const slice = (await observer.get(SLICES, "kubernetes"))?.found
  const apiEndpoints = slice ? publishedApiEndpoints(slice) : []
  return apiEndpoints.length > 0 ? cluster.with({ ...cluster.value, apiEndpoints } as never) : cluster
}
