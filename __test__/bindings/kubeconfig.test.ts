import { spawnSync } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { Worker } from "node:worker_threads"
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest"
import type { ClusterFromKubeconfigOptions } from "../../index.js"
import { clusterFromKubeconfig, currentContext, kubeconfigText, scopeKubeconfig } from "../../index.js"
import { isPosix } from "../systems.ts"

const addon = path.resolve("index.js")
const samples = path.resolve("__test__/fixtures/kubeconfigs")
const answers: Record<string, { refused?: true }> = JSON.parse(
  fs.readFileSync(`${samples}/expected.json`, "utf8"),
)
const server = "https://k8s.example.com:6443"
let folder: string

beforeEach(() => {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "kubeconfig-")))
  vi.stubEnv("HOME", folder)
  vi.stubEnv("USERPROFILE", folder)
  vi.stubEnv("KUBECONFIG", undefined)
})

afterEach(() => {
  vi.unstubAllEnvs()
  fs.rmSync(folder, { recursive: true })
})

function write(name: string, content: string | Buffer) {
  const file = path.join(folder, name)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, content)
  return file
}

function config({ name = "prod", cluster = {}, user = { token: "SECRET" } as object } = {}) {
  const clusters = [{ name, cluster: { server, ...cluster } }]
  const contexts = [{ name: `admin@${name}`, context: { cluster: name, user: "admin" } }]
  const users = [{ name: "admin", user }]
  return JSON.stringify({ clusters, contexts, users, "current-context": `admin@${name}` }, null, "\t")
}

const textOf = (options: ClusterFromKubeconfigOptions) => kubeconfigText(clusterFromKubeconfig(options))
const listFiles = (...files: string[]) => vi.stubEnv("KUBECONFIG", files.join(path.delimiter))

function expectRefusal(call: () => unknown, code: string, message: RegExp) {
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }))
  expect(call).not.toThrow(/SECRET/)
}

test.each(Object.entries(answers))("%s gives kubectl's answer", (name, answer) => {
  const file = path.join(samples, name)
  if (answer.refused) return expectRefusal(() => textOf({ path: file }), "INVALID_KUBECONFIG", /context/)
  expect(currentContext({ path: file })).toEqual(answer)
  const isUnchanged = Buffer.from(textOf({ path: file })).equals(fs.readFileSync(file))
  expect(isUnchanged).toBe(!name.includes("relative-paths"))
})

test.each<[unknown, RegExp]>([
  [undefined, /^options: expected an object/],
  [{ pth: "file" }, /did you mean path/],
  [{ path: "" }, /^path: .*not empty/],
  [{ kubeconfig: "" }, /^kubeconfig: .*not empty/],
  [{ context: "" }, /^context: .*not empty/],
  [{ path: "file", kubeconfig: "text" }, /not both/],
  [{ path: "token: SECRET\nkind: Config" }, /^path: .*as kubeconfig/],
])("refuses %j, though the machine has a kubeconfig", (options, message) => {
  write(".kube/config", config())
  expectRefusal(() => textOf(options as ClusterFromKubeconfigOptions), "INVALID_ARGUMENT", message)
})

describe("finding the file", () => {
  test("KUBECONFIG comes before the home folder, which never stands in for it", () => {
    expectRefusal(() => textOf({}), "INVALID_KUBECONFIG", /~\/.kube\/config/)
    write(".kube/config", config({ name: "home" }))
    expect(currentContext({}).cluster).toBe("home")
    expect(currentContext({ path: "~/.kube/config" }).cluster).toBe("home")
    listFiles(write("listed", config()))
    expect(currentContext({}).cluster).toBe("prod")
    listFiles(path.join(folder, "gone"))
    expectRefusal(() => textOf({}), "INVALID_KUBECONFIG", /KUBECONFIG names no file/)
    listFiles(config())
    expectRefusal(() => textOf({}), "INVALID_KUBECONFIG", /KUBECONFIG must list files/)
  })

  test("a listed file that gives the whole context is passed on unchanged", () => {
    const files = [write("empty", ""), write("a", config()), write("b", config({ name: "other" }))]
    listFiles("", path.join(folder, "gone"), ...files)
    expect(textOf({})).toBe(config())
  })

  test("the first file to define a name gives the whole entry, with its own relative paths", () => {
    write("users/token", "first\n")
    const first = write("users/config", "users: [{ name: admin, user: { tokenFile: token } }]")
    listFiles(first, write("rest", config({ user: { username: "second" } })))
    expect(JSON.parse(textOf({})).users).toEqual([{ name: "admin", user: { token: "first" } }])
  })

  test("a worker thread has its own environment", async () => {
    const program = `require("worker_threads").parentPort.postMessage(require(process.env.ADDON).currentContext({}))`
    const env = { ADDON: addon, KUBECONFIG: write("config", config({ name: "worker" })) }
    const [summary] = await once(new Worker(program, { eval: true, env }), "message")
    expect(summary.cluster).toBe("worker")
  })

  test("UTF-16 is decoded", () => {
    expect(textOf({ path: write("config", Buffer.from(`\ufeff${config()}`, "utf16le")) })).toBe(config())
  })

  test("what is no kubeconfig is named", () => {
    expectRefusal(() => textOf({ path: folder }), "INVALID_KUBECONFIG", /is a directory/)
    expectRefusal(() => textOf({ path: "gone.yaml" }), "INVALID_KUBECONFIG", /"gone.yaml".*no such file/)
    expectRefusal(() => textOf({ path: write("empty", "") }), "INVALID_KUBECONFIG", /is empty/)
    expectRefusal(() => textOf({ kubeconfig: "./config" }), "INVALID_KUBECONFIG", /not a path/)
    expectRefusal(() => textOf({ kubeconfig: "kind:\u00a0Config" }), "INVALID_KUBECONFIG", /no-break/)
    expectRefusal(() => textOf({ path: write("huge", Buffer.alloc(17 << 20)) }), "LIMIT_EXCEEDED", /16 MiB/)
  })

  test.runIf(isPosix)("a stream is read, up to the limit", () => {
    const program = `console.log(require(process.argv[1]).currentContext({ path: "/dev/stdin" }).cluster)`
    expect(`${spawnSync(process.execPath, ["-e", program, addon], { input: config() }).stdout}`).toBe(
      "prod\n",
    )
    expectRefusal(() => textOf({ path: "/dev/zero" }), "LIMIT_EXCEEDED", /16 MiB/)
  })
})

describe("rewriting", () => {
  const userOf = (user: object) =>
    JSON.parse(textOf({ path: write("config", config({ user })) })).users[0].user

  test("another context leaves out the rest", () => {
    const file = path.join(samples, "current-context-not-first.yaml")
    expect(textOf({ path: file, context: "live" })).toBe(fs.readFileSync(file, "utf8"))
    const text = textOf({ path: file, context: "dev" })
    expect(text).not.toMatch(/\n|live|staging/)
    expect(currentContext({ kubeconfig: text })).toEqual(currentContext({ path: file, context: "dev" }))
    expectRefusal(
      () => textOf({ path: file, context: "prod" }),
      "INVALID_KUBECONFIG",
      /"dev", "staging", "live"/,
    )
  })

  test("certificates are inlined, and unknown fields kept", () => {
    write("cert", "cert")
    const token = { tokenFile: path.join(folder, "rotating"), future: [1] }
    expect(userOf({ "client-certificate": "cert", "client-key": write("key", "key"), ...token })).toEqual({
      "client-certificate-data": btoa("cert"),
      "client-key-data": btoa("key"),
      ...token,
    })
    expect(userOf({ "client-key": "gone", "client-key-data": "a2V5" })).toEqual({ "client-key-data": "a2V5" })
  })

  test("a token file wins over a token, if it can be read", () => {
    write("token", " fresh\r\n")
    expect(userOf({ token: "old", tokenFile: "token" })).toEqual({ token: "fresh" })
    expect(userOf({ token: "old", tokenFile: "gone" })).toEqual({ token: "old" })
  })

  test("a relative command starts at the working directory", () => {
    const { command } = userOf({ exec: { command: "bin/login" } }).exec
    expect(path.resolve(command)).toBe(path.join(folder, "bin/login"))
    // No relative path leads to another drive of Windows.
    expect(path.isAbsolute(command)).toBe(path.isAbsolute(path.relative(".", folder)))
  })

  test("absolute paths and plain commands cause none", () => {
    const kubeconfig = config({
      user: { "client-key": path.join(folder, "key"), exec: { command: "login" } },
    })
    expect(textOf({ kubeconfig })).toBe(kubeconfig)
  })

  test.each([
    [{ "client-key": "gone.key" }, /user "admin": client-key: cannot read "gone.key"/],
    [{ tokenFile: "empty" }, /tokenFile: the file is empty/],
    [{ "client-key": "LS0tLSECRET" }, /-data field/],
  ])("%j is refused", (user, message) => {
    write("empty", "\n")
    expectRefusal(() => userOf(user), "INVALID_KUBECONFIG", message)
  })
})

describe("scopeKubeconfig", () => {
  const scope = (kubeconfig: string, token = "new") => scopeKubeconfig({ kubeconfig, user: "reader", token })

  test("writes the same bytes as JSON.stringify", () => {
    const name = 'café/"a"\n'
    const fields = {
      server,
      "certificate-authority-data": "Y2E/+w==",
      "certificate-authority": "gone.crt",
      "insecure-skip-tls-verify": false,
      "tls-server-name": "kubernetes.default",
      "proxy-url": "socks5://192.0.2.1:1080",
    }
    const cluster = { ...fields, server: `${server}/`, "insecure-skip-tls-verify": "true", extensions: [] }
    expect(scope(config({ name, cluster, user: { token: 1 } }))).toBe(
      JSON.stringify({
        apiVersion: "v1",
        kind: "Config",
        clusters: [{ name, cluster: fields }],
        users: [{ name: "reader", user: { token: "new" } }],
        contexts: [{ name, context: { name, cluster: name, user: "reader" } }],
        preferences: {},
        "current-context": name,
      }),
    )
  })

  test.each([
    ["current-context-not-first.yaml", "prod"],
    ["current-context-missing.yaml", "dev"],
    ["anchors-wrapped-base64.yaml", "west"],
    ["numeric-names-bare.yaml", "cls-1a2b3c4d"],
  ])("%s gives the cluster %s", (name, cluster) => {
    const kubeconfig = scope(fs.readFileSync(path.join(samples, name), "utf8"))
    expect(currentContext({ kubeconfig })).toMatchObject({ cluster, namespace: null })
  })
})
