// Every cache lives here, keyed by the run, so that tests and the Automation API can run many programs
// in one process.
import { runtime } from "@pulumi/pulumi"

/** Stands for the run before Pulumi has a monitor. */
const NO_MONITOR = {}

/** A getter of a value that each run of a program makes anew. */
export function perRun<T>(make: () => T): () => T {
  const values = new WeakMap<object, T>()
  return () => {
    const run = runtime.getMonitor() ?? NO_MONITOR
    if (!values.has(run)) values.set(run, make())
    return values.get(run) as T
  }
}
