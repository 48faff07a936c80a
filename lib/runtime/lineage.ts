// Where a resource may have stood before, by its aliases and those of its ancestors.
import type { Resource } from "@pulumi/pulumi"
import { getProject, getStack } from "@pulumi/pulumi"
import { aliasesOf, pulumiNameOf, typeOf } from "../sdk"
import { lineOf, parentOf } from "./family"
import { peel } from "./inputs"

/** The parts of a URN. */
export interface Place {
  /** `urn:pulumi:<stack>::<project>`. */
  stack: string
  /** Those of its ancestors, then its own. */
  types: string[]
  name: string
}

/** The URN of a place. */
export function urnOf({ stack, types, name }: Place): string {
  return `${stack}::${types.join("$")}::${name}`
}

function parse(urn: string): Place {
  const [stack, project, types = "", ...name] = urn.split("::")
  return { stack: `${stack}::${project}`, types: types.split("$"), name: name.join("::") }
}

/** Where a resource stands, and then each place that Pulumi would take for its former one. */
export async function placesOf(resource: Resource): Promise<[Place, ...Place[]]> {
  const [type, name, aliases] = [typeOf(resource), pulumiNameOf(resource), aliasesOf(resource)]
  if (name === undefined) return [parse((await peel(resource.urn)).value)]

  const parent = parentOf(resource)
  const [above, ...formerlyAbove] = parent ? await placesOf(parent) : []
  const stack = `urn:pulumi:${getStack()}::${getProject()}`
  const present = { stack, types: [...(above?.types ?? []), type], name }
  const urns = await Promise.all(aliases.map(alias => peel(alias)))
  const own = urns.flatMap(({ known, value }) => (known ? [parse(value)] : []))

  // As in the engine, a child whose name starts with its parent's is renamed with it.
  const prefix = above?.name ?? ""
  const inherited = formerlyAbove.flatMap(former =>
    [present, ...own].map(place => ({
      stack: former.stack,
      types: [...former.types, ...place.types.slice(-1)],
      name: place.name.startsWith(prefix) ? former.name + place.name.slice(prefix.length) : place.name,
    })),
  )
  const distinct = new Map([present, ...own, ...inherited].map(place => [urnOf(place), place]))
  return [...distinct.values()] as [Place, ...Place[]]
}

/** Whether the resource or an ancestor has an alias. */
export function hasAliases(resource: Resource): boolean {
  return lineOf(resource).some(it => aliasesOf(it).length)
}

/** The Pulumi names that a resource may have had before its present one. */
export async function formerNamesOf(resource: Resource): Promise<string[]> {
  if (!hasAliases(resource)) return []
  const [, ...former] = new Set((await placesOf(resource)).map(({ name }) => name))
  return former
}
