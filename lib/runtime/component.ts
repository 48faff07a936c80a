import type { Provider } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, CustomResourceOptions, ResourceOptions } from "@pulumi/pulumi"
import { ComponentResource, Resource, rootStackResource, runtime } from "@pulumi/pulumi"
import { perRun } from "./registry"
import type { Pending } from "./settled"

/** What copies of the SDK rely on to walk one another's resources, so it is stable though not declared. */
type Family = { __parentResource?: Resource; __childResources?: Set<Resource> }

const groupings = new WeakSet<Resource>()
const construction = new WeakMap<Component, Promise<unknown>[]>()

/** The base of our components. Their children are constructed later, once a name or a provider is known. */
export abstract class Component extends ComponentResource {
  protected constructor(type: string, name: string, opts: ComponentResourceOptions | undefined) {
    // No inputs: Pulumi would store them in the state, credentials included, and unencrypted.
    super(type, name, {}, opts)
    const parent = opts?.parent as (Resource & Family) | undefined
    if (!parent || !groupings.has(parent)) return
    parent.__childResources?.delete(this)
    if (parent.__parentResource) countAsChildren(parent.__parentResource, this)
  }

  /** Waits for the children, so that `dependsOn: [component]` reaches them. */
  protected override async initialize(): Promise<void> {
    // Pulumi calls this from its constructor, before ours have run.
    await undefined
    for (const work of construction.get(this) ?? []) await work
  }
}

/**
 * Declares that `work` constructs children of `component`. Whatever depends on the component or on an
 * ancestor waits for it, so it may wait only for what those children would depend on anyway.
 */
export function constructs<T>(component: Component, work: Promise<T>): Promise<T> {
  construction.set(component, [...(construction.get(component) ?? []), work])
  return keepsRunning(work)
}

/**
 * Makes `dependsOn: [owner]` reach resources that are no children of it, because stacks hold them under
 * another parent. The SDK reads this set for dependencies alone, so their URNs stay.
 */
export function countAsChildren(owner: Resource, ...resources: Resource[]): void {
  const inside = owner as Family
  inside.__childResources ??= new Set()
  for (const resource of resources) inside.__childResources.add(resource)
}

/**
 * Keeps `dependsOn: [component]` from reaching the components that are put under it. Programs both put things
 * under a Namespace and depend on it, and then each of those would wait for the others.
 */
export function onlyGroups(component: Component): void {
  groupings.add(component)
}

/** `constructs`, for a resource that may stand under another parent. */
export function owns<T>(component: Component, work: Pending<T>): Pending<T> {
  const counted = work.then(made => {
    if (Resource.isInstance(made.value)) countAsChildren(component, made.value)
    return made
  })
  return constructs(component, counted)
}

/** All work shares one hold, since each of the SDK's captures a stack trace. */
const holdOnRun = perRun(() => ({ count: 0, release: (): void => {} }))

/** The run does not end before `work` does. */
export function keepsRunning<T>(work: Promise<T>): Promise<T> {
  const hold = holdOnRun()
  if (hold.count++ === 0) hold.release = runtime.rpcKeepAlive()
  const finish = (): void => {
    if (--hold.count === 0) hold.release()
  }
  work.then(finish, finish)
  return work
}

/** The same resource, had it no parent. */
const PARENTLESS = { parent: rootStackResource }

/** The original dropped the options of a `createOrPatch` that patches, so stacks hold it without a parent. */
export function withParentlessAlias(
  opts: ComponentResourceOptions | undefined,
): ComponentResourceOptions | undefined {
  return opts?.parent ? { ...opts, aliases: [...(opts.aliases ?? []), PARENTLESS] } : opts
}

/**
 * The `dependsOn` that a component hands to its objects. Through an ancestor they would wait for one
 * another. The component has waited for the rest of that ancestor by the time that it has its URN.
 */
export function handedDown(opts: ResourceOptions | undefined): ResourceOptions["dependsOn"] {
  const { parent, dependsOn } = opts ?? {}
  if (!parent || !dependsOn) return dependsOn
  const ancestors = new Set<unknown>()
  for (let it: Resource | undefined = parent; it; it = (it as Family).__parentResource) ancestors.add(it)
  if (Array.isArray(dependsOn)) return dependsOn.filter(it => !ancestors.has(it))
  return ancestors.has(dependsOn) ? undefined : dependsOn
}

/** A child gets all of its component's options, but has its own parent and provider. */
export function childOptions(
  opts: ComponentResourceOptions | undefined,
  parent: ComponentResource,
  provider?: Provider,
): CustomResourceOptions {
  const { providers: _, ...own } = opts ?? {}
  // On the child, this alias would claim the URN of an unrelated top-level resource.
  own.aliases &&= own.aliases.filter(alias => alias !== PARENTLESS)
  own.dependsOn &&= handedDown(opts)
  return provider ? { ...own, parent, provider } : { ...own, parent }
}

/** The options that a resource made on a component's behalf needs, to live as long as the component. */
export function lifetimeOptions({
  protect,
  retainOnDelete,
  deletedWith,
}: ResourceOptions = {}): ResourceOptions {
  return { protect, retainOnDelete, deletedWith }
}
