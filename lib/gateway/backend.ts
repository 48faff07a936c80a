// The Services that a route leads to.
import type { core } from "@pulumi/kubernetes"
import type { Input, Output, Resource } from "@pulumi/pulumi"
import type { Service } from "../kinds/service"
import type { ResolvedBackendRef } from "../native"
import { backendRef } from "../native"
import { cross } from "../runtime/bridge"
import { peel } from "../runtime/inputs"
import { chosen, referTo } from "../runtime/live"
import { toOutput } from "../runtime/outputs"

/** A port of a Service, by name. */
export type FullBackendRef = {
  /** The Service's name. */
  name: Input<string>
  /** Its namespace. The default is the route's, and any other needs a ReferenceGrant. */
  namespace?: Input<string | undefined>
  /** Its port. */
  port: Input<number>
  /** Its share of the traffic, from 0 to 1,000,000. The default is 1. */
  weight?: Input<number>
}

/** A port of a Service, by resource. */
export type ServiceBackendRef = {
  /** The Service. */
  service: Input<core.v1.Service | Service>
  /** The default is its first port. */
  port?: Input<number>
  /** Its share of the traffic, from 0 to 1,000,000. The default is 1. */
  weight?: Input<number>
}

/** Where a route sends its traffic. A Service alone means its first port. */
export type BackendRef = FullBackendRef | ServiceBackendRef | Service

/** Stands for a Service among a route's arguments. */
export function referToBackend(service: Resource): object {
  const namespace = chosen(service, "metadata", "namespace")
  return referTo(service, { namespace, port: chosen(service, "spec", "ports", "0", "port") })
}

/** The name, namespace and port of a backend. */
export function resolveBackendRef(ref: Input<BackendRef>): Output<ResolvedBackendRef> {
  return toOutput(cross(backendRef, peel(ref), { about: "resolveBackendRef", refer: referToBackend }))
}
