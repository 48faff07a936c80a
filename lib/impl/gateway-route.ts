// Highstate imports this for a gateway whose `implRef` names us. It may export only one function.

import { ComponentResource } from "@pulumi/pulumi"
import type { GatewayRouteInput, GatewayRouteResult } from "../gateway/contracts"
import { serveRoute } from "../gateway/serve-route"
import { keepsRunning } from "../runtime/component"
import { peel } from "../runtime/inputs"
import { placeholderName } from "../runtime/preview"

/** Makes a Gateway and its route. A preview that does not know the Gateway's endpoints gives none. */
export async function createGatewayRoute(
  { name, args, opts }: GatewayRouteInput,
  data: Record<string, unknown>,
): Promise<GatewayRouteResult> {
  const served = await keepsRunning(serveRoute(name, args, data, opts))
  if (!served.known) {
    // The preview has warned of it, and the contract still wants a resource.
    return {
      resource: new ComponentResource("highstate:k8s:Route", placeholderName(), {}, opts),
      endpoints: [],
    }
  }
  const endpoints = await peel(served.value.endpoints)
  return { resource: served.value.resource, endpoints: endpoints.known ? endpoints.value : [] }
}
