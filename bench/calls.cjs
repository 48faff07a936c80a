// Two hot functions, each beside a JSON round trip of an endpoint. It prints microseconds for each call, as JSON.
//
//   node bench/calls.cjs <a package's folder>
const { load } = require("./load.cjs")
const { cluster } = require("./works.cjs")

const ROUNDS = 15
const MILLISECONDS = 40

function microseconds(call) {
  const started = performance.now()
  let count = 0
  for (; performance.now() - started < MILLISECONDS; count += 50)
    for (let index = 0; index < 50; index++) call()
  return ((performance.now() - started) * 1000) / count
}

async function main() {
  const k8s = await load(process.argv[2])
  // The original leaves the parser to @highstate/common.
  if (!k8s.parseEndpoint) return console.log("{}")
  const parsed = k8s.parseEndpoint("10.0.0.1:443")
  const losers = Array.from({ length: 19 }, (_, index) => k8s.parseEndpoint(`10.0.0.${index}:443`))
  const service = {
    clusterId: cluster.id,
    clusterName: cluster.name,
    name: "a",
    namespace: "a",
    selector: { a: "b" },
    targetPort: 443,
  }
  const ofService = (endpoint, isInternal) => ({
    ...endpoint,
    metadata: { ...endpoint.metadata, "k8s.service": { ...service, isInternal } },
  })
  const lists = {
    global: [...losers, k8s.parseEndpoint("203.0.113.1:443")],
    internal: [...losers.map(it => ofService(it, false)), ofService(parsed, true)],
  }
  for (const list of Object.values(lists))
    if (k8s.getBestEndpoint(list, cluster) !== list[19]) throw new Error("The last must win.")

  const calls = {
    roundTrip: () => JSON.parse(JSON.stringify(parsed)),
    parse: () => k8s.parseEndpoint("10.0.0.1:443"),
    global: () => k8s.getBestEndpoint(lists.global, cluster),
    internal: () => k8s.getBestEndpoint(lists.internal, cluster),
  }
  const times = Object.fromEntries(Object.keys(calls).map(name => [name, []]))
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, call] of Object.entries(calls)) times[name].push(microseconds(call))
  console.log(JSON.stringify(times))
}
main()
