// The one path that every kind of workload takes.

import { log } from "@pulumi/pulumi"
import type { Draft, Parts } from "../core/lifecycle"
import { ownFields } from "../core/lifecycle"
import { givenNamespace, NamespacedLifecycle } from "../core/namespaced"
import type { AccessPointRoute } from "../gateway/access-point-route"
import type { Service } from "../kinds/service"
import type { WorkloadKind } from "../native"
import { NAME_LABEL, planWorkload, podLabels } from "../native"
import type { NetworkPolicy } from "../policy/network-policy"
import { cross, warningsOf } from "../runtime/bridge"
import { SHARED_OUTPUTS } from "../runtime/concealment"
import type { Dependencies } from "../runtime/dependencies"
import { podHardening } from "../runtime/hardening"
import { chain, dig, omit, peel, pick, settle } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { nameOf, namespaceNameOf } from "../runtime/live"
import { clusterFacts } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { impliedAccount } from "./account"
import type { WorkloadArgs, WorkloadServiceArgs } from "./arguments"
import type { WorkloadDraft } from "./companions"
import { Companions } from "./companions"
import { allowedEndpointsOf, podArguments, referToSource } from "./containers"
import { impliedPolicy, impliedServiceOf, NONE } from "./implied"
import { warnOfMistakes } from "./mistakes"
import { noteLabel } from "./namesakes"
import { impliedAutoscaler, impliedBudget, involvesAutoscaler, replicaAdditions } from "./replicas"
import { impliedRoutes } from "./routes"
import type { Standing } from "./standing"
import { hasSeveralWriters, standingOf, updateOf } from "./standing"
import type { Workload } from "./workload"

/** What a workload's arguments imply. */
export interface Implied {
  kind: WorkloadKind
  policy: Pending<NetworkPolicy | undefined>
  service: Pending<Service | undefined>
  routes?: Pending<AccessPointRoute[]>
  /** What the pods need of their `serviceAccount`. */
  account?: Pending<object | undefined>
  /** Settles once the account, the autoscaler and the budget are registered. */
  companions?: Promise<unknown>
  /** The spec to send, once it has been asked for. */
  spec?: Pending<object>
  /** Only a write under the real engine has it. */
  standing?: Promise<Standing>
  /** The Pulumi name that its labels and containers follow. */
  firstName: string | Promise<string>
}

/** What a workload is constructed from. */
export type WorkloadParts = Parts<WorkloadServiceArgs, Implied>

/** The lifecycle of a kind of workload. */
export function workloadLifecycle<Component extends Workload, Args extends WorkloadArgs>(
  name: WorkloadKind,
  Class: { prototype: Component },
): NamespacedLifecycle<Component, Args, Implied> {
  return new NamespacedLifecycle<Component, Args, Implied>({
    name,
    construct: parts => new (Class as unknown as new (parts: unknown) => Component)(parts),
    implied: draft => imply(name, draft),
    // Its containers' variables.
    confidential: ["spec"],
    body: (draft, implied, dependencies) => {
      implied.spec = specOf(draft, implied, dependencies)
      return { spec: implied.spec }
    },
    async additions(draft, _survey, implied) {
      const standing = await (implied.standing as Promise<Standing>)
      const additionalSecretOutputs = hasSeveralWriters(standing) ? SHARED_OUTPUTS : undefined
      const { marks = [], options } = involvesAutoscaler(draft, standing)
        ? await replicaAdditions(draft, standing, implied.spec)
        : {}
      return { marks: [...standing.marks, ...marks], options: { ...options, additionalSecretOutputs } }
    },
  })
}

function imply(kind: WorkloadKind, draft: Draft<WorkloadServiceArgs>): Implied {
  const { service: when, templatePath } = rowOf(kind)
  const { name, args, mode, about, survey } = draft
  if (mode === "get" || mode === "wrap") {
    const service = mode === "wrap" && when === "always" ? peel(args.service as Service) : NONE
    return { kind, firstName: name, policy: NONE, service }
  }

  if (args.metadata && mode === "create") void warnOfOtherNamespace(draft)
  const standing = survey && standingOf(kind, { ...draft, survey })
  const firstName = standing?.then(it => noted(it.firstName)) ?? name
  const given = pick(dig(args, ...templatePath, "metadata", "labels"), NAME_LABEL)
  const labels =
    mode === "create" ? cross(podLabels, { name: firstName, labels: given }, { about }) : undefined
  const service =
    when !== "never" ? impliedServiceOf(draft, labels, when === "always" && mode === "create") : NONE
  const policy = impliedPolicy(draft, labels)
  const noted = (first: string): string => {
    if (labels) noteLabel(first, { draft, given, labels, service, policy })
    return first
  }
  if (!standing) noted(name)
  return {
    kind,
    standing,
    firstName,
    policy,
    service,
    routes: when === "never" ? undefined : impliedRoutes(draft, service, firstName),
    ...companionsOf(kind, draft, standing),
  }
}

function companionsOf(
  kind: WorkloadKind,
  draft: WorkloadDraft,
  standing: Promise<Standing> | undefined,
): Pick<Implied, "account" | "companions"> {
  const { serviceAccount, autoscale, disruptionBudget } = draft.args
  if (serviceAccount === undefined && !autoscale && !disruptionBudget) return {}
  const companions = new Companions(kind, draft, standing)
  const account = impliedAccount(companions)
  const others = draft.mode === "create" ? [impliedAutoscaler(companions), impliedBudget(companions)] : []
  return { account, companions: Promise.all([account, ...others]) }
}

/** As in the original, `metadata.namespace` moves the workload alone, away from what is meant to guard it. */
async function warnOfOtherNamespace({ args, namespace, about }: Draft<WorkloadServiceArgs>): Promise<void> {
  const own = await dig(args.metadata, "namespace")
  if (!own.known || !own.value || own.value === (await namespaceNameOf(namespace)).value) return
  log.warn(
    `${about}: metadata.namespace does not move its Service or its NetworkPolicy; set namespace instead`,
  )
}

async function specOf(
  draft: Draft<WorkloadServiceArgs>,
  { kind, service, standing, firstName, account }: Implied,
  dependencies: Dependencies,
): Pending<object> {
  const { args, mode, about, cluster } = draft
  const when = rowOf(kind).service
  const own = {
    ...omit(ownFields(args), ["networkPolicy", "serviceAccount", "service", "route", "routes", "terminal"]),
    ...podArguments(args),
    args: when === "never" ? undefined : args.args && pick(args.args, "scheduling"),
  }
  warnOfMistakes(draft, own, kind)
  const serviceName =
    when === "always" && mode === "create" ? chain(service, it => it && nameOf(it)) : undefined
  const request = {
    kind,
    name: firstName,
    args: own,
    cluster: clusterFacts(cluster, "quirks"),
    patch: mode === "patch",
    serviceName,
    account,
    hardening: podHardening(givenNamespace(args), mode === "patch"),
  }
  const [plan, reached] = await Promise.all([
    cross(planWorkload, request, { about, refer: referToSource, warningsOf }),
    settle([allowedEndpointsOf(args, "container"), allowedEndpointsOf(args, "initContainer")]),
  ])
  const spec = standing
    ? await updateOf(kind, draft, await standing, plan, dependencies)
    : plan.member<object>("spec")
  // The pods still start after the Services that they may reach.
  return spec.markedBy(reached.revealed())
}
