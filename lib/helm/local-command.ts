import type { local } from "@pulumi/command"
import type { CustomResourceOptions } from "@pulumi/pulumi"

/** Registers a command that runs where Pulumi does. Its package loads only for a program that has one. */
export function localCommand(
  name: string,
  args: local.CommandArgs,
  opts: CustomResourceOptions,
): local.Command {
  const command: typeof import("@pulumi/command") = require("@pulumi/command")
  return new command.local.Command(name, args, opts)
}
