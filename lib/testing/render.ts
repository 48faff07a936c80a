import type { Unwrap } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type { Cluster, Connectivity, Manifest } from "../native"
import { analyzeConnectivity, manifestsToYaml, unknownFields } from "../native"
import { refusal } from "../runtime/errors"
import { settle } from "../runtime/inputs"
import { fieldIn, misspelt } from "../runtime/misspelt"
import type { Pending } from "../runtime/settled"
import { commonSetting, usedClusters } from "../runtime/used-clusters"
import type { Registration } from "./engine"
import { Engine } from "./engine"
import { missingFrom } from "./missing"
import type { RenderOptions } from "./options"
import { checkOptions } from "./options"
import { run } from "./run"
import type { Wire } from "./wire"
import { decode } from "./wire"

/** What a program would deploy. */
export type Rendered<T> = {
  /** What the program sends to the cluster, in an order that can be applied, with secrets in the clear. */
  manifests: Manifest[]
  /** The manifests as YAML. A Secret's values and all Pulumi secrets are `[secret]`, unless `showSecrets` is set. */
  yaml: string
  /** What the cluster holds afterwards, with uids, cluster IPs, node ports and tokens filled in. */
  objects: Manifest[]
  /** The URN of every resource that the program registers or reads. */
  urns: string[]
  /**
   * A message for each field of `manifests` that Kubernetes lacks, with its path and the nearest field. An API server
   * refuses such an object. It is absent if there are none.
   *
   * The stable built-in kinds are checked at every depth, also in plain Pulumi resources and in a chart's objects. Of
   * other kinds only `metadata` is, and the schema inside a CustomResourceDefinition is not. Values are not checked.
   * At most 100 fields of one object are reported.
   */
  unknownFields?: string[]
  /**
   * Who can reach whom among `objects`. It is worked out when first read, and needs a run that is no preview.
   * It follows the cluster's `dns` and `clusterDomain`, unless the program has clusters that differ in them.
   */
  readonly connectivity: Connectivity
  /** What the program returned, with its Outputs resolved. */
  result: Unwrap<T>
}

const REDACTED = "[secret]"

function redact(manifest: Wire): Wire {
  const redacted = decode(manifest, () => REDACTED) as Wire
  // The keys of a Secret help a reader, and give nothing away. Its values are hidden however they came.
  for (const key of manifest.kind === "Secret" ? ["data", "stringData"] : []) {
    const values = decode(manifest[key])
    if (typeof values !== "object" || values === null) continue
    redacted[key] = Object.fromEntries(Object.keys(values).map(name => [name, REDACTED]))
  }
  return redacted
}

/** The order that people write manifests in. The SDK sends keys sorted. */
function inReadingOrder({ apiVersion, kind, metadata, ...body }: Wire): Manifest {
  return { apiVersion, kind, metadata, ...body } as Manifest
}

function unknownFieldsOf({ request, manifest }: Registration): string[] {
  const found = manifest ? unknownFields(decode(manifest) as Manifest) : []
  return found.map(message => `${manifest?.kind} ${JSON.stringify(request.getName())}: ${message}`)
}

/**
 * Runs a Pulumi program with no cluster and no Pulumi CLI, and waits until all of it is registered.
 * A program that fails rejects with its cause. Each call is a run of its own, so several may run at once.
 *
 * - It fills in what a cluster would, the same on every run: uids, cluster IPs, node ports, tokens, a StatefulSet's
 *   claims and a Certificate's Secret.
 * - All providers share one simulated cluster, which validates no values. A patch of a missing object creates it, and
 *   two resources may write one object.
 * - It waits for the program's timers, sockets and file requests. For any other pending promise it waits two seconds
 *   and then warns, so await or return such work.
 * - `transformations` work in full. `transforms` change inputs, but see no options and change none. Resource hooks and
 *   invoke transforms need the real engine, and fail.
 * - A failed Output is an unhandled rejection. So `render` takes over that event and `uncaughtException` while it
 *   runs, and passes on the errors that are not the program's.
 */
export async function render<T>(program: () => T, options: RenderOptions = {}): Promise<Rendered<T>> {
  if (typeof program !== "function") throw refusal("program: expected a function that makes the resources")
  checkOptions(options)
  const site = CallSite.here()
  const engine = new Engine(options)
  let clusters: Iterable<Cluster> = []
  let warned = new Set<string>()
  const start = (): Pending<unknown> => {
    clusters = usedClusters()
    warned = misspelt()
    return settle(program(), { partial: true })
  }
  const { value } = await run(start, engine, options.timeoutSeconds ?? 60)

  const unknown = [...engine.registrations.values()].flatMap(unknownFieldsOf)
  if (options.strict && unknown.length > 0) throw site.blame(refusal(unknown.join("\n")))
  for (const message of unknown) if (!warned.has(fieldIn(message))) console.warn(`render: ${message}`)

  const sent = [...engine.registrations.values()].flatMap(({ manifest }) => (manifest ? [manifest] : []))
  const manifests = sent.map(manifest => inReadingOrder(decode(manifest) as Wire))
  const { objects } = engine.api
  let connectivity: Connectivity | undefined
  const rendered = {
    manifests,
    yaml: manifestsToYaml(options.showSecrets ? manifests : sent.map(redact).map(inReadingOrder)),
    objects,
    urns: [...engine.registrations.keys()],
    result: value as Unwrap<T>,
    ...(unknown.length > 0 && { unknownFields: unknown }),
  }
  // Not enumerable, so that printing or comparing a result does not analyse it.
  return Object.defineProperty(rendered as Rendered<T>, "connectivity", {
    get() {
      if (options.preview)
        throw refusal("connectivity: a preview makes no objects to analyse; render without it")
      connectivity ??= analyzeConnectivity(objects, {
        missing: missingFrom([...engine.registrations.values()]),
        enforcer: options.enforcer,
        podCidrs: options.podCidrs,
        dns: commonSetting(clusters, "dns"),
        clusterDomain: commonSetting(clusters, "clusterDomain"),
      })
      return connectivity
    },
  })
}
