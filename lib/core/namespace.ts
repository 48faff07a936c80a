import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Inputs, Output } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type {
  Cluster,
  EntityLocation,
  Exact,
  Hardening,
  HardeningSwitches,
  NamespacedResourceEntity,
  NamespaceEntity,
  ResourceEntity,
} from "../native"
import { locateEntity } from "../native"
import { constructs, onlyGroups } from "../runtime/component"
import { countAsChildren } from "../runtime/family"
import type { Source } from "../runtime/inputs"
import { compute, dig } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { withParentlessAlias } from "../runtime/options"
import type { Property } from "../runtime/outputs"
import { asInput, defineOutputs, toOutput } from "../runtime/outputs"
import { placeholderName } from "../runtime/preview"
import { settleCluster } from "../runtime/provider"
import { checkedCluster, identityOf, locate, namespaceIn, Reads } from "./adoption"
import type { Parts } from "./lifecycle"
import { Lifecycle } from "./lifecycle"
import { entityOf, Resource } from "./resource"
import { guard, labelsAsSafe } from "./safe-defaults"
import { ClusterAccessScope } from "./scope"

type Spec = types.output.core.v1.NamespaceSpec
type Status = types.output.core.v1.NamespaceStatus

type HardeningArgs = {
  /**
   * Tighter defaults for it, and for the policies and workloads that are given it. It is not an Input. Each switch
   * is off by default, and on with `safeDefaults`.
   *
   * `true` and `false` set every switch. An object sets those that it names, and an unknown key is refused. The
   * switches do not travel in an entity, and do not change the pods of a chart. They set no label: to have the
   * cluster enforce the profile, add `pod-security.kubernetes.io/enforce: restricted` to `metadata.labels`.
   */
  hardening?: Hardening
}

type ExistingNamespaceArgs = HardeningArgs & {
  /** Keeps the cluster's `safeDefaults` from hardening what the program creates in it. */
  safeDefaults?: false
}

/** The arguments of `Namespace.create` and `patch`. */
export type NamespaceArgs = HardeningArgs & {
  /** The cluster that it is in, and with it everything made in this namespace. */
  cluster: Input<Cluster>
  /** Its name. It defaults to `metadata.name`, then to the Pulumi name, which is repaired with a warning if invalid. */
  name?: Input<string>
  /** Labels, annotations and so on. */
  metadata?: Input<types.input.meta.v1.ObjectMeta>
  /** Lets its pods be privileged, by the label `pod-security.kubernetes.io/enforce`. The default is `false`. */
  privileged?: Input<boolean>
  /**
   * Denies the traffic of the namespace's pods except DNS, and turns on every switch of `hardening`. The default is
   * the cluster's `safeDefaults`, and else `false`. It is not an Input.
   *
   * - The NetworkPolicy `safe-defaults` denies all ingress, and all egress but DNS. This package's workloads and
   *   charts wait for it. A plain Pulumi resource does so with `dependsOn: [namespace]`.
   * - The namespace's Pod Security labels enforce `baseline`, which keeps pods off the host's network where no
   *   policy applies, and warn of `restricted`. A label in `metadata` wins, and `privileged` replaces both.
   * - `hardening` overrides the switches one by one.
   * - `true` is refused for a namespace that exists already and is patched or read. One that is imported, or is
   *   named `default`, `kube-*` or `openshift-*`, does not take the cluster's setting, and must give its own.
   */
  safeDefaults?: boolean
}

/** The arguments of `Namespace.createOrPatch` and `createOrGet`. */
export type CreateOrGetNamespaceArgs = NamespaceArgs & {
  /** An object whose namespace is the one to use. It wins over `existing`. */
  resource?: Input<NamespacedResourceEntity>
  /** The namespace to use. With neither, a new one is created. */
  existing?: Input<ResourceEntity>
}

/** The arguments of `Namespace.wrap`. */
export type WrappedNamespaceArgs = ExistingNamespaceArgs & {
  /** The resource to stand for. */
  namespace: Input<core.v1.Namespace>
  /** The cluster that it is in. */
  cluster: Input<Cluster>
}

/** The arguments of `Namespace.get`. */
export type ExternalNamespaceArgs = ExistingNamespaceArgs & {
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

  /**
   * The cluster as an account that may only forward ports in this namespace. Only a created one has it, unless hardened.
   * Where `safeDefaults` come from a cluster inside an Output of your own, this is an Output of `undefined`.
   */
  get portForwardCluster(): Output<Exact<Cluster>> | undefined {
    return undefined
  }

  /**
   * Creates the namespace. Unless `hardening` has `noPortForwardAccount`, it also makes a ServiceAccount, a
   * ClusterRole, a RoleBinding and a token for port forwarding in it, which are its `portForwardCluster`.
   */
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
    const { hardening, safeDefaults } = args
    if (entity && (hardening || safeDefaults !== undefined))
      return lifecycle.get(name, { ...targetOf(entity, args), ...{ hardening, safeDefaults } }, opts)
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
  readonly #portForward?: ClusterAccessScope | Promise<ClusterAccessScope | undefined>
  #portForwardCluster?: Output<Exact<Cluster>>

  constructor(parts: Parts<NamespaceArgs>) {
    const { head, cluster, metadata, live, mode, name } = parts
    super(...head, asInput(cluster), metadata, live<Spec>("spec"), live<Status>("status"))
    const hardening = guard(this, parts)
    const makeAccount = (switches: HardeningSwitches | undefined): ClusterAccessScope | undefined => {
      if (mode !== "create" || switches?.noPortForwardAccount) return undefined
      const args = { namespace: this, rules: PORT_FORWARD_RULES }
      const scope = new ClusterAccessScope(`${name}-port-forward`, args, { parent: this })
      countAsChildren(this, scope)
      return scope
    }
    this.#portForward =
      hardening instanceof Promise ? constructs(this, hardening.then(makeAccount)) : makeAccount(hardening)
    onlyGroups(this)
  }

  override get portForwardCluster(): Output<Exact<Cluster>> | undefined {
    if (!(this.#portForward instanceof Promise)) return this.#portForward?.cluster
    this.#portForwardCluster ??= toOutput(dig<Exact<Cluster>>(this.#portForward, "cluster"))
    return this.#portForwardCluster
  }
}

const lifecycle = new Lifecycle<Namespace, NamespaceArgs>(
  {
    name: "Namespace",
    construct: parts => new ManagedNamespace(parts),
    metadata: ({ privileged }, _about, draft) => ({
      privileged,
      safeDefaults: labelsAsSafe(draft),
    }),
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

function readAsync(
  entity: Source<ResourceEntity>,
  cluster: Source<Cluster>,
  naming: Naming,
): Promise<Namespace> {
  return CallSite.follow(async site => {
    const identity = await identityOf(entity)
    if (identity.known) return site.run(() => read(identity.value, cluster, naming))
    const args = { name: identity, cluster }
    return lifecycle.get(placeholderName(), args, undefined)
  })
}

/** @internal `Namespace.forResource`, of a cluster that is already being resolved. */
export function namespaceOf(entity: NamespacedResourceEntity, cluster: Source<Cluster>): Namespace {
  return read(entity, cluster, namespaceIn)
}
