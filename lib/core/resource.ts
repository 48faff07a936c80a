import type { types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Inputs, Output } from "@pulumi/pulumi"
import type { Cluster, Exact, NamespacedResourceEntity, ResourceEntity } from "../native"
import { resourceEntity } from "../native"
import { cross } from "../runtime/bridge"
import { Component } from "../runtime/component"
import type { Source } from "../runtime/inputs"
import { chain, dig, pick } from "../runtime/inputs"
import { liveMetadata } from "../runtime/live"
import type { Property } from "../runtime/outputs"
import { asInput, defineOutputs, LazyOutput, toOutput } from "../runtime/outputs"
import { settleCluster } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { forDeploymentOnly } from "../sdk"
import type { Namespace } from "./namespace"

type ObjectMeta = types.output.meta.v1.ObjectMeta

/** What the entity of every kind has, but for `$meta`. */
export interface EntityBase {
  clusterId: Output<string>
  clusterName: Output<string>
  apiVersion: string
  kind: string
  isNamespaced: boolean
  metadata: Output<ObjectMeta>
}

/** A component that stands for one Kubernetes object. Programs may extend it for kinds of their own. */
export abstract class Resource extends Component {
  /** The `apiVersion` of the kind. */
  static readonly apiVersion: string
  /** The name of the kind. */
  static readonly kind: string
  /** Whether objects of the kind live in a namespace. */
  static readonly isNamespaced: boolean = false

  /** The object's metadata, as the API server returned it. */
  declare readonly metadata: Output<ObjectMeta>

  readonly #clusterSource: Input<Cluster>
  #settledCluster?: Pending<Exact<Cluster>>
  #cluster?: Output<Exact<Cluster>>

  protected constructor(
    type: string,
    name: string,
    _args: Inputs,
    opts: ComponentResourceOptions | undefined,
    cluster: Input<Cluster>,
    metadata: Property<ObjectMeta>,
  ) {
    super(type, name, opts)
    this.#clusterSource = cluster
    defineOutputs<Resource>(this, { metadata })
  }

  /** @internal */
  get settledCluster(): Pending<Exact<Cluster>> {
    this.#settledCluster ??= settleCluster(this.#clusterSource)
    return this.#settledCluster
  }

  /** The cluster that the object is in. It holds credentials, so exporting the component leaves it out. */
  get cluster(): Output<Exact<Cluster>> {
    this.#cluster ??= toOutput(this.settledCluster)
    return this.#cluster
  }

  /** The `apiVersion` of the kind. */
  get apiVersion(): string {
    return (this.constructor as typeof Resource).apiVersion
  }

  /** The name of the kind. */
  get kind(): string {
    return (this.constructor as typeof Resource).kind
  }

  /** Whether the object lives in a namespace. */
  get isNamespaced(): boolean {
    return (this.constructor as typeof Resource).isNamespaced
  }

  /** What a subclass builds its entity on. */
  protected get entityBase(): EntityBase {
    return {
      clusterId: toOutput(dig(this.settledCluster, "id")),
      clusterName: toOutput(dig(this.settledCluster, "name")),
      apiVersion: this.apiVersion,
      kind: this.kind,
      isNamespaced: this.isNamespaced,
      metadata: this.metadata,
    }
  }
}

/** A `Resource` whose object lives in a namespace. */
export abstract class NamespacedResource extends Resource {
  static override readonly isNamespaced: boolean = true

  /** The namespace that the component was given, which supplies its cluster. */
  declare readonly namespace: Output<Namespace>

  protected constructor(
    type: string,
    name: string,
    args: Inputs,
    opts: ComponentResourceOptions | undefined,
    metadata: Property<ObjectMeta>,
    namespace: Property<Namespace>,
  ) {
    const home = namespace instanceof LazyOutput ? namespace.read() : namespace
    super(type, name, args, opts, asInput(clusterOf(home)), metadata)
    defineOutputs<NamespacedResource>(this, { namespace })
  }

  /** Describes the object to other programs. */
  abstract get entity(): Output<NamespacedResourceEntity>
}

forDeploymentOnly(NamespacedResource)

/** The cluster of a component. */
export function clusterOf(component: Source<Resource>): Pending<Exact<Cluster>> {
  return chain(component, ({ settledCluster }) => settledCluster)
}

/** The entity of a component. `more` is what its kind carries besides the metadata. */
export function entityOf<E extends ResourceEntity>(
  component: Resource,
  more?: { spec?: unknown; endpoints?: unknown; service?: unknown },
): Output<E> {
  const { kind, settledCluster } = component
  const object = {
    kind,
    cluster: pick(settledCluster, "id", "name"),
    metadata: liveMetadata(component),
    ...more,
  }
  return toOutput(cross(resourceEntity<E>, object, { about: `The entity of a ${kind}` }))
}
