import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import {
  chartArchive,
  chartServiceMetadata,
  chartServiceSpec,
  chartValues,
  helmTemplateCommand,
  kubectlCommand,
} from "../../index.js"
import { sha256, temporaryFolder } from "../commands.ts"
import { makeCluster, thrownBy } from "../support.ts"

/** Whole numbers below a limit, the same on every run. */
function seeded(seed: number) {
  let state = seed
  const below = (limit: number) => {
    state = (state * 48271) % 0x7fffffff
    return state % limit
  }
  return { below, oneOf: <T>(items: T[]) => items[below(items.length)] }
}

describe("chartValues", () => {
  const patched = (values: object, ...patches: object[]) => chartValues({ chartValues: values, patches })

  test("agrees with the same edits made by hand, on seeded documents", () => {
    const { below, oneOf } = seeded(6902)
    const KEYS = ["a", "b", "", "0", "-", "a/b", "~1", "é"]
    const objectOf = depth =>
      Object.fromEntries(Array.from({ length: below(4) }, () => [oneOf(KEYS), any(depth)]))
    const any = (depth: number) => {
      const kind = depth > 0 ? below(3) : 0
      if (kind === 0) return oneOf([null, true, 0, 1.5, "", "text"])
      return kind === 1 ? objectOf(depth - 1) : Array.from({ length: below(4) }, () => any(depth - 1))
    }
    const step = (pointer: string, key: string) =>
      `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`
    const holders = (value, pointer = "") =>
      typeof value === "object" && value !== null
        ? [
            { holder: value, pointer },
            ...Object.keys(value).flatMap(key => holders(value[key], step(pointer, key))),
          ]
        : []
    const insert = (root, value) => {
      const { holder, pointer } = oneOf(holders(root))
      const key = Array.isArray(holder) ? below(holder.length + 1) : oneOf(KEYS)
      const isEnd = key === holder.length && below(2) === 0
      if (Array.isArray(holder)) holder.splice(key, 0, structuredClone(value))
      else holder[key] = structuredClone(value)
      return step(pointer, isEnd ? "-" : String(key))
    }
    /** Makes one edit, and gives the patch that says the same. */
    const edit = root => {
      const { holder, pointer } = oneOf(holders(root))
      const key = oneOf(Object.keys(holder))
      const op = key === undefined ? "add" : oneOf(["add", "remove", "replace", "copy", "move", "test"])
      const value = any(2)
      if (op === "add") return { op, path: insert(root, value), value }
      const [at, old] = [step(pointer, key), structuredClone(holder[key])]
      if (op === "test") return { op, path: at, value: old }
      if (op === "copy") return { op, from: at, path: insert(root, old) }
      if (op === "replace") {
        holder[key] = structuredClone(value)
        return { op, path: at, value }
      }
      if (Array.isArray(holder)) holder.splice(Number(key), 1)
      else delete holder[key]
      if (op === "remove") return { op, path: at }
      root.moved = old
      return { op, from: at, path: "/moved" }
    }

    for (let round = 0; round < 500; round++) {
      const given = objectOf(3)
      const expected = structuredClone(given)
      const patches = Array.from({ length: below(8) }, () => edit(expected))
      expect(patched(given, ...patches), JSON.stringify({ given, patches })).toEqual(expected)
      const failing = { op: "remove", path: "/absent" }
      expect(() => patched(given, ...patches, failing)).toThrow(`patches[${patches.length}].path: `)
    }
  })

  test.each([
    [{ op: "test", path: "/password", value: "hunter3" }, "patches[0].value: differs"],
    [{ op: "add", path: "/hunter3/a", value: "hunter3" }, "patches[0].path: leads to nothing"],
    [{ op: "add", path: "/list/2", value: "hunter3" }, "patches[0].path: leads to nothing"],
    [{ op: "add", path: "hunter3", value: 1 }, "patches[0].path: expected a JSON Pointer"],
    [{ op: "add", path: "/a" }, "patches[0].value: is required"],
    [{ op: "copy", from: "/hunter3", path: "/a" }, "patches[0].from: leads to nothing"],
    [{ op: "move", from: "/list", path: "/list/0" }, "patches[0].path: is inside"],
    [{ op: "hunter3", path: "/a" }, "patches[0].op: expected add, remove"],
    [{ op: "add", path: "/file/a", value: 1 }, "patches[0].path: leads into an asset"],
    ["hunter3", "patches[0]: expected an object"],
  ])("refuses %j, and quotes no value", (patch, expected) => {
    const { message } = thrownBy(() => patched({ password: "hunter2", list: [1], file: { $slot: 0 } }, patch))
    expect(message).toContain(expected)
    expect(message).not.toContain("hunter")
  })

  test("refuses patches that would grow without end", () => {
    const copies = (count: number, path: (index: number) => string) =>
      Array.from({ length: count }, (_, index) => ({ op: "copy", from: "", path: path(index) }))
    expect(thrownBy(() => patched({}, ...copies(60, index => `/${index}`))).code).toBe("LIMIT_EXCEEDED")
    expect(thrownBy(() => patched({}, ...copies(200, () => "/a"))).code).toBe("LIMIT_EXCEEDED")
  })
})

describe("chartArchive", () => {
  const chart = { repo: "file:///charts", name: "demo", version: "v1.2.3+a", sha256: sha256("archive") }

  /** A machine whose helm writes down its arguments and "downloads" a fixed text. */
  function machine() {
    const home = temporaryFolder()
    const script = `#!/bin/sh\nprintf '%s\\n' "$@" >"$RECORD"\nprintf archive >"$6/any.tgz"\n`
    fs.writeFileSync(path.join(home, "helm"), script, { mode: 0o755 })
    return { home, environment: { PATH: home, RECORD: path.join(home, "record") } }
  }

  test.each([
    ["file:///charts", ["demo"], ["--repo", "file:///charts"]],
    ["oci://registry.invalid/charts/", ["oci://registry.invalid/charts/demo"], []],
  ])("pulls from %s", async (repo, reference, rest) => {
    const { home, environment } = machine()
    const file = await chartArchive({ chart: { ...chart, repo }, home, environment })
    const destination = expect.stringContaining(path.join(path.dirname(file), ".download-"))

    expect(file).toBe(path.join(home, ".cache/highstate/charts/demo-v1.2.3+a.tgz"))
    expect(fs.readFileSync(environment.RECORD, "utf8").trimEnd().split("\n")).toEqual([
      ...["pull", ...reference, "--version", "v1.2.3+a", "--destination", destination],
      ...rest,
    ])
  })

  test.each([
    ["name", "../demo"],
    ["name", "a/b"],
    ["name", "--untar"],
    ["version", "1/../../x"],
    ["version", "--devel"],
    ["version", ""],
    ["repo", "--debug://x"],
    ["repo", "stable"],
    ["sha256", ""],
    ["sha256", undefined],
  ])("refuses the %s %j before it runs or writes anything", async (key, value) => {
    const { home, environment } = machine()
    await expect(chartArchive({ chart: { ...chart, [key]: value }, home, environment })).rejects.toThrow(
      `chart.${key}: `,
    )
    expect(fs.readdirSync(home)).toEqual(["helm"])
  })

  test("says that helm is missing, or that the cache is of no use", async () => {
    const home = temporaryFolder()
    await expect(chartArchive({ chart, home, environment: { PATH: home } })).rejects.toThrow(
      "helm is not on PATH",
    )
    expect(fs.readdirSync(path.join(home, ".cache/highstate/charts"))).toEqual([])

    const environment = { PATH: home, HIGHSTATE_CACHE_DIR: import.meta.filename }
    await expect(chartArchive({ chart, home, environment })).rejects.toThrow("set HIGHSTATE_CACHE_DIR")
  })
})

test("chartServiceMetadata takes labels and annotations only", () => {
  const rendered = { name: "demo", labels: { a: "1", b: "1" } }
  expect(chartServiceMetadata({ rendered, metadata: { name: "other", labels: { b: "2" } } })).toEqual({
    name: "demo",
    labels: { a: "1", b: "2" },
    annotations: {},
  })
})

test.each([
  [{}, "LoadBalancer", ["203.0.113.5"]],
  [{ externalIPs: ["203.0.113.6"] }, "LoadBalancer", ["203.0.113.6"]],
  [{ external: false }, "ClusterIP", undefined],
  [{ type: "NodePort" }, "NodePort", undefined],
  [{ external: true }, "NodePort", ["198.51.100.10"]],
])("chartServiceSpec, given %j", (service, type, externalIPs) => {
  const rendered = { type: "LoadBalancer", externalIPs: ["203.0.113.5"], ports: [{ port: 80 }], future: 1 }
  expect(chartServiceSpec({ rendered, service, cluster: makeCluster() })).toEqual({
    ...rendered,
    type,
    externalIPs,
  })
})

test("a chart's Service that is no longer exposed loses what only an exposed one may have", () => {
  const exposed = { externalTrafficPolicy: "Local", healthCheckNodePort: 30001, loadBalancerClass: "a" }
  const rendered = { type: "LoadBalancer", ...exposed, ports: [{ port: 80, nodePort: 30080 }] }
  expect(chartServiceSpec({ rendered, service: { external: false }, cluster: makeCluster() })).toEqual({
    type: "ClusterIP",
    ports: [{ port: 80 }],
  })
})

/** The arguments that a shell gives to the program of a line. */
const wordsOf = (line: string) =>
  execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(1, -1)

test("helmTemplateCommand: a shell reads back every key and value", () => {
  const { below, oneOf } = seeded(1)
  const text = () =>
    Array.from({ length: 1 + below(10) }, () => oneOf([..."'\"\\$`(){}*?[]~#!;&|<>= \t\naé"])).join("")
  const values = Object.fromEntries(Array.from({ length: 300 }, () => [text(), text()]))
  expect(wordsOf(helmTemplateCommand({ archive: "/it's here.tgz", namespace: "a b", values }))).toEqual([
    ...["template", "/it's here.tgz", "--namespace", "a b"],
    ...Object.entries(values).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
  ])
  expect(() => helmTemplateCommand({ archive: "/a", values: { a: {} } })).toThrow(
    "values.a: expected a string",
  )
  expect(() => helmTemplateCommand({ archive: "/a", values: { a: "\0" } })).toThrow(
    "values.a: expected text without",
  )
})

test("kubectlCommand quotes names, and leaves the command to the shell", () => {
  const request = {
    command: ["echo", "'a b'"],
    namespace: "$x y",
    workload: { kind: "StatefulSet", name: "d;b" },
  }
  expect(wordsOf(kubectlCommand(request))).toEqual([
    "-n",
    "$x y",
    "exec",
    "-i",
    "statefulset/d;b",
    "--",
    "echo",
    "a b",
  ])
  for (const command of ["", [], undefined, 1])
    expect(() => kubectlCommand({ command })).toThrow("expected a command")
})
