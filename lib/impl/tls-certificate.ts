// Highstate imports this for an issuer whose `implRef` names us. It may export only one function.
import type { CertificateInput, CertificateResult } from "../gateway/contracts"
import { issueCertificate } from "../gateway/issue-certificate"
import { keepsRunning } from "../runtime/component"

/** Makes a cert-manager Certificate, and the entity of what is issued. */
export function createCertificate(
  { name, spec, opts }: CertificateInput,
  data: Record<string, unknown>,
): Promise<CertificateResult> {
  return keepsRunning(issueCertificate(name, spec, data, make => make(opts)))
}
