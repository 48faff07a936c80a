// An object's default name follows its Pulumi name, and outlasts a change of that, as an auto-name would.
import type { Resource } from "@pulumi/pulumi"
import { log } from "@pulumi/pulumi"
import type {
  MetadataRequest,
  ObjectCollection,
  ObjectMarks,
  ObjectMetadata,
  SightedObject,
  Sighting,
} from "../native"
import { keptName, objectMetadata, planMetadata } from "../native"
import { pulumiNameOf } from "../sdk"
import type { Request } from "./bridge"
import { cross, warningsOf } from "./bridge"
import { stackName } from "./identity"
import { dig, pick } from "./inputs"
import { formerNamesOf } from "./lineage"
import type { Target } from "./provider"
import type { Pending } from "./settled"

/** An object that is about to be created or updated. */
export interface Subject {
  /** For a warning. */
  about: string
  component: Resource
  apiVersion: string
  kind: string
  /** The arguments of those names. */
  name?: unknown
  metadata?: unknown
  namespace?: Pending<string>
  /** A default name that no rename outlasts. */
  fallbackName?: string
  /** Whether stacks hold objects of it from before its default name was repaired to fit its kind. */
  mayBeRepaired?: boolean
}

/** What an object is called in the cluster. */
export interface Naming {
  /** Absent if a preview does not know where the object is. */
  at?: ObjectCollection
  /** The name that the program gives. */
  given?: string
  /** The name that the object records from before a rename. It takes the place of the default. */
  kept?: string
  /** Unless a name is given: the one that follows from its Pulumi name, then those from the former ones. */
  defaults?: string[]
  /** The Pulumi names that aliases give. */
  formerNames: string[]
  marks: ObjectMarks[]
  /** The state knows what the object is called, where we cannot. */
  ignoreChanges?: string[]
}

/** Under mocks. */
export const DEFAULT_NAMING: Naming = { formerNames: [], marks: [] }

/** Finds out whether the object has a name from before a rename. */
export async function namingOf(target: Target | undefined, subject: Subject): Promise<Naming> {
  if (!target?.observer) return DEFAULT_NAMING
  const { observer, formerStack } = target
  const { about, component, apiVersion, kind, name, namespace, fallbackName } = subject
  const metadata = pick(subject.metadata, "name", "namespace")
  const [names, formerNames] = await Promise.all([
    cross(objectMetadata, { kind, name, namespace, metadata, fallbackName }, { about }),
    formerNamesOf(component),
  ])
  if (!names.known) return { formerNames, marks: [] }
  const at = { apiVersion, kind, namespace: names.value.namespace }
  if (names.value.name !== undefined) return { at, given: names.value.name, formerNames, marks: [] }

  const renamed = await observer.renamed(at)
  const request = {
    kind: subject.mayBeRepaired ? kind : "",
    name: pulumiNameOf(component),
    formerNames,
    stack: stackName(),
    formerStack,
    renamed: renamed ?? [],
  }
  const kept = (await cross(keptName, request, { about })).value
  if (kept.name !== undefined || formerNames.length > 0) await target.relyOnCluster?.()
  if (!renamed && formerNames.length > 0) {
    log.warn(`${about}: its kind cannot be listed, so its name lasts only as long as its alias; set name`)
  }
  // A transform may have repaired the name in its own way, and then the object exists under that.
  const mayHaveOther = formerNames.length > 0 || kept.defaults[0] !== request.name
  // Pulumi refuses to ignore a part of what it does not know.
  const canIgnore =
    mayHaveOther && (await cross(objectMetadata, { metadata: subject.metadata }, { about })).known
  const ignoreChanges = canIgnore ? ["metadata.name"] : undefined
  return { at, kept: kept.name, defaults: kept.defaults, formerNames, marks: [kept.marks], ignoreChanges }
}

/** Reads an object under each name that it may have. It gives `undefined` where it cannot tell. */
export async function lookUp(
  { at, given, kept, defaults = [] }: Naming,
  target: Target | undefined,
): Promise<Sighting<SightedObject> | undefined> {
  const known = given ?? kept
  let seen: Sighting<SightedObject> | undefined
  for (const name of known === undefined ? defaults : [known]) {
    seen = at && (await target?.observer?.get(at, name))
    if (!seen || seen.found) break
  }
  return seen
}

/**
 * The name that an object has in the cluster, for others that are named after it. In the update that renames
 * it, the object does not record that name yet, so the cluster is asked.
 */
export async function lastingName(naming: Naming, target: Target | undefined, name: string): Promise<string> {
  if (naming.kept !== undefined || naming.formerNames.length === 0) return naming.kept ?? name
  return (await lookUp(naming, target))?.found?.metadata.name ?? name
}

/** What `objectMetadata` takes of a naming. */
export function namedBy(naming: Promise<Naming> | Naming, fallbackName: string): object {
  return naming instanceof Promise
    ? { fallbackName: naming.then(({ kept }) => kept ?? fallbackName), marks: dig(naming, "marks") }
    : { fallbackName: naming.kept ?? fallbackName, marks: naming.marks }
}

/** The `metadata` to send. */
export async function metadataOf(request: Request<MetadataRequest>, about: string): Pending<ObjectMetadata> {
  return (await cross(planMetadata, request, { about, warningsOf })).member("metadata")
}
