// The cases that define "drop-in". README.md in this folder describes them.
import fs from "node:fs"
import { describe, expect, test } from "vitest"
import { compare, mask } from "./compare.mjs"
import { runCase } from "./harness.mjs"

const read = (file: string) => JSON.parse(fs.readFileSync(new URL(file, import.meta.url), "utf8"))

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
        if (check) await check(outcome)
        else expect(compare(recordings[name], mask(outcome.raw, masks))).toEqual([])
      })
    }
  })
}
