// The objects of a `ClusterAccessScope`.
import { core, rbac } from "@pulumi/kubernetes"
import type { CustomResourceOptions, Input, Resource, ResourceOptions } from "@pulumi/pulumi"
import type { RbacRule, ScopeBinding } from "../native"
import { objectMetadata, scopeAccount, scopeBindings } from "../native"
import { cross } from "../runtime/bridge"
import { countAsChildren } from "../runtime/family"
import { dig, peel } from "../runtime/inputs"
import { nameOf, namespaceNameOf, setOrigin } from "../runtime/live"
import { namingOf } from "../runtime/naming"
import { handedDown, lifetimeOptions, merged } from "../runtime/options"
import { asInput, toOutput } from "../runtime/outputs"
import { Placement } from "../runtime/placement"
import { leaveOut } from "../runtime/preview"
import { targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { Settled } from "../runtime/settled"
import { untraced } from "../sdk"
import type { Site } from "./lifecycle"
import { Secret } from "./secret"

const ACCOUNT_TYPE = "kubernetes:core/v1:ServiceAccount"
const RBAC = "kubernetes:rbac.authorization.k8s.io/v1"

/** What a scope's arguments come to. */
interface ScopePlan extends Required<Site> {
  name: string
  about: string
  opts: ResourceOptions | undefined
  rules: Pending<RbacRule[]>
  /** Where the role is bound. */
  reach: { allowOriginNamespace: unknown; extraNamespaces: unknown; clusterWide: unknown }
  permanentToken: boolean
}

/** What a scope has registered. */
export interface ScopeObjects {
  account: core.v1.ServiceAccount
  token: Secret | undefined
  bindings: Settled<Resource[]>
}

/** Registers the account, its role, its token and its bindings. */
export async function registerScope(scope: Resource, plan: ScopePlan): Pending<ScopeObjects> {
  const { name, about, opts } = plan
  const namespace = namespaceNameOf(plan.namespace)
  const place = await Placement.beside(scope, opts, ACCOUNT_TYPE, name)
  if (opts?.dependsOn) await peel(scope.urn)
  const target = await targetOf(await plan.cluster)
  if (!target) {
    leaveOut(about)
    return new Settled(undefined).asUnknown()
  }
  const common = { ...lifetimeOptions(opts), dependsOn: handedDown(opts), ...target.options }
  /** Each Pulumi name starts with the scope's. */
  const put = <R extends Resource>(
    type: string,
    own: string,
    more: CustomResourceOptions,
    make: (opts: CustomResourceOptions) => R,
  ): R =>
    place.put(
      type,
      owner => owner + own.slice(name.length),
      merged(common, more),
      at => untraced(scope, () => make(at)),
    )

  const subject = { about, component: scope, apiVersion: "v1", kind: "ServiceAccount", namespace }
  const { kept, marks, ignoreChanges } = await namingOf(target, subject)
  const asked = cross(scopeAccount, { name, namespace, account: kept }, { about })
  const metadata = cross(objectMetadata, { metadata: dig(asked, "account"), marks })
  const account = put(
    ACCOUNT_TYPE,
    name,
    { ignoreChanges },
    at => new core.v1.ServiceAccount(name, { metadata: toOutput(metadata) }, at),
  )
  setOrigin(account, { object: account, sent: { metadata } })

  // The others are named after the account, whose name only the state may know.
  const actual = ignoreChanges ? nameOf(account).then(({ value }) => new Settled(value)) : kept
  const names = ignoreChanges ? cross(scopeAccount, { name, namespace, account: actual }, { about }) : asked
  const roleArgs = { metadata: toOutput(dig<object>(names, "role")), rules: toOutput(plan.rules) }
  const role = put(`${RBAC}:ClusterRole`, name, {}, at => new rbac.v1.ClusterRole(name, roleArgs, at))
  const tokenArgs = {
    namespace: asInput(plan.namespace),
    metadata: asInput(dig<object>(names, "token").then(it => it.revealed())),
    type: "kubernetes.io/service-account-token",
  }
  // The Secret finds the provider and its guard by itself.
  const forToken = (at: CustomResourceOptions): Secret =>
    Secret.create(`${name}-token`, tokenArgs, { ...at, hooks: undefined })
  const token = plan.permanentToken
    ? put("highstate:k8s:Secret", `${name}-token`, { dependsOn: [account] }, forToken)
    : undefined

  const bound = await cross(scopeBindings, { name, namespace, account: actual, ...plan.reach }, { about })
  if (!bound.known) leaveOut(`the bindings of ${about}`)
  const bindings = bound.map(all =>
    all.map(binding => {
      const kind = binding.metadata.namespace ? "RoleBinding" : "ClusterRoleBinding"
      const after = { dependsOn: [account, role] }
      return put(`${RBAC}:${kind}`, binding.resourceName, after, at => bind(kind, bound.with(binding), at))
    }),
  )
  countAsChildren(scope, account, role, ...(token ? [token] : []), ...(bindings.known ? bindings.value : []))
  return new Settled({ account, token, bindings })
}

function bind(
  kind: "RoleBinding" | "ClusterRoleBinding",
  binding: Settled<ScopeBinding>,
  opts: CustomResourceOptions,
): Resource {
  const { resourceName, metadata, roleRef, subjects } = binding.value
  // One property is enough for the dependencies, and each further Output costs a stack trace.
  const marked = <T>(value: T): Input<T> => (binding.secret ? toOutput(binding.with(value)) : value)
  return new rbac.v1[kind](
    resourceName,
    { metadata: toOutput(binding.with(metadata)), roleRef: marked(roleRef), subjects: marked(subjects) },
    opts,
  )
}
