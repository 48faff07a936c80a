import type { L3Endpoint } from "./native"
import { checkEndpointMetadata } from "./native"

/** A shallow copy of `endpoint`, with `metadata` laid over its own. Keys must look like `team.tier`. */
export function addEndpointMetadata<E extends L3Endpoint, M extends object>(
  endpoint: E,
  metadata: M,
): E & { metadata: M } {
  checkEndpointMetadata(endpoint, Object.keys(metadata))
  // Copied here, so that values which are not JSON stay the very objects that they were.
  return { ...endpoint, metadata: { ...endpoint.metadata, ...metadata } }
}
