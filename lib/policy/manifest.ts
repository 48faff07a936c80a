// A policy's arguments, on their way into Rust.
import type { CustomResourceOptions, Output, Resource } from "@pulumi/pulumi"
import { ownFields } from "../core/lifecycle"
import type { Resource as Component } from "../core/resource"
import { clusterOf } from "../core/resource"
import type { Cluster, PolicyBackend } from "../native"
import { networkPolicySpec, portNameWarnings } from "../native"
import type { CrossOptions } from "../runtime/bridge"
import { cross, warningsOf } from "../runtime/bridge"
import { keepsRunning } from "../runtime/component"
import { Dependencies } from "../runtime/dependencies"
import { inheritedHardening } from "../runtime/hardening"
import type { Source } from "../runtime/inputs"
import { dig, omit, settle } from "../runtime/inputs"
import { chosen, kindOf, namespaceNameOf, referTo } from "../runtime/live"
import { DEFAULT_NAMING, metadataOf, namedBy } from "../runtime/naming"
import { clusterFacts } from "../runtime/provider"
import type { Settled } from "../runtime/settled"
import type { NetworkPolicyArgs } from "./arguments"
import { podsOf } from "./pods"

/**
 * The key of a description that this package composed. Unlike a program's own, it is not written into a
 * native policy, so that existing stacks show no difference.
 */
export const COMPOSED_DESCRIPTION = Symbol("composed description")

/** The key of the workload whose pods a policy governs, against which the names of its ports are checked. */
export const GOVERNED_WORKLOAD = Symbol("governed workload")

/** A policy, whichever backend writes it. */
export interface Policy {
  /** The Pulumi name. */
  name: string
  args: Partial<Record<keyof NetworkPolicyArgs, unknown>> & {
    [COMPOSED_DESCRIPTION]?: string
    [GOVERNED_WORKLOAD]?: Resource
  }
  cluster: Source<Cluster>
  /** Whether `args` is a `NormalizedNetworkPolicyArgs`. */
  normalized?: boolean
}

/** What a built-in backend registers. */
export class PolicyManifest {
  readonly metadata: Output<object>
  readonly spec: Output<object>
  /** What the object needs besides its component's options. */
  readonly options: CustomResourceOptions

  constructor(backend: PolicyBackend, { name, args, cluster, normalized }: Policy, naming = DEFAULT_NAMING) {
    const dependencies = new Dependencies()
    const isNative = backend === "native"
    const metadata = {
      kind: "NetworkPolicy",
      name: args.name,
      metadata: args.metadata,
      namespace: namespaceNameOf(args.namespace),
      ...namedBy(naming, name),
      description: isNative ? args.description : undefined,
    }
    this.metadata = dependencies.output(metadataOf(metadata, aboutPolicy(name)))

    // Reading no more of the cluster than is needed keeps the spec known in more previews.
    const facts = !isNative ? ["metadata"] : args.allowKubeApiServer ? ["apiEndpoints", "quirks"] : []
    const rules = {
      ...omit(ownFields(args), ["description"]),
      description: isNative ? undefined : describe(args),
    }
    const request = {
      backend,
      normalized,
      args: rules,
      cluster: clusterFacts(cluster, "id", "dns", "clusterDomain", ...facts),
      hardening: inheritedHardening(args.namespace),
    }
    const written = cross(networkPolicySpec, request, policyCrossing(name))
    this.spec = dependencies.output(
      written.then(result => {
        const spec = result.member<{ ingress?: unknown }>("spec")
        if (spec.known && args[GOVERNED_WORKLOAD]) checkPortNames(name, spec, args[GOVERNED_WORKLOAD])
        return spec
      }),
    )
    this.options = { ...dependencies.options(), ignoreChanges: naming.ignoreChanges }
  }
}

/** The policy does not wait for this, since a container may be waiting for the policy. */
function checkPortNames(name: string, spec: Settled<{ ingress?: unknown }>, workload: Resource): void {
  if (!/"port":"[^"]*[a-z]/.test(JSON.stringify(spec.value.ingress))) return
  const pod = podsOf(workload)?.ports()
  if (!pod) return
  const checking = cross(
    portNameWarnings,
    { spec, pod },
    { about: aboutPolicy(name), warningsOf: all => all },
  )
  // The workload reports the faults of its containers itself.
  keepsRunning(checking.catch(() => {}))
}

/** Names a policy in an error or a warning. */
export function aboutPolicy(name: string): string {
  return `NetworkPolicy ${JSON.stringify(name)}`
}

/** The program's description, else ours. */
export function describe(args: Policy["args"]): unknown {
  return args.description ?? args[COMPOSED_DESCRIPTION]
}

/** Stands for a workload, a Service or a namespace that a rule names. */
function referToPeer(resource: Resource, key: string): object {
  const pods = /workloads?$/i.test(key) && podsOf(resource)
  if (pods) {
    return {
      $ref: kindOf(resource),
      name: pods.name,
      namespace: pods.namespace,
      clusterId: dig(clusterFacts(clusterOf(resource as Component), "id"), "id"),
      podSelector: pods.selector,
    }
  }
  return /services?$/i.test(key) ? referToService(resource, false) : referTo(resource)
}

/** Stands for a Service. Unless its ports are needed, a preview that does not know them goes without. */
export function referToService(service: Resource, needsPorts: boolean): object {
  const ports = settle(chosen(service, "spec", "ports"))
  return referTo(service, {
    namespace: chosen(service, "metadata", "namespace"),
    selector: chosen(service, "spec", "selector"),
    ports: ports.then(it => (it.known || needsPorts ? it.revealed() : undefined)),
  })
}

/** How a policy's rules cross. */
export function policyCrossing<R extends { warnings: string[] }>(name: string): CrossOptions<R> {
  return {
    about: aboutPolicy(name),
    refer: referToPeer,
    keepUndefined: true,
    warningsOf,
  }
}
