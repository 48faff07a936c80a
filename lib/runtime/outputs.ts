// The only file that looks inside Pulumi's Outputs.
//
// One of the SDK's costs about twenty promises to make and a dozen to read, and most of a component's are
// never read, or only by us. So ours answers the SDK from its `Settled`, and makes a real Output only for
// a program that reads a member of it.
import type { Resource } from "@pulumi/pulumi"
import { containsUnknowns, Output, unknown } from "@pulumi/pulumi"
import type { Pending } from "./settled"
import { Settled } from "./settled"

/** What copies of the SDK rely on to read one another's Outputs, so it is stable though not declared. */
interface OutputParts<T> {
  promise(withUnknowns?: boolean): Promise<T | undefined>
  isKnown: Promise<boolean>
  isSecret: Promise<boolean>
  resources(): Set<Resource>
  allResources(): Promise<Set<Resource>>
}

type OutputConstructor = new <T>(
  resources: Set<Resource>,
  value: Promise<T>,
  isKnown: Promise<boolean>,
  isSecret: Promise<boolean>,
  allResources: Promise<Set<Resource>>,
) => Output<T>

type Reading<T> = Settled<T> | Pending<T>

/** Each Output that has been read or made here. */
const readings = new WeakMap<object, Deferred<unknown>>()

/** A value that is worked out when it is first asked for, and at hand once it has come. */
class Deferred<T> {
  #state: Reading<T> | (() => Reading<T>)

  constructor(start: () => Reading<T>) {
    this.#state = start
  }

  read(): Reading<T> {
    if (typeof this.#state === "function") {
      const reading = this.#state()
      this.#state = reading
      if (reading instanceof Promise) {
        reading.then(
          settled => {
            this.#state = settled
          },
          error => this.fail(error),
        )
      }
    }
    return this.#state as Reading<T>
  }

  /** Nothing handles what this throws, so a failure fails the program, as that of any Output does. */
  protected fail(error: unknown): void {
    throw error
  }
}

/** What stands behind one of our Outputs. */
class Parts<T> extends Deferred<T> implements OutputParts<T> {
  #isKnown?: Promise<boolean>
  #hasUnknowns?: boolean
  #real?: Output<T>

  #then<U>(take: (settled: Settled<T>) => U): Promise<U> {
    const reading = this.read()
    return reading instanceof Promise ? reading.then(take) : Promise.resolve(take(reading))
  }

  #isWhole({ value }: Settled<T>): boolean {
    this.#hasUnknowns ??= containsUnknowns(value)
    return !this.#hasUnknowns
  }

  /** Once the SDK holds a promise that fails, it is the SDK's to report, or to `recover` from. */
  protected override fail(error: unknown): void {
    if (!this.#isKnown) throw error
  }

  get isKnown(): Promise<boolean> {
    this.#isKnown ??= this.#then(settled => this.#isWhole(settled))
    return this.#isKnown
  }

  get isSecret(): Promise<boolean> {
    return this.#then(({ secret }) => secret)
  }

  promise(withUnknowns?: boolean): Promise<T | undefined> {
    return this.#then(settled => (withUnknowns || this.#isWhole(settled) ? settled.value : undefined))
  }

  resources(): Set<Resource> {
    return new Set()
  }

  allResources(): Promise<Set<Resource>> {
    return this.#then(({ dependencies }) => new Set(dependencies))
  }

  get real(): Output<T> {
    this.#real ??= new (Output as unknown as OutputConstructor)(
      this.resources(),
      this.promise(true) as Promise<T>,
      this.isKnown,
      this.isSecret,
      this.allResources(),
    )
    return this.#real
  }
}

const { prototype } = Output as unknown as OutputConstructor

const FACADE: ProxyHandler<Parts<unknown>> = {
  getPrototypeOf: () => prototype,
  // There is no `ownKeys`: the SDK walks the members of a resource, and that would work out every lazy value.
  has: (parts, key) => key === "__pulumiOutput" || key in prototype || key in parts,
  get(parts, key) {
    switch (key) {
      case "__pulumiOutput":
        return true
      case "apply":
        return prototype.apply
      case "isKnown":
      case "isSecret":
        return parts[key]
      case "promise":
      case "resources":
      case "allResources":
        return parts[key].bind(parts)
    }
    // As with the SDK's, these are how code asks what a value is, and no members of it.
    const isProbe = typeof key === "symbol" || key === "then" || key.startsWith("__")
    return isProbe ? undefined : Reflect.get(parts.real, key)
  },
}

async function readForeign<T>(parts: OutputParts<T>): Pending<T> {
  const isKnown = await parts.isKnown
  const value = await parts.promise(true)
  const known = (isKnown || containsUnknowns(value) ? value : unknown) as T
  return new Settled(known, await parts.isSecret, await parts.allResources())
}

/** Reads an Output, keeping what is known of a value that is partly unknown. It answers at once if it can. */
export function fromOutput<T>(output: Output<T>): Reading<T> {
  let reading = readings.get(output)
  if (!reading) {
    reading = new Deferred(() => readForeign(output as unknown as OutputParts<T>))
    readings.set(output, reading)
  }
  return reading.read() as Reading<T>
}

/** The Output of a value that is not worked out until something reads it. That must have no effect. */
export function lazyOutput<T>(start: () => Reading<T>): Output<T> {
  const parts = new Parts(start)
  const output = new Proxy(parts, FACADE)
  readings.set(output, parts)
  return output as unknown as Output<T>
}

/** The Output of a value that is itself no Input. */
export function toOutput<T>(value: Reading<T>): Output<T> {
  const output = lazyOutput(() => value)
  fromOutput(output)
  return output
}

/** The Output of `whole`. Our own code reads `members` in its place, and so each of them alone. */
export function withOpenMembers<T>(members: object, whole: Pending<T>): Output<T> {
  const output = toOutput(whole)
  readings.set(output, new Deferred(() => new Settled(members)))
  return output
}

/** `toOutput`, for what must be secret however it came. */
export function toSecretOutput<T>(pending: Pending<T>): Output<T> {
  return toOutput(pending.then(value => value.concealed()))
}

/** `output`, as a secret. Unlike the SDK's `secret`, it does not read it yet. */
export function concealed<T>(output: Output<T>): Output<T> {
  return lazyOutput(async () => (await fromOutput(output)).concealed())
}
