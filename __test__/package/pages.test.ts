// The manual's links lead somewhere, and it stays short enough to read.
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { brokenLinks, proseOf } from "../../scripts/links.mjs"
import { inRoot } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"
import { PAGES } from "./pages.ts"

const read = (page: string) => fs.readFileSync(inRoot(page), "utf8").replaceAll("\r\n", "\n")

test("a missing file and a missing heading are broken links, and code holds none", () => {
  const page = path.join(temporaryFolder(), "page.md")
  const links = "[a](#the-allowto-call) [b](page.md#again-1) [c\nd](gone.md) [e](#gone) `[f](code.md)`"
  fs.writeFileSync(page, `# The \`allowTo\` call\n## Again\n## Again\n${links}\n\`\`\`sh\n# gone\n\`\`\`\n`)
  expect(brokenLinks([page])).toEqual([`${page}: gone.md`, `${page}: #gone`])
})

test("no link is broken", () => {
  const examples = fs.readdirSync(inRoot("examples")).map(name => `examples/${name}/README.md`)
  const pages = [...PAGES, ...examples, "__test__/README.md", "__test__/compat/README.md"].map(inRoot)
  expect(brokenLinks(pages.filter(page => fs.existsSync(page)))).toEqual([])
})

test("another page links to each page", () => {
  const isLinked = (page: string) => PAGES.some(it => it !== page && read(it).includes(path.basename(page)))
  expect(PAGES.filter(page => page !== "README.md" && !isLinked(page))).toEqual([])
})

test("no line outside code is over 200 columns", () => {
  const isWide = (page: string) => /^.{201}/m.test(proseOf(read(page)))
  expect(PAGES.filter(isWide)).toEqual([])
})

test("the pages are together under 176,000 bytes: details belong in doc comments", () => {
  expect(Buffer.byteLength(PAGES.map(read).join(""))).toBeLessThan(176_000)
})
