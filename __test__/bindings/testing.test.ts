import { expect, test } from "vitest"
import { admitManifest, controlledManifests, manifestsToYaml } from "../../index.js"

const service = {
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "a" },
  spec: { type: "NodePort", ports: [{ port: 80 }] },
}

test("a cluster IP or a node port that is taken is not given again", () => {
  const { spec: first } = admitManifest({ manifest: service })
  const { spec: second } = admitManifest({
    manifest: service,
    taken: [first.clusterIP, first.ports[0].nodePort],
  })
  expect(admitManifest({ manifest: service }).spec).toEqual(first)
  expect(second.clusterIP).not.toBe(first.clusterIP)
  expect(second.ports[0].nodePort).not.toBe(first.ports[0].nodePort)
})

test("a patch merges containers by name, and keeps the uid", () => {
  const pod = containers => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "a" }, spec: { containers } })
  const stored = admitManifest({ manifest: pod([{ name: "main", image: "1" }]) })
  const patched = admitManifest({ stored, manifest: pod([{ name: "side" }, { name: "main", tty: true }]) })
  expect(patched.spec.containers).toEqual([{ name: "main", image: "1", tty: true }, { name: "side" }])
  expect(patched.metadata.uid).toBe(stored.metadata.uid)
})

test("YAML has one document for each manifest", () => {
  expect(manifestsToYaml([{ a: "no" }, { b: [] }])).toBe('a: "no"\n---\nb: []\n')
  expect(manifestsToYaml([])).toBe("")
})

test("controllers make a StatefulSet's claims and a Certificate's Secret, and nothing for the rest", () => {
  const made = (kind, spec) => controlledManifests({ kind, metadata: { name: "db", namespace: "a" }, spec })
  const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: { storageClassName: "fast" } }]
  expect(made("StatefulSet", { replicas: 2, volumeClaimTemplates })).toEqual(
    ["data-db-0", "data-db-1"].map(name => ({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name, namespace: "a" },
      spec: { storageClassName: "fast" },
    })),
  )
  expect(made("Certificate", { secretName: "tls" })).toMatchObject([
    { kind: "Secret", metadata: { name: "tls" } },
  ])
  expect([made("Certificate", {}), made("Deployment", {})]).toEqual([[], []])
})
