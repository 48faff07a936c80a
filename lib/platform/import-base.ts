// Where another package is looked for.
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { importOnce } from "./import-once"

/** The URL that an ES module specifier stands for, as seen from the file at `base`. */
async function resolveFrom(specifier: string, base: string): Promise<string> {
  // Node 20 has no stable way to resolve an import from another place than the importing file.
  const { resolve } = await import("import-meta-resolve")
  return resolve(specifier, base)
}

/** Whether Highstate's backend is running this program. */
export function isHighstateUnit(): boolean {
  return Boolean(process.env.HIGHSTATE_RUNTIME_ENDPOINT && process.env.HIGHSTATE_RUNTIME_TOKEN)
}

/** Resolves a specifier from the program, or in a Highstate unit from its project. Never from this package. */
export async function resolveFromProgram(specifier: string): Promise<string> {
  // Pulumi runs a program in its own folder.
  const program = pathToFileURL(join(process.cwd(), "package.json")).href
  if (!isHighstateUnit()) return resolveFrom(specifier, program)
  const platform = await importOnce<{ getImportBaseUrl(): URL | string }>(
    await resolveFrom("@highstate/pulumi", program),
  )
  return resolveFrom(specifier, String(platform.getImportBaseUrl()))
}
