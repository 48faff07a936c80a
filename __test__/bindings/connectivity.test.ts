// The analysis, on what the published sets lack.
import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import {
  analyzeCluster,
  analyzeConnectivity,
  analyzeFiles,
  Connectivity,
  manifestsToYaml,
} from "../../index.js"
import { temporaryFolder } from "../commands.ts"
import {
  allowDns,
  app,
  denyAll,
  deployment,
  namespace,
  policy,
  template,
  tiers,
} from "../connectivity/manifests.ts"
import { expectFailure, kubeconfig, serveSilence } from "../live.ts"
import { thrownBy } from "../support.ts"

const lines = manifests => analyzeConnectivity(manifests).format("txt").split("\n").slice(0, -1)
const ids = manifests =>
  analyzeConnectivity(manifests).peers.flatMap(({ id, namespace }) => (namespace ? [id] : []))
const object = (apiVersion: string, kind: string, name: string, rest = {}, owner = undefined) => ({
  apiVersion,
  kind,
  metadata: {
    name,
    namespace: "a",
    ownerReferences: owner && [{ ...owner, controller: true }],
    ...rest.metadata,
  },
  spec: rest.spec,
})
const EVERYWHERE = "0.0.0.0-255.255.255.255[External]"

describe("workloads", () => {
  test("every kind has its template's labels and ports", () => {
    const spec = { template: template("it", {}, [{ name: "http", containerPort: 81 }]) }
    const kinds = [
      ...["StatefulSet", "DaemonSet", "ReplicaSet"].map(kind => object("apps/v1", kind, "it", { spec })),
      object("v1", "ReplicationController", "it", { spec }),
      object("batch/v1", "Job", "it", { spec }),
      object("batch/v1", "CronJob", "it", { spec: { jobTemplate: { spec } } }),
      object("argoproj.io/v1alpha1", "Rollout", "it", { spec }),
      object("v1", "Pod", "it", spec.template),
    ]
    const open = policy("a/open", {
      ...app("it"),
      ingress: [{ from: [{ ipBlock: { cidr: "0.0.0.0/0" } }], ports: [{ port: "http" }] }],
    })
    expect(lines([...kinds, denyAll("a"), open])).toEqual(
      kinds.map(({ kind }) => `${EVERYWHERE} => a/it[${kind}] : TCP 81`).sort(),
    )
  })

  test("pods count as their topmost controller among the manifests, and an old ReplicaSet not at all", () => {
    const old = object(
      "apps/v1",
      "ReplicaSet",
      "web-0",
      { spec: { template: template("old") } },
      { kind: "Deployment", name: "web" },
    )
    const pod = (name: string, owner) => object("v1", "Pod", name, template("web"), owner)
    const manifests = [
      deployment("a/web"),
      old,
      pod("p", { kind: "ReplicaSet", name: "web-0" }),
      pod("etcd", { kind: "Node", name: "n" }),
    ]
    expect(ids(manifests)).toEqual(["a/etcd[Pod]", "a/web[Deployment]"])
    expect(
      analyzeConnectivity([...manifests, policy("a/p", app("old"))]).canReach("etcd", "web"),
    ).toMatchObject({ allowed: true, partial: false })
  })

  test("the labels that controllers add are known, and pods that differ give a partial answer", () => {
    const analysis = analyzeConnectivity([
      object("apps/v1", "StatefulSet", "db", { spec: { replicas: 2, template: template("db") } }),
      object("batch/v1", "Job", "seed", { spec: { template: template("other") } }),
      policy("a/deny", {}),
      policy("a/primary", {
        podSelector: { matchLabels: { "statefulset.kubernetes.io/pod-name": "db-0" } },
        ingress: [{ from: [{ podSelector: { matchLabels: { "job-name": "seed" } } }] }],
      }),
    ])
    expect(analysis.canReach("seed", "db")).toMatchObject({ allowed: true, partial: true })
    expect(analysis.connections.filter(({ to }) => to.includes("db"))).toHaveLength(1)
  })

  test("a sidecar's named port counts, and that of a plain init container does not", () => {
    const web = deployment("a/web")
    web.spec.template.spec.initContainers = [
      { restartPolicy: "Always", ports: [{ name: "proxy", containerPort: 1 }] },
      { ports: [{ name: "init", containerPort: 2 }] },
    ]
    const open = policy("a/p", { ingress: [{ ports: [{ port: "proxy" }, { port: "init" }] }] })
    expect(analyzeConnectivity([web, open]).canReach("192.0.2.1", "web").ports).toBe("TCP 1")
  })
})

describe("rules", () => {
  const client = (egress: object[], ...more) => [
    deployment("a/client"),
    policy("a/p", { ...app("client"), policyTypes: ["Ingress", "Egress"], egress }),
    ...more,
  ]
  const from = (manifests, name = "client") =>
    lines(manifests).flatMap(line => (line.startsWith(`a/${name}`) ? [line.split(" => ")[1]] : []))

  test("ranges of ports are joined and cut", () => {
    const ports = [
      { port: 80, endPort: 90 },
      { port: 91 },
      { port: 100 },
      { protocol: "SCTP" },
      { port: 53, protocol: "UDP" },
    ]
    const narrow = policy("a/q", { ...app("server"), ingress: [{ ports: [{ port: 85, endPort: 200 }] }] })
    expect(from(client([{ ports }], deployment("a/server"), narrow))).toEqual([
      `${EVERYWHERE} : SCTP 1-65535,TCP 80-91,100,UDP 53`,
      "a/server[Deployment] : TCP 85-91,100",
    ])
  })

  test("a named port in egress is each destination's own, and no address has one", () => {
    const servers = [1, 2].map(port => deployment(`a/s${port}`, {}, [{ name: "http", containerPort: port }]))
    expect(from(client([{ ports: [{ port: "http" }] }], ...servers))).toEqual([
      "a/s1[Deployment] : TCP 1",
      "a/s2[Deployment] : TCP 2",
    ])
  })

  test.each([
    [{ operator: "In", values: ["1", "3"] }, ["one"]],
    [{ operator: "NotIn", values: ["1"] }, ["none", "two"]],
    [{ operator: "Exists" }, ["one", "two"]],
    [{ operator: "DoesNotExist" }, ["none"]],
  ])("%j selects %j, among pods and among namespaces", (expression, names) => {
    const selector = { matchExpressions: [{ key: "k", ...expression }] }
    const labelled = Object.entries({ one: { k: "1" }, two: { k: "2" }, none: {} })
    const others = labelled.flatMap(([name, labels]) => [
      namespace(name, labels),
      deployment(`${name}/${name}`, labels),
    ])
    for (const peer of [{ namespaceSelector: selector }, { namespaceSelector: {}, podSelector: selector }])
      expect(from(client([{ to: [peer] }], ...others)).map(line => line.split("/")[0])).toEqual(names)
  })

  test("rules for the whole cluster connect only where their ports meet", () => {
    const [anywhere, port] = [[{ namespaceSelector: {} }], (port: number) => [{ port }]]
    const many = Array.from({ length: 50 }, (_, index) => deployment(`a/w${index}`))
    const wide = policy("a/wide", {
      ingress: [{ from: anywhere, ports: port(80) }],
      egress: [{ to: anywhere, ports: port(53) }],
    })
    const resolver = policy("a/resolver", { ...app("w7"), ingress: [{ from: anywhere, ports: port(53) }] })
    const { connections } = analyzeConnectivity([...many, wide, resolver])
    expect(connections.map(({ to, ports }) => `${to} ${ports}`)).toEqual(
      Array(49).fill("a/w7[Deployment] TCP 53"),
    )
  })

  test("a reason says when a namespace's labels are not known", () => {
    const manifests = client(
      [{ to: [{ namespaceSelector: { matchLabels: { team: "x" } } }] }],
      deployment("b/other"),
    )
    expect(analyzeConnectivity(manifests).canReach("client", "other").reason).toContain(
      "lack the Namespace b",
    )
  })

  test("IPv6 is listed once a policy mentions it, and can always be asked about", () => {
    const manifests = client([{ to: [{ ipBlock: { cidr: "2001:db8::/32", except: ["2001:db8::/33"] } }] }])
    expect(from(manifests)).toEqual([
      "2001:db8:8000::-2001:db8:ffff:ffff:ffff:ffff:ffff:ffff[External] : All Connections",
    ])
    const onlyIpv4 = analyzeConnectivity(client([{ to: [{ ipBlock: { cidr: "0.0.0.0/0" } }] }]))
    expect(["192.0.2.1", "2001:db8::1"].map(to => onlyIpv4.canReach("client", to).allowed)).toEqual([
      true,
      false,
    ])
    expect(analyzeConnectivity(manifests).canReach("client", "2001:db8::/32")).toMatchObject({
      allowed: true,
      partial: true,
    })
  })
})

describe("canReach", () => {
  const analysis = analyzeConnectivity([...tiers(), deployment("other/db")])

  test("names the rules that allow", () => {
    expect(analysis).toBeInstanceOf(Connectivity)
    expect(analysis.canReach("web", "shop/api", 8080)).toEqual({
      allowed: true,
      partial: false,
      from: "shop/web[Deployment]",
      to: "shop/api[Deployment]",
      ports: "TCP 8080",
      deniedBy: [],
      egress: {
        allowed: true,
        isolatedBy: ["shop/deny", "shop/dns", "shop/web"],
        rules: [{ policy: "shop/web", rule: 0, ports: "All Connections" }],
      },
      ingress: {
        allowed: true,
        isolatedBy: ["shop/api", "shop/deny"],
        rules: [{ policy: "shop/api", rule: 0, ports: "TCP 8080" }],
      },
      caveats: [],
      reason: `shop/web[Deployment] can reach shop/api[Deployment] on TCP 8080
  egress: allowed by NetworkPolicy shop/web, egress[0] (All Connections)
  ingress: allowed by NetworkPolicy shop/api, ingress[0] (TCP 8080)`,
    })
  })

  test("names the side that denies, and a rule that nearly allows", () => {
    const { deniedBy, reason } = analysis.canReach("web", "api", "8080/udp")
    expect(deniedBy).toEqual(["ingress"])
    expect(reason).toMatch(
      /cannot reach .* on UDP 8080.*isolated by shop\/api, shop\/deny.*ingress\[0\] allows only TCP 8080/s,
    )
    expect(analysis.canReach("api", "shop/db").deniedBy).toEqual(["egress", "ingress"])
    expect(analysis.canReach("api", "other/db").deniedBy).toEqual(["egress"])
  })

  test.each([undefined, "8080", "http", { port: 8080, protocol: "tcp" }])("takes the port %j", port => {
    expect(analysis.canReach("web[Deployment]", "shop/api[Deployment]", port).ports).toBe("TCP 8080")
  })

  test("knows cluster DNS though the manifests lack it", () => {
    expect([53, "53/UDP"].map(port => analysis.canReach("web", "kube-dns", port).allowed)).toEqual([
      false,
      true,
    ])
  })

  test.each([
    [["wbe", "api"], /^from: there is no workload "wbe"; did you mean web/],
    [["web", "db"], /^to: "db" may mean several.*other\/db\[Deployment\] or shop\/db/],
    [["web", "api", "htp"], /^port: .* has no port named "htp"/],
    [["web", "api", 0], /^port: /],
    [["web", "api", "80/icmp"], /^port: the protocol "icmp" is unknown/],
    [["web", "api", { prot: "UDP", port: 1 }], /^port: unknown key "prot"/],
    [["10.0.0.1", "10.0.0.2"], /a workload at one end/],
    [[], /^from: expected a string/],
  ])("refuses %j, which must not pass for a denial", (args, message) => {
    expect(() => analysis.canReach(...args)).toThrow(message)
  })
})

test("a difference has what changed, and nothing for a block that is only cut otherwise", () => {
  const open = (...cidrs: string[]) =>
    policy("shop/open", { ...app("web"), ingress: [{ from: cidrs.map(cidr => ({ ipBlock: { cidr } })) }] })
  const before = analyzeConnectivity([...tiers(), open("10.0.0.0/8", "192.0.2.0/25", "192.0.2.128/25")])
  const after = analyzeConnectivity([...tiers(9090), open("10.0.0.0/9", "10.128.0.0/9", "11.0.0.0/8")])
  const [web, all] = ["shop/web[Deployment]", "All Connections"]
  expect(before.diff(after)).toEqual([
    { change: "added", from: "11.0.0.0-11.255.255.255[External]", to: web, before: "", after: all },
    { change: "removed", from: "192.0.2.0-192.0.2.255[External]", to: web, before: all, after: "" },
    { change: "changed", from: web, to: "shop/api[Deployment]", before: "TCP 8080", after: "TCP 9090" },
  ])
  expect(before.diff(before)).toEqual([])
  expect(() => before.diff(tiers())).toThrow(/^after: expected an analysis/)
})

test("the warnings of a difference are the new ones, and those of what either side leaves out", () => {
  const cilium = object("cilium.io/v2", "CiliumNetworkPolicy", "wide")
  const before = analyzeConnectivity([deployment("a/old"), cilium])
  const after = analyzeConnectivity([deployment("a/old"), deployment("a/new")])
  expect(before.diffWarnings(after)).toMatchObject([
    { code: "not-modelled" },
    { code: "no-policy", subject: "a/new[Deployment]" },
  ])
})

describe("warnings", () => {
  const toDb = {
    ...app("api"),
    policyTypes: ["Egress"],
    egress: [{ to: [app("db")], ports: [{ port: 5432 }] }],
  }
  const fromApi = (port = 5432) =>
    policy("shop/db", { ...app("db"), ingress: [{ from: [app("api")], ports: [{ port }] }] })
  const egress = (rule: object) => policy("shop/x", { ...app("db"), egress: [rule] })
  const warningsOf = manifests =>
    analyzeConnectivity(manifests).warnings.map(({ code, message }) => `${code}: ${message}`)

  test.each([
    [[]],
    [[policy("shop/x", toDb), fromApi()]],
    [[egress({ to: [{ ipBlock: { cidr: "10.0.0.0/8" } }] })]],
    [[policy("shop/x", { ingress: [{ from: [{ podSelector: {} }] }] })]],
    [[denyAll("empty"), tiers()[0]]],
  ])("sound manifests have none: %#", more => {
    expect(warningsOf([...tiers(), ...more])).toEqual([])
  })

  test.each([
    [
      [policy("shop/x", toDb)],
      /^open-at-one-end: .*shop\/x, egress\[0\].*the ingress of shop\/db\S+ does not/,
    ],
    [[fromApi()], /^open-at-one-end: .*shop\/db, ingress\[0\].*the egress of shop\/api\S+ does not/],
    [[fromApi("sql")], /^open-at-one-end: .*has none of that name/],
    [[policy("shop/x", app("typo"))], /^selects-nothing: .*selects no pod.*app=typo/],
    [
      [egress({ to: [app("typo")] })],
      /^selects-nothing: .*to\[0\] matches nothing.*app=typo in its own namespace/,
    ],
    [[deployment("b/lone"), denyAll("b")], /^no-dns: the egress of b\/lone/],
    [
      [egress({ to: [], ports: [{ port: 443 }] })],
      /^open-to-internet: .*egress to the whole internet \(TCP 443\)/,
    ],
    [[egress({ to: [{ ipBlock: { cidr: "0.0.0.0/0", except: ["10.0.0.0/8"] } }] })], /^open-to-internet/],
    [
      [egress({ to: ["0.0.0.0/1", "128.0.0.0/1"].map(cidr => ({ ipBlock: { cidr } })) })],
      /^open-to-internet/,
    ],
    [[egress({ to: [{ ipBlock: { cidr: "::/0" } }] })], /^open-to-internet/],
    [[deployment("b/half"), allowDns("b")], /^open-to-internet: no policy isolates the ingress of b\/half/],
    [
      [
        deployment("b/lone"),
        denyAll("b"),
        policy("b/x", {
          ingress: [{ from: [{ podSelector: {} }] }],
          egress: [{ to: [{ podSelector: {} }], ports: [{ port: 53, protocol: "UDP" }] }],
        }),
      ],
      /^no-dns/,
    ],
    [[{ ...policy("shop/x", {}), ingress: [] }], /^ignored-field: .*"ingress"/],
    [
      [policy("shop/x", { policyTypes: ["Ingress"], egress: [{}] })],
      /^ignored-field: .*spec.egress \(policyTypes lacks it/,
    ],
    [[{ ...policy("shop/x", undefined), specs: {} }], /^ignored-field: .*"specs"/],
    [[{ ...policy("shop/x"), metadata: { name: "x", spec: {} } }], /^ignored-field: .*"metadata.spec"/],
    [[namespace("a", { env: "prod" }), namespace("a", { env: "dev" })], /^duplicate: Namespace a is/],
    [
      [{ ...deployment("shop/db"), spec: { replicas: 3 } }],
      /^not-modelled: .*shop\/db that has no pod template/,
    ],
    [
      [{ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization" }],
      /^not-modelled: .*Kustomization/,
    ],
    [
      [
        policy("shop/x", {
          ...app("db"),
          ingress: ["0.0.0.0/1", "128.0.0.0/1"].map(cidr => ({ from: [{ ipBlock: { cidr } }] })),
        }),
      ],
      /^open-to-internet: together, the ingress rules of shop\/db/,
    ],
    [[deployment("b/bare")], /^no-policy: no policy selects b\/bare/],
    [[policy("shop/x", { egres: [] })], /^ignored-field: .*"spec.egres"/],
    [[deployment("shop/db", { a: "b" })], /^duplicate: Deployment shop\/db/],
  ])("each fault has one: %#", (more, message) => {
    expect(warningsOf([...tiers(), ...more])).toEqual([expect.stringMatching(message)])
  })

  test("two ends with no port in common are each open at one end", () => {
    expect(warningsOf([...tiers(), policy("shop/x", toDb), fromApi(1)])).toEqual(
      Array(2).fill(expect.stringMatching(/^open-at-one-end/)),
    )
  })

  test.each([
    ["cilium.io/v2", "CiliumNetworkPolicy"],
    ["cilium.io/v2", "CiliumClusterwideNetworkPolicy"],
    ["policy.networking.k8s.io/v1alpha1", "BaselineAdminNetworkPolicy"],
    ["projectcalico.org/v3", "NetworkPolicy"],
    ["security.istio.io/v1", "AuthorizationPolicy"],
  ])("%s %s is reported, in every answer too", (apiVersion, kind) => {
    const analysis = analyzeConnectivity([
      ...tiers(),
      object(apiVersion, kind, "it", { spec: { selector: "all()" } }),
    ])
    expect(analysis.warnings).toMatchObject([
      { code: "not-modelled", subject: expect.stringContaining(`${kind} a/it`) },
    ])
    expect(analysis.canReach("web", "api").reason).toContain(`leaves out ${kind} a/it`)
  })
})

describe("an answer that rests on an assumption", () => {
  const from = (...peers: object[]) => [
    deployment("a/web"),
    deployment("b/api"),
    policy("b/api", { ingress: peers.map(peer => ({ from: [peer], ports: [{ port: 80 }] })) }),
  ]
  const prod = { namespaceSelector: { matchLabels: { env: "prod" } } }
  const reach = (manifests, port = 80) => analyzeConnectivity(manifests).canReach("web", "api", port)

  test("has a caveat if it could turn on the labels of a namespace that is not declared", () => {
    expect(reach(from(prod)).caveats).toMatchObject([{ code: "undeclared-namespace", subject: "a" }])
    expect(reach([...from(prod), namespace("a")]).caveats).toEqual([])
    expect(reach(from(prod), 81).caveats).toEqual([])
    expect(reach(from(prod, { namespaceSelector: {} })).caveats).toEqual([])
  })

  test("says so if an ipBlock might let a pod in", () => {
    expect(reach(from({ ipBlock: { cidr: "10.0.0.0/8" } })).reason).toContain("taken to match no pod")
    expect(reach(from(app("other"))).reason).not.toContain("ipBlock")
  })

  test("is never about any port for one that is no number", () => {
    expect(() => reach(from(prod), Number.NaN)).toThrow("port: expected a port")
  })
})

describe("input", () => {
  const [yaml, expected] = [manifestsToYaml(tiers()), lines(tiers())]
  const list = { apiVersion: "v1", items: tiers(), kind: "List" }
  function fileOf(content: string | Buffer, name = "app.yaml") {
    const file = path.join(temporaryFolder(), name)
    fs.writeFileSync(file, content)
    return file
  }

  test.each([
    ["CRLF and a BOM", `\ufeff${yaml.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${yaml}`, "utf16le")],
    ["empty documents and others", `---\n# none\n---\nname: chart\n---\n${yaml}\n---\n`],
    ["a YAML list", manifestsToYaml([list])],
    ["JSON with tabs and escaped slashes", JSON.stringify(list, null, "\t").replaceAll("/", "\\/")],
    ["a JSON array", JSON.stringify(tiers())],
    [
      "a stream of JSON",
      tiers()
        .map(it => JSON.stringify(it))
        .join("\n"),
    ],
    [
      "JSON documents",
      tiers()
        .map(it => JSON.stringify(it))
        .join("\n---\n"),
    ],
  ])("a file with %s reads like a clean one", (_, content) => {
    expect(analyzeFiles([fileOf(content)]).format("txt")).toBe(`${expected.join("\n")}\n`)
  })

  test("null lists are empty, and an object without a namespace is in the one given", () => {
    const text =
      "kind: Pod\nmetadata: {name: a, labels: {v: 1}}\nspec: {containers: null}\n---\nkind: NetworkPolicy\nmetadata: {name: p}\nspec: {podSelector: null, ingress: [{from: null, ports: null}], egress: null}"
    expect(
      analyzeConnectivity(text, { namespace: "b" }).canReach("10.0.0.1", "b/a").ingress.rules,
    ).toHaveLength(1)
  })

  test("a folder is read to any depth, once, without what is hidden", () => {
    const folder = temporaryFolder()
    for (const name of ["a/b", ".git", "node_modules"])
      fs.mkdirSync(path.join(folder, name), { recursive: true })
    fs.writeFileSync(path.join(folder, "a/b/app.YML"), yaml)
    for (const name of [".git/x.yaml", "node_modules/x.json", "notes.txt"])
      fs.writeFileSync(path.join(folder, name), "[")
    fs.symlinkSync(folder, path.join(folder, "a/loop"))
    expect(analyzeFiles([folder, folder]).warnings).toEqual([])
  })

  const bad =
    "apiVersion: v1\nkind: NetworkPolicy\nmetadata: {name: p}\nspec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.1}}]}]}"
  const bomb = [
    "a0: &a0 [x, x]",
    ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`),
  ].join("\n")

  test.each([
    ["a: 1\n---\nb: [\n  token: hunter2\n c", /app.yaml: invalid YAML at line \d/],
    ['{\n"kind": "Pod"\n"token": "hunter2"}', /app.yaml: invalid JSON at line 3/],
    [
      `a: 1\n---\n${bad}`,
      /app.yaml: line 3: NetworkPolicy "p": spec.ingress\[0\].from\[0\].ipBlock.cidr: "10.0.0.1" is not a CIDR/,
    ],
    [`kind: List\nitems:\n- null\n- ${bad.replaceAll("\n", "\n  ")}`, /app.yaml: line 4: NetworkPolicy "p"/],
    [bomb, /app.yaml: holds more than a million values/],
    ["[".repeat(100_000), /app.yaml: .*(depth|deep)/],
    ["apiVersion: v1\nkind: Pod\napiVersion: v1\nkind: Pod", /line 4; this is a second kind/],
    ["apiVersion: networking.k8s.io/v1\nkind: Networkpolicy", /line 1: kind: expected NetworkPolicy/],
    ["apiVersion: v1\nKind: Pod\nmetadata: {}\nspec: {}", /line 1: kind: expected/],
    ['{"apiVersion":"v1","kind":"List","items":null}', /found no Kubernetes object/],
    ["name: chart", /found no Kubernetes object/],
  ])("a bad file is named, with its line: %#", (content, message) => {
    const error = thrownBy(() => analyzeFiles([fileOf(content)]))
    expect(error.message).toMatch(message)
    expect(error.message).not.toContain("hunter2")
  })

  test.each([
    [
      { podSelector: { matchExpressions: [{ key: "a", operator: "Is" }] } },
      /matchExpressions\[0\].operator: "Is" is unknown/,
    ],
    [
      { podSelector: { matchExpressions: [{ key: "a", operator: "NotIn" }] } },
      /values: expected at least one/,
    ],
    [{ ingress: [{ from: [{}] }] }, /from\[0\]: expected either an ipBlock/],
    [{ ingress: [{ ports: [{ port: 9, endPort: 8 }] }] }, /endPort: expected a port from 9/],
    [{ ingress: [{ ports: [{ port: "80" }] }] }, /port: expected a name, or a number without quotes/],
    [{ ingress: [{ ports: [{ port: "80-90" }] }] }, /a range takes endPort/],
    [{ policyTypes: ["ingress"] }, /policyTypes\[0\]: expected Ingress or Egress/],
  ])("a policy that has no meaning is refused: %j", (spec, message) => {
    expect(() => analyzeConnectivity([policy("a/p", spec)])).toThrow(message)
  })

  test.each([undefined, { manifests: [] }, [{ urn: "a" }]])("%j is no list of manifests", manifests => {
    expect(() => analyzeConnectivity(manifests)).toThrow(/^manifests.*expected/)
  })

  test("a path is not taken for manifests without an object", () => {
    expect(() => analyzeConnectivity("./manifests")).toThrow(/found no Kubernetes object.*analyzeFiles/)
  })

  test("a cluster that never answers is a timeout", async () => {
    const cluster = { kubeconfig: kubeconfig({ server: (await serveSilence()).server }) }
    await expectFailure(analyzeCluster(cluster, { timeoutSeconds: 0.5 }), "TIMED_OUT", /timed out/)
  })
})

describe("graphs", () => {
  test("have a box for each namespace", () => {
    const analysis = analyzeConnectivity(tiers())
    expect(analysis.format("mermaid")).toMatch(
      /^flowchart LR\n {2}subgraph n0\["shop"\].*(p\d+)\["api<br>Deployment"\].*-->\|"TCP 8080"\| \1\n$/s,
    )
    expect(analysis.format("dot")).toMatch(
      /subgraph cluster_0 \{\n {4}label="shop".*-> p\d+ \[label="TCP 8080"\]\n\}\n$/s,
    )
  })

  test("keep a name as text", () => {
    const analysis = analyzeConnectivity([deployment('a/"]<b>\\\n\u001b[2J%%')])
    expect(analysis.format("mermaid")).toMatch(/p\d+\["[\w#;]+<br>Deployment"\]\n/)
    expect(analysis.format("dot")).toMatch(/p\d+ \[label="(\\.|[^"\\\n])+Deployment"\]\n/)
    for (const format of ["txt", "table"]) expect(analysis.format(format)).not.toContain("\u001b")
    expect(analysis.format("txt").split("\n")).toHaveLength(3)
  })
})
