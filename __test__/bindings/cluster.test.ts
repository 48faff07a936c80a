// What every live call shares, tried on one of them.

import { getEventListeners, once } from "node:events"
import fs from "node:fs"
import type http from "node:http"
import path from "node:path"
import { Worker } from "node:worker_threads"
import { describe, expect, test } from "vitest"
import { detectExternalIps, parseAddress } from "../../index.js"
import { root } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"
import {
  expectFailure,
  IP,
  kubeconfig,
  nodeList,
  outputOf,
  plugin,
  printToken,
  SECRET,
  serve,
  servePlain,
  serveProxy,
  serveSilence,
} from "../live.ts"
import { isLinux, needsPosix } from "../systems.ts"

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
    const [other, current] = [await servePlain(), await servePlain()]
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

  test("no credential is sent without TLS", async () => {
    const { server, requests } = await servePlain()
    await detectExternalIps(kubeconfig({ server }), "never")
    expect(requests.map(it => it.headers.authorization)).toEqual([undefined])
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

  test("an exec plugin runs once for all pages, and is told about the cluster if it asks", async () => {
    const { server } = await serve((request, response) =>
      response.end(nodeList(IP, request.url.includes("continue=") ? "" : "second")),
    )
    const log = path.join(temporaryFolder(), "log")
    const script = `fs.appendFileSync(process.env.LOG, process.env.KUBERNETES_EXEC_INFO); ${printToken}`
    const user = plugin(script, { env: [{ name: "LOG", value: log }], provideClusterInfo: true })
    expect(await detectExternalIps(kubeconfig({ server }, user), "never")).toHaveLength(2)
    expect(JSON.parse(fs.readFileSync(log, "utf8"))).toMatchObject({
      kind: "ExecCredential",
      spec: { interactive: false, cluster: { server } },
    })
  })

  test("an exec plugin is found on its own PATH, past a file that cannot be run", async () => {
    needsPosix()
    const { server, requests } = await serve()
    const [first, second] = [temporaryFolder(), temporaryFolder()]
    fs.writeFileSync(path.join(first, "sign-in"), "")
    fs.symlinkSync(process.execPath, path.join(second, "sign-in"))
    const env = [{ name: "PATH", value: [first, second].join(path.delimiter) }]
    await detectExternalIps(kubeconfig({ server }, plugin(printToken, { command: "sign-in", env })), "never")
    expect(requests[0]?.headers.authorization).toBe(`Bearer ${SECRET}`)
  })

  test("an exec plugin has the environment of the thread that calls", async () => {
    const { server, requests } = await serve()
    const user = plugin("console.log(JSON.stringify({ status: { token: process.env.OWN_TOKEN } }))")
    const env = { ADDON: `${root}/index.js`, OWN_TOKEN: "of-the-worker", TEXT: kubeconfig({ server }, user) }
    const program = 'require(process.env.ADDON).detectExternalIps(process.env.TEXT, "never")'
    await once(new Worker(program, { eval: true, env }), "exit")
    expect(requests[0]?.headers.authorization).toBe("Bearer of-the-worker")
  })

  test("a running exec plugin holds up neither the event loop nor another call", async () => {
    const { server } = await serve()
    const held: http.ServerResponse[] = []
    let isOpen = false
    const gate = await servePlain((_, response) => (isOpen ? response.end() : held.push(response)))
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
  const expectRequestFailure = (text: string, message: RegExp) =>
    expectFailure(detectExternalIps(text, "never"), "CLUSTER_REQUEST_FAILED", message)
  const expectTimeout = (text: string, message: RegExp, timeoutSeconds = 0.5) =>
    expectFailure(detectExternalIps(text, "never", { timeoutSeconds }), "TIMED_OUT", message)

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
    const { server } = await servePlain()
    await expectRequestFailure(
      kubeconfig({ server: server.replace("http", "https") }),
      /TLS handshake failed/,
    )
  })

  test("a server that never answers", async () => {
    const { server } = await serveSilence()
    await expectTimeout(kubeconfig({ server }), /timed out.*within 0.5 s.*raise timeoutSeconds/)
  })

  test("a list that never ends", async () => {
    const { server } = await serve((_, response) => response.end(nodeList(IP, "more")))
    await expectTimeout(kubeconfig({ server }), /timed out.*within 0.5 s.*raise timeoutSeconds/)
  })

  test("an exec plugin that never answers", async () => {
    const { server } = await serve()
    const user = plugin(`fetch("${(await servePlain(() => {})).server}")`)
    await expectTimeout(kubeconfig({ server }, user), /within 0.5 s.*exec plugin/)
  })
})

describe("retries", () => {
  test("a 429 and a passing 5xx are asked again", async () => {
    const codes = [429, 500, 502, 503]
    const { server, requests } = await serve((_, response) =>
      response.writeHead(codes.shift() ?? 200).end(nodeList(IP)),
    )
    expect(await detectExternalIps(kubeconfig({ server }), "never")).toHaveLength(1)
    expect(requests).toHaveLength(5)
  })

  test("not before Retry-After has passed", async () => {
    const times: number[] = []
    const { server } = await serve((_, response) =>
      response
        .writeHead(times.push(performance.now()) === 1 ? 429 : 200, { "retry-after": "1" })
        .end(nodeList(IP)),
    )
    await detectExternalIps(kubeconfig({ server }), "never")
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990)
  })

  test.each(["3600", "18446744073709551615", new Date(Date.now() + 3.6e6).toUTCString()])(
    "a Retry-After beyond the timeout is reported at once: %#",
    async after => {
      const { server, requests } = await serve((_, response) =>
        response.writeHead(429, { "retry-after": after }).end(),
      )
      await expect(detectExternalIps(kubeconfig({ server }), "never")).rejects.toThrow(
        "429 Too Many Requests",
      )
      expect(requests).toHaveLength(1)
    },
  )

  test("a list whose pages have expired starts again", async () => {
    const answers = [
      [200, nodeList("203.0.113.9", "gone")],
      [410, "{}"],
      [200, nodeList(IP)],
    ]
    const { server } = await serve((_, response) => {
      const [code, body] = answers.shift()
      response.writeHead(code).end(body)
    })
    expect(await detectExternalIps(kubeconfig({ server }), "never")).toEqual([parseAddress(IP)])
  })
})

describe("a signal", () => {
  const aborted = { name: "AbortError", code: "ABORT_ERR" }

  test("ends a call and its connection", async () => {
    const controller = new AbortController()
    const { server, requests } = await serve(() => controller.abort())
    const call = detectExternalIps(kubeconfig({ server }), "never", { signal: controller.signal })
    await expect(call).rejects.toMatchObject(aborted)
    await expect.poll(() => requests[0].socket.closed, { timeout: 30_000 }).toBe(true)
  })

  test("ends an exec plugin", async () => {
    const controller = new AbortController()
    const { server, requests } = await servePlain(() => controller.abort())
    const text = kubeconfig({ server: (await serve()).server }, plugin(`fetch("${server}")`))
    await expect(detectExternalIps(text, "never", { signal: controller.signal })).rejects.toMatchObject(
      aborted,
    )
    await expect.poll(() => requests[0].socket.closed, { timeout: 30_000 }).toBe(true)
  })

  test("that has aborted already starts nothing", async () => {
    const { server, requests } = await serve()
    const call = detectExternalIps(kubeconfig({ server }), "never", { signal: AbortSignal.abort() })
    await expect(call).rejects.toMatchObject(aborted)
    expect(requests).toEqual([])
  })

  test("is left as it was found", async () => {
    const [{ server }, { signal }] = [await serve(), new AbortController()]
    await detectExternalIps(kubeconfig({ server }), "never", { signal })
    await detectExternalIps("", "never", { signal }).catch(() => {})
    expect([getEventListeners(signal, "abort"), signal.onabort]).toEqual([[], null])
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
      "a proxy of no known kind",
      server => kubeconfig({ server, "proxy-url": server.replace("https://", `ftp://admin:${SECRET}@`) }),
      /proxy-url.*must be an http, https or socks5 URL/,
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
    [["", "never", { signal: true }], /^signal: expected an AbortSignal/],
    [["", "never", { signal: new AbortController() }], /^signal: expected an AbortSignal/],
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

  test("HTTPS_PROXY is used for a server that is not on loopback, unless proxy-url says otherwise", async () => {
    const { server } = await serve()
    const [ambient, declared] = [
      await serveProxy(new URL(server).port),
      await serveProxy(new URL(server).port),
    ]
    const env = { HTTPS_PROXY: ambient.url, NO_PROXY: "127.0.0.1", no_proxy: "" }
    const printError = `${call}.catch(error => console.log(error.message))`
    // The name reaches only the proxy, whose far end speaks no TLS.
    expect(await outputOf(printError, kubeconfig({ server: "https://cluster.invalid" }), env)).toMatch(
      /TLS handshake/,
    )
    expect(await outputOf(printAddress, kubeconfig({ server, "proxy-url": declared.url }), env)).toBe(IP)
    expect([ambient, declared].map(({ asked }) => asked.map(({ url }) => url))).toEqual([
      ["cluster.invalid:443"],
      [new URL(server).host],
    ])
  })

  test("HTTPS_PROXY is not used for loopback", async () => {
    const [{ server }, proxy] = [await serve(), await servePlain()]
    expect(await outputOf(printAddress, kubeconfig({ server }), { HTTPS_PROXY: proxy.server })).toBe(IP)
    expect(proxy.requests).toEqual([])
  })

  test.runIf(isLinux)("loading starts no thread, and the first call does", async () => {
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
})
