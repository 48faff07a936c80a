// The licences of the crates that are linked into a binary, most of which ask to be shipped with it.
import fs from "node:fs"
import path from "node:path"
import { output } from "./shell.mjs"

function linkedCrates(targets) {
  const args = ["metadata", "--locked", "--format-version=1", ...targets.map(it => `--filter-platform=${it}`)]
  const { packages, resolve } = JSON.parse(output("cargo", args))
  const linked = new Set([resolve.root])
  for (const id of linked)
    for (const { pkg, dep_kinds } of resolve.nodes.find(node => node.id === id).deps)
      if (dep_kinds.some(({ kind }) => kind === null)) linked.add(pkg)
  return packages.filter(({ id }) => id !== resolve.root && linked.has(id))
}

function licenceTexts({ manifest_path }) {
  const folder = path.dirname(manifest_path)
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(entry => entry.isFile() && /^(licen[cs]e|notice|copying|copyright)/i.test(entry.name))
    .map(({ name }) => fs.readFileSync(path.join(folder, name), "utf8").trim())
}

/** Lists the crates of Rust's `targets`, and then gives each text once, under the crates that have it. */
export function notices(targets) {
  const crates = linkedCrates(targets)
  const holders = new Map()
  for (const crate of crates)
    for (const text of licenceTexts(crate)) holders.set(text, [...(holders.get(text) ?? []), crate.name])
  const list = crates.map(it => `${it.name} ${it.version}: ${it.license}, ${it.repository ?? "crates.io"}`)
  return [
    `The binary is built from Rust's standard library (MIT OR Apache-2.0) and these crates.\n\n${list.join("\n")}`,
    ...[...holders].map(([text, names]) => `From ${names.join(", ")}:\n\n${text}`),
  ].join(`\n\n${"-".repeat(80)}\n\n`)
}
