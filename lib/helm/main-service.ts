// Lays a Chart's `service` arguments over the Service that it renders.
import type { ResourceTransform } from "@pulumi/pulumi"
import { ownFields } from "../core/lifecycle"
import { chartServiceMetadata, chartServiceSpec, givenService } from "../native"
import { cross } from "../runtime/bridge"
import { dig, pick, reshape, settle } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { received, returned } from "../runtime/settled"
import type { Installation } from "./installation"

/** The Pulumi name that the provider gives the main Service. */
async function childName({ name, args, namespace }: Installation): Pending<string> {
  const parts = await settle({ prefix: args.resourcePrefix, home: namespaceNameOf(namespace) })
  return parts.map(
    ({ prefix = name, home }) => `${prefix && `${prefix}:`}${home}/${args.serviceName ?? name}`,
  )
}

/** A part of the merged arguments. Crossing them apart keeps a secret in one from hiding the other. */
function given({ args, about }: Installation, part: (service: object) => object): Pending<object> {
  const overrides = {
    service: reshape(dig<object>(args.args, "service"), part),
    external: dig(args.args, "external"),
  }
  return cross(givenService, { service: reshape(args.service, part), args: overrides }, { about })
}

/** The transform that changes the main Service, and nothing else. */
export function mainServiceTransform(installation: Installation): ResourceTransform {
  return async ({ type, name, props, opts }) => {
    if (type !== "kubernetes:core/v1:Service" || name !== (await childName(installation)).value)
      return undefined

    const metadata = dig(
      given(installation, service => pick(service, "metadata")),
      "metadata",
    )
    const service = await given(installation, ownFields)
    // Only an external Service reads the cluster, so no other is unknown for what a preview lacks of it.
    const cluster = service.member("external").value
      ? clusterFacts(installation.cluster, "externalIps", "quirks")
      : undefined
    const changed = {
      metadata: toOutput(
        cross(chartServiceMetadata, { rendered: received(props.metadata), metadata }, installation).then(
          returned,
        ),
      ),
      spec: toOutput(
        cross(chartServiceSpec, { rendered: received(props.spec), service, cluster }, installation).then(
          returned,
        ),
      ),
    }
    return { props: { ...props, ...changed }, opts }
  }
}
