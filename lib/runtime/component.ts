import type { Provider } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, CustomResourceOptions, ResourceOptions } from "@pulumi/pulumi"
import { ComponentResource, rootStackResource, runtime } from "@pulumi/pulumi"

const construction = new WeakMap<Component, Promise<unknown>[]>()

/** The base of our components. Their children are constructed later, once a name or a provider is known. */
export abstract class Component extends ComponentResource {
  protected constructor(type: string, name: string, opts: ComponentResourceOptions | undefined) {
    // No inputs: Pulumi would store them in the state, credentials included, and unencrypted.
    super(type, name, {}, opts)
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
 * ancestor waits for it, so it must not itself wait for a resource. For such work, use `keepsRunning`.
 */
export function constructs<T>(component: Component, work: Promise<T>): Promise<T> {
  construction.set(component, [...(construction.get(component) ?? []), work])
  return keepsRunning(work)
}

/** The run does not end before `work` does. */
export function keepsRunning<T>(work: Promise<T>): Promise<T> {
  const release = runtime.rpcKeepAlive()
  work.then(release, release)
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

/** A child gets all of its component's options, but has its own parent and provider. */
export function childOptions(
  opts: ComponentResourceOptions | undefined,
  parent: ComponentResource,
  provider?: Provider,
): CustomResourceOptions {
  const { providers: _, ...own } = opts ?? {}
  // On the child, this alias would claim the URN of an unrelated top-level resource.
  own.aliases &&= own.aliases.filter(alias => alias !== PARENTLESS)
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
