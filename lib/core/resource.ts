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

/**
 * A component that stands for one Kubernetes object. Programs may extend it for kinds of their own.
 *
 * **Renames.** With an alias, an object keeps its name in the cluster, and a workload keeps its labels and the
 * names of its containers. The object records that, so the alias can go after one update:
 *
 * - The label `highstate.io/renamed-to` is a digest of the present Pulumi name.
 * - The annotation `highstate.io/renamed-by` names the project and the stack. It follows `pulumi stack rename`.
 * - On a workload, the annotation `highstate.io/first-name` is the name that its labels follow.
 *
 * A stack with such objects notes that in a component of the type `highstate:k8s:KeptNames`, and its update is
 * refused while the cluster cannot be read. So is a new resource whose default name a renamed object still has.
 * The labels of a workload kind of your own follow its new name. A workload that you take over with `import` or an
 * alias keeps its selector if you give that as `selector`.
 *
 * **Replacements.** A warning names the field before one of these replaces a workload:
 *
 * - Deployment and DaemonSet: `selector`.
 * - StatefulSet: `selector`, `serviceName`, `volumeClaimTemplates`, `podManagementPolicy` and `revisionHistoryLimit`.
 * - Job: `selector`, `template`, `completions` and `parallelism`.
 *
 * **Options.** The provider is always the cluster's. Pulumi hands `transformations`, `transforms` and `aliases` down
 * to the children, but an alias with a `kubernetes:` type goes to the main object. So do `hooks`, except on a
 * `Chart`, a scope, `get` and `wrap`, where they stay on the component.
 *
 * A workload's Service, routes and certificates, a scope's objects, a Cilium policy and a command stand beside their
 * component in Pulumi's tree, under your own nearest component or else the stack. `protect`, `retainOnDelete`,
 * `deletedWith` and `--target-dependents` reach them. To hold several environments with the same names in one
 * program, put each under a component of its own type: a URN holds the types of its parents and not their names.
 *
 * `dependsOn: [component]` waits for all of those objects too, except for the routes of a workload or a chart. To
 * wait for those, depend on its `routes`. `dependsOn: [namespace]` does not wait for the components that have the
 * Namespace as their `parent`.
 *
 * **Previews.** For a new object, `metadata`, `spec` and `status` are the provider's answer, so a uid or a cluster IP
 * in them may be absent or made up. Its `entity` is unknown, and so is one annotation of a workload that mounts it.
 * The objects in a new scope's `cluster` are left out until its account exists, and a function that must return a
 * component then names it `[unknown 1]`. A patch of a container that is not its pod's first shows an update in every
 * preview, because of how the provider compares lists.
 *
 * **Secrets.** A secret cluster does not make manifests secret. They hold only its id, name, addresses, quirks and
 * policy settings, which are written in the clear. For `get` and `patch`, the object's `metadata`, `spec` and data
 * are encrypted in the state, and a workload's `spec` and `entity` are Pulumi secrets. So is a `metadata` into whose
 * annotations a tool such as kapp has copied the object. In a program with transformations or transforms, which may
 * add secrets, so are those outputs of any object that it patches.
 *
 * **Entities.** `for` reads an entity's object once for each program. An entity of another cluster is refused.
 *
 * **Compared with `@highstate/k8s`.** `createOrPatch` and a repeated `for` refuse an entity of another cluster.
 * The patch of `createOrPatch` gets your resource options, and no `spec.existing`.
 */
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
