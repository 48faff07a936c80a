import { Config } from "@pulumi/pulumi"
import * as k8s from "highstate-k8s-native"

const config = new Config()
const cluster = k8s.clusterFromKubeconfig({ path: config.get("kubeconfig"), safeDefaults: true })
const restricted = { labels: { "pod-security.kubernetes.io/enforce": "restricted" } }
const resources = { requests: { cpu: "100m", memory: "128Mi" } }
const disk = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "10Gi" } } }

/** Eleven services that can reach only what they call, behind one Gateway. */
function boutique(env: string, fqdn: string, autoscale: { min: number; max: number }) {
  const namespace = k8s.Namespace.create(env, { cluster, metadata: restricted })
  const edge = new k8s.SharedGateway(`${env}-edge`, {
    namespace,
    fqdn,
    issuer: "letsencrypt",
    gatewayClassName: "envoy",
    pods: { namespace: "envoy-gateway-system", selector: { "app.kubernetes.io/name": "envoy" } },
  })
  const stringData = { password: config.requireSecret(`${env}Password`) }
  const password = {
    secret: k8s.Secret.create(`${env}-database`, { namespace, stringData }),
    key: "password",
  }

  const database = k8s.StatefulSet.create(`${env}-database`, {
    namespace,
    name: "database",
    service: { name: "database" },
    template: { spec: { securityContext: { runAsUser: 999, fsGroup: 999 } } },
    container: {
      image: "postgres:17",
      port: 5432,
      readinessProbe: true,
      environment: { POSTGRES_PASSWORD: password, PGDATA: "/data/postgres" },
      volumeMount: { name: "data", mountPath: "/data" },
    },
    volumeClaimTemplates: [{ metadata: { name: "data" }, spec: disk }],
  })

  function service(name: string, calls: k8s.Workload[] = [], more: Partial<k8s.DeploymentArgs> = {}) {
    const image = `example.com/boutique/${name}:1.0.0`
    const environment = calls.includes(database) ? { PGHOST: "database", PGPASSWORD: password } : {}
    const deployment = k8s.Deployment.create(`${env}-${name}`, {
      namespace,
      name,
      container: { image, port: 8080, readinessProbe: "/healthz", resources, environment },
      service: { name, port: 80 },
      serviceAccount: {},
      autoscale,
      disruptionBudget: true,
      spread: true,
      ...more,
    })
    for (const callee of calls) deployment.allowTo(callee)
    return deployment
  }

  const [currency, shipping, mailer] = [service("currency"), service("shipping"), service("mailer")]
  const [catalog, cart] = [service("catalog", [database]), service("cart", [database])]
  const annotations = { "iam.gke.io/gcp-service-account": `payments@${env}.iam.gserviceaccount.com` }
  const payments = service("payments", [], { serviceAccount: { annotations } })
  payments.allowTo({ cidr: "203.0.113.0/24" }, { port: 443 }) // the card processor
  const checkout = service("checkout", [cart, catalog, currency, shipping, payments, mailer])
  const offers = service("offers", [catalog])
  service("search", [catalog], { route: { accessPoint: edge, path: "/search" } })
  service("storefront", [catalog, cart, currency, checkout, offers], { route: { accessPoint: edge } })
}

boutique("staging", "staging.example.com", { min: 1, max: 2 })
boutique("production", "shop.example.com", { min: 2, max: 10 })
