import type { helm } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Output } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import { namespacedSite } from "../core/namespaced"
import type { AccessPointRoute } from "../gateway/access-point-route"
import type { Service } from "../kinds/service"
import type { Exact, UnitTerminal } from "../native"
import type { NetworkPolicy } from "../policy/network-policy"
import { Component, constructs, keepsRunning } from "../runtime/component"
import { argumentsOf } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { forDeploymentOnly } from "../sdk"
import type { Deployment } from "../workload/deployment"
import type { StatefulSet } from "../workload/stateful-set"
import type { Workload } from "../workload/workload"
import type { ChartArgs, OlderChartArgs } from "./arguments"
import { ChartContents } from "./contents"
import { install } from "./install"
import { policiesOf } from "./policies"
import { routesOf } from "./routes"

/**
 * A Helm chart, pinned by its digest, whose Services and workloads are components like any other.
 *
 * While one of its values is unknown, a preview lists the chart without its objects, and warns.
 *
 * The charts of one program cannot have two workloads of one kind and name, or two requested Services of one name,
 * even in different namespaces, because their URNs would be equal.
 *
 * **Compared with `@highstate/k8s`.** A cached archive's SHA-256 is checked at each use, and a wrong one is
 * refused, where the original trusted its name. A download no longer deletes other archives from the cache. A
 * patch operation outside RFC 6902, such as `inc`, is refused.
 *
 * The chart's policies keep their own `description`. The first is named `{name}` and the others `{name}-{index}`,
 * where the original failed, so reordering them changes them. DaemonSets join `workloads` and `terminals`. A
 * Service that is made a `ClusterIP` loses its node ports and load balancer fields. A chart now works without
 * `HIGHSTATE_CACHE_DIR`, and with a StatefulSet that has no Service of its name. `routes` may still be an array,
 * as in older versions, but prefer a record.
 */
export class Chart extends Component {
  /** The plain Pulumi resource. */
  readonly chart: Output<helm.v4.Chart>
  /** The policies of `networkPolicy`, then of `networkPolicies`. */
  readonly networkPolicies: Output<NetworkPolicy[]>
  /** The routes of `route`, then of `routes`. */
  readonly routes: Output<AccessPointRoute[]>
  /** The chart's Deployments, StatefulSets and DaemonSets, in its order. */
  readonly workloads: Output<Workload[]>

  readonly #name: string
  readonly #contents: ChartContents

  constructor(name: string, given: ChartArgs | OlderChartArgs, opts?: ComponentResourceOptions) {
    // Inherited, they would run after the transform of the main Service. So each child is handed them.
    super("highstate:k8s:Chart", name, { ...opts, transforms: undefined })
    const about = `Chart ${JSON.stringify(name)}`
    const args = argumentsOf(about, given as ChartArgs)
    const installation = { name, about, args, opts, component: this, ...namespacedSite(args, about) }
    const chart = constructs(this, install(installation))

    this.#name = name
    this.#contents = new ChartContents(installation, chart)
    this.chart = toOutput(chart)
    this.networkPolicies = toOutput(policiesOf(installation))
    this.routes = toOutput(keepsRunning(routesOf(installation, name => this.#contents.service(name))))
    this.workloads = toOutput(this.#contents.workloads())
  }

  /** The main Service. Without one, this Output fails. */
  get service(): Output<Service> {
    return this.getServiceOutput(undefined)
  }

  // Pulumi assigns to the properties that a stack's state has for the component.
  set service(_ignored: Output<Service>) {}

  /** The terminals of every workload. */
  get terminals(): Output<Exact<UnitTerminal>[]> {
    return toOutput(this.#contents.terminals())
  }

  set terminals(_ignored: Output<Exact<UnitTerminal>[]>) {}

  /** The Deployment that has the chart's Pulumi name. Without one, this Output fails. */
  get deployment(): Output<Deployment> {
    return this.getDeploymentOutput(this.#name)
  }

  /** The StatefulSet that has the chart's Pulumi name. Without one, this Output fails. */
  get statefulSet(): Output<StatefulSet> {
    return this.getStatefulSetOutput(this.#name)
  }

  /** The Service of that name, by default the main one. */
  getServiceOutput(name: string | undefined): Output<Service> {
    return toOutput(this.#contents.service(name))
  }

  /** `getServiceOutput`, as a promise. */
  getService(name?: string): Promise<Service> {
    return CallSite.follow(async () => (await this.#contents.service(name)).value)
  }

  /** The first workload of that name. */
  getWorkloadOutput(name: string): Output<Workload> {
    return toOutput(this.#contents.workload(name))
  }

  /** `getWorkloadOutput`, as a promise. */
  getWorkload(name: string): Promise<Workload> {
    return CallSite.follow(() => this.#contents.workloadOrStandIn(name))
  }

  /** The Deployment of that name. */
  getDeploymentOutput(name: string): Output<Deployment> {
    return toOutput(this.#contents.workload<Deployment>(name, "Deployment"))
  }

  /** `getDeploymentOutput`, as a promise. */
  getDeployment(name: string): Promise<Deployment> {
    return CallSite.follow(() => this.#contents.workloadOrStandIn(name, "Deployment"))
  }

  /** The StatefulSet of that name. */
  getStatefulSetOutput(name: string): Output<StatefulSet> {
    return toOutput(this.#contents.workload<StatefulSet>(name, "StatefulSet"))
  }

  /** `getStatefulSetOutput`, as a promise. */
  getStatefulSet(name: string): Promise<StatefulSet> {
    return CallSite.follow(() => this.#contents.workloadOrStandIn(name, "StatefulSet"))
  }
}

forDeploymentOnly(Chart)
