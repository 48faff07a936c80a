// NetworkPolicy on a cluster whose networkPolicyImplRef names "@highstate/cilium".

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
const masks = [/spec\/description$/]

/** A case that makes one policy named "p" in the namespace "app". */
const policy = (args, clusterOverrides) => ctx => {
  const cluster = ctx.makeCluster({ ...CILIUM, ...clusterOverrides })
  const own = typeof args === "function" ? args({ ...ctx, cluster }) : args
  new ctx.k8s.NetworkPolicy("p", { namespace: ctx.namespace("app", cluster), ...own })
}

export default {
  "the backend's component is top-level": ({ k8s, pulumi, makeCluster, namespace }) => {
    const parent = new pulumi.ComponentResource("compat:Owner", "owner")
    const { networkPolicy } = new k8s.NetworkPolicy(
      "p",
      { namespace: namespace("app", makeCluster(CILIUM)), isolateIngress: true },
      { parent },
    )
    return { component: networkPolicy, manifest: networkPolicy.apply(component => component.networkPolicy) }
  },
  "name, metadata, description and selector": policy({
    name: "chosen",
    metadata: { labels: { team: "a" } },
    description: "Only the front end.",
    selector: { matchLabels: { app: "web" }, matchExpressions: [{ key: "tier", operator: "Exists" }] },
    isolateEgress: true,
  }),
  "isolating one direction leaves the other's rules": policy({
    selector: { app: "web" },
    isolateIngress: true,
    egressRule: { toAll: true },
  }),
  "all and cluster pods": policy({
    ingressRule: { fromAll: true, toPort: { port: 80 } },
    egressRule: { toClusterPods: true },
  }),
  cidrs: policy({
    ingressRule: { fromCidr: "10.1.0.0/16", fromCidrs: ["fd00::/8", "10.1.0.0/16"] },
    egressRule: { toCidr: "0.0.0.0/0", toEndpoint: "2001:db8::1" },
  }),
  "ports of every form": policy({
    egressRule: {
      toAll: true,
      toPort: { port: 80 },
      toPorts: [
        { port: "http" },
        { port: "8080" },
        { range: [8000, 8100], protocol: "UDP" },
        { port: 53, protocol: "ANY" },
      ],
    },
  }),
  services: policy(ctx => ({
    ingressRule: { fromService: rawService(ctx, "edge", "proxy", { app: "proxy" }) },
    egressRule: {
      toServices: [
        rawService(ctx, "data", "db", { app: "db", role: "primary" }),
        rawService(ctx, "ops", "logs", { app: "logs" }),
      ],
      toPort: { port: 5432 },
    },
  })),
  "namespaces alone": policy(({ namespace, cluster }) => ({
    ingressRule: { fromNamespaces: ["web", namespace("ours", cluster)] },
    egressRule: { toNamespace: "data" },
  })),
  "a selector alone": policy({
    ingressRule: { fromSelector: { app: "web" } },
    egressRule: {
      toSelector: {
        matchExpressions: [
          { key: "db", operator: "Exists" },
          { key: "env", operator: "In", values: ["prod"] },
        ],
      },
    },
  }),
  "a selector in namespaces": policy({
    egressRule: {
      toSelector: {
        matchLabels: { app: "db" },
        matchExpressions: [{ key: "role", operator: "NotIn", values: ["replica"] }],
      },
      toNamespaces: ["data", "staging"],
    },
  }),
  "one rule for each kind of peer, in order": policy(ctx => ({
    allowKubeApiServer: true,
    egressRule: {
      toFqdn: "example.com",
      toNamespace: "web",
      toService: rawService(ctx, "data", "db", { app: "db" }),
      toCidr: "10.1.0.0/16",
      toClusterPods: true,
      toAll: true,
      toPort: { port: 443 },
    },
  })),
  "equal rules once": policy({
    ingressRules: [{ fromCidr: "10.1.0.0/16" }, { fromAll: true, fromCidr: "10.1.0.0/16" }],
  }),
  "fqdns and their dns rules": policy({
    egressRules: [
      { toFqdns: ["example.com", "*.example.org"], toPort: { port: 443 } },
      { toFqdn: "db.data.svc.cluster.local" },
    ],
  }),
  allowForbiddenFqdnResolution: policy(
    { egressRules: [{ toFqdn: "example.com" }, { toFqdn: "example.org" }] },
    { metadata: { "cilium.cni": { allowForbiddenFqdnResolution: true } } },
  ),
  "allowForbiddenFqdnResolution off, and data is not read": policy(
    { egressRule: { toFqdn: "example.com" } },
    {
      metadata: { "cilium.cni": {} },
      networkPolicyImplRef: { package: "@highstate/cilium", data: { allowForbiddenFqdnResolution: true } },
    },
  ),
  "egress endpoints": policy(ctx => ({
    egressRule: {
      toEndpoints: [
        "udp://10.0.0.2:53",
        "https://api.example.com",
        "10.0.0.4:443",
        serviceEndpoint(ctx, "db.data.svc.cluster.local:80", { targetPort: "http" }),
      ],
    },
  })),
  "ingress endpoints": policy(ctx => ({
    ingressRule: {
      fromEndpoints: [
        serviceEndpoint(ctx, "proxy.edge.svc.cluster.local:443", { name: "proxy", namespace: "edge" }),
        "10.0.0.5:80",
        "peer.example.com",
      ],
    },
  })),
  "allowKubeDns and allowKubeApiServer": policy(
    { allowKubeDns: true, allowKubeApiServer: true },
    { apiEndpoints: [] },
  ),
  "static helpers": {
    masks,
    run: ({ k8s: { NetworkPolicy }, makeCluster, namespace }) => {
      const app = namespace("app", makeCluster(CILIUM))
      return [
        NetworkPolicy.isolateNamespace(app),
        NetworkPolicy.allowInsideNamespace(app),
        NetworkPolicy.allowEgressToEndpoint(app, "10.0.0.5:443"),
      ]
    },
  },
}
