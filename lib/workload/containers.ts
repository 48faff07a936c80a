// A workload's containers feed three manifests. Each is given only what it reads, so that a secret or an
// unknown in one does not spread to the others.
import type { Resource } from "@pulumi/pulumi"
import { runtime } from "@pulumi/pulumi"
import type { Source } from "../runtime/inputs"
import { chain, concat, dig, isWrapped, omit, reshape, within } from "../runtime/inputs"
import { onceCreated, referTo } from "../runtime/live"
import type { Pending } from "../runtime/settled"
import type { Container, ContainerArgs, WorkloadArgs } from "./arguments"

/** One of the two pairs of containers. */
export type Pair = "container" | "initContainer"

/** Both members of a pair, with each container changed by `change`. */
export function reshapePair(
  args: Partial<WorkloadArgs>,
  pair: Pair,
  change: (container: ContainerArgs) => unknown,
): object {
  const plural = `${pair}s` as const
  const one = (container: unknown): Pending<unknown> => within(container, change)
  return {
    [pair]: args[pair] && one(args[pair]),
    [plural]: args[plural] && reshape(args[plural], list => (Array.isArray(list) ? list.map(one) : list)),
  }
}

/** Both pairs, as far as the pod reads them. */
export function podArguments(args: Partial<WorkloadArgs>): object {
  const withoutEndpoints = (container: ContainerArgs): object => omit(container, ["allowedEndpoints"])
  return {
    ...reshapePair(args, "container", withoutEndpoints),
    ...reshapePair(args, "initContainer", withoutEndpoints),
  }
}

/** The containers of a pair, as one list. */
export function containersOf(args: Partial<WorkloadArgs>, pair: Pair): Pending<Source<ContainerArgs>[]> {
  return concat(args[pair] && [args[pair]], args[`${pair}s`])
}

function longPort(port: unknown): unknown {
  if (isWrapped(port)) return chain(port, longPort)
  return typeof port === "number" ? { containerPort: port } : port
}

/** For a container that goes back to the program, whose type has no number for a port. */
export function withLongPorts(container: ContainerArgs): Container {
  const { port, ports } = container
  const each = (list: unknown): unknown => (Array.isArray(list) ? list.map(longPort) : list)
  return {
    ...container,
    ...(port !== undefined && { port: longPort(port) }),
    ...(ports !== undefined && { ports: isWrapped(ports) ? chain(ports, each) : each(ports) }),
  } as Container
}

/** The main containers, as the program reads them. */
export function givenContainers(args: Partial<WorkloadArgs>): Pending<Container[]> {
  const each = (all: unknown[]): unknown => all.map(it => within(it, withLongPorts))
  return chain(containersOf(args, "container"), each) as Pending<Container[]>
}

/** The `allowedEndpoints` of the containers of a pair, in order. */
export function allowedEndpointsOf(args: Partial<WorkloadArgs>, pair: Pair): Pending<unknown[]> {
  return chain(containersOf(args, pair), all => concat(...all.map(it => dig(it, "allowedEndpoints"))))
}

/** Stands for a Secret, ConfigMap or claim. Only a mounted one's uid is read, for the dependency hash. */
export function referToSource(resource: Resource, key: string): object {
  if (key !== "volume" && key !== "volumes") return referTo(resource)
  // Rust then writes an unknown hash, and the rest of the template stays known.
  const uid = onceCreated(resource, "metadata", "uid").then(it =>
    it.known ? it : it.with(runtime.unknownValue),
  )
  return referTo(resource, { uid })
}
