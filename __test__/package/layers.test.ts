// The lint of lib/'s imports must be able to fail.
import { expect, test } from "vitest"
import { layerFaults } from "../../scripts/layers.mjs"

test.each([
  [{ "runtime/a": 'import type { B } from "../core/b"' }, ["runtime/a imports core/b, a later layer"]],
  [
    { "helm/a": 'import "./b"', "helm/b": 'export type { A } from "./a"' },
    ["helm/a is in a circle of imports", "helm/b is in a circle of imports"],
  ],
  [{ "core/a": 'import "./b"', "core/b": 'import "./a"; import "../runtime/c"' }, []],
  [{ "new/a": "" }, [expect.stringContaining("in no layer")]],
  [
    { "core/a": "resource.__name", sdk: "resource.__name" },
    [expect.stringContaining("core/a uses a private")],
  ],
])("%j", (files, faults) => {
  expect(layerFaults(new Map(Object.entries(files)))).toEqual(faults)
})
