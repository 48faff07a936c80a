// The value of an Input, as our code holds it.
//
// `apply` never runs on an unknown, costs a stack trace for each value that it unwraps, and cannot say
// that one member is known while its sibling is not. So an Output is read once into a `Settled`, our code
// works on those with plain `await`, and a result becomes an Output again where it leaves us.
import type { Resource } from "@pulumi/pulumi"
import { isUnknown, runtime, unknown } from "@pulumi/pulumi"

const NO_DEPENDENCIES: ReadonlySet<Resource> = new Set()

/** The value of an Input, with all that Pulumi tracks beside it. */
export class Settled<T> {
  constructor(
    /** In a preview this may be Pulumi's marker for an unknown, or hold such markers. */
    readonly value: T,
    readonly secret = false,
    readonly dependencies = NO_DEPENDENCIES,
  ) {}

  /** False if a preview does not know the value at all. */
  get known(): boolean {
    return !isUnknown(this.value)
  }

  /** A value derived from this one, and so as secret and as dependent. */
  with<U>(value: U): Settled<U> {
    return new Settled(value, this.secret, this.dependencies)
  }

  /** `with`, of a value computed from this one unless that is unknown. */
  map<U>(compute: (value: T) => U): Settled<U> {
    return this.known ? this.with(compute(this.value)) : this.asUnknown()
  }

  /** An unknown that is as secret and as dependent as this. */
  asUnknown<U = T>(): Settled<U> {
    return this.with(unknown as U)
  }

  /** A member, which is `undefined` if there is no object to have it. */
  member<U = unknown>(key: string): Settled<U> {
    return this.map(value => (value as Record<string, U> | undefined)?.[key] as U)
  }

  /** Each member, as secret and as dependent as the whole. An unknown is taken to have `keysIfUnknown`. */
  members(keysIfUnknown: string[] = []): Record<string, Settled<unknown>> {
    const keys = this.known ? Object.keys(this.value as object) : keysIfUnknown
    return Object.fromEntries(keys.map(key => [key, this.member(key)]))
  }

  /** This value with the marks of `other` as well. */
  markedBy(other: Settled<unknown>): Settled<T> {
    const [own, more] = [this.dependencies, other.dependencies]
    if (more.size === 0 && (this.secret || !other.secret)) return this
    const dependencies = more.size === 0 ? own : own.size === 0 ? more : new Set([...own, ...more])
    return new Settled(this.value, this.secret || other.secret, dependencies)
  }

  /** For what is no secret in itself, but came beside one. */
  revealed(): Settled<T> {
    return new Settled(this.value, false, this.dependencies)
  }

  /** For what must be secret, however it came. */
  concealed(): Settled<T> {
    return new Settled(this.value, true, this.dependencies)
  }
}

/** A value on its way. It resolves in a preview too, which a promise taken from `apply` would not. */
export type Pending<T> = Promise<Settled<T>>

/** A property as a transform gets it. One that holds a secret comes in the engine's own wrapping. */
export function received(property: unknown): unknown {
  return runtime.isRpcSecret(property) ? new Settled(runtime.unwrapRpcSecret(property), true) : property
}

/**
 * A property as a transform returns it. In an inline program the SDK serialises that outside the run, where it
 * takes the engine to have no secrets and sends an Output's plain value. So a secret gets the engine's wrapping here.
 */
export function returned(property: Settled<unknown>): Settled<unknown> {
  if (!property.secret || !property.known) return property
  return property.revealed().map(value => ({ [runtime.specialSigKey]: runtime.specialSecretSig, value }))
}
