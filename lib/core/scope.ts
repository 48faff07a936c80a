import type { types } from "@pulumi/kubernetes"
import type { ComponentResourceOptions, Input, Output, Resource as PulumiResource } from "@pulumi/pulumi"
import { runtime } from "@pulumi/pulumi"
import { CallSite } from "../call-site"
import type {
  Cluster,
  Exact,
  IssuedKubeconfig,
  IssueKubeconfigOptions,
  KubeconfigExtras,
  RbacRule,
  ResourceEntity,
  ScopePreset,
} from "../native"
import {
  CLUSTER_UID,
  issueKubeconfig,
  planScopeRules,
  resourceRules,
  scopedCluster,
  secretValue,
} from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { settleOptions } from "../runtime/calls"
import { Component, constructs } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { argumentsOf, chain, compute, dig, reshape, settle } from "../runtime/inputs"
import { liveMetadata, nameOf, namespaceNameOf, onceCreated } from "../runtime/live"
import { asInput, defineOutputs, LazyOutput, toSecretOutput } from "../runtime/outputs"
import { targetOf } from "../runtime/provider"
import type { Pending } from "../runtime/settled"
import { forDeploymentOnly } from "../sdk"
import type { InputArray, NamespaceLike } from "./common"
import { commonNamespace } from "./common-namespace"
import type { Namespace } from "./namespace"
import { namespacedSite } from "./namespaced"
import type { NamespacedResource, Resource } from "./resource"
import type { ScopeObjects } from "./scope-objects"
import { registerScope } from "./scope-objects"

type PolicyRule = types.input.rbac.v1.PolicyRule

/** The arguments of a `ClusterAccessScope`. */
export type ClusterAccessScopeArgs = {
  /** The home of the account. It also supplies the cluster. */
  namespace: Input<Namespace>
  /**
   * Ready-made rules, placed before the others. The default is none.
   *
   * - `read-only` has `get`, `list` and `watch` on workloads, pods and their logs, Services, ConfigMaps, claims,
   *   events, policies, routes and certificates.
   * - `deployer` allows `kubectl set image`, `scale`, and `rollout restart`, `undo` and `status`, on Deployments,
   *   StatefulSets and DaemonSets. It reads pods, and creates and deletes nothing.
   *
   * With `resources` they hold for those objects alone, though a deployer still reads every pod and revision.
   */
  preset?: Input<ScopePreset>
  /** One rule, placed before `rules`. */
  rule?: Input<PolicyRule>
  /** What the account may do. */
  rules?: InputArray<PolicyRule>
  /**
   * Objects to narrow the rules to. A rule is narrowed if it names exactly the group and the plural of
   * one of them. Any other rule stays as wide as it was written, so `[]` narrows none of your rules.
   *
   * Narrowing is by name alone, so it also holds for an object of that name in each other namespace of the scope.
   * Requests to `create` and `deletecollection` have no name, so a narrowed rule cannot grant them, and you get a
   * warning. `list` and `watch` work only with a field selector on `metadata.name`.
   */
  resources?: InputArray<Resource | ResourceEntity>
  /** Whether the rules hold in `namespace`. The default is `true`. */
  allowOriginNamespace?: Input<boolean>
  /** Further namespaces in which the rules hold. */
  extraNamespaces?: InputArray<NamespaceLike>
  /** Makes the rules hold in the whole cluster, whatever the two arguments above say. The default is `false`. */
  clusterWide?: Input<boolean>
  /**
   * Sets the namespace of the kubeconfig's context, so that kubectl needs no `-n`. `true` means `namespace`. By
   * default the context has none.
   */
  contextNamespace?: Input<boolean | NamespaceLike>
  /**
   * Reads a certificate authority's file into the kubeconfig, so that it works on another machine. The default
   * is `false`, which keeps the path.
   */
  inlineCa?: Input<boolean>
  /** With `false` there is no token Secret, and so no `cluster`: use `issueKubeconfig`. The default is `true`. */
  permanentToken?: boolean
}

/** Lets Rust see a misspelt argument, without waiting for any value. */
function keysOf(args: object): object {
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, value === undefined ? undefined : true]),
  )
}

function describeObject(resource: PulumiResource): object {
  const { apiVersion, kind } = resource as Resource
  return { apiVersion, kind, metadata: { name: nameOf(resource) } }
}

/**
 * A ServiceAccount with the given rights, and a cluster entity that acts as it.
 *
 * Its objects are not its children. They stand under its nearest ancestor that is not of this package, so
 * its name must be unique there, in lower case too. The ClusterRole of a scope without rules shows an update in
 * every preview, because of how the provider compares lists.
 *
 * **Compared with `@highstate/k8s`.** A near miss of a known key is refused, such as `resource`, or `resourceName`
 * in a rule. So are `resourceNames` outside a rule, a token Secret without a token, and a kubeconfig without a
 * cluster. The scope's objects get its `dependsOn`, `protect`, `retainOnDelete` and `deletedWith`, and `cluster`
 * waits for the bindings. The first RoleBinding is named `{name}` and the others `{name}.{namespace}`, where the
 * original failed, so reordering the namespaces replaces bindings.
 */
export class ClusterAccessScope extends Component {
  /** The name of the ServiceAccount. */
  declare readonly serviceAccountName: Output<string>

  readonly #about: string
  readonly #origin: Pending<Cluster>
  readonly #objects: Pending<ScopeObjects>
  readonly #namespace: Pending<string>
  readonly #extras: Record<keyof KubeconfigExtras, unknown>
  #cluster?: Output<Exact<Cluster>>

  constructor(name: string, given: ClusterAccessScopeArgs, opts?: ComponentResourceOptions) {
    super("highstate:k8s:ClusterAccessScope", name, opts)
    const about = `ClusterAccessScope ${JSON.stringify(name)}`
    const args = argumentsOf(about, given)
    const { namespace, cluster } = namespacedSite(args, about)
    const home = namespaceNameOf(namespace)
    const { preset, rule, rules, resources, allowOriginNamespace, clusterWide, permanentToken = true } = args
    if (typeof permanentToken !== "boolean")
      throw refusal(`${about}: permanentToken: expected a plain boolean`)
    const granted = cross(
      planScopeRules,
      { ...keysOf(args), preset, rule, rules, resources },
      { about, refer: describeObject, warningsOf },
    ).then(it => it.member<RbacRule[]>("rules"))
    const extraNamespaces = reshape(args.extraNamespaces, list =>
      Array.isArray(list) ? list.map(namespaceNameOf) : list,
    )
    const reach = { allowOriginNamespace, extraNamespaces, clusterWide }
    const plan = { name, about, opts, namespace, cluster, rules: granted, reach, permanentToken }

    this.#about = about
    this.#origin = cluster
    this.#namespace = home
    const contextNamespace =
      args.contextNamespace === undefined
        ? undefined
        : chain(args.contextNamespace, given => (given === true ? home : namespaceNameOf(given || undefined)))
    this.#extras = { contextNamespace, inlineCa: args.inlineCa }
    this.#objects = constructs(this, registerScope(this, plan))
    const serviceAccountName = new LazyOutput(() => chain(this.#objects, ({ account }) => nameOf(account)))
    defineOutputs<ClusterAccessScope>(this, { serviceAccountName })
  }

  /**
   * The cluster, as the account. It is a secret, and resolves once the token and every binding exist.
   *
   * Its kubeconfig has the current context's cluster, with its `proxy-url`, and the account's token. It has none of
   * your own credentials. The token does not expire, and replacing its Secret revokes it. By default the context
   * has no namespace, and a `certificate-authority` path stays a path: see `contextNamespace` and `inlineCa`.
   * For a token that you hold already, `scopeKubeconfig` of the `/native` entry writes the kubeconfig.
   */
  get cluster(): Output<Exact<Cluster>> {
    this.#cluster ??= toSecretOutput(chain(this.#objects, objects => this.#scope(objects)))
    return this.#cluster
  }

  /**
   * A kubeconfig that expires, as a secret. Each update issues a new one, once the account has its rights.
   * A preview issues none. Its context has `contextNamespace` or else the scope's own, and its authority is inline.
   */
  issueKubeconfig(
    options: Omit<IssueKubeconfigOptions, "cluster" | "serviceAccount" | "namespace"> = {},
  ): Output<IssuedKubeconfig> {
    const serviceAccount = chain(this.#objects, async ({ account, bindings }) => {
      const name = (await onceCreated<string>(account, "metadata", "name")).markedBy(
        await whenBound(bindings),
      )
      return runtime.isDryRun() ? name.asUnknown() : name
    })
    const request = settleOptions<IssueKubeconfigOptions>({
      contextNamespace: asInput(dig<string>(this.#extras.contextNamespace)),
      ...options,
      cluster: asInput(this.#origin),
      serviceAccount: asInput(serviceAccount),
      namespace: asInput(this.#namespace),
    })
    return toSecretOutput(chain(request, issueKubeconfig))
  }

  async #scope({ account, token, bindings }: ScopeObjects): Pending<Exact<Cluster>> {
    if (!token) {
      throw refusal(
        `${this.#about} has no cluster, since permanentToken is false; use its issueKubeconfig`,
        "MISSING_TOKEN",
      )
    }
    const [value, bound] = await Promise.all([
      compute(dig<Record<string, string>>(token, "data"), data => secretValue(data, "token")),
      whenBound(bindings),
    ])
    // A dry run of the Secret has no token.
    if (!bound.known || (value.value === "" && runtime.isDryRun())) return value.markedBy(bound).asUnknown()
    const request = {
      cluster: this.#identified(),
      account: liveMetadata(account),
      token: value.markedBy(bound),
      ...this.#extras,
    }
    return cross(scopedCluster, request, { about: this.#about })
  }

  /** The account may not read the cluster's identity, so its entity carries that. */
  async #identified(): Pending<Cluster> {
    const origin = await this.#origin
    const uid = (await targetOf(origin))?.uid
    return uid ? origin.map(it => ({ ...it, metadata: { ...it.metadata, [CLUSTER_UID]: uid } })) : origin
  }

  /** @deprecated Use the constructor, with `rules` and `resources`. */
  static forResources(
    name: string,
    resources: InputArray<NamespacedResource>,
    verbs: string[],
  ): Promise<ClusterAccessScope> {
    return CallSite.follow(async site => {
      const namespace = asInput(await commonNamespace(resources))
      const rules = asInput(cross(resourceRules, { resources, verbs }, { refer: describeObject }))
      return site.run(() => new ClusterAccessScope(name, { namespace, rules }))
    })
  }
}

forDeploymentOnly(ClusterAccessScope)

function whenBound(bindings: ScopeObjects["bindings"]): Pending<unknown> {
  return chain(bindings, all => settle(all.map(({ urn }) => urn)))
}
