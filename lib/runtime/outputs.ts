// Where a value leaves us, it becomes one of the SDK's own Outputs.
//
// One of those costs about twenty promises to make and a dozen to read, and most of a component's are never
// read, or only by us. So a component makes each when a program first asks, and our code reads past them.

import type { Input, Output, OutputInstance } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import { accessors, contentOf, newOutput } from "../sdk"
import type { Pending } from "./settled"
import { Settled } from "./settled"

type Reading<T> = Settled<T> | Pending<T>

/** What stands behind each Output that has been read or made here. */
const behind = new WeakMap<object, LazyOutput<unknown>>()

/** The properties that `defineOutputs` gave each component. */
const properties = new WeakMap<object, Map<string, LazyOutput<unknown>>>()

/** A value that is not worked out until something reads it. That must have no effect. */
export class LazyOutput<T> {
  #state: Reading<T> | (() => Reading<T>)
  #output?: Output<T>
  /** What a failure leads to. */
  site?: CallSite

  constructor(start: () => Reading<T>) {
    this.#state = start
  }

  /** The value, which is at hand once it has come. */
  read(): Reading<T> {
    if (typeof this.#state !== "function") return this.#state
    const reading = this.#state()
    this.#state = reading
    if (reading instanceof Promise) {
      reading.then(
        settled => {
          this.#state = settled
        },
        error => {
          this.site?.blame(error)
          // Nothing handles this, so it fails the program. With an Output, that is the SDK's to do.
          if (!this.#output) throw error
        },
      )
    }
    return reading
  }

  /** The SDK's Output of the value. */
  get output(): Output<T> {
    if (!this.#output) {
      this.#output = newOutput(Promise.resolve(this.read()))
      behind.set(this.#output, this)
    }
    return this.#output
  }
}

function underWay<T>(work: Reading<T>): LazyOutput<T> {
  const lazy = new LazyOutput(() => work)
  if (work instanceof Promise) lazy.site = CallSite.here()
  return lazy
}

/** Has the failures of our Outputs among a resource's `inputs` lead to the call that made `owner`. */
export function inputsOf(owner: object | undefined, inputs: object): void {
  for (const input of Object.values(inputs)) behind.get(input as object)?.site?.within(CallSite.of(owner))
}

/** For work that has begun, whose failure fails the program whether or not anything reads it. */
export function begun<T>(work: Reading<T>): LazyOutput<T> {
  const lazy = underWay(work)
  lazy.read()
  return lazy
}

/** Reads an Output. It answers at once if it can. */
export function fromOutput<T>(output: Output<T>): Reading<T> {
  const read = async (): Pending<T> => {
    const { value, secret, dependencies } = await contentOf(output)
    return new Settled(value, secret, dependencies)
  }
  if (!behind.has(output)) behind.set(output, new LazyOutput(read))
  return behind.get(output)?.read() as Reading<T>
}

/** The Output of a value that is itself no Input. */
export function toOutput<T>(value: Reading<T>): Output<T> {
  return underWay(value).output
}

/** `toOutput`, for what must be secret however it came. */
export function toSecretOutput<T>(pending: Pending<T>): Output<T> {
  return toOutput(pending.then(value => value.concealed()))
}

/** The Output of `whole`. Our own code reads `members` in its place, and so each of them alone. */
export function withOpenMembers<T>(members: object, whole: Pending<T>): Output<T> {
  const output = toOutput(whole)
  behind.set(output, new LazyOutput(() => new Settled(members)))
  return output
}

/** For an argument of one of our own components, which read this as they would its Output. */
export function asInput<T>(value: Reading<T>): Input<T> {
  return value as unknown as Input<T>
}

/** What a base class is given for one of its Outputs. A program's own subclass gives an Output. */
export type Property<T> = Output<T> | LazyOutput<T>

/** For some of a component's Outputs, each in any form. */
export type Outputs<Component> = {
  [Key in keyof Component]?: Component[Key] extends OutputInstance<infer T>
    ? Component[Key] | LazyOutput<T> | Reading<T>
    : never
}

/** Gives a component properties whose Outputs are made on first use. Pulumi lists them as it does plain ones. */
export function defineOutputs<Component extends object>(
  component: Component,
  outputs: Outputs<Component>,
): void {
  const own = properties.get(component) ?? new Map<string, LazyOutput<unknown>>()
  properties.set(component, own)
  for (const [key, given] of Object.entries(outputs)) {
    const set = (value: unknown): void => {
      Object.defineProperty(component, key, { value, writable: true, enumerable: true, configurable: true })
    }
    const lazy = given instanceof Promise || given instanceof Settled ? begun(given) : given
    if (!(lazy instanceof LazyOutput)) {
      set(given)
      continue
    }
    lazy.site = CallSite.of(component)
    own.set(key, lazy)
    Object.defineProperty(
      component,
      key,
      accessors<unknown>(() => lazy.output, set),
    )
  }
}

/** `holder[key]`, or for a property of `defineOutputs` its value, with no Output made. */
export function memberOf(holder: unknown, key: string): unknown {
  const lazy = properties.get(holder as object)?.get(key)
  // An assignment or a subclass's field takes the place of the getter.
  if (lazy && Object.getOwnPropertyDescriptor(holder, key)?.get) return lazy.read()
  return (holder as Record<string, unknown> | undefined)?.[key]
}
