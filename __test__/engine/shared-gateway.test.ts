// What the routes of a shared gateway may change, as only the engine can tell.
import { beforeAll, expect, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { applyMinimalCrds } from "./crds.ts"
import { added, listObjects, lost } from "./objects.ts"
import { deploy, observe, skipAwait, useEngine } from "./stack.ts"

const engine = useEngine()
beforeAll(() => applyMinimalCrds(engine.plane))

test("routes come and go, and names change, while the Gateway and the certificate stay", async () => {
  let state = { name: "edge", aliases: [], fqdns: ["shop.example.com"], routed: ["web"] }
  const stack = await engine.stack("shared", () => {
    const cluster = k8s.clusterFromKubeconfig({ path: engine.kubeconfig })
    const [shop, blog] = ["shop", "blog"].map(name => k8s.Namespace.create(name, { cluster }))
    for (const namespace of [shop, blog]) k8s.NetworkPolicy.isolateNamespace(namespace)
    const accessPoint = new k8s.SharedGateway(
      state.name,
      {
        namespace: shop,
        gatewayClassName: "istio",
        issuer: "public",
        fqdns: state.fqdns,
        routeNamespaces: [blog],
        pods: { publicPorts: [80, 443] },
      },
      { aliases: state.aliases },
    )
    for (const [name, namespace] of Object.entries({ web: shop, blog })) {
      k8s.Deployment.create(name, {
        namespace,
        metadata: skipAwait,
        container: { image: "example/app", port: { containerPort: 8080 } },
        service: { metadata: skipAwait },
        route: state.routed.includes(name) ? { accessPoint, path: `/${name}` } : undefined,
      })
    }
  })
  async function change(to: Partial<typeof state>) {
    const before = await listObjects(engine.plane)
    state = { ...state, ...to }
    const { steps, warnings } = await observe(stack, "up")
    const after = await listObjects(engine.plane)
    const shared = steps.filter(({ urn }) => urn.includes("SharedGateway"))
    const ours = warnings.filter(it => /Route|Gateway/.test(it))
    return { lost: lost(before, after), added: added(before, after), shared, ours, after }
  }
  const objectsOf = (namespace: string, name: string) => [
    `HTTPRoute ${namespace}/${name}.0`,
    `NetworkPolicy ${namespace}/route.${namespace}.${name}.0.ingress`,
    `NetworkPolicy shop/route.${namespace}.${name}.0.egress`,
  ]
  const untouched = { lost: [], added: [], shared: [], ours: [] }

  await deploy(stack)
  expect(await change({ routed: ["web", "blog"] })).toMatchObject({
    ...untouched,
    added: objectsOf("blog", "blog"),
  })
  expect(await change({ routed: ["blog"] })).toMatchObject({
    ...untouched,
    lost: objectsOf("shop", "web").sort(),
  })

  const fqdns = [...state.fqdns, "www.example.com"]
  const renamed = await change({ name: "front", aliases: [{ name: "edge" }], fqdns })
  expect(renamed).toMatchObject({ lost: [], added: [] })
  expect(renamed.after.get("Certificate shop/edge").spec).toMatchObject({
    dnsNames: fqdns,
    secretName: "edge-tls",
  })
  expect(await change({ aliases: [] })).toMatchObject({ lost: [], added: [] })
})

test("a route keeps its HTTPRoute when it moves to a shared gateway, and when it is renamed", async () => {
  let [isShared, name] = [false, "legacy"]
  const stack = await engine.stack("moves", () => {
    const cluster = k8s.clusterFromKubeconfig({ path: engine.kubeconfig })
    const namespace = k8s.Namespace.create("moves", { cluster })
    const accessPoint = isShared
      ? new k8s.SharedGateway("edge", { namespace, gatewayClassName: "envoy", plain: true })
      : k8s.accessPoint({ cluster, gatewayClassName: "envoy" })
    const backend = { endpoints: k8s.parseEndpoints(["192.0.2.7:80"]) }
    const args = { type: "http", accessPoint, backend, metadata: { "k8s.namespace": namespace } }
    new k8s.AccessPointRoute(name, args, { aliases: name === "legacy" ? [] : [{ name: "legacy" }] })
  })
  async function update() {
    await stack.up()
    return listObjects(engine.plane, "moves")
  }
  const alone = await update()
  isShared = true
  const shared = await update()
  expect(lost(alone, shared)).toEqual(["Gateway moves/legacy", "Service moves/hs-backend-legacy-0-0"])
  const [{ backendRefs }] = shared.get("HTTPRoute moves/legacy").spec.rules
  expect(shared.has(`Service moves/${backendRefs[0].name}`)).toBe(true)
  name = "renamed"
  expect(lost(shared, await update())).toEqual([])
})

test("an Ingress is changed in place, and the certificate outlasts a move to the Gateway API", async () => {
  let state = { name: "web", path: "/", via: { ingressClassName: "nginx" } as object }
  const stack = await engine.stack("ingress", () => {
    const cluster = k8s.clusterFromKubeconfig({ path: engine.kubeconfig })
    const namespace = k8s.Namespace.create("ingress", { cluster, safeDefaults: true })
    const accessPoint = new k8s.SharedGateway("edge", {
      namespace,
      ...state.via,
      issuer: "public",
      fqdn: "shop.example.com",
      // No controller gives it an address.
      annotations: skipAwait.annotations,
      pods: { namespace: "proxies", selector: { app: "proxy" } },
    })
    const args = {
      namespace,
      metadata: skipAwait,
      container: { image: "example/app", port: 8080 },
      service: { metadata: skipAwait },
      route: { accessPoint, path: state.path },
    }
    k8s.Deployment.create(state.name, args, { aliases: state.name === "web" ? [] : [{ name: "web" }] })
  })
  async function change(to: Partial<typeof state>) {
    const before = await listObjects(engine.plane, "ingress")
    state = { ...state, ...to }
    await stack.up()
    const after = await listObjects(engine.plane, "ingress")
    return {
      lost: lost(before, after),
      added: added(before, after),
      ingress: after.get("Ingress ingress/web.0"),
    }
  }

  await deploy(stack)
  const changed = await change({ path: "/shop", via: { ingressClassName: "cilium" } })
  expect(changed).toMatchObject({ lost: [], added: [] })
  expect(changed.ingress.spec).toMatchObject({
    ingressClassName: "cilium",
    tls: [{ hosts: ["shop.example.com"], secretName: "edge-tls" }],
    rules: [{ http: { paths: [{ path: "/shop", backend: { service: { name: "web" } } }] } }],
  })
  expect(await change({ name: "front" })).toMatchObject({ lost: [], added: [] })
  expect((await change({ via: { gatewayClassName: "envoy" } })).lost).toEqual(["Ingress ingress/web.0"])
})
