// One measurement: a whole Pulumi program under Pulumi's own mocks. It prints its figures as JSON.
//
//   node bench/process.cjs <floor or a package's folder> <apps, policy or import> <size> [promises or resources]
const [subject, work, size, detail] = process.argv.slice(2)

let promises = 0
if (detail === "promises") require("node:v8").promiseHooks.onInit(() => promises++)

const { load, requireOf } = require("./load.cjs")

const requireSdk = subject === "floor" ? require : requireOf(subject)
const pulumi = requireSdk("@pulumi/pulumi")
const resources = []
let count = 0

/** What an API server would fill in. */
function newResource({ type, name, inputs }) {
  count++
  if (detail === "resources") resources.push({ type, name, inputs })
  if (!inputs.kind) return { id: name, state: inputs }
  const state = { ...inputs, metadata: { ...inputs.metadata, uid: `uid-${inputs.kind}-${name}` } }
  if (inputs.kind === "Service") {
    const ports = inputs.spec.ports.map(port => ({ protocol: "TCP", targetPort: port.port, ...port }))
    state.spec = { ...inputs.spec, ports, clusterIP: "10.96.0.7", clusterIPs: ["10.96.0.7"] }
    state.status = { loadBalancer: {} }
  }
  if (inputs.type === "kubernetes.io/service-account-token") state.data = { token: btoa("made-up") }
  return { id: name, state }
}

async function main() {
  requireSdk("@pulumi/kubernetes")
  const loaded = subject === "floor" ? undefined : await load(subject)
  if (work === "import") return
  await pulumi.runtime.setMocks({ newResource, call: ({ inputs }) => inputs })
  if (loaded) require("./works.cjs").WORKS[work](loaded, Number(size))
  else require("./floor.cjs")[work](Number(size))
}

process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
  const figures = {
    milliseconds: (userCPUTime + systemCPUTime) / 1000,
    megabytes: maxRSS / 1024,
    promises,
    count,
    resources,
  }
  require("node:fs").writeFileSync(1, JSON.stringify(figures))
})
main()
