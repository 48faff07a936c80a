// Pulumi knows that a program is done when its process has nothing left to do. In a test the process goes
// on, so the timers, requests and sockets that the program started are counted instead.
import { createHook } from "node:async_hooks"
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises"

/** Keeps a process alive for as long as it is referenced. */
interface Handle {
  hasRef(): boolean | undefined
  _destroyed?: boolean
}

const HANDLES = new Set(["Timeout", "Immediate", "PROCESSWRAP", "TCPWRAP"])
const REQUESTS = new Set(["FSREQCALLBACK", "FSREQPROMISE", "FILEHANDLECLOSEREQ", "GETADDRINFOREQWRAP"])

/** What one program has under way. */
export class Activity {
  readonly #handles = new Set<Handle>()
  readonly #requests = new Set<number>()
  readonly #hook: ReturnType<typeof createHook>

  /** `isProgram` says whether the code that is running is the program's. */
  constructor(isProgram: () => boolean) {
    this.#hook = createHook({
      init: (id, type, _trigger, resource) => {
        if (HANDLES.has(type) && isProgram()) this.#handles.add(resource as Handle)
        else if (REQUESTS.has(type) && isProgram()) this.#requests.add(id)
      },
      after: id => this.#requests.delete(id),
    }).enable()
  }

  #isBusy(): boolean {
    for (const handle of this.#handles)
      if (handle._destroyed || !handle.hasRef()) this.#handles.delete(handle)
    return this.#handles.size > 0 || this.#requests.size > 0
  }

  /** Resolves once nothing is under way, and Node has reported the rejections that nothing handled. */
  async idle(signal: AbortSignal): Promise<void> {
    await nextTurn()
    while (this.#isBusy() && !signal.aborted) {
      await sleep(1)
      await nextTurn()
    }
  }

  /** Stops counting. */
  stop(): void {
    this.#hook.disable()
  }
}
