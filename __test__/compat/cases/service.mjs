// Service, its spec, its endpoints and its entity.
const selector = { app: "web" }
const http = { name: "http", port: 80, targetPort: 8080 }

/** One line per endpoint: its identity, and which side of the cluster it is on. */
const lines = service =>
  service.endpoints.apply(list =>
    list.map(e => `${e.$meta.identity} ${e.metadata["k8s.service"].isInternal ? "internal" : "external"}`),
  )

const seed = (existing, spec = {}, rest = {}) =>
  existing({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "legacy", namespace: "app" },
    spec: { selector, ports: [http], ...spec },
    ...rest,
  })

const entityOf = (cluster, { metadata }) => ({
  $meta: { type: "k8s.service.v1", identity: metadata.uid },
  clusterId: cluster.id,
  clusterName: cluster.name,
  apiVersion: "v1",
  kind: "Service",
  isNamespaced: true,
  metadata,
  endpoints: [],
})

const balanced = makeCluster => makeCluster({ quirks: { externalServiceType: "LoadBalancer" } })

export default {
  "create: defaults and properties": ({ k8s, namespace }) => {
    const service = k8s.Service.create("web", { namespace: namespace(), selector, port: { port: 80 } })
    const { metadata, spec, status, apiVersion, kind, isNamespaced } = service
    return {
      instance: {
        metadata,
        spec,
        status,
        apiVersion,
        kind,
        isNamespaced,
        namespace: service.namespace,
        cluster: service.cluster.name,
      },
      statics: [k8s.Service.apiVersion, k8s.Service.kind, k8s.Service.isNamespaced],
      classes: [service instanceof k8s.Service, service instanceof k8s.NamespacedResource],
    }
  },

  "create: name and metadata": ({ k8s, namespace }) => {
    const common = { namespace: namespace(), selector, port: http }
    k8s.Service.create("a", {
      ...common,
      name: "from-args",
      metadata: { name: "ignored", labels: { tier: "front" }, annotations: { note: "x" } },
    })
    k8s.Service.create("b", { ...common, metadata: { name: "from-metadata" } })
  },

  "create: port comes before ports": ({ k8s, namespace }) => {
    const ports = [
      { name: "quic", port: 443, protocol: "UDP" },
      { name: "admin", port: 9000, targetPort: "admin", appProtocol: "http" },
    ]
    k8s.Service.create("web", { namespace: namespace(), selector, ports, port: http })
  },

  "create: other spec fields pass through": ({ k8s, namespace }) => {
    k8s.Service.create("web", {
      namespace: namespace(),
      selector,
      ports: [{ ...http, nodePort: 31080 }],
      type: "LoadBalancer",
      allocateLoadBalancerNodePorts: false,
      clusterIP: "10.96.0.80",
      externalTrafficPolicy: "Local",
      healthCheckNodePort: 31999,
      internalTrafficPolicy: "Local",
      ipFamilies: ["IPv4"],
      ipFamilyPolicy: "SingleStack",
      loadBalancerClass: "example.com/lb",
      loadBalancerIP: "203.0.113.80",
      loadBalancerSourceRanges: ["203.0.113.0/24"],
      publishNotReadyAddresses: true,
      sessionAffinity: "ClientIP",
      sessionAffinityConfig: { clientIP: { timeoutSeconds: 60 } },
      trafficDistribution: "PreferClose",
    })
  },

  "create: external": ({ k8s, namespace }) => {
    k8s.Service.create("web", { namespace: namespace(), selector, port: http, external: true })
  },

  "create: external on a cluster with load balancers": ({ k8s, namespace, makeCluster }) => {
    k8s.Service.create("web", {
      namespace: namespace("app", balanced(makeCluster)),
      selector,
      port: http,
      external: true,
    })
  },

  "create: headless and ExternalName": ({ k8s, namespace }) => {
    const app = namespace()
    k8s.Service.create("peers", { namespace: app, selector, clusterIP: "None" })
    k8s.Service.create("alias", { namespace: app, type: "ExternalName", externalName: "db.example.com" })
  },

  "create: every argument may be an Input": ({ k8s, pulumi, namespace }) => {
    const app = namespace()
    k8s.Service.create("web", {
      namespace: Promise.resolve(app),
      name: pulumi.output("late"),
      selector: { app: pulumi.output("web") },
      port: pulumi.output({ name: "http", port: Promise.resolve(80) }),
      ports: pulumi.output([pulumi.output({ name: "admin", port: 9000 })]),
      external: pulumi.output(true),
      externalIPs: [pulumi.output("203.0.113.9")],
    })
    k8s.Service.create("inner", {
      namespace: app,
      selector,
      port: http,
      external: pulumi.output(false),
      type: pulumi.output(undefined),
    })
  },

  "create: options reach the Service": ({ k8s, pulumi, namespace }) => {
    const parent = new pulumi.ComponentResource("example:App", "shop")
    k8s.Service.create(
      "web",
      { namespace: namespace(), selector, port: http },
      { parent, protect: true, ignoreChanges: ["spec.ports"] },
    )
  },

  "createServiceSpec: nothing asked": ({ k8s, pulumi, cluster }) => {
    const spec = k8s.createServiceSpec({}, cluster)
    return { spec, isOutput: pulumi.Output.isInstance(spec) }
  },

  "createServiceSpec: its own arguments stay out": ({ k8s, cluster }) =>
    k8s.createServiceSpec(
      {
        name: "web",
        metadata: { labels: { a: "b" } },
        external: false,
        port: http,
        selector,
        internalTrafficPolicy: "Local",
      },
      cluster,
    ),

  "createServiceSpec: externalIPs": ({ k8s, net, makeCluster }) => {
    const cluster = makeCluster({
      externalIps: ["198.51.100.10/24", "2001:db8::10"].map(text => net.parseAddress(text)),
    })
    return {
      external: k8s.createServiceSpec({ external: true }, cluster),
      externalWithEmptyList: k8s.createServiceSpec({ external: true, externalIPs: [] }, cluster),
      externalWithList: k8s.createServiceSpec({ external: true, externalIPs: ["203.0.113.9"] }, cluster),
      externalWithType: k8s.createServiceSpec({ external: true, type: "ClusterIP" }, cluster),
      onlyList: k8s.createServiceSpec({ externalIPs: ["203.0.113.9"] }, cluster),
      onlyEmptyList: k8s.createServiceSpec({ externalIPs: [] }, cluster),
      onlyType: k8s.createServiceSpec({ type: "NodePort" }, cluster),
      clusterHasNone: k8s.createServiceSpec({ external: true }, makeCluster({ externalIps: [] })),
    }
  },

  "getServiceType: plain arguments give a plain string": ({ k8s, cluster, makeCluster }) =>
    [cluster, balanced(makeCluster), makeCluster({ quirks: { externalServiceType: "NodePort" } })].map(
      target =>
        [
          undefined,
          {},
          { external: false },
          { external: true },
          { external: true, type: "ClusterIP" },
          { type: "ExternalName" },
        ]
          .map(args => k8s.getServiceType(args, target))
          .join(" "),
    ),

  "getServiceType: an Output type": ({ k8s, pulumi, cluster }) =>
    k8s.getServiceType({ type: pulumi.output("LoadBalancer") }, cluster),

  mapContainerPortToServicePort: ({ k8s, pulumi }) =>
    [
      { containerPort: 80 },
      { name: "dns", containerPort: 53, protocol: "UDP", hostPort: 5353, hostIP: "10.0.0.1" },
      { name: pulumi.output("late"), containerPort: pulumi.output(8080) },
    ].map(k8s.mapContainerPortToServicePort),

  l4EndpointToServicePort: ({ k8s, net }) =>
    ["db:5432", "udp://10.0.0.1:53", "https://example.com/x"].map(text =>
      k8s.l4EndpointToServicePort(net.parseEndpoint(text)),
    ),

  mapServiceToLabelSelector: ({ k8s, kubernetes, namespace }) => {
    const raw = new kubernetes.core.v1.Service("raw", {
      metadata: { name: "raw", namespace: "app" },
      spec: { selector: { app: "raw" }, ports: [http] },
    })
    const ours = k8s.Service.create("web", { namespace: namespace(), selector, port: http })
    return [raw, ours].map(service => k8s.mapServiceToLabelSelector(service).matchLabels)
  },

  "endpoints: shape": ({ k8s, namespace }) =>
    k8s.Service.create("web", { namespace: namespace(), selector, port: http }).endpoints,

  "endpoints: hosts first, then ports": ({ k8s, namespace }) =>
    lines(
      k8s.Service.create("web", {
        namespace: namespace(),
        name: "front",
        selector,
        clusterIPs: ["10.96.0.80", "fd00:96::80"],
        ports: [http, { name: "quic", port: 443, protocol: "UDP" }],
      }),
    ),

  "endpoints: named and absent target ports": ({ k8s, kubernetes, namespace, respond }) => {
    const app = namespace()
    respond("kubernetes:core/v1:Service", ({ inputs }) => ({ ...inputs, status: {} }))
    return [{ port: 80, targetPort: "web" }, { port: 81 }].map(port => {
      const name = `port-${port.port}`
      const spec = {
        type: "ClusterIP",
        clusterIPs: ["10.96.0.80"],
        selector,
        ports: [{ ...port, protocol: "TCP" }],
      }
      const service = new kubernetes.core.v1.Service(name, { metadata: { name, namespace: "app" }, spec })
      return k8s.Service.wrap(name, { service, namespace: app }).endpoints.apply(list =>
        list.map(e => e.metadata["k8s.service"].targetPort),
      )
    })
  },

  "endpoints: NodePort order": ({ k8s, net, namespace, makeCluster }) => {
    const cluster = makeCluster({
      externalIps: ["198.51.100.10", "198.51.100.11"].map(text => net.parseAddress(text)),
      endpoints: net.parseEndpoints(["node.example.com", "198.51.100.10", "udp://192.168.0.2:9"]),
    })
    const ports = [
      { ...http, nodePort: 30080 },
      { name: "game", port: 7777, protocol: "UDP", nodePort: 30777 },
    ]
    return lines(
      k8s.Service.create("web", { namespace: namespace("app", cluster), selector, ports, external: true }),
    )
  },

  "endpoints: external ones inherit from the cluster's": ({ k8s, net, namespace, makeCluster }) => {
    const node = {
      ...net.addEndpointMetadata(net.parseEndpoint("198.51.100.10/24"), { "topology.zone": "a" }),
      network: { $meta: { type: "network.v1", identity: "wan" }, subnets: [] },
      implRef: { package: "@example/tunnel", data: { via: "bastion" } },
    }
    const app = namespace("app", makeCluster({ endpoints: [node] }))
    return k8s.Service.create("web", {
      namespace: app,
      selector,
      port: http,
      external: true,
    }).endpoints.apply(list => list.slice(2))
  },

  "endpoints: LoadBalancer hosts": ({ k8s, namespace, existing }) => {
    const ingress = [{ ip: "203.0.113.80", hostname: "ignored.example.com" }, { hostname: "lb.example.com" }]
    // The port equals the node port, so this says nothing about which of the two a load balancer gets.
    seed(
      existing,
      { type: "LoadBalancer", externalIPs: ["203.0.113.9"], ports: [{ port: 30443, nodePort: 30443 }] },
      { status: { loadBalancer: { ingress } } },
    )
    return lines(k8s.Service.get("legacy", { name: "legacy", namespace: namespace() }))
  },

  "endpoints: a pending LoadBalancer": ({ k8s, namespace, existing }) => {
    seed(existing, { type: "LoadBalancer", externalIPs: ["198.51.100.10"] }, { status: { loadBalancer: {} } })
    return lines(k8s.Service.get("legacy", { name: "legacy", namespace: namespace() }))
  },

  "endpoints: ClusterIP has no external ones": ({ k8s, namespace }) =>
    lines(
      k8s.Service.create("web", {
        namespace: namespace(),
        selector,
        port: http,
        externalIPs: ["203.0.113.9"],
      }),
    ),

  "endpoints: no selector is invented": ({ k8s, namespace, cluster }) =>
    k8s.Service.create("manual", { namespace: namespace(), port: http }).endpoints.apply(list =>
      list.map(e => [e.metadata["k8s.service"], k8s.isEndpointFromCluster(e, cluster)]),
    ),

  "endpoints: the best one, from inside and outside": ({ k8s, net, namespace, cluster, makeCluster }) =>
    k8s.Service.create("web", {
      namespace: namespace(),
      selector,
      port: http,
      external: true,
    }).endpoints.apply(list =>
      [cluster, makeCluster({ name: "other" }), undefined].map(from =>
        net.endpointToString(k8s.requireBestEndpoint(list, from)),
      ),
    ),

  "endpoints: a created namespace adds the port-forward implRef": {
    run: ({ k8s, cluster }) => {
      const app = k8s.Namespace.create("app", { cluster })
      const service = k8s.Service.create("web", { namespace: app, selector, port: http, external: true })
      return { endpoints: service.endpoints, entity: service.entity, scoped: app.portForwardCluster }
    },
    check: ({ assert, returned, raw }) => {
      const implRef = { package: "@highstate/k8s", data: { cluster: returned.scoped } }
      assert.deepEqual(
        returned.endpoints.map(e => e.implRef),
        [implRef, implRef, implRef],
      )
      assert.deepEqual(returned.entity.endpoints, returned.endpoints)
      assert.doesNotMatch(JSON.stringify(returned), /cluster-admin-token|\$kubeconfig/)
      assert.ok(
        "$secret" in raw.returned.endpoints && "$secret" in raw.returned.entity,
        "both hold a token, so both are secret",
      )
    },
  },

  "endpoints: not secret without an implRef": {
    run: ({ k8s, namespace }) => {
      const { endpoints, entity } = k8s.Service.create("web", {
        namespace: namespace(),
        selector,
        port: http,
      })
      return { endpoints, entity }
    },
    check: ({ assert, raw }) => assert.doesNotMatch(JSON.stringify(raw.returned), /\$secret|implRef/),
  },

  "entity: shape": ({ k8s, namespace, existing }) => {
    const metadata = {
      name: "legacy",
      namespace: "app",
      labels: { tier: "front" },
      annotations: { note: "x" },
    }
    seed(existing, {}, { metadata })
    return k8s.Service.get("handle", { name: "legacy", namespace: namespace() }).entity
  },

  "get: reads by namespace and name": ({ k8s, pulumi, namespace, existing }) => {
    seed(existing)
    const service = k8s.Service.get("handle", { name: pulumi.output("legacy"), namespace: namespace() })
    return { spec: service.spec, endpoints: lines(service) }
  },

  "get: a missing Service fails": {
    run: ({ k8s, namespace }) => k8s.Service.get("handle", { name: "absent", namespace: namespace() }).spec,
    throws: /absent/,
  },

  "wrap: registers only the component": ({ k8s, kubernetes, pulumi, namespace }) => {
    const raw = new kubernetes.core.v1.Service("raw", {
      metadata: { name: "raw", namespace: "app" },
      spec: { selector, ports: [http] },
    })
    const service = k8s.Service.wrap("wrapped", { service: pulumi.output(raw), namespace: namespace() })
    return { title: service.entity.$meta.title, status: service.status, endpoints: lines(service) }
  },

  "patch: with a type and ports": ({ k8s, namespace, existing }) => {
    seed(existing)
    const args = {
      namespace: namespace(),
      name: "legacy",
      external: true,
      port: { ...http, nodePort: 30080 },
    }
    return lines(k8s.Service.patch("expose", args, { retainOnDelete: true }))
  },

  "patch: external false asks for ClusterIP": ({ k8s, namespace, existing }) => {
    seed(existing, { type: "NodePort" })
    k8s.Service.patch("legacy", { namespace: namespace(), external: false, port: http })
  },

  "for: one instance per entity": async ({ k8s, pulumi, cluster, existing }) => {
    existing({ apiVersion: "v1", kind: "Namespace", metadata: { name: "app" } })
    const entity = entityOf(cluster, seed(existing))
    const service = k8s.Service.for(entity, cluster)
    const again = [
      k8s.Service.for({ ...entity }, cluster),
      await k8s.Service.forAsync(pulumi.output(entity), pulumi.output(cluster)),
    ]
    return { same: again.map(other => other === service), endpoints: lines(service) }
  },

  "for: another cluster is refused": {
    run: ({ k8s, cluster, makeCluster, existing }) =>
      k8s.Service.for(entityOf(cluster, seed(existing)), makeCluster({ name: "other" })).spec,
    throws: /cluster/i,
  },

  "createOrGet: creates without existing": ({ k8s, namespace }) =>
    k8s.Service.createOrGet("web", {
      namespace: namespace(),
      existing: undefined,
      selector,
      port: http,
    }).then(service => service.metadata.name),

  "createOrGet: reads existing and ignores the rest": async ({ k8s, cluster, namespace, existing }) => {
    namespace()
    const entity = entityOf(cluster, seed(existing))
    const service = await k8s.Service.createOrGet("web", {
      namespace: namespace("elsewhere"),
      existing: entity,
      port: { port: 1 },
    })
    return { same: service === k8s.Service.for(entity, cluster), endpoints: lines(service) }
  },

  "createOrPatch: creates without existing": ({ k8s, namespace }) =>
    k8s.Service.createOrPatch(
      "web",
      { namespace: namespace(), existing: undefined, selector, port: http },
      { protect: true },
    ),

  "createOrPatch: patches existing where it is": {
    run: ({ k8s, pulumi, cluster, namespace, existing }) => {
      existing({ apiVersion: "v1", kind: "Namespace", metadata: { name: "app" } })
      const entity = pulumi.output(entityOf(cluster, seed(existing)))
      const args = {
        namespace: namespace("elsewhere"),
        name: "ignored",
        existing: entity,
        type: "ClusterIP",
        port: { ...http, port: 81 },
      }
      return { service: k8s.Service.createOrPatch("web", args), clusterId: cluster.id }
    },
    check: ({ assert, resources, returned }) => {
      assert.deepEqual(returned.service, { $resource: "highstate:k8s:ServicePatch::web" })
      assert.ok(resources[`highstate:k8s:ExternalNamespace::main.app.${returned.clusterId}`])
      const { metadata, spec } =
        resources["highstate:k8s:ServicePatch$kubernetes:core/v1:ServicePatch::web"].inputs
      assert.deepEqual(metadata, { name: "legacy", namespace: "app" })
      assert.deepEqual([spec.type, spec.ports], ["ClusterIP", [{ ...http, port: 81 }]])
    },
  },
}
