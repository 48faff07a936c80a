// Kubeconfigs for CI, as the real kubectl and the real authorizer see them.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane, WORKLOAD_CONTROLLERS } from "./control-plane.ts"
import { deployTo } from "./deploy.ts"
import { keepPodsReady } from "./ready-pods.ts"

let plane: ControlPlane
let stopPods: () => Promise<void>
let admin: k8s.Cluster
let made: Record<"deployer" | "reader" | "narrow", { kubeconfig: string }>

beforeAll(async () => {
  plane = await startControlPlane(WORKLOAD_CONTROLLERS)
  stopPods = keepPodsReady(plane)
  admin = k8s.clusterFromKubeconfig({ kubeconfig: plane.kubeconfig })

  // The admin's authority is a file, which is gone by the time that CI runs.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "authority-"))
  const config = JSON.parse(plane.kubeconfig)
  config.clusters[0].cluster = { server: plane.server, "certificate-authority": path.join(folder, "ca.crt") }
  fs.writeFileSync(path.join(folder, "ca.crt"), Buffer.concat([plane.tls.cert, plane.tls.key]))

  const program = () => {
    const cluster = k8s.clusterFromKubeconfig({ kubeconfig: JSON.stringify(config) })
    const namespace = k8s.Namespace.create("shop", { cluster })
    const [web] = ["web", "api"].map(name =>
      k8s.Deployment.create(name, { namespace, container: { image: "app:1" } }),
    )
    k8s.StatefulSet.create("db", { namespace, container: { image: "db:1" } })
    const scope = (name, args) =>
      new k8s.ClusterAccessScope(name, { namespace, contextNamespace: true, inlineCa: true, ...args })
    const text = ({ cluster }) => ({ kubeconfig: k8s.getClusterKubeconfigContent(cluster) })
    return {
      deployer: scope("deployer", { preset: "deployer", permanentToken: false }).issueKubeconfig(),
      reader: text(scope("reader", { preset: "read-only" })),
      narrow: text(scope("narrow", { preset: "deployer", resources: [web] })),
    }
  }
  made = (await render(program, { respond: deployTo(plane) })).result
  fs.rmSync(folder, { recursive: true })
  // The authorizer learns of a binding a moment after it is stored.
  const question = { verb: "get", resource: "pods", namespace: "shop" }
  for (const scoped of Object.values(made)) while (!(await k8s.canI(scoped, question)));
})

afterAll(async () => {
  await stopPods?.()
  await plane?.stop()
})

const as = (who: string, command: string) => plane.kubectl(command.split(" "), made[who])
const forbidden = { status: 1, stderr: expect.stringMatching(/is forbidden/) }

describe.each([
  ["deployer", "deployment/api"],
  ["deployer", "statefulset/db"],
  ["narrow", "deployment/web"],
])("%s, without -n, on %s", (who, workload) => {
  test("sets an image, restarts, undoes and scales, and follows each rollout", async () => {
    const succeeds = async (command: string) => {
      const result = await as(who, command)
      expect(result, command).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/forbidden/i) })
      return result.stdout
    }
    for (const command of [
      `set image ${workload} *=app:2`,
      `rollout restart ${workload}`,
      `set image ${workload} *=app:3`,
      `rollout undo ${workload}`,
      `scale ${workload} --replicas=2`,
    ]) {
      await succeeds(command)
      await succeeds(`rollout status ${workload} --timeout=30s`)
    }
    const state = "jsonpath={.spec.replicas}/{.spec.template.spec.containers[0].image}"
    expect(await succeeds(`get ${workload} -o ${state}`)).toBe("2/app:2")
  })
})

test.each([
  ["deployer", "get secrets"],
  ["deployer", "get secret/reader-token"],
  ["deployer", "get deployments -n default"],
  ["deployer", "get pods --all-namespaces"],
  ["deployer", "delete deployment/web"],
  ["narrow", "get deployment/api"],
  ["narrow", "scale statefulset/db --replicas=0"],
  ["reader", "get secrets"],
  ["reader", "get pods -n kube-system"],
  ["reader", "scale deployment/web --replicas=0"],
])("%s is refused: %s", async (who, command) => {
  expect(await as(who, command)).toMatchObject(forbidden)
})

test("the reader sees workloads and what surrounds them", async () => {
  expect(await as("reader", "get deploy,sts,pods,svc,cm,netpol,jobs,events")).toMatchObject({ status: 0 })
})

test("an inline authority has the file's certificates, and not its key", () => {
  for (const { kubeconfig } of Object.values(made)) {
    const { cluster } = JSON.parse(kubeconfig).clusters[0]
    expect(atob(cluster["certificate-authority-data"])).toBe(String(plane.tls.cert))
    expect(cluster).not.toHaveProperty("certificate-authority")
  }
})

test("a scope without a permanent token has no Secret", async () => {
  const { items } = await plane.request("GET", "/api/v1/namespaces/shop/secrets")
  expect(items.map(({ metadata }) => metadata.name).join()).toMatch(/^(?!.*deployer).*reader-token/)
})

describe("issueKubeconfig", () => {
  const issue = options =>
    k8s.issueKubeconfig({ cluster: admin, serviceAccount: "deployer", namespace: "shop", ...options })

  test.each([
    [600, 600],
    ["1h30m", 5400],
    [undefined, 3600],
  ])("a token asked for %s has that life", async (expiresIn, seconds) => {
    const { kubeconfig, expiresAt } = await issue({ expiresIn })
    const [, claims] = JSON.parse(kubeconfig).users[0].user.token.split(".")
    const { exp, iat, sub } = JSON.parse(Buffer.from(claims, "base64url").toString())
    expect([exp - iat, sub]).toEqual([seconds, "system:serviceaccount:shop:deployer"])
    // The server reads its clock twice.
    expect(Math.abs(Date.parse(expiresAt) / 1000 - exp)).toBeLessThanOrEqual(1)
  })

  test("says what is missing: the account, or the right", async () => {
    await expect(issue({ serviceAccount: "nobody" })).rejects.toThrow('no ServiceAccount "nobody"')
    await expect(issue({ cluster: made.deployer })).rejects.toThrow(
      /403 Forbidden.*create serviceaccounts\/deployer --subresource=token -n shop/,
    )
  })
})

describe("canI", () => {
  test.each([
    [true, "deployer", { verb: "patch", resource: "deployments", namespace: "shop" }],
    [true, "deployer", { verb: "patch", resource: "deploy/scale", namespace: "shop" }],
    [true, "deployer", { verb: "get", resource: "StatefulSet.apps", namespace: "shop" }],
    [false, "deployer", { verb: "patch", resource: "deployments" }],
    [false, "deployer", { verb: "get", resource: "secrets", namespace: "shop" }],
    [false, "deployer", { verb: "*", resource: "*", namespace: "shop" }],
    [true, "narrow", { verb: "patch", resource: "deployments", namespace: "shop", name: "web" }],
    [false, "narrow", { verb: "patch", resource: "deployments", namespace: "shop", name: "api" }],
    [true, "reader", { verb: "get", resource: "pods/log", namespace: "shop" }],
    [true, "reader", { verb: "get", resource: "certificates", group: "cert-manager.io", namespace: "shop" }],
  ])("is %s for %s: %j", async (answer, who, question) => {
    expect(await k8s.canI(made[who], question)).toBe(answer)
  })

  test("a typo is an error, and no denial", async () => {
    await expect(k8s.canI(admin, { verb: "get", resource: "secrest" })).rejects.toThrow(
      'no resource "secrest"',
    )
    await expect(k8s.canI(admin, { verb: "get", resource: "secrets/db" })).rejects.toThrow(
      'no subresource "db"',
    )
  })
})
