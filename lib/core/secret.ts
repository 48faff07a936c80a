import type { core, types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { Cluster, Exact, NamespacedResourceEntity } from "../native"
import { secretValue } from "../native"
import { SHARED_OUTPUTS } from "../runtime/concealment"
import { refusal } from "../runtime/errors"
import { compute, dig, settle } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { LazyOutput, toOutput } from "../runtime/outputs"
import { isRealEngine } from "../sdk"
import type { ExistingArgs, ExternalResourceArgs, ScopedResourceArgs, WrappedResourceArgs } from "./common"
import type { DataFileArgs } from "./data-files"
import { withFiles } from "./data-files"
import { withKnownKeys } from "./data-keys"
import { warnOfLargeData } from "./data-size"
import type { Kind } from "./lifecycle"
import { instantiate, NamespacedLifecycle } from "./namespaced"
import { entityOf, NamespacedResource } from "./resource"

/** The arguments of `Secret.create` and `patch`. */
export type SecretArgs = ScopedResourceArgs &
  DataFileArgs &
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

/**
 * A Secret. Its data is a Pulumi secret wherever it goes.
 *
 * New data replaces a Secret, as it does a ConfigMap or the ConfigMap of a `ScriptBundle`. The pods that read it
 * through a mount, a variable, `environmentSources` or `getValue` then roll, because an annotation of their template
 * changes: `highstate.io/dependency-hash-…` for mounts, and `highstate.io/sources` for the rest. A Job is deleted and
 * runs again. A Secret in `imagePullSecrets` rolls nothing, since running pods do not read it.
 */
export abstract class Secret extends NamespacedResource {
  static override readonly apiVersion: string = rowOf("Secret").apiVersion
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
    return toOutput(compute(dig<Record<string, string>>(this, "data"), data => secretValue(data, key)))
  }

  /** Creates the Secret. */
  static create(name: string, args: SecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle().create(name, args, opts)
  }

  /** Sets the given fields on a Secret that exists, and leaves the others alone. */
  static patch(name: string, args: SecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle().patch(name, args, opts)
  }

  /** Reads a Secret that exists. A missing one fails the program. */
  static get(name: string, args: ExternalSecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle().get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedSecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle().wrap(name, args, opts)
  }

  /** Patches the `existing` Secret, or creates one if there is none. */
  static createOrPatch(name: string, args: CreateOrGetSecretArgs, opts?: ComponentResourceOptions): Secret {
    return lifecycle().createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Secret, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetSecretArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Secret> {
    return lifecycle().createOrGet(name, args, opts)
  }

  /** Reads the Secret of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): Secret {
    return lifecycle().for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<Secret> {
    return lifecycle().forAsync(entity, cluster)
  }
}

function concealed(values: LazyOutput<Record<string, string>>): typeof values {
  return new LazyOutput(async () => (await values.read()).concealed())
}

/** The provider encrypts nothing of a Secret's inputs but its data. */
async function withoutSecrets(metadata: unknown, about: string): Promise<unknown> {
  for (const key of ["labels", "annotations"]) {
    const { value, secret } = await settle(dig(metadata, key))
    if (!secret || !value) continue
    throw refusal(
      `${about}: metadata.${key}: holds a Pulumi secret, which the provider would store unencrypted; ` +
        "move it to stringData, or pass it through pulumi.unsecret",
    )
  }
  return metadata
}

const kind: Kind<Secret, SecretArgs> = {
  name: "Secret",
  construct: parts =>
    withKnownKeys(
      instantiate<Secret>(Secret, parts, {
        data: concealed(parts.live("data")),
        stringData: concealed(parts.live("stringData")),
      }),
      parts,
    ),
  // A later `kubectl apply` would copy the data into an annotation.
  additions: () => ({ options: { additionalSecretOutputs: SHARED_OUTPUTS } }),
  metadata: ({ metadata }, about) =>
    metadata && isRealEngine() ? { metadata: withoutSecrets(metadata, about) } : {},
  confidential: ["data", "stringData"],
  body({ about, args }) {
    const { data, stringData, type, immutable } = args
    const all = withFiles(about, args, { isSecret: true, text: stringData, encoded: data })
    if (!all) warnOfLargeData(about, stringData, data)
    return {
      data: all ? all("encoded") : data && settle(data).then(it => it.concealed()),
      stringData: stringData && settle(stringData).then(it => it.concealed()),
      type,
      immutable,
    }
  },
}

let made: NamespacedLifecycle<Secret, SecretArgs> | undefined

/** A Namespace makes a Secret and a Secret finds its Namespace, so the class may not have loaded before this file. */
function lifecycle(): NamespacedLifecycle<Secret, SecretArgs> {
  made ??= new NamespacedLifecycle(kind)
  return made
}
