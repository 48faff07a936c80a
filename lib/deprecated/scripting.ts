// The names of function scripts, which the original dropped after 0.20.0.
import type { ScriptDistribution } from "../native"
import { scriptImage } from "../native"
import type { Program } from "../scripting/environment"

/** @deprecated Give the script's text in `files`, with a `#!` line, and an `image` that can run it. */
export type ScriptProgram = Program

/** @deprecated Set `image` in the environment's `alpine` or `ubuntu` part, and read `bundle.image`. */
export const functionScriptImages: Record<ScriptDistribution, string> = {
  alpine: scriptImage({ distribution: "alpine", hasPrograms: true }),
  ubuntu: scriptImage({ distribution: "ubuntu", hasPrograms: true }),
}
