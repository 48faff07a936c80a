import { secret } from "@pulumi/pulumi"
import { beforeEach, describe, expect, test } from "vitest"
import { dns01SolverMediator } from "../../dist/index.js"
import { dns01Issuer, vaultIssuer } from "../../dist/units/index.js"
import { makeCluster } from "../support"
import { DNS_PROVIDER, enterProjectWithSolver, renderUnit, VAULT } from "./support"

const k8sCluster = makeCluster()

const outputsFor = (zones: string[]) => ({
  tlsIssuer: {
    $meta: { type: "common.tls-issuer.v1", identity: "certs:tls-issuer", title: "certs" },
    zones,
    implRef: { package: "@highstate/k8s", data: { clusterIssuerName: "certs", cluster: k8sCluster } },
  },
  $statusFields: { zones },
})

describe("dns01-issuer", () => {
  beforeEach(enterProjectWithSolver)

  const EAB = { eabKeyId: "eab-key-id", eabKeySecret: "eab-key-secret" }
  const CUSTOM = { type: "custom", url: "https://ca.example.com/acme/directory" }
  const run = (acmeServer = undefined, secrets = {}, dnsProvider = DNS_PROVIDER, options = {}) =>
    renderUnit(
      () =>
        dns01Issuer({ name: "certs", args: { acmeServer }, inputs: { k8sCluster, dnsProvider }, secrets }),
      options,
    )

  test("orders from Let's Encrypt, with the DNS provider's solver", async () => {
    const { only, result, plain, urns } = await run(undefined, EAB)
    expect(only("ClusterIssuer")).toEqual({
      apiVersion: "cert-manager.io/v1",
      kind: "ClusterIssuer",
      metadata: { name: "certs" },
      spec: {
        acme: {
          server: "https://acme-v02.api.letsencrypt.org/directory",
          privateKeySecretRef: { name: "certs" },
          solvers: [
            {
              dns01: { cloudflare: { apiTokenSecretRef: { name: "dns-token", key: "token" } } },
              selector: { dnsZones: DNS_PROVIDER.zones },
            },
          ],
        },
      },
    })
    expect(urns).toContain("urn:pulumi:stack::project::kubernetes:cert-manager.io/v1:ClusterIssuer::certs")
    expect(only("Secret").metadata).toMatchObject({ name: "dns-token", namespace: "cert-manager" })
    expect(result).toEqual(outputsFor(DNS_PROVIDER.zones))
    expect(plain).not.toMatch(/cluster-admin-token|dns-api-token/)
  })

  test.each([
    [{ type: "zerossl" }, "https://acme.zerossl.com/v2/DV90"],
    [CUSTOM, CUSTOM.url],
  ])("binds an external account for %j", async (acmeServer, server) => {
    const { only, manifests, plain } = await run(acmeServer, EAB)
    expect(only("ClusterIssuer").spec.acme).toMatchObject({
      server,
      externalAccountBinding: { keyID: "eab-key-id", keySecretRef: { name: "certs-eab", key: "keySecret" } },
    })
    expect(manifests.find(({ metadata }) => metadata.name === "certs-eab")).toMatchObject({
      metadata: { namespace: "cert-manager" },
      stringData: { keyId: "eab-key-id", keySecret: "eab-key-secret" },
    })
    expect(plain).toContain(server)
    expect(plain).not.toContain("eab-key-")
  })

  test("a custom server needs no binding, and a preview shows the issuer", async () => {
    const { only } = await run(CUSTOM, {}, DNS_PROVIDER, { preview: "empty" })
    expect(Object.keys(only("ClusterIssuer").spec.acme).sort()).toEqual([
      "privateKeySecretRef",
      "server",
      "solvers",
    ])
  })

  test.each([
    [{ type: "zerossl" }, DNS_PROVIDER, /secrets.eabKeySecret: is required for ZeroSSL/],
    [{ type: "buypass" }, DNS_PROVIDER, /args.acmeServer.type: expected one of `letsencrypt`/],
    [{ type: "custom" }, DNS_PROVIDER, /args.acmeServer.url: is required/],
    [
      { ...CUSTOM, url: "https://me:hunter2@ca.example.com" },
      DNS_PROVIDER,
      /^(?!.*hunter2).*with no password/,
    ],
    [CUSTOM, { implRef: DNS_PROVIDER.implRef }, /zones: is required/],
    [CUSTOM, { zones: [] }, /inputs.dnsProvider.implRef: expected an object/],
    [
      CUSTOM,
      { zones: [], implRef: { package: "absent", data: {} } },
      /Cannot import absent\/impl\/dns01-solver/,
    ],
  ])("refuses %j with %j", async (acmeServer, dnsProvider, message) => {
    await expect(run(acmeServer, { eabKeyId: "id" }, dnsProvider)).rejects.toThrow(message)
  })

  test("a solver is given nothing but a Namespace", async () => {
    const solver = dns01SolverMediator.implement({ safeParse: data => ({ success: true, data }) }, () => ({}))
    await expect(solver({ namespace: "cert-manager" }, {})).rejects.toThrow(
      "Invalid input for the dns01-solver implementation: namespace must be a Namespace",
    )
  })
})

describe("vault-issuer", () => {
  const changed = (connection = {}, rest = {}) => ({
    ...VAULT,
    ...rest,
    connection: { ...VAULT.connection, ...connection },
  })
  const run = (issuer: () => object, name = "certs") =>
    renderUnit(() => vaultIssuer({ name, inputs: { k8sCluster, vaultPkiIssuer: issuer() } }))

  test("signs at the first endpoint, with its secret id in a Secret", async () => {
    const { only, result, plain, manifests } = await run(() => VAULT)
    expect(only("ClusterIssuer").spec).toEqual({
      vault: {
        server: "https://vault.example.com:8200",
        path: "pki/sign/web",
        auth: {
          appRole: {
            path: "approle",
            roleId: "role-1",
            secretRef: { name: "certs-vault-approle", key: "secretId" },
          },
        },
      },
    })
    expect(manifests.map(({ kind }) => kind)).toEqual(["Secret", "ClusterIssuer"])
    expect(only("Secret")).toMatchObject({
      metadata: { name: "certs-vault-approle", namespace: "cert-manager" },
      stringData: { secretId: "vault-secret-id" },
    })
    expect(result).toEqual(outputsFor(VAULT.dnsNames))
    expect(plain).toContain("pki/sign/web")
    expect(plain).not.toMatch(/cluster-admin-token|vault-secret-id/)
  })

  test("uses a connection's namespace and authority, and a secret id that is an Output", async () => {
    const ca = { content: { type: "embedded", value: "PEM\n" } }
    const credentials = () => ({ ...VAULT.connection.credentials, secretId: secret("from-config") })
    const { only, plain } = await run(() => changed({ namespace: "team", ca, credentials: credentials() }))
    expect(only("ClusterIssuer").spec.vault).toMatchObject({ namespace: "team", caBundle: btoa("PEM\n") })
    expect(only("Secret").stringData).toEqual({ secretId: "from-config" })
    expect(plain).not.toContain("from-config")
  })

  test.each([
    [{ credentials: { type: "token", token: "t" } }, {}, /connection.credentials.type: expected approle/],
    [{ endpoints: [] }, {}, /connection.endpoints: expected at least one/],
    [{ endpoints: ["vault:8200"] }, {}, /connection.endpoints: .*write it as a URL/],
    [{ ca: { content: { type: "artifact" } } }, {}, /connection.ca: .*use embedded/],
    [{}, { path: "pki/../sys" }, /vaultPkiIssuer.path: expected a path in Vault/],
    [{}, { roleName: "web?ttl=1" }, /vaultPkiIssuer.roleName: expected the name of a role/],
  ])("refuses %j %j", async (connection, rest, message) => {
    await expect(run(() => changed(connection, rest))).rejects.toThrow(message)
  })

  test("refuses a name that no object can have", async () => {
    await expect(run(() => VAULT, "My Vault")).rejects.toThrow(/name: expected a Kubernetes name/)
  })
})
