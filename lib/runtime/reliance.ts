// A kept name or selector is recorded in the cluster, so an update that cannot read it there would replace the
// object. The state notes whether a stack has any, and only such a stack is refused during an outage.
import type { ResourceHookArgs } from "@pulumi/pulumi"
import { ComponentResource, ResourceHook } from "@pulumi/pulumi"
import { refusal } from "./errors"
import { peel } from "./inputs"

const TYPE = "highstate:k8s:KeptNames"

/** Notes that an object of the provider `name` has kept a name or a selector. */
export function noteReliance(name: string): Promise<unknown> {
  return peel(new ComponentResource(TYPE, name, { hasAny: true }).urn)
}

/** Refuses the update if the last one noted that. `failure` says why the cluster cannot be read. */
export function refuseIfRelied(name: string, failure: string): Promise<unknown> {
  const check = ({ oldInputs }: ResourceHookArgs): void => {
    if (!oldInputs?.hasAny) return
    throw refusal(
      `The provider ${name} has renamed or adopted objects, which an update would replace unless it can read them; ` +
        `update when the cluster answers: ${failure}`,
    )
  }
  const hooks = { beforeUpdate: [new ResourceHook(`kept-${name}`, check)] }
  return peel(new ComponentResource(TYPE, name, { hasAny: false }, { hooks }).urn)
}
