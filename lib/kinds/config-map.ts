import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type {
  ExistingArgs,
  ExternalResourceArgs,
  ScopedResourceArgs,
  WrappedResourceArgs,
} from "../core/common"
import type { DataFileArgs } from "../core/data-files"
import { withFiles } from "../core/data-files"
import { withKnownKeys } from "../core/data-keys"
import { warnOfLargeData } from "../core/data-size"
import type { Additions, Survey } from "../core/lifecycle"
import { instantiate, NamespacedLifecycle } from "../core/namespaced"
import { entityOf, NamespacedResource } from "../core/resource"
import type { Cluster, Exact, NamespacedResourceEntity } from "../native"
import { rowOf } from "../runtime/kinds"

/** The arguments of `ConfigMap.create` and `patch`. */
export type ConfigMapArgs = ScopedResourceArgs &
  DataFileArgs &
  Omit<types.input.core.v1.ConfigMap, "apiVersion" | "kind" | "metadata">

/** The arguments of `ConfigMap.createOrPatch` and `createOrGet`. */
export type CreateOrGetConfigMapArgs = ConfigMapArgs & ExistingArgs<NamespacedResourceEntity>

/** The arguments of `ConfigMap.wrap`. */
export type WrappedConfigMapArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  configMap: Input<core.v1.ConfigMap>
}

/** The arguments of `ConfigMap.get`. */
export type ExternalConfigMapArgs = ExternalResourceArgs

/** @internal In the arguments of a ConfigMap that another of our components makes. */
export const ADDITIONS = Symbol("additions")
type Extended = { [ADDITIONS]?(survey: Survey): Promise<Additions> }

/** A ConfigMap. */
export abstract class ConfigMap extends NamespacedResource {
  static override readonly apiVersion: string = rowOf("ConfigMap").apiVersion
  static override readonly kind: string = "ConfigMap"

  /** The values. */
  abstract readonly data: Output<Record<string, string>>

  override get entity(): Output<Exact<NamespacedResourceEntity>> {
    return entityOf(this)
  }

  /** Creates the ConfigMap. */
  static create(name: string, args: ConfigMapArgs, opts?: ComponentResourceOptions): ConfigMap {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a ConfigMap that exists, and leaves the others alone. */
  static patch(name: string, args: ConfigMapArgs, opts?: ComponentResourceOptions): ConfigMap {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a ConfigMap that exists. A missing one fails the program. */
  static get(name: string, args: ExternalConfigMapArgs, opts?: ComponentResourceOptions): ConfigMap {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedConfigMapArgs, opts?: ComponentResourceOptions): ConfigMap {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` ConfigMap, or creates one if there is none. */
  static createOrPatch(
    name: string,
    args: CreateOrGetConfigMapArgs,
    opts?: ComponentResourceOptions,
  ): ConfigMap {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` ConfigMap, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetConfigMapArgs,
    opts?: ComponentResourceOptions,
  ): Promise<ConfigMap> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the ConfigMap of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): ConfigMap {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<ConfigMap> {
    return lifecycle.forAsync(entity, cluster)
  }
}

const lifecycle = new NamespacedLifecycle<ConfigMap, ConfigMapArgs>({
  name: "ConfigMap",
  construct: parts =>
    withKnownKeys(instantiate<ConfigMap>(ConfigMap, parts, { data: parts.live("data") }), parts),
  additions: ({ args }, survey) => (args as Extended)[ADDITIONS]?.(survey) ?? {},
  body({ about, args }) {
    const { data, binaryData, immutable } = args
    const all = withFiles(about, args, { isSecret: false, text: data, encoded: binaryData })
    if (all) return { data: all("text"), binaryData: all("encoded"), immutable }
    warnOfLargeData(about, data, binaryData)
    return { data, binaryData, immutable }
  },
})
