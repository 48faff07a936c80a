// The reads that an update decides by. Its rules are tested in Rust, and here only as they cross.
import { expect, test } from "vitest"
import {
  checkClusterChange,
  hasForeignEntrypoint,
  keptName,
  ObjectReader,
  workloadFirstName,
  workloadUpdate,
} from "../../index.js"
import { expectFailure, kubeconfig, serve } from "../live.ts"

const secrets = { apiVersion: "v1", kind: "Secret", namespace: "app" }
const deployments = { apiVersion: "apps/v1", kind: "Deployment", namespace: "app" }

async function readerOf(status: number, body: object = {}) {
  const { server, requests } = await serve((_, response) =>
    response.writeHead(status).end(JSON.stringify(body)),
  )
  return { reader: new ObjectReader({ kubeconfig: kubeconfig({ server }) }), requests }
}

test("an object is found, with whether Pulumi wrote it", async () => {
  const metadata = { name: "web", managedFields: [{ manager: "pulumi-kubernetes-1a2b" }] }
  const { reader, requests } = await readerOf(200, { metadata, spec: { replicas: 2 } })
  expect(await reader.get(deployments, "web")).toEqual({
    found: { metadata, spec: { replicas: 2 } },
    isFromPulumi: true,
    isForbidden: false,
  })
  expect(requests[0].url).toMatch(/^\/apis\/apps\/v1\/namespaces\/app\/deployments\/web\??$/)
})

test("of a Secret only the metadata is asked for", async () => {
  const { reader, requests } = await readerOf(200, { metadata: { name: "db" }, data: { a: "Yg==" } })
  expect((await reader.get(secrets, "db")).found).toEqual({ metadata: { name: "db" } })
  expect(requests[0].headers.accept).toContain("PartialObjectMetadata")
})

test("absent, forbidden and failed are three answers", async () => {
  const answer = async status => (await readerOf(status)).reader.get(secrets, "db")
  expect(await answer(404)).toEqual({ isFromPulumi: false, isForbidden: false })
  expect(await answer(403)).toEqual({ isFromPulumi: false, isForbidden: true })
  await expectFailure(answer(401), "CLUSTER_REQUEST_FAILED", /cannot get secrets/)
})

test("a name that would lead to another URL is not sent", async () => {
  const { reader, requests } = await readerOf(200)
  for (const name of ["..", "a/../b", "a?watch=1", "a%2Fb", ""]) {
    expect((await reader.get(secrets, name)).found).toBeUndefined()
    expect((await reader.renamed({ ...secrets, namespace: name })).found).toBeUndefined()
  }
  expect(requests).toEqual([])
})

test("the address follows the server and its authority, and not the user", () => {
  const address = (cluster, user?) => new ObjectReader({ kubeconfig: kubeconfig(cluster, user) }).address
  const server = "https://127.0.0.1:1"
  expect(address({ server }, { token: "other" })).toBe(address({ server }))
  expect(address({ server: `${server}0` })).not.toBe(address({ server }))
  expect(address({ server, "certificate-authority-data": "YQ==" })).not.toBe(address({ server }))
})

test("the marks of a rename lead back to the object", () => {
  const { marks } = keptName({ name: "new", formerNames: ["old"], stack: "a/b", renamed: [] })
  const renamed = [{ name: "old", ...marks }]
  expect(keptName({ name: "new", formerNames: [], stack: "a/b", renamed }).name).toBe("old")
})

test("a workload that is new has its own name, and its spec as it was asked for", () => {
  expect(workloadFirstName({ kind: "Job", name: "new", formerNames: ["old"] }).name).toBe("new")
  const spec = { template: { spec: { containers: [] } }, replicas: 1 }
  expect(workloadUpdate({ kind: "Deployment", spec, sources: [] })).toEqual({
    spec,
    replacedWith: [],
    warnings: [],
  })
})

test("an entrypoint is foreign only if there is one", () => {
  expect([{}, { "entrypoint.sh": "#!/bin/sh\n" }].map(hasForeignEntrypoint)).toEqual([false, true])
})

test("a refused change of cluster names the cluster", () => {
  const change = { name: "main", before: { address: "a" }, now: { address: "b" }, isReachable: true }
  expect(() => checkClusterChange(change)).toThrow(/^Cluster "main": it has a new URL/)
})
