// Highstate imports this by its path, and refuses a module with more than one function.
import { getStack } from "@pulumi/pulumi"
import type { ForwardedEndpoint } from "../cluster/shared-forward"
import { sharedForward } from "../cluster/shared-forward"
import { images } from "../images"
import type { Cluster, Exact, L4Endpoint } from "../native"
import { forwardedEndpoint, portForwardSidecar } from "../native"
import { platformSidecars } from "../platform/sidecar"

/**
 * Makes a Service's endpoint reachable from the machine that runs Pulumi. `data` is that of the endpoint's
 * `implRef`. In a Highstate that has sidecars, it starts one and gives the endpoint through it. Anywhere
 * else it gives the endpoint on `localhost`, with functions that start and stop a forward in this process.
 *
 * Only a TCP port can be forwarded, and the forward runs as the namespace's port-forward account. The sidecar
 * runs `kubectl port-forward`; Highstate 0.20.0 has none. The local port is from 30000 to 59999, and follows
 * from the names of the stack, the cluster, the Service and its port.
 */
export async function resolveDynamicEndpoint(
  input: { endpoint: L4Endpoint },
  data: { cluster: Cluster },
): Promise<Exact<L4Endpoint> | ForwardedEndpoint> {
  const request = { endpoint: input?.endpoint, cluster: data?.cluster }
  const sidecars = await platformSidecars()
  if (!sidecars) return sharedForward(request, forwardedEndpoint({ ...request, stateId: getStack() }))

  const { sidecar, endpoint } = portForwardSidecar({ ...request, image: images["terminal-kubectl"].image })
  await sidecars.start(sidecar)
  return endpoint
}
