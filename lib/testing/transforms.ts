// The engine calls a program's transforms back over gRPC. Here they are called directly.
import type { ResourceTransform } from "@pulumi/pulumi"
import { runtime } from "@pulumi/pulumi"
import type { Callback } from "../sdk"
import { hosting } from "../sdk"
import type { Wire } from "./wire"

/** A resource that is about to be registered. */
interface Subject {
  urn: string
  parent: string
  type: string
  name: string
  custom: boolean
}

function needsEngine(what: string): () => never {
  return () => {
    throw new Error(`${what} need the real Pulumi engine, and render has none`)
  }
}

/** The transforms of one run. */
export class Transforms {
  readonly #all: ResourceTransform[] = []
  readonly #ofStack: ResourceTransform[] = []
  readonly #byUrn = new Map<string, { own: ResourceTransform[]; parent: string }>()

  /** Takes the place of the SDK's callback server. */
  attach(): void {
    // `countTransforms` reads this, as it does the SDK's.
    const _callbacks = new Map<number, object>()
    const add = (list: ResourceTransform[], transform: ResourceTransform): number => {
      _callbacks.set(_callbacks.size, {})
      return list.push(transform) - 1
    }
    const callbacks = {
      _callbacks,
      registerTransform: async (transform: ResourceTransform) =>
        hosting().newCallback(String(add(this.#all, transform))),
      registerStackTransform: (transform: ResourceTransform) => add(this.#ofStack, transform),
      registerStackInvokeTransform: needsEngine("Invoke transforms"),
      registerResourceHook: needsEngine("Resource hooks"),
      registerErrorHook: needsEngine("Error hooks"),
      awaitStackRegistrations: async () => {},
      shutdown: () => {},
    }
    hosting().serveCallbacks(callbacks)
  }

  /** Notes the transforms that a resource was registered with. */
  declare({ urn, parent }: Subject, callbacks: Callback[]): void {
    const own = callbacks.map(callback => this.#all[Number(callback.getToken())] as ResourceTransform)
    this.#byUrn.set(urn, { own, parent })
  }

  /** Those that a resource was registered with. */
  own(urn: string): ResourceTransform[] {
    return this.#byUrn.get(urn)?.own ?? []
  }

  /** Those of a resource, then of each ancestor, then of the stack. */
  #inherited(urn: string): ResourceTransform[] {
    const entry = this.#byUrn.get(urn)
    return entry ? [...entry.own, ...this.#inherited(entry.parent)] : this.#ofStack
  }

  /** The inputs of a declared resource, after its transforms. What they make of its options is dropped. */
  async apply({ urn, type, name, custom }: Subject, given: Wire): Promise<Wire> {
    let inputs = given
    for (const transform of this.#inherited(urn)) {
      const props = runtime.deserializeProperties({ toJavaScript: () => inputs } as never)
      const result = await transform({ type, name, custom, props, opts: {} })
      if (result) inputs = await runtime.serializeProperties(name, result.props)
    }
    return inputs
  }
}
