// A double of Highstate's packages, with an engine in place of Pulumi's.
// A run reads its instance from the variable INSTANCE, and prints a report as it ends.
import { writePackage, writePlatform } from "../units/support"

const CLUSTER = ["k8sCluster"]
const DEFINITIONS = {
  existingCluster: { type: "k8s.existing-cluster.v1", inputs: [], outputs: CLUSTER },
  clusterPatch: {
    type: "k8s.cluster-patch.v1",
    inputs: CLUSTER,
    lists: ["endpoints", "apiEndpoints"],
    outputs: CLUSTER,
  },
  reducedAccessCluster: {
    type: "k8s.reduced-access-cluster.v1",
    inputs: [...CLUSTER, "namespace"],
    lists: ["extraNamespaces", "resources"],
    outputs: CLUSTER,
  },
  gatewayApi: { type: "k8s.gateway-api.v1", inputs: CLUSTER, outputs: CLUSTER },
  certManager: { type: "k8s.cert-manager.v1", inputs: CLUSTER, outputs: CLUSTER },
  coreDns: { type: "k8s.coredns.v1", inputs: CLUSTER, outputs: CLUSTER },
  dns01TlsIssuer: {
    type: "k8s.dns01-issuer.v1",
    inputs: [...CLUSTER, "dnsProvider"],
    outputs: ["tlsIssuer"],
  },
  vaultTlsIssuer: {
    type: "k8s.vault-issuer.v1",
    inputs: [...CLUSTER, "vaultPkiIssuer"],
    outputs: ["tlsIssuer"],
  },
}

const PLATFORM = `
  import { createRequire } from "node:module"
  import { checkAllPlain, checkOutputs } from "@highstate/pulumi/checks"
  import pulumi from "@pulumi/pulumi"

  const { name, args = {}, inputs = {}, secrets = {}, existing } = JSON.parse(process.env.INSTANCE)
  const { Engine } = createRequire(import.meta.url)("../k8s/dist/testing/engine.js")
  const engine = new Engine({ existing })
  await engine.attach()

  const report = { sidecars: [] }
  process.on("exit", () => console.log(JSON.stringify({ ...report, urns: [...engine.registrations.keys()] })))

  export function forUnit(definition) {
    const declared = Object.fromEntries([
      ...definition.inputs.map(key => [key, inputs[key]]),
      ...(definition.lists ?? []).map(key => [key, inputs[key] ?? []]),
    ])
    const get = (target, key) => {
      if (!(key in target)) throw new Error("the input " + String(key) + " is not declared")
      return target[key]
    }
    return {
      name,
      type: definition.type,
      args,
      inputs: new Proxy(declared, { get }),
      secrets: Object.fromEntries(Object.entries(secrets).map(([key, value]) => [key, pulumi.secret(value)])),
      async outputs(values) {
        if (report.type) throw new Error("outputs was called twice")
        report.type = definition.type
        const resolved = await new Promise(resolve => pulumi.output(values).apply(resolve))
        checkOutputs(resolved, definition.outputs)
        report.outputs = resolved
      },
    }
  }
`

// The real packages have it too. Tests of `render` go without, since V8 then keeps a promise pending.
const TOP_LEVEL_AWAIT = "await new Promise(resolve => setTimeout(resolve, 50))"

const SIDECARS = `
  async function start(sidecar) {
    checkAllPlain(sidecar, "the sidecar")
    await new Promise(resolve => setTimeout(resolve, 10))
    report.sidecars.push(sidecar)
  }
  export const getHighstateRuntime = () => ({ sidecar: { start } })
`

/** Installs the double in a project. Without `hasSidecars` it is the platform of 0.20.0. */
export function writeHighstateDouble(project: string, { hasSidecars = true } = {}) {
  writePackage(project, "@highstate/library", { ".": `export const k8s = ${JSON.stringify(DEFINITIONS)}` })
  writePlatform(project, { prelude: TOP_LEVEL_AWAIT, runtime: PLATFORM + (hasSidecars ? SIDECARS : "") })
}
