// The one path that every kind of workload takes.
import type { types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Inputs, Output } from "@pulumi/pulumi"
import type { Namespace } from "../kinds/namespace"
import type { Service } from "../kinds/service"
import type { WorkloadKind } from "../native"
import { ownedWorkloadSpec, podLabels, workloadSpec } from "../native"
import type { NetworkPolicy } from "../policy/network-policy"
import { cross } from "../runtime/bridge"
import { constructs } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { dig, omit, pick, settle } from "../runtime/inputs"
import type { Draft, Parts } from "../runtime/lifecycle"
import { ownFields } from "../runtime/lifecycle"
import { chosen } from "../runtime/live"
import type { NamespacedKind } from "../runtime/namespaced"
import { NamespacedLifecycle, namespacedBase } from "../runtime/namespaced"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled, toOutput } from "../runtime/settled"
import type { Container, WorkloadServiceArgs } from "./arguments"
import { allowedEndpointsOf, containersOf, referToSource, reshapePair } from "./containers"
import { impliedPolicy, impliedServiceOf } from "./implied"
import type { Workload } from "./workload"

type PodTemplateSpec = types.output.core.v1.PodTemplateSpec

/** The lifecycle of a kind of workload. */
export function workloadLifecycle<Component extends Workload, Args extends WorkloadServiceArgs>(
  kind: Omit<NamespacedKind<Component, Args>, "body"> & { name: WorkloadKind },
): NamespacedLifecycle<Component, Args> {
  return new NamespacedLifecycle<Component, Args>({
    ...kind,
    body: draft => ({ spec: toOutput(specOf(kind.name, draft)) }),
  })
}

function specOf(
  kind: WorkloadKind,
  { name, args, mode, about, cluster }: Draft<WorkloadServiceArgs>,
): Pending<object> {
  for (const key of ["route", "routes"]) {
    if (key in args && (args as Record<string, unknown>)[key])
      throw refusal(`${about}: ${key}: this version has no routes`)
  }
  const withoutEndpoints = (container: Container): object => omit(container, ["allowedEndpoints"])
  const own = {
    ...omit(ownFields(args), ["networkPolicy", "service", "terminal"]),
    ...reshapePair(args, "container", withoutEndpoints),
    ...reshapePair(args, "initContainer", withoutEndpoints),
    args: args.args && pick(args.args, "scheduling"),
  }
  const request = { kind, name, args: own, cluster: clusterFacts(cluster, "quirks"), patch: mode === "patch" }
  const spec = cross(workloadSpec, request, { about, refer: referToSource })
  // The pods still start after the Services that they may reach.
  const reached = settle([allowedEndpointsOf(args, "container"), allowedEndpointsOf(args, "initContainer")])
  return Promise.all([spec, reached]).then(([made, endpoints]) => made.markedBy(endpoints.revealed()))
}

/** The arguments of `Workload`'s constructor. */
type WorkloadBase = [
  string,
  string,
  Inputs,
  ComponentResourceOptions | undefined,
  Output<types.output.meta.v1.ObjectMeta>,
  Output<Namespace>,
  undefined,
  Output<Container[]>,
  Output<PodTemplateSpec>,
  Output<NetworkPolicy | undefined>,
  Output<Service | undefined>,
]

/** What a kind's private subclass is made of. It calls `adopt` once it has a `this`. */
export interface Assembly<Spec> {
  base: WorkloadBase
  spec: Output<Spec>
  adopt(workload: Workload): void
}

/** Works out a workload's outputs, and starts on what it implies. */
export function assembleWorkload<Spec>(
  kind: WorkloadKind,
  parts: Parts<WorkloadServiceArgs>,
): Assembly<Spec> {
  const { name, args, mode, about, body, live } = parts
  let self: Workload

  const spec =
    mode === "patch"
      ? cross(ownedWorkloadSpec, { kind, live: live("spec"), sent: body.spec }, { about })
      : live("spec")
  const labels = async (): Pending<Record<string, string>> => {
    if (mode === "patch") return chosen(self, "spec", "selector", "matchLabels")
    const given = pick(dig(args, "template", "metadata", "labels"), "app.kubernetes.io/name")
    return cross(podLabels, { name, labels: given }, { about })
  }
  const none = Promise.resolve(new Settled(undefined))
  const policy = mode === "create" ? impliedPolicy(parts, labels(), () => self) : none
  const service = mode === "create" || mode === "patch" ? impliedServiceOf(parts, labels) : none

  return {
    base: [
      ...namespacedBase(parts),
      undefined,
      toOutput(settle(containersOf(args, "container")) as Pending<Container[]>),
      toOutput(dig<PodTemplateSpec>(spec, "template")),
      toOutput<NetworkPolicy | undefined>(policy),
      toOutput<Service | undefined>(service),
    ],
    spec: toOutput(spec as Pending<Spec>),
    adopt(workload) {
      self = workload
      constructs(workload, Promise.all([policy, service]))
    },
  }
}
