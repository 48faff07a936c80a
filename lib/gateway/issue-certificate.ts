// Our implementation of an issuer: a cert-manager Certificate.
import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import { Namespace } from "../core/namespace"
import { isNamespace } from "../core/namespaced"
import type { CertificateArgs } from "../kinds/certificate"
import { Certificate } from "../kinds/certificate"
import type { Cluster, Exact, NamespaceEntity, TlsCertificateEntity } from "../native"
import { certificateEntity, certificateSpec } from "../native"
import { cross } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { dig, pick } from "../runtime/inputs"
import { onceCreated } from "../runtime/live"
import { asInput, toSecretOutput } from "../runtime/outputs"
import { clusterFacts } from "../runtime/provider"
import { perRun } from "../runtime/registry"
import type { Pending, Settled } from "../runtime/settled"
import { NAMESPACE_KEY } from "./contracts"

/** cert-manager's own namespace, where it looks for a ClusterIssuer's Secrets. */
export function certManagerNamespace(cluster: Input<Cluster>, pulumiName = "cert-manager"): Namespace {
  return Namespace.get(pulumiName, { name: "cert-manager", cluster })
}

/** By the id of the cluster. */
const fallbacks = perRun(() => new Map<unknown, Namespace>())

/** Stacks hold the first cluster's under the bare name. */
function fallbackNamespace(cluster: Pending<Cluster>, id: Settled<string>): Namespace {
  const key = id.known ? id.value : "unknown"
  const name = fallbacks().size === 0 ? undefined : `cert-manager.${key}`
  if (!fallbacks().has(key)) fallbacks().set(key, certManagerNamespace(asInput(cluster), name))
  return fallbacks().get(key) as Namespace
}

async function namespaceFor(spec: unknown, cluster: Pending<Cluster>, about: string): Pending<Namespace> {
  const given = await dig<Namespace | NamespaceEntity | undefined>(spec, "metadata", NAMESPACE_KEY)
  const id = await dig<string>(cluster, "id")
  return given.map(namespace => {
    if (isNamespace(namespace)) return namespace
    if (typeof namespace === "string")
      throw refusal(`${about}: metadata["${NAMESPACE_KEY}"]: expected a Namespace, not its name`)
    if (namespace) return Namespace.for(namespace, asInput(cluster))
    return fallbackNamespace(cluster, id)
  })
}

/** Constructs the Certificate, with the options of the place where it stands. */
export type Put = (make: (opts?: ComponentResourceOptions) => Certificate) => Certificate

/** Asks the ClusterIssuer in `data` for a certificate. `spec` and `data` may hold Inputs. */
export async function issueCertificate(
  name: string,
  spec: unknown,
  data: unknown,
  put: Put,
): Promise<{ resource: Certificate; certificate: Output<Exact<TlsCertificateEntity>> }> {
  const about = `Certificate ${JSON.stringify(name)}`
  const cluster = dig<Cluster>(data, "cluster")
  const issuer = {
    cluster: clusterFacts(cluster, "id", "name"),
    clusterIssuerName: (await dig(data, "clusterIssuerName")).revealed(),
  }
  const wanted = pick(spec, "commonName", "dnsNames", "usages", "privateKey")
  const own = await cross(certificateSpec, { name, spec: wanted, data: issuer }, { about })
  const fields = own.members(["secretName"])
  const namespace = asInput(await namespaceFor(spec, cluster, about))
  const resource = put(opts => Certificate.create(name, { ...fields, namespace } as CertificateArgs, opts))

  const issued = { name, uid: onceCreated(resource, "metadata", "uid"), data: dig(resource.secret, "data") }
  return { resource, certificate: toSecretOutput(cross(certificateEntity, issued, { about })) }
}
