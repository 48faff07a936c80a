// Components for objects that another program made, and describes by an entity.
import { Output } from "@pulumi/pulumi"
import type { Cluster, EntityLocation, Exact, ResourceEntity } from "../native"
import { checkEntityCluster, locateEntity } from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import type { Source } from "../runtime/inputs"
import { pick, reshape, settle } from "../runtime/inputs"
import { settleCluster } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"

/** An entity's cluster and names. They are no secret even where the entity holds one: they go into URNs. */
export async function identityOf<E extends ResourceEntity>(entity: Source<E>): Pending<E> {
  const cut = reshape(
    entity as Source<E & { type?: string }>,
    ({ clusterId, clusterName, kind, type, metadata }) => ({
      clusterId,
      clusterName,
      kind,
      type,
      metadata: pick(metadata, "name", "namespace"),
    }),
  )
  return (await settle(cut)).revealed() as Settled<E>
}

/** Where the object of an entity is. */
export function locate(entity: Source<ResourceEntity>): Pending<EntityLocation> {
  return cross(locateEntity, identityOf(entity))
}

/** The namespace that an entity's object is in. */
export function namespaceIn({ name, namespace }: EntityLocation): string {
  if (namespace) return namespace
  throw refusal(`entity.metadata.namespace: expected the namespace of ${JSON.stringify(name)}`)
}

/** `cluster`, which fails unless the entity belongs to it. */
export async function checkedCluster(
  entity: Source<ResourceEntity>,
  cluster: Source<Cluster>,
): Pending<Exact<Cluster>> {
  const [identity, resolved] = await Promise.all([identityOf(entity), settleCluster(cluster)])
  const id = resolved.member<string>("id")
  if (identity.known && id.known) checkEntityCluster(identity.value, id.value)
  return resolved
}

/** The cache behind one kind's `for`. Its keys are also the Pulumi names of the reads. */
export class Reads<Component> {
  private readonly entries = perRun(() => new Map<string, { component: Component; connectionId?: string }>())

  /** The component under `key`, or under a key of its own if `cluster` is another connection. */
  get(
    key: string,
    entity: ResourceEntity,
    cluster: Source<Cluster>,
    read: (name: string) => Component,
  ): Component {
    const isPlain = !(cluster instanceof Promise || cluster instanceof Settled || Output.isInstance(cluster))
    const plain = isPlain ? (cluster as Partial<Cluster> | undefined) : undefined
    if (typeof plain?.id === "string") checkEntityCluster(entity, plain.id)
    const connectionId = [plain?.connectionId ?? plain?.id].find(id => typeof id === "string")

    const first = this.entries().get(key)
    const isOther = connectionId && first?.connectionId && first.connectionId !== connectionId
    const name = isOther ? `${key}.${connectionId}` : key
    const cached = this.entries().get(name)
    if (cached) {
      // Nothing waits for this: a mismatch fails the program as an unhandled rejection.
      if (!isPlain) void checkedCluster(entity, cluster)
      return cached.component
    }
    const component = read(name)
    this.entries().set(name, { component, connectionId })
    return component
  }
}
