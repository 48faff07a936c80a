// The example on a real API server.
import { afterAll, beforeAll, expect, test } from "vitest"
import type { Rendered } from "../../dist/testing/index.js"
import { manifestsToYaml } from "../../index.js"
import { renderShop } from "../../scripts/examples.mjs"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { APPLY, deployTo, withKubeconfigFile } from "./deploy.ts"

let plane: ControlPlane
let shop: Rendered<{ ciKubeconfig: string; webNodePort: number }>

beforeAll(async () => {
  plane = await startControlPlane()
  shop = await withKubeconfigFile(plane, kubeconfig =>
    renderShop({ config: { kubeconfig }, showSecrets: true, respond: deployTo(plane) }),
  )
})

afterAll(() => plane?.stop())

const asCi = (...args: string[]) => plane.kubectl(args, { kubeconfig: shop.result.ciKubeconfig })

test("every manifest is accepted by server-side apply with strict validation, also from the YAML", async () => {
  const { status, stdout, stderr } = await plane.kubectl([...APPLY, "-o", "name"], { input: shop.yaml })
  expect([status, stderr]).toEqual([0, ""])
  expect(stdout.trim().split("\n")).toHaveLength(shop.manifests.length)
  expect(new Set(shop.manifests.map(({ kind }) => kind))).toEqual(
    new Set([
      "Namespace",
      "ServiceAccount",
      "ClusterRole",
      "RoleBinding",
      "Secret",
      "ConfigMap",
      "PersistentVolumeClaim",
      "Service",
      "Deployment",
      "StatefulSet",
      "CronJob",
      "NetworkPolicy",
    ]),
  )
})

test("that validation does refuse a field that does not belong", async () => {
  const service = shop.manifests.find(({ kind }) => kind === "Service")
  const { stderr } = await plane.kubectl(APPLY, {
    input: JSON.stringify({ ...service, spec: { ...service.spec, external: true } }),
  })
  expect(stderr).toMatch(/external/)
})

test("the program sees the node port that the server chose", async () => {
  const { stdout } = await plane.kubectl([
    "get",
    "service/web",
    "-n",
    "shop",
    "-o",
    "jsonpath={.spec.ports[0].nodePort}",
  ])
  expect(shop.result.webNodePort).toBe(Number(stdout))
})

test("the server holds both ends of each connection, and web admits only the load balancer", async () => {
  const { items } = await plane.request("GET", "/apis/networking.k8s.io/v1/namespaces/shop/networkpolicies")
  const connections = ["api-to-database", "backup-to-database", "web-to-api"]
  expect(items.flatMap(({ metadata }) => metadata.name.match(/.*-to-.*gress/) ?? [])).toEqual(
    connections.flatMap(it => [`${it}-egress`, `${it}-ingress`]),
  )
  expect(items.find(({ metadata }) => metadata.name === "web").spec.ingress).toEqual([
    { from: [{ ipBlock: { cidr: "10.0.0.0/16" } }], ports: [{ port: 8080, protocol: "TCP" }] },
  ])
})

test("the scoped kubeconfig is the account's, with the token that the server issued", async () => {
  const { stdout } = await asCi("auth", "whoami", "-o", "jsonpath={.status.userInfo.username}")
  expect(stdout).toBe("system:serviceaccount:shop:ci")
  expect(shop.result.ciKubeconfig).not.toContain(JSON.parse(plane.kubeconfig).users[0].user.token)
})

test.each([
  "get deployment/web -n shop",
  "set image deployment/api api=postgrest/postgrest:v13.0.0 -n shop --dry-run=server",
  "get pods -n shop",
])("it can %s", async command => {
  expect(await asCi(...command.split(" "))).toMatchObject({ status: 0 })
})

test.each([
  "get secrets -n shop",
  "get secret/database -n shop",
  "get statefulset/database -n shop",
  "get deployment/other -n shop",
  "delete deployment/web -n shop",
  "get pods -n default",
  "get deployment/web -n default",
  "get pods --all-namespaces",
  "get namespaces",
])("it is refused: %s", async command => {
  expect(await asCi(...command.split(" "))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Forbidden"),
  })
})

test("text that YAML 1.1 would read as something else arrives as it was", async () => {
  const texts = [
    ...[
      "no",
      "y",
      "On",
      "NULL",
      "~",
      "",
      "0123",
      "0o17",
      "0x1F",
      "0b1",
      "1e3",
      "1_000",
      "+1",
      ".5",
      "1.",
      ".inf",
      "1:30",
      "2001-01-01",
      "<<",
      "=",
    ],
    ...[
      " a",
      "a ",
      "a: b",
      "a #b",
      "- a",
      "---",
      "*a",
      "!a",
      "%a",
      "a\n",
      "a\n\n",
      "\n a\n",
      " a\nb",
      "a\r\nb",
      "a\tb",
      "\u0085",
      "\u2028",
      "\ufeff",
      "\u007f",
      "é😀",
    ],
    ...[
      "word ".repeat(40),
      `${"word  ".repeat(40)}x`,
      `${"x".repeat(100)} \n${"y ".repeat(60)}\n`,
      "a\n---\nb",
      "a\n\tb\n",
      "a\n  \n",
    ],
  ]
  const data = {
    ...Object.fromEntries(texts.map((text, index) => [`k${index}`, text])),
    no: "a",
    y: "b",
    "0123": "c",
    "1e3": "d",
    "1_0": "e",
  }
  const input = manifestsToYaml([
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "texts", namespace: "default" }, data },
  ])
  const { stdout, stderr } = await plane.kubectl(["create", "-f", "-", "-o", "json"], { input })
  expect(stderr).toBe("")
  expect(JSON.parse(stdout).data).toEqual(data)
})
