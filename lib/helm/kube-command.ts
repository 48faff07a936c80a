import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import type { Namespace } from "../core/namespace"
import { namespacedSite } from "../core/namespaced"
import { clusterOf } from "../core/resource"
import type { Cluster } from "../native"
import { kubeconfigFile, kubeconfigText, kubectlCommand } from "../native"
import { cross } from "../runtime/bridge"
import { Component, owns } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { argumentsOf, chain, dig, omit, peel, pick } from "../runtime/inputs"
import { chosen, nameOf, namespaceNameOf } from "../runtime/live"
import { handedDown, withoutHooks } from "../runtime/options"
import { toOutput, toSecretOutput } from "../runtime/outputs"
import { Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { Workload } from "../workload/workload"
import type { Command, Scripts } from "./command"
import { BuiltInCommand, COMMAND_TYPE } from "./command"
import { commandProviderOf, lacksPosixShell } from "./local-command"
import { platformKubectl } from "./platform-command"

/** Each is shell syntax, and an array is joined by spaces without quoting. Editing one does not run it again. */
type Commands = {
  /** Runs when the resource is created. */
  create: Input<string> | InputArray<string>
  /** Runs when it is updated. */
  update?: Input<string> | InputArray<string>
  /** Runs when it is deleted. */
  delete?: Input<string> | InputArray<string>
}

/** The arguments of a `KubeCommand`. A command is what follows `kubectl`. */
export type KubeCommandArgs = Commands & {
  /** The cluster to run against. */
  cluster: Input<Cluster>
  /** The name for `-n`. The default is the namespace of the kubeconfig's context. */
  namespace?: Input<string>
}

/** The arguments of `KubeCommand.forNamespace`. */
export type NamespaceKubeCommandArgs = Commands & {
  /** The namespace to run in. It also supplies the cluster. */
  namespace: Input<Namespace>
}

/** The arguments of `KubeCommand.execInto`. A command is what runs in the container. */
export type ExecKubeCommandArgs = Commands & {
  /** The workload, one of whose pods runs the command. */
  workload: Input<Workload>
}

const WORKLOAD = Symbol("workload")
type Arguments = KubeCommandArgs & { [WORKLOAD]?: unknown }

const commandName = (name: string): string => `kubectl-${name}`
const aboutCommand = (name: string): string => `KubeCommand ${JSON.stringify(name)}`

/**
 * Runs `kubectl` on the machine that runs Pulumi, in the user's home folder, through Pulumi's `command` provider.
 *
 * - `create`, `update` and `delete` are POSIX shell syntax. An array is joined by spaces without quoting, so quote
 *   any text that is not your own. On Windows a deployment is refused: run Pulumi in WSL.
 * - Editing a command does not run it again. Rename the resource for that.
 * - A secret in a command keeps that command secret. What the command prints is stored and logged as plain text.
 * - `kubectl` comes from `PATH`. The kubeconfig is a secret in the state, and is copied to a private temporary file
 *   while the command runs. It stays the one that the resource was created with, so `delete` fails if that has expired.
 * - In a Highstate unit that has `@highstate/common`, Highstate downloads kubectl 1.36.2 and writes the kubeconfig.
 *
 * **Compared with `@highstate/k8s`.** It works outside a Highstate unit, and the command gets your resource
 * options.
 */
export class KubeCommand extends Component {
  /** What runs it. */
  readonly command: Output<Command>
  /** What the command wrote to standard output. */
  readonly stdout: Output<string>
  /** What the command wrote to standard error. */
  readonly stderr: Output<string>

  constructor(name: string, args: KubeCommandArgs, opts?: ComponentResourceOptions) {
    super("highstate:k8s:KubeCommand", name, withoutHooks(opts))
    // The command is no child, and would not inherit its provider.
    const options = { ...opts, dependsOn: handedDown(opts), provider: commandProviderOf(this) }
    const own = argumentsOf(aboutCommand(name), args)
    const command = owns(
      this,
      peel(opts?.dependsOn && this.urn).then(() => register(this, name, own, options)),
    )
    this.command = toOutput(command)
    this.stdout = toOutput(dig<string>(command, "stdout"))
    this.stderr = toOutput(dig<string>(command, "stderr"))
  }

  /** Runs `kubectl` in a namespace, on its cluster. */
  static forNamespace(
    name: string,
    args: NamespaceKubeCommandArgs,
    opts?: ComponentResourceOptions,
  ): KubeCommand {
    const about = aboutCommand(name)
    const { cluster, namespace } = namespacedSite(argumentsOf(about, args), about)
    return new KubeCommand(name, { ...args, cluster, namespace: namespaceNameOf(namespace) } as never, opts)
  }

  /** Runs a command in a pod of a workload, through `kubectl exec`. */
  static execInto(name: string, args: ExecKubeCommandArgs, opts?: ComponentResourceOptions): KubeCommand {
    const about = aboutCommand(name)
    const workload = chain(argumentsOf(about, args).workload as unknown, given => {
      if (given instanceof Workload) return given
      throw refusal(`${about}: workload: expected a workload, such as a Deployment`)
    })
    const target = {
      cluster: clusterOf(workload),
      namespace: chain(workload, it => chosen(it, "metadata", "namespace")),
      [WORKLOAD]: chain(workload, it => ({ kind: it.kind, name: nameOf(it) })),
    }
    return new KubeCommand(name, { ...args, ...target } as never, opts)
  }
}

function scriptsOf(args: Arguments, about: string, writesKubeconfig: boolean): Scripts {
  const steps = (["create", "update", "delete"] as const).filter(step => step === "create" || args[step])
  const scripts = steps.map(step => {
    const request = {
      command: args[step],
      namespace: args.namespace,
      workload: args[WORKLOAD],
      writesKubeconfig,
    }
    return [step, toOutput(cross(kubectlCommand, request, { about: `${about}: ${step}` }))]
  })
  return Object.fromEntries(scripts)
}

async function register(
  owner: KubeCommand,
  name: string,
  args: Arguments,
  opts: ComponentResourceOptions = {},
): Pending<Command> {
  const about = aboutCommand(name)
  if (!args.cluster) throw refusal(`${about}: cluster: is required; for a Namespace, use forNamespace`)
  if (lacksPosixShell())
    throw refusal(`${about}: its commands need a POSIX shell, which Windows lacks; run Pulumi in WSL`)
  // These two are the KubeCommand's own.
  const options = omit(opts, ["parent", "aliases"])
  const kubeconfig = dig(args.cluster, "kubeconfig")

  const makeCommand = await platformKubectl()
  if (!makeCommand) {
    const text = toSecretOutput(cross(kubeconfigText, { kubeconfig }, { about }))
    const place = await Placement.beside(owner, opts, COMMAND_TYPE, commandName(name))
    const make = (at: ComponentResourceOptions): Command =>
      new BuiltInCommand(commandName(name), scriptsOf(args, about, true), text, at)
    return new Settled(place.put(COMMAND_TYPE, commandName, { ...options, ...place.transformations }, make))
  }
  const file = await cross(kubeconfigFile, pick(args.cluster, "kubeconfig", "id", "connectionId"), { about })
  if (!file.known) leaveOut(about)
  return file
    .revealed()
    .map(known => makeCommand(commandName(name), scriptsOf(args, about, false), known, options))
}
