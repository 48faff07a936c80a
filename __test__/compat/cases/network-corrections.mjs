// Where we differ from the original on purpose.
const selector = { app: "web" }
const http = { name: "http", port: 80, targetPort: 8080 }
const network = { $meta: { type: "network.v1", identity: "lan" }, subnets: [] }

/** The result of `fn`, or `{ refused: message }`. */
const attempt = fn => {
  try {
    return fn()
  } catch (error) {
    return { refused: error.message }
  }
}

const accepted = (texts, parse) => texts.filter(text => attempt(() => parse(text)).refused === undefined)
const identities = endpoints => endpoints.map(endpoint => endpoint.$meta.identity)
const external = endpoints =>
  identities(endpoints.filter(endpoint => !endpoint.metadata["k8s.service"].isInternal))
const seed = (existing, spec, rest) =>
  existing({ apiVersion: "v1", kind: "Service", metadata: { name: "web", namespace: "app" }, spec, ...rest })

export default {
  "parse: default port of the scheme": {
    why: "every scheme defaults to port 443, so http://host and dns://host name the wrong port",
    run: ({ net }) =>
      ["http://example.com", "dns://10.0.0.10", "https://example.com"].map(text => net.parseEndpoint(text)),
    check: ({ assert, returned }) =>
      assert.deepEqual(identities(returned), [
        "tcp:http://example.com:80",
        "udp:dns://10.0.0.10:53",
        "tcp:https://example.com:443",
      ]),
  },

  "parse: schemes with digits, signs and capitals": {
    why: "the whole URL becomes the host name of a level 3 endpoint",
    run: ({ net }) =>
      [
        "s3://files.example.com:9000/b",
        "git+ssh://example.com:2222/r.git",
        "HTTPS://example.com",
        "UDP://example.com:53",
        " https://example.com:8443",
      ].map(text => net.parseEndpoint(text)),
    check: ({ assert, returned }) =>
      assert.deepEqual(identities(returned), [
        "tcp:s3://files.example.com:9000/b",
        "tcp:git+ssh://example.com:2222/r.git",
        "tcp:https://example.com:443",
        "udp://example.com:53",
        "tcp:https://example.com:8443",
      ]),
  },

  "parse: a name that starts like an address": {
    why: "four labels that each begin with a digit are read as an IPv4 address, which names another machine",
    run: ({ net }) => ["1a.2b.3c.4d", "1.2.3.4x"].map(text => attempt(() => net.parseEndpoint(text))),
    check: ({ assert, returned: [name, typo] }) => {
      assert.deepEqual([name.type, name.hostname], ["hostname", "1a.2b.3c.4d"])
      assert.ok(typo.refused !== undefined || typo.hostname === "1.2.3.4x")
    },
  },

  "parse: malformed addresses": {
    why: "stray characters and a second :: are skipped, so a typo yields a different address or a far wider range",
    run: ({ net }) => {
      const texts = [
        "10.0.0.1",
        "10.0.0.1x",
        "10.0.0.0/2x4",
        "10.0.0.0/8.5",
        "1::2::3",
        ":::",
        "fd00::beefy",
        "1:2:3:4:5:6:7:8:",
      ]
      return [accepted(texts, net.parseAddress), accepted(texts, net.parseSubnet)]
    },
    check: ({ assert, returned }) => assert.deepEqual(returned, [["10.0.0.1"], ["10.0.0.1"]]),
  },

  "parse: malformed hosts": {
    why: "anything that fails as an address or a port becomes a host name, which a policy then treats as an FQDN",
    run: ({ net }) =>
      accepted(
        [
          "db:80",
          "999.1.1.1",
          "10.0.1",
          "10.0.0.0/33",
          "db:abc",
          "db:",
          "db:123456",
          "db:80/path",
          "two words",
          "fd00::zz",
        ],
        text => net.parseEndpoint(text),
      ),
    check: ({ assert, returned }) => assert.deepEqual(returned, ["db:80"]),
  },

  "parse: credentials in a URL": {
    why: "the password becomes part of the host name, the identity and the title, and the port is lost",
    run: ({ net }) => attempt(() => net.parseEndpoint("postgresql://app:hunter2@db.example.com:6432/app")),
    check: ({ assert, returned }) => {
      assert.doesNotMatch(JSON.stringify(returned), /hunter2/)
      if (returned.refused === undefined)
        assert.deepEqual([returned.hostname, returned.port], ["db.example.com", 6432])
    },
  },

  "parse: a query with no path": {
    why: "the port and the query become part of the host name",
    run: ({ net }) => net.parseEndpoint("https://example.com:8443?page=2"),
    check: ({ assert, returned }) =>
      assert.deepEqual([returned.hostname, returned.port, returned.path], ["example.com", 8443, "?page=2"]),
  },

  "parse: a plain object keeps network and implRef": {
    why: "both members are dropped when the object has no $meta",
    run: ({ net }) =>
      net.parseEndpoint({
        level: 4,
        type: "hostname",
        hostname: "db",
        port: 80,
        network,
        implRef: { package: "@example/tunnel", data: { a: 1 } },
      }),
    check: ({ assert, returned }) =>
      assert.deepEqual(
        [returned.network, returned.implRef],
        [network, { package: "@example/tunnel", data: { a: 1 } }],
      ),
  },

  "scope: loopback, link-local and shared addresses": {
    why: "they are marked global, which means reachable from the internet, and so are preferred to an address that is",
    run: ({ k8s, net }) => {
      const texts = ["::1", "169.254.10.1", "fe80::1", "100.64.0.1", "100.127.255.255", "::ffff:100.64.0.1"]
      return {
        global: texts.filter(
          text =>
            !net.isPrivateAddress(net.parseAddress(text)) ||
            net.parseEndpoint(text).metadata["iana.scope"] !== "private",
        ),
        best: net.endpointToString(k8s.getBestEndpoint(net.parseEndpoints([...texts, "203.0.113.5"]))),
      }
    },
    check: ({ assert, returned }) => assert.deepEqual(returned, { global: [], best: "203.0.113.5" }),
  },

  "merge: TCP and UDP on one port": {
    why: "the protocol is not part of the key, so mergeEndpoints loses TCP and parseEndpoints loses UDP",
    run: ({ net }) => {
      const texts = ["10.0.0.10:53", "udp://10.0.0.10:53", "tcp://10.0.0.10:53"]
      return [net.mergeEndpoints(texts.map(text => net.parseEndpoint(text))), net.parseEndpoints(texts)].map(
        identities,
      )
    },
    check: ({ assert, returned }) => {
      for (const list of returned) assert.deepEqual(list, ["tcp://10.0.0.10:53", "udp://10.0.0.10:53"])
    },
  },

  "convert: level 7 down to level 4": {
    why: "l3EndpointToL4 crashes on a level 7 endpoint, which its type admits",
    run: ({ net }) => net.l3EndpointToL4("https://example.com/x", 8080),
    check: ({ assert, returned }) =>
      assert.deepEqual(
        [returned.level, returned.$meta.identity, returned.appProtocol, returned.path],
        [4, "tcp://example.com:8080", undefined, undefined],
      ),
  },

  "convert: a path with a leading slash": {
    why: "the slash is kept although a path must not start with one, and the URL gets two",
    run: ({ net }) => net.l4EndpointToL7("example.com:80", "http", "/health"),
    check: ({ assert, returned }) =>
      assert.deepEqual([returned.path, returned.$meta.title], ["health", "http://example.com:80/health"]),
  },

  "convert: rebasing level 3 on a base with a port": {
    why: "rebaseEndpoint crashes",
    run: ({ net }) => net.rebaseEndpoint(net.parseEndpoint("db"), net.parseEndpoint("10.0.0.1:80")),
    check: ({ assert, returned }) =>
      assert.deepEqual([returned.level, returned.$meta.identity, returned.port], [3, "10.0.0.1", undefined]),
  },

  "cluster: without its optional lists": {
    why: "endpoints and externalIps are optional in a cluster entity, but leaving them out crashes",
    run: ({ k8s, net, makeCluster, namespace }) => {
      const cluster = makeCluster({ endpoints: undefined, externalIps: undefined })
      return {
        best: net.endpointToString(
          k8s.getBestEndpoint(net.parseEndpoints(["10.0.0.1", "203.0.113.5"]), cluster),
        ),
        endpoints: k8s.Service.create("web", {
          namespace: namespace("app", cluster),
          selector,
          port: http,
          external: true,
        }).endpoints,
      }
    },
    check: ({ assert, returned }) =>
      assert.deepEqual([returned.best, returned.endpoints.length], ["203.0.113.5", 2]),
  },

  "service: the target port of each port": {
    why: "every endpoint carries the first port's targetPort, so a policy opens a port that was not asked for and not the one that was",
    run: ({ k8s, namespace }) =>
      k8s.Service.create("web", {
        namespace: namespace(),
        selector,
        external: true,
        ports: [http, { name: "admin", port: 81, targetPort: "admin" }, { name: "metrics", port: 9090 }],
      }).endpoints,
    check: ({ assert, returned }) =>
      assert.deepEqual(
        returned.map(e => e.metadata["k8s.service"].targetPort),
        [8080, "admin", 9090, 8080, "admin", 9090, 8080, "admin", 9090],
      ),
  },

  "service: NodePort without externalIPs": {
    why: "endpoints and entity crash, because the API server omits an empty externalIPs",
    run: ({ k8s, namespace }) =>
      k8s.Service.create("web", {
        namespace: namespace(),
        selector,
        type: "NodePort",
        port: { ...http, nodePort: 30080 },
      }).entity,
    check: ({ assert, returned }) =>
      assert.deepEqual(external(returned.endpoints), ["tcp://198.51.100.10:30080"]),
  },

  "service: a load balancer listens on port": {
    why: "the load balancer's address is paired with the node port, on which it does not listen",
    run: ({ k8s, namespace }) =>
      k8s.Service.create("web", {
        namespace: namespace(),
        selector,
        external: true,
        type: "LoadBalancer",
        port: { ...http, nodePort: 30080 },
      }).endpoints,
    check: ({ assert, returned }) =>
      assert.deepEqual(external(returned), ["tcp://198.51.100.10:30080", "tcp://203.0.113.80:80"]),
  },

  "service: a load balancer without node ports": {
    why: "endpoints crashes when allocateLoadBalancerNodePorts is false",
    run: ({ k8s, namespace, existing }) => {
      const spec = {
        type: "LoadBalancer",
        allocateLoadBalancerNodePorts: false,
        externalIPs: ["203.0.113.9"],
        selector,
        ports: [http],
      }
      delete seed(existing, spec).spec.ports[0].nodePort
      return k8s.Service.get("web", { name: "web", namespace: namespace() }).endpoints
    },
    check: ({ assert, returned }) =>
      assert.deepEqual(
        external(returned).filter(identity => identity !== "tcp://203.0.113.9:80"),
        ["tcp://203.0.113.80:80"],
      ),
  },

  "service: TCP and UDP on one port": {
    why: "the TCP endpoints are lost",
    run: ({ k8s, namespace }) => {
      const ports = [
        { name: "tcp", port: 53 },
        { name: "udp", port: 53, protocol: "UDP" },
      ]
      return k8s.Service.create("dns", { namespace: namespace(), selector, clusterIP: "10.96.0.10", ports })
        .endpoints
    },
    check: ({ assert, returned }) =>
      assert.deepEqual(identities(returned), [
        "tcp://10.96.0.10:53",
        "udp://10.96.0.10:53",
        "tcp://dns.app.svc.cluster.local:53",
        "udp://dns.app.svc.cluster.local:53",
      ]),
  },

  "service: headless": {
    why: 'the first endpoint, which is the one selected inside the cluster, has the host name "None"',
    run: ({ k8s, namespace }) =>
      k8s.Service.create("db", { namespace: namespace(), selector, clusterIP: "None", port: { port: 5432 } })
        .endpoints,
    check: ({ assert, returned }) =>
      assert.deepEqual(identities(returned), ["tcp://db.app.svc.cluster.local:5432"]),
  },

  "service: no ports": {
    why: "endpoints and entity crash, because the API server omits an empty ports",
    run: ({ k8s, namespace, existing }) => {
      seed(existing, { clusterIP: "None", selector })
      return k8s.Service.get("web", { name: "web", namespace: namespace() }).entity
    },
    check: ({ assert, returned }) => assert.deepEqual(returned.endpoints, []),
  },

  "service: ExternalName": {
    why: "endpoints and entity crash, because such a Service has no clusterIPs",
    run: ({ k8s, namespace }) =>
      k8s.Service.create("db", {
        namespace: namespace(),
        type: "ExternalName",
        externalName: "db.example.com",
        port: { port: 5432 },
      }).entity,
    check: ({ assert, returned }) => {
      for (const identity of identities(returned.endpoints))
        assert.match(identity, /^tcp:\/\/db\.(example\.com|app\.svc\.cluster\.local):5432$/)
    },
  },

  "service: an SCTP port": {
    why: "one SCTP port makes endpoints and entity fail for all ports",
    run: ({ k8s, namespace }) =>
      k8s.Service.create("web", {
        namespace: namespace(),
        selector,
        clusterIP: "10.96.0.80",
        ports: [http, { name: "s1", port: 36412, protocol: "SCTP" }],
      }).entity,
    check: ({ assert, returned, manifests }) => {
      assert.equal(manifests("Service")[0].spec.ports[1].protocol, "SCTP")
      assert.deepEqual(identities(returned.endpoints), [
        "tcp://10.96.0.80:80",
        "tcp://web.app.svc.cluster.local:80",
      ])
    },
  },

  "service: several ports without names": {
    why: "the API server rejects a Service with more than one port unless each has a name",
    run: ({ k8s, namespace }) => {
      k8s.Service.create("dns", {
        namespace: namespace(),
        selector,
        port: { port: 53 },
        ports: [{ port: 53, protocol: "UDP" }, http],
      })
    },
    check: ({ assert, manifests }) => {
      const names = manifests("Service")[0].spec.ports.map(port => port.name ?? "")
      for (const name of names) assert.match(name, /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/)
      assert.deepEqual([new Set(names).size, names[2]], [3, "http"])
    },
  },

  "service: a patch leaves the type alone": {
    why: "every patch sends type ClusterIP, which conflicts with a NodePort or LoadBalancer Service or takes it offline",
    run: ({ k8s, namespace, existing }) => {
      seed(existing, { type: "LoadBalancer", selector, ports: [http] })
      const { spec } = k8s.Service.patch("web", {
        namespace: namespace(),
        metadata: { labels: { tier: "front" } },
      })
      return spec
    },
    check: ({ assert, returned, manifests }) => {
      const [{ spec = {}, metadata }] = manifests("Service")
      assert.deepEqual([spec.type, spec.ports, metadata.labels], [undefined, undefined, { tier: "front" }])
      assert.deepEqual([returned.type, returned.ports.length], ["LoadBalancer", 1])
    },
  },

  "service: createOrPatch keeps the options": {
    why: "the options are dropped when existing is given",
    run: ({ k8s, namespace, existing }) => {
      seed(existing, { selector, ports: [http] })
      const app = namespace()
      const { entity } = k8s.Service.get("found", { name: "web", namespace: app })
      k8s.Service.createOrPatch(
        "web",
        { namespace: app, existing: entity, port: http },
        { retainOnDelete: true },
      )
    },
    check: ({ assert, resources }) =>
      assert.deepEqual(resources["highstate:k8s:ServicePatch$kubernetes:core/v1:ServicePatch::web"].options, {
        retainOnDelete: true,
      }),
  },

  "service: getServiceType with Inputs": {
    why: "an unresolved external counts as true, so an Output of false exposes the Service",
    run: ({ k8s, pulumi, cluster }) =>
      [
        { external: pulumi.output(false) },
        { external: Promise.resolve(true) },
        { type: pulumi.output(undefined), external: true },
      ].map(args => k8s.getServiceType(args, cluster)),
    check: ({ assert, returned }) => assert.deepEqual(returned, ["ClusterIP", "NodePort", "NodePort"]),
  },

  "older names: service metadata helpers": {
    why: "0.9.16 exported these four, and later versions do not",
    run: ({ k8s, net, cluster }) => {
      const record = {
        clusterId: cluster.id,
        clusterName: cluster.name,
        name: "web",
        namespace: "app",
        selector,
        targetPort: 8080,
      }
      const plain = net.parseEndpoint("10.96.0.80:80")
      const marked = k8s.withServiceMetadata(plain, record)
      const probe = endpoint => [
        k8s.hasServiceMetadata(endpoint),
        k8s.isFromCluster(endpoint, cluster),
        k8s.getServiceMetadata(endpoint)?.name ?? "none",
      ]
      return [probe(plain), probe(marked)]
    },
    check: ({ assert, returned }) =>
      assert.deepEqual(returned, [
        [false, false, "none"],
        [true, true, "web"],
      ]),
  },
}
