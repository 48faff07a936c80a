import fs from "node:fs"
import { expect, test } from "vitest"
import * as native from "../../index.js"

test("every binding is called by name in a suite of this folder", () => {
  const suites = fs
    .readdirSync(import.meta.dirname)
    .map(file => fs.readFileSync(`${import.meta.dirname}/${file}`, "utf8"))
  const bindings = Object.entries(native).flatMap(([name, value]) =>
    typeof value === "function" ? [name] : [],
  )
  expect(bindings.length).toBeGreaterThan(40)
  expect(bindings.filter(name => !suites.some(source => new RegExp(`\\b${name}[(),]`).test(source)))).toEqual(
    [],
  )
})
