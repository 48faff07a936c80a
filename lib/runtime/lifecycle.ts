// Create, patch, get and wrap, once for all kinds.
import type { types } from "@pulumi/kubernetes"
import type {
  ComponentResource,
  ComponentResourceOptions,
  CustomResource,
  CustomResourceOptions,
  Inputs,
  Output,
  Resource as PulumiResource,
} from "@pulumi/pulumi"
import type { Namespace } from "../kinds/namespace"
import type { Cluster, MetadataRequest } from "../native"
import { objectMetadata } from "../native"
import { cross } from "./bridge"
import { childOptions, constructs } from "./component"
import { refusal } from "./errors"
import { argumentsOf, chain, combine, dig, omit, pick } from "./inputs"
import { namespaceNameOf, onceCreated, setOrigin } from "./live"
import type { Objects } from "./objects"
import { lazyOutput, toOutput } from "./outputs"
import { leaveOut } from "./preview"
import { providerOf } from "./provider"
import type { Resource } from "./resource"
import type { Pending } from "./settled"
import { Settled } from "./settled"
import { annotationWarnings } from "./size"

type Options = ComponentResourceOptions | undefined
type ObjectMeta = types.output.meta.v1.ObjectMeta

/** How a component relates to its object. */
type Mode = "create" | "patch" | "get" | "wrap"

/** In a kind's body: resources that the object depends on as a whole, and through none of its inputs. */
export const AFTER = Symbol("after")

/** Where an object is. */
export interface Site {
  cluster: Pending<Cluster>
  /** Absent for a cluster-wide kind. */
  namespace?: Pending<Namespace>
}

/** The arguments that every kind may have. */
export interface CommonArgs {
  name?: unknown
  metadata?: unknown
}

/** One component in the making. */
export interface Draft<Args> extends Site {
  mode: Mode
  /** The Pulumi name. */
  name: string
  /** Such as `Service "web"`, for errors. */
  about: string
  /** All of `Args` in create and patch. */
  args: Partial<Args>
  opts: Options
  /** The component, once it has been constructed. */
  self(): Promise<ComponentResource>
}

/** What a kind's private subclass is constructed from. */
export interface Parts<Args, Implied = undefined> extends Draft<Args> {
  /** The first arguments of every base constructor. */
  head: [string, string, Inputs, Options]
  /** What the kind's `implied` gave. */
  implied: Implied
  /** The plain Pulumi resource. */
  object: Pending<CustomResource>
  /** What the object was given besides its metadata. Empty in get and wrap. */
  body: Record<string, unknown>
  /** The object's metadata. */
  metadata: Output<ObjectMeta>
  /** An output of the object. */
  live<T>(key: string): Output<T>
}

/** All that tells one kind from another. */
export interface Kind<Component, Args, Implied> {
  name: string
  /** The argument of `wrap` that holds the plain resource. */
  wrapKey: string
  objects: Objects
  /** The private subclass that the statics return. */
  Managed: new (
    parts: Parts<Args, Implied>,
  ) => Component
  /** Starts on the other resources that the arguments ask for. */
  implied?(draft: Draft<Args>): Implied
  /** What the object is given besides its metadata. Values are Inputs. */
  body(
    draft: Draft<Args> & { args: Args },
    implied: Implied,
  ): Record<string, unknown> & { [AFTER]?: Promise<PulumiResource[]> }
  /** Arguments that the kind's rule for metadata reads. */
  metadata?(args: Args): { [Key in keyof MetadataRequest]?: unknown }
}

const TYPE_NAMES: Record<Mode, (kind: string) => string> = {
  create: kind => kind,
  patch: kind => `${kind}Patch`,
  get: kind => `External${kind}`,
  wrap: kind => `Wrapped${kind}`,
}

/** The arguments that go into a `spec`. Crossing them apart keeps a secret in one from hiding the other. */
export function ownFields(args: object): Record<string, unknown> {
  return omit(args, ["name", "namespace", "metadata", "existing", "cluster"])
}

/** What a mode makes of a draft. */
interface Making {
  /** Registers or finds the plain Pulumi resource. */
  object: Pending<CustomResource>
  body?: Record<string, unknown>
  /** In the place of the object's own. */
  metadata?: Pending<ObjectMeta>
  /** What a preview may fall back on. */
  sent?: object
}

/** The four modes of one kind. */
export class Lifecycle<Component extends Resource, Args extends CommonArgs, Implied = undefined> {
  constructor(
    protected readonly kind: Kind<Component, Args, Implied>,
    private readonly siteOf: (args: object, about: string) => Site,
  ) {}

  create(name: string, args: Args, opts: Options): Component {
    return this.assemble("create", name, args, opts, (draft, implied) => this.write("create", draft, implied))
  }

  patch(name: string, args: Args, opts: Options): Component {
    return this.assemble("patch", name, args, opts, (draft, implied) => this.write("patch", draft, implied))
  }

  get(name: string, args: { name: unknown }, opts: Options): Component {
    return this.assemble("get", name, args, opts, draft => this.read(draft))
  }

  wrap(name: string, args: object, opts: Options): Component {
    const { wrapKey } = this.kind
    return this.assemble("wrap", name, args, opts, ({ about }) => ({
      object: dig<CustomResource>(args, wrapKey).then(given => {
        if (given.value) return given
        throw refusal(`${about}: ${wrapKey}: expected the resource to wrap`)
      }),
    }))
  }

  protected about(name: string): string {
    return `${this.kind.name} ${JSON.stringify(name)}`
  }

  private assemble(
    mode: Mode,
    name: string,
    given: object,
    opts: Options,
    make: (draft: Draft<Args>, implied: Implied) => Making,
  ): Component {
    const about = this.about(name)
    const args = argumentsOf(about, given)
    const self = (): Promise<Component> => Promise.resolve().then(() => component)
    const draft: Draft<Args> = { mode, name, about, args, opts, self, ...this.siteOf(args, about) }
    const implied = this.kind.implied?.(draft) as Implied
    const { object, body = {}, metadata, sent } = make(draft, implied)

    const component = new this.kind.Managed({
      ...draft,
      head: [`highstate:k8s:${TYPE_NAMES[mode](this.kind.name)}`, name, {}, opts],
      implied,
      object,
      body,
      metadata: metadata ? toOutput(metadata) : lazyOutput(() => dig<ObjectMeta>(object, "metadata")),
      live: key => lazyOutput(() => dig(object, key)),
    })
    setOrigin(component, { object, sent })
    if (mode !== "wrap") constructs(component, object)
    return component
  }

  private write(mode: "create" | "patch", draft: Draft<Args>, implied: Implied): Making {
    const { kind } = this
    const { name } = draft
    const args = draft.args as Args
    const identity = {
      kind: kind.name,
      name: args.name,
      namespace: namespaceNameOf(draft.namespace),
      fallbackName: name,
    }
    const metadata = cross(
      objectMetadata,
      { ...identity, metadata: args.metadata, ...kind.metadata?.(args) },
      { about: draft.about, warningsOf: annotationWarnings },
    )
    // One unknown or secret label must not hide the name from all that refers to this object.
    const names = metadata.then(whole =>
      whole.known && !whole.secret
        ? whole
        : cross(objectMetadata, { ...identity, metadata: pick(args.metadata, "name", "namespace") }, draft),
    )
    const { [AFTER]: after, ...body } = kind.body({ ...draft, args }, implied)
    const object = register(draft, options => {
      // The SDK flattens it.
      if (after) options.dependsOn = [options.dependsOn ?? [], after].flat() as PulumiResource[]
      return kind.objects[mode](name, { metadata: toOutput(metadata), ...body }, options)
    })
    return { object, body, sent: { ...body, metadata: names } }
  }

  private read(draft: Draft<Args>): Making {
    const { name, args, about } = draft
    // Nothing can be read from a namespace that is yet to be created.
    const namespace = draft.namespace && chain(draft.namespace, it => onceCreated(it, "metadata", "name"))
    const id = combine(namespace, args.name as unknown, (namespace, name) => {
      if (typeof name !== "string" || !name) throw refusal(`${about}: name: expected the object's name`)
      return namespace ? `${namespace}/${name}` : name
    })
    const object = register(draft, options => this.kind.objects.read(name, toOutput(id), options))
    const metadata = dig<ObjectMeta>(object, "metadata").then(async live => {
      if (live.value) return live
      throw refusal(`${about}: the read of ${(await id).value} came back without metadata`)
    })
    return {
      object,
      metadata,
      sent: { metadata: { name: args.name, namespace: namespaceNameOf(draft.namespace) } },
    }
  }
}

/** The child is registered as soon as its provider is known. All else about it is an Output. */
async function register(
  { cluster, about, opts, self }: Draft<unknown>,
  make: (options: CustomResourceOptions) => CustomResource,
): Pending<CustomResource> {
  const [resolved, parent] = await Promise.all([cluster, self()])
  const provider = providerOf(resolved)
  if (provider) return new Settled(make(childOptions(opts, parent, provider)))
  leaveOut(about)
  return resolved.revealed().asUnknown()
}
