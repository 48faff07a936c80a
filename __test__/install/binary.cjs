// Tries one prebuilt binary with nothing but Node, so that it runs in any container and under an emulator.
//
//   node __test__/install/binary.cjs <platform, or the path of a binary>
const assert = require("node:assert/strict")
const { once } = require("node:events")
const https = require("node:https")
const path = require("node:path")

const [name] = process.argv.slice(2)
const native = require(
  name.endsWith(".node") ? path.resolve(name) : `../../npm/${name}/highstate-k8s-native.${name}.node`,
)

async function main() {
  assert.equal(native.endpointToString(native.parseEndpoint("[2001:db8::1]:443")), "[2001:db8::1]:443")
  assert.throws(() => native.parseEndpoint("a b"), { code: "INVALID_ENDPOINT" })

  const file = path.join(__dirname, "../fixtures/kubeconfigs/minikube-extensions-relative-paths.yaml")
  assert.match(
    native.kubeconfigText(native.clusterFromKubeconfig({ path: file })),
    /certificate-authority-data/,
  )

  const { spec } = native.networkPolicySpec({
    backend: "native",
    args: { ingressRule: { fromAll: true, toPort: { port: 80 } } },
  })
  const manifests = [
    { kind: "Pod", metadata: { name: "web" } },
    { kind: "NetworkPolicy", metadata: { name: "web" }, spec },
  ]
  assert.equal(native.analyzeConnectivity(manifests).canReach("192.0.2.1", "web").ports, "TCP 80")

  // The runtime's thread, a child process, a socket and TLS.
  const addresses = [{ type: "ExternalIP", address: "203.0.113.1" }]
  const { selfSigned } = await import("../certificate.mjs")
  const identity = selfSigned()
  const server = https.createServer(identity, ({ headers }, response) =>
    response.end(
      JSON.stringify({
        metadata: {},
        items: headers.authorization ? [{ metadata: {}, status: { addresses } }] : [],
      }),
    ),
  )
  await once(server.listen(0, "127.0.0.1").unref(), "listening")
  const exec = {
    apiVersion: "client.authentication.k8s.io/v1",
    command: "node",
    args: ["-p", 'JSON.stringify({ status: { token: "a" } })'],
  }
  const kubeconfig = authority =>
    JSON.stringify({
      clusters: [
        {
          name: "a",
          cluster: {
            server: `https://127.0.0.1:${server.address().port}`,
            "certificate-authority-data": authority && btoa(authority),
          },
        },
      ],
      users: [{ name: "a", user: { exec } }],
      contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
      "current-context": "a",
    })
  assert.equal((await native.detectExternalIps(kubeconfig(identity.cert), "never"))[0].value, "203.0.113.1")
  // Without an authority, the system's own store of certificates is asked.
  await assert.rejects(native.detectExternalIps(kubeconfig(undefined), "never"), /certificate/)
  console.log(`${name} works on ${process.platform}-${process.arch}, under Node ${process.version}.`)
}
main()
