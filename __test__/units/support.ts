// What the suites of the units share.
import { once } from "node:events"
import fs from "node:fs"
import http from "node:http"
import type { AddressInfo } from "node:net"
import path from "node:path"
import { runtime } from "@pulumi/pulumi"
import { onTestFinished } from "vitest"
import { render } from "../../dist/testing/index.js"
import { root } from "../../scripts/shell.mjs"
import { setVariables, temporaryFolder } from "../commands.ts"
import { checkOutputs } from "../package/platform/checks.mjs"

export const WRAPPER = "240e5789-6ae4-4b22-b9d8-87169e8b4bab"

export const namespaceObject = (name: string) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, uid: `uid-${name}` },
})

/** The entity of an object in `cluster`. */
export const entityIn = (cluster, kind: string, name: string, namespace?: string) => ({
  $meta: { type: "k8s.resource.v1", identity: `uid-${name}` },
  clusterId: cluster.id,
  clusterName: cluster.name,
  apiVersion: "v1",
  kind,
  isNamespaced: Boolean(namespace),
  metadata: { name, namespace, uid: `uid-${name}` },
})

export const VAULT = {
  path: "pki",
  roleName: "web",
  dnsNames: ["example.com"],
  connection: {
    endpoints: ["https://vault.example.com:8200", "https://spare.example.com:8200"],
    credentials: {
      type: "approle",
      authPath: "approle",
      roleId: "role-1",
      secretId: { [WRAPPER]: true, value: "vault-secret-id" },
    },
  },
}

export const DNS_PROVIDER = {
  zones: ["example.com", "example.org"],
  implRef: { package: "acme-dns", data: { token: "dns-api-token" } },
}

/**
 * `render` of a program, with its outputs as the stack's. `inputs` has each resource's by its type and name, and
 * `plain` is all that a state would hold unencrypted of those and of the outputs.
 */
export async function renderProgram(program: () => Promise<object>, options = {}) {
  const inputs = {}
  let outputs: object
  const existing = ["kube-system", "cert-manager", "app", "extra"].map(namespaceObject)
  const rendered = await render(
    async () => {
      const monitor = runtime.getMonitor()
      const register = monitor.registerResource
      monitor.registerResource = (request, reply) => {
        inputs[`${request.getType()}::${request.getName()}`] = request.getObject()?.toJavaScript()
        return register(request, reply)
      }
      const values = await program()
      outputs = await runtime.serializeProperties("outputs", values)
      return values
    },
    { existing, ...options },
  )
  const plainOf = (stored: unknown) =>
    JSON.stringify(stored, (_, value) => (runtime.isRpcSecret(value) ? "[secret]" : value))
  const only = (kind: string) => {
    const found = rendered.manifests.filter(manifest => manifest.kind === kind)
    if (found.length !== 1) throw new Error(`There are ${found.length} of the kind ${kind}`)
    return found[0]
  }
  return { ...rendered, inputs, plain: plainOf([inputs, outputs]), plainOf, only }
}

/** `renderProgram` of a unit, whose outputs must be what the platform takes. */
export async function renderUnit(unit: () => Promise<object>, options = {}) {
  const rendered = await renderProgram(unit, options)
  const { result } = rendered
  if (!options.preview) checkOutputs(result, ["tlsIssuer" in result ? "tlsIssuer" : "k8sCluster"])
  return rendered
}

/** Writes an ES module package into a project. `modules` has the source of each export. */
export function writePackage(project: string, name: string, modules: Record<string, string>) {
  const folder = path.join(project, "node_modules", name)
  fs.mkdirSync(folder, { recursive: true })
  const exports = {}
  for (const [index, [subpath, source]] of Object.entries(modules).entries()) {
    exports[subpath] = `./${index}.js`
    fs.writeFileSync(path.join(folder, `${index}.js`), source)
  }
  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ name, type: "module", exports }))
}

/**
 * Installs doubles of `@highstate/common` and `@highstate/pulumi`. Both start with the source `prelude`, and
 * `runtime` is more source for the second.
 */
export function writePlatform(project: string, { prelude = "", runtime = "", hasCommon = true } = {}) {
  const read = (file: string) => fs.readFileSync(path.join(root, "__test__/package/platform", file), "utf8")
  const base = `export const getImportBaseUrl = () => new URL("../../../package.json", import.meta.url)`
  writePackage(project, "@highstate/pulumi", {
    ".": [prelude, base, runtime].join("\n"),
    "./checks": read("checks.mjs"),
  })
  if (hasCommon) writePackage(project, "@highstate/common", { ".": `${prelude}\n${read("common.mjs")}` })
}

/** Runs the rest of the test as a Highstate unit, in a project that has the platform and this package. */
export function becomeUnit({ hasCommon = true } = {}) {
  const project = enterProject()
  writePlatform(project, { hasCommon })
  fs.symlinkSync(root, path.join(project, "node_modules/@highstate/k8s"), "junction")
  fs.symlinkSync(
    path.join(root, "node_modules/@pulumi"),
    path.join(project, "node_modules/@pulumi"),
    "junction",
  )
  setVariables({ HIGHSTATE_RUNTIME_ENDPOINT: "unused", HIGHSTATE_RUNTIME_TOKEN: "unused" })
}

function enterProject() {
  const [home, project] = [process.cwd(), temporaryFolder()]
  process.chdir(project)
  onTestFinished(() => process.chdir(home))
  return project
}

/** A DNS provider's package, which imports this one as `k8s`. It keeps its token in a Secret. */
export function writeSolver(project: string, k8s: string) {
  const source = `
    import { dns01SolverMediator, Secret } from ${JSON.stringify(k8s)}
    const schema = { safeParse: data => ({ success: true, data }) }
    export const createSolver = dns01SolverMediator.implement(schema, ({ namespace }, { token }) => {
      const secret = Secret.create("dns-token", { namespace, stringData: { token } })
      return { cloudflare: { apiTokenSecretRef: { name: secret.metadata.name, key: "token" } } }
    })`
  writePackage(project, "acme-dns", { "./impl/dns01-solver": source })
}

/** Runs the rest of the test in a project that has the package of `DNS_PROVIDER`. */
export function enterProjectWithSolver() {
  writeSolver(enterProject(), path.join(root, "dist/index.js"))
}

/** An API server for one test, with one node. `cilium` is the status that it gives for that DaemonSet. */
export async function serveCluster(cilium = 404) {
  const paths: string[] = []
  const addresses = [
    { type: "ExternalIP", address: "203.0.113.1" },
    { type: "InternalIP", address: "10.0.0.1" },
  ]
  const listener = http.createServer((request, response) => {
    paths.push(request.url.split("?")[0])
    const send = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body))
    if (request.url.startsWith("/api/v1/nodes")) {
      send(200, { metadata: {}, items: [{ metadata: { name: "worker" }, status: { addresses } }] })
    } else if (cilium === 200) {
      send(200, { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata", metadata: { name: "cilium" } })
    } else {
      const reason = cilium === 404 ? "NotFound" : "Forbidden"
      if (cilium) send(cilium, { kind: "Status", status: "Failure", code: cilium, reason, message: "no" })
    }
  })
  await once(listener.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => new Promise<void>(resolve => listener.close(() => resolve()).closeAllConnections()))
  const host = `127.0.0.1:${(listener.address() as AddressInfo).port}`
  return { host, paths, kubeconfig: kubeconfigFor(`http://${host}`) }
}

/** A kubeconfig whose current context is not its first. */
export const kubeconfigFor = (server: string) => ({
  clusters: [
    { name: "other", cluster: { server: "https://127.0.0.1:1" } },
    { name: "test", cluster: { server } },
  ],
  users: [{ name: "test", user: { token: "cluster-admin-token" } }],
  contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  "current-context": "test",
})
