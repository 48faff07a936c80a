import type { ComponentResourceOptions, CustomResource, Input, Output } from "@pulumi/pulumi"
import type {
  DeepInput,
  ExistingArgs,
  ExternalResourceArgs,
  ScopedResourceArgs,
  WrappedResourceArgs,
} from "../core/common"
import type { Parts } from "../core/lifecycle"
import { ownFields } from "../core/lifecycle"
import type { Namespace } from "../core/namespace"
import { NamespacedLifecycle, namespacedBase } from "../core/namespaced"
import { entityOf, NamespacedResource } from "../core/resource"
import { Secret } from "../core/secret"
import type { Cluster, Exact, NamespacedResourceEntity } from "../native"
import { dig, settle } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { onceCreated } from "../runtime/live"
import { asInput, defineOutputs, toOutput } from "../runtime/outputs"
import { Placement } from "../runtime/placement"
import type { CertificateSpec, CertificateStatus } from "./certificate-types"

/** The arguments of `Certificate.create` and `patch`. cert-manager needs `secretName` and `issuerRef`. */
export type CertificateArgs = ScopedResourceArgs & DeepInput<Partial<CertificateSpec>>

/** The arguments of `Certificate.createOrPatch` and `createOrGet`. */
export type CreateOrGetCertificateArgs = CertificateArgs & ExistingArgs<NamespacedResourceEntity>

/** The arguments of `Certificate.wrap`. */
export type WrappedCertificateArgs = WrappedResourceArgs & {
  /** The resource to stand for. */
  certificate: Input<CustomResource>
}

/** The arguments of `Certificate.get`. */
export type ExternalCertificateArgs = ExternalResourceArgs

/** A cert-manager Certificate. Pulumi waits until it is ready, unless `pulumi.com/waitFor` says otherwise. */
export abstract class Certificate extends NamespacedResource {
  static override readonly apiVersion: string = rowOf("Certificate").apiVersion
  static override readonly kind: string = "Certificate"

  /** The spec, with the API server's defaults. */
  abstract readonly spec: Output<CertificateSpec>
  /** The status that the API server reported. */
  abstract readonly status: Output<CertificateStatus>

  /** The Secret that holds the certificate and its key. It is read when this is first used. */
  abstract get secret(): Output<Secret>

  override get entity(): Output<Exact<NamespacedResourceEntity>> {
    return entityOf(this)
  }

  /** Creates the Certificate. */
  static create(name: string, args: CertificateArgs, opts?: ComponentResourceOptions): Certificate {
    return lifecycle.create(name, args, opts)
  }

  /** Sets the given fields on a Certificate that exists, and leaves the others alone. */
  static patch(name: string, args: CertificateArgs, opts?: ComponentResourceOptions): Certificate {
    return lifecycle.patch(name, args, opts)
  }

  /** Reads a Certificate that exists. A missing one fails the program. */
  static get(name: string, args: ExternalCertificateArgs, opts?: ComponentResourceOptions): Certificate {
    return lifecycle.get(name, args, opts)
  }

  /** Stands for a plain Pulumi resource. */
  static wrap(name: string, args: WrappedCertificateArgs, opts?: ComponentResourceOptions): Certificate {
    return lifecycle.wrap(name, args, opts)
  }

  /** Patches the `existing` Certificate, or creates one if there is none. */
  static createOrPatch(
    name: string,
    args: CreateOrGetCertificateArgs,
    opts?: ComponentResourceOptions,
  ): Certificate {
    return lifecycle.createOrPatch(name, args, opts)
  }

  /** Reads the `existing` Certificate, or creates one if there is none. */
  static createOrGet(
    name: string,
    args: CreateOrGetCertificateArgs,
    opts?: ComponentResourceOptions,
  ): Promise<Certificate> {
    return lifecycle.createOrGet(name, args, opts)
  }

  /** Reads the Certificate of an entity, once for each program. */
  static for(entity: NamespacedResourceEntity, cluster: Input<Cluster>): Certificate {
    return lifecycle.for(entity, cluster)
  }

  /** `for`, once the entity has resolved. */
  static forAsync(entity: Input<NamespacedResourceEntity>, cluster: Input<Cluster>): Promise<Certificate> {
    return lifecycle.forAsync(entity, cluster)
  }
}

class ManagedCertificate extends Certificate {
  declare readonly spec: Certificate["spec"]
  declare readonly status: Certificate["status"]
  readonly #name: string
  #secret?: Output<Secret>

  constructor(parts: Parts<CertificateArgs>) {
    super(...namespacedBase(parts))
    defineOutputs<Certificate>(this, { spec: parts.live("spec"), status: parts.live("status") })
    this.#name = parts.name
  }

  get secret(): Output<Secret> {
    this.#secret ??= toOutput(
      dig(this, "spec").then(async spec => {
        // The Secret does not exist before the Certificate does.
        const name = asInput(onceCreated<string>(this, "spec", "secretName"))
        const [type, own] = ["highstate:k8s:ExternalSecret", `${this.#name}.secret`]
        const read = (opts: ComponentResourceOptions): Secret =>
          Secret.get(own, { name, namespace: asInput(dig<Namespace>(this, "namespace")) }, opts)
        return spec.with((await Placement.beside(this, undefined, type, own)).put(type, () => own, {}, read))
      }),
    )
    return this.#secret
  }
}

const lifecycle = new NamespacedLifecycle<Certificate, CertificateArgs>({
  name: "Certificate",
  construct: parts => new ManagedCertificate(parts),
  body: ({ args }) => ({ spec: settle(ownFields(args), { partial: true }) }),
})
