// The line of the program that a piece of our work is for.
//
// Most of our work is done after the program's call has returned, when its frames are gone. So the call records
// them, and the places that a failure passes anyway (a child's inputs, an Output, `constructs`) put them into the
// error. An AsyncLocalStorage would carry them by itself, but costs a program 15% of its CPU time on Node 20.
import { dirname } from "node:path"

/** Deeper than our own frames go, even in an argument that is nested to the limit. */
const FRAMES = 160

const withSlashes = (text: string): string => text.replaceAll("\\", "/")

/** This file is in dist/chunks. */
const OUR_FOLDER = `${withSlashes(dirname(__dirname))}/`

const isFrame = (line: string): boolean => /^\s+at /.test(line)

/** An `async` frame tells who waits for the work, which need not be who asked for it. */
function isOfProgram(frame: string): boolean {
  if (!/:\d+:\d+\)?$/.test(frame) || /^\s+at (async |(.* \()?node:)/.test(frame)) return false
  const text = withSlashes(frame)
  return !text.includes(OUR_FOLDER) && !text.includes("/node_modules/@pulumi/")
}

/** The frames of a stack, from the program's innermost on. */
function programFrames(stack: unknown): string[] {
  const frames = typeof stack === "string" ? stack.split("\n").filter(isFrame) : []
  const first = frames.findIndex(isOfProgram)
  return first < 0 ? [] : frames.slice(first)
}

/** Runs `work` with another `Error.stackTraceLimit`. */
export function withFrames<T>(count: number, work: () => T): T {
  const limit = Error.stackTraceLimit
  Reflect.set(Error, "stackTraceLimit", count)
  try {
    return work()
  } finally {
    Reflect.set(Error, "stackTraceLimit", limit)
  }
}

/** A place in a file, as Pulumi records it. */
export interface Position {
  file: string
  line: number
  column: number
}

const sites = new WeakMap<object, CallSite>()
let running: CallSite | undefined

/** Where the program called us. */
export class CallSite {
  /** V8 writes out its stack only when that is read. */
  #trace?: Error = withFrames(FRAMES, () => new Error())
  #frames: string[] = []

  /** `outer` stands in if no frame is the program's. */
  private constructor(private outer?: CallSite) {}

  /** The call under way. If the program's frames are gone, it is the call that made `owner`. */
  static here(owner?: object): CallSite {
    return running ?? new CallSite(owner && sites.get(owner))
  }

  /** The call that made one of our components. */
  static of(component: object | undefined): CallSite {
    return (component && sites.get(component)) ?? CallSite.here()
  }

  /** For a function that returns a promise. `work` gets the site, for what it constructs after an `await`. */
  static follow<T>(work: (site: CallSite) => Promise<T>): Promise<T> {
    const site = CallSite.here()
    return work(site).catch(error => Promise.reject(site.blame(error)))
  }

  /** Records that this call made `component`. */
  made(component: object): void {
    sites.set(component, this)
  }

  /** Gives a site that may have none of the program's frames another to fall back on. */
  within(outer: CallSite): void {
    for (let above: CallSite | undefined = outer; above; above = above.outer) if (above === this) return
    this.outer ??= outer
  }

  /** Runs `work`, up to its first `await`, as a part of this call. */
  run<T>(work: () => T): T {
    const before = running
    running = this
    try {
      return work()
    } finally {
      running = before
    }
  }

  /** Puts the program's frames into an error that has none. One with a `code` is no bug of ours, and loses our own. */
  blame<E>(error: E): E {
    if (!(error instanceof Error) || programFrames(error.stack).length > 0) return error
    const frames = this.#read().slice(0, Error.stackTraceLimit)
    const own = String(error.stack).split("\n")
    while ("code" in error && isFrame(own.at(-1) ?? "")) own.pop()
    if (frames.length > 0) Reflect.set(error, "stack", [...own, ...frames].join("\n"))
    return error
  }

  /** The program's lines that led to the call, innermost first. */
  get positions(): Position[] {
    return this.#read()
      .filter(isOfProgram)
      .flatMap(frame => {
        const [, file, line, column] = /^\s+at (?:.*? \((?=.*\)$))?(.+):(\d+):(\d+)\)?$/.exec(frame) ?? []
        return file ? [{ file, line: Number(line), column: Number(column) }] : []
      })
  }

  #read(): string[] {
    if (this.#trace) this.#frames = programFrames(this.#trace.stack)
    this.#trace = undefined
    return this.#frames.length === 0 && this.outer ? this.outer.#read() : this.#frames
  }
}
