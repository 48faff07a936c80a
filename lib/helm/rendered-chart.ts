import type { local } from "@pulumi/command"
import type { ComponentResourceOptions, CustomResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { NamespaceLike } from "../core/common"
import type { ChartManifest } from "../native"
import { helmTemplateCommand, helmTemplateWords } from "../native"
import { cross } from "../runtime/bridge"
import { Component, owns } from "../runtime/component"
import { argumentsOf, dig } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { mainOptions, withoutHooks } from "../runtime/options"
import { toOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { resolveHelmChart } from "./archive"
import { commandProviderOf, lacksPosixShell, localCommand } from "./local-command"

/** The arguments of a `RenderedChart`. */
export type RenderedChartArgs = {
  /** The chart to render. */
  chart: ChartManifest
  /** The namespace that the templates see. By default Helm chooses, as for `helm template`. */
  namespace?: Input<NamespaceLike>
  /**
   * Each becomes a `--set`. No shell interprets it, but Helm's own syntax applies: dotted keys, `{a,b}` for a list,
   * and `\,` for a comma. A value is an argument of `helm`, so other users of the machine can see it while that runs.
   */
  values?: Input<Record<string, Input<string>>>
}

/**
 * A Helm chart rendered to text by `helm template`, with no cluster. It needs `helm` on `PATH`, and uses Pulumi's
 * `command` provider.
 *
 * The chart is rendered again when a value changes, or the path of its archive. If its templates generate passwords
 * or keys, set `HIGHSTATE_CACHE_DIR` to the same path on every machine that deploys the stack.
 *
 * **Compared with `@highstate/k8s`.** Values are passed literally, where the shell expanded `$`, quotes and
 * backquotes. The previous output is not passed to `helm`, so a chart whose YAML is over 128 KiB can be updated.
 */
export class RenderedChart extends Component {
  /** The command that renders it. */
  readonly command: Output<local.Command>
  /** The rendered YAML. It is secret if a value is. */
  readonly manifest: Output<string>

  constructor(name: string, given: RenderedChartArgs, opts?: ComponentResourceOptions) {
    super("highstate:k8s:RenderedChart", name, withoutHooks(opts))
    const about = `RenderedChart ${JSON.stringify(name)}`
    const { chart, namespace, values } = argumentsOf(about, given)
    const request = { archive: resolveHelmChart(chart), namespace: namespaceNameOf(namespace), values }
    const line: Pending<string | string[]> = lacksPosixShell()
      ? cross(helmTemplateWords, request, { about })
      : cross(helmTemplateCommand, request, { about })

    // The text repeats the values, so the options have to wait to learn whether one is secret.
    const work = line.then(create => {
      const { parent, aliases, transformations, transforms } = opts ?? {}
      const options: CustomResourceOptions = {
        // Existing stacks lack it, and rendering again would change the passwords that a chart generates.
        ...mainOptions(opts, this, { ignoreChanges: ["addPreviousOutputInEnv"] }),
        // Existing stacks have it beside a chart that has a parent, where it inherits nothing from the chart.
        ...(parent && { parent, aliases, transformations, transforms }),
        provider: commandProviderOf(this),
      }
      if (create.secret) options.additionalSecretOutputs = ["stdout", "stderr"]
      // An update would get the last output in a variable, and Linux starts no process with one over 128 KiB.
      const inputs = { ...invocation(create), logging: "stderr", addPreviousOutputInEnv: false } as const
      return new Settled(localCommand(name, inputs, options))
    })
    const command = owns(this, work)
    this.command = toOutput(command)
    this.manifest = toOutput(
      Promise.all([dig<string>(command, "stdout"), line]).then(([text, create]) => text.markedBy(create)),
    )
    this.registerOutputs({ command: this.command, manifest: this.manifest })
  }
}

/** The provider runs `interpreter` with `create` as its last argument, so words need no shell. */
function invocation(line: Settled<string | string[]>): Pick<local.CommandArgs, "create" | "interpreter"> {
  if (!Array.isArray(line.value)) return { create: toOutput(line as Settled<string>) }
  const words = line.value
  return {
    interpreter: toOutput(line.with(words.slice(0, -1))),
    create: toOutput(line.with(words.at(-1) as string)),
  }
}
