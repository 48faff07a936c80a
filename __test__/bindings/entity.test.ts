import { expect, test } from "vitest"
import * as native from "../../addon.js"
import { KUBECONFIG, makeCluster, thrownBy } from "../support.ts"

const cluster = makeCluster()
const metadata = { name: "web", namespace: "app", uid: "1" }

test.each([
  ["network.v1", "lan", "uhgugvbd5avr5r47nu2c3fiu"],
  ["network.l4-endpoint.v1", "tcp://10.0.0.1:80", "bv3rcyewm3b1n9obza9b5ty0"],
  ["network.l3-endpoint.v1", "example.com", "jobzipilgqd9swn1epyf89bt"],
  ["k8s.cluster.v1", "", "ea0nj7432lydixy93lze6wrb"],
  ["k8s.service.v1", "üñí", "azjra7lbmmjr4qdqqz30ewvz"],
  ["network.v1", "n190", "dva97gdydoa5ut64yb30r8jh"],
])("the id of %s %j is Highstate's", (type, identity, id) => {
  expect(native.getEntityId({ $meta: { type, identity } })).toBe(id)
})

test("the text of files and Secrets", () => {
  expect(native.kubeconfigText(cluster)).toBe(KUBECONFIG)
  expect(native.fileText({ content: { type: "embedded", isBinary: true, value: "w6k\n" } })).toBe("é")
  expect([native.secretValue({ key: "w6k=" }, "key"), native.secretValue(undefined, "key")]).toEqual([
    "é",
    "",
  ])
  expect(thrownBy(() => native.secretValue({ key: "hunter2!" }, "key")).message).toBe(
    "data.key: expected base64",
  )
  expect(thrownBy(() => native.kubeconfigText({ kubeconfig: "\ufeff \r\n" })).code).toBe("INVALID_KUBECONFIG")
})

test("a kubeconfig's text becomes the file that Highstate would have made", () => {
  expect(native.kubeconfigFile({ ...cluster, kubeconfig: KUBECONFIG })).toMatchObject(cluster.kubeconfig)
})

test("a provider is named after the connection, or else the id", () => {
  expect(native.providerName({ name: "main", id: "1", connectionId: "2" })).toBe("main.2")
  expect(native.providerName({ name: "main", id: "1" })).toBe("main.1")
})

test("an entity leads back to its object, in its own cluster alone", () => {
  const spec = { template: { spec: { containers: [{ name: "web" }] } } }
  const entity = native.resourceEntity({ kind: "Deployment", cluster, metadata, spec })
  expect(entity.$meta).toEqual({ type: "k8s.deployment.v1", identity: "1", title: "web" })
  expect(entity.spec.template.spec.containers).toEqual([{ name: "web", ports: [] }])
  expect(JSON.stringify(entity)).not.toContain("kubeconfig")
  expect(native.locateEntity(entity)).toEqual({
    clusterId: cluster.id,
    clusterName: "main",
    name: "web",
    namespace: "app",
  })
  expect(native.checkEntityCluster(entity, cluster.id)).toBeUndefined()
  expect(thrownBy(() => native.checkEntityCluster(entity, "other")).code).toBe("CLUSTER_MISMATCH")
})

test.each(["name", "namespace", "uid"])("an entity needs metadata.%s", key => {
  const object = { kind: "Secret", cluster, metadata: { ...metadata, [key]: undefined } }
  expect(() => native.resourceEntity(object)).toThrow(`metadata.${key}: expected a string`)
})

test("a Service's null lists read as empty", () => {
  const spec = {
    type: "LoadBalancer",
    clusterIPs: null,
    externalIPs: null,
    ports: [{ port: 80, nodePort: 30080 }],
  }
  const status = { loadBalancer: { ingress: [{ ip: "", hostname: "lb.example.com" }, {}] } }
  expect(native.serviceEndpoints({ cluster, metadata, spec, status }).map(native.endpointToString)).toEqual([
    "web.app.svc.cluster.local:80",
    "198.51.100.10:30080",
    "lb.example.com:80",
  ])
})
