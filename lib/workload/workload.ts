import type { types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Inputs, Output } from "@pulumi/pulumi"
import { output } from "@pulumi/pulumi"
import type { SelectorLike } from "../kinds/common"
import type { Namespace } from "../kinds/namespace"
import type { Service } from "../kinds/service"
import type { WorkloadEntity } from "../native"
import { podSelector } from "../native"
import type { NetworkPolicy } from "../policy/network-policy"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { compute, dig } from "../runtime/inputs"
import { entityOf, NamespacedResource } from "../runtime/resource"
import { toOutput } from "../runtime/settled"
import type { Container } from "./arguments"

/** A component that runs pods. */
export abstract class Workload extends NamespacedResource {
  readonly #name: string
  readonly #containers: Output<Container[]>

  protected constructor(
    type: string,
    name: string,
    args: Inputs,
    opts: ComponentResourceOptions | undefined,
    metadata: Output<types.output.meta.v1.ObjectMeta>,
    namespace: Output<Namespace>,
    _terminalArgs: undefined,
    containers: Output<Container[]>,
    /** The pod template, as the API server returned it. */
    readonly podTemplate: Output<types.output.core.v1.PodTemplateSpec>,
    /** The policy that the arguments asked for, if any. */
    readonly networkPolicy: Output<NetworkPolicy | undefined>,
    /** The Service that the arguments asked for, if any. */
    readonly optionalService: Output<Service | undefined> = output(undefined),
  ) {
    super(type, name, args, opts, metadata, namespace)
    this.#name = name
    this.#containers = containers
  }

  abstract override get entity(): Output<WorkloadEntity>

  /** The containers as they were given, resolved but not mapped. */
  protected get containers(): Output<Container[]> {
    return this.#containers
  }

  /** The Service that the arguments asked for. Without one, this Output fails. */
  get service(): Output<Service> {
    return toOutput(
      compute(this.optionalService, service => {
        if (service) return service
        throw refusal(
          `${this.kind} ${JSON.stringify(this.#name)} has no service; ask for one with service: {}`,
        )
      }),
    )
  }

  /** Selects the workload's pods, by all the labels of its template. */
  get selector(): Output<SelectorLike> {
    const labels = dig(this.podTemplate, "metadata", "labels")
    return toOutput<SelectorLike>(cross(podSelector, { name: this.#name, labels }))
  }

  /** @internal The entity of a built-in kind. */
  protected entityWith(spec: unknown): Output<WorkloadEntity> {
    return entityOf(this, { spec, service: dig(this.optionalService, "entity") })
  }
}
