// The lifecycle of a kind that lives in a namespace, with the statics that take an entity.

import type { ComponentResourceOptions } from "@pulumi/pulumi"
import { Resource as PulumiResource } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { Cluster, NamespacedResourceEntity } from "../native"
import { locateEntity } from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import type { Source } from "../runtime/inputs"
import { combine, dig, omit, peel, reshape } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { withParentlessAlias } from "../runtime/options"
import type { Outputs } from "../runtime/outputs"
import { defineOutputs, LazyOutput } from "../runtime/outputs"
import { placeholderName } from "../runtime/preview"
import { clusterFacts } from "../runtime/provider"
import type { Pending, Settled } from "../runtime/settled"
import { checkedCluster, identityOf, namespaceIn, Reads } from "./adoption"
import type { CommonArgs, Kind, Parts, Site } from "./lifecycle"
import { Lifecycle } from "./lifecycle"
import type { Namespace } from "./namespace"
import { namespaceOf } from "./namespace"
import type { NamespacedResource } from "./resource"
import { clusterOf, Resource } from "./resource"

type Options = ComponentResourceOptions | undefined
type Entity = NamespacedResourceEntity

const ENTITY = Symbol("entity")

/** The entity that a component with these arguments was made from, if any. */
export function entityBehind(args: object): Source<Entity> | undefined {
  return (args as { [ENTITY]?: Source<Entity> })[ENTITY]
}

const GIVEN_NAMESPACE = Symbol("given namespace")

/** The `namespace` that the program gave, which the patch of an entity replaces by the entity's. */
export function givenNamespace(args: { namespace?: unknown }): unknown {
  return (args as { [GIVEN_NAMESPACE]?: unknown })[GIVEN_NAMESPACE] ?? args.namespace
}

/** Whether `value` is our `Namespace`. */
export function isNamespace(value: unknown): value is Namespace {
  return value instanceof Resource && value.kind === "Namespace"
}

/** The refusal of a `namespace` argument that does not lead to a cluster. */
export function notANamespace(about: string): Error {
  return refusal(
    `${about}: namespace: expected a Namespace, from Namespace.create or Namespace.get, which supplies the cluster`,
  )
}

async function homeOf(
  { namespace, cluster }: { namespace?: unknown; cluster?: Source<Cluster> },
  about: string,
): Pending<Namespace> {
  const given = await peel(namespace)
  if (!given.known || isNamespace(given.value)) return given as Settled<Namespace>

  // Older programs give a name or a plain resource, beside a cluster.
  if (!cluster || !(typeof given.value === "string" || PulumiResource.isInstance(given.value)))
    throw notANamespace(about)
  return combine(namespaceNameOf(given), clusterFacts(cluster, "id", "name"), (name, facts) => {
    const { id: clusterId, name: clusterName } = facts
    return namespaceOf({ clusterId, clusterName, metadata: { name, namespace: name } } as Entity, cluster)
  })
}

/** The namespace in a kind's arguments, and its cluster. */
export function namespacedSite(args: object, about: string): Required<Site> {
  const namespace = homeOf(args, about)
  return { namespace, cluster: clusterOf(namespace) }
}

/** The arguments of `NamespacedResource`'s constructor. */
export function namespacedBase({ head, metadata, namespace }: Parts<unknown, unknown>) {
  return [...head, metadata, new LazyOutput(() => namespace as Pending<Namespace>)] as const
}

/** An instance of a kind whose class only declares its `outputs`. */
export function instantiate<Component extends NamespacedResource>(
  Class: { prototype: Component },
  parts: Parts<unknown, unknown>,
  outputs: Outputs<Component>,
): Component {
  const component: Component = Reflect.construct(
    Class as unknown as new (
      ...base: unknown[]
    ) => Component,
    namespacedBase(parts),
  )
  defineOutputs(component, outputs)
  return component
}

/** Every static of a namespaced kind. */
export class NamespacedLifecycle<
  Component extends NamespacedResource,
  Args extends CommonArgs,
  Implied = undefined,
> extends Lifecycle<Component, Args, Implied> {
  private readonly reads = new Reads<Component>()

  constructor(kind: Kind<Component, Args, Implied>) {
    super(kind, namespacedSite)
  }

  for(entity: Entity, cluster: Source<Cluster>, whole: Source<Entity> = entity): Component {
    const at = locateEntity(entity)
    const key = `${at.clusterName}.${namespaceIn(at)}.${at.name}.${at.clusterId}`
    return this.reads.get(key, entity, cluster, name => {
      const args = { name: at.name, namespace: namespaceOf(entity, cluster), [ENTITY]: whole }
      return this.get(name, args, undefined)
    })
  }

  forAsync(entity: Source<Entity>, cluster: Source<Cluster>): Promise<Component> {
    return CallSite.follow(async site => {
      const identity = await identityOf(entity)
      if (identity.known) return site.run(() => this.for(identity.value, cluster, entity))
      const args = { name: identity, namespace: identity }
      return this.get(placeholderName(), args, undefined)
    })
  }

  async createOrGet(
    name: string,
    args: Args & { existing?: Source<Entity> },
    opts: Options,
  ): Promise<Component> {
    if (!args?.existing) return this.create(name, args, opts)
    return this.forAsync(args.existing, namespacedSite(args, this.about(name)).cluster)
  }

  createOrPatch(name: string, args: Args & { existing?: Source<Entity> }, opts: Options): Component {
    const existing = args?.existing
    return existing
      ? this.patchEntity(name, args, existing, withParentlessAlias(opts))
      : this.create(name, args, opts)
  }

  /** Patches the object that an entity names. Of `args.namespace`, only the cluster and the hardening count. */
  patchEntity(name: string, args: Args, existing: Source<Entity>, opts: Options): Component {
    const target = {
      [ENTITY]: existing,
      [GIVEN_NAMESPACE]: (args as { namespace?: unknown }).namespace,
      name: dig(
        cross(locateEntity, identityOf(existing), { about: `${this.about(name)}: existing` }),
        "name",
      ),
      namespace: this.namespaceToPatchIn(existing, namespacedSite(args, this.about(name))),
      // It would win over the entity's, and a namesake would be patched.
      metadata: reshape(args.metadata as object, metadata => omit(metadata, ["namespace"])),
    }
    return this.patch(name, { ...args, ...target }, opts)
  }

  private async namespaceToPatchIn(existing: Source<Entity>, given: Required<Site>): Pending<Namespace> {
    const [entity, cluster] = await Promise.all([
      identityOf(existing),
      checkedCluster(existing, given.cluster),
    ])
    if (entity.known && this.row.reusesNamespace) {
      const name = await namespaceNameOf(given.namespace)
      if (!name.known || name.value === namespaceIn(locateEntity(entity.value))) return given.namespace
    }
    return entity.map(known => namespaceOf(known, cluster))
  }
}
