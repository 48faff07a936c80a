// How a test says which systems it is for. Linux runs them all, so a skip there is a failure under --no-skips.
// scripts/suites.mjs says the same of whole suites.
import { TestRunner } from "vitest"

export const isLinux = process.platform === "linux"
export const isPosix = process.platform !== "win32"

const skipUnless = (isMet: boolean, note: string) =>
  void (isMet || TestRunner.getCurrentTest().context.skip(note))

/** Skips the rest of the running test on Windows. A helper that runs `sh` or a `#!` script calls it. */
export const needsPosix = () => skipUnless(isPosix, "needs a POSIX system")

/** Skips the rest of the running test except on Linux. A helper that runs a container's script calls it. */
export const needsLinux = () => skipUnless(isLinux, "needs Linux")
