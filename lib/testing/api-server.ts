import type { Manifest } from "../native"
import { admitManifest, controlledManifests } from "../native"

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
    for (const made of controlledManifests(object)) if (!this.find(made.kind, idOf(made))) this.apply(made)
    return object
  }
}

/** The id that the provider gives an object. */
export function idOf({ metadata }: Manifest): string {
  return metadata?.namespace ? `${metadata.namespace}/${metadata.name}` : metadata?.name
}
