// The policies of NetworkPolicy's static helpers, which govern a whole namespace and name themselves.
import type { Input } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type { Namespace } from "../core/namespace"
import type { Cluster, Preset } from "../native"
import { presetPolicy } from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { defaultDenyOf } from "../runtime/hardening"
import { combine } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { asInput } from "../runtime/outputs"
import { placeholderName } from "../runtime/preview"
import { clusterFacts, formerIdOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import { Slots } from "../runtime/slots"
import type { NetworkPolicyArgs } from "./arguments"
import { COMPOSED_DESCRIPTION } from "./manifest"

/** A static helper, and its arguments besides the namespace. */
export type PresetCall = { preset: Preset; endpoint?: unknown; endpoints?: unknown; cluster?: unknown }

/** The protocol that first took each name. */
const protocols = perRun(() => new Map<string, unknown>())

/** The Pulumi name and the arguments of a preset in a namespace. */
export async function namedPreset(
  namespace: Input<Namespace>,
  cluster: Pending<Cluster>,
  call: PresetCall,
): Promise<{ name: string; formerName?: string; args: NetworkPolicyArgs }> {
  const slots = new Slots()
  const [policy, place, formerId] = await Promise.all([
    cross(presetPolicy, { ...call, namespace: slots.hold(namespace) }),
    combine(namespaceNameOf(namespace), clusterFacts(cluster, "id", "name"), (home, { id, name }) => ({
      between: `.${name}.${home}.`,
      id,
    })),
    formerIdOf(cluster),
  ])
  if (policy.known && policy.secret && policy.value.showsGivenHost) {
    const fault = `NetworkPolicy.${call.preset}: the endpoint is a secret, and would be in the policy's name and URN, which are never encrypted; put it in a rule of a new NetworkPolicy with a name of your own`
    // Stacks hold such names, and another name would replace the policy.
    if (await defaultDenyOf(namespace)) throw refusal(fault)
    log.warn(fault)
  }
  const rules = policy.map(({ args }) => slots.restore(args)).members(["egressRule"])
  const args = { ...rules, namespace, [COMPOSED_DESCRIPTION]: policy.value.description }
  if (!policy.known || !place.known)
    return { name: placeholderName(), args: { ...args, name: asInput(place.asUnknown<string>()) } }

  const [{ stem, protocol }, { between, id }] = [policy.value, place.value]
  const key = stem + between + id
  if (!protocols().has(key)) protocols().set(key, protocol)
  const start = (protocols().get(key) === protocol ? stem : `${stem}-${protocol}`) + between
  return { name: start + id, formerName: formerId && start + formerId, args }
}
