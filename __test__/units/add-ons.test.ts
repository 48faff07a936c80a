// The units that install something in a cluster.
import { createRequire } from "node:module"
import { describe, expect, test, vi } from "vitest"
import { certManager, coreDns, gatewayApi } from "../../dist/units/index.js"
import { parseEndpoint } from "../../index.js"
import { makeCluster } from "../support"
import { renderUnit } from "./support"

const cluster = makeCluster()
const runner =
  unit =>
  (args = undefined, k8sCluster = cluster, options = {}) =>
    renderUnit(() => unit({ name: "add-on", args, inputs: { k8sCluster } }), options)

describe("gateway-api", () => {
  const run = runner(gatewayApi)

  test.each([
    [undefined, "v1.6.0/standard"],
    [{ channel: "experimental", version: "1.5.0-rc.1" }, "v1.5.0-rc.1/experimental"],
  ])("with %j installs %s", async (args, release) => {
    const { inputs, result, plain } = await run(args)
    expect(inputs["kubernetes:yaml/v2:ConfigFile::gateway-api"]).toEqual({
      file: `https://github.com/kubernetes-sigs/gateway-api/releases/download/${release}-install.yaml`,
    })
    expect(inputs).toHaveProperty([`pulumi:providers:kubernetes::main.${cluster.id}`])
    expect(result).toEqual({ k8sCluster: cluster })
    expect(plain).not.toContain("cluster-admin-token")
  })

  test.each([
    [{ channel: "experimental" }, /args.version: .*the experimental channel has no default/],
    [{ channel: "standard" }, /args.channel: expected `stable` or `experimental`/],
    [{ version: "v1.6.0" }, /args.version: .*without the v/],
    [{ version: "1.6.0-a/../../x" }, /args.version/],
  ])("refuses %j", async (args, message) => {
    await expect(run(args)).rejects.toThrow(message)
  })
})

describe("cert-manager", () => {
  const run = runner(certManager)
  const CHART = "kubernetes:helm.sh/v4:Chart::cert-manager"
  // Only the published archive has the pinned digest, so no cache can be seeded with another.
  const archives = createRequire(import.meta.url)("../../addon.js")
  const resolve = vi.spyOn(archives, "chartArchive").mockResolvedValue("/charts/cert-manager.tgz")

  test("installs the pinned chart with its CRDs, in a new namespace", async () => {
    const { inputs, only, result, plain } = await run()
    expect(resolve.mock.lastCall[0].chart).toEqual({
      repo: "https://charts.jetstack.io",
      name: "cert-manager",
      version: "v1.18.2",
      sha256: "daddf7af7b1f0eaaa10edd790aefa0bd8c2b07830febf659460d843217f5b3c5",
    })
    expect(only("Namespace").metadata.name).toBe("cert-manager")
    expect(inputs[CHART]).toMatchObject({
      chart: "/charts/cert-manager.tgz",
      namespace: "cert-manager",
      values: { crds: { enabled: true }, config: { enableGatewayAPI: false } },
    })
    expect(result).toEqual({ k8sCluster: cluster })
    expect(plain).not.toContain("cluster-admin-token")
  })

  test("lays the user's values, then patches, over its own", async () => {
    const nodeSelector = { pool: "system" }
    const { inputs } = await run({
      scheduling: { nodeSelector },
      values: { webhook: { replicaCount: 2 } },
      patches: [{ op: "replace", path: "/crds/enabled", value: false }],
    })
    expect(inputs[CHART].values).toMatchObject({
      nodeSelector,
      webhook: { nodeSelector, replicaCount: 2 },
      crds: { enabled: false },
    })
  })

  test.each([
    [{ enableGatewayApi: "yes" }, /args.enableGatewayApi: expected a boolean/],
    [{ enableGatewayAPI: true }, /did you mean enableGatewayApi/],
    [{ values: "a: 1" }, /args.values: expected an object/],
    [{ patches: [{ op: "remove", path: "/absent" }] }, /patches\[0\]/],
  ])("refuses %j", async (args, message) => {
    await expect(run(args)).rejects.toThrow(message)
  })
})

describe("coredns", () => {
  const run = runner(coreDns)
  const rolling = { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 1 } }

  test("is two replicas behind kube-dns by default", async () => {
    const { only, manifests, result, plain } = await run()
    expect(
      manifests
        .map(({ kind }) => kind)
        .sort()
        .join(" "),
    ).toBe("ClusterRole ClusterRoleBinding ConfigMap Deployment Secret Service ServiceAccount")
    expect(only("ClusterRole").rules.map(({ verbs }) => verbs.join())).toEqual(["list,watch", "list,watch"])

    const { metadata, spec } = only("Deployment")
    expect(metadata).toMatchObject({
      name: "coredns",
      namespace: "kube-system",
      labels: { "k8s-app": "kube-dns" },
    })
    expect(spec).toMatchObject({ replicas: 2, revisionHistoryLimit: 0, strategy: rolling })
    expect(spec.template.metadata.labels["k8s-app"]).toBe("kube-dns")
    const pod = spec.template.spec
    expect(pod).toMatchObject({
      serviceAccountName: only("ServiceAccount").metadata.name,
      automountServiceAccountToken: true,
      dnsPolicy: "Default",
      nodeSelector: { "kubernetes.io/os": "linux" },
      tolerations: [{ key: "CriticalAddonsOnly" }, { effect: "NoSchedule" }],
      volumes: [{ name: "coredns", configMap: { name: "coredns" } }],
      containers: [
        { name: "coredns", volumeMounts: [{ name: "coredns", mountPath: "/etc/coredns", readOnly: true }] },
      ],
    })
    expect(pod.containers[0].env ?? []).toEqual([])
    expect(pod.topologySpreadConstraints).toHaveLength(2)
    for (const { labelSelector } of pod.topologySpreadConstraints) {
      expect(spec.template.metadata.labels).toMatchObject(labelSelector.matchLabels)
    }

    const service = only("Service")
    expect(service.metadata).toMatchObject({
      name: "kube-dns",
      labels: { "kubernetes.io/cluster-service": "true" },
      annotations: { "prometheus.io/port": "9153" },
    })
    expect(service.spec).toMatchObject({
      clusterIP: "10.43.0.10",
      ports: [
        { name: "dns", port: 53, targetPort: 53, protocol: "UDP" },
        { name: "dns-tcp", port: 53, targetPort: 53, protocol: "TCP" },
        { name: "metrics", port: 9153, targetPort: 9153, protocol: "TCP" },
      ],
    })
    expect(service.spec).not.toHaveProperty("internalTrafficPolicy")
    expect(spec.template.metadata.labels).toMatchObject(service.spec.selector)
    expect(result).toEqual({ k8sCluster: cluster })
    expect(plain).not.toContain("cluster-admin-token")
  })

  test("has the original's Corefile and selectors, so that a swap replaces nothing", async () => {
    const { only } = await run({})
    const lines = [
      ".:53 {",
      ...["errors", "health", "ready"].map(plugin => `    ${plugin}`),
      "    kubernetes cluster.local in-addr.arpa ip6.arpa {",
      "      pods insecure",
      "      fallthrough in-addr.arpa ip6.arpa",
      "      ttl 30",
      "    }",
      ...["prometheus :9153", "cache 30", "loop", "reload", "loadbalance"].map(plugin => `    ${plugin}`),
      "    forward . /etc/resolv.conf",
      "}",
    ]
    expect(only("ConfigMap").data).toEqual({ Corefile: lines.join("\n") })
    const labels = { "app.kubernetes.io/name": "coredns" }
    expect(only("Deployment").spec.selector).toEqual({ matchLabels: labels })
    expect(only("Service").spec.selector).toEqual(labels)
  })

  test("in node mode runs on every node, and answers its own", async () => {
    const { only } = await run({ mode: "node", clusterDomain: "k8s.example", clusterIP: "10.96.0.10" })
    const { spec } = only("DaemonSet")
    expect(spec.updateStrategy).toEqual(rolling)
    expect(spec).not.toHaveProperty("replicas")
    expect(spec.template.spec.tolerations.at(-1)).toEqual({ operator: "Exists" })
    expect(spec.template.spec.topologySpreadConstraints).toEqual([])
    expect(only("Service").spec).toMatchObject({ clusterIP: "10.96.0.10", internalTrafficPolicy: "Local" })
    expect(only("ConfigMap").data.Corefile).toContain("kubernetes k8s.example ")
  })

  test("takes scheduling in place of its defaults, and the best API endpoint", async () => {
    const scheduling = { nodeSelector: { pool: "system" }, tolerations: [], affinity: { nodeAffinity: {} } }
    const apiEndpoints = ["10.0.0.1:6443", "8.8.4.4:443"].map(text => parseEndpoint(text))
    const { only } = await run({ scheduling, useExternalKubeApi: true }, makeCluster({ apiEndpoints }))
    const { nodeSelector, tolerations, affinity, containers } = only("Deployment").spec.template.spec
    expect({ nodeSelector, tolerations, affinity }).toEqual(scheduling)
    expect(containers[0].env).toEqual([
      { name: "KUBERNETES_SERVICE_HOST", value: "8.8.4.4" },
      { name: "KUBERNETES_SERVICE_PORT", value: "443" },
    ])
  })

  test("a preview lists every object", async () => {
    expect((await run({}, cluster, { preview: "empty" })).manifests).toHaveLength(7)
  })

  test.each([
    [{ mode: "daemon" }, /args.mode: expected `cluster` or `node`/],
    [{ clusterDomain: "local {\n}\nimport x" }, /args.clusterDomain: expected a domain name/],
    [{ clusterIP: "None" }, /args.clusterIP: expected an IP address/],
    [{ clusterIp: "10.0.0.10" }, /did you mean clusterIP/],
    [{ scheduling: { toleration: [] } }, /args.scheduling: .*did you mean tolerations/],
    [{ useExternalKubeApi: true }, /apiEndpoints: there is no endpoint/],
  ])("refuses %j", async (args, message) => {
    await expect(run(args, makeCluster({ apiEndpoints: [] }))).rejects.toThrow(message)
  })
})
