// Function scripts: files that are given as JavaScript functions, for Bun to run.
import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { runtime } from "@pulumi/pulumi"
import type { ScriptDistribution, ScriptRequest } from "../native"
import { scriptPrograms } from "../native"
import { cross } from "../runtime/bridge"
import { concat, dig, peel } from "../runtime/inputs"

import type { Program } from "./environment"
import type { Environments } from "./parts"

/** A file's name and its function. */
export type NamedProgram = [string, Program]

/** An environment's `files` with a slot for each function, and nothing of any text. */
async function outlineOf(environment: unknown, slots: Program[]): Promise<object> {
  const { known, value: files } = await dig(environment, "files")
  if (!known || typeof files !== "object") return {}
  const entries = Object.entries(files ?? {}).map(async ([name, file]) => {
    const { value } = await peel(file)
    if (typeof value === "function") return [name, { $slot: slots.push(value as Program) - 1 }]
    return [name, value === undefined ? value : ""]
  })
  return { files: files && Object.fromEntries(await Promise.all(entries)) }
}

/**
 * The functions among the effective files. Their being there is no secret, and what a preview does not
 * know is taken for text: otherwise any one file would hide the image, the volumes and the endpoints.
 */
export async function findPrograms(
  { environment, environments }: Environments,
  distribution: ScriptDistribution,
  about: string,
): Promise<NamedProgram[]> {
  const slots: Program[] = []
  const all = await concat([environment], environments)
  const outlines = (all.known ? all.value : [environment]).map(it => outlineOf(it, slots))
  const effective = await cross(scriptPrograms, { distribution, environments: outlines }, { about })
  return Object.entries(effective.value).map(([name, slot]) => [name, slots[slot] as Program])
}

async function textOf(program: Program): Promise<string> {
  const { text, exportName } = await runtime.serializeFunction(program)
  return `#!/usr/local/bin/bun\n${text}\nexports.${exportName}();\n`
}

function nearestPackageJson(folder: string): string | undefined {
  const file = join(folder, "package.json")
  if (existsSync(file)) return readFileSync(file, "utf8")
  return dirname(folder) === folder ? undefined : nearestPackageJson(dirname(folder))
}

/** The text of each function, and of the `package.json` at or above `folder`. */
export async function serializePrograms(
  programs: NamedProgram[],
  folder: string,
): Promise<Pick<ScriptRequest, "programs" | "packageJson">> {
  if (programs.length === 0) return {}
  const texts: [string, string][] = []
  for (const [name, program] of programs) texts.push([name, await textOf(program)])
  return { programs: Object.fromEntries(texts), packageJson: nearestPackageJson(folder) }
}
