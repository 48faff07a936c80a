// Each limit of docs/limits.md is met before the memory or the time runs out.
import { describe, expect, test } from "vitest"
import { temporaryFolder } from "../commands.ts"
import { isLinux } from "../systems.ts"
import { CAP_MEGABYTES, CAP_SECONDS, refusalUnderCap } from "./capped.ts"

const ALIASES = `"a0: &a0 x\\n" + times(60, n => \`a\${n + 1}: &a\${n + 1} [*a\${n}, *a\${n}]\\n\`).join("")`
const LONG_ALIASES = `"a: &a " + "x".repeat(1e6) + "\\nb:\\n" + "- *a\\n".repeat(1e5)`
const SPARSE_FILE = `fs.writeFileSync("big", ""); fs.truncateSync("big", 2 ** 33)`
const SELECTORS = (count: number) => `times(${count}, n => ({ app: "a" + n }))`
const NAMES = (count: number) => `times(${count}, n => "n" + n)`

const kubeconfig = (text: string) => `native.clusterFromKubeconfig({ kubeconfig: ${text} })`
const manifests = (text: string) => `native.analyzeConnectivity(${text})`
const policy = (args: string, more = `backend: "native"`) =>
  `native.networkPolicySpec({ ${more}, args: ${args} })`
const rules = (count: number, rule: string) => `{ ingressRules: Array(${count}).fill(${rule}) }`
const PAIRS = `{ fromSelectors: ${SELECTORS(300)}, fromNamespaces: ${NAMES(300)} }`
const pods = (count: number) =>
  `times(${count}, n => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "p" + n, labels: { app: "p" + n } } }))`

const CASES: [string, string, RegExp][] = [
  ["a long kubeconfig", kubeconfig(`"#".repeat(17 << 20)`), /larger than 16 MiB/],
  ["a kubeconfig file of 8 GiB", `${SPARSE_FILE}; native.clusterFromKubeconfig({ path: "big" })`, /16 MiB/],
  [
    "a kubeconfig's certificate of 8 GiB",
    `${SPARSE_FILE}; ${kubeconfig(`JSON.stringify({
      "current-context": "a",
      contexts: [{ name: "a", context: { cluster: "a" } }],
      clusters: [{ name: "a", cluster: { server: "https://192.0.2.1", "certificate-authority": "big" } }],
    })`)}`,
    /certificate-authority.*16 MiB/,
  ],
  ["a kubeconfig of brackets", kubeconfig(`"[".repeat(15e6)`), /127 levels/],
  ["a kubeconfig of dashes", kubeconfig(`"- ".repeat(7e6)`), /127 levels/],
  ["a kubeconfig of many values", kubeconfig(`"[" + "0,".repeat(8e6) + "0]"`), /million values/],
  ["a kubeconfig whose aliases double", kubeconfig(ALIASES), /aliases expanded/],
  ["a kubeconfig with many aliases of a long text", kubeconfig(LONG_ALIASES), /aliases expanded/],

  ["a manifest file of 8 GiB", `${SPARSE_FILE}; native.analyzeFiles(["big"])`, /larger than 128 MiB/],
  ["manifests whose aliases double", manifests(ALIASES), /aliases expanded/],
  [
    "manifests whose aliases are spread over documents",
    manifests(`("a: &a " + "x".repeat(1e4) + "\\nb:\\n" + "- *a\\n".repeat(1e3) + "---\\n").repeat(1e3)`),
    /aliases expanded/,
  ],
  ["deep YAML manifests", manifests(`"a: " + "[".repeat(1e7)`), /127 levels/],
  ["deep JSON manifests", manifests(`"[".repeat(1e6)`), /127 levels/],
  ["JSON manifests of many values", manifests(`"[" + "0,".repeat(6e7) + "0]"`), /10 million values/],
  ["too many paths", `native.analyzeFiles(Array(200_001).fill("."))`, /200000 files/],
  ["too many connections", `${manifests(pods(20_000))}.connections`, /3000000 connections/],
  ["too many connections for a page", `${manifests(pods(500))}.format("html")`, /200000 connections/],
  [
    "too many matches of selectors",
    manifests(
      `[...${pods(5000)}, ...times(5000, n => ({ kind: "NetworkPolicy", metadata: { name: "p" + n }, spec: {} }))]`,
    ),
    /selectors match more than/,
  ],

  ["a deep argument", `let a = []; times(1e6, () => (a = [a])); native.parseEndpoints(a)`, /127 levels/],
  [
    "an argument of many values",
    `native.parseEndpoints(Array(3e4).fill(Array(1e3).fill(0)))`,
    /10 million values/,
  ],
  ["a long argument", `native.parseEndpoints(Array(257).fill("x".repeat(1 << 20)))`, /256 MiB/],

  [
    "arguments that use one object twice at each level",
    `let a = {}; times(60, () => (a = { a, b: a }))
     const k8s = load("./dist/index.js")
     await load("./dist/testing/index.js").render(() => void k8s.getClusterKubeconfigContent({ kubeconfig: a }))`,
    /more than \d+ values/,
  ],
  [
    "a StatefulSet of many claims",
    `native.statefulSetClaims({ name: "a", objectName: "a", spec: { replicas: 4e9, volumeClaimTemplates: [{}] } })`,
    /100000 claims/,
  ],
  [
    "patches that double a chart's values",
    `native.chartValues({ chartValues: {}, values: {}, patches: times(60, n => ({ op: "copy", from: "", path: "/" + n })) })`,
    /values/,
  ],

  [
    "one rule of many pairs",
    policy(rules(1, `{ fromSelectors: ${SELECTORS(1e4)}, fromNamespaces: ${NAMES(1e4)} }`)),
    /ingressRules\[0\].*100000 times/,
  ],
  ["many rules of fewer pairs", policy(rules(300, PAIRS)), /ingressRules\[1\].*100000 times/],
  [
    "many normalised rules, for Cilium",
    policy(
      rules(300, `{ selectors: ${SELECTORS(300)}, namespaceSelectors: ${SELECTORS(300)} }`),
      `backend: "cilium", normalized: true`,
    ),
    /ingressRules\[1\].*100000 times/,
  ],
  [
    "one long selector in many namespaces",
    policy(
      rules(
        1,
        `{ fromSelector: Object.fromEntries(times(1e4, n => ["k" + n, "v"])), fromNamespaces: ${NAMES(5e4)} }`,
      ),
    ),
    /repeats more than 4 MiB/,
  ],
  [
    "many ports for many workloads",
    policy(
      rules(
        1,
        `{
          toPorts: times(2e4, n => ({ port: n + 1 })),
          fromWorkloads: times(2e4, n => ({ $ref: "Job", name: "j", namespace: "n" + n, podSelector: { app: "j" } })),
        }`,
      ),
    ),
    /repeats more than 4 MiB/,
  ],
]

// Only Linux counts mapped memory against `ulimit -d`.
describe.runIf(isLinux)("under a cap on memory and time", { timeout: (CAP_SECONDS + 10) * 1000 }, () => {
  test("the cap holds for memory outside the heap", async () => {
    const { message } = await refusalUnderCap(`Buffer.alloc(${CAP_MEGABYTES} * 2 ** 21, 1)`)
    expect(message).toMatch(/allocation failed/i)
  })

  test.each(CASES)("%s is refused", async (_, source, message) => {
    expect(await refusalUnderCap(source, temporaryFolder())).toEqual({
      code: "LIMIT_EXCEEDED",
      message: expect.stringMatching(message),
    })
  })
})
