// Each line of the fixture is a call to the released /native, with what it returned or threw. The rules are
// tested in Rust; these show that each binding still reads its arguments and writes its answer as it did.
// One answer was corrected since: the Corefile has the white space of @highstate/k8s.
// Two have gained a warning, about an endpoint's port that is not among its rule's.
import fs from "node:fs"
import { createRequire } from "node:module"
import { expect, test } from "vitest"
import releasedExports from "../package/released-exports.json" with { type: "json" }
import { thrownBy } from "../support.ts"

const native = createRequire(import.meta.url)("../../index.js")
const calls = fs
  .readFileSync(`${import.meta.dirname}/../fixtures/released-calls.jsonl`, "utf8")
  .trimEnd()
  .split("\n")
  .map(line => JSON.parse(line))

/** These need a server or a program, or give an object with methods. The other suites here call them. */
const NOT_PLAIN = [
  ...["analyzeCluster", "analyzeConnectivity", "analyzeFiles", "chartArchive"],
  ...["canI", "detectExternalIps", "discoverCluster", "issueKubeconfig", "portForward", "waitUntilReady"],
  ...["Connectivity", "PortListener", "StatusWatch"],
]

test.each(calls.filter(({ error }) => !error))("$name answers as it did: %#", ({ name, args, result }) => {
  expect(native[name](...args)).toStrictEqual(result)
})

test.each(calls.filter(({ error }) => error))("$name refuses as it did: %#", ({ name, args, error }) => {
  const { code, message } = thrownBy(() => native[name](...args))
  expect({ code, message }).toEqual(error)
})

test("every released function on plain data has a call that it answers", () => {
  const answered = new Set(calls.flatMap(({ name, error }) => (error ? [] : [name])))
  const functions = releasedExports["index.d.ts"].filter(name => typeof native[name] === "function")
  expect(functions.filter(name => !answered.has(name)).sort()).toEqual(NOT_PLAIN.toSorted())
})
