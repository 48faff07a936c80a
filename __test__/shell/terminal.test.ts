// The scripts of terminals, which run under bash beside the cluster's kubeconfig.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { fileText, managementTerminal, workloadTerminal } from "../../index.js"

const TEXTS = [
  "it's",
  '"a" b',
  "$(touch made)",
  "`touch made`",
  "line\nbreak",
  "a\\",
  "*",
  "~/a",
  "‘é’",
  "; touch made #",
]

const KUBECTL = `#!/bin/sh
printf '%s\\0' "$@" > "$1"
[ "$1" != get ] || echo pod/only
`

function scriptOf(text: string, action: object) {
  const workload = { kind: "CronJob", name: text, namespace: text, labels: { app: text }, container: text }
  return fileText(
    workloadTerminal({ image: "a", kubeconfig: "b", meta: {}, workload, action }).spec.files["/welcome.sh"],
  )
}

const actionsWith = (text: string) => [
  { shell: { shell: text } },
  { logs: {} },
  { command: { name: "t", command: [text, "", text] } },
]

/** Runs a script with a kubectl that records its arguments under the name of its verb. */
function run(script: string) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "terminal-"))
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }))
  fs.writeFileSync(path.join(cwd, "kubectl"), KUBECTL, { mode: 0o755 })
  const { status } = spawnSync("bash", ["-c", script], { cwd, env: { PATH: `${cwd}:${process.env.PATH}` } })
  const files = fs.readdirSync(cwd).filter(file => file !== "kubectl")
  const read = (file: string) => fs.readFileSync(path.join(cwd, file), "utf8").split("\0").slice(1, -1)
  return { status, ...Object.fromEntries(files.map(file => [file, read(file)])) }
}

test("every script passes shellcheck", () => {
  const management = fileText(managementTerminal({ image: "a", kubeconfig: "b" }).spec.files["/welcome.sh"])
  const scripts = [
    management,
    ...["web", ...TEXTS].flatMap(text => actionsWith(text).map(action => scriptOf(text, action))),
  ]
  for (const input of scripts)
    expect(spawnSync("shellcheck", ["-"], { input, encoding: "utf8" })).toMatchObject({
      stdout: "",
      status: 0,
    })
})

test.each(TEXTS)("%j stays text", text => {
  const get = ["pods", "-n", text, "-l", `app=${text}`, "-o", "name"]
  const target = ["-n", text, "only", "-c", text]
  expect(actionsWith(text).map(action => run(scriptOf(text, action)))).toEqual([
    { status: 0, get, exec: ["-it", ...target, "--", text] },
    { status: 0, get, logs: ["-f", ...target] },
    { status: 0, get, exec: ["-it", ...target, "--", text, "", text] },
  ])
})
