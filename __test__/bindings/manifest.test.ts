import { expect, test } from "vitest"
import * as native from "../../index.js"

test("metadata: the name and the namespace win in opposite orders", () => {
  const metadata = { name: "ignored", namespace: "wins", finalizers: ["a"] }
  expect(native.objectMetadata({ name: "wins", namespace: "ignored", metadata })).toEqual({
    ...metadata,
    name: "wins",
  })
})

test("a claim gets defaults, and its patch none", () => {
  expect(native.claimSpec({ args: { accessModes: null } })).toEqual({
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "100Mi" } },
  })
  expect(native.claimSpec({ args: {}, patch: true })).toEqual({})
})

test("a Service's ports get names that nothing else has", () => {
  const { ports } = native.serviceSpec({ args: { ports: [{ port: 80 }, { name: "tcp-80", port: 81 }] } })
  expect(ports.map(port => port.name)).toEqual(["tcp-80-0", "tcp-80"])
  const cluster = { quirks: { externalServiceType: "LoadBalancer" } }
  expect(native.serviceType({ args: { external: true }, cluster })).toBe("LoadBalancer")
})

test.each([
  ["spec", 1536],
  ["data", 1024],
  ["annotations", 256],
] as const)("the %s may have %i KiB", (part, limit) => {
  expect(native.sizeWarning(part, limit * 1024)).toBeNull()
  expect(native.sizeWarning(part, limit * 1024 + 1)).toContain(`${limit + 1} KiB`)
})
