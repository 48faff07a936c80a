// A workload's account, probes and budget, on a node that runs its pods.
import { beforeAll, expect, test } from "vitest"
import { ConfigMap, clusterFromKubeconfig, Deployment, Job, Namespace } from "../../dist/index.js"
import { useCluster } from "./cluster.ts"
import { KUBECTL_IMAGE, TOOLS_IMAGE } from "./images.ts"

const SOON = { interval: 500, timeout: 120_000 }
const engine = useCluster()

const TOKEN = "/var/run/secrets/kubernetes.io/serviceaccount/token"
const PRICES = "get --raw /api/v1/namespaces/shop/configmaps/prices"
/** Prints what the API server answers kubectl, which signs in with the pod's own token, or else nothing. */
const ask = (command: string) =>
  `kubectl ${command} 2>&1 | grep -o -m1 -e Forbidden -e forbidden -e '"ConfigMap"'`

function program() {
  const cluster = clusterFromKubeconfig({ path: engine.kubeconfig })
  const namespace = Namespace.create("shop", { cluster, safeDefaults: true })
  for (const name of ["prices", "wages"]) ConfigMap.create(name, { namespace, data: { a: "1" } })
  const container = { image: TOOLS_IMAGE, securityContext: { runAsUser: 1000 } }
  const rules = [{ resources: ["configmaps"], resourceNames: ["prices"], verbs: ["get"] }]

  const client = { ...container, image: KUBECTL_IMAGE }
  Deployment.create("reader", { namespace, container: client, serviceAccount: { rules } })
  Job.create("first-call", {
    namespace,
    container: { ...client, command: ["sh", "-c", `until ${ask(PRICES)}; do sleep 1; done`] },
    serviceAccount: { rules },
  })
  Deployment.create("web", {
    namespace,
    replicas: 2,
    container: {
      ...container,
      command: ["sh", "-c", "trap exit TERM; touch /tmp/healthz; httpd -f -p 8080 -h /tmp & wait"],
      port: 8080,
      startupProbe: true,
      readinessProbe: "/healthz",
      livenessProbe: ["test", "-d", "/tmp"],
    },
    serviceAccount: {},
    disruptionBudget: true,
    spread: true,
  })
}

const inPod = (workload: string, script: string) =>
  engine.plane.run(`exec -n shop deployment/${workload} -- sh -c`, script)

beforeAll(async () => {
  // The API server of these tests does not publish its own address.
  const { hostname, port } = new URL(engine.plane.server)
  await engine.plane.request("POST", "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices", {
    metadata: { name: "kubernetes", labels: { "kubernetes.io/service-name": "kubernetes" } },
    addressType: "IPv4",
    endpoints: [{ addresses: [hostname] }],
    ports: [{ name: "https", port: Number(port) }],
  })
  await (await engine.stack("production", program)).up()
})

test("an account's rules work from inside its pod under default deny, and nothing more does", async () => {
  await expect.poll(() => inPod("reader", ask(PRICES)), SOON).toContain("ConfigMap")
  for (const command of [
    "get --raw /api/v1/namespaces/shop/configmaps/wages",
    "get --raw /api/v1/namespaces/shop/configmaps",
    "get --raw /api/v1/namespaces/shop/secrets/prices",
    "get --raw /api/v1/namespaces/default/configmaps/prices",
    "delete --raw /api/v1/namespaces/shop/configmaps/prices",
  ])
    await expect
      .poll(() => inPod("reader", ask(command)), { ...SOON, message: command })
      .toMatch(/forbidden/i)
})

test("the first answer that a new pod gets is no refusal", async () => {
  expect(await engine.plane.run("logs -n shop job/first-call")).toContain("ConfigMap")
})

test("an account without rules has no token, and no way to the API server", async () => {
  expect(await inPod("web", `test -e ${TOKEN} || echo none`)).toBe("none\n")
  const connects = 'nc -w 2 "$KUBERNETES_SERVICE_HOST" 443 -e true && echo open || echo closed'
  await expect.poll(() => inPod("reader", connects), SOON).toBe("open\n")
  await expect.poll(() => inPod("web", connects), SOON).toBe("closed\n")
})

test("a budget lets one pod be evicted, and blocks the next until that one is replaced", async () => {
  const { request, run } = engine.plane
  const budget = async () =>
    (await request("GET", "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/web")).status
  const evict = ({ metadata: { name } }) =>
    request("POST", `/api/v1/namespaces/shop/pods/${name}/eviction`, {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name },
    })
  const { items } = await request(
    "GET",
    "/api/v1/namespaces/shop/pods?labelSelector=app.kubernetes.io/name=web",
  )
  await expect.poll(budget, SOON).toMatchObject({ disruptionsAllowed: 1 })

  // As in a drain. The replacement then has nowhere to start.
  await run("cordon node")
  await evict(items[0])
  await expect(evict(items[1])).rejects.toThrow("would violate the pod's disruption budget")

  await run("uncordon node")
  await expect.poll(budget, SOON).toMatchObject({ disruptionsAllowed: 1 })
  await evict(items[1])
})
