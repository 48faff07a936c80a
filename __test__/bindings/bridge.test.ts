// No argument, however bad, may end the process or put a secret into an error.
import { Worker } from "node:worker_threads"
import { describe, expect, test } from "vitest"
import * as native from "../../index.js"
import { thrownBy } from "../support.ts"

const SECRET = "hunter2"
const analysis = native.analyzeConnectivity([])
const bindings = Object.entries({
  ...native,
  StatusWatch: (...args) => new native.StatusWatch(...args),
  canReach: analysis.canReach.bind(analysis),
  format: analysis.format.bind(analysis),
}).filter(([name, value]) => typeof value === "function" && !["Connectivity", "PortListener"].includes(name))
/** These see the wrong type before they read any further. */
const LAZY = ["getBestEndpoint", "requireBestEndpoint"]

function cyclic() {
  const value = { token: SECRET }
  return Object.assign(value, { self: value })
}

function nested(levels: number) {
  let value = { token: SECRET }
  for (let level = 1; level < levels; level++) value = { value }
  return value
}

/** What the binding throws or rejects with, given `value` for every argument. */
async function failureOf(binding, value) {
  try {
    await binding(value, value, value)
  } catch (error) {
    return error
  }
}

describe.each(bindings)("%s", (name, binding) => {
  test.each([
    ["a cyclic object", cyclic(), "INVALID_ARGUMENT"],
    ["100,000 levels", nested(100_000), "LIMIT_EXCEEDED"],
    ["a BigInt", { token: SECRET, big: 1n }, "INVALID_ARGUMENT"],
    [
      "a getter that throws",
      {
        get token() {
          throw new Error(SECRET)
        },
      },
      "INVALID_ARGUMENT",
    ],
  ])("refuses %s", async (_what, value, code) => {
    const error = await failureOf(binding, value)
    expect(error).toBeInstanceOf(Error)
    expect(error.code).toBe(LAZY.includes(name) ? "INVALID_ARGUMENT" : code)
    expect(error.stack).not.toContain(SECRET)
  })

  test("refuses a wrong type, and never panics", async () => {
    const wrong = [
      undefined,
      null,
      true,
      7,
      -1.5,
      [],
      [[SECRET]],
      {},
      { token: SECRET },
      Symbol(SECRET),
      () => {},
      nested(200),
    ]
    const errors = (await Promise.all(wrong.map(value => failureOf(binding, value)))).filter(Boolean)
    expect(errors.length).toBeGreaterThan(0)
    for (const error of errors) {
      expect(error.code).toMatch(/^[A-Z]+(_[A-Z]+)+$/)
      expect(error.message).not.toContain(SECRET)
    }
  })
})

test("a wrong type is named by its path, and its value is not shown", () => {
  const container = { ports: [{ containerPort: 80 }, { containerPort: SECRET }] }
  const error = thrownBy(() => native.workloadSpec({ kind: "Deployment", name: "web", args: { container } }))
  expect([error.code, error.message]).toEqual([
    "INVALID_ARGUMENT",
    "container.ports[1].containerPort: expected a port, which is a whole number from 1 to 65535",
  ])
})

test("a malformed kubeconfig is refused without its text", () => {
  const kubeconfig = `users:\n- name: admin\n  user:\n    token: ${SECRET}\n   broken: [\n`
  for (const read of [
    () => native.clusterFromKubeconfig({ kubeconfig }),
    () => native.scopeKubeconfig({ kubeconfig, user: "ci", token: SECRET }),
  ]) {
    const error = thrownBy(read)
    expect(error.code).toBe("INVALID_KUBECONFIG")
    expect(error.stack).not.toContain(SECRET)
  }
})

test("fields that no rule reads come back as they went in, in their order", () => {
  const future = JSON.parse('{"z":0.30000000000000004,"__proto__":{"a":"\\u0000é😀"},"a":[1e-7,null]}')
  const spec = native.claimSpec({ args: { future }, patch: true })
  expect(JSON.stringify(spec)).toBe(JSON.stringify({ future }))
})

test("the addon works in a worker thread", async () => {
  const source = `const { parentPort, workerData } = require("node:worker_threads")
    parentPort.postMessage(require(workerData).parseEndpoint("db:5432").port)`
  const worker = new Worker(source, { eval: true, workerData: `${import.meta.dirname}/../../index.js` })
  expect(await new Promise((resolve, reject) => worker.on("message", resolve).on("error", reject))).toBe(5432)
})
