// Looks at a cluster before an update changes it. Under mocks and in `render` nothing here connects.
import { setTimeout as pause } from "node:timers/promises"
import { runtime } from "@pulumi/pulumi"
import type { ObjectCollection, ObjectMetadata, SightedObject, Sighting } from "../native"
import { ObjectReader } from "../native"
import { messageOf } from "./errors"

const TIMEOUT_SECONDS = 15

/** What the first read of a cluster came to. */
export interface Contact {
  /** That of the namespace `kube-system`, which lives exactly as long as the cluster. */
  uid?: string
  /** Why the cluster cannot be read at all. */
  failure?: string
}

/** The reads through one kubeconfig. Each gives `undefined` where it cannot tell. */
export class Observer {
  readonly #reader: ObjectReader
  readonly #renamed = new Map<string, Promise<ObjectMetadata[] | undefined>>()
  /** Settles before any other read is made. */
  readonly contact: Promise<Contact>

  constructor(kubeconfig: string) {
    this.#reader = new ObjectReader({ kubeconfig }, { timeoutSeconds: TIMEOUT_SECONDS })
    this.contact = this.#contact(2)
  }

  /** A digest of the server's URL and authority. */
  get address(): string | undefined {
    return this.#reader.address ?? undefined
  }

  /** An object. */
  get(at: ObjectCollection, name: string): Promise<Sighting<SightedObject> | undefined> {
    return this.#look(() => this.#reader.get(at, name))
  }

  /** `get`, even of a cluster that did not answer at first. */
  getAgain(at: ObjectCollection, name: string): Promise<Sighting<SightedObject> | undefined> {
    return this.#reader.get(at, name).catch(() => undefined)
  }

  /** The metadata of the objects that have kept their names through a rename. It is asked for once. */
  renamed(at: ObjectCollection): Promise<ObjectMetadata[] | undefined> {
    const key = JSON.stringify([at.apiVersion, at.kind, at.namespace])
    if (!this.#renamed.has(key)) {
      const listing = this.#look(() => this.#reader.renamed(at))
      this.#renamed.set(
        key,
        listing.then(seen => seen && (seen.found ?? [])),
      )
    }
    return this.#renamed.get(key) as Promise<ObjectMetadata[] | undefined>
  }

  async #contact(attempts: number): Promise<Contact> {
    try {
      const { found } = await this.#reader.get({ apiVersion: "v1", kind: "Namespace" }, "kube-system")
      return { uid: found?.metadata.uid }
    } catch (error) {
      const isPassing = (error as { code?: string }).code === "CLUSTER_REQUEST_FAILED"
      if (attempts === 1 || !isPassing) return { failure: messageOf(error) }
      await pause(1000)
      return this.#contact(attempts - 1)
    }
  }

  async #look<T>(read: () => Promise<Sighting<T>>): Promise<Sighting<T> | undefined> {
    if ((await this.contact).failure) return undefined
    try {
      const seen = await read()
      return seen.isForbidden ? undefined : seen
    } catch (error) {
      // The cluster has answered before, so an update does not go on by guessing.
      if (runtime.isDryRun()) return undefined
      throw error
    }
  }
}
