// The pages of the manual.
import fs from "node:fs"
import { inRoot } from "../../scripts/shell.mjs"

/** Those whose blocks are the steps of one project. __test__/guides follows them. */
export const GUIDES = [
  "tutorial",
  "rotating-secrets",
  "review",
  "adopting",
  "production",
  "upgrading",
  "migrating",
]

/** The path of each page that is written by hand. */
export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...fs.readdirSync(inRoot("docs")).flatMap(file => (file.endsWith(".md") ? [`docs/${file}`] : [])),
]
