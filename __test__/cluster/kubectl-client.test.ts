// Our client against kubectl's: both get one kubeconfig and one environment, and a server on loopback sees what they send.
import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import { detectExternalIps } from "../../index.js"
import { findPrograms } from "../../scripts/programs.mjs"
import { selfSigned } from "../certificate.mjs"
import { runProgram, setVariables, temporaryFolder } from "../commands.ts"
import { kubeconfig, plugin, serve, servePlain, serveProxy } from "../live.ts"

const NO_PROXIES = Object.fromEntries(
  ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"]
    .flatMap(name => [name, name.toLowerCase()])
    .map(name => [name, ""]),
)
const REFUSED = "refused"

function file(content: string, name = "file") {
  const place = path.join(temporaryFolder(), name)
  fs.writeFileSync(place, content, { mode: 0o700 })
  return place
}

/** What `observe` gives after each client has listed the nodes, kubectl first. */
async function ofBoth(text: string, observe: () => unknown, variables = {}) {
  setVariables({ ...NO_PROXIES, ...variables })
  const args = [`--kubeconfig=${file(text)}`, "get", "--raw", "/api/v1/nodes"]
  const env = { ...process.env, HOME: temporaryFolder() }
  const { status } = await runProgram(findPrograms(["kubectl"]).paths.kubectl, args, { env })
  const ofKubectl = status === 0 ? observe() : REFUSED
  return [ofKubectl, await detectExternalIps(text, "never").then(observe, () => REFUSED)]
}

const API_VERSION = "client.authentication.k8s.io/v1"
const credential = (status: object) =>
  JSON.stringify({ apiVersion: API_VERSION, kind: "ExecCredential", status })
const printing = (status: object, rest = {}) =>
  plugin(`console.log(${JSON.stringify(credential(status))})`, rest)
const fromPlugin = printing({ token: "plugin" })
const { cert, key } = selfSigned()
const certificate = { "client-certificate-data": btoa(cert), "client-key-data": btoa(key) }
const EMPTY = ["token", "tokenFile", "username", "password", "as", "client-certificate", "client-key"]
const emptyFields = Object.fromEntries([...EMPTY, ...Object.keys(certificate)].map(name => [name, ""]))

describe("credentials", () => {
  const sent = requests => () => {
    const { authorization, "impersonate-user": as } = requests.splice(0).at(-1).headers
    return [authorization, as === undefined ? as : `as ${as}`].filter(Boolean).join(" ")
  }

  test.each<[string, () => object, string]>([
    ["empty fields beside a plugin", () => ({ ...emptyFields, ...fromPlugin }), "Bearer plugin"],
    ["empty fields beside a token", () => ({ ...emptyFields, token: "own" }), "Bearer own"],
    ["a token beside a plugin", () => ({ token: "own", ...fromPlugin }), "Bearer own"],
    ["a certificate beside a plugin", () => ({ ...certificate, ...fromPlugin }), ""],
    ["a password alone beside a plugin", () => ({ password: "a", ...fromPlugin }), "Bearer plugin"],
    ["a username alone beside a plugin", () => ({ username: "a", ...fromPlugin }), `Basic ${btoa("a:")}`],
    ["a username beside a token", () => ({ username: "a", password: "b", token: "own" }), REFUSED],
    ["a key without its certificate", () => ({ "client-key-data": btoa(key), token: "own" }), "Bearer own"],
    [
      "a certificate without its key",
      () => ({ "client-certificate-data": btoa(cert), token: "own" }),
      REFUSED,
    ],
    [
      "wrapped base64",
      () => ({ ...certificate, "client-key-data": btoa(key).replace(/.{64}/g, "$&\r\n") }),
      "",
    ],
    ["a token with a line break", () => ({ token: "own\n" }), REFUSED],
    ["a token file with white space", () => ({ tokenFile: file(" \tfile\r\n") }), "Bearer file"],
    ["a token file beside a token", () => ({ token: "own", tokenFile: file("file") }), "Bearer file"],
    ["a blank token file beside a token", () => ({ token: "own", tokenFile: file("\n") }), "Bearer own"],
    [
      "a missing token file beside a token",
      () => ({ token: "own", tokenFile: `${file("")}.gone` }),
      "Bearer own",
    ],
    [
      "a missing token file beside a plugin",
      () => ({ tokenFile: `${file("")}.gone`, ...fromPlugin }),
      REFUSED,
    ],
    ["an empty token file", () => ({ tokenFile: file("") }), REFUSED],
    ["impersonation", () => ({ token: "own", as: "guest" }), "Bearer own as guest"],
    [
      "a plugin that prints empty fields",
      () => printing({ token: "plugin", clientCertificateData: "", clientKeyData: "" }),
      "Bearer plugin",
    ],
    [
      "a plugin that prints a certificate",
      () => printing({ token: "", clientCertificateData: cert, clientKeyData: key }),
      "",
    ],
    ["a plugin that prints half of one", () => printing({ token: "plugin", clientKeyData: key }), REFUSED],
    ["a plugin that prints an empty token", () => printing({ token: "" }), REFUSED],
  ])("%s", async (_, user, expected) => {
    const { server, requests } = await serve()
    expect(await ofBoth(kubeconfig({ server }, user()), sent(requests))).toEqual([expected, expected])
  })

  const EMPTY_OF_CLUSTER = { "certificate-authority": "", "tls-server-name": "", "proxy-url": "" }
  const INSECURE = { "insecure-skip-tls-verify": true }

  test.each([
    ["empty fields", EMPTY_OF_CLUSTER, "Bearer own"],
    ["an empty authority, unverified", { ...INSECURE, "certificate-authority-data": "" }, "Bearer own"],
    ["an authority, unverified", INSECURE, REFUSED],
  ])("a cluster with %s", async (_, cluster, expected) => {
    const { server, requests } = await serve()
    const text = kubeconfig({ server, ...cluster }, { token: "own" })
    expect(await ofBoth(text, sent(requests))).toEqual([expected, expected])
  })

  test.each([
    ["a token", { token: "own" }, ""],
    ["a plugin that would fail", plugin("process.exit(1)"), ""],
    ["impersonation", { username: "a", password: "b", as: "guest" }, "as guest"],
  ])("plain HTTP with %s", async (_, user, expected) => {
    const { server, requests } = await servePlain()
    expect(await ofBoth(kubeconfig({ server }, user), sent(requests))).toEqual([expected, expected])
  })

  test.skipIf(process.platform === "win32")(
    "a plugin is looked for on the caller's PATH before its own",
    async () => {
      const { server, requests } = await serve()
      const folderOf = (token: string) =>
        path.dirname(file(`#!/bin/sh\necho '${credential({ token })}'`, "sign-in"))
      const user = plugin("", { command: "sign-in", env: [{ name: "PATH", value: folderOf("own") }] })
      const PATH = folderOf("caller") + path.delimiter + process.env.PATH
      expect(await ofBoth(kubeconfig({ server }, user), sent(requests), { PATH })).toEqual([
        "Bearer caller",
        "Bearer caller",
      ])
    },
  )
})

// No client takes a proxy for loopback. To Linux, 0.0.0.0 is this machine too.
describe.runIf(process.platform === "linux")("proxies", () => {
  test.each([
    [{ HTTPS_PROXY: "http://PROXY" }, "proxy"],
    [{ https_proxy: "PROXY" }, "proxy"],
    [{ HTTP_PROXY: "http://PROXY" }, "direct"],
    [{ HTTPS_PROXY: "PROXY", NO_PROXY: "*" }, "direct"],
    [{ HTTPS_PROXY: "PROXY", no_proxy: ", no/sense , 0.0.0.0," }, "direct"],
    [{ HTTPS_PROXY: "PROXY", NO_PROXY: "0.0.0.0:PORT" }, "direct"],
    [{ HTTPS_PROXY: "PROXY", NO_PROXY: "0.1.2.3/8" }, "direct"],
    [{ HTTPS_PROXY: "PROXY", NO_PROXY: "0.0.0.0:1,.0,0.*,:PORT" }, "proxy"],
    [{ HTTPS_PROXY: "PROXY", NO_PROXY: ",", no_proxy: "*" }, "proxy"],
  ])("%j", async (variables, expected) => {
    const { port } = new URL((await serve()).server)
    const { url, asked } = await serveProxy(port)
    const filled = JSON.parse(JSON.stringify(variables), (_, value) =>
      typeof value === "string" ? value.replace("PROXY", new URL(url).host).replace("PORT", port) : value,
    )
    const route = () => (asked.splice(0).length > 0 ? "proxy" : "direct")
    expect(await ofBoth(kubeconfig({ server: `https://0.0.0.0:${port}` }), route, filled)).toEqual([
      expected,
      expected,
    ])
  })
})
