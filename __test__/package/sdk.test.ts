// What happens under an SDK that has lost one of the private names of lib/sdk.ts.
import { spawnSync } from "node:child_process"
import { createRequire } from "node:module"
import { expect, test } from "vitest"
import { root } from "../../scripts/shell.mjs"

const { version } = createRequire(import.meta.url)("@pulumi/pulumi/package.json")

function node(source: string) {
  const preamble = 'const pulumi = require("@pulumi/pulumi"); require("@pulumi/kubernetes")'
  return spawnSync(process.execPath, ["-e", `${preamble}\n${source}`], { cwd: root, encoding: "utf8" })
}

test.each([
  ["__aliases", 'Object.defineProperty(pulumi.Resource.prototype, "__aliases", { get() {}, set() {} })'],
  ["the constructor of Output", 'Object.defineProperty(pulumi.Output, "length", { value: 4 })'],
  ["withLocalStorage", 'delete require("@pulumi/pulumi/runtime/state").withLocalStorage'],
])("the error names %s and the SDK's version", (name, damage) => {
  const { stdout } = node(`${damage}
    const k8s = require("./dist")
    const path = "__test__/fixtures/kubeconfigs/talos.yaml"
    const program = () => k8s.Namespace.create("app", { cluster: k8s.clusterFromKubeconfig({ path }) })
    require("./dist/testing").render(program).catch(({ message }) => console.log(message))`)
  expect(stdout).toContain(`@pulumi/pulumi ${version} lacks ${name},`)
})

test("loading sets no global, listener or member of the SDK", () => {
  const { stdout } = node(`
    const holders = [globalThis, pulumi, pulumi.runtime, pulumi.Output.prototype, pulumi.ComponentResource.prototype]
    const state = () => [
      holders.map(it => Object.getOwnPropertyDescriptors(it)),
      process.eventNames().map(name => [name, process.listenerCount(name)]),
      Error.stackTraceLimit,
    ]
    // Looking at Node's lazy globals adds one.
    state()
    const before = state()
    for (const entry of ["", "/testing", "/units"]) require("./dist" + entry)
    console.log(require("node:util").isDeepStrictEqual(before, state()))`)
  expect(stdout).toBe("true\n")
})
