// The contracts between an access point and the packages that implement its parts.
import type { ComponentResourceOptions, Input } from "@pulumi/pulumi"
import { Resource } from "@pulumi/pulumi"
import type {
  ClientAuth,
  Exact,
  GatewayEntity,
  L3Endpoint,
  NormalizedRoute,
  TlsCertificateEntity,
} from "../native"
import { Mediator } from "../platform/mediator"
import type { Gateway } from "./gateway"

/** The `implRef.package` of our own implementations, whatever name we are installed under. */
export const OWN_PACKAGE = "@highstate/k8s"

/** The key of a route's `metadata` that says which namespace it goes in. */
export const NAMESPACE_KEY = "k8s.namespace"

type Call = { name: string; opts?: ComponentResourceOptions }

/** What the implementation of a gateway is asked for. */
export type GatewayRouteInput = Call & {
  args: Partial<NormalizedRoute> & {
    gateway?: GatewayEntity
    metadata?: Record<string, unknown>
    /** A `TlsCertificate`. */
    certificate?: { resource: Input<Resource> }
  }
}

/** What it gives. */
export type GatewayRouteResult = { resource: Resource; endpoints: Exact<L3Endpoint>[] }

/** What the implementation of an issuer is asked for. */
export type CertificateInput = Call & {
  spec: {
    commonName?: string
    dnsNames?: string[]
    usages?: ("digitalSignature" | "keyEncipherment" | "serverAuth" | "clientAuth")[]
    privateKey?: { algorithm?: "RSA" | "ECDSA" | "Ed25519"; size?: number }
    metadata?: Record<string, unknown>
  }
}

/** What it gives. */
export type CertificateResult = { resource: Resource; certificate: Input<Exact<TlsCertificateEntity>> }

function checkCall(input: unknown): string | undefined {
  return typeof (input as Partial<Call> | undefined)?.name === "string" ? undefined : "name must be a string"
}

function checkResource(result: unknown): string | undefined {
  const isResource = Resource.isInstance((result as { resource?: unknown } | undefined)?.resource)
  return isResource ? undefined : "resource must be a Pulumi resource"
}

/** Asks a gateway for a route. */
export const gatewayRouteMediator = new Mediator<GatewayRouteInput, GatewayRouteResult>(
  "gateway-route",
  checkCall,
  checkResource,
)

/** Asks an issuer for a certificate. */
export const certificateMediator = new Mediator<CertificateInput, CertificateResult>(
  "tls-certificate",
  checkCall,
  checkResource,
)

/** Asks a gateway's controller to check the certificates of clients. */
export const clientAuthMediator = new Mediator<
  Call & { args: ClientAuth; gateway: Gateway },
  { resources: Resource[] }
>("gateway-client-auth", checkCall, result =>
  Array.isArray((result as { resources?: unknown } | undefined)?.resources)
    ? undefined
    : "resources must be an array",
)
