import { refusal } from "../runtime/errors"
import { compute, dig } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import type { Pending } from "../runtime/settled"
import type { InputArray } from "./common"
import type { Namespace } from "./namespace"
import type { NamespacedResource } from "./resource"

/** The one namespace that all of `resources` are in. */
export function commonNamespace(resources: InputArray<NamespacedResource>): Pending<Namespace> {
  return compute(resources, async all => {
    const first = Array.isArray(all) ? all[0] : undefined
    if (!first) throw refusal("resources: expected at least one, to take the namespace from")
    const homes = all.map(resource => [
      dig(resource.settledCluster, "id"),
      namespaceNameOf(dig(resource, "namespace")),
    ])
    await compute(homes, resolved => {
      if (new Set(resolved.map(String)).size > 1)
        throw refusal("resources: expected all to be in one namespace")
    })
    return dig<Namespace>(first, "namespace")
  })
}
