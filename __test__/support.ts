// What many suites share.
import { createHash } from "node:crypto"
import { parseAddress, parseEndpoint } from "../index.js"

export const KUBECONFIG = `apiVersion: v1
kind: Config
clusters:
  - name: main
    cluster:
      server: https://192.0.2.10:6443
      certificate-authority-data: Y2E=
users:
  - name: admin
    user:
      token: cluster-admin-token
contexts:
  - name: main
    context:
      cluster: main
      user: admin
current-context: main
`

/** A cluster entity as Highstate makes them. Its id follows from `seed` and its name. */
export function makeCluster({ name = "main", kubeconfig = KUBECONFIG, ...overrides } = {}, seed = "") {
  const id = createHash("sha256").update(`${seed}/${name}`).digest("hex").slice(0, 8)
  return {
    $meta: { type: "k8s.cluster.v1", identity: id },
    id,
    connectionId: id,
    name,
    apiEndpoints: [parseEndpoint("192.0.2.10:6443")],
    endpoints: [parseEndpoint("198.51.100.10")],
    externalIps: [parseAddress("198.51.100.10")],
    kubeconfig: {
      $meta: { type: "common.file.v1", identity: `${id}:kubeconfig` },
      meta: { name: "kubeconfig", contentType: "text/yaml", mode: 0o600 },
      content: {
        type: "embedded-secret",
        value: { "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true, value: kubeconfig },
      },
    },
    ...overrides,
  }
}

/** What `action` throws. */
export function thrownBy(action: () => unknown) {
  try {
    action()
  } catch (error) {
    return error
  }
  throw new Error("nothing was thrown")
}

/** The first manifest of a kind that a `render` gave. */
export const only = ({ manifests }, kind: string) => manifests.find(it => it.kind === kind)
