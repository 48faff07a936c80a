// Arguments and helpers that all kinds share.
import type { core, types } from "@pulumi/kubernetes"
import type { Input, Output } from "@pulumi/pulumi"
import type { Cluster, Exact, ResourceEntity } from "../native"
import { objectMetadata } from "../native"
import { cross } from "../runtime/bridge"
import { namespaceNameOf } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import { checkedCluster } from "./adoption"
import type { Namespace } from "./namespace"

/** A list whose items may be Inputs too. */
export type InputArray<T> = Input<Input<T>[]>

type InputOf<T> = T extends (infer Item)[] ? Input<InputOf<Item>>[] : T extends object ? DeepInput<T> : T

/** `T` with an Input allowed at every level. */
export type DeepInput<T> = { [Key in keyof T]: Input<InputOf<Exclude<T[Key], undefined>>> }

/** One condition in the status of a custom resource. */
export type Condition = {
  type: string
  status: string
  reason?: string
  message?: string
  lastTransitionTime?: string
  observedGeneration?: number
}

/** The arguments of every namespaced kind. */
export type ScopedResourceArgs = {
  /**
   * The object's name. It defaults to `metadata.name`, then to the Pulumi name. Objects are never auto-named.
   *
   * A Pulumi name that Kubernetes refuses for the kind, such as `webApp`, is repaired: it is put into lower case,
   * gets dashes for other characters, is cut to fit, and ends in a digest. For a Service a warning gives the result.
   * A name that you give is never changed. If Kubernetes would refuse it, you get a warning. So does a name that
   * works only in some cases: a Service's that starts with a digit, a Job's of over 63 characters, and a
   * StatefulSet's of over 52.
   */
  name?: Input<string>
  /** Where the object lives. It also supplies the cluster and the provider. */
  namespace: Input<Namespace>
  /** Labels, annotations and so on. */
  metadata?: Input<types.input.meta.v1.ObjectMeta>
}

/** The arguments of every namespaced kind's `get`. */
export type ExternalResourceArgs = {
  /** The name of the object to read. */
  name: Input<string>
  /** The namespace to read it from. */
  namespace: Input<Namespace>
}

/** What every namespaced kind's `wrap` takes besides the resource. */
export type WrappedResourceArgs = {
  /** The namespace that the object is in. */
  namespace: Input<Namespace>
}

/** What `createOrPatch` and `createOrGet` take besides a kind's own arguments. */
export type ExistingArgs<Entity> = {
  /** The object to use. Without one, a new object is created. Any Output counts as given. */
  existing: Input<Entity> | undefined
}

/** A namespace as a name, as our component, or as a plain Pulumi resource. */
export type NamespaceLike = core.v1.Namespace | Namespace | string

/** A label selector, or labels that must all match. */
export type SelectorLike = types.input.meta.v1.LabelSelector | Record<string, Input<string>>

/** The arguments that never go into a `spec`. */
export const commonExtraArgs = ["name", "namespace", "metadata"] as const

/** The metadata that a kind would give its object. It adds no label and no annotation. */
export function mapMetadata(
  args: Partial<ScopedResourceArgs>,
  fallbackName?: string,
): Output<types.input.meta.v1.ObjectMeta> {
  const { name, metadata } = args
  return toOutput(
    cross(objectMetadata, { name, metadata, namespace: namespaceNameOf(args.namespace), fallbackName }),
  )
}

/** The name of a namespace. */
export function getNamespaceName(namespace: NamespaceLike): Output<string> {
  return toOutput(namespaceNameOf(namespace))
}

/** A label selector as it is, and labels as its `matchLabels`. Inputs inside stay unresolved. */
export function mapSelectorLikeToSelector(selector: SelectorLike): types.input.meta.v1.LabelSelector {
  const isSelector = "matchLabels" in selector || "matchExpressions" in selector
  return isSelector ? selector : { matchLabels: selector as Record<string, Input<string>> }
}

/** A selector of the one namespace with this name. */
export function mapNamespaceNameToSelector(name: Input<string>): types.input.meta.v1.LabelSelector {
  return { matchLabels: { "kubernetes.io/metadata.name": name } }
}

/** The cluster, as an Output that fails unless the entity belongs to it. */
export function validateCluster(
  entity: Input<ResourceEntity>,
  cluster: Input<Cluster>,
): Input<Exact<Cluster>> {
  return toOutput(checkedCluster(entity, cluster))
}
