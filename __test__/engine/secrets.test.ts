// Canaries: no secret is anywhere unencrypted in what the backend stores, its history included.
import * as pulumi from "@pulumi/pulumi"
import { beforeAll, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { applyMinimalCrds } from "./crds.ts"
import { reveals, skipAwait, storedText, useEngine } from "./stack.ts"

const engine = useEngine()
beforeAll(() => applyMinimalCrds(engine.plane))

const image = "example.com/app:1"
const admin = () => k8s.clusterFromKubeconfig({ path: engine.kubeconfig })

/** Each canary has a name of its own, so that a failure says which way leaks. */
function canaries() {
  const all = new Set<string>()
  const plain = (name: string) => {
    all.add(`canary-${name}-value`)
    return `canary-${name}-value`
  }
  const leaked = stack => [...all].filter(it => reveals(storedText(stack), it))
  return { plain, secret: (name: string) => pulumi.secret(plain(name)), leaked }
}

async function expectNoLeak(stack, leaked) {
  for (const operation of ["up", "refresh", "up"]) {
    await stack[operation]()
    expect(leaked(stack), operation).toEqual([])
  }
}

test("a secret in any argument", async () => {
  const { secret, leaked } = canaries()
  const stack = await engine.stack("given", () => {
    const metadata = (name: string) => ({
      annotations: { ...skipAwait.annotations, note: secret(`${name}-note`) },
    })
    const cluster = admin()
    const namespace = k8s.Namespace.create("given", { cluster, metadata: metadata("namespace") })
    const common = (name: string) => ({ namespace, metadata: metadata(name) })
    const token = k8s.Secret.create("token", {
      namespace,
      stringData: { text: secret("text") },
      data: { bytes: secret("bytes").apply(btoa) },
    })
    k8s.ConfigMap.create("settings", { ...common("config"), data: { a: secret("config") } })
    k8s.PersistentVolumeClaim.create("data", { ...common("claim"), storageClassName: secret("class") })
    k8s.Service.create("plain", {
      ...common("service"),
      port: { port: 80 },
      selector: { a: secret("selector") },
    })
    const issuerRef = { name: secret("issuer") }
    k8s.Certificate.create("tls", { ...common("certificate"), secretName: "tls", issuerRef })
    const listeners = [{ name: "http", port: 80, protocol: "HTTP" }]
    const gateway = k8s.Gateway.create("edge", {
      ...common("gateway"),
      gatewayClassName: secret("gateway"),
      listeners,
    })
    new k8s.HttpRoute("edge", { gateway, rule: { match: pulumi.interpolate`/${secret("path")}` } })

    const accessPoint = k8s.accessPoint({ cluster, gatewayClassName: "test" })
    for (const Kind of [k8s.Deployment, k8s.StatefulSet, k8s.DaemonSet, k8s.Job, k8s.CronJob]) {
      const { kind } = Kind
      const name = kind.toLowerCase()
      Kind.create(name, {
        ...common(name),
        container: {
          image,
          port: { containerPort: 80 },
          args: [secret(`${name}-argument`)],
          environment: { OWN: secret(`${name}-variable`), COPIED: token.getValue("text") },
        },
        networkPolicy: { ingressRule: { fromSelector: { a: secret(`${name}-peer`) } } },
        ...(kind === "CronJob" && { schedule: "@daily" }),
        ...(kind === "StatefulSet" && { service: { metadata: metadata("headless") } }),
        ...(kind === "Deployment" && {
          service: { metadata: metadata("implied") },
          route: {
            type: "http",
            accessPoint,
            fqdn: "example.com",
            path: pulumi.interpolate`/${secret("route")}`,
          },
        }),
      })
    }
    const environment = { files: { "run.sh": secret("script") }, environment: { A: secret("bundle") } }
    const bundle = new k8s.ScriptBundle("scripts", { namespace, distribution: "alpine", environment })
    k8s.Deployment.create("script", {
      namespace,
      container: k8s.createScriptContainer({ bundle, main: "run.sh" }),
    })
    const rule = { apiGroups: [""], resources: ["pods"], verbs: ["get"], resourceNames: [secret("rule")] }
    new k8s.ClusterAccessScope("reader", { namespace, rule })
  })
  await expectNoLeak(stack, leaked)
})

test("a secret in what is read or patched, or in a patch of what is created", async () => {
  const { plain, secret, leaked } = canaries()
  const apply = async (object: object) =>
    expect((await engine.plane.kubectl(["apply", "-f", "-"], { input: JSON.stringify(object) })).stderr).toBe(
      "",
    )
  for (const name of ["read", "patched"]) {
    const labels = { app: name }
    const pod = { containers: [{ name, image, env: [{ name: "A", value: plain(`${name}-variable`) }] }] }
    const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } }
    await apply({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec })
    await apply({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name },
      stringData: { a: plain(`${name}-data`) },
    })
  }
  const annotations = { "kapp.k14s.io/original": JSON.stringify({ stringData: { a: plain("copied") } }) }
  await apply({ apiVersion: "v1", kind: "Secret", metadata: { name: "copied", annotations } })
  const stack = await engine.stack("read", () => {
    const namespace = k8s.Namespace.get("default", { name: "default", cluster: admin() })
    const sidecar = (name: string) => ({ name: "sidecar", image, environment: { A: secret(name) } })
    const owner = k8s.Deployment.create("own", {
      namespace,
      container: { image, environment: { A: "open" } },
    })
    const settings = k8s.ConfigMap.create("own", { namespace, data: { a: "open" } })
    const hidden = k8s.ConfigMap.create("hidden", { namespace, data: { a: secret("hidden") } })
    const all = [
      k8s.Secret.get("read", { name: "read", namespace }),
      k8s.Secret.patch("patched", { namespace, stringData: { b: "open" } }),
      k8s.Deployment.get("read", { name: "read", namespace }),
      k8s.Deployment.patch("patched", {
        namespace,
        container: { name: "sidecar", image },
        service: { port: { port: 80 }, metadata: skipAwait },
      }),
    ]
    k8s.Deployment.patch("own", { namespace, container: sidecar("sidecar") }, { dependsOn: owner })
    k8s.ConfigMap.patch("own", { namespace, data: { b: secret("key") } }, { dependsOn: settings })
    k8s.ConfigMap.get("hidden", { name: hidden.metadata.name, namespace })
    return {
      all,
      entities: all.map(it => it.entity),
      names: all.map(it => it.metadata.name),
      copied: k8s.Secret.get("copied", { name: "copied", namespace }).entity,
      selector: all[2].selector,
    }
  })
  await expectNoLeak(stack, leaked)
  const { names, selector } = await stack.outputs()
  expect([names.secret, selector]).toEqual([
    false,
    { secret: false, value: { matchLabels: { app: "read" } } },
  ])
})

test("a secret in a Secret's own metadata is refused, since the provider would not encrypt it", async () => {
  const { secret, leaked } = canaries()
  const stack = await engine.stack("refused", () => {
    const namespace = k8s.Namespace.get("default", { name: "default", cluster: admin() })
    k8s.Secret.create("noted", { namespace, metadata: { annotations: { note: secret("note") } } })
  })
  await expect(stack.up()).rejects.toThrow('Secret "noted": metadata.annotations: holds a Pulumi secret')
  expect(leaked(stack)).toEqual([])
})

test("a secret that the transform of a parent adds to a patch", async () => {
  const { plain, leaked } = canaries()
  // In an inline program the SDK runs a transform outside the run, where it writes a secret Output as plain text.
  const added = { [pulumi.runtime.specialSigKey]: pulumi.runtime.specialSecretSig, value: plain("added") }
  const stack = await engine.stack("transformed", () => {
    const namespace = k8s.Namespace.get("default", { name: "default", cluster: admin() })
    const add = ({ props, opts }) =>
      props.kind ? { props: { ...props, data: { a: added } }, opts } : undefined
    const parent = new pulumi.ComponentResource("test:index:App", "app", {}, { transforms: [add] })
    const dependsOn = k8s.ConfigMap.create("transformed", { namespace })
    return { data: k8s.ConfigMap.patch("transformed", { namespace }, { parent, dependsOn }).data }
  })
  await expectNoLeak(stack, leaked)
})
