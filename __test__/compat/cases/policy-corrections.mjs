// Where NetworkPolicy differs from the original on purpose.
import { BlockList, isIP } from "node:net"

/** An endpoint as a Service publishes it. `about` overrides its "k8s.service" metadata. */
function serviceEndpoint({ net, cluster }, text, about = {}) {
  const endpoint = net.parseEndpoint(text)
  const { name = "db" } = about
  const service = {
    clusterId: cluster.id,
    clusterName: cluster.name,
    name,
    namespace: "data",
    isInternal: true,
    selector: { app: name },
    targetPort: endpoint.port,
    ...about,
  }
  return { ...endpoint, metadata: { ...endpoint.metadata, "k8s.service": service } }
}

/** A plain Pulumi Service that is already in the cluster. */
function rawService({ kubernetes, existing }, namespace, name, selector) {
  existing({
    apiVersion: "v1",
    kind: "Service",
    metadata: { namespace, name },
    spec: { selector, ports: [{ port: 80 }] },
  })
  return kubernetes.core.v1.Service.get(`${namespace}-${name}`, `${namespace}/${name}`)
}

const CILIUM = { networkPolicyImplRef: { package: "@highstate/cilium", data: {} } }
const OBJECT_NAME = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/

/** A program that makes one policy named "p" in the namespace "app". */
const policy = (args, overrides) => ctx => {
  const cluster = ctx.makeCluster(typeof overrides === "function" ? overrides(ctx) : overrides)
  const own = typeof args === "function" ? args({ ...ctx, cluster }) : args
  new ctx.k8s.NetworkPolicy("p", { namespace: ctx.namespace("app", cluster), ...own })
}

/** A peer is an address (a string) or a pod. */
const pod = (namespace, app, namespaceLabels = {}) => ({ namespace, labels: { app }, namespaceLabels })

function selects({ matchLabels = {}, matchExpressions = [] }, labels) {
  const holds = ({ key, operator, values }) =>
    ({
      In: values?.includes(labels[key]),
      NotIn: !values?.includes(labels[key]),
      Exists: key in labels,
      DoesNotExist: !(key in labels),
    })[operator]
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(holds)
  )
}

function contains(cidr, address) {
  const [base, length] = cidr.split("/")
  if (typeof address !== "string" || !length || isIP(base) !== isIP(address)) return false
  const list = new BlockList()
  list.addSubnet(base, Number(length), `ipv${isIP(base)}`)
  return list.check(address, `ipv${isIP(base)}`)
}

const covers = (entry, port, protocol) =>
  (entry.protocol ?? "TCP") === protocol &&
  (entry.port === undefined ||
    String(entry.port) === String(port) ||
    (port >= Number(entry.port) && port <= entry.endPort))

function nativeAllows(spec, direction, peer, port, protocol) {
  const types = spec.policyTypes?.length
    ? spec.policyTypes
    : ["Ingress", ...(spec.egress?.length ? ["Egress"] : [])]
  if (!types.some(type => type.toLowerCase() === direction)) return true
  const isPeer = ({ ipBlock, namespaceSelector, podSelector = {} }) => {
    if (ipBlock) return contains(ipBlock.cidr, peer) && !ipBlock.except?.some(cidr => contains(cidr, peer))
    if (typeof peer === "string" || !selects(podSelector, peer.labels)) return false
    return namespaceSelector
      ? selects(namespaceSelector, { ...peer.namespaceLabels, "kubernetes.io/metadata.name": peer.namespace })
      : peer.namespace === "app"
  }
  return (spec[direction] ?? []).some(({ from, to, ports }) => {
    const peers = from ?? to
    return (
      (!peers?.length || peers.some(isPeer)) &&
      (!ports?.length || ports.some(entry => covers(entry, port, protocol)))
    )
  })
}

function ciliumAllows(spec, direction, peer, port, protocol) {
  if (!spec[direction]?.length) return true
  const isPod = selector => {
    if (typeof peer === "string") return false
    const labels = { "k8s:io.kubernetes.pod.namespace": peer.namespace }
    for (const [key, value] of Object.entries(peer.labels)) labels[`k8s:${key}`] = value
    for (const [key, value] of Object.entries(peer.namespaceLabels))
      labels[`k8s:io.cilium.k8s.namespace.labels.${key}`] = value
    // Cilium confines a selector that says nothing of namespaces to the policy's own.
    return (
      selects(selector, labels) &&
      (/pod\.namespace|namespace\.labels/.test(JSON.stringify(selector)) || peer.namespace === "app")
    )
  }
  const side = direction === "ingress" ? "from" : "to"
  return spec[direction].some(({ toPorts, ...peers }) => {
    const matched =
      (toPorts && Object.keys(peers).length === 0) ||
      peers[`${side}Entities`]?.some(
        entity => entity === "all" || entity === peer || (entity === "cluster" && typeof peer !== "string"),
      ) ||
      peers[`${side}CIDR`]?.some(cidr => contains(cidr, peer)) ||
      peers[`${side}Endpoints`]?.some(isPod)
    return (
      matched && (!toPorts || toPorts.some(({ ports }) => ports.some(entry => covers(entry, port, protocol))))
    )
  })
}

/** A check of what the one policy lets through. Each flow is `[direction, peer, port = 80, protocol = "TCP"]`. */
const traffic =
  ({ allowed = [], denied = [], refusal }) =>
  ({ assert, error, manifests }) => {
    if (error) return assert.match(error, refusal)
    const [{ kind, spec }] = [...manifests("NetworkPolicy"), ...manifests("CiliumNetworkPolicy")]
    const allows = ([direction, peer, port = 80, protocol = "TCP"]) =>
      (kind === "NetworkPolicy" ? nativeAllows : ciliumAllows)(spec, direction, peer, port, protocol)
    for (const flow of denied) assert.ok(!allows(flow), `allows ${JSON.stringify(flow)}`)
    for (const flow of allowed) assert.ok(allows(flow), `denies ${JSON.stringify(flow)}`)
  }

const STRANGER = "203.0.113.99"
const refused = (why, args, throws) => ({ why, run: policy(args), throws })
const withPort = toPort => ({ egressRule: { toCidr: "10.1.0.0/16", toPort } })
const LATE = "The manifest is registered, and the API server rejects it halfway through the update."

function validNames(count) {
  return ({ assert, manifests }) => {
    const names = [...manifests("NetworkPolicy"), ...manifests("CiliumNetworkPolicy")].map(
      manifest => manifest.metadata.name,
    )
    for (const name of names) assert.match(name, OBJECT_NAME)
    assert.equal(new Set(names).size, count)
  }
}

export default {
  // Grants more than was asked
  "ingress from a hostname, with a port": {
    why: "The hostname is dropped and the port stays, which opens the port to everyone.",
    run: policy({ ingressRule: { fromEndpoint: "peer.example.com", toPort: { port: 80 } } }),
    mayThrow: true,
    check: traffic({
      denied: [
        ["ingress", STRANGER],
        ["ingress", pod("other", "any")],
      ],
      refusal: /peer\.example\.com/,
    }),
  },
  "ingress from an empty list, with a port": {
    why: "A peer list that came out empty opens the port to everyone.",
    run: policy({
      ingressRules: [
        { fromCidrs: [], toPort: { port: 80 } },
        { fromAll: false, toPort: { port: 81 } },
        { fromCidr: "", toPort: { port: 82 } },
        { fromCidr: "10.1.0.0/16" },
      ],
    }),
    check: traffic({
      allowed: [["ingress", "10.1.0.1"]],
      denied: [80, 81, 82].map(port => ["ingress", STRANGER, port]),
    }),
  },
  "ingress from a service endpoint, with a port": {
    why: "It becomes two rules: everyone on that port, and the service's pods on every port.",
    run: policy(ctx => ({
      ingressRule: {
        fromEndpoint: serviceEndpoint(ctx, "10.96.0.5:443", { name: "proxy", namespace: "edge" }),
        toPort: { port: 8080 },
      },
    })),
    check: traffic({
      allowed: [["ingress", pod("edge", "proxy"), 8080]],
      denied: [
        ["ingress", STRANGER, 8080],
        ["ingress", pod("edge", "proxy"), 22],
      ],
    }),
  },
  "the only egress rule names nobody": {
    why: "policyTypes comes out empty, so the API server isolates ingress and leaves egress open.",
    run: policy({ egressRule: { toEndpoints: [], toPort: { port: 443 } } }),
    check: traffic({ allowed: [["ingress", STRANGER]], denied: [["egress", STRANGER, 443]] }),
  },
  "the only ingress rule names nobody": {
    why: "Beside an egress rule, the vanished ingress rule leaves ingress open.",
    run: policy({ ingressRule: { fromNamespaces: [] }, egressRule: { toAll: true } }),
    check: traffic({ allowed: [["egress", STRANGER]], denied: [["ingress", STRANGER]] }),
  },
  "NativeNetworkPolicy with a rule that has no usable peer": {
    why: "The rule is written without peers, which means everyone.",
    run: ({ k8s, cluster, namespace }) => {
      const blank = {
        all: false,
        clusterPods: false,
        cidrs: [],
        fqdns: [],
        services: [],
        namespaces: [],
        namespaceSelectors: [],
        selectors: [],
        ports: [],
      }
      const ingressRules = [blank, { ...blank, fqdns: ["peer.example.com"], ports: [{ port: 80 }] }]
      new k8s.NativeNetworkPolicy("p", {
        namespace: namespace(),
        cluster,
        podSelector: {},
        isolateIngress: false,
        isolateEgress: true,
        allowKubeApiServer: false,
        ingressRules,
        egressRules: [],
      })
    },
    check: traffic({
      denied: [
        ["ingress", STRANGER, 80],
        ["ingress", STRANGER, 22],
      ],
    }),
  },
  "an address with a prefix": {
    why: "One host on a /24 becomes the whole /24.",
    run: policy(({ net }) => ({
      ingressRule: { fromEndpoint: net.parseAddress("fd00::5/64") },
      egressRule: { toEndpoint: net.l3EndpointToL4("10.0.0.5/24", 80) },
    })),
    check: traffic({
      allowed: [
        ["ingress", "fd00::5"],
        ["egress", "10.0.0.5"],
      ],
      denied: [
        ["ingress", "fd00::6"],
        ["egress", "10.0.0.6"],
      ],
    }),
  },
  "an IPv6 fallbackKubeApiAccess": {
    why: "The address gets /32, which is 2^96 hosts.",
    run: policy(
      { allowKubeApiServer: true },
      { quirks: { fallbackKubeApiAccess: { serverIp: "fd00:10:96::1", serverPort: 443 } } },
    ),
    check: traffic({
      allowed: [["egress", "fd00:10:96::1", 443]],
      denied: [["egress", "fd00:10:96::2", 443]],
    }),
  },
  "a service without a selector": {
    why: "It becomes every pod of the service's namespace.",
    run: policy(ctx => ({ egressRule: { toService: rawService(ctx, "data", "legacy", undefined) } })),
    mayThrow: true,
    check: traffic({ denied: [["egress", pod("data", "any")]], refusal: /legacy/ }),
  },
  "a service endpoint with an empty selector": {
    why: "It becomes every pod of the service's namespace.",
    run: policy(ctx => ({
      egressRule: { toEndpoint: serviceEndpoint(ctx, "10.96.0.9:80", { selector: {} }) },
    })),
    check: traffic({ allowed: [["egress", "10.96.0.9"]], denied: [["egress", pod("data", "any")]] }),
  },
  "a cluster-local name with a final dot or capitals": {
    why: "It is taken for a public name, which opens every public address.",
    run: policy({ egressRule: { toFqdns: ["db.data.svc.cluster.local.", "DB.data.svc.Cluster.Local"] } }),
    check: traffic({ denied: [["egress", STRANGER]] }),
  },
  "a port entry with an undefined port": refused(
    "It is written without a port, which means every port.",
    withPort({ port: undefined }),
    /port/i,
  ),

  // Drops what was asked
  "several namespaces in one rule": {
    why: "Only the first namespace is kept.",
    run: policy(({ namespace, cluster }) => ({
      ingressRule: { fromNamespaces: ["a", "b", namespace("c", cluster)] },
      egressRule: { toNamespaces: ["a", "b"], toSelector: { app: "db" } },
    })),
    check: traffic({
      allowed: [
        ["ingress", pod("a", "x")],
        ["ingress", pod("b", "x")],
        ["ingress", pod("c", "x")],
        ["egress", pod("a", "db")],
        ["egress", pod("b", "db")],
      ],
      denied: [
        ["ingress", pod("d", "x")],
        ["egress", pod("b", "x")],
      ],
    }),
  },
  "several services in one rule": {
    why: "Only the first service is kept.",
    run: policy(ctx => ({
      egressRule: {
        toServices: [
          rawService(ctx, "data", "db", { app: "db" }),
          rawService(ctx, "ops", "logs", { app: "logs" }),
        ],
      },
    })),
    check: traffic({
      allowed: [
        ["egress", pod("data", "db")],
        ["egress", pod("ops", "logs")],
      ],
      denied: [["egress", pod("ops", "db")]],
    }),
  },
  "rules that differ only in namespace": {
    why: "Only the first rule is kept.",
    run: policy(ctx => ({
      ingressRules: [{ fromNamespace: "a" }, { fromNamespace: "b" }],
      egressRule: {
        toEndpoints: [
          serviceEndpoint(ctx, "10.96.0.5:80", { namespace: "a" }),
          serviceEndpoint(ctx, "10.96.0.6:80", { namespace: "b" }),
        ],
      },
    })),
    check: traffic({
      allowed: [
        ["ingress", pod("a", "x")],
        ["ingress", pod("b", "x")],
        ["egress", pod("a", "db")],
        ["egress", pod("b", "db")],
      ],
    }),
  },
  "TCP and UDP endpoints on one port": {
    why: "All of them get the first one's protocol.",
    run: policy({ egressRule: { toEndpoints: ["tcp://10.0.0.1:53", "udp://10.0.0.2:53"] } }),
    check: traffic({
      allowed: [
        ["egress", "10.0.0.1", 53, "TCP"],
        ["egress", "10.0.0.2", 53, "UDP"],
      ],
      denied: [
        ["egress", "10.0.0.2", 53, "TCP"],
        ["egress", "10.0.0.1", 53, "UDP"],
      ],
    }),
  },
  "cluster pods beside cidrs": {
    why: "The cidrs are dropped.",
    run: policy({
      ingressRule: { fromClusterPods: true, fromCidr: "192.0.2.0/24" },
      egressRule: { toClusterPods: true, toEndpoint: "192.0.2.7" },
    }),
    check: traffic({
      allowed: [
        ["ingress", "192.0.2.1"],
        ["ingress", pod("b", "x")],
        ["egress", "192.0.2.7"],
        ["egress", pod("b", "x")],
      ],
      denied: [
        ["ingress", STRANGER],
        ["egress", STRANGER],
      ],
    }),
  },
  "egress with ports alone": {
    why: "The rule is dropped, though the same ingress rule is kept.",
    run: policy({ isolateEgress: true, egressRule: { toPort: { port: 443 } } }),
    check: traffic({ allowed: [["egress", STRANGER, 443]], denied: [["egress", STRANGER, 80]] }),
  },
  "a named target port that begins with a digit": {
    why: 'The name "9p-files" is read as the number 9.',
    run: policy(ctx => ({
      egressRule: { toEndpoint: serviceEndpoint(ctx, "10.96.0.5:564", { targetPort: "9p-files" }) },
    })),
    check: traffic({
      allowed: [["egress", pod("data", "db"), "9p-files"]],
      denied: [["egress", pod("data", "db"), 9]],
    }),
  },
  "allowKubeApiServer with hostnames only": {
    why: "No rule is written, and the empty policyTypes then denies all ingress.",
    run: policy({ allowKubeApiServer: true }, ({ net }) => ({
      apiEndpoints: [net.parseEndpoint("api.example.com:6443")],
    })),
    throws: /fallbackKubeApiAccess/,
  },
  description: {
    why: "It never reaches the native manifest.",
    run: policy({
      description: "Only the front end.",
      metadata: { annotations: { note: "x" } },
      isolateIngress: true,
    }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(manifests("NetworkPolicy")[0].metadata, {
        name: "p",
        namespace: "app",
        annotations: { note: "x", "kubernetes.io/description": "Only the front end." },
      }),
  },

  // Leaks
  "the kubeconfig stays out of the state": {
    why: "The whole cluster entity is among the backend component's inputs, unencrypted even when it came as a secret.",
    run: ({ k8s, pulumi, cluster, namespace }) =>
      void new k8s.NetworkPolicy("p", {
        namespace: namespace("app", pulumi.secret(cluster)),
        isolateIngress: true,
      }),
    check: ({ assert, manifests, plaintextState }) => {
      assert.equal(manifests("NetworkPolicy").length, 1)
      assert.ok(!plaintextState.includes("cluster-admin-token"), "the admin token is in the state")
    },
  },
  "a secret peer stays secret": {
    why: "The secret mark is lost on the way to the manifest.",
    run: policy(({ pulumi }) => ({ egressRule: { toCidr: pulumi.secret("198.18.7.0/24") } })),
    check: view => {
      traffic({ allowed: [["egress", "198.18.7.1"]] })(view)
      view.assert.ok(!view.plaintextState.includes("198.18.7."), "the secret is in the state")
    },
  },

  // Rejected by the API server
  "helper names for urls and IPv6": {
    why: "Slashes, brackets, stars and a dash before a dot end up in metadata.name.",
    run: ({ k8s: { NetworkPolicy }, namespace }) => {
      const app = namespace()
      const endpoints = [
        "https://example.com/a_b",
        "https://example.com/a-b",
        "[2001:db8::1]:443",
        "2001:db8::",
        "*.example.com",
      ]
      return [
        ...endpoints.map(endpoint => NetworkPolicy.allowEgressToEndpoint(app, endpoint)),
        NetworkPolicy.allowIngressFromEndpoint(app, "[2001:db8::1]:443"),
      ]
    },
    check: view => {
      validNames(6)(view)
      view.assert.ok(
        Object.keys(view.resources).some(urn =>
          urn.startsWith("k8s:network-policy::allow-egress-to-[2001-db8--1]-443.main.app."),
        ),
        "the URN changed",
      )
    },
  },
  "helper names for odd cluster names and long hosts": {
    why: "Capitals, underscores and more than 253 characters end up in metadata.name.",
    run: ({ k8s: { NetworkPolicy }, makeCluster, namespace }) => {
      const [odd, plain] = [namespace("odd", makeCluster({ name: "Prod_EU" })), namespace()]
      const long = `${"a".repeat(60)}.`.repeat(4)
      return [
        NetworkPolicy.isolateNamespace(odd),
        NetworkPolicy.allowEgressToEndpoint(plain, `${long}com`),
        NetworkPolicy.allowEgressToEndpoint(plain, `${long}org`),
      ]
    },
    check: validNames(3),
  },
  "one helper for TCP and for UDP": {
    why: "Both calls get one name, and the program dies of a duplicate URN.",
    run: ({ k8s: { NetworkPolicy }, namespace }) => {
      const app = namespace()
      return ["tcp://10.0.0.2:53", "udp://10.0.0.2:53"].map(endpoint =>
        NetworkPolicy.allowEgressToEndpoint(app, endpoint),
      )
    },
    check: view => {
      validNames(2)(view)
      view.assert.deepEqual(
        view
          .manifests("NetworkPolicy")
          .map(({ spec }) => spec.egress[0].ports[0].protocol)
          .sort(),
        ["TCP", "UDP"],
      )
    },
  },
  "a lower-case protocol and a port in quotes": {
    why: 'The API server rejects both "udp" and "53".',
    run: policy(withPort({ port: "53", protocol: "udp" })),
    check: ({ assert, manifests }) =>
      assert.deepEqual(manifests("NetworkPolicy")[0].spec.egress[0].ports, [{ port: 53, protocol: "UDP" }]),
  },
  "a cidr without a prefix": {
    why: "The API server rejects it.",
    run: policy({ egressRule: { toCidrs: ["10.0.0.5", "fd00::5"] } }),
    mayThrow: true,
    check: traffic({
      allowed: [
        ["egress", "10.0.0.5"],
        ["egress", "fd00::5"],
      ],
      denied: [
        ["egress", "10.0.0.6"],
        ["egress", "fd00::6"],
      ],
      refusal: /10\.0\.0\.5/,
    }),
  },
  "a bad cidr": refused(LATE, { ingressRule: { fromCidr: "10.0.0.0/33" } }, /10\.0\.0\.0\/33/),
  "a hostname as a cidr": refused(LATE, { egressRule: { toCidrs: ["example.com"] } }, /example\.com/),
  "a port out of range": refused(LATE, withPort({ port: 70000 }), /70000/),
  "a reversed range": refused(LATE, withPort({ range: [9000, 8000] }), /9000|8000/),
  "a bad port name": refused(LATE, withPort({ port: "Web_UI" }), /Web_UI/),
  "an unknown protocol": refused(LATE, withPort({ port: 80, protocol: "ICMP" }), /ICMP/),

  // The built-in Cilium backend
  "cilium: isolation keeps the rules": {
    why: "isolateIngress and isolateEgress throw away every rule of their direction.",
    run: policy(
      {
        isolateIngress: true,
        isolateEgress: true,
        allowKubeApiServer: true,
        ingressRule: { fromCidr: "10.1.0.0/16" },
      },
      CILIUM,
    ),
    check: traffic({
      allowed: [
        ["ingress", "10.1.0.1"],
        ["egress", "kube-apiserver"],
      ],
      denied: [
        ["ingress", STRANGER],
        ["egress", STRANGER],
      ],
    }),
  },
  "cilium: namespace selectors": {
    why: "They are ignored: alone the rule vanishes, and beside a selector the policy's own namespace is allowed instead.",
    run: policy(
      {
        ingressRule: { fromNamespaceSelector: { team: "a" }, fromSelector: { app: "web" } },
        egressRule: { toNamespaceSelector: {} },
      },
      CILIUM,
    ),
    check: traffic({
      allowed: [
        ["ingress", pod("x", "web", { team: "a" })],
        ["egress", pod("x", "any")],
      ],
      denied: [
        ["ingress", pod("app", "web")],
        ["ingress", pod("x", "db", { team: "a" })],
        ["egress", STRANGER],
      ],
    }),
  },
  "cilium: several selectors, and rules that differ only in them": {
    why: "Only the first selector and the first rule are kept.",
    run: policy(
      {
        ingressRule: { fromSelectors: [{ app: "a" }, { app: "b" }] },
        egressRules: [{ toNamespace: "a" }, { toNamespace: "b" }],
      },
      CILIUM,
    ),
    check: traffic({
      allowed: [
        ["ingress", pod("app", "a")],
        ["ingress", pod("app", "b")],
        ["egress", pod("a", "x")],
        ["egress", pod("b", "x")],
      ],
      denied: [["egress", pod("c", "x")]],
    }),
  },
  "cilium: ports alone": {
    why: "The rule vanishes and its direction is left open.",
    run: policy({ ingressRule: { toPort: { port: 80 } }, egressRule: { toPort: { port: 443 } } }, CILIUM),
    check: traffic({
      allowed: [
        ["ingress", STRANGER, 80],
        ["egress", STRANGER, 443],
      ],
      denied: [
        ["ingress", STRANGER, 22],
        ["egress", STRANGER, 22],
      ],
    }),
  },
  "cilium: rules that name nobody": {
    why: "They vanish and leave both directions open.",
    run: policy(
      { ingressRule: { fromCidrs: [], toPort: { port: 80 } }, egressRule: { toFqdns: [] } },
      CILIUM,
    ),
    check: traffic({
      denied: [
        ["ingress", STRANGER],
        ["egress", STRANGER],
      ],
    }),
  },
  "cilium: options and the kubeconfig": {
    why: "protect and dependsOn never reach the manifest, and the kubeconfig is among the component's inputs.",
    run: ({ k8s, kubernetes, pulumi, makeCluster, namespace }) => {
      const first = new kubernetes.core.v1.ConfigMap("first", {})
      new k8s.NetworkPolicy(
        "p",
        { namespace: namespace("app", pulumi.secret(makeCluster(CILIUM))), isolateIngress: true },
        { protect: true, dependsOn: [first] },
      )
    },
    check: ({ assert, resources, waitsFor, plaintextState }) => {
      const urn = "highstate:cilium:NetworkPolicy$kubernetes:cilium.io/v2:CiliumNetworkPolicy::p"
      assert.equal(resources[urn].options?.protect, true, "is not protected")
      assert.ok(waitsFor(urn).includes("kubernetes:core/v1:ConfigMap::first"), "does not wait for dependsOn")
      assert.ok(!plaintextState.includes("cluster-admin-token"), "the admin token is in the state")
    },
  },

  // Older names
  "older: NetworkPolicy.create with a cluster and a namespace name": {
    why: "Programs written for 0.9.16 call it, and it is gone.",
    run: ({ k8s, cluster }) =>
      void k8s.NetworkPolicy.create("p", {
        cluster,
        namespace: "app",
        ingressRule: { fromCidr: "10.1.0.0/16" },
      }),
    check: view => {
      traffic({ allowed: [["ingress", "10.1.0.1"]], denied: [["ingress", STRANGER]] })(view)
      view.assert.deepEqual(view.manifests("NetworkPolicy")[0].metadata, { name: "p", namespace: "app" })
    },
  },
}
