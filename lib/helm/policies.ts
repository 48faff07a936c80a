// The network policies that a Chart's arguments ask for.
import { COMPOSED_DESCRIPTION } from "../policy/manifest"
import { NetworkPolicy } from "../policy/network-policy"
import { constructs } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { peel } from "../runtime/inputs"
import { impliedOptions } from "../runtime/options"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { Installation } from "./installation"

/** `networkPolicy`, then `networkPolicies`. */
export function policiesOf(installation: Installation): Pending<NetworkPolicy[]> {
  return constructs(installation.component, register(installation))
}

async function register(installation: Installation): Pending<NetworkPolicy[]> {
  const { args, about } = installation
  const list = await peel<unknown>(args.networkPolicies ?? [])
  const items = list.known ? (list.value ?? []) : [list]
  if (!Array.isArray(items)) throw refusal(`${about}: networkPolicies: expected an array`)

  const sources = [args.networkPolicy, ...items.map(item => list.with(item))]
  const given = (await Promise.all(sources.map(source => peel<unknown>(source)))).filter(({ value }) => value)
  const policies = given.flatMap((policy, index) =>
    policy.known ? [policyOf(installation, policy, index)] : [],
  )
  if (policies.length === given.length) return new Settled(policies)
  leaveOut(`the network policies of ${about}`)
  return new Settled(policies).asUnknown()
}

function policyOf(installation: Installation, given: Settled<unknown>, index: number): NetworkPolicy {
  const { name, about, namespace, opts, component } = installation
  if (typeof given.value !== "object") throw refusal(`${about}: networkPolicy: expected an object`)
  // What came in a secret Output stays secret.
  const isMarked = given.secret || given.dependencies.size > 0
  const members = Object.entries(given.value as object).map(([key, value]) => [
    key,
    isMarked && value !== undefined ? given.with(value) : value,
  ])
  const args = {
    ...Object.fromEntries(members),
    namespace,
    [COMPOSED_DESCRIPTION]: `Network policy for Helm chart "${name}"`,
  }
  return new NetworkPolicy(
    index === 0 ? name : `${name}-${index}`,
    args,
    impliedOptions(opts, component, { transforms: opts?.transforms }),
  )
}
