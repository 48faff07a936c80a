// The TypeScript examples of the manual, each a program of its own. __test__/guides runs those of the guides.
import fs from "node:fs"
import path from "node:path"
import { expect } from "vitest"
import "../../dist/testing/vitest.mjs"
import { render } from "../../dist/testing/index.js"
import { programOf } from "../../scripts/examples.mjs"
import { root } from "../../scripts/shell.mjs"
import { GUIDES, PAGES } from "./pages.ts"

/** Each example. One that `needsCluster` calls an API server, and is run by the suites that have one. */
export const examples = PAGES.filter(page => !GUIDES.includes(path.basename(page, ".md"))).flatMap(page =>
  [...fs.readFileSync(path.join(root, page), "utf8").matchAll(/^```ts\n(.*?)^```/gms)].map(
    ([, source], index) => ({
      name: `${page.replace(/\W/g, "-")}-${index + 1}`,
      source,
      needsCluster: /\b(discoverCluster|issueKubeconfig)\(/.test(source),
    }),
  ),
)

/** Runs an example as a program, and then the tests that it declares. It must do one or the other. */
export async function runExample({ name, source }, options = {}) {
  const cases = []
  const vitest = { expect, test: (_title, body) => cases.push(body) }
  const { manifests, result } = await render(
    programOf(source, name, { vitest, "highstate-k8s-native/vitest": {} }),
    options,
  )
  for (const body of cases) await body()
  expect(manifests.length + Object.keys(result).length + cases.length).toBeGreaterThan(0)
}
