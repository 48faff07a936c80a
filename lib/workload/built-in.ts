// What the five kinds share, between `Workload` and each of them.
import type { types } from "@pulumi/kubernetes"
import type { CustomResource, Input, Output, OutputInstance } from "@pulumi/pulumi"
import { namespacedBase } from "../core/namespaced"
import { entityOf } from "../core/resource"
import type { Exact, NamespacedResourceEntity, UnitTerminal, WorkloadEntity } from "../native"
import { ownedWorkloadSpec, workloadTerminalMeta } from "../native"
import type { Pods } from "../policy/pods"
import { cross } from "../runtime/bridge"
import { constructs, owns } from "../runtime/component"
import { dig } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { nameOf } from "../runtime/live"
import { begun, defineOutputs, LazyOutput, toOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import { givenContainers } from "./containers"
import type { WorkloadParts } from "./lifecycle"
import { livePods, sentPods } from "./pods"
import { Workload } from "./workload"

/** The spec in an entity. A CronJob's is that of its Job. */
type JobSpecOf<Spec> = Spec extends { jobTemplate: { spec: infer Job } } ? Job : Spec

/** `Extract` changes nothing, but shows the compiler that this fits `Workload`'s for any `Spec`. */
type EntityOutput<Spec> = Extract<
  Output<Exact<WorkloadEntity> & { spec: JobSpecOf<Spec> }>,
  Output<Exact<WorkloadEntity>>
>

/** A workload of one of Kubernetes's own kinds. */
export abstract class BuiltInWorkload<Spec, Status> extends Workload {
  /** The spec, with the API server's defaults. For a patch it has only the patch's own containers. */
  declare readonly spec: Output<Spec>
  /** The status that the API server reported. */
  declare readonly status: Output<Status>

  readonly #object: Pending<CustomResource>
  readonly #templatePath: string[]
  readonly #parts: WorkloadParts

  /** @internal */
  protected constructor(parts: WorkloadParts) {
    const { args, mode, about, body, object, implied } = parts
    const { kind, policy, service, routes } = implied
    const live = parts.live<Spec>("spec")
    const spec =
      mode === "patch"
        ? begun(
            cross(
              ownedWorkloadSpec,
              { kind, live: live.read(), sent: body.spec },
              { about },
            ) as Pending<Spec>,
          )
        : live
    const { templatePath } = rowOf(kind)
    super(
      ...namespacedBase(parts),
      args.terminal,
      new LazyOutput(() => givenContainers(args)),
      new LazyOutput(() => dig<types.output.core.v1.PodTemplateSpec>(spec.read(), ...templatePath)),
      begun(policy),
      begun(service),
      routes && begun(routes),
    )
    defineOutputs<Record<"spec" | "status", OutputInstance<unknown>>>(this, {
      spec,
      status: parts.live("status"),
    })
    this.#object = object
    this.#templatePath = templatePath
    this.#parts = parts
    constructs(this, policy)
    if (implied.companions) constructs(this, implied.companions)
    if (mode !== "wrap") owns(this, service)
  }

  /** Describes the workload to other programs, with its spec and its Service's entity. */
  override get entity(): EntityOutput<Spec> {
    return entityOf(this, { spec: dig(this, "spec"), service: this.serviceEntity() }) as EntityOutput<Spec>
  }

  /** @internal */
  protected serviceEntity(): Pending<NamespacedResourceEntity | undefined> {
    return dig(this, "optionalService", "entity")
  }

  /** @internal */
  override describePods(): Pods {
    const parts = this.#parts
    if (parts.mode === "create") return sentPods(parts.implied.kind, parts, parts.implied.firstName)
    // The whole object's spec. An answer to a patch that has no uid is a preview's echo of what was sent.
    const spec = Promise.all([dig(this.#object, "spec"), dig(this.#object, "metadata", "uid")]).then(
      ([live, uid]) => (parts.mode === "patch" && !(uid.known && uid.value) ? live.asUnknown() : live),
    )
    return livePods(this, parts, spec, this.#templatePath)
  }

  /** @internal The plain Pulumi resource. */
  protected plainResource<T>(): Output<T> {
    return toOutput(this.#object as Pending<unknown> as Pending<T>)
  }

  protected override get templateMetadata(): Output<types.output.meta.v1.ObjectMeta> {
    return toOutput(dig<types.output.meta.v1.ObjectMeta>(this, "podTemplate", "metadata"))
  }

  protected override getTerminalMeta(): Input<UnitTerminal["meta"]> {
    return toOutput(cross(workloadTerminalMeta, { kind: this.kind, name: nameOf(this) }))
  }

  /** @internal They are no secret for standing beside a variable that someone else wrote. */
  protected override podLabels(): Pending<unknown> {
    return dig(this.#parts.open("spec"), ...this.#templatePath, "metadata", "labels")
  }

  /** @internal A patch may own no container, and its terminals then enter the object's first. */
  protected override async firstContainer(): Pending<string | undefined> {
    const own = await super.firstContainer()
    return own.value
      ? own
      : dig(this.#object, "spec", ...this.#templatePath, "spec", "containers", "0", "name")
  }
}
