// Resolving Inputs: the outer wrapper alone, or everything inside.
import type { Input, OutputInstance, Unwrap } from "@pulumi/pulumi"
import { isUnknown, Output, Resource } from "@pulumi/pulumi"
import { refusal } from "./errors"
import { fromOutput, memberOf } from "./outputs"
import type { Pending } from "./settled"
import { Settled } from "./settled"

/** As deep as the addon reads. */
const MAX_DEPTH = 127
/** As many as the addon reads. One object used twice at each level is small in memory and endless to copy. */
const MAX_VALUES = 10_000_000

/** An Input, or one of ours that is already being resolved. */
export type Source<T> = Input<T> | Settled<T> | Pending<T>

type Resolved<T> = unknown extends T
  ? unknown
  : T extends Pending<infer V>
    ? V
    : T extends Settled<infer V>
      ? V
      : Unwrap<T>

/** What `peel` makes of a value. */
type Peeled<T> =
  T extends Pending<infer V>
    ? V
    : T extends Settled<infer V>
      ? V
      : T extends Promise<infer V>
        ? V
        : T extends OutputInstance<infer V>
          ? V
          : T

/** Whether `value` is an Output, a promise, or one of ours. */
export function isWrapped(value: unknown): boolean {
  return value instanceof Promise || value instanceof Settled || Output.isInstance(value)
}

/** Whether there is an Output or a promise anywhere in `root`. */
export function hasInputs(root: unknown): boolean {
  const seen = new Set([root])
  for (const value of seen) {
    if (isWrapped(value)) return true
    if (typeof value === "object" && value !== null)
      for (const member of Object.values(value)) seen.add(member)
  }
  return false
}

/** Whether arguments that may hold Inputs hold none, and so are of the type that a binding takes. */
export function isPlain<Plain extends object>(args: object): args is Plain {
  return !hasInputs(args)
}

/**
 * A copy of the plain objects and arrays in `root`. Arguments are read later than they are given, by when
 * the program may have changed them for its next resource.
 */
export function snapshot<T>(root: T, replaceOther = (value: object): unknown => value): T {
  const copies = new Map<object, Holder>()
  const copyOf = (value: unknown, key: string, depth: number): unknown => {
    if (typeof value !== "object" || value === null) return value
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return replaceOther(value)
    if (depth === MAX_DEPTH) throw tooDeep(key)
    if (!copies.has(value)) {
      const copy = (Array.isArray(value) ? [...value] : { ...value }) as Holder
      for (const name of Object.keys(copy))
        copy[name] = copyOf(copy[name], Array.isArray(value) ? key : name, depth + 1)
      copies.set(value, copy)
    }
    return copies.get(value)
  }
  return copyOf(root, "the argument", 0) as T
}

/** A snapshot of a component's arguments, which must be an object. */
export function argumentsOf<T>(about: string, given: T): T {
  if (typeof given !== "object" || given === null || isWrapped(given)) {
    throw refusal(`${about}: expected an object of arguments; its members may be Inputs`)
  }
  return snapshot(given)
}

function notPlain(key: string): Error {
  return refusal(`${key}: expected plain data, not a function, a Map or an object with getters`)
}

function tooDeep(key: string): Error {
  return refusal(`${key}: is circular, or nested more than ${MAX_DEPTH} levels deep`, "LIMIT_EXCEEDED")
}

/** Whether copying its own members would lose something: it is a function, a Map, or has getters. */
export function isOpaque(value: unknown): boolean {
  if (typeof value !== "object" || value === null)
    return typeof value === "function" || typeof value === "symbol"
  const prototype: object | null = Object.getPrototypeOf(value)
  if (prototype === Object.prototype || prototype === null || Array.isArray(value)) return false
  const inherited = Object.entries(Object.getOwnPropertyDescriptors(prototype))
  return (
    Object.prototype.toString.call(value) !== "[object Object]" ||
    inherited.some(([key, { get }]) => get && key !== "__proto__")
  )
}

/** Takes off the promises and Outputs around a value. Its members may still be Inputs, or unknown. */
export function peel<T>(source: Source<T>): Pending<T> {
  return descend(source, [])
}

/** `fn` of the peeled `source`, peeled in turn. It does not run if `source` is unknown. */
export function chain<T, R>(source: T, fn: (value: Peeled<T>) => R): Pending<Peeled<R>> {
  return descend(source, [fn as Step])
}

/** Peels along a path, so that the result is neither unknown nor secret for what stands beside it. */
export function dig<T = unknown>(source: unknown, ...path: string[]): Pending<T> {
  return descend(source, path)
}

/** A member to take, or a function to apply. */
type Step = string | ((value: unknown) => unknown)

/** Peels before each step and after the last. One loop, since each further promise costs. */
async function descend<T>(source: unknown, steps: Step[]): Pending<T> {
  let current = new Settled(source)
  for (let index = 0; ; ) {
    const { value } = current
    if (value instanceof Promise) current = current.with(await value)
    else if (value instanceof Settled) current = value.markedBy(current)
    else if (Output.isInstance(value)) current = current.with(fromOutput(value))
    else {
      const step = steps[index++]
      if (step === undefined) return current as Settled<T>
      current = current.map(typeof step === "string" ? holder => memberOf(holder, step) : step)
    }
  }
}

/** Peels `source` and changes it, unless it is unknown or no object: the addon reports a wrong type. */
export async function reshape<T extends object>(
  source: Source<T | undefined>,
  change: (value: T) => unknown,
): Pending<unknown> {
  return (await peel(source)).map(value =>
    typeof value === "object" && value !== null ? change(value) : value,
  )
}

/** `reshape`, which leaves an array too for the addon to refuse. */
export function within<T extends object = Record<string, unknown>>(
  source: unknown,
  change: (members: T) => unknown,
): Pending<unknown> {
  return reshape(source as T, value => (Array.isArray(value) ? value : change(value)))
}

/** An object with only some members of `source`. */
export function pick(source: unknown, ...keys: string[]): Pending<unknown> {
  return reshape(source as Record<string, unknown>, value =>
    Object.fromEntries(keys.map(key => [key, value[key]])),
  )
}

/** Joins lists whose items may still be Inputs. One unknown list makes the whole unknown. */
export async function concat<T>(...sources: unknown[]): Pending<T[]> {
  const lists = await Promise.all(sources.map(source => peel(source as Source<T[] | undefined>)))
  const marks = lists.reduce((all, list) => all.markedBy(list), new Settled<T[]>([]))
  return lists.every(list => list.known)
    ? marks.with(lists.flatMap(list => list.value || []))
    : marks.asUnknown()
}

/** A shallow copy without some members. */
export function omit(object: object, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)))
}

/** How `settle` treats what it finds. */
export interface SettleOptions {
  /** Keeps the known members of a value that is partly unknown. */
  partial?: boolean
  /** Gives the Input to put in a resource's place. `key` is the nearest key above it. */
  refer?: (resource: Resource, key: string) => unknown
  /** Writes `null` for `undefined`, so that the addon sees a member that JSON would drop. */
  keepUndefined?: boolean
  /** Refuses what JSON would silently drop. In a policy, what is dropped is no longer a restriction. */
  plainOnly?: boolean
  /** Receives each string and number that came from a secret. */
  onSecret?: (text: string) => void
}

type Holder = Record<string | number, unknown>

/** Copies `source` with every Input in it resolved. One unknown or secret member makes the whole so. */
export function settle<T>(source: T, options: SettleOptions = {}): Pending<Resolved<T>> {
  return new Promise((resolve, reject) => {
    const root: Holder = {}
    const dependencies = new Set<Resource>()
    let [open, count, known, secret] = [1, 0, true, false]

    const close = (): void => {
      if (--open > 0) return
      const result = new Settled(root.value as Resolved<T>, secret, dependencies)
      resolve(known || options.partial ? result : result.asUnknown())
    }

    const copy = (
      holder: Holder,
      slot: string | number,
      value: unknown,
      key: string,
      depth: number,
      inSecret: boolean,
    ): void => {
      if (++count > MAX_VALUES)
        throw refusal(`the arguments hold more than ${MAX_VALUES} values`, "LIMIT_EXCEEDED")
      // This also reserves the key's place for a value that comes later.
      holder[slot] = value === undefined && options.keepUndefined ? null : value

      if (typeof value !== "object" || value === null) {
        if (typeof value === "number" && !Number.isFinite(value))
          throw refusal(`${key}: expected a finite number`)
        if (options.plainOnly && isOpaque(value)) throw notPlain(key)
        if (inSecret) options.onSecret?.(String(value))
      } else if (value instanceof Settled) {
        secret ||= value.secret
        for (const resource of value.dependencies) dependencies.add(resource)
        copy(holder, slot, value.value, key, depth, inSecret || value.secret)
      } else if (value instanceof Promise) {
        open++
        value.then(resolved => {
          try {
            copy(holder, slot, resolved, key, depth, inSecret)
            close()
          } catch (error) {
            reject(error)
          }
        }, reject)
      } else if (Output.isInstance(value)) {
        copy(holder, slot, fromOutput(value), key, depth, inSecret)
      } else if (isUnknown(value)) {
        known = false
      } else if (Resource.isInstance(value)) {
        if (options.refer) copy(holder, slot, options.refer(value, key), key, depth, inSecret)
      } else if (depth === MAX_DEPTH) {
        throw tooDeep(key)
      } else if (options.plainOnly && isOpaque(value)) {
        throw notPlain(key)
      } else if (Array.isArray(value)) {
        const items: unknown[] = []
        holder[slot] = items
        for (let index = 0; index < value.length; index++) {
          copy(items as unknown as Holder, index, value[index], key, depth + 1, inSecret)
        }
      } else {
        // Spreading makes `__proto__` an ordinary key, which an assignment to a new object would not.
        const members: Holder = { ...value }
        holder[slot] = members
        for (const name of Object.keys(members)) copy(members, name, members[name], name, depth + 1, inSecret)
      }
    }

    copy(root, "value", source, "the argument", 0, false)
    close()
  })
}

/** Like `apply`: `fn` runs on the resolved `source` unless that is unknown, and may return an Input. */
export function compute<T, R>(source: T, fn: (value: Resolved<T>) => R): Pending<Peeled<R>> {
  return chain(settle(source), fn)
}

/** `compute`, of two sources. */
export function combine<A, B, R>(
  first: A,
  second: B,
  fn: (first: Resolved<A>, second: Resolved<B>) => R,
): Pending<Peeled<R>> {
  return compute([first, second] as unknown, both => fn(...(both as [Resolved<A>, Resolved<B>])))
}
