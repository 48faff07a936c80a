// A workload's pods, as policies see them.
//
// The provider waits for pods to be ready, and they may need a connection to get ready. So what the program
// creates is described from its arguments, and never from its object.
import type { Resource } from "@pulumi/pulumi"
import { runtime } from "@pulumi/pulumi"
import type { Draft } from "../core/lifecycle"
import type { WorkloadKind } from "../native"
import { podFacts, workloadPolicySelector } from "../native"
import type { Pods } from "../policy/pods"
import { cross, crossApart } from "../runtime/bridge"
import { chain, dig, hasInputs, within } from "../runtime/inputs"
import { rowOf } from "../runtime/kinds"
import { chosen, namespaceNameOf } from "../runtime/live"
import { LazyOutput } from "../runtime/outputs"
import type { Pending } from "../runtime/settled"
import type { WorkloadArgs } from "./arguments"

type Members = Record<string, unknown>
type Sent = Pick<Draft<WorkloadArgs>, "name" | "args" | "about" | "namespace">

/** Labels and ports are no secret for standing in one Output with a secret variable. */
async function open(source: unknown, change: (members: Members) => unknown): Pending<unknown> {
  return (await within(source, change)).revealed()
}

/** `source` with nothing but the member at `path`, changed. */
function along(source: unknown, [key, ...deeper]: string[], change: (members: Members) => unknown): unknown {
  return open(source, key === undefined ? change : it => ({ [key]: along(it[key], deeper, change) }))
}

function portsOf(container: unknown): unknown {
  return open(container, ({ name, port, ports, restartPolicy }) => ({ name, port, ports, restartPolicy }))
}

async function portsOfEach(containers: unknown): Pending<unknown> {
  return (await chain(containers, list => (Array.isArray(list) ? list.map(portsOf) : list))).revealed()
}

function portsOfPod({ containers, initContainers }: Members): Members {
  return { containers: portsOfEach(containers), initContainers: portsOfEach(initContainers) }
}

/** The pods that a workload's arguments ask for. */
export function sentPods(
  kind: WorkloadKind,
  { name, args, about, namespace }: Sent,
  firstName: string | Promise<string> = name,
): Pods {
  const path = rowOf(kind).templatePath
  const workload = { kind, name: firstName }
  const metadata = (key: string): unknown => open(args.metadata, it => ({ [key]: it[key] }))
  const id = { name: args.name, fallbackName: firstName, metadata: metadata("name") }
  const questions = {
    namespace: { namespace: namespaceNameOf(namespace), metadata: metadata("namespace") },
    selector: along(args, path.slice(0, -1), ({ selector, template }) => ({
      selector,
      template: along(template, ["metadata"], it => ({ labels: it.labels })),
    })),
  }
  // A name that is an Input may be waiting for a policy, which must then not wait for it.
  const isNamed = !hasInputs([args.name, args.metadata])
  const facts = crossApart(podFacts, workload, { ...questions, id: isNamed ? id : undefined }, about)
  const readPorts = async (): Pending<unknown> => {
    const pod = chain(along(args, [...path, "spec"], portsOfPod), template => ({
      ...(template as Members),
      ...portsOfPod(args),
      container: portsOf(args.container),
      initContainer: portsOf(args.initContainer),
    }))
    // The generic marks each port of a container that came in a secret Output.
    return (await crossApart(podFacts, workload, { pod }, about)).pod.revealed()
  }
  const ports = new LazyOutput(readPorts)
  return {
    name,
    firstName,
    id: async () => (await (isNamed ? facts : crossApart(podFacts, workload, { id }, about))).id,
    namespace: facts.then(it => it.namespace),
    selector: facts.then(it => it.selector),
    ports: async () => ports.read(),
  }
}

/** The pods of a `spec` that the provider answered with, in which the template is at `path`. */
export function livePods(
  workload: Resource,
  { name, about }: Pick<Sent, "name" | "about">,
  answer: Pending<unknown>,
  path: string[],
): Pods {
  const spec = answer.then(async it => {
    const template = await dig(it, ...path)
    return (template.value === undefined && runtime.isDryRun() ? it.asUnknown() : it).revealed()
  })
  const labels = dig(spec, ...path, "metadata", "labels")
  const selector = dig(spec, ...path.slice(0, -1), "selector")
  return {
    name,
    firstName: name,
    id: () => dig(workload, "urn"),
    namespace: chosen<string>(workload, "metadata", "namespace").then(own =>
      own.known && own.value ? own.revealed() : namespaceNameOf(dig(workload, "namespace")),
    ),
    selector: cross(workloadPolicySelector, { labels, selector }, { about }),
    ports: () => open(dig(spec, ...path, "spec"), portsOfPod),
  }
}

/** For kinds of a program's own: what was sent, by the `containers` that they hand to `Workload`. */
export const sentWithContainers = new WeakMap<object, Sent>()
