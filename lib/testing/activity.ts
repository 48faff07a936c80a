// Pulumi knows that a program is done when its process has nothing left to do. In a test the process goes
// on, so the promises, timers, requests and sockets that the program started are counted instead.
import { createHook } from "node:async_hooks"
import { performance } from "node:perf_hooks"
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises"

/** Keeps a process alive for as long as it is referenced. */
interface Handle {
  hasRef(): boolean | undefined
  _destroyed?: boolean
}

const HANDLES = new Set(["Timeout", "Immediate", "PROCESSWRAP", "TCPWRAP"])
const REQUESTS = new Set(["FSREQCALLBACK", "FSREQPROMISE", "FILEHANDLECLOSEREQ", "GETADDRINFOREQWRAP"])

/** A promise may be pending for good, which would not keep a process alive. */
const PATIENCE_MS = 2000

/** What one program has under way. */
export class Activity {
  readonly #handles = new Set<Handle>()
  readonly #requests = new Set<number>()
  readonly #promises = new Set<number>()
  #hasProgressed = true
  #lastProgress = 0
  readonly #hook: ReturnType<typeof createHook>

  /** `isProgram` says whether the code that is running is the program's. */
  constructor(isProgram: () => boolean) {
    this.#hook = createHook({
      init: (id, type, _trigger, resource) => {
        if (!isProgram()) return
        if (type === "PROMISE") this.#promises.add(id)
        else if (HANDLES.has(type)) this.#handles.add(resource as Handle)
        else if (REQUESTS.has(type)) this.#requests.add(id)
      },
      promiseResolve: id => {
        if (this.#promises.delete(id)) this.#hasProgressed = true
      },
      after: id => this.#requests.delete(id),
    }).enable()
  }

  /** Whether something is running that would keep a process alive. */
  get isRunning(): boolean {
    for (const handle of this.#handles)
      if (handle._destroyed || !handle.hasRef()) this.#handles.delete(handle)
    return this.#handles.size > 0 || this.#requests.size > 0
  }

  /** Whether a promise of the program's is pending. */
  get hasPendingPromises(): boolean {
    return this.#promises.size > 0
  }

  /** Whether such a promise is still worth waiting for. That covers other kinds of work, and work begun elsewhere. */
  get isWaiting(): boolean {
    if (this.#hasProgressed) this.#lastProgress = performance.now()
    this.#hasProgressed = false
    return this.hasPendingPromises && performance.now() - this.#lastProgress < PATIENCE_MS
  }

  /** Stops counting. */
  stop(): void {
    this.#hook.disable()
  }
}

/** Resolves once `isBusy` is false, and Node has reported the rejections that nothing handled. */
export async function untilIdle(isBusy: () => boolean): Promise<void> {
  await nextTurn()
  while (isBusy()) {
    await sleep(1)
    await nextTurn()
  }
}
