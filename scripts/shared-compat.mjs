// Runs our suites of compatibility cases on another runner, which knows nothing of expected failures.
// It passes if exactly the cases in needs-other-kinds.json fail.
//
//   node scripts/shared-compat.mjs <path to run.mjs>
import assert from "node:assert/strict"
import { spawnSync } from "node:child_process"
import fs from "node:fs"

const suites = fs.readdirSync("__test__/compat/cases")
const awaited = JSON.parse(fs.readFileSync("__test__/compat/needs-other-kinds.json", "utf8"))
const expected = Object.entries(awaited).flatMap(([suite, names]) => names.map(name => `${suite} ${name}`))

const { stdout, stderr } = spawnSync(process.execPath, [process.argv[2], ...suites], { encoding: "utf8" })
const failed = [...stdout.matchAll(/^FAIL (.*)$/gm)].map(([, line]) => line.replace(/ \[\w+\]/, ""))
const passed = /^([1-9]\d*) passed/m.exec(stdout)?.[1]

assert.ok(passed, `The runner passed no case.\n${stdout}${stderr}`)
assert.deepEqual(failed.sort(), expected.sort(), stdout)
console.log(`Shared runner: ${passed} cases pass, and ${failed.length} need a kind that is not here yet.`)
