import type { ClaimsRequest, Manifest } from "../native"
import { admitManifest, statefulSetClaims } from "../native"

type ServiceSpec = { clusterIP?: string; ports?: { nodePort?: number }[] }

/** The objects of a make-believe cluster. What is filled in is decided in Rust. */
export class ApiServer {
  readonly #objects = new Map<string, Manifest>()
  readonly #taken = new Set<string | number>()

  /** Every object, in the order of creation. */
  get objects(): Manifest[] {
    return [...this.#objects.values()]
  }

  /** The object of a kind with the id `name` or `namespace/name`. */
  find(kind: string, id: string): Manifest | undefined {
    return this.#objects.get(`${kind}/${id}`)
  }

  /** What applying `manifest` would give. */
  dryRun(manifest: Manifest): Manifest {
    const stored = this.find(manifest.kind, idOf(manifest))
    return admitManifest({ manifest, stored, taken: manifest.kind === "Service" ? [...this.#taken] : [] })
  }

  /** Creates the object, or lays `manifest` over the stored one. */
  apply(manifest: Manifest): Manifest {
    const object = this.dryRun(manifest)
    this.#objects.set(`${object.kind}/${idOf(object)}`, object)
    if (object.kind === "Service") {
      const { clusterIP, ports = [] } = object.spec as ServiceSpec
      for (const value of [clusterIP, ...ports.map(({ nodePort }) => nodePort)])
        if (value) this.#taken.add(value)
    }
    if (object.kind === "StatefulSet") this.#makeClaims(object)
    if (object.kind === "Certificate") this.#issue(object)
    return object
  }

  /** As cert-manager does, with placeholders for the certificate and its key. */
  #issue({ metadata: { namespace }, spec }: Manifest): void {
    const name = (spec as { secretName?: string } | undefined)?.secretName
    const stringData = { "tls.crt": "stand-in certificate", "tls.key": "stand-in key" }
    const manifest = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name, namespace },
      stringData,
    } as Manifest
    if (name && !this.find(manifest.kind, idOf(manifest))) this.apply(manifest)
  }

  /** As the StatefulSet controller does. */
  #makeClaims({ metadata: { name, namespace }, spec }: Manifest): void {
    const set = spec as ClaimsRequest["spec"]
    for (const claim of statefulSetClaims({ name, objectName: name, spec: set })) {
      const template = set.volumeClaimTemplates?.[claim.template]
      const manifest = {
        apiVersion: "v1",
        kind: "PersistentVolumeClaim",
        metadata: { name: claim.name, namespace },
        spec: template?.spec,
      }
      if (!this.find(manifest.kind, idOf(manifest))) this.apply(manifest)
    }
  }
}

/** The id that the provider gives an object. */
export function idOf({ metadata }: Manifest): string {
  return metadata?.namespace ? `${metadata.namespace}/${metadata.name}` : metadata?.name
}
