// What every unit is given, and what several of them return.
import type { Input, Output } from "@pulumi/pulumi"
import type { Cluster, Exact } from "../native"
import { refusal } from "../runtime/errors"
import { hasInputs } from "../runtime/inputs"
import { toSecretOutput } from "../runtime/outputs"
import { settleCluster } from "../runtime/provider"

/** A unit's name and arguments. With its `inputs` and `secrets`, this is what `forUnit` gives. */
export type UnitContext<Args> = {
  /** The name of the instance. */
  name: string
  /** Plain values, with no Output among them. Each has a default. */
  args?: Args
}

/** The context of a unit that works in a cluster. */
export type ClusterUnitContext<Args, Inputs = unknown> = UnitContext<Args> & {
  /** Entities from other units. */
  inputs: { k8sCluster: Input<Cluster> } & Inputs
}

/** The outputs of a unit that hands on a cluster. */
export type ClusterOutputs = {
  /** A secret, since it holds a kubeconfig. */
  k8sCluster: Output<Exact<Cluster>>
}

/** Checks a context's outline, and gives the words for the front of the unit's errors. */
export function checkContext(
  unit: string,
  context: UnitContext<unknown> & { inputs?: object },
  requiredInputs: string[],
): string {
  if (typeof context?.name !== "string" || context.name === "") {
    throw refusal(`${unit}: name: is required; pass { name, args, inputs, secrets }`)
  }
  const about = `${unit} ${JSON.stringify(context.name)}`
  // Arguments decide which resources exist, so they can be neither unknown nor secret.
  if (hasInputs(context.args)) throw refusal(`${about}: args: expected plain values, not Outputs or promises`)
  const inputs = context.inputs as Record<string, unknown> | undefined
  const missing = requiredInputs.find(key => !inputs?.[key])
  if (missing) throw refusal(`${about}: inputs.${missing}: is required`)
  return about
}

/** The cluster unchanged, as the output of a unit that installed something in it. */
export function handOn(cluster: Input<Cluster>): ClusterOutputs {
  return { k8sCluster: toSecretOutput(settleCluster(cluster)) }
}
