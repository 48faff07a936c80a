// Policies written by hand: one scenario for each thing that a NetworkPolicy can say.
import { app, denyAll, deployment, namespace, policy } from "../../connectivity/manifests.ts"
import type { Manifest, Scenario } from "../scenario.ts"

const NAME_LABEL = "kubernetes.io/metadata.name"
const port = (name: string, containerPort: number, protocol?: string) => ({ name, containerPort, protocol })
const block = (cidr: string, ...except: string[]) => ({ ipBlock: { cidr, except } })
const where = (key: string, operator: string, ...values: string[]) => ({
  matchExpressions: [{ key, operator, values }],
})

/** A Deployment with more in its pods' spec. */
function withPodSpec(workload: Manifest, more: object) {
  Object.assign(workload.spec.template.spec, more)
  return workload
}

/** Each of the labels `tier` and `env` has two values, and is missing once. */
const WORLD: Manifest[] = [
  namespace("a", { env: "prod" }),
  namespace("b", { env: "dev" }),
  namespace("c"),
  deployment("a/server", { tier: "back" }, [port("http", 80), port("dns", 53, "UDP")]),
  deployment("a/client", { tier: "front" }, [port("http", 81)]),
  deployment("a/plain"),
  deployment("b/tester", { tier: "front" }, [port("dns", 53)]),
  deployment("c/stranger", { tier: "back" }),
]

/** The world with no policy. */
export const CONTROL: Scenario = { name: "no policy", objects: WORLD }

/** The world with every pod isolated. */
export const ISOLATED: Scenario = {
  name: "default deny",
  objects: [...WORLD, ...["a", "b", "c"].map(denyAll)],
}

const scenario = (name: string, ...more: Manifest[]): Scenario => ({ name, objects: [...WORLD, ...more] })

/** The same peers and ports on the server's ingress and on the client's egress. */
const bothWays = (peers?: object[], ports?: object[]) => [
  policy("a/in", { ...app("server"), ingress: [{ from: peers, ports }] }),
  policy("a/out", { ...app("client"), policyTypes: ["Egress"], egress: [{ to: peers, ports }] }),
]

const selectorsOn = (key: string, value: string) => ({
  matchLabels: { matchLabels: { [key]: value } },
  In: where(key, "In", value, "other"),
  NotIn: where(key, "NotIn", value),
  Exists: where(key, "Exists"),
  DoesNotExist: where(key, "DoesNotExist"),
  "an empty selector": {},
})

const selectors = [
  ...Object.entries(selectorsOn("tier", "front")).flatMap(([name, podSelector]) => [
    scenario(`${name} on a peer's pods`, ...bothWays([{ podSelector }])),
    scenario(
      `${name} on a policy's pods`,
      policy("a/deny", { podSelector, policyTypes: ["Ingress", "Egress"] }),
    ),
  ]),
  ...Object.entries(selectorsOn("env", "dev")).map(([name, namespaceSelector]) =>
    scenario(`${name} on namespaces`, ...bothWays([{ namespaceSelector }])),
  ),
  scenario("a namespace by name", ...bothWays([{ namespaceSelector: where(NAME_LABEL, "In", "c") }])),
  scenario(
    "both selectors in one peer",
    ...bothWays([{ namespaceSelector: where("env", "Exists"), podSelector: where("tier", "In", "front") }]),
  ),
  scenario(
    "the same selectors in two peers",
    ...bothWays([{ namespaceSelector: where("env", "In", "dev") }, { podSelector: where("tier", "Exists") }]),
  ),
]

const ports = Object.entries({
  "a port's number": [{ port: 80 }, { port: 53, protocol: "UDP" }],
  "a protocol alone": [{ protocol: "UDP" }],
  "SCTP, which opens neither TCP nor UDP": [{ port: 80, protocol: "SCTP" }],
  "a name that differs between pods": [{ port: "http" }],
  "a name whose protocol differs between pods": [{ port: "dns", protocol: "UDP" }],
  "a name that no pod declares": [{ port: "missing" }],
  endPort: [{ port: 80, endPort: 90 }],
  "endPort at the edges": [
    { port: 53, endPort: 53, protocol: "UDP" },
    { port: 65000, endPort: 65535 },
  ],
}).map(([name, list]) => scenario(name, ...bothWays(undefined, list)))

const blocks = Object.entries({
  "a public block": [block("192.0.2.0/24")],
  "one address": [block("203.0.113.200/32"), block("192.0.2.11/32"), block("2001:db8::10/128")],
  "a block with host bits": [block("203.0.113.7/24")],
  "all of IPv4, except some": [block("0.0.0.0/0", "10.0.0.0/8", "203.0.113.128/25")],
  "all of IPv6, except some": [block("::/0", "fd00::/8", "2001:db8:1::/48")],
  "an exception that another block holds": [
    block("192.0.0.0/4", "203.0.113.0/24"),
    block("203.0.113.192/26"),
  ],
  "a block over every pod": [block("0.0.0.0/0"), block("::/0")],
  "a block over some pods": [block("10.244.0.0/16", "10.244.1.12/32"), block("fd00:244:2::/48")],
  "IPv4 written as IPv6": [block("::ffff:192.0.2.0/120")],
}).map(([name, peers]) => scenario(name, ...bothWays(peers, [{ port: 80 }, { port: 53, protocol: "UDP" }])))

const shapes = [
  ISOLATED,
  scenario("empty rules", ...bothWays([], []), denyAll("a")),
  scenario(
    "an empty list of egress rules, without policyTypes",
    policy("a/p", { podSelector: {}, egress: [] }),
  ),
  scenario(
    "egress rules, without policyTypes",
    policy("a/p", { ...app("client"), egress: [{ to: [app("plain")] }] }),
  ),
  scenario(
    "rules that policyTypes leaves out",
    policy("a/p", {
      podSelector: {},
      policyTypes: ["Egress"],
      ingress: [{ from: [app("plain")] }],
      egress: [{}],
    }),
  ),
  scenario(
    "two ends that allow different ports",
    policy("a/p", {
      podSelector: {},
      ingress: [{ ports: [{ port: 80, endPort: 81 }] }],
      egress: [{ ports: [{ port: 81, endPort: 82 }] }],
    }),
  ),
]

const container = (name: string, ...ports: object[]) => ({ name, image: name, ports })
const admitsByName = policy("a/names", { ...app("odd"), ingress: [{ ports: [{ port: "http" }] }] })
const ofKind = (kind: string, place: string, spec: object) => {
  const { spec: own, ...rest } = deployment(place)
  return { ...rest, apiVersion: kind === "Job" ? "batch/v1" : "apps/v1", kind, spec: { ...own, ...spec } }
}

const pods = [
  scenario(
    "a sidecar's named port",
    withPodSpec(deployment("a/odd"), {
      initContainers: [{ ...container("proxy", port("http", 82)), restartPolicy: "Always" }],
    }),
    admitsByName,
  ),
  scenario(
    "an init container's named port",
    withPodSpec(deployment("a/odd"), { initContainers: [container("setup", port("http", 82))] }),
    admitsByName,
  ),
  scenario(
    "one name in two containers",
    withPodSpec(deployment("a/odd"), {
      containers: [container("first", port("http", 80)), container("second", port("http", 82))],
    }),
    admitsByName,
  ),
  scenario(
    "a pod on the host's network",
    withPodSpec(deployment("a/agent"), { hostNetwork: true }),
    denyAll("a"),
    ...bothWays([app("agent")]),
  ),
  scenario(
    "the labels that a Job and a StatefulSet add",
    ofKind("Job", "a/migrate", {}),
    ofKind("StatefulSet", "a/db", { replicas: 2 }),
    ...bothWays([
      { podSelector: where("batch.kubernetes.io/job-name", "In", "migrate") },
      { podSelector: where("statefulset.kubernetes.io/pod-name", "In", "db-1") },
    ]),
  ),
]

/** All but the control. */
export const WRITTEN: Scenario[] = [...selectors, ...ports, ...blocks, ...shapes, ...pods]
