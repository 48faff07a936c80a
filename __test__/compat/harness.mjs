// Runs a compatibility case on the engine behind `render`, and shapes the outcome as the recordings have it.
import assert from "node:assert/strict"
import * as kubernetes from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import * as k8s from "../../dist/index.js"
import { Engine } from "../../dist/testing/engine.js"
import { run } from "../../dist/testing/run.js"
import { decode } from "../../dist/testing/wire.js"
import { KUBECONFIG, makeCluster } from "../support.ts"
import { reveal } from "./compare.mjs"

const shorten = urn => urn.replace(/^urn:pulumi:.*?::.*?::/, "")
const marked = wire => decode(wire, content => ({ $secret: content }))

function contextOf(caseId, engine, responders) {
  // The recordings hold cluster ids that follow from the name of the case.
  const clusterOfCase = overrides => makeCluster(overrides, caseId)
  const cluster = clusterOfCase()
  const existing = manifest => engine.api.apply(manifest)
  return {
    k8s,
    net: k8s,
    pulumi,
    kubernetes,
    cluster,
    makeCluster: clusterOfCase,
    existing,
    namespace(name = "app", inCluster = cluster) {
      existing({ apiVersion: "v1", kind: "Namespace", metadata: { name } })
      return k8s.Namespace.get(name, { name, cluster: inCluster })
    },
    respond: (type, responder) => responders.set(type, responder),
    async transform(urn, child) {
      const full = [...engine.registrations.keys()].find(candidate => shorten(candidate) === urn)
      let current = child
      for (const transform of engine.transforms.own(full))
        current = { ...current, ...(await transform({ opts: {}, ...current })) }
      return current.props
    },
    resolved: input => new Promise(resolve => pulumi.output(input).apply(resolve)),
  }
}

/** What a case returns, as JSON that shows which parts are secrets and which are resources. */
async function describeValue(pending) {
  const value = await pending
  if (pulumi.Output.isInstance(value)) {
    const content = await describeValue(value.promise())
    return (await value.isSecret) && content !== undefined ? { $secret: content } : content
  }
  if (pulumi.Resource.isInstance(value)) return { $resource: shorten(await value.urn.promise()) }
  if (Array.isArray(value)) return Promise.all(value.map(describeValue))
  if (typeof value !== "object" || value === null) return value
  const entries = Object.entries(value).map(async ([key, item]) => [key, await describeValue(item)])
  return Object.fromEntries(await Promise.all(entries))
}

function optionsOf(request) {
  const options = Object.entries({
    protect: request.getProtect(),
    retainOnDelete: request.getRetainondelete(),
    deleteBeforeReplace: request.getDeletebeforereplace(),
    deletedWith: shorten(request.getDeletedwith()),
    ignoreChanges: request.getIgnorechangesList(),
    replaceOnChanges: request.getReplaceonchangesList(),
  }).filter(([, value]) => value && value.length !== 0)
  return options.length ? Object.fromEntries(options) : undefined
}

function describeResource({ role, request, inputs }) {
  if (role === "component") return { component: true }
  const provider = shorten(request.getProvider().replace(/::[^:]*$/, "")) || undefined
  if (role === "read") return { read: request.getId(), provider }
  return { inputs: marked(inputs), options: optionsOf(request), provider }
}

/** The recording of a run (`raw`), its failure if any, and what a case's `check` receives. */
export async function runCase(caseId, program) {
  const responders = new Map()
  const engine = new Engine(
    {
      respond: resource => resource.id === undefined && responders.get(resource.type)?.(resource),
    },
    false,
  )
  let returned
  let error
  try {
    returned = await run(() => describeValue(program(contextOf(caseId, engine, responders))), engine, 30)
  } catch (cause) {
    error = cause.message
  }

  const all = [...engine.registrations.values()].sort((a, b) => (a.urn < b.urn ? -1 : 1))
  const byUrn = describe => Object.fromEntries(all.map(entry => [shorten(entry.urn), describe(entry)]))
  const abridge = (_, value) => (value === KUBECONFIG ? "$kubeconfig" : value)
  const raw = JSON.parse(JSON.stringify({ resources: byUrn(describeResource), returned }, abridge))
  const resources = reveal(raw.resources)
  const dependencies = byUrn(({ request }) => request.getDependenciesList().map(shorten))
  const waitsFor = (urn, seen = new Set()) => {
    for (const other of dependencies[urn] ?? []) if (!seen.has(other)) waitsFor(other, seen.add(other))
    return [...seen]
  }
  return {
    assert,
    error,
    raw,
    resources,
    returned: reveal(raw.returned),
    manifests: kind =>
      Object.values(resources).flatMap(({ inputs }) => (inputs?.kind === kind ? [inputs] : [])),
    waitsFor,
    plaintextState: JSON.stringify(byUrn(({ inputs }) => decode(inputs, () => undefined))),
  }
}
