// Stands where the Pulumi engine and the Kubernetes provider stand, and writes down what it is asked.
import { runtime } from "@pulumi/pulumi"
import type { Manifest } from "../native"
import type { Callback } from "../sdk"
import { hosting } from "../sdk"
import { ApiServer, idOf } from "./api-server"
import type { EngineOptions } from "./options"
import { Transforms } from "./transforms"
import type { Wire } from "./wire"
import { decode, holdsSecret, holdsUnknown, secretOnWire } from "./wire"

/** The parts of the SDK's requests that are read here. */
export interface Request {
  getType(): string
  getName(): string
  getParent(): string
  /** Of a read. */
  getId?(): string
  /** Of a registration. */
  getCustom?(): boolean
  getRemote?(): boolean
  getTransformsList?(): Callback[]
  getObject?(): { toJavaScript(): Wire } | undefined
}

/** One resource, as the engine was told of it. */
export interface Registration {
  urn: string
  role: "component" | "custom" | "read"
  request: Request
  inputs: Wire
  /** Its inputs again, if they are a Kubernetes object's. */
  manifest?: Wire
}

interface Answer {
  id: string
  state: Wire
}

/** The parts of a response that are read here. The SDK reads more. */
interface Response {
  getUrn(): string
  getId(): string
  getObject(): { toJavaScript(): Wire }
  [getter: string]: () => unknown
}

const STACK_TYPE = "pulumi:pulumi:Stack"
const CHART_TYPE = "kubernetes:helm.sh/v4:Chart"

/** The engine of one run. */
export class Engine {
  readonly api = new ApiServer()
  /** By URN, in the order of registration. The stack itself is left out. */
  readonly registrations = new Map<string, Registration>()
  readonly transforms = new Transforms()

  /** The compatibility cases were recorded before any transform, so they turn `appliesTransforms` off. */
  constructor(
    private readonly options: EngineOptions,
    private readonly appliesTransforms = true,
  ) {
    for (const manifest of options.existing ?? []) this.api.apply(manifest)
  }

  /** Makes this the engine that the SDK talks to. */
  async attach(): Promise<void> {
    const { project = "project", stack = "stack", preview, config, call = refuseCall } = this.options
    await runtime.setMocks(
      { newResource: () => ({ id: undefined, state: {} }), call },
      project,
      stack,
      Boolean(preview),
    )
    this.transforms.attach()
    const qualified = Object.entries(config ?? {}).map(([key, value]) => [
      key.includes(":") ? key : `${project}:${key}`,
      value,
    ])
    runtime.setAllConfig(Object.fromEntries(qualified))

    // The SDK's own mocks hide options, shorten URNs, and mark a whole property for one secret inside.
    hosting().serveResources((request: Request, reply) => {
      this.#handle(request, `urn:pulumi:${stack}::${project}::`).then(
        response => reply(null, response),
        reply,
      )
    })
  }

  async #handle(request: Request, prefix: string): Promise<Response> {
    const parentType = request.getParent().split("::")[2] ?? STACK_TYPE
    const urn = `${prefix}${parentType === STACK_TYPE ? "" : `${parentType}$`}${request.getType()}::${request.getName()}`
    if (this.registrations.has(urn))
      throw new Error(`Duplicate resource URN '${urn}'; give one of the two another name`)

    // A remote component, such as a Helm chart, is made by a provider as a custom resource is.
    const custom = Boolean(request.getCustom?.())
    const role = request.getId ? "read" : custom || request.getRemote?.() ? "custom" : "component"
    const subject = {
      urn,
      parent: request.getParent(),
      type: request.getType(),
      name: request.getName(),
      custom,
    }
    this.transforms.declare(subject, request.getTransformsList?.() ?? [])
    const sent = request.getObject?.()?.toJavaScript() ?? {}
    // The URN is taken at once, since a transform may wait.
    if (request.getType() !== STACK_TYPE) this.registrations.set(urn, { urn, role, request, inputs: sent })
    const inputs =
      role === "custom" && this.appliesTransforms ? await this.transforms.apply(subject, sent) : sent
    const isObject = role === "custom" && request.getType().startsWith("kubernetes:") && inputs.kind
    const registration: Registration = {
      urn,
      role,
      request,
      inputs,
      manifest: isObject ? named(inputs, request) : undefined,
    }
    if (request.getType() !== STACK_TYPE) this.registrations.set(urn, registration)

    const { id, state } = role === "component" ? { id: "", state: {} } : await this.#answer(registration)
    const struct = { toJavaScript: () => state }
    return {
      getUrn: () => urn,
      getId: () => id,
      getObject: () => struct,
      getProperties: () => struct,
      getPropertydependenciesMap: () => undefined,
      getResult: () => 0,
      getUnknown: () => false,
    }
  }

  async #answer({ urn, request, inputs, manifest }: Registration): Promise<Answer> {
    const [type, name, readId] = [request.getType(), request.getName(), request.getId?.()]
    if (readId === runtime.unknownValue) return { id: readId, state: {} }

    const id = readId ?? (this.options.preview ? "" : name.replaceAll("::", ":"))
    const given = await this.options.respond?.({ type, name, id: readId, inputs: decode(inputs) as Wire })
    if (type === CHART_TYPE) return { id, state: await this.#install(urn, name, inputs, given?.resources) }
    if (given) {
      // Whoever answers for it, the cluster holds the object, and the analysis must see it.
      if (manifest && !this.options.preview) this.api.apply(decode(manifest) as Manifest)
      return { id, state: await runtime.serializeProperties(name, given) }
    }
    if (manifest) return this.#apply(manifest)
    if (readId === undefined || !type.startsWith("kubernetes:")) return { id, state: inputs }

    const kind = type.slice(type.lastIndexOf(":") + 1)
    const object = this.api.find(kind, readId)
    if (!object) throw new Error(`${kind} "${readId}" does not exist; supply it in render's existing option`)
    return { id, state: withSecrets(object, {}) }
  }

  /** Registers the manifests that `respond` gave for a Helm chart, as its children. */
  async #install(urn: string, name: string, inputs: Wire, rendered: unknown = []): Promise<Wire> {
    // Like the provider, this renders nothing while an input is unknown.
    if (holdsUnknown(inputs)) return {}
    const { resourcePrefix = name, namespace } = decode(inputs) as Record<string, string | undefined>
    const resources = []
    for (const item of rendered as Wire[]) {
      const isReference = runtime.specialSigKey in item
      const child = () => chartChild(urn, resourcePrefix, namespace, item as Manifest)
      resources.push(isReference ? item : await this.#reference(child(), urn))
    }
    return { resources }
  }

  async #reference(request: Request, chartUrn: string): Promise<Wire> {
    const response = await this.#handle(request, `${chartUrn.split("::", 2).join("::")}::`)
    const [urn, id, state] = [response.getUrn(), response.getId(), response.getObject().toJavaScript()]
    hosting().remember({ urn, id, state })
    return { [runtime.specialSigKey]: runtime.specialResourceSig, urn, id }
  }

  #apply(sent: Wire): Answer {
    const { preview } = this.options
    const manifest = decode(sent) as Manifest
    const id = idOf(manifest)
    if (!preview) return { id, state: withSecrets(this.api.apply(manifest), sent) }

    // Like the provider, this asks no server about a manifest that is partly unknown.
    const canDryRun = !holdsUnknown(sent)
    if (canDryRun && this.api.find(manifest.kind, id))
      return { id, state: withSecrets(this.api.dryRun(manifest), sent) }
    if (!canDryRun || preview !== "dry-run") return { id: "", state: preview === "empty" ? {} : sent }
    // No controller sees a dry run, so a token Secret stays empty.
    const { data, ...object } = this.api.dryRun(manifest)
    return { id: "", state: withSecrets(sent.data || sent.stringData ? { ...object, data } : object, sent) }
  }
}

/** The request that the provider makes for one object of a Helm chart. */
function chartChild(
  chartUrn: string,
  prefix: string,
  namespace: string | undefined,
  given: Manifest,
): Request {
  if (!given.apiVersion || !given.kind || !given.metadata?.name)
    throw new Error("respond: each of a chart's resources needs apiVersion, kind and metadata.name")
  const manifest = { ...given, metadata: { namespace, ...given.metadata } }
  return {
    getType: () => `kubernetes:${given.apiVersion === "v1" ? "core/v1" : given.apiVersion}:${given.kind}`,
    getName: () => `${prefix && `${prefix}:`}${idOf(manifest)}`,
    getParent: () => chartUrn,
    getCustom: () => true,
    getObject: () => ({ toJavaScript: () => JSON.parse(JSON.stringify(manifest)) }),
  }
}

function refuseCall({ token }: runtime.MockCallArgs): never {
  const message = `The program calls ${token}; answer it with render's call option`
  // The SDK reads the message where gRPC would put it.
  throw Object.assign(new Error(message), { details: message })
}

/** The provider names an object that has no name. */
function named(inputs: Wire, request: Request): Wire {
  const { metadata = {} } = inputs
  if (typeof metadata !== "object" || (decode(metadata) as Wire | null)?.name !== undefined) return inputs
  const content = { ...(runtime.unwrapRpcSecret(metadata) as Wire), name: `${request.getName()}-autonamed` }
  return { ...inputs, metadata: runtime.isRpcSecret(metadata) ? secretOnWire(content) : content }
}

/** An output is secret if its input was, and so is a Secret's data. */
function withSecrets(object: Wire, sent: Wire): Wire {
  const isSecret = (key: string): boolean =>
    holdsSecret(sent[key]) || (object.kind === "Secret" && key === "data")
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, isSecret(key) ? secretOnWire(value) : value]),
  )
}
