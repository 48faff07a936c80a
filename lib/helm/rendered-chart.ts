import type { local } from "@pulumi/command"
import type { ComponentResourceOptions, CustomResourceOptions, Input, Output } from "@pulumi/pulumi"
import type { NamespaceLike } from "../core/common"
import type { ChartManifest } from "../native"
import { helmTemplateCommand } from "../native"
import { cross } from "../runtime/bridge"
import { Component, owns } from "../runtime/component"
import { argumentsOf, dig } from "../runtime/inputs"
import { namespaceNameOf } from "../runtime/live"
import { mainOptions, withoutHooks } from "../runtime/options"
import { toOutput } from "../runtime/outputs"
import { Settled } from "../runtime/settled"
import { resolveHelmChart } from "./archive"
import { commandProviderOf, localCommand } from "./local-command"

/** The arguments of a `RenderedChart`. */
export type RenderedChartArgs = {
  /** The chart to render. */
  chart: ChartManifest
  /** The namespace that the templates see. */
  namespace?: Input<NamespaceLike>
  /** Each becomes a `--set`, whose syntax applies: dotted keys, `{a,b}` for a list, `\,` for a comma. */
  values?: Input<Record<string, Input<string>>>
}

/** A Helm chart rendered to text by `helm template`, with no cluster. */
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
    const line = cross(helmTemplateCommand, request, { about })

    // The text repeats the values, so the options have to wait to learn whether one is secret.
    const work = line.then(create => {
      const { parent, aliases, transformations, transforms } = opts ?? {}
      const options: CustomResourceOptions = {
        ...mainOptions(opts, this),
        // Existing stacks have it beside a chart that has a parent, where it inherits nothing from the chart.
        ...(parent && { parent, aliases, transformations, transforms }),
        provider: commandProviderOf(this),
      }
      if (create.secret) options.additionalSecretOutputs = ["stdout", "stderr"]
      return new Settled(localCommand(name, { create: toOutput(create), logging: "stderr" }, options))
    })
    const command = owns(this, work)
    this.command = toOutput(command)
    this.manifest = toOutput(
      Promise.all([dig<string>(command, "stdout"), line]).then(([text, create]) => text.markedBy(create)),
    )
    this.registerOutputs({ command: this.command, manifest: this.manifest })
  }
}
