// The cases that define "drop-in". README.md in this folder describes them.
import fs from "node:fs"
import { describe, expect, test } from "vitest"
import { compare, mask } from "./compare.mjs"
import { runCase } from "./harness.mjs"

const read = (file: string) => JSON.parse(fs.readFileSync(new URL(file, import.meta.url), "utf8"))
const overruled = read("overruled.json").map(({ difference }) => new RegExp(difference))
const used = new Set()

function isOverruled(difference: string) {
  const rule = overruled.find(pattern => pattern.test(difference))
  used.add(rule)
  return rule !== undefined
}

for (const file of fs.readdirSync(new URL("cases", import.meta.url))) {
  const suite = file.replace(".mjs", "")
  const { default: cases } = await import(`./cases/${suite}.mjs`)
  const recordings = suite.endsWith("-corrections") ? {} : read(`expected/${suite}.json`)

  describe(suite, () => {
    for (const [name, definition] of Object.entries(cases)) {
      const {
        run,
        check,
        throws,
        mayThrow,
        masks = [],
      } = typeof definition === "function" ? { run: definition } : definition
      test(name, async () => {
        const outcome = await runCase(`${suite}/${name}`, run)
        if (throws) return expect(outcome.error).toMatch(throws)
        if (!mayThrow) expect(outcome.error).toBeUndefined()
        if (check) return await check(outcome)
        const differences = compare(recordings[name], mask(outcome.raw, masks))
        expect(differences.filter(it => !isOverruled(`${suite}/${name}: ${it}`))).toEqual([])
      })
    }
  })
}

test("every overruling is still needed", () => {
  expect(overruled.filter(rule => !used.has(rule))).toEqual([])
})
