// Highstate's units as plain functions: `/units`. The build writes the entries that Highstate runs.

export type {
  CertManagerArgs,
  ClusterPatchArgs,
  CoreDnsArgs,
  Dns01IssuerArgs,
  EndpointStatusFields,
  ExistingClusterArgs,
  GatewayApiArgs,
  ReducedAccessClusterArgs,
  TlsIssuerEntity,
  UnitPage,
  UnitScheduling,
  VaultPkiIssuer,
} from "../native"
export { certManager } from "./cert-manager"
export type { ClusterPatchContext, ClusterPatchOutputs } from "./cluster-patch"
export { clusterPatch } from "./cluster-patch"
export type { ClusterOutputs, ClusterUnitContext, UnitContext } from "./context"
export { coreDns } from "./coredns"
export type { Dns01IssuerContext } from "./dns01-issuer"
export { dns01Issuer } from "./dns01-issuer"
export type { ExistingClusterContext, ExistingClusterOutputs } from "./existing-cluster"
export { existingCluster } from "./existing-cluster"
export { gatewayApi } from "./gateway-api"
export type { IssuerOutputs } from "./issuer"
export type { ReducedAccessClusterContext, ReducedAccessClusterOutputs } from "./reduced-access-cluster"
export { reducedAccessCluster } from "./reduced-access-cluster"
export type { VaultIssuerContext } from "./vault-issuer"
export { vaultIssuer } from "./vault-issuer"
