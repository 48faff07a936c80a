// cert-manager's v1 Certificate. The published type packages refuse Outputs, so these are our own.
import type { Condition } from "../core/common"

type Keystore = { create: boolean; password?: string; passwordSecretRef?: { name: string; key?: string } }
type NameRanges = {
  dnsDomains?: string[]
  emailAddresses?: string[]
  ipRanges?: string[]
  uriDomains?: string[]
}

/** What a certificate should be. cert-manager's API reference describes each field. */
export type CertificateSpec = {
  /** The Secret that receives the certificate and its key. */
  secretName: string
  /** Who signs it. `kind` defaults to `Issuer`. */
  issuerRef: { name: string; kind?: string; group?: string }
  additionalOutputFormats?: { type: string }[]
  commonName?: string
  dnsNames?: string[]
  duration?: string
  emailAddresses?: string[]
  encodeUsagesInRequest?: boolean
  ipAddresses?: string[]
  isCA?: boolean
  keystores?: { jks?: Keystore & { alias?: string }; pkcs12?: Keystore & { profile?: string } }
  literalSubject?: string
  nameConstraints?: { critical?: boolean; excluded?: NameRanges; permitted?: NameRanges }
  otherNames?: { oid?: string; utf8Value?: string }[]
  privateKey?: { algorithm?: string; encoding?: string; rotationPolicy?: string; size?: number }
  renewBefore?: string
  renewBeforePercentage?: number
  revisionHistoryLimit?: number
  secretTemplate?: { annotations?: Record<string, string>; labels?: Record<string, string> }
  signatureAlgorithm?: string
  subject?: {
    countries?: string[]
    localities?: string[]
    organizationalUnits?: string[]
    organizations?: string[]
    postalCodes?: string[]
    provinces?: string[]
    serialNumber?: string
    streetAddresses?: string[]
  }
  uris?: string[]
  usages?: string[]
}

/** What cert-manager reports of a certificate. */
export type CertificateStatus = {
  conditions?: Condition[]
  failedIssuanceAttempts?: number
  lastFailureTime?: string
  nextPrivateKeySecretName?: string
  notAfter?: string
  notBefore?: string
  renewalTime?: string
  revision?: number
}
