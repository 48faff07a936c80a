import { once } from "node:events"
import https from "node:https"
import { secret } from "@pulumi/pulumi"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { clusterFromKubeconfig, discoverCluster } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import type { InternalIpsPolicy } from "../../index.js"
import { detectExternalIps, parseAddress } from "../../index.js"
import { nodeList, plugin, serveProxy } from "../live.ts"
import type { ControlPlane } from "./control-plane"
import { startControlPlane } from "./control-plane"

let plane: ControlPlane

function node(name: string, addresses: Record<string, string> = {}) {
  const status = { addresses: Object.entries(addresses).map(([type, address]) => ({ type, address })) }
  return { apiVersion: "v1", kind: "Node", metadata: { name }, status }
}

async function kubectl(args: string[], input?: string) {
  const { status, stdout, stderr } = await plane.kubectl(args, { input })
  if (status !== 0) throw new Error(stderr)
  return stdout.trim()
}

async function create(nodes: object[]) {
  while (nodes.length > 0)
    await Promise.all(nodes.splice(0, 20).map(it => plane.request("POST", "/api/v1/nodes", it)))
}

/** How many times the server has answered a list of nodes, by its own count. */
async function nodeLists() {
  const counts = (await kubectl(["get", "--raw", "/metrics"])).matchAll(
    /^apiserver_request_total\{.*resource="nodes".*verb="LIST".* (\d+)$/gm,
  )
  return [...counts].reduce((sum, [, count]) => sum + Number(count), 0)
}

function changedKubeconfig({ cluster = {}, user = {} }) {
  const config = JSON.parse(plane.kubeconfig)
  Object.assign(config.clusters[0].cluster, cluster)
  Object.assign(config.users[0].user, user)
  return JSON.stringify(config)
}

const failure = (message: RegExp) => ({
  code: "CLUSTER_REQUEST_FAILED",
  message: expect.stringMatching(message),
})

beforeAll(async () => {
  plane = await startControlPlane()
  // A page has 500 nodes and the server sorts by name, so the last two of 1,200 are on the third page.
  await create([
    node("a-both", { Hostname: "a", InternalIP: "10.0.0.1", ExternalIP: "203.0.113.1" }),
    node("b-public", { InternalIP: "198.51.100.2" }),
    ...Array.from({ length: 1196 }, (_, index) => node(`c-no-address-${index}`)),
    node("d-equal", { ExternalIP: "203.0.113.4", InternalIP: "203.0.113.4" }),
    node("e-ipv6", { ExternalIP: "2001:db8::5", InternalIP: "fd00::5" }),
  ])
})
afterAll(() => plane?.stop())

test.each<[InternalIpsPolicy, string[]]>([
  ["never", ["203.0.113.1", "203.0.113.4", "2001:db8::5"]],
  ["public", ["203.0.113.1", "198.51.100.2", "203.0.113.4", "203.0.113.4", "2001:db8::5"]],
  [
    "always",
    ["203.0.113.1", "10.0.0.1", "198.51.100.2", "203.0.113.4", "203.0.113.4", "2001:db8::5", "fd00::5"],
  ],
])("the policy %s gives its addresses from every page, in order", async (policy, expected) => {
  expect(await detectExternalIps(plane.kubeconfig, policy)).toEqual(expected.map(ip => parseAddress(ip)))
})

test("discovery over 1,200 nodes takes three pages, and adds only what the cluster knows", async () => {
  const before = await nodeLists()
  const cluster = await discoverCluster({ kubeconfig: plane.kubeconfig, externalIps: ["203.0.113.4"] })
  expect((await nodeLists()) - before).toBe(3)

  const { metadata } = await plane.request("GET", "/api/v1/namespaces/kube-system")
  const externalIps = ["203.0.113.4", "203.0.113.1", "198.51.100.2", "2001:db8::5"]
  expect(cluster).toEqual(
    clusterFromKubeconfig({ kubeconfig: plane.kubeconfig, id: metadata.uid, externalIps }),
  )
})

test("discovery finds Cilium, also from a kubeconfig that is an Output", async () => {
  const [metadata, labels] = [{ name: "cilium" }, { app: "cilium" }]
  const template = { metadata: { labels }, spec: { containers: [{ name: "agent", image: "cilium" }] } }
  await plane.request("POST", "/apis/apps/v1/namespaces/kube-system/daemonsets", {
    metadata,
    spec: { selector: { matchLabels: labels }, template },
  })
  const { result } = await render(() =>
    discoverCluster({ kubeconfig: secret(plane.kubeconfig), autoDetectExternalIps: false }),
  )
  expect(result).toMatchObject({ externalIps: [], networkPolicyImplRef: { package: "@highstate/cilium" } })
})

test("an exec plugin, tls-server-name and a proxy with a password work together", async () => {
  const proxy = await serveProxy(new URL(plane.server).port)
  const { token } = JSON.parse(plane.kubeconfig).users[0].user
  const kubeconfig = changedKubeconfig({
    cluster: {
      server: "https://cluster.invalid:6443",
      "tls-server-name": "kubernetes.default.svc",
      "proxy-url": proxy.url.replace("//", "//user:p%40ss@"),
    },
    user: { token: null, ...plugin(`console.log('${JSON.stringify({ status: { token } })}')`) },
  })
  expect(await detectExternalIps(kubeconfig, "never")).toHaveLength(3)
  expect(proxy.asked[0]).toMatchObject({
    url: "cluster.invalid:6443",
    headers: { "proxy-authorization": `Basic ${btoa("user:p@ss")}` },
  })
})

test("a client certificate is presented, from the kubeconfig or from an exec plugin", async () => {
  const presented: string[] = []
  const listener = https.createServer(
    { ...plane.tls, requestCert: true, rejectUnauthorized: false },
    (request, response) => {
      presented.push(request.socket.getPeerCertificate().subject?.CN)
      response.end(nodeList("203.0.113.1"))
    },
  )
  await once(listener.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => listener.close().closeAllConnections())

  const [certificate, key] = [String(plane.tls.cert), String(plane.tls.key)]
  const status = { clientCertificateData: certificate, clientKeyData: key }
  for (const user of [
    { "client-certificate-data": btoa(certificate), "client-key-data": btoa(key) },
    plugin(`console.log(JSON.stringify(${JSON.stringify({ status })}))`),
  ]) {
    const cluster = { server: `https://127.0.0.1:${listener.address().port}` }
    await detectExternalIps(changedKubeconfig({ cluster, user: { token: null, ...user } }), "never")
  }
  expect(presented).toEqual(Array(2).fill(expect.stringContaining("127.0.0.1")))
})

test("an unknown token is told to sign in again", async () => {
  const call = detectExternalIps(changedKubeconfig({ user: { token: "unknown" } }), "never")
  await expect(call).rejects.toMatchObject(failure(/401 Unauthorized.*sign in again/))
})

test("an account without rights is told which one it needs, and that one is enough", async () => {
  await kubectl(["create", "serviceaccount", "reader"])
  const kubeconfig = changedKubeconfig({ user: { token: await kubectl(["create", "token", "reader"]) } })
  await expect(detectExternalIps(kubeconfig, "never")).rejects.toMatchObject(
    failure(/403 Forbidden.*the right to list nodes/),
  )

  await kubectl(["create", "clusterrole", "reader", "--verb=list", "--resource=nodes"])
  await kubectl([
    "create",
    "clusterrolebinding",
    "reader",
    "--clusterrole=reader",
    "--serviceaccount=default:reader",
  ])
  // The authorizer learns of a binding a moment after it is stored.
  const canList = () => plane.kubectl(["auth", "can-i", "list", "nodes"], { kubeconfig })
  await expect.poll(canList, { timeout: 30_000 }).toMatchObject({ status: 0 })
  expect(await detectExternalIps(kubeconfig, "never")).toHaveLength(3)
})

test.each([
  ["an unknown authority", { "certificate-authority-data": null }],
  ["a name that is not in the certificate", { "tls-server-name": "other.invalid" }],
])("%s is a TLS failure", async (_, cluster) => {
  await expect(detectExternalIps(changedKubeconfig({ cluster }), "never")).rejects.toMatchObject(
    failure(/TLS handshake failed.*certificate-authority-data.*tls-server-name/),
  )
})

test("insecure-skip-tls-verify needs no authority", async () => {
  const cluster = { "certificate-authority-data": null, "insecure-skip-tls-verify": true }
  expect(await detectExternalIps(changedKubeconfig({ cluster }), "never")).toHaveLength(3)
})
