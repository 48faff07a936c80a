// What the suites of live calls share: servers on loopback, and kubeconfigs for them.
import { execFile } from "node:child_process"
import { once } from "node:events"
import http from "node:http"
import https from "node:https"
import type { AddressInfo } from "node:net"
import net from "node:net"
import { pipeline } from "node:stream"
import { fileURLToPath } from "node:url"
import { inspect, promisify } from "node:util"
import { expect, onTestFinished } from "vitest"
import type { ErrorCode } from "../index.js"
import { selfSigned } from "./certificate.mjs"

export const SECRET = "hunter2"
export const IP = "203.0.113.1"

export function nodeList(ip: string, next?: string) {
  const items = [
    { metadata: { name: "worker" }, status: { addresses: [{ type: "ExternalIP", address: ip }] } },
  ]
  return JSON.stringify({ apiVersion: "v1", kind: "NodeList", metadata: { continue: next }, items })
}

const identity = selfSigned()
const listOneNode: http.RequestListener = (_, response) => response.end(nodeList(IP))

async function listen(scheme: string, listener: http.Server) {
  const requests: http.IncomingMessage[] = []
  listener.on("request", request => requests.push(request))
  await once(listener.listen(0, "127.0.0.1"), "listening")
  const close = () => new Promise<void>(resolve => listener.close(() => resolve()).closeAllConnections())
  onTestFinished(close)
  return {
    server: `${scheme}://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    requests,
    close,
    listener,
  }
}

/** A server for one test, whose certificate `kubeconfig` trusts. By default it lists one node. */
export const serve = (answer = listOneNode) => listen("https", https.createServer(identity, answer))

/** `serve`, without TLS. */
export const servePlain = (answer = listOneNode) => listen("http", http.createServer(answer))

export const serveSilence = () => serve(() => {})

export function kubeconfig(cluster: object, user: object = { token: SECRET }, rest: object = {}) {
  return JSON.stringify({
    clusters: [{ name: "test", cluster: { "certificate-authority-data": btoa(identity.cert), ...cluster } }],
    users: [{ name: "test", user }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
    ...rest,
  })
}

/** A user whose exec plugin is this script. */
export function plugin(script: string, rest: object = {}) {
  const apiVersion = "client.authentication.k8s.io/v1"
  return {
    exec: { apiVersion, command: process.execPath, args: ["-e", script], interactiveMode: "Never", ...rest },
  }
}

export const printToken = `console.log(JSON.stringify({ status: { token: "${SECRET}" } }))`

/** Every failure is also checked for the secret, in any of its members. */
export async function expectFailure(call: Promise<unknown>, code: ErrorCode, message: RegExp) {
  await expect(call).rejects.toBeInstanceOf(Error)
  await expect(call).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
  expect(await call.catch(inspect)).not.toContain(SECRET)
}

/** What a program prints. It must end by itself. ADDON is the path of the bindings, CONFIG the kubeconfig. */
export async function outputOf(program: string, config: string, env: NodeJS.ProcessEnv = {}) {
  const addon = fileURLToPath(new URL("../index.js", import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", program], {
    env: { ...process.env, ...env, ADDON: addon, CONFIG: config },
    timeout: 50_000,
  })
  return stdout.trim()
}

/** An HTTP proxy for one test. It tunnels to `port` on loopback whatever it is asked for, and notes the asking. */
export async function serveProxy(port: number | string) {
  const asked: http.IncomingMessage[] = []
  const { server, listener } = await servePlain()
  listener.on("connect", (request, client) => {
    asked.push(request)
    const far = net.connect(Number(port), "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"))
    pipeline(client, far, client, () => {})
    onTestFinished(() => void client.destroy())
  })
  return { url: server, asked }
}

/** Answers as a server that has the Service `shop/web`, with one ready pod. */
export const forwardable: http.RequestListener = ({ url }, response) => {
  const metadata = { name: "web", namespace: "shop" }
  const service = { metadata, spec: { selector: { app: "web" }, ports: [{ port: 80 }] } }
  const pod = { metadata, status: { conditions: [{ type: "Ready", status: "True" }] } }
  if (url.includes("/services/")) response.end(JSON.stringify(service))
  else if (url.includes("/pods?")) response.end(JSON.stringify({ metadata: {}, items: [pod] }))
  else response.writeHead(404).end()
}
