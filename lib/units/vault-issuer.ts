import type { Input } from "@pulumi/pulumi"
import { Secret } from "../core/secret"
import { certManagerNamespace } from "../gateway/issue-certificate"
import type { VaultPkiIssuer } from "../native"
import { vaultIssuerPlan } from "../native"
import { cross } from "../runtime/bridge"
import { toOutput } from "../runtime/outputs"
import type { ClusterUnitContext } from "./context"
import { checkContext } from "./context"
import type { IssuerOutputs } from "./issuer"
import { describeIssuer, registerIssuer } from "./issuer"

/** What `vaultIssuer` is given. It has no arguments. */
export type VaultIssuerContext = ClusterUnitContext<
  Record<string, never>,
  { vaultPkiIssuer: Input<VaultPkiIssuer> }
>

/**
 * A ClusterIssuer that signs with a role of Vault's PKI engine, which it reaches with an AppRole.
 *
 * It is named after the instance, and needs the namespace `cert-manager` and its CRDs.
 *
 * **Compared with `@highstate/k8s`.** It gets the connection's namespace and CA. A `ca` whose content is not
 * embedded is refused, and so is text that would change the meaning of a URL.
 */
export async function vaultIssuer(context: VaultIssuerContext): Promise<IssuerOutputs> {
  const about = checkContext("vault-issuer", context, ["k8sCluster", "vaultPkiIssuer"])
  const { name, inputs } = context
  const secretName = `${name}-vault-approle`
  const request = { name, secretName, vaultPkiIssuer: inputs.vaultPkiIssuer }
  const plan = await cross(vaultIssuerPlan, request, { about })
  const issuer = { name, cluster: inputs.k8sCluster, zones: plan.map(({ zones }) => zones) }
  const outputs = await describeIssuer(issuer, about)

  const secret = Secret.create(secretName, {
    namespace: certManagerNamespace(issuer.cluster),
    stringData: { secretId: toOutput(plan.map(({ secretId }) => secretId).concealed()) },
  })
  await registerIssuer(issuer, toOutput(plan.member("spec")), [secret])
  return outputs
}
