// Each live call, on servers that misbehave.
import { describe, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import * as native from "../../index.js"
import { expectFailure, kubeconfig, SECRET, serve, serveSilence } from "../live.ts"
import { serveCluster } from "../units/support.ts"

const service = { apiVersion: "v1", kind: "Service", metadata: { name: "db", namespace: "app" } }
const account = { serviceAccount: "ci", namespace: "app" }

describe.each([
  ["discoverCluster", (cluster, options) => k8s.discoverCluster({ ...cluster, ...options })],
  ["issueKubeconfig", (cluster, options) => k8s.issueKubeconfig({ cluster, ...account, ...options })],
  ["canI", (cluster, options) => k8s.canI(cluster, { verb: "get", resource: "pods" }, options)],
  [
    "analyzeCluster, of an Input",
    (cluster, options) => k8s.analyzeCluster(Promise.resolve(cluster), options),
  ],
  ["watchStatus", (cluster, options) => k8s.watchStatus(cluster, [service], options).next()],
  ["waitUntilReady", (cluster, options) => k8s.waitUntilReady(cluster, [service], options)],
  [
    "portForward",
    (cluster, options) => k8s.portForward(cluster, { service: "db", namespace: "app" }, options),
  ],
])("%s", (_, call) => {
  const at = ({ server }, options = {}) => call({ kubeconfig: kubeconfig({ server }) }, options)

  test("times out on a server that accepts and never answers", async () => {
    await expectFailure(at(await serveSilence(), { timeoutSeconds: 0.5 }), "TIMED_OUT", /timed out.*0.5 s/)
  })

  test("ends when its signal aborts", async () => {
    const controller = new AbortController()
    await expectFailure(
      at(await serve(() => controller.abort()), { signal: controller.signal }),
      "ABORT_ERR",
      /aborted/,
    )
  })

  test.each([
    [401, /sign in again/],
    [403, /grant the kubeconfig's user the right/],
  ])("says what to do about a %i", async (code, message) => {
    const server = await serve((request, response) =>
      response.writeHead(code).end(request.headers.authorization),
    )
    await expectFailure(at(server), "CLUSTER_REQUEST_FAILED", message)
  })

  test("says what to do about a refused connection", async () => {
    const server = await serve()
    await server.close()
    await expectFailure(at(server), "CLUSTER_REQUEST_FAILED", /refused; check that the cluster is running/)
  })

  test("refuses a misspelt option", async () => {
    await expectFailure(
      at(await serve(), { timeoutSecond: 1 }),
      "INVALID_ARGUMENT",
      /did you mean timeoutSeconds/,
    )
  })
})

test("a signal ends a call that waits for an Input, and a watch that nobody is reading", async () => {
  const controller = new AbortController()
  const options = { signal: controller.signal }
  const { server, requests } = await serve((request, response) =>
    request.url.includes("watch=true")
      ? response.flushHeaders()
      : response.end('{"metadata":{"resourceVersion":"1"},"items":[]}'),
  )
  const watch = k8s.watchStatus({ kubeconfig: kubeconfig({ server }) }, [service], options)
  await watch.next()
  await expect.poll(() => requests).toHaveLength(2)
  const waiting = k8s.waitUntilReady(new Promise(() => {}), [], options)
  controller.abort()
  await expect(waiting).rejects.toMatchObject({ name: "AbortError" })
  await expect.poll(() => requests[1].socket.closed).toBe(true)
  await expect(watch.next()).rejects.toMatchObject({ name: "AbortError" })
})

test("discovery warns, and goes on without Cilium, only if the server refuses to say", async () => {
  const discover = async (status: number, options = {}) =>
    native.discoverCluster({
      kubeconfig: JSON.stringify((await serveCluster(status)).kubeconfig),
      id: "1",
      ...options,
    })
  expect((await discover(200)).cluster.networkPolicyImplRef).toEqual({
    package: "@highstate/cilium",
    data: {},
  })
  expect((await discover(404)).warnings).toEqual([])
  expect((await discover(403)).warnings).toEqual([
    expect.stringMatching(/native ones.*the right to get daemonsets/),
  ])
  await expect(discover(0, { timeoutSeconds: 1 })).rejects.toThrow("timed out")
})

test("an issued kubeconfig reports the expiry that was granted, and has nothing of the admin's", async () => {
  const status = { token: "short-lived", expirationTimestamp: "2030-01-01T00:10:00Z" }
  const { server } = await serve((_, response) =>
    response.end(JSON.stringify({ metadata: {}, spec: {}, status })),
  )
  const issued = await native.issueKubeconfig({
    cluster: { kubeconfig: kubeconfig({ server }) },
    ...account,
    expiresIn: "7d",
    contextNamespace: "shop",
  })
  expect(issued.expiresAt).toBe(status.expirationTimestamp)
  expect(native.currentContext({ kubeconfig: issued.kubeconfig })).toMatchObject({
    namespace: "shop",
    server,
  })
  expect(issued.kubeconfig).not.toContain(SECRET)
})

const nowhere = { id: "1", kubeconfig: "not read" }
const record = {
  clusterId: "1",
  clusterName: "a",
  name: "db",
  namespace: "app",
  isInternal: true,
  selector: { a: "b" },
  targetPort: 1,
}
const endpoint = (text: string) => ({ ...native.parseEndpoint(text), metadata: { "k8s.service": record } })

test.each([
  [
    () => native.issueKubeconfig({ cluster: nowhere, ...account, expiresIn: 60 }),
    /^expiresIn: expected at least 10 minutes/,
  ],
  [
    () => native.issueKubeconfig({ cluster: nowhere, ...account, expiresIn: "soon" }),
    /^expiresIn: expected whole seconds/,
  ],
  [
    () => native.issueKubeconfig({ cluster: nowhere, ...account, namespace: "a/b" }),
    /^namespace: expected a Kubernetes name/,
  ],
  [() => native.issueKubeconfig(account), /^cluster: is required/],
  [() => native.canI(SECRET, {}), /^cluster: expected a cluster/],
  [
    () => native.canI(nowhere, { verb: "get", resource: "pods", namespce: "a" }),
    /^question.*did you mean namespace/,
  ],
  [() => native.canI(nowhere, { resource: "pods" }), /^question.verb: is required/],
  [() => native.portForward(nowhere, "db:5432"), /^target: expected one of a Service's endpoints/],
  [() => native.portForward(nowhere, endpoint("udp://db:53")), /^target.*is UDP/],
  [() => native.portForward({ ...nowhere, id: "2" }, endpoint("db:1")), /^target.*in the cluster "2"/],
  [() => native.portForward(nowhere, endpoint("db:1"), { localPort: 70000 }), /^options.localPort/],
])("bad arguments are refused before any connection: %#", async (call, message) => {
  await expect(call()).rejects.toThrow(message)
})

test("only portForward makes a listener", () => {
  expect(() => new native.PortListener()).toThrow()
})

test("a forwarded endpoint's port follows from the stack, the Service and its port, and never changes", () => {
  const portOf = (text: string, stateId = "dev") =>
    native.forwardedEndpoint({ endpoint: endpoint(text), cluster: nowhere, stateId }).port
  expect([portOf("db:5432"), portOf("10.96.0.9:5432"), portOf("db:80"), portOf("db:5432", "prod")]).toEqual([
    46796, 46796, 36417, 36771,
  ])
})
