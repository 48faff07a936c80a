// Highstate imports this by its path, and refuses a module with more than one function.
import { images } from "../images"
import type { Cluster, L4Endpoint } from "../native"
import { portForwardSidecar } from "../native"
import { startSidecar } from "../platform/sidecar"

/**
 * Makes a Service's endpoint reachable from the machine that runs Pulumi, by a sidecar that forwards its
 * port. `data` is that of the endpoint's `implRef`. It works only inside a Highstate unit.
 */
export async function resolveDynamicEndpoint(
  input: { endpoint: L4Endpoint },
  data: { cluster: Cluster },
): Promise<L4Endpoint> {
  const { sidecar, endpoint } = portForwardSidecar({
    endpoint: input?.endpoint,
    cluster: data?.cluster,
    image: images["terminal-kubectl"].image,
  })
  await startSidecar(sidecar, "forward a port to a Service")
  return endpoint
}
