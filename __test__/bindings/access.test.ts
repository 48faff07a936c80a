import { expect, test } from "vitest"
import * as native from "../../index.js"
import { makeCluster, thrownBy } from "../support.ts"

const object = (apiVersion: string, kind: string, name: string) => ({ apiVersion, kind, metadata: { name } })

test("an account gets a valid name, or none", () => {
  const { account, role, token } = native.scopeAccount({ name: "My_App", namespace: "app" })
  expect([account.name, role.name, token.name]).toEqual(["my-app", "hs.app.my-app", "my-app-token"])
  expect(() => native.scopeAccount({ name: "__", namespace: "app" })).toThrow(/letter or a digit/)
})

test("bindings are one for each namespace, or one for the cluster", () => {
  const scope = { name: "ci", namespace: "app", extraNamespaces: ["one", "app", "one"] }
  const places = request => native.scopeBindings(request).map(it => [it.resourceName, it.metadata.namespace])
  expect(places(scope)).toEqual([
    ["ci", "app"],
    ["ci.one", "one"],
  ])
  expect(places({ ...scope, clusterWide: true })).toEqual([["ci", undefined]])
})

test("what could widen a binding is refused", () => {
  const scope = { name: "ci", namespace: "app" }
  expect(() => native.scopeBindings({ ...scope, extraNamespaces: [""] })).toThrow(
    "extraNamespaces[0]: is empty",
  )
  expect(() => native.scopeBindings({ ...scope, namespace: "" })).toThrow("namespace: is empty")
  expect(() => native.scopeBindings({ ...scope, clusterWide: "false" })).toThrow(
    "clusterWide: expected a boolean",
  )
})

test("rules are narrowed by real plurals, and keep the fields that we do not know", () => {
  const rule = { apiGroups: ["networking.k8s.io"], resources: ["ingresses"], verbs: ["get"], future: true }
  const resources = [object("networking.k8s.io/v1", "Ingress", "web")]
  expect(native.scopeRules({ rule, resources })).toEqual([{ ...rule, resourceNames: ["web"] }])
  expect(native.resourceRules({ resources, verbs: ["get"] })).toEqual([
    { ...rule, future: undefined, resourceNames: ["web"] },
  ])
})

test.each(["resourceName", "resourcesNames", "names"])(
  "%s in a rule is refused, since it would limit nothing",
  key => {
    const rule = { apiGroups: [""], resources: ["secrets"], verbs: ["get"], [key]: ["one"] }
    expect(() => native.scopeRules({ rule })).toThrow(`rule: unknown key "${key}"`)
  },
)

test.each([null, {}, object("v1", "y", "a"), object("v1", "Secret", undefined)])(
  "%j is refused as a resource, since skipping it would leave a rule wide",
  resource => {
    expect(() => native.scopeRules({ resources: [resource] })).toThrow(/^resources\[0\]/)
  },
)

test("a scoped cluster has the account's token and no other", () => {
  const request = { cluster: makeCluster(), account: { name: "ci", uid: "1" } }
  const scoped = native.scopedCluster({ ...request, token: "scoped" })
  expect(scoped.connectionId).toBe("1")
  expect(JSON.parse(native.kubeconfigText(scoped)).users).toEqual([{ name: "ci", user: { token: "scoped" } }])
  expect(JSON.stringify(scoped)).not.toContain("cluster-admin-token")
  expect(thrownBy(() => native.scopedCluster({ ...request, token: "" })).code).toBe("MISSING_TOKEN")
})

test("a terminal keeps the kubeconfig out of its script", () => {
  const { files } = native.managementTerminal({ image: "kubectl", kubeconfig: "$(hunter2)" }).spec
  expect(native.fileText(files["/kubeconfig"])).toBe("$(hunter2)")
  expect(native.fileText(files["/welcome.sh"])).not.toContain("hunter2")
})
