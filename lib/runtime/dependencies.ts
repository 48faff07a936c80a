// How an object depends on the resources that its values came from.
//
// New data replaces a Secret or a ConfigMap, and before that Pulumi deletes whatever has a property that came
// from it. So an object depends on such resources as a whole, which keeps the order and deletes nothing.
import type { Output, Resource, ResourceOptions } from "@pulumi/pulumi"
import { typeOf } from "../sdk"
import type { Source } from "./inputs"
import { isWrapped, peel, snapshot } from "./inputs"
import { toOutput } from "./outputs"
import { Settled } from "./settled"

/** These cannot be deleted while they are in use, so what uses them does have to go first. */
const HELD_WHILE_USED = /:(Namespace|PersistentVolumeClaim|PersistentVolume)$/

/** The dependencies of one object. */
export class Dependencies {
  /** Further resources that the object cannot outlive. */
  readonly tied = new Set<Resource>()
  readonly #loosened: Promise<unknown>[] = []
  readonly #after = new Set<Resource>()

  /** `inputs`, in which no Output brings a dependency that `dependsOn` can take instead. */
  loosen<T>(inputs: T): T {
    return snapshot(inputs, value => (isWrapped(value) ? this.output(value) : value))
  }

  /** `loosen`, of one value. */
  output<T>(source: Source<T>): Output<T> {
    const loosened = peel(source).then(it => this.#split(it))
    this.#loosened.push(loosened)
    return toOutput(loosened)
  }

  /** What was taken from them, as an option. The inputs report their own failures. */
  options(): Pick<ResourceOptions, "dependsOn"> {
    // The SDK flattens it.
    return { dependsOn: [Promise.allSettled(this.#loosened).then(() => [...this.#after]) as never] }
  }

  #split<T>(input: Settled<T>): Settled<T> {
    const kept = new Set<Resource>()
    for (const resource of input.dependencies) {
      const isKept = this.tied.has(resource) || HELD_WHILE_USED.test(typeOf(resource))
      ;(isKept ? kept : this.#after).add(resource)
    }
    return kept.size === input.dependencies.size ? input : new Settled(input.value, input.secret, kept)
  }
}
