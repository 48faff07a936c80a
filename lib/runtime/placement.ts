// Where a resource stands that belongs to a component but is no child of it, such as a workload's Service.
//
// The original has these at the top of the stack, where two environments of one program would collide. So
// they stand under the nearest ancestor that is the program's own, with an alias for each former place.

import { setImmediate as nextTurn } from "node:timers/promises"
import type { CustomResourceOptions, Resource, ResourceOptions } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import {
  childrenOf,
  holderOf,
  isRealEngine,
  pulumiNameOf,
  transformationsOf,
  typeOf,
  withoutChildren,
} from "../sdk"
import { transformsOf } from "./component"
import { lineOf, parentOf } from "./family"
import { isWrapped } from "./inputs"
import type { Place } from "./lineage"
import { hasAliases, placesOf, urnOf } from "./lineage"
import { merged } from "./options"
import { perRun } from "./registry"

const OUR_TYPE = /^(highstate:(k8s|common|cilium):|k8s:(native-)?network-policy$)/

/** The name of a resource, from that of its owner. */
type Naming = (owner: string) => string

/** The types and names that stand at the top in this run, and so are no one's former place. */
const atTheTop = perRun(() => new Set<string>())

/** What may yet turn out to stand there. Each promise settles once that is decided. */
const undecided = perRun(() => new Map<string, Promise<unknown>[]>())

/** Those whose place at the top is another's. So is that of all that belongs to them. */
const displaced = new WeakSet<Resource>()

/** The nearest ancestor that is the program's own. */
function anchorOf(owner: Resource): Resource | undefined {
  return lineOf(parentOf(owner)).find(it => !OUR_TYPE.test(typeOf(it)))
}

/** The types in the URN of what stands beside `owner`, less its own. */
export function ownAncestorsOf(owner: Resource): string[] {
  return lineOf(anchorOf(owner)).map(it => typeOf(it))
}

/** The place beside one component. */
export class Placement {
  private constructor(
    private readonly owner: Resource,
    private readonly parent: Resource | undefined,
    private readonly places: Place[],
    private readonly wasAtTheTop: boolean,
    private readonly isLinked: boolean,
  ) {}

  /** `beside`, if `isNeeded` says so. Namesakes under a parent wait for the answer. */
  static besideIf(
    isNeeded: Promise<boolean>,
    ...[owner, opts, type, name]: Parameters<typeof Placement.beside>
  ): Promise<Placement | undefined> {
    const placing = isNeeded.then(is => (is ? Placement.beside(owner, opts, type, name) : undefined))
    const key = `${type} ${name}`
    if (!anchorOf(owner)) undecided().set(key, [...(undecided().get(key) ?? []), placing])
    return placing
  }

  /** `type` and `name` are those of the first resource that is to stand there. */
  static async beside(
    owner: Resource,
    { dependsOn }: ResourceOptions = {},
    type: string,
    name: string,
  ): Promise<Placement> {
    const parent = anchorOf(owner)
    // An Output among the owner's dependencies may be waiting for this very resource.
    const isLinked = isRealEngine() && ![dependsOn].flat().some(isWrapped)
    const places = parent || hasAliases(owner) ? placesOf(owner) : []
    if (!parent) {
      atTheTop().add(`${type} ${name}`)
      return new Placement(owner, parent, await places, false, isLinked)
    }
    await nextTurn()
    await Promise.allSettled(undecided().get(`${type} ${name}`) ?? [])
    const stack = holderOf(lineOf(parent).at(-1) as Resource)
    const isNamesake = (it: Resource): boolean => pulumiNameOf(it) === name && typeOf(it) === type
    const isTaken =
      lineOf(owner).some(it => displaced.has(it)) ||
      atTheTop().has(`${type} ${name}`) ||
      [...(stack ? childrenOf(stack) : [])].some(isNamesake)
    return new Placement(owner, parent, await places, !isTaken, isLinked)
  }

  /** Constructs a resource here. `naming` gives its former names, if they follow its owner's. */
  put<R extends Resource>(
    type: string,
    naming: Naming,
    opts: CustomResourceOptions,
    make: (opts: CustomResourceOptions) => R,
  ): R {
    const { owner, parent } = this
    // `--target-dependents` finds it by this.
    const dependsOn = this.isLinked ? [withoutChildren(owner)] : undefined
    const options = merged(opts, { parent, aliases: this.#aliases(type, naming), dependsOn })
    const resource = CallSite.of(owner).run(() => make(options))
    if (parent && !this.wasAtTheTop) displaced.add(resource)
    // An owner that depends on its own parent would wait for it, and it for the owner.
    if (parent) childrenOf(parent).delete(resource)
    return resource
  }

  /** The transformations that a child of the owner would get, and a resource here would not. */
  get transformations(): Pick<ResourceOptions, "transformations" | "transforms"> {
    const line = lineOf(this.owner)
    const above = this.parent ?? holderOf(line.at(-1) as Resource)
    const all = transformationsOf(this.owner)
    const inherited = above ? transformationsOf(above) : []
    const between = this.parent ? line.slice(0, line.indexOf(this.parent)) : line
    return {
      transformations: all.slice(0, all.length - inherited.length),
      transforms: between.flatMap(it => transformsOf.get(it) ?? []),
    }
  }

  #aliases(type: string, naming: Naming): string[] | undefined {
    const urn = ({ stack, name }: Place, above: string[]): string =>
      urnOf({ stack, types: [...above, type], name: naming(name) })
    const besides = this.places.map(place => {
      const above = place.types.slice(0, -1)
      while (OUR_TYPE.test(above.at(-1) ?? "")) above.pop()
      return urn(place, above)
    })
    const tops = this.wasAtTheTop ? this.places.map(place => urn(place, [])) : []
    const [, ...former] = new Set([...besides, ...tops])
    return former.length > 0 ? former : undefined
  }
}
