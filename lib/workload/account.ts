// The ServiceAccount, Role and RoleBinding that a workload's `serviceAccount` asks for.
import { Resource, runtime } from "@pulumi/pulumi"
import { accountAnnotationsHash, accountName, planAccount, roleBinding, roleRules } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { chain, dig, peel, settle, within } from "../runtime/inputs"
import { nameOf } from "../runtime/live"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { openApiServer } from "./api-access"
import type { Companions } from "./companions"
import { NONE } from "./implied"

/** Registers them, and gives what the pod template needs. That depends on them, so no pod starts without its rights. */
export async function impliedAccount(companions: Companions): Pending<object | undefined> {
  const { args, mode, about } = companions.draft
  const given = await peel<unknown>(args.serviceAccount)
  if (given.value === undefined || given.value === null || given.value === false) return NONE
  if (Resource.isInstance(given.value))
    throw refusal(`${about}: serviceAccount: expected the account's name; pass its metadata.name`)
  const request = { account: within(given, outline), patch: mode === "patch" }
  const plan = await cross(planAccount, request, { about, warningsOf })
  if (!plan.known) {
    leaveOut(`the account of ${about}`)
    return plan.asUnknown()
  }
  const { isUsed, isCreated, hasRole, mountsToken } = plan.value
  if (!isUsed) return NONE

  const asked = plan.value.name === undefined ? companions.name : plan.member("name")
  const name = isCreated ? chain(await createAccount(companions, asked, given), nameOf) : asked
  const rights = hasRole ? [grant(companions, name, dig(given, "rules")), openApiServer(companions)] : []
  const after = new Set((await Promise.all(rights)).flatMap(it => (it.known && it.value ? [it.value] : [])))
  const annotationsHash = hashOf(dig(given, "annotations"), about)
  return new Settled({ name, mountsToken, annotationsHash }, false, after)
}

/** The arguments without the values that decide nothing. A preview takes unknown rules for some. */
function outline(account: Record<string, unknown>): object {
  const isGiven = async (key: string): Promise<boolean> => {
    const { value } = await peel(account[key])
    return Array.isArray(value) ? value.length > 0 : Boolean(value)
  }
  return {
    ...account,
    annotations: isGiven("annotations"),
    labels: isGiven("labels"),
    rules: isGiven("rules"),
  }
}

function createAccount(companions: Companions, name: unknown, given: unknown): Pending<Resource> {
  const metadata = {
    name: cross(accountName, peel(name), companions.draft),
    annotations: settle(dig(given, "annotations")),
    labels: settle(dig(given, "labels")),
  }
  // Another pod that names this account has to ask for the token too.
  return companions.register("ServiceAccount", { automountServiceAccountToken: false }, metadata)
}

/** Gives the binding. */
async function grant(companions: Companions, account: unknown, rules: Pending<unknown>): Pending<Resource> {
  const { about } = companions.draft
  const role = await companions.register("Role", {
    rules: cross(roleRules, rules, { about, keepUndefined: true }),
  })
  const binding = cross(roleBinding, { role: chain(role, nameOf), account, namespace: companions.namespace })
  return companions.register("RoleBinding", {
    roleRef: dig(binding, "roleRef"),
    subjects: dig(binding, "subjects"),
  })
}

/** Rust writes an unknown hash as it is, and the rest of the template stays known. */
async function hashOf(annotations: Pending<unknown>, about: string): Pending<string | undefined> {
  const given = await settle<unknown>(annotations)
  // An empty object changes no account, so it rolls no pods.
  if (given.known && Object.values(given.value ?? {}).every(it => it === undefined)) return NONE
  const hash = await cross(accountAnnotationsHash, annotations, {
    about: `${about}: serviceAccount.annotations`,
  })
  return hash.known ? hash : hash.with(runtime.unknownValue)
}
