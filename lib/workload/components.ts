// Building blocks for a program's own kinds of workload.

import type { types } from "@pulumi/kubernetes"
import type { ComponentResource, ComponentResourceOptions, Input, Output, Unwrap } from "@pulumi/pulumi"
import { runtime } from "@pulumi/pulumi"
import { namespacedSite } from "../core/namespaced"
import type { AccessPointRoute } from "../gateway/access-point-route"
import type { Service } from "../kinds/service"
import { generatedPod, NAME_LABEL, podLabels } from "../native"
import type { NetworkPolicy } from "../policy/network-policy"
import { cross } from "../runtime/bridge"
import { keepsRunning } from "../runtime/component"
import { podHardening } from "../runtime/hardening"
import { argumentsOf, dig, isWrapped, pick, settle } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import type { Container, WorkloadArgs, WorkloadServiceArgs } from "./arguments"
import { givenContainers, podArguments, referToSource } from "./containers"
import { impliedPolicy, impliedServiceOf } from "./implied"
import { warnOfMistakes } from "./mistakes"
import { sentWithContainers } from "./pods"
import { impliedRoutes } from "./routes"

/** The arguments of a workload that a kind of its own must keep out of its `spec`, among others. */
export const workloadExtraArgs = ["name", "namespace", "metadata", "container", "containers"] as const

/** `workloadExtraArgs`, for a workload that can have a Service. */
export const workloadServiceExtraArgs = [...workloadExtraArgs, "service", "route", "routes"] as const

/** What a workload's arguments imply. */
export type WorkloadComponents = {
  /** The labels that find its pods. A patch has none. */
  labels: Record<string, Input<string>> | undefined
  /** The containers as they were given, resolved but not mapped. */
  containers: Output<Unwrap<Container>[]>
  /** The volumes that they declare, without a TUN device's. */
  volumes: Output<types.input.core.v1.Volume[]>
  /** The spec of `podTemplate`. */
  podSpec: Output<types.input.core.v1.PodSpec>
  /** The generated pod template. No field of the arguments is merged over it. */
  podTemplate: Output<types.input.core.v1.PodTemplateSpec>
  /** The policy that the arguments ask for, if any. */
  networkPolicy: Output<NetworkPolicy | undefined>
}

/** What the arguments of a workload that can have a Service imply. */
export type WorkloadServiceComponents = WorkloadComponents & {
  /** The Service that they ask for, if any. */
  service: Output<Service | undefined>
  /** The routes that they ask for. */
  routes: Output<AccessPointRoute[]>
}

function mayOverrideLabel(template: unknown): boolean {
  const member = (holder: unknown, key: string): unknown =>
    isWrapped(holder) ? holder : (holder as Record<string, unknown> | undefined)?.[key]
  return Boolean(["metadata", "labels", NAME_LABEL].reduce(member, template))
}

function plan(
  name: string,
  given: WorkloadServiceArgs,
  parent: () => ComponentResource,
  opts: ComponentResourceOptions | undefined,
  isForPatch = false,
) {
  const about = `Workload ${JSON.stringify(name)}`
  const args = argumentsOf(about, given)
  const draft = {
    name,
    args,
    opts,
    about,
    self: () => Promise.resolve().then(parent),
    ...namespacedSite(args, about),
  }
  const template = (args as { template?: unknown }).template
  const request = { name, labels: pick(dig(template, "metadata", "labels"), NAME_LABEL) }
  const labels = isForPatch ? undefined : cross(podLabels, request, { about })

  const cluster = clusterFacts(draft.cluster, "quirks")
  const containers = podArguments(args)
  warnOfMistakes(draft, containers)
  const pod = cross(
    generatedPod,
    {
      name,
      args: { ...containers, hardening: args.hardening },
      labels,
      cluster,
      patch: isForPatch,
      hardening: podHardening(args.namespace, isForPatch),
    },
    { about, refer: referToSource },
    // These Outputs go to the program, which must not see what stands for an unknown hash.
  ).then(it => (JSON.stringify(it.value).includes(runtime.unknownValue) ? it.asUnknown() : it))
  const part = <T>(...path: string[]): Output<T> => toOutput(dig<T>(pod, ...path))
  const components: WorkloadComponents = {
    labels:
      labels &&
      (mayOverrideLabel(template)
        ? { [NAME_LABEL]: toOutput(dig<string>(labels, NAME_LABEL)) }
        : podLabels({ name })),
    containers: toOutput(settle(givenContainers(args)) as Pending<Unwrap<Container>[]>),
    volumes: part("volumes"),
    podSpec: part("template", "spec"),
    podTemplate: part("template"),
    networkPolicy: toOutput(keepsRunning(impliedPolicy(draft, labels))),
  }
  if (!isForPatch) sentWithContainers.set(components.containers, draft)
  return { draft, labels, components }
}

/**
 * Gives the pod template that `args` imply and registers their NetworkPolicy, for a kind of your own that extends
 * `Workload`. `parent` is called later, so it may return a `this` that is still being constructed.
 *
 * Pass the result's `containers` to the constructor of `Workload`, so that `allowTo` need not wait for the object.
 * The template is hardened, but what you merge over it is not, and you must keep `hardening` out of the `spec`
 * yourself.
 *
 * Since you register the object, its labels follow a new Pulumi name, and Pulumi deletes it before replacing a
 * Secret that it reads through a variable.
 *
 * To apply one rule at a time, synchronously, use `mapContainerToRaw`, `mapContainerEnvironment`,
 * `mapEnvironmentSource`, `mapWorkloadVolume` and `mapVolumeMount`.
 */
export function getWorkloadComponents(
  name: string,
  args: WorkloadArgs,
  parent: () => ComponentResource,
  opts: ComponentResourceOptions | undefined,
  isForPatch?: boolean,
): WorkloadComponents {
  return plan(name, args, parent, opts, isForPatch).components
}

/** `getWorkloadComponents`, and the Service that `args` ask for, which this registers too. */
export function getWorkloadServiceComponents(
  name: string,
  args: WorkloadServiceArgs,
  parent: () => ComponentResource,
  opts: ComponentResourceOptions | undefined,
  isForPatch?: boolean,
): WorkloadServiceComponents {
  const { draft, labels, components } = plan(name, args, parent, opts, isForPatch)
  const service = keepsRunning(impliedServiceOf(draft, labels))
  return { ...components, service: toOutput(service), routes: toOutput(impliedRoutes(draft, service)) }
}
