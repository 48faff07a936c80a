import { afterAll, beforeAll, expect, test } from "vitest"
import type { InternalIpsPolicy } from "../../index.js"
import { detectExternalIps, parseAddress } from "../../index.js"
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

const create = (items: object[]) =>
  kubectl(
    ["create", "--validate=false", "-f", "-"],
    JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  )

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
  // A page has 500 nodes and the server sorts by name, so the last two are on the second page.
  await create([
    node("a-both", { Hostname: "a", InternalIP: "10.0.0.1", ExternalIP: "203.0.113.1" }),
    node("b-public", { InternalIP: "198.51.100.2" }),
    ...Array.from({ length: 498 }, (_, index) => node(`c-no-address-${index}`)),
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
