import type { types } from "@pulumi/kubernetes"
import { core } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { Cluster, Exact, NamespacedResourceEntity } from "../native"
import { secretValue } from "../native"
import { SHARED_OUTPUTS } from "../runtime/concealment"
import { compute, settle } from "../runtime/inputs"
import type { Parts } from "../runtime/lifecycle"
import { NamespacedLifecycle, namespacedBase } from "../runtime/namespaced"
import { builtInObjects } from "../runtime/objects"
import { concealed, toOutput, toSecretOutput } from "../runtime/outputs"
import { entityOf, NamespacedResource } from "../runtime/resource"
import { warnOfLargeData } from "../runtime/size"
import type { ExistingArgs, ExternalResourceArgs, ScopedResourceArgs, WrappedResourceArgs } from "./common"

/** The arguments of `Secret.create` and `patch`. */
export type SecretArgs = ScopedResourceArgs &
  Omit<types.input.core.v1.Secret, "apiVersion" | "kind" | "metadata">

/** The arguments of `Secret.createOrPatch` and `createOrGet`. */
export type CreateOrGetSecretArgs = SecretArgs & ExistingArgs<NamespacedResourceEntity>

/** The arguments of `Secret.wrap`. */
export type WrappedSecretArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  secret: Input<core.v1.Secret>
}

/** The arguments of `Secret.get`. */
export type ExternalSecretArgs = ExternalResourceArgs

/** A Secret. Its data is a Pulumi secret wherever it goes. */
export abstract class Secret extends NamespacedResource {
  static override readonly apiVersion: string = "v1"
  static override readonly kind: string = "Secret"

  /** The values, in base64. */
  abstract readonly data: Output<Record<string, string>>
  /** The values that were given as text. The API server folds them into `data`. */
  abstract readonly stringData: Output<Record<string, string>>

  override get entity(): Output<Exact<NamespacedResourceEntity>> {
    return entityOf(this)
  }

  /** The decoded value under `key`, or `""` if there is none. */
  getValue(key: string): Output<string> {
    return toOutput(compute(this.data, data => secretValue(data, key)))
  }

  /** Creates the Secret. */
  static create(name: string, args: SecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a Secret that exists, and leaves the others alone. */
  static patch(name: string, args: SecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a Secret that exists. A missing one fails the program. */
  static get(name: string, args: ExternalSecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedSecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` Secret, or creates one if there is none. */
  static createOrPatch(name: string, args: CreateOrGetSecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Secret, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetSecretArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Secret> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the Secret of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): Secret {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<Secret> {
    return lifecycle.forAsync(entity, cluster)
  }
}

class ManagedSecret extends Secret {
  readonly data: Output<Record<string, string>>
  readonly stringData: Output<Record<string, string>>

  constructor(parts: Parts<SecretArgs>) {
    super(...namespacedBase(parts))
    this.data = concealed(parts.live<Record<string, string>>("data"))
    this.stringData = concealed(parts.live<Record<string, string>>("stringData"))
  }
}

const lifecycle = new NamespacedLifecycle<Secret, SecretArgs>({
  name: "Secret",
  wrapKey: "secret",
  reusesNamespace: true,
  Managed: ManagedSecret,
  objects: builtInObjects(core.v1, "Secret"),
  // A later `kubectl apply` would copy the data into an annotation.
  additions: () => ({ options: { additionalSecretOutputs: SHARED_OUTPUTS } }),
  confidential: ["data", "stringData"],
  body({ about, args: { data, stringData, type, immutable } }) {
    warnOfLargeData(about, stringData, data)
    return {
      data: data && toSecretOutput(settle(data)),
      stringData: stringData && toSecretOutput(settle(stringData)),
      type,
      immutable,
    }
  },
})
