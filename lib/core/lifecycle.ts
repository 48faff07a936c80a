// Create, patch, get and wrap, once for all kinds.

import type { types } from "@pulumi/kubernetes"
import type {
  ComponentResource,
  ComponentResourceOptions,
  CustomResource,
  CustomResourceOptions,
  Inputs,
} from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { Cluster, KindRow, MetadataRequest, ObjectMarks } from "../native"
import { objectMetadata } from "../native"
import { cross } from "../runtime/bridge"
import { constructs, mayBeTransformed } from "../runtime/component"
import { isPatched, notePatch, SHARED_OUTPUTS, unconcealed } from "../runtime/concealment"
import { Dependencies } from "../runtime/dependencies"
import { refusal } from "../runtime/errors"
import { argumentsOf, chain, combine, dig, omit, pick } from "../runtime/inputs"
import { registerObject, rowOf } from "../runtime/kinds"
import { namespaceNameOf, onceCreated, setOrigin } from "../runtime/live"
import type { Naming } from "../runtime/naming"
import { DEFAULT_NAMING, metadataOf, namedBy, namingOf } from "../runtime/naming"
import { mainOptions, merged, withoutHooks } from "../runtime/options"
import { LazyOutput, toOutput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import type { Target } from "../runtime/provider"
import { targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { forDeploymentOnly, isRealEngine } from "../sdk"
import type { Namespace } from "./namespace"
import type { Resource } from "./resource"

type Options = ComponentResourceOptions | undefined
type ObjectMeta = types.output.meta.v1.ObjectMeta

/** How a component relates to its object. */
type Mode = "create" | "patch" | "get" | "wrap"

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
  /** What the cluster says of the object. Only a write under the real engine asks. */
  survey?: Promise<Survey>
}

/** What is found out before an object is written. */
export interface Survey extends Naming {
  target?: Target
}

/** What a kind adds to its object, once it has looked at the cluster. */
export interface Additions {
  marks?: ObjectMarks[]
  options?: CustomResourceOptions
}

/** What a kind's component is constructed from. */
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
  metadata: LazyOutput<ObjectMeta>
  /** An output of the object. */
  live<T>(key: string): LazyOutput<T>
  /** Such an output, though it be confidential, as secret as it is without what others wrote. */
  open<T>(key: string): Pending<T>
}

/** What a kind has on this side, besides its row in the table of kinds. */
export interface Kind<Component, Args, Implied = undefined> {
  name: string
  /** Constructs the component that the statics return. */
  construct(parts: Parts<Args, Implied>): Component
  /** Its outputs that are secret whenever someone else may have written them. */
  confidential?: string[]
  /** Starts on the other resources that the arguments ask for. */
  implied?(draft: Draft<Args>): Implied
  /** What the object is given besides its metadata. Values are Inputs. */
  body(
    draft: Draft<Args> & { args: Args },
    implied: Implied,
    dependencies: Dependencies,
  ): Record<string, unknown>
  /** Runs under the real engine, for an object that is created. */
  additions?(draft: Draft<Args>, survey: Survey, implied: Implied): Promise<Additions> | Additions
  /** Arguments that the kind's rule for metadata reads. */
  metadata?(args: Args, about: string, draft: Draft<Args>): { [Key in keyof MetadataRequest]?: unknown }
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
  /** What the object was given, its metadata included. */
  inputs?: Record<string, unknown>
  /** The options that we add to the program's. */
  added?: CustomResourceOptions | Promise<CustomResourceOptions>
  /** What a preview may fall back on. */
  sent?: object
}

/** The four modes of one kind. */
export class Lifecycle<Component extends Resource, Args extends CommonArgs, Implied = undefined> {
  protected readonly row: KindRow

  constructor(
    private readonly kind: Kind<Component, Args, Implied>,
    private readonly siteOf: (args: object, about: string) => Site,
  ) {
    this.row = rowOf(kind.name)
  }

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
    const wrapKey = this.row.key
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

  private assemble(...[mode, name, given, opts, make]: Parameters<typeof this.build>): Component {
    return CallSite.here(opts?.parent).run(() => this.build(mode, name, given, opts, make))
  }

  private build(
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
    const isWritten = mode === "create" || mode === "patch"
    if (isWritten && isRealEngine()) draft.survey = this.survey(draft)
    const implied = this.kind.implied?.(draft) as Implied
    const making = make(draft, implied)
    const { object, body = {}, metadata, sent } = making
    const live = <T>(key: string): Pending<T> =>
      this.kind.confidential?.includes(key) ? dig(object, key) : this.open(draft, making, key)

    const component = this.kind.construct({
      ...draft,
      head: [
        `highstate:k8s:${TYPE_NAMES[mode](this.kind.name)}`,
        name,
        {},
        isWritten ? withoutHooks(opts) : opts,
      ],
      implied,
      object,
      body,
      metadata: new LazyOutput(() => metadata ?? live("metadata")),
      open: key => this.open(draft, making, key),
      live: key => new LazyOutput(() => live(key)),
    })
    forDeploymentOnly(component.constructor)
    setOrigin(component, { object, sent })
    if (mode !== "wrap") constructs(component, object)
    return component
  }

  /** An output of the object, less the secrecy that only our own `additionalSecretOutputs` gave it. */
  private async open<T>({ mode, opts, self }: Draft<Args>, making: Making, key: string): Pending<T> {
    const live = await dig<T>(making.object, key)
    const conceals = (options?: CustomResourceOptions) => options?.additionalSecretOutputs?.includes(key)
    if (!live.secret || conceals(opts) || !conceals(await making.added)) return live
    // What a transformation adds may be a secret, but for a Secret's metadata, which takes none.
    const mayHaveMore =
      mode !== "get" && this.kind.name !== "Secret" && (await mayBeTransformed(await self()))
    return mayHaveMore ? live : unconcealed(live, key, making.inputs?.[key])
  }

  private async survey({
    name: draftName,
    mode,
    about,
    args,
    cluster,
    namespace,
    self,
  }: Draft<Args>): Promise<Survey> {
    const [resolved, component] = await Promise.all([cluster, self()])
    const target = await targetOf(resolved)
    const { apiVersion, kind } = component as Resource
    const { name, metadata } = args
    const subject = {
      about,
      component,
      apiVersion,
      kind,
      name,
      metadata,
      namespace: namespaceNameOf(namespace),
      mayBeRepaired: true,
    }
    if (mode === "create") return { ...(await namingOf(target, subject)), target }
    // A patch's name is that of another's object.
    const { at, given } = await namingOf(target, { ...subject, fallbackName: draftName })
    return { ...DEFAULT_NAMING, at, given, target }
  }

  private async additions(draft: Draft<Args>, implied: Implied): Promise<Naming & Additions> {
    const survey = await (draft.survey as Promise<Survey>)
    const own = await this.kind.additions?.(draft, survey, implied)
    const known = survey.given ?? survey.kept
    const names = known === undefined ? [draft.name, ...(survey.defaults ?? [])] : [known]
    const isShared = names.some(name => isPatched(this.kind.name, name))
    const options = {
      ignoreChanges: survey.ignoreChanges,
      additionalSecretOutputs: isShared ? SHARED_OUTPUTS : undefined,
    }
    return {
      ...survey,
      marks: [...survey.marks, ...(own?.marks ?? [])],
      options: merged(options, own?.options),
    }
  }

  private write(mode: "create" | "patch", draft: Draft<Args>, implied: Implied): Making {
    const { kind } = this
    const { name } = draft
    const args = draft.args as Args
    if (mode === "patch") notePatch(kind.name, args.name ?? (args.metadata ? undefined : name))
    const additions = mode === "create" && draft.survey ? this.additions(draft, implied) : undefined
    const identity = {
      kind: kind.name,
      name: args.name,
      namespace: namespaceNameOf(draft.namespace),
      ...namedBy(additions ?? DEFAULT_NAMING, name),
    }
    const metadata = metadataOf(
      { ...identity, metadata: args.metadata, ...kind.metadata?.(args, draft.about, draft) },
      draft.about,
    )
    // One unknown or secret label must not hide the name from all that refers to this object.
    const names = metadata.then(whole =>
      whole.known && !whole.secret
        ? whole
        : cross(objectMetadata, { ...identity, metadata: pick(args.metadata, "name", "namespace") }, draft),
    )
    const dependencies = new Dependencies()
    const body = kind.body({ ...draft, args }, implied, dependencies)
    const inputs = dependencies.loosen({ metadata, ...body })
    const own = {
      ...dependencies.options(),
      additionalSecretOutputs: mode === "patch" ? SHARED_OUTPUTS : undefined,
    }
    const more = additions?.then(({ options }) => merged(own, options)) ?? own
    const object = register(draft, more, options =>
      registerObject(this.row, mode === "patch" ? "Patch" : "", name, inputs, options),
    )
    return { object, body, inputs, added: more, sent: { ...body, metadata: names } }
  }

  private read(draft: Draft<Args>): Making {
    const { name, args, about } = draft
    // Nothing can be read from a namespace that is yet to be created.
    const namespace = draft.namespace && chain(draft.namespace, it => onceCreated(it, "metadata", "name"))
    const id = combine(namespace, args.name as unknown, (namespace, name) => {
      if (typeof name !== "string" || !name) throw refusal(`${about}: name: expected the object's name`)
      return namespace ? `${namespace}/${name}` : name
    })
    const added = { additionalSecretOutputs: SHARED_OUTPUTS }
    const object = register(draft, added, options =>
      registerObject(this.row, "", name, {}, { ...options, id: toOutput(id) }),
    )
    const metadata = this.open<ObjectMeta>(draft, { object, added }, "metadata").then(async live => {
      if (live.value) return live
      throw refusal(`${about}: the read of ${(await id).value} came back without metadata`)
    })
    return {
      object,
      added,
      metadata,
      sent: { metadata: { name: args.name, namespace: namespaceNameOf(draft.namespace) } },
    }
  }
}

/** The child is registered as soon as its provider and its options are known. All else about it is an Output. */
async function register(
  { cluster, about, opts, self }: Draft<unknown>,
  more: CustomResourceOptions | Promise<CustomResourceOptions>,
  make: (options: CustomResourceOptions) => CustomResource,
): Pending<CustomResource> {
  const [resolved, parent, own] = await Promise.all([cluster, self(), more])
  const target = await targetOf(resolved)
  if (target) return new Settled(make(mainOptions(opts, parent, merged(target.options, own))))
  leaveOut(about)
  return resolved.revealed().asUnknown()
}
