// The one path that every kind of workload takes.
import type { Resource } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type { AccessPointRoute } from "../gateway/access-point-route"
import type { Service } from "../kinds/service"
import type { WorkloadKind } from "../native"
import { NAME_LABEL, podLabels, podTemplatePath, workloadSpec } from "../native"
import type { NetworkPolicy } from "../policy/network-policy"
import { cross } from "../runtime/bridge"
import { inheritedHardening } from "../runtime/hardening"
import { chain, dig, omit, peel, pick, settle } from "../runtime/inputs"
import type { Draft, Parts } from "../runtime/lifecycle"
import { AFTER, ownFields } from "../runtime/lifecycle"
import { nameOf, namespaceNameOf } from "../runtime/live"
import { givenNamespace, NamespacedLifecycle } from "../runtime/namespaced"
import type { Objects } from "../runtime/objects"
import { toOutput } from "../runtime/outputs"
import { clusterFacts } from "../runtime/provider"
import type { Pending, Settled } from "../runtime/settled"
import { annotationWarnings, specWarnings } from "../runtime/size"
import type { WorkloadArgs, WorkloadServiceArgs } from "./arguments"
import { allowedEndpointsOf, podArguments } from "./containers"
import { addGenericKind } from "./generic"
import { impliedPolicy, impliedServiceOf, NONE } from "./implied"
import { Mounts } from "./mounts"
import { impliedRoutes } from "./routes"
import type { Workload } from "./workload"

/** All that tells one kind of workload from another, on this side of the bridge. */
interface WorkloadDescriptor<Component> {
  name: WorkloadKind
  /** The kind's abstract class. */
  Class: { prototype: Component }
  objects: Objects
  /** When it has a Service. The default is never. */
  service?: "if asked" | "always"
}

/** What a workload's arguments imply. */
export interface Implied {
  kind: WorkloadKind
  policy: Pending<NetworkPolicy | undefined>
  service: Pending<Service | undefined>
  routes?: Pending<AccessPointRoute[]>
}

/** What a workload is constructed from. */
export type WorkloadParts = Parts<WorkloadServiceArgs, Implied>

/** The argument of a kind's `wrap` that holds the plain resource. */
export function wrapKeyOf(kind: WorkloadKind): string {
  return kind.charAt(0).toLowerCase() + kind.slice(1)
}

/** The lifecycle of a kind of workload. */
export function workloadLifecycle<Component extends Workload, Args extends WorkloadArgs>(
  descriptor: WorkloadDescriptor<Component>,
): NamespacedLifecycle<Component, Args, Implied> {
  const { name, Class, objects } = descriptor
  const lifecycle = new NamespacedLifecycle<Component, Args, Implied>({
    name,
    wrapKey: wrapKeyOf(name),
    objects,
    Managed: class extends (Class as unknown as new (parts: unknown) => object) {} as new (
      parts: unknown,
    ) => Component,
    implied: draft => imply(descriptor, draft),
    body(draft, implied) {
      const made = specOf(descriptor, draft, implied)
      // The spec reports a failure.
      return {
        spec: toOutput(made.then(({ spec }) => spec)),
        [AFTER]: made.then(
          ({ after }) => after,
          () => [],
        ),
      }
    },
  })
  addGenericKind(name, lifecycle)
  return lifecycle
}

function imply(
  { name: kind, service: when }: WorkloadDescriptor<unknown>,
  draft: Draft<WorkloadServiceArgs>,
): Implied {
  const { name, args, mode, about } = draft
  if (mode === "get") return { kind, policy: NONE, service: NONE }
  if (mode === "wrap")
    return { kind, policy: NONE, service: when === "always" ? peel(args.service as Service) : NONE }

  if (args.metadata && mode === "create") void warnOfOtherNamespace(draft)
  const given = pick(dig(args, ...podTemplatePath(kind), "metadata", "labels"), NAME_LABEL)
  const labels = mode === "create" ? cross(podLabels, { name, labels: given }, { about }) : undefined
  const service = when ? impliedServiceOf(draft, labels, when === "always" && mode === "create") : NONE
  return {
    kind,
    policy: impliedPolicy(draft, labels),
    service,
    routes: when && impliedRoutes(draft, service),
  }
}

/** As in the original, `metadata.namespace` moves the workload alone, away from what is meant to guard it. */
async function warnOfOtherNamespace({ args, namespace, about }: Draft<WorkloadServiceArgs>): Promise<void> {
  const own = await dig(args.metadata, "namespace")
  if (!own.known || !own.value || own.value === (await namespaceNameOf(namespace)).value) return
  log.warn(
    `${about}: metadata.namespace does not move its Service or its NetworkPolicy; set namespace instead`,
  )
}

function sizeWarnings(spec: Record<string, unknown>, templatePath: string[]): string[] {
  const metadata = [...templatePath, "metadata"].reduce((holder, key) => holder?.[key] as typeof spec, spec)
  return [...specWarnings(spec), ...annotationWarnings(metadata ?? {})]
}

async function specOf(
  descriptor: WorkloadDescriptor<unknown>,
  draft: Draft<WorkloadServiceArgs>,
  { kind, service }: Implied,
): Promise<{ spec: Settled<object>; after: Resource[] }> {
  const { name, args, mode, about, cluster } = draft
  const own = {
    ...omit(ownFields(args), ["networkPolicy", "service", "route", "routes", "terminal"]),
    ...podArguments(args),
    args: descriptor.service && pick(args.args, "scheduling"),
  }
  const serviceName =
    descriptor.service === "always" && mode === "create" ? chain(service, it => it && nameOf(it)) : undefined
  const request = {
    kind,
    name,
    args: own,
    cluster: clusterFacts(cluster, "quirks"),
    patch: mode === "patch",
    serviceName,
    hardening: inheritedHardening(givenNamespace(args)),
  }
  const mounts = new Mounts()
  const path = podTemplatePath(kind)
  const [spec, reached] = await Promise.all([
    cross(workloadSpec, request, {
      about,
      refer: mounts.refer,
      warningsOf: spec => sizeWarnings(spec, path),
    }),
    settle([allowedEndpointsOf(args, "container"), allowedEndpointsOf(args, "initContainer")]),
  ])
  // The pods still start after the Services that they may reach.
  return mounts.finish(spec.markedBy(reached.revealed()), path)
}
