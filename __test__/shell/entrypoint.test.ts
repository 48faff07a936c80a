// The generated scripts, under real shells.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import { describe, expect, test } from "vitest"
import { scriptData } from "../../index.js"
import { thrownBy } from "../support.ts"
import { step, unpack, until } from "./folder.ts"

const MAIN = "/scripts/main.sh"
const WORDS = [
  "it's",
  '"a"',
  "$(>made)",
  "`>made`",
  "$HOME",
  "a\\",
  "\\n",
  "*",
  "[a-z]*",
  "~/a",
  ";",
  "#",
  "a>=1",
  "‘é’",
  "PACKAGES",
]
const SPACED = ["two words", "line\nbreak", "$(touch made)", " ", ""]

const dataOf = (environment, distribution = "alpine") =>
  scriptData({ distribution, environment, programs: { "main.js": "" } })
const cleanupScripts = { "a.sh": step("cleanup") }

function everyStage(packages = ["jq"]) {
  const system = { preInstallPackages: ["curl"], preInstallScripts: { "a.sh": step("repo") }, packages }
  const files = { "main.sh": step("main"), "main.js": { $slot: 0 } }
  return { alpine: system, ubuntu: system, setupScripts: { "a.sh": step("setup") }, cleanupScripts, files }
}

test.each([
  ["nothing", {}, "alpine", 1],
  ["cleanup alone", { cleanupScripts }, "alpine", 1],
  ["every stage on alpine", everyStage(WORDS), "alpine", 4],
  ["every stage on ubuntu", everyStage(WORDS), "ubuntu", 4],
])("shellcheck passes a bundle of %s", (_what, environment, distribution, count) => {
  const data = dataOf(environment, distribution)
  const generated = Object.keys(data).filter(key => /(entrypoint|packages|dependencies)\.sh$/.test(key))
  expect(generated).toHaveLength(count)
  for (const key of generated) {
    const { status, stdout } = spawnSync("shellcheck", ["--norc", "-"], {
      input: data[key],
      encoding: "utf8",
    })
    expect([key, data[key].split("\n")[0], status, stdout]).toEqual([key, "#!/bin/sh", 0, ""])
  }
})

test.each([...WORDS.slice(0, -1), ...SPACED.slice(0, -1)])("a file cannot be called %j", name => {
  const scripts = { [name]: "" }
  const places = [{ files: scripts }, { setupScripts: scripts }, { cleanupScripts: scripts }]
  for (const environment of [...places, { alpine: { preInstallScripts: scripts } }])
    expect(thrownBy(() => dataOf(environment)).message).toContain(JSON.stringify(name).slice(1))
})

describe.each(["bash", "dash", "busybox sh"])("under %s", shell => {
  const bundle = (environment, distribution?, tools?) =>
    unpack(dataOf(environment, distribution), shell, tools)
  const withMain = (more: string, rest = {}) =>
    bundle({ files: { "main.sh": `#!/bin/sh\n${more}\n` }, cleanupScripts, ...rest })
  const record = (name: string) => step(name).split("\n")[1].replace(' "$@"', "")
  const onTerm = (action: string) =>
    `stopped() { ${record("stopped")}; ${action}; }\ntrap stopped TERM\n${record("ready")}`

  test.each([
    ["alpine", name => [["apk", "add", "--no-cache", name]]],
    [
      "ubuntu",
      name => [
        ["apt-get", "update"],
        ["apt-get", "install", "-y", name],
      ],
    ],
  ])("the stages run in order on %s", async (distribution, install) => {
    const resolve = ["bun", "install", "--production", "--no-save"]
    expect(await bundle(everyStage(), distribution).run([MAIN])).toEqual({
      status: 0,
      log: [...install("curl"), ["repo"], ...install("jq"), ["setup"], resolve, ["main"], ["cleanup"]],
      output: "",
    })
  })

  test.each(["alpine", "ubuntu"])(
    "packages on %s are split at white space, and stay text",
    async distribution => {
      const { run, folder } = bundle(everyStage([...WORDS, " a\tb\nc ", ""]), distribution)
      const { log } = await run([MAIN])
      expect(log.find(entry => entry.includes("it's")).slice(3)).toEqual([...WORDS, "a", "b", "c"])
      expect(fs.readdirSync(folder)).not.toContain("made")
    },
  )

  test("MAIN is split at blanks, and neither it nor the arguments are expanded", async () => {
    const { run, folder } = bundle({ files: { "main.sh": step("main") } })
    const { log } = await run([`${MAIN}  ${WORDS.join(" \t")}`, ...WORDS, ...SPACED])
    expect(log).toEqual([["main", ...WORDS, ...WORDS, ...SPACED]])
    expect(fs.readdirSync(folder)).not.toContain("made")
  })

  test.each([[[]], [[""]], [[" ", MAIN]]])("nothing runs without MAIN: %j", async words => {
    expect(await bundle(everyStage()).run(words)).toMatchObject({ status: 1, log: [] })
  })

  test("standard input reaches MAIN, past a setup script that reads", async () => {
    const { run } = withMain("cat", { setupScripts: { "a.sh": "#!/bin/sh\ncat >/dev/null\n" } })
    expect(await run([MAIN], { input: "one\ntwo" })).toMatchObject({ status: 0, output: "one\ntwo" })
  })

  test("MAIN gets the container's variables as they are", async () => {
    const env = { main: "a", status: "b", child: "c" }
    expect((await withMain('echo "$main$status$child"').run([MAIN], { env })).output).toBe("abc\n")
  })

  test.each([0, 7, 127, 143, 255])("a status of %d is kept, after cleanup", async status => {
    expect(await withMain(`exit ${status}`).run([MAIN])).toMatchObject({ status, log: [["cleanup"]] })
  })

  test("a MAIN that is missing fails, after cleanup", async () => {
    expect(await withMain("").run(["/scripts/typo.sh"])).toMatchObject({ status: 127, log: [["cleanup"]] })
  })

  test("a failed installer ends the run with no cleanup", async () => {
    const { run } = bundle(everyStage(), "ubuntu", { "apt-get": step("apt-get", "exit 100") })
    expect(await run([MAIN])).toMatchObject({ status: 100, log: [["apt-get", "update"]] })
  })

  test("a failed cleanup script stops the others, and gives the status", async () => {
    const { run } = withMain("exit 7", { cleanupScripts: { b: step("b", "exit 4"), a: step("a") } })
    expect(await run([MAIN])).toMatchObject({ status: 4, log: [["b"]] })
  })

  test.each([
    ["SIGTERM", 0],
    ["SIGTERM", 5],
    ["SIGTERM", 200],
    ["SIGINT", 5],
  ])("%s reaches MAIN as TERM, and its status of %d is kept", async (name, status) => {
    const { start, steps } = withMain(`${onTerm(`exit ${status}`)}\n${until("never")}`)
    const { signal, ended } = start([MAIN])
    await steps(1)
    signal(name)
    expect(await ended).toMatchObject({ status, log: [["ready"], ["stopped"], ["cleanup"]] })
  })

  test("a MAIN that TERM kills gives 143", async () => {
    const { start, steps } = withMain(`${record("ready")}\n${until("never")}`)
    const { signal, ended } = start([MAIN])
    await steps(1)
    signal()
    expect(await ended).toMatchObject({ status: 143, log: [["ready"], ["cleanup"]] })
  })

  test("a MAIN that outlasts two TERMs is waited for", async () => {
    const { start, steps, release } = withMain(`${onTerm(":")}\n${until("done")}\n${record("done")}\nexit 9`)
    const { signal, ended } = start([MAIN])
    for (const count of [1, 2]) {
      await steps(count)
      signal()
    }
    await steps(3)
    release("done")
    expect(await ended).toMatchObject({
      status: 9,
      log: [["ready"], ["stopped"], ["stopped"], ["done"], ["cleanup"]],
    })
  })

  test("TERM during setup stops that script and ends the run, though the script succeeds", async () => {
    const setupScripts = { a: `#!/bin/sh\n${onTerm("exit 0")}\n${until("never")}\n`, b: step("b") }
    const { start, steps } = withMain(record("main"), { setupScripts })
    const { signal, ended } = start([MAIN])
    await steps(1)
    signal()
    expect(await ended).toMatchObject({ status: 143, log: [["ready"], ["stopped"]] })
  })

  test("TERM during cleanup neither cuts it short nor repeats it", async () => {
    const { start, steps, release } = withMain("exit 3", {
      cleanupScripts: { a: step("a", until("done")), b: step("b") },
    })
    const { signal, ended } = start([MAIN])
    await steps(1)
    signal()
    release("done")
    expect(await ended).toMatchObject({ status: 3, log: [["a"], ["b"]] })
  })
})
