// The units that describe a cluster.
import { output, secret, unknown } from "@pulumi/pulumi"
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { clusterPatch, existingCluster, reducedAccessCluster } from "../../dist/units/index.js"
import { parseAddress, parseEndpoint } from "../../index.js"
import { makeCluster } from "../support"
import { entityIn, renderUnit, serveCluster, WRAPPER } from "./support"

const k8sCluster = makeCluster()

describe("existing-cluster", () => {
  const run = (kubeconfig, args = {}, options = {}) =>
    renderUnit(() => existingCluster({ name: "prod", args, secrets: { kubeconfig } }), options)

  test("describes the current context's cluster, and keeps its kubeconfig secret", async () => {
    const { kubeconfig, host } = await serveCluster()
    const { result, urns, plain, inputs } = await run(kubeconfig)
    const text = JSON.stringify(kubeconfig)

    expect(result.k8sCluster).toEqual({
      $meta: { type: "k8s.cluster.v1", identity: "uid-kube-system", title: "prod" },
      id: "uid-kube-system",
      connectionId: "uid-kube-system",
      name: "prod",
      externalIps: [parseAddress("203.0.113.1")],
      endpoints: [parseEndpoint("203.0.113.1")],
      apiEndpoints: [parseEndpoint(host)],
      kubeconfig: {
        $meta: { type: "common.file.v1", identity: "prod:kubeconfig", title: "Kubeconfig" },
        meta: { name: "kubeconfig", contentType: "text/yaml", mode: 0o600 },
        content: { type: "embedded-secret", value: { [WRAPPER]: true, value: text } },
      },
    })
    expect(result.$statusFields).toEqual({
      clusterId: "uid-kube-system",
      endpoints: ["203.0.113.1"],
      apiEndpoints: [host],
    })
    expect(result.$terminals[0].spec.files["/kubeconfig"].content.value.value).toBe(text)
    expect(urns.map(urn => urn.split("::").slice(2).join("::"))).toEqual([
      "pulumi:providers:kubernetes::prod",
      "kubernetes:core/v1:Namespace::kube-system",
    ])
    expect(inputs["pulumi:providers:kubernetes::prod"].kubeconfig.value).toBe(text)
    expect(plain).toContain("203.0.113.1")
    expect(plain).not.toContain("cluster-admin-token")
  })

  test("puts what is given before what is found, but the kubeconfig's server first", async () => {
    const { kubeconfig, host } = await serveCluster(200)
    const quirks = { externalServiceType: "LoadBalancer" }
    const { result } = await run(kubeconfig, {
      externalIps: ["198.51.100.1", "203.0.113.1"],
      internalIpsPolicy: "always",
      endpoints: ["lb.example.com"],
      apiEndpoints: ["api.example.com:6443", host],
      quirks,
    })
    expect(result.$statusFields).toMatchObject({
      endpoints: ["lb.example.com", "198.51.100.1", "203.0.113.1", "10.0.0.1"],
      apiEndpoints: [host, "api.example.com:6443"],
    })
    expect(result.k8sCluster).toMatchObject({
      quirks,
      networkPolicyImplRef: { package: "@highstate/cilium" },
    })
  })

  test("lists no nodes, and adds nothing, when told not to", async () => {
    const { kubeconfig, paths } = await serveCluster()
    const { result } = await run(JSON.stringify(kubeconfig), {
      externalIps: ["198.51.100.1"],
      autoDetectExternalIps: false,
      useExternalIpsAsEndpoints: false,
      apiEndpoints: ["api.example.com:6443"],
      useKubeconfigApiEndpoint: false,
    })
    expect(result.$statusFields).toMatchObject({ endpoints: [], apiEndpoints: ["api.example.com:6443"] })
    expect(paths).toEqual(["/apis/apps/v1/namespaces/kube-system/daemonsets/cilium"])
  })

  test("warns, and goes on without Cilium, when it may not look", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    const { result } = await run((await serveCluster(403)).kubeconfig)
    expect(result.k8sCluster).not.toHaveProperty("networkPolicyImplRef")
    expect(warn.mock.calls.join()).toMatch(/native ones.*403 Forbidden/)
  })

  test("previews with a kubeconfig that is not known yet", async () => {
    const { urns, plain } = await renderUnit(
      () => existingCluster({ name: "prod", secrets: { kubeconfig: secret(output(unknown)) } }),
      { preview: "empty" },
    )
    expect(urns).toHaveLength(2)
    expect(plain).not.toContain("k8s.cluster.v1")
  })

  test.each([
    [{ internalIpsPolicy: "sometimes" }, /"prod": args.internalIpsPolicy: expected "always"/],
    [{ externalIps: ["nonsense"] }, /args.externalIps\[0\]: "nonsense" is not an IP address/],
    [{ apiEndpoints: ["api.example.com"] }, /args.apiEndpoints\[0\].*add a port/],
    [{ useKubeconfigApiEndpoint: false }, /args.apiEndpoints: expected at least one/],
    [{ autoDetectExternalIPs: false }, /did you mean autoDetectExternalIps/],
    [{ endpoints: [Promise.resolve("a")] }, /args: expected plain values/],
  ])("refuses %j before it asks the cluster", async (args, message) => {
    const { kubeconfig, paths } = await serveCluster()
    await expect(run(kubeconfig, args)).rejects.toThrow(message)
    expect(paths).toEqual([])
  })

  test.each([
    [undefined, /secrets.kubeconfig: is required/],
    [{}, /kubeconfig/],
    [7, /kubeconfig: expected a kubeconfig, as an object or as text/],
  ])("refuses the kubeconfig %j", async (kubeconfig, message) => {
    await expect(run(kubeconfig)).rejects.toThrow(message)
  })
})

describe("cluster-patch", () => {
  const run = (args, inputs = {}) =>
    renderUnit(() => clusterPatch({ name: "patch", args, inputs: { k8sCluster, ...inputs } }))

  test("replaces a list by the argument and then the input, and nothing else", async () => {
    const endpoints = ["b.example.com", "a.example.com"].map(text => parseEndpoint(text))
    const { result, urns, plain } = await run({ endpoints: ["a.example.com"] }, { endpoints })
    expect(result).toEqual({
      k8sCluster: { ...k8sCluster, endpoints: endpoints.toReversed() },
      $statusFields: { endpoints: ["a.example.com", "b.example.com"], apiEndpoints: [] },
    })
    expect(urns).toEqual([])
    expect(plain).not.toContain("cluster-admin-token")
  })

  test("changes nothing by default", async () => {
    expect((await run(undefined)).result.k8sCluster).toEqual(k8sCluster)
  })

  test("names what is wrong", async () => {
    await expect(run({ apiEndpoints: ["api"] })).rejects.toThrow(/args.apiEndpoints\[0\].*add a port/)
    await expect(run({}, { apiEndpoints: ["api"] })).rejects.toThrow(/inputs.apiEndpoints\[0\].*add a port/)
    await expect(run({}, { k8sCluster: undefined })).rejects.toThrow(/inputs.k8sCluster: is required/)
    await expect(clusterPatch(undefined)).rejects.toThrow(/cluster-patch: name: is required/)
  })
})

describe("reduced-access-cluster", () => {
  const rules = [{ apiGroups: [""], resources: ["secrets"], verbs: ["get"] }]
  const namespace = entityIn(k8sCluster, "Namespace", "app")
  const run = (args, inputs = {}, options = {}) =>
    renderUnit(
      () => reducedAccessCluster({ name: "reader", args, inputs: { k8sCluster, namespace, ...inputs } }),
      options,
    )

  test("hands out an account's kubeconfig, and never the admin's", async () => {
    const { result, manifests, objects, only, plain } = await run(
      { rules },
      {
        extraNamespaces: [entityIn(k8sCluster, "Namespace", "extra")],
        resources: [entityIn(k8sCluster, "Secret", "db", "app")],
      },
    )
    expect(only("ServiceAccount").metadata).toMatchObject({ name: "scope", namespace: "app" })
    expect(only("ClusterRole").rules).toEqual([{ ...rules[0], resourceNames: ["db"] }])
    const bindings = manifests.filter(({ kind }) => kind === "RoleBinding")
    expect(bindings.map(({ metadata }) => metadata.namespace).sort()).toEqual(["app", "extra"])

    const token = atob(objects.find(({ kind }) => kind === "Secret").data.token)
    const text = result.k8sCluster.kubeconfig.content.value.value
    expect(text).toContain(token)
    expect(result.$terminals[0].spec.files["/kubeconfig"].content.value.value).toBe(text)
    expect(result.$pages.index).toMatchObject({
      meta: { title: "Reduced Access Cluster" },
      content: [
        { type: "markdown", content: expect.stringContaining("- `Secret` `app/db`") },
        {
          type: "file",
          file: {
            meta: { name: "kubeconfig", contentType: "text/yaml" },
            content: { value: { value: text } },
          },
        },
        { type: "markdown", content: expect.stringContaining(`\`\`\`yaml\n${text}\n\`\`\``) },
      ],
    })
    expect(JSON.stringify(result)).not.toContain("cluster-admin-token")
    for (const credential of [token, "cluster-admin-token"]) expect(plain).not.toContain(credential)
  })

  test("names the account as asked, in a preview too", async () => {
    const { only } = await run({ serviceAccountName: "ci" }, {}, { preview: "dry-run" })
    expect(only("ServiceAccount").metadata.name).toBe("ci")
    expect(only("ClusterRole").rules).toEqual([])
  })

  test.each([
    [{ rules: [{ ...rules[0], resourceName: ["db"] }] }, {}, /args.rules\[0\].*did you mean resourceNames/],
    [{ rules: [{ verbs: ["get"] }] }, {}, /args.rules\[0\].apiGroups: is required/],
    [{ rule: rules[0] }, {}, /did you mean rules/],
    [{ serviceAccountName: "My CI" }, {}, /args.serviceAccountName: expected a Kubernetes name/],
    [{}, { namespace: undefined }, /inputs.namespace: is required/],
    [{}, { namespace: { ...namespace, clusterId: "other" } }, /cluster/],
  ])("refuses %j", async (args, inputs, message) => {
    await expect(run(args, inputs)).rejects.toThrow(message)
  })
})
