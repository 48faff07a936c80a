// Port-forwarding through a real API server, to a stand-in for the kubelet.
import { createHash, randomBytes } from "node:crypto"
import { once } from "node:events"
import net from "node:net"
import os from "node:os"
import { text } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest"
import { resolveDynamicEndpoint } from "../../dist/impl/dynamic-endpoint-resolver.js"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { outputOf } from "../live.ts"
import type { ControlPlane } from "./control-plane.ts"
import { startControlPlane } from "./control-plane.ts"
import { deployTo } from "./deploy.ts"
import type { Arrival } from "./kubelet.ts"
import { addNode, startKubelet } from "./kubelet.ts"
import { markReady } from "./ready-pods.ts"

const PODS = "/api/v1/namespaces/shop/pods"
let plane: ControlPlane
let kubelet: Awaited<ReturnType<typeof startKubelet>>
let arrive: (arrival: Arrival) => void
let endpoints: k8s.ServiceEndpoint[]
/** The namespace's account may only `create` a port-forward, which is SPDY. Another may only `get` one. */
const users: Record<string, k8s.Cluster> = {}

async function addPod(name: string, containerPort: number, { isReady = true, nodeName = "node" } = {}) {
  const containers = [{ name: "db", image: "db", ports: [{ name: "sql", containerPort }] }]
  const pod = await plane.request("POST", PODS, {
    metadata: { name, labels: { app: "db" } },
    spec: { nodeName, automountServiceAccountToken: false, containers },
  })
  if (isReady) await markReady(plane, pod, "10.244.0.1")
  return pod
}

async function accountThatGets(resources: string, name: string) {
  const create = (command: string) => plane.kubectl(["create", "-n", "shop", ...command.split(" ")])
  await create(`serviceaccount ${name}`)
  await create(`role ${name} --verb=get,list --resource=${resources}`)
  await create(`rolebinding ${name} --role=${name} --serviceaccount=shop:${name}`)
  const account = await k8s.issueKubeconfig({ cluster: users.admin, serviceAccount: name, namespace: "shop" })
  while (!(await k8s.canI(account, { verb: "list", resource: "pods", namespace: "shop" })));
  return account
}

beforeAll(async () => {
  plane = await startControlPlane()
  kubelet = await startKubelet(plane, "node", arrival => arrive(arrival))
  // With this id the resolver's port is below those that the system gives to other tests' connections.
  users.admin = k8s.clusterFromKubeconfig({ kubeconfig: plane.kubeconfig, id: "forward-0" })
  const program = () => {
    const namespace = k8s.Namespace.create("shop", { cluster: users.admin })
    const ports = [
      { name: "main", port: 5432, targetPort: "sql" },
      { name: "metrics", port: 80, targetPort: 9187 },
    ]
    k8s.Service.create("idle", { namespace, selector: { app: "idle" }, ports: [{ port: 1 }] })
    return k8s.Service.create("db", { namespace, selector: { app: "db" }, ports }).endpoints
  }
  endpoints = (await render(program, { respond: deployTo(plane) })).result
  users.spdy = endpoints[0].implRef.data.cluster
  while (!(await k8s.canI(users.spdy, { verb: "list", resource: "pods", namespace: "shop" })));
  users.websocket = await accountThatGets("pods,services,pods/portforward", "getter")
  await addPod("a-not-ready", 1, { isReady: false })
  await addPod("first", 5433)
})

beforeEach(() => {
  arrive = ({ stream, pod, port, protocol }) => stream.end(`${pod}:${port} ${protocol}`)
})

afterAll(async () => {
  kubelet?.stop()
  await plane?.stop()
})

async function open(cluster, target = endpoints[0], options = {}) {
  const forward = await k8s.portForward(cluster, target, options)
  onTestFinished(forward.close)
  return forward
}
const connect = ({ port, host = "127.0.0.1" }) => net.connect({ port, host, allowHalfOpen: true })
const greeting = forward => text(connect(forward))

describe.each(["websocket", "spdy"])("over %s", protocol => {
  test("it finds the ready pod, and the target port by name or by number", async () => {
    expect(await greeting(await open(users[protocol]))).toBe(`first:5433 ${protocol}`)
    const byName = { service: "db", namespace: "shop", port: "metrics" }
    expect(await greeting(await open(users[protocol], byName))).toBe(`first:9187 ${protocol}`)
  })

  test("20 MB go both ways on each of 10 connections at once, intact", async () => {
    const SIZE = 20 << 20
    const waiting: Arrival[] = []
    // None is served until all ten are there.
    arrive = arrival => waiting.push(arrival) === 10 && waiting.map(({ stream }) => stream.pipe(stream))
    const forward = await open(users[protocol])
    const echo = async () => {
      const [sent, socket, received] = [randomBytes(SIZE), connect(forward), createHash("sha256")]
      let count = 0
      socket.write(sent)
      for await (const chunk of socket) {
        received.update(chunk)
        count += chunk.length
        if (count >= SIZE) break
      }
      expect([count, received.digest("hex")]).toEqual([SIZE, createHash("sha256").update(sent).digest("hex")])
    }
    await Promise.all(Array.from({ length: 10 }, echo))
    expect(forward.lastError).toBeUndefined()
  }, 240_000)

  test("a client that has finished sending still gets its answer", async () => {
    arrive = ({ stream }) =>
      stream.once("data", request => setTimeout(() => stream.end(`re: ${request}`), 300))
    expect(await text(connect(await open(users[protocol])).end("hello"))).toBe("re: hello")
  })

  test("an upload arrives whole at a pod that stalls after the client has finished", async () => {
    arrive = async ({ stream }) => {
      await sleep(6000)
      let count = 0
      stream.on("data", chunk => {
        count += chunk.length
        if (count === 2e6) stream.end("all")
      })
    }
    expect(await text(connect(await open(users[protocol])).end(Buffer.alloc(2e6)))).toBe("all")
  })

  test("an answer arrives whole at a slow client that writes after the pod has closed", async () => {
    arrive = ({ stream }) => stream.end(Buffer.alloc(1e6))
    const socket = connect(await open(users[protocol]))
    await sleep(1000)
    socket.write("late")
    expect(await text(socket)).toHaveLength(1e6)
  })

  test("a refusal resets the one connection, and says why", async () => {
    const forward = await open(users[protocol])
    const greet = arrive
    arrive = ({ refuse }) => refuse("error forwarding port 5433 to pod 1f, uid 2e: connection refused")
    await expect(greeting(forward)).rejects.toThrow("ECONNRESET")
    expect(forward.lastError).toMatch(/port 5433 of the pod "first".*"connection refused"/)
    arrive = greet
    expect(await greeting(forward)).toMatch(/^first/)
  })

  test("an answer that is cut off does not pass for a whole one", async () => {
    arrive = ({ stream }) => stream.write("half", () => setTimeout(kubelet.cutAll, 100))
    await expect(greeting(await open(users[protocol]))).rejects.toThrow("ECONNRESET")
  })
})

test("over SPDY the pod learns that the client has finished", async () => {
  arrive = async ({ stream }) => {
    let count = 0
    stream.on("data", chunk => (count += chunk.length)).on("end", () => stream.end(String(count)))
  }
  expect(await text(connect(await open(users.spdy)).end("hello"))).toBe("5")
})

test("it listens on loopback only, until it is closed or its signal aborts", async () => {
  const controller = new AbortController()
  const forward = await open(users.websocket, endpoints[0], { signal: controller.signal })
  // Nothing holds the port on this machine's other addresses.
  const others = Object.values(os.networkInterfaces())
    .flat()
    .filter(it => !it.internal && it.family === "IPv4")
  for (const host of ["127.0.0.2", ...others.map(({ address }) => address)]) {
    const probe = net.createServer().listen(forward.port, host)
    await once(probe, "listening")
    probe.close()
  }

  arrive = ({ stream }) => stream.write("open")
  const socket = connect(forward).on("error", () => {})
  await once(socket, "data")
  controller.abort()
  await once(socket, "end")
  await forward.close()
  await expect(greeting(forward)).rejects.toThrow("ECONNREFUSED")
})

test("a process ends by itself, with a forward still open", async () => {
  const program = `
    require(process.env.ADDON)
      .portForward({ kubeconfig: process.env.CONFIG }, { service: "db", namespace: "shop", port: 5432 })
      .then(forward => require("node:net").connect((globalThis.kept = forward).port, "127.0.0.1").pipe(process.stdout))`
  expect(await outputOf(program, plane.kubeconfig)).toBe("first:5433 spdy")
})

test("the endpoint resolver listens between setup and dispose, on a port that stays the same", async () => {
  const resolve = endpoint => resolveDynamicEndpoint({ endpoint }, endpoint.implRef.data)
  const [one, same, other] = await Promise.all([endpoints[0], endpoints[0], endpoints[1]].map(resolve))
  const local = { host: one.endpoint.hostname, port: one.endpoint.port }
  expect([local.host, same.endpoint.port]).toEqual(["localhost", local.port])
  expect(other.endpoint.port).not.toBe(local.port)
  expect(local.port).toBeLessThan(32768)

  await expect(greeting(local)).rejects.toThrow()
  await Promise.all([one.setup(), same.setup()])
  await Promise.all([one.dispose(), one.dispose()])
  expect(await greeting(local)).toBe("first:5433 spdy")
  await same.dispose()
  await expect(greeting(local)).rejects.toThrow()
})

test("it says what is wrong before it listens", async () => {
  const start = (target, cluster = users.websocket, options = { timeoutSeconds: 3 }) =>
    expect(k8s.portForward(cluster, { namespace: "shop", ...target }, options)).rejects
  await start({ service: "none" }).toThrow('"none" in "shop" does not exist')
  await start({ service: "db" }).toThrow("has the TCP ports [5432, 80]")
  await start({ service: "idle" }).toThrow("has no ready pod")
  const { port } = await open(users.websocket)
  await start({ service: "db", port: 80 }, undefined, { localPort: port }).toThrow(/localPort.*in use/)

  const onlooker = await accountThatGets("pods,services", "onlooker")
  await start({ service: "db", port: 80 }, onlooker, {}).toThrow(/403.*create pods --subresource=portforward/)
})

test("it moves on when the pod is replaced, and a connection in between waits", async () => {
  const forward = await open(users.spdy)
  expect(await greeting(forward)).toMatch(/^first/)
  // With no kubelet to finish the deletion, it stays as a pod that is ready and terminating.
  await plane.request("DELETE", `${PODS}/first`)
  const between = greeting(forward)
  await addPod("second", 6000)
  expect(await between).toBe("second:6000 spdy")
})

test("it passes over a pod whose node hangs", async () => {
  const silent = net
    .createServer(socket => onTestFinished(() => void socket.destroy()))
    .listen(0, "127.0.0.1")
  await once(silent, "listening")
  onTestFinished(() => void silent.close())
  await addNode(plane, "hung", silent.address().port)
  await addPod("b-hung", 1, { nodeName: "hung" })
  expect(await greeting(await open(users.spdy, endpoints[0], { timeoutSeconds: 9 }))).toBe("second:6000 spdy")
})
