// Our components for the Services and workloads that a chart rendered.
import type { helm } from "@pulumi/kubernetes"
import type { ComponentResourceOptions } from "@pulumi/pulumi"
import { Service } from "../kinds/service"
import type { Exact, UnitTerminal } from "../native"
import { keepsRunning } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { chain, compute, dig } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { lifetimeOptions } from "../runtime/options"
import { leaveOut, placeholderName } from "../runtime/preview"
import type { Pending, Settled } from "../runtime/settled"
import { DaemonSet } from "../workload/daemon-set"
import { Deployment } from "../workload/deployment"
import { StatefulSet } from "../workload/stateful-set"
import type { Workload } from "../workload/workload"
import type { Installation } from "./installation"
import type { ChartObject } from "./objects"
import { objectsOf, requireNamed, SERVICE_TYPE } from "./objects"

type Kind = "Deployment" | "StatefulSet" | "DaemonSet"
type Named = { name: string; workload: Workload }

const KINDS = { Deployment, StatefulSet, DaemonSet }
const WORKLOAD_TYPES = Object.keys(KINDS).map(kind => `kubernetes:apps/v1:${kind}`)

/** Wraps every workload at once, and each Service when it is first asked for. */
export class ChartContents {
  readonly #installation: Installation
  readonly #options: ComponentResourceOptions
  readonly #rawServices: Pending<ChartObject[]>
  readonly #services = new Map<string, Service>()
  readonly #workloads: Pending<Named[]>

  constructor(installation: Installation, chart: Pending<helm.v4.Chart>) {
    this.#installation = installation
    // A wrapper has no object, and so no state to carry over.
    const { opts } = installation
    this.#options = { ...lifetimeOptions(opts), dependsOn: opts?.dependsOn, parent: opts?.parent }
    this.#rawServices = objectsOf(chart, [SERVICE_TYPE])
    this.#workloads = keepsRunning(this.#wrapWorkloads(chart))
  }

  /** The Service of that name, by default the main one. A preview has it even if it cannot render the chart. */
  async service(given?: string): Pending<Service> {
    const { args, about, namespace, component } = this.#installation
    const name = given ?? args.serviceName ?? this.#installation.name
    const raw = (await this.#rawServices).map(all => requireNamed(all, name, "Service", about).resource)
    const service =
      this.#services.get(name) ??
      Service.wrap(name, { namespace, service: raw } as never, { ...this.#options, parent: component })
    this.#services.set(name, service)
    return raw.with(service)
  }

  /** Every workload, in the chart's order. */
  workloads(): Pending<Workload[]> {
    return chain(this.#workloads, all => all.map(({ workload }) => workload))
  }

  /** The first workload of that name, and of that kind if one is given. */
  workload<W extends Workload>(name: string, kind?: Kind): Pending<W> {
    const { about } = this.#installation
    return this.#workloads.then(workloads =>
      workloads.map(all => {
        const { workload: first } = requireNamed(all, name, "workload", about)
        const found = all.find(it => it.name === name && it.workload.kind === (kind ?? first.kind))
        if (found) return found.workload as W
        throw refusal(`${about}: the workload ${JSON.stringify(name)} is a ${first.kind}, not a ${kind}`)
      }),
    )
  }

  /** `workload`, or in a preview that cannot render the chart, one whose outputs are all unknown. */
  async workloadOrStandIn<W extends Workload>(name: string, kind?: Kind): Promise<W> {
    const found = await this.workload<W>(name, kind)
    return found.known ? found.value : (this.#wrap(kind ?? "Deployment", placeholderName(), found) as W)
  }

  /** The terminals of every workload. Where there are several workloads, a title says whose it is. */
  terminals(): Pending<Exact<UnitTerminal>[]> {
    return chain(this.#workloads, all => {
      const titled = all.flatMap(({ name, workload }) =>
        workload.terminals.map(terminal =>
          chain(terminal, it =>
            all.length > 1 ? { ...it, meta: { ...it.meta, title: `${it.meta.title} | ${name}` } } : it,
          ),
        ),
      )
      return compute(titled as unknown, terminals => terminals as Exact<UnitTerminal>[])
    })
  }

  async #wrapWorkloads(chart: Pending<helm.v4.Chart>): Pending<Named[]> {
    const objects = await objectsOf(chart, WORKLOAD_TYPES)
    if (!objects.known) leaveOut(`the objects of ${this.#installation.about}`)
    return objects.map(all =>
      all.map(object => {
        const kind = object.type.replace(/^.*:/, "") as Kind
        const service = kind === "StatefulSet" ? this.#serviceOfSet(object) : undefined
        return {
          name: object.name,
          workload: this.#wrap(kind, object.name, objects.with(object.resource), service),
        }
      }),
    )
  }

  /** Its parent is the chart's own, not the chart: existing stacks have it there. */
  #wrap(kind: Kind, name: string, resource: Settled<unknown>, service?: Pending<unknown>): Workload {
    const { namespace, args } = this.#installation
    const wrapped = { namespace, terminal: args.terminal, service, [rowOf(kind).key]: resource }
    return KINDS[kind].wrap(name, wrapped as never, this.#options)
  }

  async #serviceOfSet({ name, resource }: ChartObject): Pending<Service | undefined> {
    const governing = await dig<string | undefined>(resource, "spec", "serviceName")
    const wanted = [this.#installation.args.serviceName ?? name, governing.value]
    return chain(this.#rawServices, all => {
      const found = wanted.find(candidate => all.some(service => service.name === candidate))
      return found === undefined ? undefined : this.service(found)
    })
  }
}
