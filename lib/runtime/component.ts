import type { ComponentResourceOptions, ResourceTransform } from "@pulumi/pulumi"
import { ComponentResource, Resource, runtime } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import {
  checkResources,
  childrenOf,
  countTransforms,
  forDeploymentOnly,
  holderOf,
  transformationsOf,
} from "../sdk"
import { countAsChildren, lineOf } from "./family"
import { peel } from "./inputs"
import { componentOptions } from "./options"
import { perRun } from "./registry"
import type { Pending } from "./settled"

/** The `transforms` that each component was given, which the SDK does not keep. */
export const transformsOf = new WeakMap<Resource, ResourceTransform[]>()

/** Whether a transformation, or a transform of one of our components, may change what a resource sends. */
export function isTransformed(resource: Resource): boolean {
  return transformationsOf(resource).length > 0 || lineOf(resource).some(it => transformsOf.has(it))
}

/** The package's own transforms, which add no secret and rename nothing. */
const ownTransforms = perRun(() => new Set<ResourceTransform>())

/** Marks a transform as ours. It counts from its first call, since only then is it sure to be registered. */
export function ownTransform(transform: ResourceTransform): ResourceTransform {
  const own = ownTransforms()
  return args => {
    own.add(transform)
    return transform(args)
  }
}

/**
 * `isTransformed`, where a wrong "no" would do harm. The SDK does not say which resources the `transforms` of the
 * program's own components or of its stack reach, so any of them counts.
 */
export async function mayBeTransformed(resource: Resource): Promise<boolean> {
  // By then its ancestors have registered theirs.
  await peel(holderOf(resource)?.urn)
  return isTransformed(resource) || countTransforms() > ownTransforms().size
}

const groupings = new WeakSet<Resource>()
const construction = new WeakMap<Component, Promise<unknown>[]>()

/** The base of our components. Their children are constructed later, once a name or a provider is known. */
export abstract class Component extends ComponentResource {
  protected constructor(type: string, name: string, opts: ComponentResourceOptions | undefined) {
    // No inputs: Pulumi would store them in the state, credentials included, and unencrypted.
    super(type, name, {}, componentOptions(opts))
    CallSite.here(opts?.parent).made(this)
    checkResources(this, opts?.parent)
    if (opts?.transforms) transformsOf.set(this, opts.transforms)
    if (!opts?.parent || !groupings.has(opts.parent)) return
    childrenOf(opts.parent).delete(this)
    const above = holderOf(opts.parent)
    if (above) countAsChildren(above, this)
  }

  /** Waits for the children, so that `dependsOn: [component]` reaches them. */
  protected override async initialize(): Promise<void> {
    // Pulumi calls this from its constructor, before ours have run.
    await undefined
    for (const work of construction.get(this) ?? []) await work
  }
}

forDeploymentOnly(Component)

/**
 * Declares that `work` constructs children of `component`. Whatever depends on the component or on an
 * ancestor waits for it, so it may wait only for what those children would depend on anyway.
 */
export function constructs<T>(component: Component, work: Promise<T>): Promise<T> {
  construction.set(component, [...(construction.get(component) ?? []), work])
  return keepsRunning(work, CallSite.of(component))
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

/** The run does not end before `work` does. If it fails, the error leads to `site`. */
export function keepsRunning<T>(work: Promise<T>, site = CallSite.here()): Promise<T> {
  const hold = holdOnRun()
  if (hold.count++ === 0) hold.release = runtime.rpcKeepAlive()
  const finish = (): void => {
    if (--hold.count === 0) hold.release()
  }
  work.then(finish, error => {
    site.blame(error)
    finish()
  })
  return work
}
