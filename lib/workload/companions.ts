// The plain objects under a workload, which are named after its object.
import type { CustomResource, ResourceHook, ResourceOptions } from "@pulumi/pulumi"
import type { Draft } from "../core/lifecycle"
import type { ObjectMetadata, WorkloadKind } from "../native"
import { objectMetadata } from "../native"
import { cross } from "../runtime/bridge"
import { Dependencies } from "../runtime/dependencies"
import { refusal } from "../runtime/errors"
import { overwriteGuard } from "../runtime/identity"
import { pick, settle } from "../runtime/inputs"
import { registerObject, rowOf } from "../runtime/kinds"
import { namespaceNameOf, setOrigin } from "../runtime/live"
import { companionAliases, impliedOptions, merged } from "../runtime/options"
import { inputsOf } from "../runtime/outputs"
import type { Target } from "../runtime/provider"
import { targetOf } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import type { WorkloadServiceArgs } from "./arguments"
import type { AccountOption, ReplicaOptions } from "./options"
import type { Standing } from "./standing"

/** A workload of any kind, in the making. */
export type WorkloadDraft = Draft<WorkloadServiceArgs & AccountOption & ReplicaOptions>

/** The workload that has each object, by its cluster, kind, namespace and name. */
const owners = perRun(() => new Map<string, string>())

const guards = perRun(() => new Map<Target, ResourceHook>())

const TAKE_OVER =
  "If it is a plain resource of this stack, add its type, name and parent to the workload's aliases. " +
  "Otherwise leave the option out, or name an existing account."

/**
 * A program that moves from a plain resource to an option would have Pulumi apply the object and then delete it.
 * An account with nothing but a name records no writer, so any object that exists is guarded.
 */
function guardOf(target: Target): ResourceOptions["hooks"] {
  if (!target.observer) return undefined
  const guard =
    guards().get(target) ?? overwriteGuard(`companions-${guards().size}`, target.observer, TAKE_OVER, true)
  guards().set(target, guard)
  return { beforeCreate: [guard] }
}

/** Registers the objects under one workload. */
export class Companions {
  /** The name of the workload's object, which outlasts a rename, and so do these objects. */
  readonly name: Pending<string>
  readonly namespace: Pending<string>

  constructor(
    readonly kind: WorkloadKind,
    readonly draft: WorkloadDraft,
    standing: Promise<Standing> | undefined,
  ) {
    const { name, args, about, survey } = draft
    const fallbackName = Promise.all([standing, survey]).then(
      ([found, naming]) => found?.live?.metadata.name ?? naming?.kept ?? name,
    )
    const part = async (key: string, request: object): Pending<string> => {
      const metadata = pick(args.metadata, key)
      return (await cross(objectMetadata, { ...request, metadata }, { about })).member(key)
    }
    this.name = part("name", { kind, name: args.name, fallbackName })
    this.namespace = part("namespace", { namespace: namespaceNameOf(draft.namespace) })
  }

  /** Registers an object of `kind`. It is unknown if a preview cannot name the provider. */
  async register(
    kind: string,
    body: object,
    metadata: { [Key in keyof ObjectMetadata]?: unknown } = {},
  ): Pending<CustomResource> {
    const { name, opts } = this.draft
    const [cluster, parent] = await Promise.all([this.draft.cluster, this.draft.self()])
    const target = await targetOf(cluster)
    if (!target) return cluster.revealed().asUnknown()

    const names = { name: metadata.name ?? this.name, namespace: this.namespace }
    const claimed = this.#claim(kind, cluster.value.id, names)
    const dependencies = new Dependencies()
    const inputs = dependencies.loosen({ metadata: { ...metadata, ...names, name: claimed }, ...body })
    inputsOf(parent, inputs.metadata)
    // What is retained on deletion is meant to be found again.
    const hooks = opts?.retainOnDelete ? undefined : guardOf(target)
    const own = { ...dependencies.options(), aliases: companionAliases(opts, kind), hooks }
    const options = impliedOptions(opts, parent, merged(target.options, own))
    const object = registerObject(rowOf(kind), "", name, inputs, options)
    setOrigin(object, { object, sent: { metadata: names } })
    return new Settled(object)
  }

  /** The object's name. Two workloads would write over each other's object, and so share their rights. */
  async #claim(kind: string, clusterId: unknown, names: { name: unknown }): Pending<unknown> {
    const [place, name] = await Promise.all([settle([clusterId, kind, names]), settle(names.name)])
    if (!place.known) return name
    const [key, { about }] = [JSON.stringify(place.value), this.draft]
    const owner = owners().get(key)
    if (owner) {
      throw refusal(
        `${about}: ${owner} has a ${kind} of the same name in this namespace; give one of them another name, ` +
          'or share an account with serviceAccount: "its-name"',
      )
    }
    owners().set(key, about)
    return name
  }
}
