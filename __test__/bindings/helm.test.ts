// What needs helm's process, the cache's files or a shell.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import { chartArchive, helmTemplateCommand, kubectlCommand } from "../../index.js"
import { sha256, temporaryFolder } from "../commands.ts"
import { isPosix, needsPosix } from "../systems.ts"

/** Whole numbers below a limit, the same on every run. */
function seeded(seed: number) {
  let state = seed
  const below = (limit: number) => {
    state = (state * 48271) % 0x7fffffff
    return state % limit
  }
  return { below, oneOf: <T>(items: T[]) => items[below(items.length)] }
}

describe("chartArchive", () => {
  const chart = { repo: "file:///charts", name: "demo", version: "v1.2.3+a", sha256: sha256("archive") }

  /** A machine whose helm writes down its arguments and "downloads" a fixed text. */
  function machine() {
    const home = temporaryFolder()
    const script = `#!/bin/sh\nprintf '%s\\n' "$@" >"$RECORD"\nprintf archive >"$6/any.tgz"\n`
    fs.writeFileSync(path.join(home, "helm"), script, { mode: 0o755 })
    return { home, environment: { PATH: home, RECORD: path.join(home, "record") } }
  }

  test.runIf(isPosix).each([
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

/** The arguments that a shell gives to the program of a line. */
function wordsOf(line: string) {
  needsPosix()
  return execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(1, -1)
}

test("helmTemplateCommand: a shell reads back every key and value", () => {
  const { below, oneOf } = seeded(1)
  const text = () =>
    Array.from({ length: 1 + below(10) }, () => oneOf([..."'\"\\$`(){}*?[]~#!;&|<>= \t\naé"])).join("")
  const values = Object.fromEntries(Array.from({ length: 300 }, () => [text(), text()]))
  expect(wordsOf(helmTemplateCommand({ archive: "/it's here.tgz", namespace: "a b", values }))).toEqual([
    ...["template", "/it's here.tgz", "--namespace", "a b"],
    ...Object.entries(values).flatMap(([key, value]) => ["--set", `${key}=${value}`]),
  ])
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
})
