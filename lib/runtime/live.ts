// Reading what the API server said of an object, in a preview too.
//
// For an object that does not exist yet, a provider may answer with a dry run, with the inputs, or with
// nothing. So a value that the server fills in may be made up, absent or unknown. Here all three become
// unknown, and what we sent ourselves stays known.
import type { types } from "@pulumi/kubernetes"
import { Resource, runtime } from "@pulumi/pulumi"
import { typeOf } from "../sdk"
import { chain, dig } from "./inputs"
import type { Pending } from "./settled"

/** Where a component's outputs come from. */
interface Origin {
  /** The Pulumi resource of the object. */
  object: Pending<Resource> | Resource
  /** The inputs that it was given, as far as they are worth falling back on. */
  sent?: object
}

const origins = new WeakMap<Resource, Origin>()

/** Records where the outputs of `resource` come from. */
export function setOrigin(resource: Resource, origin: Origin): void {
  origins.set(resource, origin)
}

async function isYetToBeCreated(resource: Resource): Promise<boolean> {
  if (!runtime.isDryRun()) return false
  const object = origins.get(resource)?.object ?? resource
  const [id, uid] = await Promise.all([dig(object, "id"), dig(resource, "metadata", "uid")])
  return !id.known || !uid.known || uid.value === undefined
}

/** A value that counts only once the object exists, such as its uid or its cluster IP. */
export async function onceCreated<T = unknown>(resource: Resource, ...path: string[]): Pending<T> {
  const live = await dig<T>(resource, ...path)
  return (await isYetToBeCreated(resource)) ? live.asUnknown() : live
}

/** The whole metadata, once the object exists. */
export function liveMetadata(resource: Resource): Pending<types.output.meta.v1.ObjectMeta> {
  return onceCreated(resource, "metadata")
}

/**
 * A value that the program chose, such as a name. The server's word comes first, since a transformation
 * may have changed it. Either way, whatever uses it depends on the object.
 */
export async function chosen<T = unknown>(resource: Resource, ...path: string[]): Pending<T> {
  const live = await dig<T>(resource, ...path)
  const isAnswered = live.known && (live.value !== undefined || !(await isYetToBeCreated(resource)))
  if (isAnswered && !live.secret) return live
  const sent = await sentOf<T>(resource, ...path)
  if (sent.value === undefined) return isAnswered ? live : live.asUnknown()
  // A whole output is secret for one secret in it. What was sent tells whether this is that one.
  return (isAnswered ? sent.with(live.value) : sent).markedBy(live.revealed())
}

/** A value that was sent for an object, which does not wait for the API server. */
export function sentOf<T = unknown>(resource: Resource, ...path: string[]): Pending<T> {
  return dig<T>(origins.get(resource)?.sent, ...path)
}

/** The name of an object. */
export function nameOf(resource: Resource): Pending<string> {
  return chosen(resource, "metadata", "name")
}

/** The name of a namespace that is given as a name or as a resource. */
export function namespaceNameOf(namespace: unknown): Pending<string> {
  return chain(namespace, given => (Resource.isInstance(given) ? nameOf(given) : (given as string)))
}

/** The kind of a component's or a plain resource's object. */
export function kindOf(resource: Resource): string {
  const { kind } = resource as { kind?: unknown }
  // The `kind` of a plain Pulumi resource is an Output, which a preview may not know.
  return typeof kind === "string" ? kind : typeOf(resource).replace(/^.*:|Patch$/g, "")
}

/** Stands for `resource` in a call to Rust. Give in `more` only what the rule reads. */
export function referTo(resource: Resource, more?: object): object {
  return { $ref: kindOf(resource), name: nameOf(resource), ...more }
}
