// Every name of the Pulumi SDK that we use and that it does not declare. No other file may name one.
//
// Copies of the SDK read one another's resources and Outputs by most of these, so they rarely change. If one
// does, a silent `undefined` could drop a secret's mark or an alias, so each is checked before its first use.
import { pathToFileURL } from "node:url"
import type { Output, Resource, ResourceTransformation } from "@pulumi/pulumi"
import * as pulumi from "@pulumi/pulumi"
import { CallSite, withFrames } from "./call-site"

/** Refuses an SDK that lacks one of the names in `present`. */
function check(present: Record<string, unknown>): void {
  const gone = Object.keys(present).filter(name => !present[name])
  if (gone.length === 0) return
  const { version } = require("@pulumi/pulumi/package.json")
  throw new Error(
    `@pulumi/pulumi ${version} lacks ${gone.join(", ")}, which highstate-k8s-native relies on; ` +
      "install a newer highstate-k8s-native, or the @pulumi/pulumi that worked before",
  )
}

/** `compute`, run at the first call that succeeds. */
function once<Args extends unknown[], T>(compute: (...args: Args) => T): (...args: Args) => T {
  let result: { value: T } | undefined
  return (...args) => {
    result ??= { value: compute(...args) }
    return result.value
  }
}

/** What the SDK keeps of a resource. */
interface Kept {
  __pulumiType: string
  __name?: string
  __parentResource?: Resource
  __childResources?: Set<Resource>
  __aliases?: Output<string>[]
  __transformations?: ResourceTransformation[]
}

const kept = (resource: Resource): Kept => resource as unknown as Kept

/** Checks the SDK on the first of our components. `parent` is the one in its options. */
export const checkResources = once((resource: Resource, parent: Resource | undefined): void => {
  const { __pulumiType, __name, __parentResource, __aliases, __transformations } = kept(resource)
  check({
    __pulumiType,
    __name: __name !== undefined,
    __aliases,
    __transformations,
    __parentResource: !parent || __parentResource === parent,
    __childResources: !__parentResource || kept(__parentResource).__childResources?.has(resource),
  })
})

/** A resource's type, such as `kubernetes:core/v1:Secret`. */
export const typeOf = (resource: Resource): string => kept(resource).__pulumiType

/** A resource's Pulumi name. One of another language is known by its URN alone, and has none. */
export const pulumiNameOf = (resource: Resource): string | undefined => kept(resource).__name

/** A resource's parent, which may be the stack. */
export const holderOf = (resource: Resource): Resource | undefined => kept(resource).__parentResource

/** The URNs that a resource's `aliases` come to. */
export const aliasesOf = (resource: Resource): Output<string>[] => kept(resource).__aliases ?? []

/** A resource's own `transformations`, then those of its ancestors. */
export const transformationsOf = (resource: Resource): ResourceTransformation[] =>
  kept(resource).__transformations ?? []

/** What `dependsOn: [resource]` reaches. The SDK reads this set for nothing else, so changing it moves no URN. */
export function childrenOf(resource: Resource): Set<Resource> {
  kept(resource).__childResources ??= new Set()
  return kept(resource).__childResources as Set<Resource>
}

/** Stands for a resource in `dependsOn`, without its children. */
export function withoutChildren({ urn }: Resource): Resource {
  return new pulumi.DependencyResource(urn as never)
}

/**
 * Runs `construct`, which makes one plain resource for `owner`, with no stack traces. The SDK captures four for
 * each property, which is a tenth of a program's time, and here they would show only our own frames. They stay
 * when the program's code may run meanwhile, or when someone is looking for a leaked promise.
 */
export function untraced<R extends Resource>(owner: Resource, construct: () => R): R {
  const isWatched = transformationsOf(owner).length > 0 || process.env.PULUMI_DEBUG_PROMISE_LEAKS
  return declaredAt(CallSite.of(owner), () => (isWatched ? construct() : withFrames(0, construct)))
}

/** The function that gives the SDK a resource's frames, and how many of them the SDK takes for its constructors'. */
type FrameSource = { holder: Record<string, unknown>; key: string; skipped: number }

let frameSource: FrameSource | null | undefined

function findFrameSource(): FrameSource | null {
  const base = pulumi.Resource as unknown as Record<string, unknown>
  if (base.stackTrace) return { holder: base, key: "stackTrace", skipped: 0 }
  try {
    const holder = require("@pulumi/pulumi/runtime/stackTrace")
    return holder.getStackTrace ? { holder, key: "getStackTrace", skipped: 3 } : null
  } catch {
    return null
  }
}

/** Has the SDK record the program's line as a resource's `sourcePosition`. One without these names records ours. */
function declaredAt<R>(site: CallSite, construct: () => R): R {
  if (frameSource === undefined) frameSource = findFrameSource()
  if (!frameSource) return construct()
  const { holder, key, skipped } = frameSource
  const own = holder[key]
  const frames = site.positions.map(({ file, ...place }) => ({
    uri: file.startsWith("file:") ? file : pathToFileURL(file).href,
    ...place,
  }))
  Reflect.set(holder, key, () => [...Array(skipped), ...frames])
  try {
    return construct()
  } finally {
    Reflect.set(holder, key, own)
  }
}

/** What an Output holds. In a preview, `value` may be Pulumi's marker for an unknown, or hold such markers. */
export interface OutputContent<T> {
  value: T
  secret: boolean
  dependencies: ReadonlySet<Resource>
}

interface OutputParts<T> {
  promise(withUnknowns: true): Promise<T>
  isKnown: Promise<boolean>
  isSecret: Promise<boolean>
  allResources(): Promise<Set<Resource>>
}

type OutputConstructor = new <T>(
  resources: Resource[],
  value: Promise<T>,
  isKnown: boolean,
  isSecret: Promise<boolean>,
  allResources: Promise<ReadonlySet<Resource>>,
) => Output<T>

const outputClass = once((): OutputConstructor => {
  // An Output answers for any name, so only its own keys tell.
  const keys = Object.keys(pulumi.output(0))
  const names = ["promise", "isKnown", "isSecret", "allResources"]
  const Class = pulumi.Output as unknown as OutputConstructor
  check({
    "the constructor of Output": Class.length === 5,
    ...Object.fromEntries(names.map(name => [`Output.${name}`, keys.includes(name)])),
  })
  return Class
})

/** One of the SDK's own Outputs. The public ways to make one cannot say what it depends on. */
export function newOutput<T>(content: Promise<OutputContent<T>>): Output<T> {
  return new (outputClass())(
    [],
    content.then(({ value }) => value),
    true,
    content.then(({ secret }) => secret),
    content.then(({ dependencies }) => dependencies),
  )
}

/** Reads an Output, keeping what is known of a value that is partly unknown. */
export async function contentOf<T>(output: Output<T>): Promise<OutputContent<T>> {
  outputClass()
  const parts = output as unknown as OutputParts<T>
  const isKnown = await parts.isKnown
  const given = await parts.promise(true)
  const value = (isKnown || pulumi.containsUnknowns(given) ? given : pulumi.unknown) as T
  return { value, secret: await parts.isSecret, dependencies: await parts.allResources() }
}

/** A property that a serialised function holds as its value, and not as the code of `get` and `set`. */
export function accessors<T>(get: () => T, set: (value: T) => void): PropertyDescriptor {
  const captureReplacement = (): (() => T) => {
    const value = get()
    return () => value
  }
  return {
    get: Object.assign(get, { captureReplacement }),
    set: Object.assign(set, { doNotCapture: true }),
    enumerable: true,
    configurable: true,
  }
}

const leftOut = new WeakSet<object>()

/** Keeps the methods of a class of ours, and of its bases, out of serialised functions. They need the addon. */
export function forDeploymentOnly({ prototype }: { prototype: object }): void {
  if (prototype === pulumi.ComponentResource.prototype || leftOut.has(prototype)) return
  leftOut.add(prototype)
  for (const key of Reflect.ownKeys(prototype)) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(prototype, key) ?? {}
    for (const method of [value, get, set]) if (typeof method === "function") method.doNotCapture = true
  }
  forDeploymentOnly({ prototype: Object.getPrototypeOf(prototype) })
}

const checkMonitor = once((): void => {
  const { ResourceMonitorClient } = require("@pulumi/pulumi/proto/resource_grpc_pb")
  check({ "ResourceMonitorClient.getChannel": ResourceMonitorClient?.prototype.getChannel })
})

/** Whether the program runs under the Pulumi CLI. Only its monitor is a gRPC client. */
export function isRealEngine(): boolean {
  checkMonitor()
  return typeof (pulumi.runtime.getMonitor() as { getChannel?: unknown })?.getChannel === "function"
}

/** How many `transforms` the run has registered so far. Where the SDK no longer tells, there may be any number. */
export function countTransforms(): number {
  const { callbacks } = require("@pulumi/pulumi/runtime/state").getStore()
  const registered: Map<string, { name: string }> | undefined = callbacks?._callbacks
  if (!registered) return callbacks ? Number.POSITIVE_INFINITY : 0
  // Hooks are kept in the same map, and only the name of their wrapper tells them apart.
  return [...registered.values()].filter(({ name }) => name !== "cb").length
}

/** How the SDK names a transform to the engine. */
export interface Callback {
  getToken(): string
}

/** What `render` needs to stand where the engine stands. */
interface Hosting {
  /** Runs `callback` as a program of its own, as the Automation API does. */
  withLocalStorage<T>(callback: () => T): T
  /** Resolves once the SDK has nothing under way. */
  waitForRPCs(): Promise<void>
  newCallback(token: string): Callback
  /** Takes the place of the SDK's callback server. */
  serveCallbacks(callbacks: object): void
  /** Takes over the requests of the SDK's mock monitor. */
  serveResources(handle: (request: never, reply: (error: unknown, response?: object) => void) => void): void
  /** Lets that monitor answer for a reference to a resource. */
  remember(resource: { urn: string; id: string; state: object }): void
}

/** The SDK's side of a run. */
export const hosting = once((): Hosting => {
  const { withLocalStorage, getStore } = require("@pulumi/pulumi/runtime/state")
  const { Callback } = require("@pulumi/pulumi/proto/callback_pb")
  const { waitForRPCs } = pulumi.runtime as unknown as Hosting
  check({ withLocalStorage, getStore, Callback, waitForRPCs })
  const monitor = () => pulumi.runtime.getMonitor() as unknown as Record<string, unknown>
  return {
    withLocalStorage,
    waitForRPCs,
    newCallback: token => new Callback().setToken(token),
    serveCallbacks: callbacks => Object.assign(getStore(), { supportsTransforms: true, callbacks }),
    serveResources(handle) {
      const { registerResource, readResource, resources } = monitor()
      check({ registerResource, readResource, "MockMonitor.resources": resources })
      Object.assign(monitor(), {
        registerResource: handle,
        readResource: handle,
        registerResourceOutputs: (_request: unknown, reply: (...answer: unknown[]) => void) =>
          reply(null, {}),
      })
    },
    remember: resource => (monitor().resources as Map<string, object>).set(resource.urn, resource),
  }
})
