/** A rule of a Kubernetes role. */
export type RbacRule = {
  apiGroups?: string[]
  resources?: string[]
  resourceNames?: string[]
  nonResourceURLs?: string[]
  verbs: string[]
}

/** Ready-made rules: for looking at a namespace, or for rolling out its workloads. Neither names Secrets. */
export type ScopePreset = "read-only" | "deployer"

/** What makes a scoped kubeconfig ready for another machine. */
export type KubeconfigExtras = {
  /** The namespace of its context. */
  contextNamespace?: string
  /** Reads a certificate authority's file into it. */
  inlineCa?: boolean
}

/** Enough of an object, or of its entity, to name it in a rule. */
export type NamedObject = { apiVersion: string; kind: string; metadata: { name: string } }

/** An access scope. */
export type ScopeDescription = {
  /** Its Pulumi name. */
  name: string
  /** The home of its account. */
  namespace: string
  /** The name that its account has kept from before a rename. */
  account?: string
}

/** The metadata of the objects that every scope has. */
export type ScopeAccount = { account: ObjectMetadata; role: ObjectMetadata; token: ObjectMetadata }

/** Where a scope's role is bound. */
export type ScopeBindingsRequest = ScopeDescription & {
  /** The default is `true`. */
  allowOriginNamespace?: boolean
  extraNamespaces?: string[]
  /** Binds for the whole cluster, whatever the other two say. */
  clusterWide?: boolean
}

/** A RoleBinding, or a ClusterRoleBinding if its metadata has no namespace. */
export type ScopeBinding = {
  /** Its Pulumi name. */
  resourceName: string
  metadata: ObjectMetadata
  roleRef: { apiGroup: string; kind: string; name: string }
  subjects: { kind: string; name: string; namespace: string }[]
}

/** A terminal that Highstate can open. */
export type UnitTerminal = {
  name: string
  meta: { title: string; globalTitle?: string; description?: string; icon?: string; iconColor?: string }
  spec: {
    image: string
    command: string[]
    cwd?: string
    env?: Record<string, string>
    files?: Record<string, Omit<FileEntity, "$meta"> & { $meta?: LooseMeta }>
  }
}
