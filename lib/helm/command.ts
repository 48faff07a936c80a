// The Command of a KubeCommand, in a program that is no Highstate unit.
import type { ComponentResource, ComponentResourceOptions, Output } from "@pulumi/pulumi"
import { Component } from "../runtime/component"
import { peel } from "../runtime/inputs"
import { mainOptions, withoutHooks } from "../runtime/options"
import { forDeploymentOnly } from "../sdk"
import { commandProviderOf, localCommand } from "./local-command"

/** A command that runs on the machine that runs Pulumi. */
export interface Command extends ComponentResource {
  /** What it wrote to standard output. */
  readonly stdout: Output<string>
  /** What it wrote to standard error. */
  readonly stderr: Output<string>
  /** Resolves to `stdout` once it has run. */
  wait(): Promise<string>
}

/** @internal What to run at each step of the resource's life. */
export type Scripts = Partial<Record<"create" | "update" | "delete", Output<string>>>

/** @internal The Pulumi type of both Commands. */
export const COMMAND_TYPE = "highstate:common:Command"

/** @internal It has the type and the child of Highstate's own, so a stack can move between the two. */
export class BuiltInCommand extends Component implements Command {
  readonly stdout: Output<string>
  readonly stderr: Output<string>

  constructor(name: string, scripts: Scripts, kubeconfig: Output<string>, opts: ComponentResourceOptions) {
    super(COMMAND_TYPE, name, withoutHooks(opts))
    const environment = { HIGHSTATE_KUBECONFIG: kubeconfig }
    // Any changed input runs the command again, and neither an edit nor a new credential should. Existing stacks
    // have a `dir`, the home folder of the machine that created them. The script now goes there by itself.
    const ignoreChanges = ["create", "update", "delete", "environment", "dir"]
    const command = localCommand(
      name,
      { ...scripts, addPreviousOutputInEnv: false, environment },
      { ...mainOptions(opts, this, { ignoreChanges }), provider: commandProviderOf(this) },
    )
    this.stdout = command.stdout
    this.stderr = command.stderr
  }

  /** A preview runs nothing, and goes on with an empty text. */
  async wait(): Promise<string> {
    const { known, value } = await peel(this.stdout)
    return known ? (value ?? "") : ""
  }
}

forDeploymentOnly(BuiltInCommand)
