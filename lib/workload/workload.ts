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
import { connect } from "../policy/connection"
import type { WorkloadConnection } from "../policy/ends"
import type { NetworkPolicy } from "../policy/network-policy"
import type { ConnectionPeer } from "../policy/peer-connection"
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

/**
 * A component that runs pods. Programs may extend it for kinds of their own.
 *
 * **Compared with `@highstate/k8s`.** These are refused:
 * - in `createOrPatchGeneric`, an `existing` that is none of the five kinds, for which a new workload was created;
 * - reading `selector` when the pods have no labels, and an external Service without ports;
 * - a `networkPolicy` that is not a plain object;
 * - in a container, a near miss of `allowedEndpoints`, that key under `template`, a mount with no volume or name,
 *   and a variable with a `key` alone.
 *
 * These failed, and now work:
 * - numbers and booleans as variables, a repeated variable, port or mount, and `enableTun` on an init container;
 * - a container or volume that `template.spec` refines by name, a selector label that the template lacks, and a
 *   Service without ports, which is headless;
 * - the `entity` of a container without ports, of a StatefulSet that is read or patched, and of a patch without
 *   containers;
 * - the terminal of a patch without containers, and `createTerminal` of a CronJob.
 *
 * `terminal`, `networkPolicy`, `initContainer`, `initContainers`, `args` and `existing` no longer end up in the
 * `spec`. The Service gets `protect`, `retainOnDelete` and `deletedWith`. A StatefulSet's claims are read from its
 * `ordinals.start`. A terminal's script has other text: it takes `terminal.shell` literally, and for pods without
 * labels it exits with an error, where it offered every pod of the namespace.
 */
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

  /**
   * A shell in one of the pods, which must still be running. The shell is `bash` unless the argument
   * `terminal.shell` names another. Like every terminal, it holds the cluster's own kubeconfig and is a secret.
   */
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
   *
   * - **Ports** are the pods', not a Service's. The declared ones are those of the containers and the sidecars, and
   *   are written in the clear whatever secret a container holds. A destination with none is refused.
   * - **Pods** are selected by all the labels of their template and by the workload's `selector`.
   *   `app.kubernetes.io/version` and `helm.sh/chart` count only if that selector has them, so that old pods stay
   *   connected during a rollout. If another label changes, the policies no longer select the old pods.
   * - **Order.** For a workload that the program creates, the policies follow from its arguments and do not wait for
   *   it. For one that is read, patched, wrapped or a chart's, they wait for the provider's answer, so pods that need
   *   the connection to get ready need a `NetworkPolicy` with a selector.
   * - **Names** are `api-to-db-egress-<hash>` and `api-to-db-ingress-<hash>`. The hash covers the cluster, both ends,
   *   the given ports and the `parent` option, so none of those may be a secret. Calls that agree in all of these
   *   share one pair of policies, which has the other options of the first.
   *
   * Workloads of two clusters are refused.
   */
  allowTo(
    destination: Input<Workload>,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<WorkloadConnection>
  /**
   * Lets these pods reach a Service, a host, an address range or selected pods, and DNS. From then on, this
   * workload's egress is denied unless a policy allows it. Only a Service has default ports.
   *
   * The destination's pods get an `ingress` policy only if their `Namespace` has `safeDefaults`. Anywhere else that
   * policy would cut them off from their other clients.
   */
  allowTo(
    destination: Input<Workload | ConnectionPeer>,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<Pick<WorkloadConnection, "egress"> & Partial<WorkloadConnection>>
  allowTo(to: unknown, args?: ConnectionArgs, opts?: ResourceOptions): Output<Partial<WorkloadConnection>> {
    return toOutput(connect(`${this.#about}: allowTo`, this, { to }, args, opts))
  }

  /** The same as `source.allowTo(this)`. */
  allowFrom(
    source: Input<Workload>,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<WorkloadConnection>
  /**
   * Lets a Service's pods, an address range or selected pods reach these, on the ports that this workload declares or
   * those in `args`. From then on, this workload's ingress is denied unless a policy allows it.
   *
   * The source's pods get an `egress` policy only if their `Namespace` has `safeDefaults`. Anywhere else that policy
   * would cut them off from all else that they call.
   */
  allowFrom(
    source: Input<Workload | Exclude<ConnectionPeer, { host: unknown }>>,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<Pick<WorkloadConnection, "ingress"> & Partial<WorkloadConnection>>
  allowFrom(
    from: unknown,
    args?: ConnectionArgs,
    opts?: ResourceOptions,
  ): Output<Partial<WorkloadConnection>> {
    return toOutput(connect(`${this.#about}: allowFrom`, this, { from }, args, opts))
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
