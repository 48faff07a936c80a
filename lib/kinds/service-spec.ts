// A Service's spec and ports, for programs that register the Service themselves.
import type { types } from "@pulumi/kubernetes"
import type { Input, Output } from "@pulumi/pulumi"
import type { ScopedResourceArgs } from "../core/common"
import { ownFields } from "../core/lifecycle"
import type { Cluster, L4Endpoint, ServiceArguments, SpecRequest } from "../native"
import { planServiceSpec, serviceType } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import type { Source } from "../runtime/inputs"
import { isPlain } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"

type ServicePort = types.input.core.v1.ServicePort
type ServiceSpec = types.input.core.v1.ServiceSpec

/** The arguments of `Service.create` and `patch`: the fields of its spec, and two more. */
export type ServiceArgs = ScopedResourceArgs &
  Omit<types.input.core.v1.ServiceSpec, "ports"> & {
    /** One port, placed before `ports`. `80` is short for `{ port: 80 }`, which leads to TCP port 80 of the pods. */
    port?: Input<number | types.input.core.v1.ServicePort>
    /** The ports. If there are several, each one without a name gets one such as `tcp-80`, except in a patch. */
    ports?: Input<Input<number | types.input.core.v1.ServicePort>[] | undefined>
    /**
     * Makes it a NodePort, or what the cluster's `externalServiceType` says, and exposes it on the cluster's
     * `externalIps` too. `type` wins. The default is `false`, which gives a `ClusterIP` Service.
     */
    external?: Input<boolean>
  }

/** @internal */
export async function specOf(
  args: Partial<ServiceArgs>,
  cluster: Source<Cluster>,
  patch: boolean,
  about?: string,
): Pending<ServiceSpec> {
  // Only an external Service reads the cluster, so no other is unknown for what a preview lacks of it.
  const facts = args.external ? clusterFacts(cluster, "externalIps", "quirks") : undefined
  const request = { args: ownFields(args), cluster: facts, patch }
  return (await cross(planServiceSpec, request, { about, warningsOf })).member("spec")
}

/** The spec that `Service.create` would send. */
export function createServiceSpec(args: Partial<ServiceArgs>, cluster: Cluster): Output<ServiceSpec> {
  return toOutput(specOf(args, cluster, false))
}

/**
 * The given `type`, else ClusterIP, or for an external Service what the cluster prefers.
 * With plain arguments it is a plain string.
 */
export function getServiceType(
  service: Pick<ServiceArgs, "type" | "external"> | undefined,
  cluster: Cluster,
): Input<string> {
  const args = { type: service?.type, external: service?.external }
  const request = { args, cluster: { quirks: cluster.quirks } }
  if (isPlain<SpecRequest<ServiceArguments>>(request)) return serviceType(request)
  return toOutput(cross(serviceType, request))
}

/** The Service port that leads to a container's port, under the same number. */
export function mapContainerPortToServicePort({
  name,
  containerPort,
  protocol,
}: types.input.core.v1.ContainerPort): ServicePort {
  return { name, port: containerPort, targetPort: containerPort, protocol }
}

/** The Service port with an endpoint's number and protocol. */
export function l4EndpointToServicePort({ port, protocol }: L4Endpoint): ServicePort {
  return { port, protocol: protocol.toUpperCase() }
}
