// Who receives which of a component's resource options. docs/updates.md has the same table.
//
//   protect, retainOnDelete, deletedWith   every object
//   dependsOn, customTimeouts              every object under the component
//   transformations, transforms            the component, and Pulumi hands them down
//   aliases                                the component, and Pulumi hands them down
//   hooks, and all the others              the main object
import type {
  Alias,
  ComponentResourceOptions,
  CustomResourceOptions,
  Resource,
  ResourceOptions,
} from "@pulumi/pulumi"
import { rootStackResource } from "@pulumi/pulumi"
import { aliasesOf } from "../sdk"
import { lineOf } from "./family"
import { isWrapped } from "./inputs"

type Options = ComponentResourceOptions | undefined
type Aliases = NonNullable<ResourceOptions["aliases"]>

/** The same resource, had it no parent. */
const PARENTLESS = { parent: rootStackResource }

/** The original dropped the options of a `createOrPatch` that patches, so stacks hold it without a parent. */
export function withParentlessAlias(opts: Options): Options {
  return opts?.parent ? { ...opts, aliases: [...(opts.aliases ?? []), PARENTLESS] } : opts
}

/** For a resource whose Pulumi name has changed with its cluster's id. */
export function withFormerName<T extends ResourceOptions>(
  opts: T | undefined,
  name: string | undefined,
): T | undefined {
  return name === undefined ? opts : ({ ...opts, aliases: [...(opts?.aliases ?? []), { name }] } as T)
}

/** The kind of the plain Kubernetes resource that an alias names, if it names one. */
function kindOfAlias(alias: unknown): string | undefined {
  const own = isWrapped(alias) ? undefined : (alias as Alias | undefined)?.type
  const type = typeof alias === "string" ? alias.split("::")[2]?.split("$").at(-1) : own
  return typeof type === "string" && type.startsWith("kubernetes:") ? type.split(":").at(-1) : undefined
}

function isOfObject(alias: unknown): boolean {
  return kindOfAlias(alias) !== undefined
}

/** No component's main object has one of these kinds. They stand under a workload. */
const COMPANION_KIND = /^(ServiceAccount|Role|RoleBinding|HorizontalPodAutoscaler|PodDisruptionBudget)$/

/** The aliases by which the object of `kind` under a workload takes over a plain resource. */
export function companionAliases(opts: Options, kind: string): Aliases | undefined {
  return opts?.aliases?.filter(alias => kindOfAlias(alias) === kind)
}

/** What a component is registered with. */
export function componentOptions(opts: Options): Options {
  return opts?.aliases ? { ...opts, aliases: opts.aliases.filter(alias => !isOfObject(alias)) } : opts
}

/** For a component with a main object. Its own hooks would run before that exists, and never on an update. */
export function withoutHooks(opts: Options): Options {
  return opts?.hooks ? { ...opts, hooks: undefined } : opts
}

/** An alias with a parent and no type may mean the component, or a plain resource that it takes over. */
function objectAliases(aliases: Aliases, component: Resource): Aliases {
  const own = aliases.filter(alias => !isOfObject(alias))
  const either = own.flatMap((alias, index) => {
    if (alias === PARENTLESS || typeof alias === "string" || isWrapped(alias)) return []
    if ((alias as Alias).type || !("parent" in alias)) return []
    // The engine takes the first that it finds, and would try the one that it hands down last.
    const parent = aliasesOf(component)[index]
    return parent ? [{ ...alias, parent }, alias] : [alias]
  })
  const isOfMain = (alias: unknown): boolean =>
    isOfObject(alias) && !COMPANION_KIND.test(kindOfAlias(alias) ?? "")
  return [...either, ...aliases.filter(isOfMain)]
}

/**
 * The `dependsOn` that a component hands to its objects. Through an ancestor they would wait for one
 * another. The component has waited for the rest of that ancestor by the time that it has its URN.
 */
export function handedDown(opts: ResourceOptions | undefined): ResourceOptions["dependsOn"] {
  const { parent, dependsOn } = opts ?? {}
  if (!parent || !dependsOn) return dependsOn
  const ancestors = new Set<unknown>(lineOf(parent))
  if (Array.isArray(dependsOn)) return dependsOn.filter(it => !ancestors.has(it))
  return ancestors.has(dependsOn) ? undefined : dependsOn
}

/** For the one object that a component stands for. `more` is merged in, such as its provider. */
export function mainOptions(
  opts: Options,
  parent: Resource,
  more?: CustomResourceOptions,
): CustomResourceOptions {
  const { providers: _, transformations: __, transforms: ___, ...own } = opts ?? {}
  own.aliases &&= objectAliases(own.aliases, parent)
  own.dependsOn &&= handedDown(opts)
  return merged({ ...own, parent }, more)
}

/** For anything else under a component, such as a workload's policy. */
export function impliedOptions(
  opts: Options,
  parent: Resource,
  more?: CustomResourceOptions,
): CustomResourceOptions {
  const shared = { dependsOn: handedDown(opts), customTimeouts: opts?.customTimeouts }
  return merged({ ...lifetimeOptions(opts), ...shared, parent }, more)
}

/** For a resource that stands beside a component, and must live as long as it does. */
export function lifetimeOptions({
  protect,
  retainOnDelete,
  deletedWith,
}: ResourceOptions = {}): ResourceOptions {
  return { protect, retainOnDelete, deletedWith }
}

/** Joins lists and hooks. The SDK's `mergeOptions` would write into the program's own `hooks`. */
export function merged(first: CustomResourceOptions, second?: CustomResourceOptions): CustomResourceOptions {
  const result = { ...first } as Record<string, unknown>
  for (const [key, value] of Object.entries(second ?? {})) {
    const given = result[key]
    if (given && value && key === "hooks") result[key] = merged(given, value)
    else if (given && Array.isArray(value)) result[key] = [given, value].flat()
    else result[key] = value ?? given
  }
  return result
}
