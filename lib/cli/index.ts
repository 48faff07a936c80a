#!/usr/bin/env node
// The program `highstate-k8s`. It loads the addon and nothing of Pulumi.
import type { ConnectivityWarning } from "../native"
import { verdictOf, warningReport } from "../native"
import { messageOf } from "../runtime/errors"
import { COMMANDS } from "./commands"
import { REVIEW_HELP } from "./review-help"
import { readArguments, USAGE } from "./usage"

/** The answer is no. Any failure is 2, so that CI can tell the two apart. */
const NO = 1
const FAILED = 2
const UNPROVEN = 3

/** A command that ignored one of these would answer another question than was asked. */
const COMMAND_OF_FLAG = { "fail-on": "review", port: "can-reach", ingress: "connections" }

async function main(): Promise<number> {
  const { options, positionals } = readArguments()
  const [name = "", ...operands] = positionals
  if (options.help || options.version) {
    const help = name === "review" ? REVIEW_HELP : USAGE
    process.stdout.write(options.help ? help : `${require("../../package.json").version}\n`)
    return 0
  }
  if (!Object.hasOwn(COMMANDS, name))
    throw new Error(`name one of the commands ${Object.keys(COMMANDS).join(", ")}; see --help`)
  for (const [flag, command] of Object.entries(COMMAND_OF_FLAG))
    if (flag in options && name !== command) throw new Error(`--${flag} is for ${command} alone`)

  const outcome = await COMMANDS[name as keyof typeof COMMANDS](operands, options)
  const counts = ({ code }: ConnectivityWarning): boolean => !options.ignore?.includes(code)
  const { warnings } = outcome
  const report = typeof warnings === "string" ? warnings : warningReport(warnings.filter(counts))
  if (outcome.text) process.stdout.write(outcome.text)
  process.stderr.write(report)
  const caveats = outcome.caveats.map(({ code }) => code)
  const verdict = outcome.verdict ?? verdictOf({ holds: outcome.isYes, caveats, ignored: options.ignore })
  if (verdict === "in-doubt") return UNPROVEN
  return verdict === "yes" && !(options.strict && report !== "") ? 0 : NO
}

// A reader such as `head` may leave early. Any other failure to write must not pass for success.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || process.exit(FAILED))

// Once all is written, there is no need to free an analysis piece by piece.
process.once("beforeExit", () => process.exit())

main().then(
  code => {
    process.exitCode = code
  },
  error => {
    process.stderr.write(`highstate-k8s: ${messageOf(error)}\n`)
    process.exitCode = FAILED
  },
)
