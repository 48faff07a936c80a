import { describe, expect, test } from "vitest"
import * as native from "../../index.js"
import { thrownBy } from "../support.ts"

const alpine = (...environments) => ({ distribution: "alpine", environments })
const identities = endpoints => endpoints.map(({ hostname, port }) => `${hostname}:${port}`)
const called = (data, call: string) =>
  [...data["entrypoint.sh"].matchAll(new RegExp(`^${call} '/scripts/(.+)'$`, "gm"))].map(([, key]) => key)

test("the defaults change nothing but repeat the mirrors", () => {
  const defaults = native.scriptDefaults({ alpine: "a", ubuntu: "u" })
  expect(native.scriptData(alpine(defaults))).toEqual(native.scriptData(alpine()))
  expect(native.scriptImage({ distribution: "ubuntu", environment: defaults })).toBe("u")
  const mirrors = native.scriptEndpoints(alpine())
  expect(native.scriptEndpoints(alpine(defaults))).toEqual([...mirrors, ...mirrors])
})

describe("merging", () => {
  test("a replaced script keeps its place, and whole numbers come first as in JavaScript", () => {
    const [first, second] = [
      { z: "1", 10: "", a: "", gone: "" },
      { "02": "", 2: "", z: "2", gone: null },
    ]
    const data = native.scriptData(alpine({ setupScripts: first }, { setupScripts: second }))
    expect(called(data, "set_up")).toEqual(["setup-2", "setup-10", "setup-z", "setup-a", "setup-02"])
    expect(data["setup-z"]).toBe("2")
  })

  test("a variable is replaced whole and in place, and null removes it", () => {
    const first = { A: { secret: { $slot: 0 }, key: "a" }, B: "kept", C: "gone" }
    const second = { D: 0, C: null, B: undefined, A: { configMap: { $slot: 1 }, key: "b" } }
    const variables = native.scriptVariables(
      alpine({ environment: first }, undefined, { environment: second }),
    )
    expect(Object.entries(variables)).toEqual([
      ["A", second.A],
      ["B", "kept"],
      ["D", 0],
    ])
  })

  test("null clears what was given, and not the defaults", () => {
    const request = alpine({ alpine: { image: "own", allowedEndpoints: ["a:1"] } }, { alpine: null })
    expect(native.scriptImage({ ...request, defaultImage: "pinned" })).toBe("pinned")
    expect(native.scriptEndpoints(request)).toEqual(native.scriptEndpoints(alpine()))
  })

  test("the environment's endpoints come first, and the other distribution is not read", () => {
    const environment = { alpine: { allowedEndpoints: ["b:2"] }, ubuntu: 7, allowedEndpoints: ["a:1", "a:1"] }
    expect(identities(native.scriptEndpoints(alpine(environment)))).toEqual([
      "a:1",
      "a:1",
      "dl-cdn.alpinelinux.org:443",
      "dl-cdn.alpinelinux.org:80",
      "b:2",
    ])
  })
})

test("the ConfigMap's volume has a safe name, and follows the environment's", () => {
  const request = alpine({ volumes: [{ $slot: 0 }], volumeMounts: [{ name: "a", mountPath: "/a" }] })
  expect(native.scriptVolumes({ ...request, configMapName: "example.com" })).toEqual([
    { $slot: 0 },
    { name: "example-com-a379a6f6", configMap: { name: "example.com", defaultMode: 0o550 } },
  ])
  expect(native.scriptMounts({ ...request, configMap: { $slot: 1 } })).toEqual([
    { name: "a", mountPath: "/a" },
    { volume: { $slot: 1 }, mountPath: "/scripts" },
  ])
})

const TEXT = "hunter2"

test.each([
  [
    { files: { "": TEXT } },
    'files: "" cannot name a file of a ConfigMap; use only letters, digits, -, . and _',
  ],
  [{ files: { "..data": TEXT } }, /^files: "..data" cannot .* does not start with two$/],
  [
    { setupScripts: { ["a".repeat(248)]: TEXT } },
    /^setupScripts: "setup-a+"... cannot .* at most 253 characters$/,
  ],
  [
    { files: { "entrypoint.sh": TEXT } },
    /^files: the file "entrypoint.sh" also comes from the bundle itself; rename/,
  ],
  [
    { files: { "setup-a": TEXT }, setupScripts: { a: TEXT } },
    /^files: .*"setup-a" also comes from setupScripts/,
  ],
  [
    { alpine: { preInstallPackages: ["a"], preInstallScripts: { "packages.sh": TEXT } } },
    /^alpine.preInstallScripts: the file "pre-install-packages.sh" also comes from the bundle itself/,
  ],
  [{ files: { a: [TEXT] } }, "environments[1].files.a: expected a string"],
  [{ alpine: { packages: TEXT } }, "environments[1].alpine.packages: expected an array"],
  [{ alpine: { packages: [`${TEXT}\0`] } }, /^environments\[1\].alpine.packages\[0\]: .* no NUL/],
  [{ files: { a: { $slot: 0 } } }, "programs.a: expected the text of the function"],
])("refuses %j without showing a text", (environment, message) => {
  const error = thrownBy(() => native.scriptData(alpine({}, environment)))
  expect(error.code).toBe("INVALID_ARGUMENT")
  expect(error.message).toMatch(message)
  expect(error.message).not.toContain(TEXT)
})

describe("function scripts", () => {
  const withManifest = (packageJson?: string) =>
    native.scriptData({ ...alpine({ files: { a: { $slot: 0 } } }), programs: { a: "text" }, packageJson })

  test("only those that no later file replaces count", () => {
    const first = { a: { $slot: 0 }, b: { $slot: 1 }, c: "text" }
    const request = alpine({ files: first }, { files: { a: "text", b: { $slot: 2 }, c: { $slot: 3 } } })
    expect(native.scriptPrograms(request)).toEqual({ b: 2, c: 3 })
  })

  test("package.json loses what only deploys, and keeps the rest in order", () => {
    const deploying = {
      "@highstate/k8s": "1",
      "highstate-k8s-native": "1",
      k8s: "npm:highstate-k8s-native@1",
    }
    const given = {
      name: "app",
      dependencies: { z: "workspace:^1.2.0", ...deploying, a: "2" },
      private: true,
    }
    const kept = { ...given, dependencies: { z: "^1.2.0", a: "2" }, devDependencies: {} }
    expect(withManifest(`\uFEFF${JSON.stringify(given)}`)["package.json"]).toBe(JSON.stringify(kept, null, 2))
    expect(JSON.parse(withManifest()["package.json"])).toEqual({ dependencies: {}, devDependencies: {} })
  })

  test("a broken package.json is refused without its text", () => {
    const { code, message } = thrownBy(() => withManifest(`{ ${TEXT}`))
    expect([code, message]).toEqual([
      "INVALID_ARGUMENT",
      "package.json: expected a JSON object in the one nearest to the working directory",
    ])
  })
})

test("a container needs main unless it has a command", () => {
  const command = options => native.scriptContainerField({ field: "command", options })
  expect(command({ main: "a.sh --full" })).toEqual(["/scripts/entrypoint.sh", "/scripts/a.sh --full"])
  expect(command({ command: [] })).toEqual([])
  expect(thrownBy(() => command({})).message).toBe("main: is required")
})
