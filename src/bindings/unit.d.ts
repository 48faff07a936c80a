/** Where a unit's pods may run. */
export type UnitScheduling = {
  affinity?: OtherFields
  nodeSelector?: Record<string, string>
  tolerations?: OtherFields[]
}

/** The arguments of the unit `existing-cluster`. */
export type ExistingClusterArgs = {
  /** Node addresses that Services may use. */
  externalIps?: InputAddress[]
  /** Adds the addresses of the nodes to `externalIps`. The default is `true`. */
  autoDetectExternalIps?: boolean
  /** When a node's `InternalIP` is among those. The default is `public`. */
  internalIpsPolicy?: InternalIpsPolicy
  /** The nodes, or balancers in front of them. */
  endpoints?: InputEndpoint[]
  /** Adds the external IPs to `endpoints`. The default is `true`. */
  useExternalIpsAsEndpoints?: boolean
  /** The API server, each with its port. */
  apiEndpoints?: InputEndpoint[]
  /** Puts the kubeconfig's server before `apiEndpoints`. The default is `true`. */
  useKubeconfigApiEndpoint?: boolean
  /** Where the cluster differs from most. */
  quirks?: ClusterQuirks
}

/** What `existing-cluster` connects with, and what it asks. */
export type ExistingClusterPlan = {
  /** The kubeconfig's text. */
  kubeconfig: string
  /** Present if the external IPs are to be detected. */
  internalIpsPolicy?: InternalIpsPolicy
}

/** What `existing-cluster` was given, and what it found. */
export type ExistingClusterFacts = {
  name: string
  args?: ExistingClusterArgs
  kubeconfig: string
  /** The uid of the namespace `kube-system`. */
  id: string
  detectedIps?: Address[]
  hasCilium?: boolean
}

/** A cluster's endpoints, as Highstate shows them beside a unit. */
export type EndpointStatusFields = { endpoints: string[]; apiEndpoints: string[] }

/** The arguments of the unit `cluster-patch`. A list that ends up empty leaves the cluster's as it is. */
export type ClusterPatchArgs = {
  /** The nodes, or balancers in front of them. */
  endpoints?: InputEndpoint[]
  /** The API server, each with its port. */
  apiEndpoints?: InputEndpoint[]
}

/** The arguments of the unit `reduced-access-cluster`. */
export type ReducedAccessClusterArgs = {
  /** What the account may do. */
  rules?: { apiGroups: string[]; resources: string[]; verbs: string[]; resourceNames?: string[] }[]
  /** The default is `scope`. */
  serviceAccountName?: string
}

/** A page that Highstate shows for a unit. */
export type UnitPage = {
  meta: { title: string }
  content: ({ type: "markdown"; content: string } | { type: "file"; file: FileEntity })[]
}

/** The arguments of the unit `gateway-api`. */
export type GatewayApiArgs = {
  /** The default is `stable`. */
  channel?: "stable" | "experimental"
  /** A release, without the `v`. The default is `1.6.0`, for the stable channel only. */
  version?: string
}

/** The arguments of the unit `cert-manager`. */
export type CertManagerArgs = {
  /** Laid over the unit's own values. */
  values?: OtherFields
  /** JSON Patch operations on the result. */
  patches?: JsonPatchOperation[]
  /** For the pods of all four of its programs. */
  scheduling?: UnitScheduling
  /** Lets it issue certificates for annotated Gateways. The default is `false`. */
  enableGatewayApi?: boolean
}

/** The chart of cert-manager, and its values. */
export type CertManagerChart = {
  chart: { repo: string; name: string; version: string; sha256: string }
  values: OtherFields
}

/** The arguments of the unit `coredns`. */
export type CoreDnsArgs = {
  /** Two replicas for the `cluster`, which is the default, or one on each `node`. */
  mode?: "cluster" | "node"
  /** The default is `cluster.local`. */
  clusterDomain?: string
  /** The address that kubelets give pods as their resolver. The default is `10.43.0.10`. */
  clusterIP?: string
  /** Reaches the API server at the cluster's `apiEndpoints`, not by its Service. The default is `false`. */
  useExternalKubeApi?: boolean
  /** Each member replaces its default. */
  scheduling?: UnitScheduling
}

/** CoreDNS, in the pieces between which its ConfigMap and its account belong. */
export type CoreDnsPlan = {
  /** Of the ConfigMap. */
  data: Record<string, string>
  /** Of the access scope. */
  rules: RbacRule[]
  /** Arguments of `Workload.createOrPatchGeneric`. */
  workload: OtherFields & { defaultType: WorkloadKind }
  podLabels: Record<string, string>
  pod: OtherFields
  container: OtherFields
  /** Of the ConfigMap. */
  mount: { mountPath: string; readOnly: boolean }
  useExternalKubeApi: boolean
}

/** The arguments of the unit `dns01-issuer`. */
export type Dns01IssuerArgs = {
  /** The default is Let's Encrypt. */
  acmeServer?: { type: "letsencrypt" } | { type: "zerossl" } | { type: "custom"; url: string }
}

/** `dns01-issuer`'s name and arguments, and which of its secrets are set. */
export type AcmeAccountRequest = {
  name: string
  args?: Dns01IssuerArgs
  hasEabKeyId?: boolean
  hasEabKeySecret?: boolean
}

/** Where certificates are ordered, and how the account is known there. */
export type AcmeAccount = {
  name: string
  server: string
  /** The Secret of the external account binding, if there is to be one. */
  eabSecretName?: string
  warnings: string[]
}

/** A role of Vault's PKI engine, and how to reach it. */
export type VaultPkiIssuer = {
  /** Where the engine is mounted. */
  path: string
  roleName: string
  /** The zones that the role signs for. */
  dnsNames: string[]
  connection: {
    /** The first is used. */
    endpoints: InputEndpoint[]
    credentials: {
      type: "approle"
      authPath: string
      roleId: string
      secretId: HighstateSecret<string> | string
    }
    /** A namespace of Vault's, not of Kubernetes. */
    namespace?: string
    /** The authority of Vault's own certificate, in PEM. */
    ca?: FileEntity
  }
}

/** The objects of `vault-issuer`. Only `secretId` is a credential. */
export type VaultIssuerPlan = { spec: OtherFields; zones: string[]; secretId: string }

/** An issuer of certificates, as Highstate passes it between units. */
export type TlsIssuerEntity = {
  $meta: LooseMeta
  zones: string[]
  implRef: { package: string; data: { clusterIssuerName: string; cluster: Cluster } }
}

/** A container that Highstate runs until the operation ends. */
export type Sidecar = {
  identity: string
  image: string
  command: string[]
  args: string[]
  env: Record<string, string>
  files: { path: string; content: string; secret: boolean; mode: number }[]
  ports: { name: string; containerPort: number; protocol: "tcp" }[]
  readiness: { type: "tcp"; port: string; timeoutSeconds: number }
}
