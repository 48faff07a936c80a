// An object that an API server would not store is still sent, with a warning that shows none of it.
import { output, secret } from "@pulumi/pulumi"
import { expect, onTestFinished, test, vi } from "vitest"
import { ConfigMap, Deployment, Namespace, NetworkPolicy, Secret } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster } from "../support.ts"

const MIB = 1 << 20
const text = (bytes: number) => "x".repeat(bytes)
const base64 = (bytes: number) => Buffer.alloc(bytes).toString("base64")
const DATA = "its data is 1025 KiB, and an API server takes 1 MiB; split it, or use a volume"
const ANNOTATIONS = "its annotations are 257 KiB, and an API server takes 256 KiB; shorten them"
const annotations = { a: text(256 << 10) }
const container = { image: "nginx" }

async function warningsOf(Kind, args: () => object) {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  await render(() => {
    const namespace = Namespace.create("app", { cluster: makeCluster() })
    Kind.create("big", { namespace, ...args() })
  })
  return warn.mock.calls.map(([line]) => line.replace(/^warning: \[runtime\] /, ""))
}

test.each([
  ["ConfigMap", DATA, ConfigMap, () => ({ data: { a: "é".repeat(MIB / 2) }, binaryData: { b: base64(1) } })],
  ["ConfigMap", DATA, ConfigMap, () => ({ data: output({ a: text(MIB + 1) }) })],
  ["Secret", DATA, Secret, () => ({ stringData: { a: secret(text(MIB)) }, data: { b: base64(1) } })],
  ["Secret", ANNOTATIONS, Secret, () => ({ metadata: { annotations } })],
  ["NetworkPolicy", ANNOTATIONS, NetworkPolicy, () => ({ description: text(256 << 10) })],
  ["Deployment", ANNOTATIONS, Deployment, () => ({ container, template: { metadata: { annotations } } })],
])("a %s is warned that %s", async (kind, warning, Kind, args) => {
  expect(await warningsOf(Kind, args)).toEqual([`${kind} "big": ${warning}`])
})

test.each([
  ["Deployment", Deployment, { container: { ...container, args: [text(1.5 * MIB)] } }],
  ["NetworkPolicy", NetworkPolicy, { selector: { app: text(1.5 * MIB) } }],
])("a %s is warned of its spec", async (kind, Kind, args) => {
  expect(await warningsOf(Kind, () => args)).toEqual([
    `${kind} "big": its spec is 1537 KiB, and by default etcd stores about 1.5 MiB; split it`,
  ])
})

test("data is measured as the server does: decoded, without keys, and with text in the place of base64", async () => {
  const args = { data: { a: base64(MIB - 1), b: base64(MIB) }, stringData: { b: "x" } }
  expect(await warningsOf(Secret, () => args)).toEqual([])
})
