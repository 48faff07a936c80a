// The programs that are measured, on any package with the API of @highstate/k8s.

const KUBECONFIG = JSON.stringify({
  clusters: [{ name: "main", cluster: { server: "https://192.0.2.10:6443" } }],
  users: [{ name: "admin", user: { token: "made-up" } }],
  contexts: [{ name: "main", context: { cluster: "main", user: "admin" } }],
  "current-context": "main",
})

/** A cluster entity as Highstate hands it to a unit. */
const cluster = {
  $meta: { type: "k8s.cluster.v1", identity: "1" },
  id: "1",
  connectionId: "1",
  name: "main",
  apiEndpoints: [],
  endpoints: [],
  externalIps: [],
  kubeconfig: {
    $meta: { type: "common.file.v1", identity: "1:kubeconfig" },
    meta: { name: "kubeconfig", contentType: "text/yaml", mode: 0o600 },
    content: {
      type: "embedded-secret",
      value: { "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true, value: KUBECONFIG },
    },
  },
}

const addressOf = index => `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`

const WORKS = {
  /** Each app may reach the one before it. */
  apps(k8s, count) {
    let previous
    for (let index = 0; index < count; index++) {
      const name = `app${index}`
      const namespace = k8s.Namespace.create(name, { cluster })
      const secret = k8s.Secret.create(name, { namespace, stringData: { password: "made-up" } })
      previous = k8s.Deployment.create(name, {
        namespace,
        container: {
          image: "example/app",
          port: { containerPort: 8080 },
          environment: { PASSWORD: { secret, key: "password" } },
          allowedEndpoints: previous ? previous.service.endpoints : ["192.0.2.1:443"],
        },
        service: {},
      })
    }
  },

  policy(k8s, count) {
    const toEndpoints = Array.from({ length: count }, (_, index) => `${addressOf(index)}:443`)
    new k8s.NetworkPolicy("wide", {
      namespace: k8s.Namespace.create("app0", { cluster }),
      egressRule: { toEndpoints },
    })
  },
}

module.exports = { addressOf, cluster, KUBECONFIG, WORKS }
