import type { Input } from "@pulumi/pulumi"
import { Secret } from "../core/secret"
import { certManagerNamespace } from "../gateway/issue-certificate"
import type { Dns01IssuerArgs, ImplementationReference } from "../native"
import { acmeAccount, dns01IssuerSpec } from "../native"
import { cross, warningsOf } from "../runtime/bridge"
import { refusal } from "../runtime/errors"
import { dig, peel, settle } from "../runtime/inputs"
import { toOutput } from "../runtime/outputs"
import { withSlots } from "../runtime/slots"
import type { ClusterUnitContext } from "./context"
import { checkContext } from "./context"
import { dns01SolverMediator } from "./dns01-solver"
import type { IssuerOutputs } from "./issuer"
import { describeIssuer, registerIssuer } from "./issuer"

/** What `dns01Issuer` is given. */
export type Dns01IssuerContext = ClusterUnitContext<
  Dns01IssuerArgs,
  {
    /** Its `implRef` names a package that exports `impl/dns01-solver`. */
    dnsProvider: Input<{ zones: Input<string[]>; implRef: Input<ImplementationReference> }>
  }
> & {
  /** The external account binding, which ZeroSSL requires and a custom server may. */
  secrets?: { eabKeyId?: Input<string>; eabKeySecret?: Input<string> }
}

/**
 * A ClusterIssuer that orders certificates over ACME, and proves their names with a DNS provider.
 *
 * It is named after the instance, and needs the namespace `cert-manager` and its CRDs. ZeroSSL needs the
 * secrets `eabKeyId` and `eabKeySecret`; a custom server gets them if both are set.
 *
 * **Compared with `@highstate/k8s`.** A custom ACME server gets the EAB secrets.
 */
export async function dns01Issuer(context: Dns01IssuerContext): Promise<IssuerOutputs> {
  const about = checkContext("dns01-issuer", context, ["k8sCluster", "dnsProvider"])
  const { name, args, inputs, secrets } = context
  const [keyId, keySecret, zones, implRef] = await Promise.all([
    peel(secrets?.eabKeyId),
    peel(secrets?.eabKeySecret),
    settle(dig(inputs.dnsProvider, "zones")),
    dig<ImplementationReference>(inputs.dnsProvider, "implRef"),
  ])
  if (implRef.known && !implRef.value?.package) {
    throw refusal(`${about}: inputs.dnsProvider.implRef: expected an object with package and data`)
  }
  // A secret that a preview does not know counts as set.
  const request = { name, args, hasEabKeyId: Boolean(keyId.value), hasEabKeySecret: Boolean(keySecret.value) }
  const account = (await cross(acmeAccount, request, { about, warningsOf })).value
  const issuer = { name, cluster: inputs.k8sCluster, zones: zones.map(list => list as string[]) }
  const outputs = await describeIssuer(issuer, about)

  const namespace = certManagerNamespace(issuer.cluster)
  const stringData = {
    keyId: toOutput(keyId.map(String).concealed()),
    keySecret: toOutput(keySecret.map(String).concealed()),
  }
  const binding = account.eabSecretName
    ? [Secret.create(account.eabSecretName, { namespace, stringData })]
    : []
  const solver = toOutput(settle(dns01SolverMediator.callOutput(toOutput(implRef), { namespace })))
  // With slots, a secret or an unknown in one member leaves the rest of the spec readable.
  const spec = withSlots(dns01IssuerSpec, {
    account,
    solver,
    zones: toOutput(zones),
    keyId: stringData.keyId,
  })
  await registerIssuer(issuer, spec, binding)
  return outputs
}
