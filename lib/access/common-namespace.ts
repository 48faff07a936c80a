import type { InputArray } from "../kinds/common"
import type { Namespace } from "../kinds/namespace"
import { refusal } from "../runtime/errors"
import { compute, dig } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import type { NamespacedResource } from "../runtime/resource"
import type { Pending } from "../runtime/settled"

/** The one namespace that all of `resources` are in. */
export function commonNamespace(resources: InputArray<NamespacedResource>): Pending<Namespace> {
  return compute(resources, async all => {
    const first = Array.isArray(all) ? all[0] : undefined
    if (!first) throw refusal("resources: expected at least one, to take the namespace from")
    const homes = all.map(resource => [
      dig(resource.settledCluster, "id"),
      namespaceNameOf(resource.namespace),
    ])
    await compute(homes, resolved => {
      if (new Set(resolved.map(String)).size > 1)
        throw refusal("resources: expected all to be in one namespace")
    })
    return dig<Namespace>(first, "namespace")
  })
}
