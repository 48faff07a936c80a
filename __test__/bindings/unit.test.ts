import { expect, test } from "vitest"
import * as native from "../../index.js"
import { makeCluster, thrownBy } from "../support"
import { kubeconfigFor, VAULT } from "../units/support"

const cluster = makeCluster()

test("an existing cluster's server has port 443 by default, and its plan has the defaults", () => {
  const plan = native.existingClusterPlan({ kubeconfig: kubeconfigFor("https://api.example.com/k8s") })
  expect(plan.internalIpsPolicy).toBe("public")
  const { statusFields } = native.existingClusterOutputs({ name: "a", id: "1", kubeconfig: plan.kubeconfig })
  expect(statusFields).toEqual({ clusterId: "1", endpoints: [], apiEndpoints: ["api.example.com:443"] })
})

test("an existing cluster's quirks are checked, and those of a newer Highstate do no harm", () => {
  const kubeconfig = kubeconfigFor("https://api.example.com")
  const plan = quirks => () => native.existingClusterPlan({ kubeconfig, args: { quirks } })
  expect(plan({ externalServiceType: "Loadbalancer" })).toThrow("quirks.externalServiceType")
  expect(plan({ tunDevicePolcy: { type: "host" } })).toThrow("did you mean tunDevicePolicy")
  expect(plan({ somethingNew: 1 })).not.toThrow()
})

test("a patch has only the lists that are not empty", () => {
  expect(native.clusterPatch({ args: { apiEndpoints: ["[::1]:6443"] } })).toEqual({
    patch: { apiEndpoints: [native.parseEndpoint("[::1]:6443")] },
    statusFields: { endpoints: [], apiEndpoints: ["[::1]:6443"] },
  })
})

test("a scope has defaults, and arguments of a newer Highstate do no harm", () => {
  expect(native.reducedAccessScope({ args: { somethingNew: 1 } })).toEqual({ name: "scope", rules: [] })
})

test("names and a kubeconfig stay text on the page", () => {
  const resources = [{ apiVersion: "v1", kind: "Secret", metadata: { name: "`\n[x](y)" } }]
  const [list, , text] = native.reducedAccessPage({ resources, kubeconfig: "a\n```\n# b" }).content
  expect(list.content.split("\n").at(-1)).toBe("- `Secret` `` ` [x](y) ``")
  expect(text.content).toContain("````yaml\na\n```\n# b\n````")
})

test.each(["1.6", "1.6.0?x", "1.6.0#", "1.6.0-", "1.6.0-..", "1.6.0\n", ""])("%j is no version", version => {
  expect(thrownBy(() => native.gatewayApiUrl({ args: { version } })).code).toBe("INVALID_ARGUMENT")
})

test("cert-manager's scheduling reaches all four of its programs", () => {
  const scheduling = { nodeSelector: { pool: "system" } }
  expect(native.certManagerChart({ args: { scheduling, enableGatewayApi: true } }).values).toEqual({
    ...scheduling,
    webhook: scheduling,
    cainjector: scheduling,
    startupapicheck: scheduling,
    crds: { enabled: true },
    config: {
      apiVersion: "controller.config.cert-manager.io/v1alpha1",
      kind: "ControllerConfiguration",
      enableGatewayAPI: true,
    },
  })
})

test("CoreDNS has its plugins, and an IPv6 API server without brackets", () => {
  const plugins = native.corednsPlan({}).data.Corefile.match(/(?<=^ {4})\w+/gm)
  expect(plugins.join(" ")).toBe(
    "errors health ready kubernetes prometheus cache loop reload loadbalance forward",
  )
  expect(native.kubeApiEnvironment({ apiEndpoints: [native.parseEndpoint("[2001:db8::1]:6443")] })).toEqual({
    KUBERNETES_SERVICE_HOST: "2001:db8::1",
    KUBERNETES_SERVICE_PORT: "6443",
  })
})

test("half an external account is warned of, and not used", () => {
  const args = { acmeServer: { type: "custom", url: "https://ca.example.com/acme" } }
  const account = native.acmeAccount({ name: "ca", args, hasEabKeySecret: true })
  expect(account.warnings).toEqual([expect.stringContaining("secrets.eabKeyId is not set")])
  expect(native.dns01IssuerSpec({ account, solver: {}, zones: [] }).acme).not.toHaveProperty(
    "externalAccountBinding",
  )
})

test("Vault's secret id is in neither the spec nor the entity", () => {
  const { secretId, ...rest } = native.vaultIssuerPlan({ name: "v", secretName: "s", vaultPkiIssuer: VAULT })
  const entity = native.tlsIssuerEntity({ name: "v", zones: rest.zones, cluster })
  expect(secretId).toBe("vault-secret-id")
  expect(entity.zones).toEqual(["example.com"])
  expect(JSON.stringify([rest, entity])).not.toContain(secretId)
})

test("a sidecar forwards only TCP, to a Service of its own cluster", () => {
  const service = {
    clusterName: "main",
    name: "db",
    namespace: "app",
    isInternal: true,
    selector: {},
    targetPort: 1,
  }
  const refusal = (text: string, clusterId: string) => {
    const endpoint = { ...native.parseEndpoint(text), metadata: { "k8s.service": { ...service, clusterId } } }
    return thrownBy(() => native.portForwardSidecar({ endpoint, cluster, image: "kubectl" })).message
  }
  expect(refusal("db:5432", "other")).toMatch(new RegExp(`"db:5432" is not .* the cluster "${cluster.id}"`))
  expect(refusal("udp://db:53", cluster.id)).toMatch(/forwards only TCP/)
})
