// What the two issuers share.
import { apiextensions } from "@pulumi/kubernetes"
import type { Input, Output, Resource } from "@pulumi/pulumi"
import type { Cluster, Exact, TlsIssuerEntity } from "../native"
import { tlsIssuerEntity } from "../native"
import { cross } from "../runtime/bridge"
import { toOutput } from "../runtime/outputs"
import { getProviderAsync } from "../runtime/provider"
import type { Settled } from "../runtime/settled"

/** What an issuer's unit returns. */
export type IssuerOutputs = {
  /** A secret, since it holds the cluster. */
  tlsIssuer: Output<Exact<TlsIssuerEntity>>
  /** What Highstate shows on the instance. */
  $statusFields: { zones: Output<string[]> }
}

/** @internal */
export interface Issuer {
  name: string
  cluster: Input<Cluster>
  zones: Settled<string[]>
}

/** @internal Checks the issuer, and describes it to other units. */
export async function describeIssuer(issuer: Issuer, about: string): Promise<IssuerOutputs> {
  const entity = await cross(tlsIssuerEntity, issuer, { about })
  return {
    tlsIssuer: toOutput(entity.concealed()),
    $statusFields: { zones: toOutput(issuer.zones) },
  }
}

/** @internal Registers the ClusterIssuer. */
export async function registerIssuer(
  { name, cluster }: Issuer,
  spec: unknown,
  dependsOn: Resource[],
): Promise<void> {
  const manifest = { apiVersion: "cert-manager.io/v1", kind: "ClusterIssuer", metadata: { name }, spec }
  new apiextensions.CustomResource(name, manifest, { provider: await getProviderAsync(cluster), dependsOn })
}
