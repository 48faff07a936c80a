import type { local } from "@pulumi/command"
import type { ComponentResource, CustomResourceOptions, ProviderResource } from "@pulumi/pulumi"
import { isRealEngine } from "../sdk"

/** Whether the `command` provider would hand a line to `cmd.exe`. Under mocks nothing runs, on any system. */
export const lacksPosixShell = (): boolean => process.platform === "win32" && isRealEngine()

/** The `command` provider that a component was given or inherits. A provider of another package is not it. */
export function commandProviderOf(component: ComponentResource): ProviderResource | undefined {
  return component.getProvider("command:local:Command")
}

/** Registers a command that runs where Pulumi does. Its package loads only for a program that has one. */
export function localCommand(
  name: string,
  args: local.CommandArgs,
  opts: CustomResourceOptions,
): local.Command {
  const command: typeof import("@pulumi/command") = require("@pulumi/command")
  return new command.local.Command(name, args, opts)
}
