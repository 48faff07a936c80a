// A program that uses most of the package, and that the released build can run too.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import * as plain from "@pulumi/kubernetes"
import * as pulumi from "@pulumi/pulumi"
import { root } from "../../scripts/shell.mjs"
import type { ControlPlane } from "../cluster/control-plane.ts"
import { sha256 } from "../commands.ts"
import { skipAwait } from "./stack.ts"

const metadata = skipAwait
const service = { metadata }
const container = { image: "example.com/app:1", port: { name: "http", containerPort: 8080 } }
const networkPolicy = { ingressRule: { fromAll: true } }
const issued = { secretName: "tls", dnsNames: ["example.com"], issuerRef: { name: "issuer" } }
const listening = { gatewayClassName: "edge", listeners: [{ name: "http", port: 80, protocol: "HTTP" }] }

const group = (name: string, options = {}) =>
  new pulumi.ComponentResource("test:index:Group", name, {}, options)

function deploymentSpec(app: string) {
  const containers = [{ name: "app", image: container.image, env: [{ name: "MODE", value: "one" }] }]
  return {
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers } },
  }
}

/** Makes what the program expects to find, and puts its chart in the cache `folder`. Gives that chart. */
export async function prepare(plane: ControlPlane, folder: string) {
  const post = (url: string, name: string, fields = {}) =>
    plane.request("POST", url, { metadata: { name }, ...fields })
  await post("/api/v1/namespaces", "found")
  for (const name of ["read", "patched"]) {
    await post("/api/v1/namespaces/found/secrets", name, { stringData: { found: "made-up" } })
    await post("/api/v1/namespaces/found/configmaps", name, { data: { found: "yes" } })
    await post("/api/v1/namespaces/found/services", name, { spec: { ports: [{ port: 80 }] } })
    await post("/apis/apps/v1/namespaces/found/deployments", name, { spec: deploymentSpec(name) })
  }
  // No cert-manager runs to write these.
  for (const name of ["hs-certificate-top.0", "hs-certificate-nested.0"])
    await post("/api/v1/namespaces/found/secrets", name, { stringData: { "tls.crt": "a", "tls.key": "b" } })

  const archive = path.join(folder, "charts/web-1.0.0.tgz")
  fs.mkdirSync(path.dirname(archive))
  execFileSync("tar", ["-czf", archive, "-C", path.join(root, "__test__/fixtures/charts"), "web"])
  const digest = sha256(fs.readFileSync(archive))
  return { repo: "file:///no-such-repository", name: "web", version: "1.0.0", sha256: digest }
}

/** `k8s` and `units` are one build's modules. */
export async function broadProgram({ k8s, units }, { kubeconfig, password, chart }) {
  const cluster = k8s.clusterFromKubeconfig({ kubeconfig })
  const found = k8s.Namespace.get("found", { name: "found", cluster })
  const nested = { parent: group("inner", { parent: group("outer") }) }
  for (const [name, options] of Object.entries({ top: {}, nested })) {
    everyKind(k8s, name, { cluster, password }, options)
    routes(k8s, name, { cluster, namespace: found }, options)
  }
  adopted(k8s, cluster, found)

  const namespace = k8s.Namespace.create("more", { cluster })
  readers(k8s, namespace, password)
  withOptions(k8s, namespace)
  new k8s.Chart(
    "web",
    { namespace, chart, values: { image: container.image }, networkPolicy, service },
    nested,
  )
  const hardened = k8s.Namespace.create("hardened", { cluster, hardening: true })
  k8s.Deployment.create("hardened", { namespace: hardened, container, metadata })
  await units.coreDns({ name: "dns", args: { clusterIP: "10.96.0.10" }, inputs: { k8sCluster: cluster } })
}

function everyKind(k8s, prefix: string, { cluster, password }, options) {
  const namespace = k8s.Namespace.create(prefix, { cluster }, options)
  const create = (kind: string, args = {}) =>
    k8s[kind].create(`${prefix}-${kind.toLowerCase()}`, { namespace, metadata, ...args }, options)

  const volumes = [
    create("Secret", { stringData: { password } }),
    create("ConfigMap", { data: { mode: "one" } }),
    create("PersistentVolumeClaim"),
  ]
  const volumeMounts = volumes.map((volume, index) => ({ volume, mountPath: `/${index}` }))
  const pod = { container: { ...container, volumeMounts }, networkPolicy }
  const web = create("Deployment", { ...pod, service })
  const store = create("StatefulSet", { ...pod, service })
  create("DaemonSet", pod)
  create("Job", pod)
  create("CronJob", { ...pod, schedule: "0 3 * * *" })
  create("Certificate", issued)
  const backend = create("Service", { selector: { app: "any" }, port: { port: 80 } })
  const gateway = create("Gateway", listening)
  new k8s.HttpRoute(prefix, { gateway, rule: { backend } }, options)

  web.allowTo(store, undefined, options)
  new k8s.NetworkPolicy(prefix, { namespace, egressRule: { toService: backend } }, options)
  for (const preset of ["isolateNamespace", "allowKubeDns", "allowInsideNamespace"])
    k8s.NetworkPolicy[preset](namespace, options)
  k8s.NetworkPolicy.allowEgressToEndpoint(namespace, "tcp://192.0.2.7:5432", options)

  const rule = { apiGroups: ["apps"], resources: ["deployments"], verbs: ["get"] }
  new k8s.ClusterAccessScope(`${prefix}-ci`, { namespace, rule, resources: [web] }, options)
  new k8s.ClusterAccessScope(`${prefix}-wide`, { namespace, rule, clusterWide: true }, options)

  const environment = { files: { "main.sh": "#!/bin/sh\nexec sleep 60\n" } }
  const scripts = { namespace, distribution: "alpine", environment }
  const bundle = new k8s.ScriptBundle(`${prefix}-scripts`, scripts, options)
  const script = k8s.createScriptContainer({ bundle, main: "main.sh", port: container.port })
  k8s.Job.create(`${prefix}-script`, { namespace, metadata, container: script }, options)
  k8s.Deployment.create(`${prefix}-script`, { namespace, metadata, container: script, service }, options)
}

function routes(k8s, name: string, { cluster, namespace }, options) {
  const issuer = { issuer: "issuer", zones: ["example.com"] }
  const accessPoint = k8s.accessPoint({ cluster, gatewayClassName: "edge", ...issuer })
  const route = { type: "http", fqdn: `${name}.example.com`, accessPoint }
  k8s.Deployment.create(name, { namespace, metadata, container, service, route }, options)
}

function adopted(k8s, cluster, namespace) {
  for (const kind of ["Secret", "ConfigMap", "Service", "Deployment"])
    k8s[kind].get("read", { name: "read", namespace })
  k8s.Namespace.patch("found", { cluster, metadata: { labels: { patched: "yes" } } })
  k8s.Secret.patch("patched", { namespace, stringData: { added: "made-up" } })
  k8s.ConfigMap.patch("patched", { namespace, data: { added: "yes" } })
  k8s.Service.patch("patched", { namespace, metadata: { ...metadata, labels: { patched: "yes" } } })
  const app = { name: "app", environment: { MODE: "one" } }
  k8s.Deployment.patch("patched", { namespace, metadata, container: app })

  const provider = k8s.getProvider(cluster)
  const own = { metadata: { ...metadata, name: "wrapped", namespace: "found" } }
  const secret = new plain.core.v1.Secret("wrapped", own, { provider })
  k8s.Secret.wrap("wrapped", { namespace, secret })
  const spec = deploymentSpec("wrapped")
  const deployment = new plain.apps.v1.Deployment("wrapped", { ...own, spec }, { provider })
  k8s.Deployment.wrap("wrapped", { namespace, deployment })
}

/** Workloads that read a Secret or a ConfigMap other than by a mount. */
function readers(k8s, namespace, password: string) {
  const secret = k8s.Secret.create("credentials", { namespace, stringData: { password } })
  const configMap = k8s.ConfigMap.create("settings", { namespace, data: { mode: "one" } })
  const environment = { PASSWORD: { secret, key: "password" }, MODE: { configMap, key: "mode" } }
  const ways = {
    variable: { environment },
    "env-from": { environmentSources: [secret, configMap] },
    "get-value": { environment: { PASSWORD: secret.getValue("password") } },
    "variable-and-mount": { environment, volumeMount: { volume: secret, mountPath: "/secret" } },
  }
  for (const [name, way] of Object.entries(ways)) {
    const args = { namespace, metadata, container: { ...container, ...way } }
    k8s.Deployment.create(name, args)
    k8s.Job.create(name, args)
  }
  const args = { namespace, metadata, container: { ...container, environment } }
  k8s.StatefulSet.create("variable", { ...args, service })
  k8s.DaemonSet.create("variable", args)
  k8s.CronJob.create("variable", { ...args, schedule: "0 3 * * *" })
  const template = { spec: { imagePullSecrets: [{ name: secret.metadata.name }] } }
  k8s.Deployment.create("pull-secret", { namespace, metadata, container, template })
}

function withOptions(k8s, namespace) {
  const args = { namespace, metadata, container, service, networkPolicy }
  const first = k8s.Deployment.create("protected", args, { protect: true, retainOnDelete: true })
  const labelled = ({ props, opts }) => {
    if (!props.metadata) return undefined
    const metadata = pulumi
      .output(props.metadata)
      .apply(it => ({ ...it, labels: { ...it.labels, team: "a" } }))
    return { props: { ...props, metadata }, opts }
  }
  const options = {
    "depends-on": { dependsOn: [first] },
    ignoring: { ignoreChanges: ["spec.replicas"] },
    transformed: { transformations: [labelled] },
    // Its parent's transformation did not reach the released Service.
    "parent-transformed": { parent: group("transforming", { transformations: [labelled] }) },
    "under-namespace": { parent: namespace },
    "once-moved": { parent: group("later"), aliases: [{ parent: pulumi.rootStackResource }] },
    // The released build named the objects of these after the new name, and the alias is still in the program.
    "once-renamed": { aliases: [{ name: "former" }] },
  }
  for (const [name, option] of Object.entries(options)) k8s.Deployment.create(name, args, option)
  k8s.Deployment.create(
    "once-renamed-with-name",
    { ...args, name: "given" },
    { aliases: [{ name: "given" }] },
  )
  k8s.PersistentVolumeClaim.create("once-renamed", { namespace, metadata }, options["once-renamed"])
  k8s.Deployment.create("named", { ...args, name: "other-name" })
}
