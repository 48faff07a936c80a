import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { clusterFromKubeconfig } from "../../dist/index.js"
import { coreDns, dns01Issuer, existingCluster, vaultIssuer } from "../../dist/units/index.js"
import { DNS_PROVIDER, enterProjectWithSolver, renderUnit, VAULT } from "../units/support"
import type { ControlPlane } from "./control-plane"
import { startControlPlane } from "./control-plane"
import { applyCrds, crdFolder } from "./crds"
import { APPLY, deployTo, objectFrom } from "./deploy"

let plane: ControlPlane

beforeAll(async () => {
  plane = await startControlPlane()
})
afterAll(() => plane?.stop())

const deploy = (unit, { inputs = {}, ...context }) => {
  const k8sCluster = clusterFromKubeconfig({ kubeconfig: plane.kubeconfig })
  return renderUnit(() => unit({ ...context, inputs: { k8sCluster, ...inputs } }), {
    respond: deployTo(plane),
  })
}
const get = (...args: string[]) => objectFrom(plane, ["get", ...args])

test("existing-cluster reads the id, the nodes, and Cilium once it is there", async () => {
  await objectFrom(plane, ["create", "--validate=false", "-f", "-"], {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: "worker" },
    status: { addresses: [{ type: "ExternalIP", address: "203.0.113.1" }] },
  })
  const context = { name: "real", secrets: { kubeconfig: JSON.parse(plane.kubeconfig) } }
  const { result } = await deploy(existingCluster, context)
  expect(result.$statusFields).toEqual({
    clusterId: (await get("namespace", "kube-system")).metadata.uid,
    endpoints: ["203.0.113.1"],
    apiEndpoints: [new URL(plane.server).host],
  })
  expect(result.k8sCluster).not.toHaveProperty("networkPolicyImplRef")

  const labels = { app: "cilium" }
  await objectFrom(plane, APPLY, {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "cilium", namespace: "kube-system" },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "agent", image: "cilium" }] } },
    },
  })
  const { k8sCluster } = (await deploy(existingCluster, context)).result
  expect(k8sCluster.networkPolicyImplRef).toEqual({ package: "@highstate/cilium", data: {} })
})

test.each([
  ["cluster", "deployment", "Cluster"],
  ["node", "daemonset", "Local"],
])("CoreDNS in %s mode is accepted, and may read only what it needs", async (mode, kind, policy) => {
  const clusterIP = (await get("service", "kubernetes")).spec.clusterIP.replace(/\d+$/, "10")
  await deploy(coreDns, { name: "dns", args: { mode, clusterIP, useExternalKubeApi: true } })
  const service = await get("service", "kube-dns", "-n", "kube-system")
  expect(service.spec).toMatchObject({ clusterIP, internalTrafficPolicy: policy })

  const { serviceAccountName } = (await get(kind, "coredns", "-n", "kube-system")).spec.template.spec
  const account = `--as=system:serviceaccount:kube-system:${serviceAccountName}`
  const can = async (verb: string, resource: string) =>
    (await plane.kubectl(["auth", "can-i", verb, resource, "--all-namespaces", account])).stdout.trim()
  await expect.poll(() => can("watch", "endpointslices.discovery.k8s.io"), { timeout: 30_000 }).toBe("yes")
  expect(await can("list", "secrets")).toBe("no")
})

describe.skipIf(!crdFolder)("with cert-manager's CRDs, under strict validation", () => {
  beforeAll(async () => {
    await applyCrds(plane, "cert-manager")
    await objectFrom(plane, ["create", "namespace", "cert-manager"])
  })

  test("dns01-issuer is accepted", async () => {
    enterProjectWithSolver()
    const { only } = await deploy(dns01Issuer, {
      name: "acme",
      args: { acmeServer: { type: "zerossl" } },
      inputs: { dnsProvider: DNS_PROVIDER },
      secrets: { eabKeyId: "id", eabKeySecret: "key" },
    })
    expect((await get("clusterissuer", "acme")).spec).toEqual(only("ClusterIssuer").spec)
    expect((await get("secret", "acme-eab", "-n", "cert-manager")).data.keySecret).toBe(btoa("key"))
  })

  test("vault-issuer is accepted", async () => {
    const connection = {
      ...VAULT.connection,
      namespace: "team",
      ca: { content: { type: "embedded", value: "PEM" } },
    }
    const { only } = await deploy(vaultIssuer, {
      name: "vault",
      inputs: { vaultPkiIssuer: { ...VAULT, connection } },
    })
    expect((await get("clusterissuer", "vault")).spec).toEqual(only("ClusterIssuer").spec)
  })
})
