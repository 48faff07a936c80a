import { fileURLToPath } from "node:url"
import { render } from "highstate-k8s-native/testing"
import "highstate-k8s-native/vitest"
import { expect, test } from "vitest"

const kubeconfig = fileURLToPath(new URL("kubeconfig.sample.yaml", import.meta.url))
const shop = await render(() => import("./index.js"), {
  config: { kubeconfig, stagingPassword: "made-up", productionPassword: "made-up-too" },
  enforcer: "calico",
  podCidrs: ["10.244.0.0/16"],
  strict: true,
})

const GATEWAY = "pods app.kubernetes.io/name=envoy in namespace envoy-gateway-system"

test.for(["staging", "production"])("%s keeps its data and its payments to itself", env => {
  const at = (name: string) => `${env}/${name}`

  expect(shop).toAllow(at("storefront"), `checkout.${env}.svc`, 80)
  expect(shop).toAllow(at("checkout"), `payments.${env}.svc`, 80)
  expect(shop).toAllow(at("cart"), `database.${env}.svc`, 5432)
  expect(shop).toAllow(at("payments"), "203.0.113.9", 443)

  expect(shop).toBeReachableOnlyFrom(at("storefront"), [GATEWAY])
  expect(shop).toBeReachableOnlyFrom(at("database"), [at("cart"), at("catalog")])
  expect(shop).toBeReachableOnlyFrom(at("payments"), [at("checkout")])
  expect(shop).toReachOnly(at("payments"), ["203.0.113.0/24", "kube-dns"])
  expect(shop).toDeny(at("storefront"), "internet")
})

test("the analyser finds no mistake", () => {
  expect(shop).toHaveNoWarnings()
})
