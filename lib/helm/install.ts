// The Helm chart that a `Chart` registers.

import { helm } from "@pulumi/kubernetes"
import { log } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import { ownTransform } from "../runtime/component"
import { defaultDenyOf } from "../runtime/hardening"
import { omit } from "../runtime/inputs"
import { formerNamesOf } from "../runtime/lineage"
import { namespaceNameOf } from "../runtime/live"
import { mainOptions, withoutHooks } from "../runtime/options"
import { inputsOf, toOutput } from "../runtime/outputs"
import { leaveOut } from "../runtime/preview"
import { targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { resolveHelmChart } from "./archive"
import type { Installation } from "./installation"
import { mainServiceTransform } from "./main-service"
import { valuesOf } from "./values"

/** Registers the Helm chart as soon as its provider is known. */
export async function install(installation: Installation): Pending<helm.v4.Chart> {
  const { name, about, args, opts, component, namespace } = installation
  const cluster = await installation.cluster
  const target = await targetOf(cluster)
  if (!target) {
    leaveOut(about)
    return cluster.revealed().asUnknown()
  }
  const [former] = args.name === undefined ? await formerNamesOf(component) : []
  if (former !== undefined) {
    const fix = `set name and resourcePrefix to ${JSON.stringify(former)} to keep them`
    await log.warn(`${about}: its release is named after it, so the rename may replace its objects; ${fix}`)
  }
  const inputs = {
    // The SDK takes the arguments that it knows, which leaves ours out and lets a newer one's through.
    ...omit(args, ["version", "repositoryOpts"]),
    chart: CallSite.of(component).run(() => resolveHelmChart(args.chart)),
    namespace: toOutput(namespaceNameOf(namespace)),
    values: toOutput(valuesOf(args, about)),
  }
  inputsOf(component, inputs)
  const defaultDeny = await defaultDenyOf(namespace)
  // It has no one object, so its hooks stay with the component.
  const more = {
    provider: target.options.provider,
    dependsOn: defaultDeny && [defaultDeny],
    transforms: [...(opts?.transforms ?? []), ownTransform(mainServiceTransform(installation))],
  }
  return new Settled(new helm.v4.Chart(name, inputs, mainOptions(withoutHooks(opts), component, more)))
}
