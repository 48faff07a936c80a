// The published answers of np-guard's netpol-analyzer. They are third-party, and so not in the project.
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { analyzeFiles } from "../../index.js"
import { findConnectivitySets } from "../../scripts/programs.mjs"

const folder = findConnectivitySets()
const sets = folder
  ? fs.readdirSync(folder).filter(name => fs.existsSync(path.join(folder, name, "expected.txt")))
  : []

test.skipIf(!folder)("there are sets to check", () => expect(sets).not.toEqual([]))

test.each(sets)("%s matches line for line", name => {
  const expected = fs.readFileSync(path.join(folder, name, "expected.txt"), "utf8")
  expect(
    analyzeFiles([path.join(folder, name)])
      .format("txt")
      .split("\n"),
  ).toEqual(expected.split("\n"))
})
