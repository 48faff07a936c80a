// The `data` of a bundle's ConfigMap.
import type { ScriptDistribution } from "../native"
import { scriptData } from "../native"
import { cross } from "../runtime/bridge"
import { dig, settle, within } from "../runtime/inputs"
import type { Pending } from "../runtime/settled"
import type { Environments } from "./parts"
import { eachValue, partOf } from "./parts"
import type { NamedProgram } from "./programs"
import { serializePrograms } from "./programs"

/** JSON would drop a function. As a slot it is accepted among the files, and refused elsewhere. */
function texts(record: unknown): Pending<unknown> {
  return eachValue(record, value => (typeof value === "function" ? { $slot: 0 } : value))
}

/** Every file of a bundle. They are secret if anything in an environment is. */
export async function dataOf(
  pair: Environments,
  distribution: ScriptDistribution,
  programs: Promise<NamedProgram[]>,
  about: string,
): Pending<Record<string, string>> {
  const folder = process.cwd()
  const serialized = programs.then(found => serializePrograms(found, folder))
  const request = {
    distribution,
    programs: dig(serialized, "programs"),
    packageJson: dig(serialized, "packageJson"),
    ...partOf(pair, environment => ({
      files: texts(environment.files),
      setupScripts: texts(environment.setupScripts),
      cleanupScripts: texts(environment.cleanupScripts),
      [distribution]: within(environment[distribution], own => ({
        preInstallPackages: own.preInstallPackages,
        preInstallScripts: texts(own.preInstallScripts),
        packages: own.packages,
      })),
    })),
  }
  const [data, whole] = await Promise.all([cross(scriptData, request, { about }), settle(pair)])
  return whole.secret ? data.concealed() : data
}
