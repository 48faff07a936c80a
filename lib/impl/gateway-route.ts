// Highstate imports this for a gateway whose `implRef` names us. It may export only one function.
import type { GatewayRouteInput, GatewayRouteResult } from "../gateway/contracts"
import { serveRoute } from "../gateway/serve-route"
import { keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { peel } from "../runtime/inputs"

/** Makes a Gateway and its route. A preview that does not know the Gateway's endpoints gives none. */
export async function createGatewayRoute(
  { name, args, opts }: GatewayRouteInput,
  data: Record<string, unknown>,
): Promise<GatewayRouteResult> {
  const served = await keepsRunning(serveRoute(name, args, data, opts))
  if (!served.known)
    throw refusal(`Route ${JSON.stringify(name)}: its namespace or certificate is unknown in this preview`)
  const endpoints = await peel(served.value.endpoints)
  return { resource: served.value.resource, endpoints: endpoints.known ? endpoints.value : [] }
}
