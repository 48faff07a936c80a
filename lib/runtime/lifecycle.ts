// Create, patch, get and wrap, once for all kinds.
import type { types } from "@pulumi/kubernetes"
import type {
  ComponentResourceOptions,
  CustomResource,
  CustomResourceOptions,
  Inputs,
  Output,
} from "@pulumi/pulumi"
import type { Namespace } from "../kinds/namespace"
import type { Cluster, MetadataRequest } from "../native"
import { objectMetadata } from "../native"
import { cross } from "./bridge"
import { childOptions, constructs } from "./component"
import { refusal } from "./errors"
import { chain, combine, dig, omit, pick, snapshot } from "./inputs"
import { namespaceNameOf, onceCreated, setOrigin } from "./live"
import type { Objects } from "./objects"
import { leaveOut } from "./preview"
import { providerOf } from "./provider"
import type { Resource } from "./resource"
import type { Pending } from "./settled"
import { Settled, toOutput } from "./settled"

type Options = ComponentResourceOptions | undefined
type ObjectMeta = types.output.meta.v1.ObjectMeta

/** How a component relates to its object. */
export type Mode = "create" | "patch" | "get" | "wrap"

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
}

/** What a kind's private subclass is constructed from. */
export interface Parts<Args> extends Draft<Args> {
  /** The first arguments of every base constructor. */
  head: [string, string, Inputs, Options]
  /** What the object was given besides its metadata. Empty in get and wrap. */
  body: Record<string, unknown>
  /** The object's metadata. */
  metadata: Output<ObjectMeta>
  /** An output of the object. */
  live<T>(key: string): Pending<T>
}

/** All that tells one kind from another. */
export interface Kind<Component, Args> {
  name: string
  /** The argument of `wrap` that holds the plain resource. */
  wrapKey: string
  objects: Objects
  /** The private subclass that the statics return. */
  Managed: new (
    parts: Parts<Args>,
  ) => Component
  /** What the object is given besides its metadata. Values are Inputs. */
  body(draft: Draft<Args> & { args: Args }): Record<string, unknown>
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

/** The four modes of one kind. */
export class Lifecycle<Component extends Resource, Args extends CommonArgs> {
  constructor(
    protected readonly kind: Kind<Component, Args>,
    private readonly siteOf: (args: object, about: string) => Site,
  ) {}

  create(name: string, args: Args, opts: Options): Component {
    return this.write("create", name, args, opts)
  }

  patch(name: string, args: Args, opts: Options): Component {
    return this.write("patch", name, args, opts)
  }

  get(name: string, args: { name: unknown }, opts: Options): Component {
    const draft = this.draft("get", name, args, opts)
    // Nothing can be read from a namespace that is yet to be created.
    const namespace = draft.namespace && chain(draft.namespace, it => onceCreated(it, "metadata", "name"))
    const id = combine(namespace, args.name, (namespace, name) => {
      if (typeof name !== "string" || !name) throw refusal(`${draft.about}: name: expected the object's name`)
      return namespace ? `${namespace}/${name}` : name
    })
    const object = this.register(
      draft,
      () => component,
      options => this.kind.objects.read(name, toOutput(id), options),
    )
    const metadata = dig<ObjectMeta>(object, "metadata").then(async live => {
      if (live.value) return live
      throw refusal(`${draft.about}: the read of ${(await id).value} came back without metadata`)
    })
    const component: Component = this.assemble(draft, object, { metadata })
    setOrigin(component, {
      object,
      sent: { metadata: { name: args.name, namespace: namespaceNameOf(draft.namespace) } },
    })
    return component
  }

  wrap(name: string, args: object, opts: Options): Component {
    const draft = this.draft("wrap", name, args, opts)
    const object = dig<CustomResource>(args, this.kind.wrapKey).then(given => {
      if (given.value) return given
      throw refusal(`${draft.about}: ${this.kind.wrapKey}: expected the resource to wrap`)
    })
    const component = this.assemble(draft, object)
    setOrigin(component, { object })
    return component
  }

  private write(mode: "create" | "patch", name: string, given: Args, opts: Options): Component {
    const args = snapshot(given)
    const draft = { ...this.draft(mode, name, args, opts), args }
    const { kind } = this
    const identity = {
      kind: kind.name,
      name: args.name,
      namespace: namespaceNameOf(draft.namespace),
      fallbackName: name,
    }
    const metadata = cross(
      objectMetadata,
      { ...identity, metadata: args.metadata, ...kind.metadata?.(args) },
      draft,
    )
    const body = kind.body(draft)

    const object = this.register(
      draft,
      () => component,
      options => kind.objects[mode](name, { metadata: toOutput(metadata), ...body }, options),
    )
    const component: Component = this.assemble(draft, object, { body })
    // One unknown label must not hide the name from all that refers to this object.
    const names = metadata.then(whole =>
      whole.known
        ? whole
        : cross(objectMetadata, { ...identity, metadata: pick(args.metadata, "name", "namespace") }, draft),
    )
    setOrigin(component, { object, sent: { ...body, metadata: names } })
    return component
  }

  protected about(name: string): string {
    return `${this.kind.name} ${JSON.stringify(name)}`
  }

  private draft(mode: Mode, name: string, args: object, opts: Options): Draft<Args> {
    const about = this.about(name)
    if (typeof args !== "object" || args === null) throw refusal(`${about}: expected an object of arguments`)
    return { mode, name, about, args, opts, ...this.siteOf(args, about) }
  }

  /** The child is registered as soon as its provider is known. All else about it is an Output. */
  private async register(
    { cluster, about, opts }: Draft<Args>,
    parent: () => Component,
    make: (options: CustomResourceOptions) => CustomResource,
  ): Pending<CustomResource> {
    const resolved = await cluster
    const provider = providerOf(resolved)
    if (provider) return new Settled(make(childOptions(opts, parent(), provider)))
    leaveOut(about)
    return resolved.revealed().asUnknown()
  }

  private assemble(
    draft: Draft<Args>,
    object: Pending<CustomResource>,
    {
      body = {},
      metadata = dig(object, "metadata"),
    }: { body?: Record<string, unknown>; metadata?: Pending<ObjectMeta> } = {},
  ): Component {
    const type = `highstate:k8s:${TYPE_NAMES[draft.mode](this.kind.name)}`
    const component = new this.kind.Managed({
      ...draft,
      head: [type, draft.name, {}, draft.opts],
      body,
      metadata: toOutput(metadata),
      live: key => dig(object, key),
    })
    if (draft.mode !== "wrap") constructs(component, object)
    return component
  }
}
