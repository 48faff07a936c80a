// Where the pinned enforcer is wrong, and the analyser is right.
import type { Comparison } from "./compare.ts"
import { describe, isContradiction } from "./compare.ts"

/** A fault of the enforcer's own. */
export type Fault = {
  /** The name of the scenario that shows it. */
  scenario: string
  reason: string
  /** Whether it accounts for a contradiction. */
  explains(contradiction: Comparison): boolean
}

/** Every known one. No scenario of `networking.k8s.io/v1` policies has shown any. */
export const FAULTS: Fault[] = []

/** The contradictions that none of `faults` explains, and the faults that explain none. */
export function problemsOf(comparisons: Comparison[], faults: Fault[]): string[] {
  const contradictions = comparisons.filter(isContradiction)
  const unexplained = contradictions.filter(it => !faults.some(fault => fault.explains(it)))
  const needless = faults.filter(fault => !contradictions.some(fault.explains))
  return [...unexplained.map(describe), ...needless.map(({ reason }) => `No longer a fault: ${reason}`)]
}
