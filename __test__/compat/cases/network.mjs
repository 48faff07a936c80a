// Addresses, subnets, endpoints and endpoint selection.
const each = (inputs, fn) => Object.fromEntries(inputs.map(input => [input, fn(input)]))

/** An endpoint without the nested entities, which the "shape" cases show in full. */
const outline = ({ address, subnet, $meta, ...rest }) => ({
  ...rest,
  entity: `${$meta.type} ${$meta.identity} ${$meta.title}`,
  address: address?.$meta.identity,
  subnet: subnet?.$meta.identity,
})

const refused = fn => {
  try {
    fn()
    return false
  } catch {
    return true
  }
}

const network = (identity, meta) => ({ $meta: { type: "network.v1", identity, ...meta }, subnets: [] })
const implRef = tag => ({ package: "@example/tunnel", data: { tag } })

const ofService = (net, text, cluster, overrides) =>
  net.addEndpointMetadata(net.parseEndpoint(text), {
    "k8s.service": {
      clusterId: cluster.id,
      clusterName: cluster.name,
      name: "db",
      namespace: "data",
      isInternal: true,
      selector: { app: "db" },
      targetPort: 5432,
      ...overrides,
    },
  })

/** The position of the chosen endpoint: -1 if the result is a copy. */
const choice = (k8s, endpoints, cluster) => endpoints.indexOf(k8s.getBestEndpoint(endpoints, cluster))

export default {
  "address: shape": ({ net }) => each(["192.168.7.9", "10.1.2.3/20", "2001:db8::5/48"], net.parseAddress),

  "address: canonical text": ({ net }) =>
    each(
      [
        " 10.0.0.1 ",
        "010.001.000.009",
        "0.0.0.0/0",
        "255.255.255.255/31",
        "2001:0DB8:0000:0000:0000:0000:0000:00A1",
        "2001:db8:0:1:1:1:1:1",
        "2001:db8:0:0:1:0:0:1",
        "2001:0:0:1:0:0:0:1",
        "1:2:3:4:5:6:7::",
        "fd00::/8",
        "::",
        "::2/127",
        "::ffff:192.0.2.1",
        "64:ff9b::192.0.2.33/96",
      ],
      text => {
        const address = net.parseAddress(text)
        return [address.type, address.value, net.addressToCidr(address), net.subnetToString(address.subnet)]
      },
    ),

  "address: malformed text is refused": ({ net }) =>
    each(
      [
        "1.2.3.4",
        "",
        "1.2.3",
        "1.2.3.4.5",
        "1..3.4",
        "1.2.3.256",
        "1.2.3.4/",
        "/8",
        "1.2.3.4/8/8",
        "1.2.3.4/-1",
        "::1/129",
        "1:2:3",
        "::10000",
        "1:2:3:4:5:6:7:8:9",
      ],
      text => refused(() => net.parseAddress(text)),
    ),

  "address: a host name is refused": {
    run: ({ net }) => net.parseAddress("db.example.com"),
    throws: /db\.example\.com/,
  },
  "address: a long prefix is refused": {
    run: ({ net }) => net.parseAddress("10.0.0.1/33"),
    throws: /33|prefix/i,
  },

  "subnet: shape": ({ net }) => each(["10.1.2.3/20", "192.0.2.1", "2001:DB8:1:2::9/33"], net.parseSubnet),

  "subnet: canonical text": ({ net }) => ({
    ...each([" 172.31.9.9/12 ", "9.9.9.9/0", "fd00::1", "ffff::/0", "::ffff:10.1.2.3/104"], text =>
      net.subnetToString(net.parseSubnet(text)),
    ),
    ofAddress: net.parseSubnet(net.parseAddress("10.1.2.3/8")),
  }),

  "subnet: a long prefix is refused": {
    run: ({ net }) => net.parseSubnet("fd00::/129"),
    throws: /129|prefix/i,
  },
  "subnet: blank text is refused": { run: ({ net }) => net.parseSubnet("  "), throws: /empty|blank/i },

  "subnet: membership": ({ net }) =>
    each(
      [
        "10.0.0.0 10.0.0.0/24",
        "10.0.0.255 10.0.0.0/24",
        "10.0.1.0 10.0.0.0/24",
        "10.0.0.7/8 10.0.0.0/29",
        "10.0.0.7 10.0.0.7/32",
        "203.0.113.1 0.0.0.0/0",
        "fd00::1 0.0.0.0/0",
        "10.0.0.1 ::/0",
        "::ffff:10.0.0.1 10.0.0.0/8",
        "2001:db8:7fff::1 2001:db8::/33",
        "2001:db8:8000::1 2001:db8::/33",
      ],
      pair =>
        net.doesAddressBelongToSubnet(
          net.parseAddress(pair.split(" ")[0]),
          net.parseSubnet(pair.split(" ")[1]),
        ),
    ),

  "scope: range boundaries": ({ net }) =>
    each(
      [
        ...[
          "9.255.255.255",
          "10.0.0.0",
          "10.255.255.255",
          "11.0.0.0",
          "127.0.0.1",
          "172.15.255.255",
          "172.16.0.0",
          "172.31.255.255",
        ],
        ...[
          "172.32.0.0",
          "192.168.0.1",
          "192.169.0.1",
          "100.63.255.255",
          "100.128.0.0",
          "0.0.0.0/0",
          "192.0.2.1",
          "198.51.100.1",
          "203.0.113.1",
        ],
        ...["fbff::1", "fc00::", "fdff::1", "fe00::1", "::/0", "2001:db8::1"],
        ...[
          "::ffff:10.0.0.1",
          "::ffff:127.0.0.1",
          "::ffff:172.20.0.1",
          "::ffff:192.168.0.1",
          "::ffff:8.8.8.8",
        ],
      ],
      text => [net.isPrivateAddress(net.parseAddress(text)), net.parseEndpoint(text).metadata["iana.scope"]],
    ),

  "mergeAddresses: the last of each, in the place of the first": ({ net }) => {
    const addresses = ["10.0.0.1", "10.0.0.2", "10.0.0.1/24", "10.0.0.1/32", "fd00::1", "FD00:0::1"].map(
      text => net.parseAddress(text),
    )
    return {
      positions: net.mergeAddresses(addresses).map(address => addresses.indexOf(address)),
      none: net.mergeAddresses([]),
    }
  },

  "endpoint: shape with a host name": ({ net }) =>
    each(["example.com", "example.com:8080", "https://example.com/v1/items?all=1"], text =>
      net.parseEndpoint(text),
    ),

  "endpoint: shape with an address": ({ net }) =>
    each(["10.1.2.3/24", "udp://203.0.113.5:51820", "https://[2001:db8::1]:8443/x"], text =>
      net.parseEndpoint(text),
    ),

  "endpoint: level 3 text": ({ net }) =>
    each(
      [
        " localhost ",
        "Example.COM.",
        "*.example.com",
        "_sip._tcp.example.com",
        "10.0.0.1.nip.io",
        "3com.com",
        "2001:DB8::1",
        "[fd00::1]",
        "2001:db8::1:80",
        "fd00::1/64",
      ],
      text => outline(net.parseEndpoint(text)),
    ),

  "endpoint: level 4 text": ({ net }) =>
    each(
      [
        "db:1",
        "db:65535",
        "10.0.0.1:0080",
        "10.1.2.3/16:443",
        "[2001:db8::1]:53",
        "[fd00::1/64]:22",
        "[example.com]:80",
        "tcp://db:5432",
        "udp://[fd00::53]:53",
      ],
      text => outline(net.parseEndpoint(text)),
    ),

  "endpoint: level 7 text": ({ net }) =>
    each(
      [
        "https://example.com",
        "https://example.com/",
        "http://example.com:8080/a/b/?q=1#top",
        "wss://example.com/socket",
        "custom://10.0.0.1",
        "postgresql://db:6432/app?sslmode=require",
        "dns://10.0.0.10:53",
        "dhcp://[fd00::1]:547",
        "https://example.com:8443/go?to=https://other.example/@me",
      ],
      text => outline(net.parseEndpoint(text)),
    ),

  "endpoint: malformed text is refused": ({ net }) =>
    each(
      [
        "db:80",
        "",
        "   ",
        ":80",
        "https://",
        "https://:80",
        "[fd00::1",
        "[fd00::1]80",
        "[fd00::1]:",
        "[fd00::1]:http",
        "[]:80",
        "db:0",
        "db:65536",
      ],
      text => refused(() => net.parseEndpoint(text)),
    ),

  "endpoint: udp without a port is refused": {
    run: ({ net }) => net.parseEndpoint("udp://10.0.0.1"),
    throws: /port/i,
  },
  "endpoint: a port out of range is refused": {
    run: ({ net }) => net.parseEndpoint("db:70000"),
    throws: /port|70000/i,
  },
  "endpoint: too low a level is refused": {
    run: ({ net }) => net.parseEndpoint("db.example.com", 4),
    throws: /db\.example\.com/,
  },
  "endpoint: an unknown object is refused": {
    run: ({ net }) => net.parseEndpoint({ host: "db" }),
    throws: /endpoint/i,
  },

  "endpoint: minimum level": ({ net }) =>
    each(["db", "db:80", "https://db"], text => ({
      text: [3, 4, 7].map(level => refused(() => net.parseEndpoint(text, level))),
      entity: [3, 4, 7].map(level => refused(() => net.parseEndpoint(net.parseEndpoint(text), level))),
    })),

  "parsers: usable as map callbacks": ({ net }) =>
    ["a", "b:1", "10.0.0.1"].map(net.parseEndpoint).map(net.endpointToString),

  "parsers: an entity comes back as the same object": ({ net }) => {
    const address = net.parseAddress("10.0.0.1/8")
    const endpoint = {
      ...net.parseEndpoint("db:80"),
      network: network("lan"),
      implRef: implRef("a"),
      note: "kept",
    }
    return [
      net.parseAddress(address) === address,
      net.parseSubnet(address.subnet) === address.subnet,
      net.parseEndpoint(endpoint) === endpoint,
      net.parseEndpoints([endpoint])[0] === endpoint,
    ]
  },

  "endpoint: from an address entity": ({ net }) =>
    outline(net.parseEndpoint(net.parseAddress("192.168.1.9/24"))),

  "endpoint: from a plain object": ({ net }) =>
    [
      { level: 3, type: "hostname", hostname: " db ", port: 80, note: "dropped" },
      { level: 4, type: "hostname", hostname: "db", port: 5432, metadata: { "team.tier": "gold" } },
      { level: 4, type: "ipv6", address: { value: "FD00:0::1" }, port: 53, protocol: "udp" },
      {
        level: 3,
        type: "ipv4",
        address: { value: "10.1.2.3", subnet: { prefixLength: 16 } },
        metadata: { "iana.scope": "global" },
      },
      {
        level: 7,
        type: "ipv4",
        address: { value: "203.0.113.5" },
        port: 443,
        appProtocol: "https",
        path: "v2",
      },
    ].map(object => outline(net.parseEndpoint(object))),

  "endpoint: an incomplete plain object is refused": ({ net }) =>
    [
      { level: 3, type: "hostname", hostname: "complete" },
      { type: "hostname", hostname: "db" },
      { level: 5, type: "hostname", hostname: "db" },
      { level: 3, type: "hostname", hostname: " " },
      { level: 3, type: "ipv4" },
      { level: 4, type: "hostname", hostname: "db" },
      { level: 4, type: "hostname", hostname: "db", port: 80, protocol: "TCP" },
      { level: 7, type: "hostname", hostname: "db", port: 80 },
      { level: 3, type: "hostname", hostname: "db", metadata: { nodot: 1 } },
      null,
    ].map(object => refused(() => net.parseEndpoint(object))),

  "parseEndpoints: skips blanks and keeps the first of duplicates": ({ net }) => {
    const tagged = tier => net.addEndpointMetadata(net.parseEndpoint("db:80"), { "team.tier": tier })
    const list = [
      "db",
      null,
      tagged("gold"),
      undefined,
      tagged("silver"),
      "tcp://db:80",
      "http://db:80",
      "10.0.0.1/8",
      net.parseAddress("10.0.0.1"),
    ]
    return {
      list: net.parseEndpoints(list).map(outline),
      ofNull: net.parseEndpoints(null),
      ofUndefined: net.parseEndpoints(undefined),
    }
  },

  "parseEndpoints: too low a level is refused": {
    run: ({ net }) => net.parseEndpoints(["a:1", "portless"], 4),
    throws: /portless/,
  },

  "strings: every form at every level": ({ net }) =>
    each(
      [
        "example.com",
        "10.0.0.1/8",
        "fd00::1",
        "udp://example.com:53",
        "[fd00::1]:80",
        "dns://10.0.0.1:53",
        "https://[fd00::1]/a?b=c",
      ],
      text => {
        const endpoint = net.parseEndpoint(text)
        return {
          any: net.endpointToString(endpoint),
          l3: net.l3EndpointToString(endpoint),
          l4:
            endpoint.level >= 4
              ? [net.l4EndpointToString(endpoint), net.l4EndpointToFullString(endpoint)]
              : undefined,
          l7: endpoint.level === 7 ? net.l7EndpointToString(endpoint) : undefined,
        }
      },
    ),

  "l3EndpointToCidr: always a single host": ({ net }) =>
    each(["10.1.2.3/8", "[fd00::1/64]:80", "https://203.0.113.5/x"], text =>
      net.l3EndpointToCidr(net.parseEndpoint(text)),
    ),

  "l3EndpointToCidr: a host name is refused": {
    run: ({ net }) => net.l3EndpointToCidr(net.parseEndpoint("example.com")),
    throws: /host ?name|example\.com/i,
  },

  "parseL4Protocol: any case": ({ net }) => each(["tcp", "TCP", " Udp "], net.parseL4Protocol),
  "parseL4Protocol: others are refused": { run: ({ net }) => net.parseL4Protocol("SCTP"), throws: /sctp/i },

  "l3EndpointToL4: from text, an address and level 4": ({ net }) =>
    [
      net.l3EndpointToL4("example.com", 80),
      net.l3EndpointToL4(net.parseAddress("fd00::1/64"), 53, "udp"),
      net.l3EndpointToL4("udp://10.0.0.1:53", 8080),
    ].map(outline),

  "l3EndpointToL4: port 0 is refused": { run: ({ net }) => net.l3EndpointToL4("db", 0), throws: /port/i },

  "l4EndpointToL7: from level 4 and level 7": ({ net }) =>
    [
      net.l4EndpointToL7("db:80", "http"),
      net.l4EndpointToL7("udp://[fd00::1]:443", "https", "a/b?c=d"),
      net.l4EndpointToL7("db:53", "dns"),
      net.l4EndpointToL7("https://db/old", "wss"),
    ].map(outline),

  "l4EndpointToL7: level 3 is refused": {
    run: ({ net }) => net.l4EndpointToL7("portless", "http"),
    throws: /portless/,
  },

  "conversions: keep metadata, network and implRef, and nothing else": ({ net }) => {
    const parsed = net.addEndpointMetadata(net.parseEndpoint("db"), { "team.tier": "gold" })
    const source = {
      ...parsed,
      $meta: { ...parsed.$meta, icon: "mdi:db" },
      network: network("lan", { title: "LAN" }),
      implRef: implRef("a"),
      note: "x",
    }
    const l4 = net.l3EndpointToL4(source, 80)
    return [l4, net.l4EndpointToL7(l4, "http"), net.rebaseEndpoint(source, net.parseEndpoint("other"))]
  },

  "addEndpointMetadata: a shallow merge into a copy": ({ net }) => {
    const first = net.addEndpointMetadata(
      { ...net.parseEndpoint("10.0.0.1"), note: "kept" },
      { "team.owner": { a: 1 }, "my-org.cost.center": 7 },
    )
    const second = net.addEndpointMetadata(first, { "team.owner": { b: 2 }, "iana.scope": "global" })
    return [first, second].map(outline)
  },

  "addEndpointMetadata: which keys are allowed": ({ net }) =>
    each(
      ["aa.bb", "k8s.service", "a-1.b-2.c", "nodot", "a.bb", "aa.b", "Aa.bb", "aa.1b", "aa.bb/cc", "aa.b_b"],
      key => refused(() => net.addEndpointMetadata(net.parseEndpoint("db"), { [key]: true })),
    ),

  "addEndpointMetadata: a bad key is refused": {
    run: ({ net }) => net.addEndpointMetadata(net.parseEndpoint("db"), { tier: "gold" }),
    throws: /metadata|tier/i,
  },

  "mergeEndpoints: order and identity": ({ net }) => {
    const endpoints = ["b:80", "a", "a:80", "http://a:80", "http://a:80/x", "tcp://b:80", "A"].map(text =>
      net.parseEndpoint(text),
    )
    return net
      .mergeEndpoints(endpoints)
      .map(endpoint => [net.endpointToString(endpoint), endpoints.indexOf(endpoint)])
  },

  "mergeEndpoints: who wins each member": ({ net }) => {
    const make = (text, metadata, extra) => ({
      ...net.addEndpointMetadata(net.parseEndpoint(text), metadata),
      ...extra,
    })
    const endpoints = [
      make("10.0.0.1:80", { "team.tier": "gold", "team.first": true }, { implRef: implRef("first") }),
      make(
        "10.0.0.1:80",
        { "team.tier": "silver" },
        { network: network("second"), implRef: implRef("second") },
      ),
      make("10.0.0.1/24:80", { "team.last": true }, { network: network("third") }),
    ]
    return { merged: net.mergeEndpoints(endpoints).map(outline), firstUntouched: endpoints[0].metadata }
  },

  "rebaseEndpoint: hosts, ports and scope": ({ net }) =>
    each(
      [
        "https://10.0.0.1:8443/api example.com",
        "https://example.com/api 10.0.0.1/24",
        "udp://10.0.0.1:53 2001:db8::1",
        "udp://db:53 tcp://proxy:5353",
        "db:80 https://203.0.113.5:8443/ignored",
        "10.0.0.1 203.0.113.5",
      ],
      pair => outline(net.rebaseEndpoint(...pair.split(" ").map(text => net.parseEndpoint(text)))),
    ),

  "rebaseEndpoint: takes only the host and port of the base": ({ net }) => {
    const base = net.addEndpointMetadata(net.parseEndpoint("10.0.0.9"), {
      "team.tier": "gold",
      "iana.scope": "global",
    })
    return outline(
      net.rebaseEndpoint(net.parseEndpoint("db:80"), {
        ...base,
        network: network("lan"),
        implRef: implRef("a"),
      }),
    )
  },

  "isEndpointFromCluster: by cluster id": ({ k8s, net, cluster, makeCluster }) => ({
    internal: k8s.isEndpointFromCluster(ofService(net, "10.96.0.5:5432", cluster), cluster),
    external: k8s.isEndpointFromCluster(
      ofService(net, "203.0.113.5:30000", cluster, { isInternal: false }),
      cluster,
    ),
    level7: k8s.isEndpointFromCluster(
      ofService(net, "https://db.data", cluster, { targetPort: "web", extra: 1 }),
      cluster,
    ),
    renamed: k8s.isEndpointFromCluster(ofService(net, "db:5432", cluster), {
      ...cluster,
      name: "new",
      connectionId: "new",
    }),
    otherCluster: k8s.isEndpointFromCluster(
      ofService(net, "db:5432", cluster),
      makeCluster({ name: "other" }),
    ),
    unmarked: k8s.isEndpointFromCluster(net.parseEndpoint("db:5432"), cluster),
  }),

  "isEndpointFromCluster: needs a port and the whole record": ({ k8s, net, cluster }) => ({
    level3: k8s.isEndpointFromCluster(ofService(net, "10.96.0.5", cluster), cluster),
    noMeta: k8s.isEndpointFromCluster({ ...ofService(net, "db:80", cluster), $meta: undefined }, cluster),
    text: k8s.isEndpointFromCluster("db:80", cluster),
    without: each(["clusterName", "name", "namespace", "isInternal", "selector", "targetPort"], key =>
      k8s.isEndpointFromCluster(ofService(net, "db:80", cluster, { [key]: undefined }), cluster),
    ),
  }),

  "best: none and one": ({ k8s, net, cluster, makeCluster }) => ({
    none: k8s.getBestEndpoint([], cluster) === undefined,
    one: choice(k8s, [ofService(net, "10.96.0.5:80", makeCluster({ name: "other" }))], cluster),
  }),

  "best: each rule in turn": ({ k8s, net, makeCluster }) => {
    const lan = text => ({ ...net.parseEndpoint(text), network: network("lan") })
    const cluster = makeCluster({ endpoints: [net.parseEndpoint("198.51.100.10"), lan("192.168.0.2")] })
    const endpoints = [
      net.parseEndpoint("10.0.0.1:80"),
      net.parseEndpoint("example.com:80"),
      ofService(net, "10.0.0.2:30080", cluster, { isInternal: false }),
      net.parseEndpoint("203.0.113.5:80"),
      net.parseEndpoint("203.0.113.6:80"),
      lan("192.168.0.8:80"),
      lan("192.168.0.9:80"),
      ofService(net, "db.data.svc.cluster.local:80", cluster),
      ofService(net, "10.96.0.5:80", cluster),
    ]
    return {
      withCluster: [9, 7, 5, 3].map(count => choice(k8s, endpoints.slice(0, count), cluster)),
      without: choice(k8s, endpoints),
    }
  },

  "best: networks match by type and identity": ({ k8s, net, makeCluster }) => {
    const on = (text, member) => ({ ...net.parseEndpoint(text), network: member })
    const lan = network("lan", { title: "Office" })
    const pick = (member, cluster) =>
      choice(k8s, [net.parseEndpoint("203.0.113.5"), on("nas.lan", member)], cluster)
    const cluster = makeCluster({ endpoints: [on("192.168.0.2", lan)] })
    return {
      retitled: pick(network("lan", { title: "Renamed" }), cluster),
      otherIdentity: pick(network("dmz", { title: "Office" }), cluster),
      otherType: pick(network("lan", { type: "wireguard.network.v1" }), cluster),
      onlyOnApiEndpoint: pick(lan, makeCluster({ apiEndpoints: [on("192.168.0.2:6443", lan)] })),
    }
  },

  "best: seen from another cluster": ({ k8s, net, cluster, makeCluster }) => {
    const other = makeCluster({ name: "other" })
    const internal = ofService(net, "10.96.0.5:80", other)
    const external = text => ofService(net, text, other, { isInternal: false })
    return [
      choice(k8s, [internal, external("203.0.113.5:30080")], cluster),
      choice(k8s, [internal, external("192.168.0.5:30080")], cluster),
    ]
  },

  "best: the scope is read from metadata": ({ k8s, net }) => {
    const scoped = (text, scope) => net.addEndpointMetadata(net.parseEndpoint(text), { "iana.scope": scope })
    return choice(k8s, [
      scoped("203.0.113.5", "private"),
      net.parseEndpoint("a.example.com"),
      scoped("b.example.com", "global"),
    ])
  },

  "requireBestEndpoint: returns the same object": ({ k8s, net, cluster }) => {
    const endpoints = [
      net.parseEndpoint("10.0.0.1:80"),
      net.parseEndpoint("203.0.113.5:80"),
      ofService(net, "10.96.0.5:80", cluster),
    ]
    return [k8s.requireBestEndpoint(endpoints, cluster), k8s.requireBestEndpoint(endpoints)].map(best =>
      endpoints.indexOf(best),
    )
  },

  "requireBestEndpoint: none is refused": {
    run: ({ k8s }) => k8s.requireBestEndpoint([]),
    throws: /no .*endpoint|empty/i,
  },

  "requireBestEndpoint: the refusal names the cluster": {
    run: ({ k8s, makeCluster }) => k8s.requireBestEndpoint([], makeCluster({ name: "edge-west" })),
    throws: /edge-west/,
  },
}
