// NetworkPolicy with the native backend, its static helpers, and the hand-off to other backends.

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

/** A reference to a backend whose module is `source`. The trailing `//` swallows "/impl/network-policy". */
const backendRef = (source, data = {}) => ({
  package: `data:text/javascript,${encodeURIComponent(source)}//`,
  data,
})

/** Hands one policy to a backend written here, and returns what that backend was given. */
function handOff(ctx, makeArgs, name = "p") {
  const ref = backendRef(
    "export const create = (input, data) => globalThis.compatPolicyBackend(input, data)",
    { mode: "strict" },
  )
  const cluster = ctx.makeCluster({ networkPolicyImplRef: ref })
  let seen
  globalThis.compatPolicyBackend = ({ name, args }, data) => {
    const { ingressRule, egressRule, cluster, ...typed } = args
    seen = { name, data, clusterName: cluster.name, args: typed }
    return new ctx.pulumi.ComponentResource("compat:Backend", name)
  }
  const args = { namespace: ctx.namespace("app", cluster), ...makeArgs({ ...ctx, cluster }) }
  return ctx
    .resolved(new ctx.k8s.NetworkPolicy(name, args).networkPolicy)
    .then(networkPolicy => ({ ...seen, networkPolicy }))
}

/** A case that makes one policy named "p" in the namespace "app". */
const policy = (args, clusterOverrides) => ctx => {
  const cluster = clusterOverrides ? ctx.makeCluster(clusterOverrides(ctx)) : ctx.cluster
  const own = typeof args === "function" ? args(ctx) : args
  new ctx.k8s.NetworkPolicy("p", { namespace: ctx.namespace("app", cluster), ...own })
}

const onBackend = source =>
  policy({ isolateIngress: true }, () => ({ networkPolicyImplRef: backendRef(source) }))
const rule = fields => ({
  all: false,
  clusterPods: false,
  cidrs: [],
  fqdns: [],
  services: [],
  namespaces: [],
  namespaceSelectors: [],
  selectors: [],
  ports: [],
  ...fields,
})
const accepting = { safeParse: data => ({ success: true, data }) }
const NATIVE = "k8s:network-policy$k8s:native-network-policy$kubernetes:networking.k8s.io/v1:NetworkPolicy::p"

export default {
  // The resource
  "no rules, and the networkPolicy property": ({ k8s, namespace }) =>
    new k8s.NetworkPolicy("p", { namespace: namespace() }).networkPolicy,
  isolateIngress: policy({ isolateIngress: true, isolateEgress: false }),
  "isolateEgress keeps the rules": policy({ isolateEgress: true, egressRule: { toCidr: "10.1.0.0/16" } }),
  "empty rule lists and blank rules isolate nothing": policy({
    ingressRule: { fromAll: true },
    egressRule: {},
    egressRules: [],
  }),
  "selector as labels": policy({ selector: { app: "web", tier: "front" }, isolateIngress: true }),
  "selector as a LabelSelector": policy({
    selector: {
      matchLabels: { app: "web" },
      matchExpressions: [{ key: "tier", operator: "NotIn", values: ["canary"] }],
    },
    isolateIngress: true,
  }),
  "empty selector": policy({ selector: {}, isolateIngress: true }),
  "name wins over metadata.name": policy({
    name: "chosen",
    metadata: { name: "ignored", labels: { team: "a" }, annotations: { note: "x" } },
    isolateIngress: true,
  }),
  "metadata.name and metadata.namespace": policy({
    metadata: { name: "from-metadata", namespace: "elsewhere" },
    isolateIngress: true,
  }),
  "options reach the manifest": ({ k8s, pulumi, namespace }) => {
    const parent = new pulumi.ComponentResource("compat:Owner", "owner")
    new k8s.NetworkPolicy(
      "p",
      { namespace: namespace(), isolateIngress: true },
      { parent, protect: true, retainOnDelete: true, ignoreChanges: ["metadata.labels"] },
    )
  },
  "inputs at every level": ({ k8s, pulumi: { output }, namespace }) => {
    new k8s.NetworkPolicy("p", {
      namespace: Promise.resolve(namespace()),
      name: output("late"),
      selector: output({ app: output("web") }),
      isolateEgress: Promise.resolve(true),
      ingressRule: output({
        fromCidrs: output([output("10.1.0.0/16")]),
        toPort: Promise.resolve({ port: 80 }),
      }),
      egressRules: [output({ toEndpoint: output("10.2.0.1:53"), toAll: output(false) })],
    })
  },
  "waits for its namespace, services and dependsOn": {
    run: ({ k8s, kubernetes, namespace }) => {
      const service = new kubernetes.core.v1.Service("db", {
        metadata: { name: "db", namespace: "data" },
        spec: { selector: { app: "db" }, ports: [{ port: 80 }] },
      })
      const first = new kubernetes.core.v1.ConfigMap("first", {})
      new k8s.NetworkPolicy(
        "p",
        { namespace: namespace(), egressRule: { toService: service } },
        { dependsOn: [first] },
      )
    },
    check: ({ assert, waitsFor }) => {
      for (const tail of ["v1:Namespace::app", "v1:Service::db", "v1:ConfigMap::first"]) {
        assert.ok(
          waitsFor(NATIVE).some(urn => urn.endsWith(tail)),
          `does not wait for ${tail}`,
        )
      }
    },
  },

  // Peers and ports
  "all hides the other peers": policy({
    ingressRule: { fromAll: true, fromCidr: "10.1.0.0/16", toPort: { port: 80 } },
    egressRule: { toAll: true, toClusterPods: true, toSelector: { app: "db" } },
  }),
  "cluster pods hide the pod peers": policy({
    ingressRule: { fromClusterPods: true, fromNamespace: "web", toPort: { port: 80 } },
    egressRule: { toClusterPods: true, toSelector: { app: "db" } },
  }),
  "cidrs, singular first and without repeats": policy({
    ingressRule: { fromCidrs: ["10.2.0.0/16", "10.1.0.0/16", "fd00::/8"], fromCidr: "10.1.0.0/16" },
    egressRule: { toCidrs: ["0.0.0.0/0", "::/0"], toCidr: "192.168.1.7/24" },
  }),
  "ports of every form": policy({
    ingressRule: {
      fromAll: true,
      toPorts: [{ port: "http" }, { range: [8000, 8100] }, { port: 80 }],
      toPort: { port: 80 },
    },
    egressRule: {
      toAll: true,
      toPorts: [
        { port: 53, protocol: "UDP" },
        { range: [1, 65535], protocol: "SCTP" },
      ],
    },
  }),
  "an empty port list means every port": policy({ egressRule: { toCidr: "10.1.0.0/16", toPorts: [] } }),
  "ingress with ports alone": policy({ ingressRule: { toPort: { port: 8080 }, fromCidr: undefined } }),
  "selectors alone": policy({
    ingressRule: { fromSelectors: [{ app: "b" }, { app: "a" }], fromSelector: { app: "a" } },
    egressRule: { toSelectors: [{}], toSelector: { matchExpressions: [{ key: "db", operator: "Exists" }] } },
  }),
  "namespace as a name, a Namespace and a plain resource": policy(({ namespace, kubernetes }) => ({
    ingressRules: [
      { fromNamespace: "by-name", toPort: { port: 1 } },
      { fromNamespaces: [namespace("ours")], toPort: { port: 2 } },
    ],
    egressRules: [
      { toNamespaces: ["by-name"], toPort: { port: 3 } },
      { toNamespace: new kubernetes.core.v1.Namespace("plain", { metadata: { name: "plain-name" } }) },
    ],
  })),
  "namespace selectors follow namespaces": policy({
    ingressRule: {
      fromNamespaceSelectors: [{ matchExpressions: [{ key: "env", operator: "In", values: ["prod"] }] }],
      fromNamespaceSelector: { team: "a" },
      fromNamespace: "web",
    },
    egressRule: { toNamespaceSelector: {} },
  }),
  "selectors times namespaces": policy({
    egressRule: {
      toSelectors: [{ app: "a" }, { app: "b" }],
      toNamespace: "data",
      toNamespaceSelectors: [{ team: "x" }, { team: "y" }],
    },
  }),
  "plain services": policy(ctx => ({
    ingressRule: { fromService: rawService(ctx, "edge", "proxy", { app: "proxy" }) },
    egressRule: {
      toServices: [rawService(ctx, "data", "db", { app: "db", role: "primary" })],
      toPort: { port: 5432 },
    },
  })),
  "our own Service as a peer": policy(({ k8s, existing, namespace }) => {
    existing({
      apiVersion: "v1",
      kind: "Service",
      metadata: { namespace: "data", name: "db" },
      spec: { selector: { app: "db" }, ports: [{ port: 80 }] },
    })
    const service = k8s.Service.get("db", { name: "db", namespace: namespace("data") })
    return { ingressRule: { fromServices: [service] }, egressRule: { toService: service } }
  }),
  "peer order": policy(ctx => ({
    egressRule: {
      toSelector: { app: "cache" },
      toService: rawService(ctx, "data", "db", { app: "db" }),
      toEndpoint: "10.9.0.1",
      toCidr: "10.1.0.0/16",
    },
  })),
  "rule order, and equal rules once": policy({
    ingressRules: [{ fromCidr: "10.2.0.0/16" }, { fromCidrs: ["10.1.0.0/16"] }, {}],
    ingressRule: { fromCidr: "10.1.0.0/16" },
    egressRules: [{ toAll: true, toPort: { port: 80, protocol: "TCP" } }, { toSelector: { app: "db" } }],
    egressRule: { toAll: true, toPort: { port: 80 } },
  }),
  "an empty list beside a real peer": policy({
    ingressRule: {
      fromCidrs: [],
      fromAll: false,
      fromCidr: "",
      fromSelector: { app: "web" },
      toPort: { port: 80 },
    },
  }),

  // Endpoints
  "egress to addresses takes the rule's ports": policy(({ net }) => ({
    egressRule: {
      toEndpoints: [
        "2001:db8::1",
        net.parseAddress("10.0.0.6"),
        net.parseEndpoint("10.0.0.7"),
        "10.8.0.0/24",
      ],
      toEndpoint: "10.0.0.5",
      toPort: { port: 22 },
    },
  })),
  "egress endpoints are grouped by port": policy({
    egressRule: {
      toEndpoints: [
        "10.0.0.1:8443",
        "udp://10.0.0.2:53",
        "10.0.0.3",
        "[2001:db8::1]:8443",
        "https://10.0.0.4/v1",
        "10.0.0.1:8443",
      ],
    },
  }),
  "an egress endpoint keeps its own port": policy({
    egressRule: { toEndpoint: "10.0.0.5:5432", toPort: { port: 80 } },
  }),
  "egress to service endpoints": policy(ctx => ({
    egressRule: {
      toEndpoints: [
        serviceEndpoint(ctx, "10.96.0.5:80", { targetPort: 8080 }),
        "10.0.0.9:8080",
        serviceEndpoint(ctx, "10.96.0.6:80", { name: "queue", targetPort: 8080 }),
        serviceEndpoint(ctx, "udp://10.96.0.7:514", { name: "logs", namespace: "ops", targetPort: "syslog" }),
        serviceEndpoint(ctx, "10.96.0.8:80", { name: "text", targetPort: "9090" }),
      ],
    },
  })),
  "a service's hostname adds dns": policy(ctx => ({
    egressRule: {
      toEndpoints: [
        serviceEndpoint(ctx, "10.96.0.5:5432"),
        serviceEndpoint(ctx, "db.data.svc.cluster.local:5432"),
      ],
    },
  })),
  "a service's outer address means its pods": policy(ctx => ({
    egressRule: {
      toEndpoint: serviceEndpoint(ctx, "198.51.100.10:31000", { isInternal: false, targetPort: 5432 }),
    },
  })),
  "a service of another cluster is an address": policy(ctx => {
    const endpoint = serviceEndpoint(ctx, "203.0.113.4:31000", {
      clusterId: "another",
      isInternal: false,
      targetPort: 5432,
    })
    return { ingressRule: { fromEndpoint: endpoint }, egressRule: { toEndpoint: endpoint } }
  }),
  "a service endpoint without a selector is an address": policy(ctx => ({
    egressRule: {
      toEndpoint: serviceEndpoint(ctx, "10.96.0.1:443", { selector: undefined, targetPort: 6443 }),
    },
  })),
  "ingress ignores an endpoint's port": policy({
    ingressRule: {
      fromEndpoints: ["udp://10.0.0.2:53", "[2001:db8::1]:443", "peer.example.com"],
      fromEndpoint: "10.0.0.1",
      fromCidr: "10.1.0.0/16",
      toPort: { port: 80 },
    },
  }),
  "ingress from service endpoints, by namespace": policy(ctx => ({
    ingressRule: {
      fromEndpoints: [
        serviceEndpoint(ctx, "10.96.0.5:443", { name: "proxy", namespace: "edge" }),
        serviceEndpoint(ctx, "10.96.0.6:9090", { name: "scraper", namespace: "ops" }),
        serviceEndpoint(ctx, "tunnel.edge.svc.cluster.local:80", { name: "tunnel", namespace: "edge" }),
        "10.0.0.9",
      ],
    },
  })),
  "a malformed endpoint": {
    run: policy({ egressRule: { toEndpoint: "tcp://10.0.0.5" } }),
    throws: /10\.0\.0\.5|port/i,
  },
  "an egress endpoint on port 0": {
    run: policy({ egressRule: { toEndpoint: "10.0.0.5:0" } }),
    throws: /port/i,
  },

  // Hostnames, DNS and the API server
  "a public fqdn": policy({
    egressRule: { toFqdn: "api.example.com", toFqdns: ["*.example.org"], toPort: { port: 443 } },
  }),
  "a cluster-local fqdn": policy({ egressRule: { toFqdns: ["db.data.svc.cluster.local"] } }),
  "hostname endpoints": policy({
    egressRule: { toEndpoints: ["example.com", "https://api.example.com", "10.0.0.5:443"] },
  }),
  allowKubeDns: policy({ allowKubeDns: true, allowKubeApiServer: false }),
  "allowKubeApiServer from the api endpoints": policy({ allowKubeApiServer: true }, ({ net }) => ({
    apiEndpoints: [
      "192.0.2.10:6443",
      "api.example.com:6443",
      "[2001:db8::10]:443",
      "192.0.2.10:6443",
      "10.0.0.5/24:6443",
    ].map(text => net.parseEndpoint(text)),
  })),
  "allowKubeApiServer from the quirk": policy({ allowKubeApiServer: true }, () => ({
    quirks: { fallbackKubeApiAccess: { serverIp: "10.96.0.1", serverPort: 443 } },
  })),
  "order of the added egress rules": policy({
    allowKubeApiServer: true,
    allowKubeDns: true,
    egressRules: [
      { toFqdn: "example.com" },
      { toCidr: "10.1.0.0/16" },
      { toAll: true, toFqdn: "example.org", toPort: { port: 25 } },
    ],
  }),

  // Static helpers
  ...Object.fromEntries(
    [
      "isolateNamespace",
      "allowInsideNamespace",
      "allowKubeApiServer",
      "allowKubeDns",
      "allowAllEgress",
      "allowAllIngress",
    ].map(helper => [`static ${helper}`, ({ k8s, namespace }) => k8s.NetworkPolicy[helper](namespace())]),
  ),
  "static helpers take an Output and options": ({ k8s, pulumi, namespace }) =>
    k8s.NetworkPolicy.allowKubeDns(pulumi.output(namespace()), {
      parent: new pulumi.ComponentResource("compat:Owner", "owner"),
      protect: true,
    }),
  "static allowEgressToEndpoint": ({ k8s, net, namespace }) => {
    const app = namespace()
    return ["10.0.0.5", "udp://10.0.0.6:53", "2001:db8::1", net.parseEndpoint("example.com:443")].map(
      endpoint => k8s.NetworkPolicy.allowEgressToEndpoint(app, endpoint),
    )
  },
  "static allowEgressToBestEndpoint": ctx => {
    const candidates = ctx.pulumi.output([
      "203.0.113.4:5432",
      ctx.pulumi.output(serviceEndpoint(ctx, "10.96.0.5:5432")),
    ])
    return ctx.k8s.NetworkPolicy.allowEgressToBestEndpoint(ctx.namespace(), candidates, { protect: true })
  },
  "static allowEgressToBestEndpoint without candidates": {
    run: ({ k8s, namespace }) => k8s.NetworkPolicy.allowEgressToBestEndpoint(namespace(), []),
    throws: /endpoint/i,
  },
  "static allowIngressFromEndpoint": ctx => {
    const app = ctx.namespace()
    return ["10.0.0.5:51820", serviceEndpoint(ctx, "10.96.0.5:443")].map(endpoint =>
      ctx.k8s.NetworkPolicy.allowIngressFromEndpoint(app, endpoint),
    )
  },

  // NativeNetworkPolicy by itself
  NativeNetworkPolicy: ({ k8s, cluster, namespace }) => {
    const args = {
      namespace: namespace(),
      cluster,
      podSelector: { matchLabels: { app: "web" } },
      isolateIngress: false,
      isolateEgress: false,
      allowKubeApiServer: true,
      allowKubeDns: true,
      ingressRules: [rule({ cidrs: ["10.1.0.0/16"], namespaces: ["edge"], ports: [{ port: 80 }] })],
      egressRules: [],
    }
    const bare = new k8s.NativeNetworkPolicy("bare", args)
    new k8s.NativeNetworkPolicy("provided", args, { provider: k8s.getProvider(cluster) })
    return bare.networkPolicy
  },

  // Other backends
  "hand-off of the defaults": ctx => handOff(ctx, () => ({})),
  "hand-off of the policy's own fields": ctx =>
    handOff(ctx, ({ pulumi }) => ({
      name: pulumi.output("chosen"),
      metadata: { labels: { team: "a" } },
      description: "Only the front end.",
      selector: { app: "web" },
      isolateIngress: true,
      allowKubeApiServer: true,
      allowKubeDns: true,
      egressRule: { toAll: true },
    })),
  "hand-off of ingress rules": ctx =>
    handOff(ctx, ctx => ({
      ingressRules: [
        {
          fromClusterPods: true,
          fromCidr: "10.1.0.0/16",
          fromCidrs: ["10.1.0.0/16"],
          fromService: rawService(ctx, "edge", "proxy", { app: "proxy" }),
          fromNamespaces: ["web", ctx.namespace("ours", ctx.cluster)],
          fromNamespaceSelector: { team: "a" },
          fromSelectors: [{ app: "a" }, { matchLabels: { app: "b" } }],
          fromEndpoints: [
            "10.0.0.5:80",
            "peer.example.com",
            serviceEndpoint(ctx, "db.data.svc.cluster.local:5432"),
          ],
        },
        {},
        { toPorts: [{ port: 80 }, { range: [90, 99], protocol: "UDP" }] },
      ],
    })),
  "hand-off of egress rules": ctx =>
    handOff(ctx, ctx => ({
      egressRule: {
        toFqdn: "*.example.org",
        toPort: { port: "https" },
        toEndpoints: [
          "example.com",
          "udp://10.0.0.2:53",
          "10.0.0.3",
          "https://api.example.com",
          serviceEndpoint(ctx, "10.96.0.5:80", { targetPort: 8080 }),
          serviceEndpoint(ctx, "db.data.svc.cluster.local:80", { targetPort: 8080 }),
        ],
      },
    })),
  "a backend that is not installed": {
    run: policy({ isolateIngress: true }, () => ({
      networkPolicyImplRef: { package: "@example/no-such-backend", data: {} },
    })),
    throws: /import|no-such-backend/i,
  },
  "a backend with no function": { run: onBackend("export const version = 1"), throws: /function/i },
  "a backend with two functions": {
    run: onBackend("export function first() {}; export function second() {}"),
    throws: /first.*second/,
  },
  "a backend that throws": {
    run: onBackend("export function createIt() { throw new Error('out of order') }"),
    throws: /createIt|out of order/,
  },
  "a backend that returns no component": {
    run: onBackend("export function createIt() { return {} }"),
    throws: /createIt|component/i,
  },
  "mediator implement": async ({ k8s: { networkPolicyMediator }, pulumi }) => {
    const withDefault = { safeParse: data => ({ success: true, data: { suffix: "default", ...data } }) }
    const create = networkPolicyMediator.implement(
      withDefault,
      ({ name, args }, data) =>
        new pulumi.ComponentResource("compat:Backend", `${name}-${args.name}-${data.suffix}`),
    )
    return {
      path: networkPolicyMediator.path,
      made: await create({ name: "p", args: { name: "inner" } }, {}),
    }
  },
  "mediator implement with bad data": {
    run: ({ k8s }) =>
      k8s.networkPolicyMediator.implement(
        { safeParse: () => ({ success: false, error: new Error("mode is missing") }) },
        () => {},
      )({ name: "p", args: {} }, {}),
    throws: /mode is missing/,
  },
  "mediator implement with bad input": {
    run: ({ k8s }) => k8s.networkPolicyMediator.implement(accepting, () => {})({ name: 7, args: {} }, {}),
    throws: /input/i,
  },
  "mediator implement with a bad result": {
    run: ({ k8s }) => k8s.networkPolicyMediator.implement(accepting, () => ({}))({ name: "p", args: {} }, {}),
    throws: /output|result|component/i,
  },
  "mediator call and callOutput": ({ k8s: { networkPolicyMediator }, pulumi }) => {
    globalThis.compatPolicyBackend = ({ name }, { suffix }) =>
      new pulumi.ComponentResource("compat:Backend", `${name}-${suffix}`)
    const ref = pulumi.output(
      backendRef("export default async (input, data) => globalThis.compatPolicyBackend(input, data)", {
        suffix: "x",
      }),
    )
    return [
      networkPolicyMediator.call(ref, { name: pulumi.output("a"), args: {} }),
      networkPolicyMediator.callOutput(ref, { name: "b", args: {} }),
    ]
  },
}
