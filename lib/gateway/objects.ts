// The plain Pulumi resources of the Gateway API.
import type { Objects } from "../runtime/objects"
import { customObjects } from "../runtime/objects"

const GROUP = "gateway.networking.k8s.io"

/** The `apiVersion` of every kind here. */
export const API_VERSION = `${GROUP}/v1`

/** The versions under which an existing stack may hold each kind. */
const OLDER_VERSIONS = {
  Gateway: ["v1beta1"],
  HTTPRoute: ["v1beta1"],
  ReferenceGrant: ["v1beta1"],
  TCPRoute: ["v1alpha2"],
  UDPRoute: ["v1alpha2"],
  TLSRoute: ["v1alpha2", "v1alpha3"],
}

/** A kind of the Gateway API, aliased to its older versions. */
export function gatewayObjects(kind: keyof typeof OLDER_VERSIONS): Objects {
  const objects = customObjects(API_VERSION, kind)
  const aliased =
    (register: Objects["create"], type: string): Objects["create"] =>
    (name, props, opts) => {
      const older = OLDER_VERSIONS[kind].map(version => ({ type: `kubernetes:${GROUP}/${version}:${type}` }))
      return register(name, props, { ...opts, aliases: [...(opts.aliases ?? []), ...older] })
    }
  return { ...objects, create: aliased(objects.create, kind), patch: aliased(objects.patch, `${kind}Patch`) }
}
