import { execFile } from "node:child_process"
import { once } from "node:events"
import http from "node:http"
import type { AddressInfo } from "node:net"
import { fileURLToPath } from "node:url"
import { inspect, promisify } from "node:util"
import { describe, expect, onTestFinished, test } from "vitest"
import type { ErrorCode } from "../../index.js"
import { detectExternalIps, parseAddress } from "../../index.js"

const SECRET = "hunter2"
const IP = "203.0.113.1"

function nodeList(ip: string, next?: string) {
  const items = [
    { metadata: { name: "worker" }, status: { addresses: [{ type: "ExternalIP", address: ip }] } },
  ]
  return JSON.stringify({ apiVersion: "v1", kind: "NodeList", metadata: { continue: next }, items })
}

/** A server for one test. By default it lists one node. */
async function serve(answer: http.RequestListener = (_, response) => response.end(nodeList(IP))) {
  const requests: http.IncomingMessage[] = []
  const listener = http.createServer(answer).on("request", request => requests.push(request))
  await once(listener.listen(0, "127.0.0.1"), "listening")
  const close = () => new Promise<void>(resolve => listener.close(() => resolve()).closeAllConnections())
  onTestFinished(close)
  return { server: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`, requests, close }
}

const serveSilence = () => serve(() => {})

function kubeconfig(cluster: object, user: object = { token: SECRET }, rest: object = {}) {
  return JSON.stringify({
    clusters: [{ name: "test", cluster }],
    users: [{ name: "test", user }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    "current-context": "test",
    ...rest,
  })
}

/** A user whose exec plugin is this script. */
function plugin(script: string, rest: object = {}) {
  const apiVersion = "client.authentication.k8s.io/v1"
  return {
    exec: { apiVersion, command: process.execPath, args: ["-e", script], interactiveMode: "Never", ...rest },
  }
}

const printToken = `console.log(JSON.stringify({ status: { token: "${SECRET}" } }))`

/** Every failure is also checked for the secret, in any of its members. */
async function expectFailure(call: Promise<unknown>, code: ErrorCode, message: RegExp) {
  await expect(call).rejects.toBeInstanceOf(Error)
  await expect(call).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
  expect(await call.catch(inspect)).not.toContain(SECRET)
}

/** What a program prints. It must end by itself. ADDON is the path of the bindings, CONFIG the kubeconfig. */
async function outputOf(program: string, config: string, env: NodeJS.ProcessEnv = {}) {
  const addon = fileURLToPath(new URL("../../index.js", import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", program], {
    env: { ...process.env, ...env, ADDON: addon, CONFIG: config },
    timeout: 50_000,
  })
  return stdout.trim()
}

describe("requests", () => {
  test("pages are followed, each with the token", async () => {
    const { server, requests } = await serve((request, response) =>
      response.end(request.url?.includes("continue=") ? nodeList("203.0.113.2", "") : nodeList(IP, "second")),
    )
    const addresses = await detectExternalIps(kubeconfig({ server }), "never")

    expect(addresses).toEqual([parseAddress(IP), parseAddress("203.0.113.2")])
    expect(requests.map(it => Object.fromEntries(new URL(it.url ?? "", server).searchParams))).toEqual([
      { limit: "500" },
      { limit: "500", continue: "second" },
    ])
    expect(requests.map(it => it.headers.authorization)).toEqual([`Bearer ${SECRET}`, `Bearer ${SECRET}`])
  })

  test("YAML is read, and its current context is used", async () => {
    const [other, current] = [await serve(), await serve()]
    const text = `
clusters:
  - { name: other, cluster: { server: "${other.server}" } }
  - { name: current, cluster: { server: "${current.server}" } }
contexts:
  - { name: other, context: { cluster: other } }
  - { name: current, context: { cluster: current } }
current-context: current`
    await detectExternalIps(text, "never")
    expect([other.requests.length, current.requests.length]).toEqual([0, 1])
  })

  test("null stands for an absent field", async () => {
    const { server, requests } = await serve()
    const cluster = {
      server,
      "certificate-authority": null,
      "insecure-skip-tls-verify": null,
      "proxy-url": null,
    }
    const user = {
      ...plugin(printToken, { env: null, provideClusterInfo: null }),
      token: null,
      "auth-provider": null,
    }
    await detectExternalIps(kubeconfig(cluster, user, { preferences: null }), "never")
    expect(requests[0]?.headers.authorization).toBe(`Bearer ${SECRET}`)
  })

  test("a running exec plugin holds up neither the event loop nor another call", async () => {
    const { server } = await serve()
    const held: http.ServerResponse[] = []
    let isOpen = false
    const gate = await serve((_, response) => (isOpen ? response.end() : held.push(response)))
    const user = plugin(`fetch("${gate.server}").then(() => ${printToken})`)

    const waiting = detectExternalIps(kubeconfig({ server }, user), "never")
    await expect.poll(() => held, { timeout: 30_000 }).toHaveLength(1)
    expect(await detectExternalIps(kubeconfig({ server }), "never")).toHaveLength(1)
    isOpen = true
    held[0]?.end()
    expect(await waiting).toHaveLength(1)
  })
})

describe("failed requests", () => {
  const expectRequestFailure = (text: string, message: RegExp, timeoutSeconds?: number) =>
    expectFailure(detectExternalIps(text, "never", { timeoutSeconds }), "CLUSTER_REQUEST_FAILED", message)

  test.each([
    [401, /401 Unauthorized.*sign in again/],
    [403, /403 Forbidden.*kubectl auth can-i list nodes/],
    [404, /404 Not Found.*check that the kubeconfig's server/],
    [503, /503 Service Unavailable.*try again later/],
    [200, /not that of a Kubernetes API server/],
  ])("a %i whose body echoes the token", async (code, message) => {
    const { server } = await serve((request, response) =>
      response.writeHead(code).end(JSON.stringify({ code, message: request.headers.authorization })),
    )
    await expectRequestFailure(kubeconfig({ server }), message)
  })

  test("a refused connection names the server, without the rest of its URL", async () => {
    const { server, close } = await serve()
    await close()
    const { host } = new URL(server)
    await expectRequestFailure(
      kubeconfig({ server: `http://admin:${SECRET}@${host}/${SECRET}` }),
      new RegExp(
        `^cannot list nodes at ${host}: the connection was refused; check that the cluster is running`,
      ),
    )
  })

  test("a dropped connection", async () => {
    const { server } = await serve(request => request.socket.destroy())
    await expectRequestFailure(kubeconfig({ server }), /the connection failed; check/)
  })

  test("a server that does not speak TLS", async () => {
    const { server } = await serve()
    await expectRequestFailure(
      kubeconfig({ server: server.replace("http", "https") }),
      /TLS handshake failed/,
    )
  })

  test("a server that never answers", async () => {
    const { server } = await serveSilence()
    await expectRequestFailure(kubeconfig({ server }), /within 0.5 s.*raise timeoutSeconds/, 0.5)
  })

  test("a list that never ends", async () => {
    const { server } = await serve((_, response) => response.end(nodeList(IP, "more")))
    await expectRequestFailure(kubeconfig({ server }), /within 0.5 s.*raise timeoutSeconds/, 0.5)
  })

  test("an exec plugin that never answers", async () => {
    // The plugin ends when the test closes the server.
    const { server } = await serveSilence()
    const user = plugin(`fetch("${server}")`)
    await expectRequestFailure(kubeconfig({ server }, user), /within 0.5 s.*exec plugin/, 0.5)
  })
})

describe("unusable kubeconfigs", () => {
  test.each<[string, (server: string) => string, RegExp]>([
    ["broken YAML", () => `users:\n- user:\n    token: ${SECRET}\n   name: [`, /invalid YAML at line 4/],
    ["bottomless YAML", () => `users: ${"[".repeat(100_000)}`, /nested more than/],
    ["a bare token", () => SECRET, /expected an object/],
    ["empty text", () => "", /expected an object/],
    [
      "a wrong type",
      server => kubeconfig({ server }, { exec: SECRET }),
      /users\[0\].user.exec: expected an object/,
    ],
    [
      "no current context",
      server => kubeconfig({ server }, {}, { "current-context": null }),
      /no current-context/,
    ],
    ["a missing context", server => kubeconfig({ server }, {}, { contexts: [] }), /no context named "test"/],
    ["a missing cluster", server => kubeconfig({ server }, {}, { clusters: [] }), /no cluster named "test"/],
    ["no server", () => kubeconfig({}), /server must be a URL/],
    [
      "a server without a scheme",
      server => kubeconfig({ server: new URL(server).host }),
      /server must be a URL/,
    ],
    [
      "a bad authority",
      server => kubeconfig({ server, "certificate-authority-data": `${SECRET}!` }),
      /authority/,
    ],
    [
      "a bad client key",
      server =>
        kubeconfig({ server }, { "client-certificate-data": btoa(SECRET), "client-key-data": `${SECRET}!` }),
      /client certificate or its key/,
    ],
    ["a token with a line break", server => kubeconfig({ server }, { token: `${SECRET}\n` }), /line breaks/],
    [
      "a proxy",
      server => kubeconfig({ server, "proxy-url": server.replace("//", `//admin:${SECRET}@`) }),
      /proxy-url is not supported/,
    ],
    [
      "a missing exec plugin",
      server => kubeconfig({ server }, plugin(SECRET, { command: "./no-such-plugin" })),
      /exec plugin cannot be started/,
    ],
    [
      "a failing exec plugin",
      server =>
        kubeconfig({ server }, plugin(`${printToken}; console.error("${SECRET}"); process.exitCode = 3`)),
      /exec plugin failed \(exit \w+: 3\)/,
    ],
    [
      "an exec plugin that prints a bare token",
      server => kubeconfig({ server }, plugin(`console.log("${SECRET}")`)),
      /no valid ExecCredential/,
    ],
  ])("%s", async (_, text, message) => {
    const { server, requests } = await serve()
    await expectFailure(detectExternalIps(text(server), "never"), "INVALID_KUBECONFIG", message)
    expect(requests).toEqual([])
  })
})

describe("bad arguments reject, and do not throw", () => {
  const cycle: Record<string, unknown> = {}
  cycle.self = cycle

  test.each<[unknown[], RegExp]>([
    [[], /^kubeconfig: expected a string/],
    [[{ token: SECRET }, "never"], /^kubeconfig: expected a string/],
    [[""], /^internalIpsPolicy: expected .*always.*public.*never/],
    [["", SECRET], /^internalIpsPolicy: expected .*always.*public.*never/],
    [["", "never", 5], /^options: expected an object/],
    [["", "never", cycle], /^options: expected plain JSON/],
    [["", "never", { timeoutSecond: 5 }], /^options.*timeoutSeconds/],
    [["", "never", { timeoutSeconds: 0 }], /^options.timeoutSeconds: expected a number above 0/],
    [["", "never", { timeoutSeconds: "5" }], /^options.timeoutSeconds: expected a number above 0/],
  ])("case %#", async (args, message) => {
    await expectFailure(Reflect.apply(detectExternalIps, undefined, args), "INVALID_ARGUMENT", message)
  })
})

describe("in a process of its own", () => {
  const call = `require(process.env.ADDON).detectExternalIps(process.env.CONFIG, "never")`
  const printAddress = `${call}.then(([address]) => console.log(address.value))`
  const newWorker = (program: string) =>
    `new (require("node:worker_threads").Worker)(${JSON.stringify(program)}, { eval: true })`

  test("the process waits for the call, and then ends by itself", async () => {
    const { server } = await serve()
    expect(await outputOf(printAddress, kubeconfig({ server }))).toBe(IP)
  })

  test("HTTPS_PROXY is ignored", async () => {
    const [{ server }, proxy] = [await serve(), await serve()]
    expect(await outputOf(printAddress, kubeconfig({ server }), { HTTPS_PROXY: proxy.server })).toBe(IP)
    expect(proxy.requests).toEqual([])
  })

  test.runIf(process.platform === "linux")("loading starts no thread, and the first call does", async () => {
    const { server } = await serve()
    const program = `
      const countThreads = () => require("node:fs").readdirSync("/proc/self/task").length
      const before = countThreads()
      require(process.env.ADDON)
      console.log(countThreads() - before)
      ${call}.then(() => console.log(countThreads() > before))`
    expect(await outputOf(program, kubeconfig({ server }))).toBe("0\ntrue")
  })

  test("a worker can call, and so can the next after it has ended", async () => {
    const { server } = await serve()
    const program = `${newWorker(printAddress)}.on("exit", () => ${newWorker(printAddress)})`
    expect(await outputOf(program, kubeconfig({ server }))).toBe(`${IP}\n${IP}`)
  })

  test("a call that outlives its worker harms nothing", async () => {
    // The worker's request is answered only when the main thread's arrives, after the worker is gone.
    const held: http.ServerResponse[] = []
    const { server } = await serve((_, response) => {
      if (held.push(response) === 2) for (const each of held) each.end(nodeList(IP))
    })
    const program = `${newWorker(`${printAddress}; process.exit()`)}.on("exit", () => ${printAddress})`
    expect(await outputOf(program, kubeconfig({ server }))).toBe(IP)
  })
})
