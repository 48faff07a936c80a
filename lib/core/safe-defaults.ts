// `safeDefaults`: whether a namespace has them, and the policy that denies its traffic by default.
import type { Resource, ResourceOptions } from "@pulumi/pulumi"
import type { Cluster, Hardening, HardeningSwitches } from "../native"
import { checkInheritance, mergeHardening } from "../native"
import { cross } from "../runtime/bridge"
import { constructs, keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { countAsChildren } from "../runtime/family"
import type { Guard } from "../runtime/hardening"
import { handDown, switchesOf } from "../runtime/hardening"
import { chain, dig, isWrapped } from "../runtime/inputs"
import { impliedOptions } from "../runtime/options"
import type { Draft } from "./lifecycle"
import type { Namespace } from "./namespace"

type NamespaceDraft = Draft<{
  cluster: unknown
  name?: unknown
  metadata?: unknown
  hardening?: Hardening
  safeDefaults?: boolean
}>

type Switches = HardeningSwitches | undefined

type PolicyMaker = (name: string, args: object, opts: ResourceOptions) => Resource

/** What the clusters that are still Outputs or promises were told. */
const announced = new WeakMap<object, boolean>()

let makePolicy: PolicyMaker

/** Policies are built on namespaces, so this side cannot import them. */
export function providePolicies(maker: PolicyMaker): void {
  makePolicy = maker
}

function checked(safeDefaults: unknown, at: string): boolean | undefined {
  if (safeDefaults == null || typeof safeDefaults === "boolean") return safeDefaults ?? undefined
  throw refusal(`${at}safeDefaults: expected true or false, and no Input; it decides which resources exist`)
}

/** Makes a cluster that resolves later. Its namespaces know at once whether it has safe defaults. */
export function announcing<T extends object>(options: { safeDefaults?: unknown }, make: () => T): T {
  // Options that are an Output as a whole have one for each member.
  if (isWrapped(options)) return make()
  const isSafe = checked(options?.safeDefaults, "") ?? false
  const cluster = make()
  announced.set(cluster, isSafe)
  return cluster
}

/** Whether a namespace has safe defaults. Only a cluster that a program has wrapped itself answers later. */
function isSafe({ mode, about, args, cluster }: NamespaceDraft): boolean | Promise<boolean> {
  const own = checked(args.safeDefaults, `${about}: `)
  if (own && mode !== "create") {
    const fix = "use hardening: true, and NetworkPolicy.isolateNamespace to cut its pods off"
    throw refusal(`${about}: safeDefaults: only a namespace that this program creates can have them; ${fix}`)
  }
  if (own !== undefined) return own

  const settingOf = (entity: unknown): unknown => (entity as Cluster | undefined)?.safeDefaults
  const given = isWrapped(args.cluster)
    ? announced.get(args.cluster as object)
    : (checked(settingOf(args.cluster), `${about}: cluster.`) ?? false)
  return given ?? cluster.then(({ value }) => settingOf(value) === true)
}

/**
 * Whether a namespace's object gets the labels of safe defaults. Where it must not inherit them this fails, and so
 * does all that needs the namespace's name, its default deny included.
 */
export function labelsAsSafe(draft: NamespaceDraft): unknown {
  const { mode, name, about, args, opts } = draft
  const safe = mode === "create" && isSafe(draft)
  if (safe === false || args.safeDefaults) return safe
  const namespace = {
    name: chain(args.name, own => own ?? chain(dig(args.metadata, "name"), given => given ?? name)),
    isImported: Boolean((opts as { import?: unknown } | undefined)?.import),
  }
  return chain(safe, is => is && chain(cross(checkInheritance, namespace, { about }), () => true))
}

/** Gives a namespace its hardening and its default deny. Returns its switches, at once if `isSafe` answers at once. */
export function guard(namespace: Namespace, draft: NamespaceDraft): Switches | Promise<Switches> {
  const { mode, name, about, args, opts } = draft
  const own = switchesOf(about, args)
  const decide = (safe: boolean): Guard => {
    if (!safe) return { switches: own, forPatches: own }
    const switches = mergeHardening({ inherited: true, own })
    if (mode !== "create") return { switches, forPatches: own }
    const rules = {
      name: "safe-defaults",
      namespace,
      isolateIngress: true,
      isolateEgress: true,
      allowKubeDns: true,
    }
    const defaultDeny = makePolicy(`${name}-safe-defaults`, rules, impliedOptions(opts, namespace))
    countAsChildren(namespace, defaultDeny)
    return { switches, forPatches: switches, defaultDeny }
  }

  const safe = isSafe(draft)
  if (typeof safe === "boolean") {
    const decided = decide(safe)
    handDown(namespace, decided)
    return decided.switches
  }
  const deciding = safe.then(decide)
  handDown(namespace, mode === "create" ? constructs(namespace, deciding) : keepsRunning(deciding))
  // All that is asked of them is whether there is an account, which the namespace may have said itself.
  const isSettled = mode !== "create" || own?.noPortForwardAccount !== undefined
  return isSettled ? own : deciding.then(it => it.switches)
}
