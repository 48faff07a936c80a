// What the suites of safe defaults and of peers share.
import * as pulumi from "@pulumi/pulumi"
import { vi } from "vitest"
import { render } from "../../dist/testing/index.js"

export const CILIUM = { networkPolicyImplRef: { package: "@highstate/cilium", data: {} } }

/** `render`, with the warnings that the program logs. */
export async function renderWarned(program: () => unknown, options = {}) {
  const warn = vi.spyOn(pulumi.log, "warn").mockResolvedValue()
  try {
    const made = await render(() => void program(), options)
    return Object.assign(made, { warnings: warn.mock.calls.map(([message]) => message) })
  } finally {
    warn.mockRestore()
  }
}
