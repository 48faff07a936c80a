import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Inputs, Output } from "@pulumi/pulumi"
import type {
  Cluster,
  EntityLocation,
  Exact,
  Hardening,
  NamespacedResourceEntity,
  NamespaceEntity,
  ResourceEntity,
} from "../native"
import { locateEntity } from "../native"
import { onlyGroups } from "../runtime/component"
import { handDown, switchesOf } from "../runtime/hardening"
import type { Source } from "../runtime/inputs"
import { compute } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { withParentlessAlias } from "../runtime/options"
import type { Property } from "../runtime/outputs"
import { asInput, defineOutputs } from "../runtime/outputs"
import { placeholderName } from "../runtime/preview"
import { settleCluster } from "../runtime/provider"
import { checkedCluster, identityOf, locate, namespaceIn, Reads } from "./adoption"
import type { Parts } from "./lifecycle"
import { Lifecycle } from "./lifecycle"
import { entityOf, Resource } from "./resource"
import { ClusterAccessScope } from "./scope"

type Spec = types.output.core.v1.NamespaceSpec
type Status = types.output.core.v1.NamespaceStatus

type HardeningArgs = {
  /** Tighter defaults for it, and for the policies and workloads that are given it. It is not an Input. */
  hardening?: Hardening
}

/** The arguments of `Namespace.create` and `patch`. */
export type NamespaceArgs = HardeningArgs & {
  /** The cluster that it is in, and with it everything made in this namespace. */
  cluster: Input<Cluster>
  /** Its name. It defaults to `metadata.name`, then to the Pulumi name. */
  name?: Input<string>
  /** Labels, annotations and so on. */
  metadata?: Input<types.input.meta.v1.ObjectMeta>
  /** Lets its pods be privileged, by the label `pod-security.kubernetes.io/enforce`. */
  privileged?: Input<boolean>
}

/** The arguments of `Namespace.createOrPatch` and `createOrGet`. */
export type CreateOrGetNamespaceArgs = NamespaceArgs & {
  /** An object whose namespace is the one to use. It wins over `existing`. */
  resource?: Input<NamespacedResourceEntity>
  /** The namespace to use. With neither, a new one is created. */
  existing?: Input<ResourceEntity>
}

/** The arguments of `Namespace.wrap`. */
export type WrappedNamespaceArgs = HardeningArgs & {
  /** The resource to stand for. */
  namespace: Input<core.v1.Namespace>
  /** The cluster that it is in. */
  cluster: Input<Cluster>
}

/** The arguments of `Namespace.get`. */
export type ExternalNamespaceArgs = HardeningArgs & {
  /** The name of the namespace to read. */
  name: Input<string>
  /** The cluster to read it from. */
  cluster: Input<Cluster>
}

const PORT_FORWARD_RULES = [
  { apiGroups: [""], resources: ["services"], verbs: ["get"] },
  { apiGroups: [""], resources: ["pods"], verbs: ["get", "list"] },
  { apiGroups: [""], resources: ["pods/portforward"], verbs: ["create"] },
]

/** A Namespace. Every other kind takes one, and gets its cluster and provider from it. */
export abstract class Namespace extends Resource {
  static override readonly apiVersion: string = rowOf("Namespace").apiVersion
  static override readonly kind: string = "Namespace"

  /** The spec, with the API server's defaults. */
  declare readonly spec: Output<Spec>
  /** The status that the API server reported. */
  declare readonly status: Output<Status>

  constructor(
    type: string,
    name: string,
    args: Inputs,
    opts: ComponentResourceOptions | undefined,
    cluster: Input<Cluster>,
    metadata: Property<types.output.meta.v1.ObjectMeta>,
    spec: Property<Spec>,
    status: Property<Status>,
  ) {
    super(type, name, args, opts, cluster, metadata)
    defineOutputs<Namespace>(this, { spec, status })
  }

  /** Describes the namespace to other programs. */
  get entity(): Output<Exact<NamespaceEntity>> {
    return entityOf(this)
  }

  /** The cluster as an account that may only forward ports in this namespace. Only a created one has it, unless hardened. */
  get portForwardCluster(): Output<Exact<Cluster>> | undefined {
    return undefined
  }

  /** Creates the namespace, and in it an account for port forwarding, unless `hardening` says otherwise. */
  static create(name: string, args: NamespaceArgs, opts?: ComponentResourceOptions): Namespace {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given metadata on a namespace that exists, and leaves the rest alone. */
  static patch(name: string, args: NamespaceArgs, opts?: ComponentResourceOptions): Namespace {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a namespace that exists. A missing one fails the program. */
  static get(name: string, args: ExternalNamespaceArgs, opts?: ComponentResourceOptions): Namespace {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedNamespaceArgs, opts?: ComponentResourceOptions): Namespace {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the namespace of `resource` or the `existing` one, or creates one if there is neither. */
  static createOrPatch(
    name: string,
    args: CreateOrGetNamespaceArgs,
    opts?: ComponentResourceOptions,
  ): Namespace {
    const entity = args.resource || args.existing
    if (!entity) return Namespace.create(name, args, opts)
    return Namespace.patch(name, { ...args, ...targetOf(entity, args) }, withParentlessAlias(opts))
  }

  /** Reads the namespace of `resource` or the `existing` one, or creates one if there is neither. */
  static async createOrGet(
    name: string,
    args: CreateOrGetNamespaceArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Namespace> {
    const entity = args.resource || args.existing
    // The read that `for` gives is shared, and hardening it would reach others' workloads.
    if (entity && args.hardening)
      return Namespace.get(name, { ...targetOf(entity, args), hardening: args.hardening }, opts)
    if (args.resource) return Namespace.forResourceAsync(args.resource, args.cluster)
    return args.existing
      ? Namespace.forAsync(args.existing, args.cluster)
      : Namespace.create(name, args, opts)
  }

  /** Reads the namespace of an entity, once for each program. */
  static for(entity: ResourceEntity, cluster: Input<Cluster>): Namespace {
    return read(entity, cluster, ownName)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<ResourceEntity>, cluster: Input<Cluster>): Promise<Namespace> {
    return readAsync(entity, cluster, ownName)
  }

  /** `for`, of the namespace that an object is in. */
  static forResource(resource: NamespacedResourceEntity, cluster: Input<Cluster>): Namespace {
    return read(resource, cluster, namespaceIn)
  }

  /** `forResource`, once the entity has resolved. */
  static forResourceAsync(
    resource: Input<NamespacedResourceEntity>,
    cluster: Input<Cluster>,
  ): Promise<Namespace> {
    return readAsync(resource, cluster, namespaceIn)
  }
}

class ManagedNamespace extends Namespace {
  readonly #portForward?: ClusterAccessScope

  constructor({ head, cluster, metadata, live, mode, name, about, args }: Parts<NamespaceArgs>) {
    super(...head, asInput(cluster), metadata, live<Spec>("spec"), live<Status>("status"))
    const hardening = switchesOf(about, args)
    if (hardening) handDown(this, hardening)
    if (mode === "create" && !hardening?.noPortForwardAccount) {
      const scope = { namespace: this, rules: PORT_FORWARD_RULES }
      this.#portForward = new ClusterAccessScope(`${name}-port-forward`, scope, { parent: this })
    }
    // After its own account, which does count.
    onlyGroups(this)
  }

  override get portForwardCluster(): Output<Exact<Cluster>> | undefined {
    return this.#portForward?.cluster
  }
}

const lifecycle = new Lifecycle<Namespace, NamespaceArgs>(
  {
    name: "Namespace",
    construct: parts => new ManagedNamespace(parts),
    metadata: ({ privileged }) => ({ privileged }),
    body: () => ({}),
  },
  args => ({ cluster: settleCluster((args as NamespaceArgs).cluster) }),
)

const reads = new Reads<Namespace>()

type Naming = (location: EntityLocation) => string

function ownName({ name }: EntityLocation): string {
  return name
}

/** The namespace of the `resource` or the `existing` entity. */
function targetOf(entity: Input<ResourceEntity>, args: CreateOrGetNamespaceArgs): ExternalNamespaceArgs {
  return {
    name: asInput(compute(locate(entity), args.resource ? namespaceIn : ownName)),
    cluster: asInput(checkedCluster(entity, args.cluster)),
  }
}

function read(entity: ResourceEntity, cluster: Source<Cluster>, naming: Naming): Namespace {
  const location = locateEntity(entity)
  const name = naming(location)
  return reads.get(`${location.clusterName}.${name}.${location.clusterId}`, entity, cluster, key => {
    const args = { name, cluster: checkedCluster(entity, cluster) }
    return lifecycle.get(key, args, undefined)
  })
}

async function readAsync(
  entity: Source<ResourceEntity>,
  cluster: Source<Cluster>,
  naming: Naming,
): Promise<Namespace> {
  const identity = await identityOf(entity)
  if (identity.known) return read(identity.value, cluster, naming)
  const args = { name: identity, cluster }
  return lifecycle.get(placeholderName(), args, undefined)
}

/** @internal `Namespace.forResource`, of a cluster that is already being resolved. */
export function namespaceOf(entity: NamespacedResourceEntity, cluster: Source<Cluster>): Namespace {
  return read(entity, cluster, namespaceIn)
}
