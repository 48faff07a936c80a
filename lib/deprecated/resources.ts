// Names that earlier versions of the original had. Nothing else in the package imports these.
import { getNamespaceName } from "../core/common"
import { NamespacedResource } from "../core/resource"
import type { EndpointServiceMetadata, L3Endpoint } from "../native"
import { isEndpointFromCluster } from "../native"
import { addEndpointMetadata } from "../network"

const SERVICE_KEY = "k8s.service"

/** @deprecated Use `NamespacedResource`. */
export const ScopedResource = NamespacedResource
/** @deprecated Use `NamespacedResource`. */
export type ScopedResource = NamespacedResource

/** @deprecated Use `getNamespaceName`. */
export const mapNamespaceLikeToNamespaceName = getNamespaceName

/** @deprecated Use `isEndpointFromCluster`. */
export const isFromCluster = isEndpointFromCluster

/** @deprecated Read `endpoint.metadata["k8s.service"]`. */
export function getServiceMetadata(endpoint: L3Endpoint): EndpointServiceMetadata | undefined {
  return endpoint.metadata?.[SERVICE_KEY] as EndpointServiceMetadata | undefined
}

/** @deprecated Test `endpoint.metadata["k8s.service"]`. */
export function hasServiceMetadata(endpoint: L3Endpoint): boolean {
  return getServiceMetadata(endpoint) !== undefined
}

/** @deprecated Use `addEndpointMetadata`, with the key `k8s.service`. */
export function withServiceMetadata<E extends L3Endpoint>(
  endpoint: E,
  record: Omit<EndpointServiceMetadata, "isInternal"> & { isInternal?: boolean },
): E & { metadata: { "k8s.service": EndpointServiceMetadata } } {
  return addEndpointMetadata(endpoint, {
    [SERVICE_KEY]: { ...record, isInternal: record.isInternal ?? true },
  })
}
