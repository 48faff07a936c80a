// `safeDefaults`: whether a namespace has them, and the policy that denies its traffic by default.
import type { Resource, ResourceOptions } from "@pulumi/pulumi"
import type { Cluster, Hardening, HardeningSwitches } from "../native"
import { mergeHardening } from "../native"
import { constructs, keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { countAsChildren } from "../runtime/family"
import type { Guard } from "../runtime/hardening"
import { handDown, switchesOf } from "../runtime/hardening"
import { isWrapped } from "../runtime/inputs"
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

const CLUSTERS_OWN = /^(default$|kube-|openshift(-|$))/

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
export function isSafe({
  mode,
  name,
  about,
  args,
  opts,
  cluster,
}: NamespaceDraft): boolean | Promise<boolean> {
  const own = checked(args.safeDefaults, `${about}: `)
  if (own && mode !== "create") {
    const fix = "use hardening: true, and NetworkPolicy.isolateNamespace to cut its pods off"
    throw refusal(`${about}: safeDefaults: only a namespace that this program creates can have them; ${fix}`)
  }
  if (own !== undefined) return own

  const inherit = (isSet: boolean): boolean => {
    if (!isSet || mode !== "create") return isSet
    const objectName = args.name ?? (args.metadata as { name?: unknown } | undefined)?.name ?? name
    const isAdopted = Boolean((opts as { import?: unknown } | undefined)?.import)
    if (!isAdopted && !(typeof objectName === "string" && CLUSTERS_OWN.test(objectName))) return true
    const risk = "the cluster's safeDefaults would cut off the pods that already run in it"
    throw refusal(`${about}: ${risk}; set its own safeDefaults to true or false`)
  }
  const settingOf = (entity: unknown): unknown => (entity as Cluster | undefined)?.safeDefaults
  const given = isWrapped(args.cluster)
    ? announced.get(args.cluster as object)
    : (checked(settingOf(args.cluster), `${about}: cluster.`) ?? false)
  return given === undefined
    ? cluster.then(({ value }) => inherit(settingOf(value) === true))
    : inherit(given)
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
