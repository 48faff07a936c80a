// The addon in several threads at once. They share its one runtime, and each must get its own answers.
import { once } from "node:events"
import net from "node:net"
import { Worker } from "node:worker_threads"
import { describe, expect, onTestFinished, test } from "vitest"
import { parseEndpoint } from "../../index.js"
import { root } from "../../scripts/shell.mjs"
import { forwardable, kubeconfig, plugin, serve, servePlain, serveSilence } from "../live.ts"
import { KUBECONFIG } from "../support.ts"

const PROGRAM = `
  const { parentPort, workerData: { addon, id, kubeconfig, stays } } = require("node:worker_threads")
  const native = require(addon)
  const answer = async () => {
    const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "p" + id } }
    // Closing a watch that never started goes through the runtime, and connects to nothing.
    await new native.StatusWatch(native.clusterFromKubeconfig({ kubeconfig }), []).close()
    let code
    try { native.parseAddress("no") } catch (error) { code = error.code }
    const { peers } = native.analyzeConnectivity([pod])
    return [native.parseEndpoint("db:" + id).port, peers.find(peer => peer.kind === "Pod")?.name, code].join()
  }
  ;(async () => {
    const answers = new Set()
    for (let round = 0; round < 50; round++) answers.add(await answer())
    parentPort.postMessage([...answers])
    while (stays) await answer()
  })()`

function start(id: number, stays: boolean) {
  const workerData = { addon: `${root}/index.js`, id, kubeconfig: KUBECONFIG, stays }
  const worker = new Worker(PROGRAM, { eval: true, workerData })
  return { worker, answers: once(worker, "message"), exit: once(worker, "exit") }
}

test("workers use the addon at once, and end by themselves or in the middle of a call", async () => {
  // The second wave loads the addon after threads that had it have gone.
  for (const ids of [
    [1, 2, 3, 4],
    [5, 6],
  ]) {
    const finish = async (id: number) => {
      const stays = id % 2 === 0
      const { worker, answers, exit } = start(id, stays)
      expect(await answers).toEqual([[`${id},p${id},INVALID_ADDRESS`]])
      if (stays) await worker.terminate()
      expect(await exit).toEqual([stays ? 1 : 0])
    }
    await Promise.all(ids.map(finish))
  }
  expect(parseEndpoint("db:80").port).toBe(80)
})

describe("a worker that ends", () => {
  const PATIENCE = { timeout: 50_000 }
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web", namespace: "shop" } }

  /** Runs `statements` in a worker that stays, and whose calls would outlast the test. */
  function run(statements: string, text: string) {
    const program = `
      const { parentPort, workerData: { addon, cluster, service } } = require("node:worker_threads")
      const [native, options] = [require(addon), { timeoutSeconds: 3600 }]
      setInterval(() => {}, 1000)
      ;(async () => { ${statements} })()`
    const workerData = { addon: `${root}/index.js`, cluster: { kubeconfig: text }, service }
    const worker = new Worker(program, { eval: true, workerData })
    onTestFinished(async () => void (await worker.terminate()))
    return worker
  }

  async function expectToCloseAll(worker: Worker, requests) {
    await worker.terminate()
    await expect.poll(() => requests.filter(it => !it.socket.closed).length, PATIENCE).toBe(0)
  }

  test.each([
    ["a wait", "await native.waitUntilReady(cluster, [service], options)"],
    [
      "a watch that is being read",
      "for (const watch = new native.StatusWatch(cluster, [service]); ; ) await watch.next()",
    ],
    ["a watch that is not", "await (globalThis.watch = new native.StatusWatch(cluster, [service])).next()"],
  ])("ends %s", async (_, statements) => {
    const isWatch = ({ url }) => url.includes("watch=true")
    const { server, requests } = await serve((request, response) =>
      isWatch(request)
        ? response.flushHeaders()
        : response.end('{"metadata":{"resourceVersion":"1"},"items":[]}'),
    )
    const worker = run(statements, kubeconfig({ server }))
    await expect.poll(() => requests.some(isWatch), PATIENCE).toBe(true)
    await expectToCloseAll(worker, requests)
  })

  const LIST = 'await native.detectExternalIps(cluster.kubeconfig, "never", options)'

  test("ends its request, and no other thread's", async () => {
    const [own, other] = [await serveSilence(), await serveSilence()]
    const [worker] = [own, other].map(({ server }) => run(LIST, kubeconfig({ server })))
    await expect.poll(() => own.requests.length + other.requests.length, PATIENCE).toBe(2)
    await expectToCloseAll(worker, own.requests)
    expect(other.requests[0].socket.closed).toBe(false)
  })

  test("ends its exec plugin", async () => {
    const { server, requests } = await servePlain(() => {})
    const worker = run(LIST, kubeconfig({ server: (await serve()).server }, plugin(`fetch("${server}")`)))
    await expect.poll(() => requests.length, PATIENCE).toBe(1)
    await expectToCloseAll(worker, requests)
  })

  test("ends its port-forward, with the connections on both sides", async () => {
    const isTunnel = ({ url }) => url.includes("/portforward")
    const { server, requests } = await serve(
      (request, response) => isTunnel(request) || forwardable(request, response),
    )
    const statements = `
      globalThis.forward = await native.portForward(cluster, { service: "web", namespace: "shop" }, options)
      parentPort.postMessage(forward.port)`
    const worker = run(statements, kubeconfig({ server }))
    const [port] = await once(worker, "message")
    const client = net
      .connect(port, "127.0.0.1")
      .on("error", () => {})
      .resume()
    await expect.poll(() => requests.some(isTunnel), PATIENCE).toBe(true)
    await expectToCloseAll(worker, requests)
    await expect.poll(() => client.closed, PATIENCE).toBe(true)
  })
})
