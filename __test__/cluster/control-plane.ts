// A real Kubernetes control plane on loopback: etcd, the API server, and some of the controllers.
// There is no scheduler and no kubelet, so objects are validated and stored but nothing runs.
import { spawn } from "node:child_process"
import { generateKeyPairSync, randomUUID } from "node:crypto"
import { once } from "node:events"
import fs from "node:fs"
import https from "node:https"
import net from "node:net"
import path from "node:path"
import { text } from "node:stream/consumers"
import { CONTROL_PLANE, findPrograms } from "../../scripts/programs.mjs"
import type { ServerGroup } from "./server-group"
import { startServerGroup } from "./server-group"

const LOOPBACK = "127.0.0.1"
const CONTROLLERS = ["serviceaccount", "serviceaccount-token", "statefulset"]

/** The controllers that make pods and endpoints, and that finish deletions. */
export const WORKLOAD_CONTROLLERS = [
  "deployment",
  "replicaset",
  "endpoint",
  "namespace",
  "garbagecollector",
  "pvc-protection",
]

/** The options of one run of kubectl. */
export type KubectlOptions = {
  /** Its standard input. */
  input?: string
  /** The text of a kubeconfig, in place of the admin's. */
  kubeconfig?: string
}

/** How kubectl ended. `status` is `null` if a signal ended it. */
export type KubectlResult = { status: number | null; stdout: string; stderr: string }

/** A running control plane. */
export type ControlPlane = {
  /** The API server's URL. */
  server: string
  /** The admin's kubeconfig as JSON text, with the CA inline. */
  kubeconfig: string
  /** Runs kubectl. It resolves whatever the status, and rejects if a server has died. */
  kubectl(args: string[], options?: KubectlOptions): Promise<KubectlResult>
  /** Calls the API as the admin, and gives the answer's body. A PATCH is a merge patch. A refusal rejects. */
  request(method: string, url: string, body?: object): Promise<object>
  /** The API server's certificate, with its authority's after it, and its key. They hold for 127.0.0.1. */
  tls: { cert: Buffer; key: Buffer }
  /** Kills the API server, runs `meanwhile`, and starts it again on the same port and data. */
  restartApiServer(meanwhile?: () => Promise<unknown>): Promise<void>
  /** Ends the servers and removes their files. */
  stop(): Promise<void>
}

/**
 * Starts a control plane, and resolves once the `default` namespace has its service account.
 * A `-` before a name of `moreControllers` turns that one off.
 * The API server listens on `address`, which only a test in a network namespace of its own may give.
 */
export async function startControlPlane(
  moreControllers: string[] = [],
  address = LOOPBACK,
): Promise<ControlPlane> {
  const { paths, missing } = findPrograms(CONTROL_PLANE)
  if (missing.length > 0) throw new Error(`Cannot find ${missing.join(", ")} in KUBEBUILDER_ASSETS or PATH.`)

  const group = await startServerGroup()
  try {
    return await startServers(group, paths, [...moreControllers, ...CONTROLLERS], address)
  } catch (error) {
    await group.stop()
    throw error
  }
}

async function startServers(
  group: ServerGroup,
  paths: Record<string, string>,
  controllers: string[],
  address: string,
): Promise<ControlPlane> {
  const [etcdPort, peerPort, apiPort] = await freePorts(3)
  const etcd = `http://${LOOPBACK}:${etcdPort}`
  const peer = `http://${LOOPBACK}:${peerPort}`
  const server = `https://${address}:${apiPort}`
  const token = randomUUID()
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" })
  const accountKey = writeFile(group.folder, privateKey.export({ type: "sec1", format: "pem" }))
  // The API server writes this pair, and puts its CA in the certificate's file. The key comes last.
  const certificate = path.join(group.folder, "apiserver.crt")
  const certificateKey = path.join(group.folder, "apiserver.key")
  const adminKubeconfig = () => kubeconfigText(server, fs.readFileSync(certificate), token)

  async function kubectl(args: string[], { input, kubeconfig }: KubectlOptions = {}) {
    group.assertRunning()
    const flags = [
      `--kubeconfig=${writeFile(group.folder, kubeconfig ?? adminKubeconfig())}`,
      `--cache-dir=${path.join(group.folder, "kubectl-cache")}`,
    ]
    // HOME keeps out the user's kuberc. Given an empty kubeconfig, kubectl falls back on KUBERNETES_MASTER.
    const env = { PATH: process.env.PATH, HOME: group.folder, KUBERNETES_MASTER: server }
    const result = await run(paths.kubectl, [...flags, ...args], env, input)
    group.assertRunning()
    return result
  }
  const answers = async (url: string) =>
    (await kubectl(["get", "--raw", url, "--request-timeout=5s"])).status === 0

  await group.start(
    paths.etcd,
    [
      "--data-dir=etcd",
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      // A lone member still waits out an election before it serves.
      "--heartbeat-interval=20",
      "--election-timeout=100",
      "--unsafe-no-fsync",
    ],
    () => isHealthy(etcd),
  )
  const startApiServer = () =>
    group.start(
      paths["kube-apiserver"],
      [
        `--etcd-servers=${etcd}`,
        `--bind-address=${address}`,
        `--advertise-address=${address}`,
        "--kubelet-preferred-address-types=InternalIP",
        `--secure-port=${apiPort}`,
        `--cert-dir=${group.folder}`,
        // The reconciler refuses to publish a loopback address.
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--authorization-mode=RBAC",
        `--token-auth-file=${writeFile(group.folder, `${token},admin,admin,system:masters\n`)}`,
        `--service-account-issuer=${server}`,
        `--service-account-key-file=${accountKey}`,
        `--service-account-signing-key-file=${accountKey}`,
      ],
      async () => fs.existsSync(certificateKey) && (await answers("/readyz")),
    )
  await startApiServer()
  await group.start(
    paths["kube-controller-manager"],
    [
      `--kubeconfig=${writeFile(group.folder, adminKubeconfig())}`,
      "--secure-port=0",
      "--leader-elect=false",
      `--controllers=${controllers.join()}`,
      `--service-account-private-key-file=${accountKey}`,
      `--root-ca-file=${certificate}`,
    ],
    () => answers("/api/v1/namespaces/default/serviceaccounts/default"),
  )
  const request = requester(server, fs.readFileSync(certificate), token)
  const tls = { cert: fs.readFileSync(certificate), key: fs.readFileSync(certificateKey) }
  async function restartApiServer(meanwhile = async () => {}) {
    await group.kill(paths["kube-apiserver"])
    await meanwhile()
    await startApiServer()
  }
  return { server, kubeconfig: adminKubeconfig(), kubectl, request, tls, restartApiServer, stop: group.stop }
}

function requester(server: string, ca: Buffer, token: string): ControlPlane["request"] {
  const agent = new https.Agent({ ca, keepAlive: true })
  return async (method, url, body) => {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json"
    const headers = { authorization: `Bearer ${token}`, "content-type": type }
    const sent = https.request(server + url, { method, agent, headers }).end(JSON.stringify(body))
    const [response] = await once(sent, "response")
    const answer = await text(response)
    if (response.statusCode >= 300) throw new Error(`${method} ${url}: ${answer}`)
    return JSON.parse(answer)
  }
}

function kubeconfigText(server: string, authority: Buffer, token: string) {
  const cluster = { server, "certificate-authority-data": authority.toString("base64") }
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "test", cluster }],
    users: [{ name: "admin", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "admin" } }],
    "current-context": "test",
  })
}

/** Writes a file under a new name, and gives its path. */
function writeFile(folder: string, content: string | Buffer) {
  const file = path.join(folder, randomUUID())
  fs.writeFileSync(file, content)
  return file
}

/** The ports are all held at once, so that they differ. */
async function freePorts(count: number) {
  const listeners = Array.from({ length: count }, () => net.createServer().listen(0, LOOPBACK))
  await Promise.all(listeners.map(listener => once(listener, "listening")))
  const ports = listeners.map(listener => (listener.address() as net.AddressInfo).port)
  await Promise.all(listeners.map(listener => once(listener.close(), "close")))
  return ports
}

async function isHealthy(etcd: string) {
  const response = await fetch(`${etcd}/health`, { signal: AbortSignal.timeout(5000) }).catch(() => undefined)
  return response?.ok ?? false
}

async function run(program: string, args: string[], env: NodeJS.ProcessEnv, input?: string) {
  const child = spawn(program, args, { env })
  // A program that ends before it has read its input says why in its status and output.
  child.stdin.on("error", () => {}).end(input)
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")])
  return { status: child.exitCode, stdout, stderr }
}
