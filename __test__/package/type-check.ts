import path from "node:path"
import { root } from "../../scripts/shell.mjs"

/** The errors that a compiler finds in `sources`, which import the built package by its name. */
export function typeErrors(ts, sources: { name: string; source: string }[], more: object): string[] {
  const files = new Map(sources.map(({ name, source }) => [path.join(root, `${name}.mts`), source]))
  const settings = {
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    target: "es2022",
    types: ["node"],
    ...more,
  }
  const { options } = ts.convertCompilerOptionsFromJson(settings, root)
  const host = ts.createCompilerHost(options)
  const readFile = host.readFile
  Object.assign(host, {
    getCurrentDirectory: () => root,
    readFile: file => files.get(path.resolve(file)) ?? readFile(file),
  })
  const program = ts.createProgram([...files.keys()], options, host)
  return ts.getPreEmitDiagnostics(program).map(diagnostic => ts.formatDiagnostic(diagnostic, host))
}
