// What a policy needs to know of a workload. Workloads make policies, so this side cannot import them.

import type { types } from "@pulumi/kubernetes"
import type { Output } from "@pulumi/pulumi"
import type { NamespacedResource } from "../core/resource"
import type { LabelSelector } from "../native"
import type { Pending } from "../runtime/settled"

/** A `Workload`. */
export type WorkloadPeer = NamespacedResource & {
  readonly podTemplate: Output<types.output.core.v1.PodTemplateSpec>
}

/** @internal An unknown in one part does not hide the others. */
export interface Pods {
  /** The workload's Pulumi name. */
  name: string
  /** The one that it was created under, which the names of its connections follow. */
  firstName: string | Promise<string>
  /** The object's name, or where the program does not choose that, the component's URN. */
  id(): Pending<string>
  /** The name of the namespace that the pods run in. */
  namespace: Pending<string>
  selector: Pending<LabelSelector>
  /** The pod's spec, as far as it declares ports. It is read only if needed, since a container may wait for a policy. */
  ports(): Pending<unknown>
}

const described = new WeakMap<object, Pods>()

/** @internal The pods of `value`, if it is a workload. */
export function podsOf(value: unknown): Pods | undefined {
  const workload = value as { describePods?(): Pods } | undefined
  if (!workload?.describePods) return undefined
  if (!described.has(workload)) described.set(workload, workload.describePods())
  return described.get(workload)
}
