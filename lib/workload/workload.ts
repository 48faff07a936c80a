import type { types } from "@pulumi/kubernetes"
import type {
  ComponentResourceOptions,
  CustomResourceOptions,
  Input,
  Inputs,
  Output,
  ResourceOptions,
} from "@pulumi/pulumi"
import type { DeepInput, InputArray, SelectorLike } from "../core/common"
import type { Namespace } from "../core/namespace"
import { NamespacedResource } from "../core/resource"
import type { AccessPointRoute } from "../gateway/access-point-route"
import { images } from "../images"
import type { Service } from "../kinds/service"
import type { Exact, L3Endpoint, UnitTerminal, WorkloadEntity } from "../native"
import { kubeconfigText, mergeEndpoints, podSelector, workloadTerminal } from "../native"
import type { ConnectionArgs } from "../policy/arguments"
import type { WorkloadConnection } from "../policy/connection"
import { connect } from "../policy/connection"
import type { NetworkPolicy } from "../policy/network-policy"
import type { Pods } from "../policy/pods"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { chain, compute, concat, dig, pick, settle } from "../runtime/inputs"
import { chosen, nameOf } from "../runtime/live"
import type { Property } from "../runtime/outputs"
import { begun, defineOutputs, LazyOutput, toOutput, toSecretOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { forDeploymentOnly } from "../sdk"
import type { Container, GenericWorkloadArgs, WorkloadTerminalArgs } from "./arguments"
import { createOrPatchGeneric } from "./generic"
import { livePods, sentPods, sentWithContainers } from "./pods"

type TerminalMeta = UnitTerminal["meta"]

/** A component that runs pods. Programs may extend it for kinds of their own. */
export abstract class Workload extends NamespacedResource {
  /** The pod template, as the API server returned it. For a patch it has only the patch's own containers. */
  declare readonly podTemplate: Output<types.output.core.v1.PodTemplateSpec>
  /** The policy that the arguments asked for, if any. */
  declare readonly networkPolicy: Output<NetworkPolicy | undefined>
  /** The Service that the arguments asked for, if any. */
  declare readonly optionalService: Output<Service | undefined>

  readonly #name: string
  readonly #terminalArgs: Input<WorkloadTerminalArgs | undefined>
  readonly #containers: Input<Container[]> | LazyOutput<Container[]>
  readonly #routes: Property<AccessPointRoute[]>

  /** For a subclass, which registers the object itself and passes its outputs here. */
  protected constructor(
    type: string,
    name: string,
    args: Inputs,
    opts: ComponentResourceOptions | undefined,
    metadata: Property<types.output.meta.v1.ObjectMeta>,
    namespace: Property<Namespace>,
    terminalArgs: Input<WorkloadTerminalArgs | undefined>,
    containers: Input<Container[]> | LazyOutput<Container[]>,
    podTemplate: Property<types.output.core.v1.PodTemplateSpec>,
    networkPolicy: Property<NetworkPolicy | undefined>,
    optionalService: Property<Service | undefined> = begun<Service | undefined>(new Settled(undefined)),
    routes: Property<AccessPointRoute[]> = begun<AccessPointRoute[]>(new Settled([])),
  ) {
    super(type, name, args, opts, metadata, namespace)
    defineOutputs<Workload>(this, { podTemplate, networkPolicy, optionalService })
    this.#name = name
    this.#terminalArgs = terminalArgs
    this.#containers = containers
    this.#routes = routes
  }

  /** Describes the workload to other programs. */
  abstract override get entity(): Output<Exact<WorkloadEntity>>

  /** The metadata of the pod template, whose labels find the pods. */
  protected abstract get templateMetadata(): Output<types.output.meta.v1.ObjectMeta>

  /** How the shell terminal is shown. */
  protected abstract getTerminalMeta(): Input<DeepInput<TerminalMeta>>

  /** The containers as they were given, resolved but not mapped. */
  protected get containers(): Output<Container[]> {
    const given = this.#containers
    return toOutput(settle(given instanceof LazyOutput ? given.read() : given) as Pending<Container[]>)
  }

  /** The Service that the arguments asked for. Without one, this Output fails. */
  get service(): Output<Service> {
    return toOutput(
      compute(dig<Service | undefined>(this, "optionalService"), service => {
        if (service) return service
        throw refusal(`${this.#about} has no service; ask for one with service: {}`)
      }),
    )
  }

  /** The routes that lead to the workload. */
  get routes(): Output<AccessPointRoute[]> {
    return this.#routes instanceof LazyOutput ? this.#routes.output : this.#routes
  }

  /** Where its routes answer. The Service's own are `service.endpoints`. */
  get endpoints(): Output<Exact<L3Endpoint>[]> {
    const all = chain(this.routes, routes => concat(...routes.map(route => dig(route, "route", "endpoints"))))
    return toOutput(cross(mergeEndpoints<Exact<L3Endpoint>>, all))
  }

  /** Selects the workload's pods, by all the labels of its template. */
  get selector(): Output<SelectorLike> {
    return toOutput<SelectorLike>(cross(podSelector, { name: this.#name, labels: this.podLabels() }))
  }

  /** A shell in one of the pods. Like every terminal, it holds the cluster's kubeconfig and is a secret. */
  get terminal(): Output<Exact<UnitTerminal>> {
    return this.#terminal({ shell: { shell: dig(this.#terminalArgs, "shell") } })
  }

  /** The logs of one of the pods. */
  get logsTerminal(): Output<Exact<UnitTerminal>> {
    return this.#terminal({ logs: {} })
  }

  /** `logsTerminal`, then `terminal`. */
  get terminals(): Output<Exact<UnitTerminal>>[] {
    return [this.logsTerminal, this.terminal]
  }

  /** A terminal that runs `command` in the first container. `meta` and `spec` are laid over `terminal`'s. */
  createTerminal(
    name: string,
    meta: Input<DeepInput<Partial<TerminalMeta>>>,
    command: InputArray<string>,
    spec?: DeepInput<Pick<UnitTerminal["spec"], "env" | "files">>,
  ): Output<Exact<UnitTerminal>> {
    return this.#terminal({ command: { name, meta, command, env: spec?.env, files: spec?.files } })
  }

  /**
   * Lets these pods reach `destination`'s, on the ports that it declares or those in `args`, and DNS. From
   * then on, this workload's egress and the destination's ingress are denied unless a policy allows them.
   */
  allowTo(
    destination: Input<Workload>,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<WorkloadConnection> {
    return toOutput(connect(`${this.#about}: allowTo`, this, destination, args, opts))
  }

  /** The same as `source.allowTo(this)`. */
  allowFrom(
    source: Input<Workload>,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<WorkloadConnection> {
    return toOutput(connect(`${this.#about}: allowFrom`, source, this, args, opts))
  }

  /** @internal A kind of a program's own is taken to have its pod template where a Deployment has it. */
  describePods(): Pods {
    const sent = sentWithContainers.get(this.#containers)
    if (sent) return sentPods("Deployment", sent)
    const spec = dig(this, "podTemplate").then(template => template.map(it => ({ template: it })))
    return livePods(this, { name: this.#name, about: this.#about }, spec, ["template"])
  }

  /**
   * Patches the `existing` workload, whatever its kind, or creates one of `defaultType`. Unlike a kind's own
   * `createOrPatch`, it decides once `existing` has resolved.
   */
  static createOrPatchGeneric(
    name: string,
    args: GenericWorkloadArgs,
    opts?: CustomResourceOptions,
  ): Output<Workload> {
    // The kinds extend this class, so they cannot load before it.
    return toOutput(createOrPatchGeneric<Workload>(import("./kinds.js"), name, args, opts))
  }

  /** @internal */
  protected podLabels(): Pending<unknown> {
    return dig(this, "podTemplate", "metadata", "labels")
  }

  /** @internal The name of the container that terminals enter. */
  protected firstContainer(): Pending<string | undefined> {
    return dig(this, "podTemplate", "spec", "containers", "0", "name")
  }

  get #about(): string {
    return `${this.kind} ${JSON.stringify(this.#name)}`
  }

  #terminal(action: object): Output<Exact<UnitTerminal>> {
    const request = {
      image: images["terminal-kubectl"].image,
      kubeconfig: cross(kubeconfigText, pick(this.settledCluster, "kubeconfig")),
      workload: {
        kind: this.kind,
        name: nameOf(this),
        namespace: chosen(this, "metadata", "namespace"),
        labels: dig(this.templateMetadata, "labels"),
        container: this.firstContainer(),
      },
      meta: this.getTerminalMeta(),
      action,
    }
    return toSecretOutput(cross(workloadTerminal, request, { about: this.#about }))
  }
}

forDeploymentOnly(Workload)
