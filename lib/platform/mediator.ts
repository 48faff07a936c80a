// A contract for one kind of call to a package that an entity names.
import type { Input, Output } from "@pulumi/pulumi"
import type { ImplementationReference } from "../native"
import { messageOf, refusal } from "../runtime/errors"
import { combine } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { resolveFromProgram } from "./import-base"
import { importOnce } from "./import-once"

/** A zod schema, or anything of that shape. */
export interface DataSchema<Data> {
  safeParse(data: unknown): { success: true; data: Data } | { success: false; error: { message: string } }
}

/** Says what is wrong with a value, or nothing. */
type Check = (value: unknown) => string | undefined

/**
 * Calls the function that a package exports from `impl/<path>`, and helps to write such a function.
 * A caller passes `Given`, which may be looser than the `In` that the function gets.
 */
export class Mediator<In, Result, Given = In> {
  constructor(
    /** The name of the contract, and of the module that implements it. */
    readonly path: string,
    private readonly checkInput: Check,
    private readonly checkResult: Check,
  ) {}

  /** Wraps `fn` as the function to export: it checks the input, parses the data and checks the result. */
  implement<Data>(
    dataSchema: DataSchema<Data>,
    fn: (input: In, data: Data) => Result | Promise<Result>,
  ): (input: In, data: Record<string, unknown>) => Promise<Result> {
    return async (input, data) => {
      this.#refuse("input", this.checkInput(input))
      const parsed = dataSchema.safeParse(data)
      if (!parsed.success) throw this.#invalid("data", parsed.error.message)
      const result = await fn(input, parsed.data)
      this.#refuse("output", this.checkResult(result))
      return result
    }
  }

  /** Calls the implementation that `ref` names. In a preview with unknown arguments, use `callOutput`. */
  async call(ref: Input<ImplementationReference>, input: Input<Given>): Promise<Result> {
    const result = await this.#call(ref, input)
    if (result.known) return result.value
    throw refusal(
      `The arguments for the ${this.path} implementation are unknown in this preview; use callOutput`,
    )
  }

  /** `call`, as an Output. */
  callOutput(ref: Input<ImplementationReference>, input: Input<Given>): Output<Result> {
    return toOutput(this.#call(ref, input))
  }

  /** @internal Whether the package itself is missing, as opposed to broken. */
  async lacksPackage(ref: ImplementationReference): Promise<boolean> {
    return resolveFromProgram(this.#specifier(ref)).then(
      () => false,
      error => messageOf(error).startsWith(`Cannot find package '${ref.package}'`),
    )
  }

  /** @internal `call`, with arguments that are resolved already. */
  async invoke(ref: ImplementationReference, input: In): Promise<Result> {
    const specifier = this.#specifier(ref)
    const failed = (what: string) => (cause: unknown) => {
      throw new Error(`${what}: ${messageOf(cause)}`, { cause })
    }
    const exported = await resolveFromProgram(specifier)
      .then(importOnce<object>)
      .catch(failed(`Cannot import ${specifier}`))

    const functions = Object.entries(exported).filter(([, value]) => typeof value === "function")
    const [only, ...others] = functions
    if (!only || others.length > 0) {
      const found = functions.map(([name]) => name).join(", ") || "none"
      throw new Error(`${specifier} must export exactly one function, and exports: ${found}`)
    }
    const [name, implementation] = only
    const result = await (async () => implementation(input, ref.data))().catch(
      failed(`${name} of ${specifier} failed`),
    )
    this.#refuse(`output of ${name}`, this.checkResult(result))
    return result
  }

  #call(ref: unknown, input: unknown): Pending<Result> {
    return combine(ref, input, (ref, input) =>
      this.invoke(ref as ImplementationReference, input as In),
    ) as Pending<Result>
  }

  #specifier(ref: ImplementationReference): string {
    return `${ref.package}/impl/${this.path}`
  }

  #invalid(what: string, fault: string): Error {
    return refusal(`Invalid ${what} for the ${this.path} implementation: ${fault}`)
  }

  #refuse(what: string, fault: string | undefined): void {
    if (fault) throw this.#invalid(what, fault)
  }
}
