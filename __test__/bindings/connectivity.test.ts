// The analysis as an object, and the files and texts that it reads.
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
import { app, policy, tiers } from "../connectivity/manifests.ts"
import { expectFailure, kubeconfig, serveSilence } from "../live.ts"
import { thrownBy } from "../support.ts"

const lines = manifests => analyzeConnectivity(manifests).format("txt").split("\n").slice(0, -1)

test("an analysis answers questions, and takes no NaN for any port", () => {
  const analysis = analyzeConnectivity(tiers())
  expect(analysis).toBeInstanceOf(Connectivity)
  expect(analysis.canReach("web", "api")).toMatchObject({ allowed: true, ports: "TCP 8080", deniedBy: [] })
  expect(analysis.canReach("web", "api", "8080/udp")).toMatchObject({ allowed: false, deniedBy: ["ingress"] })
  expect(() => analysis.canReach("web", "api", Number.NaN)).toThrow("port: expected a port")
  expect(() => analysis.canReach()).toThrow(/^from: expected a string/)
})

test("an analysis lists what it found, with what its caller says is missing", () => {
  const { peers, connections, warnings, caveats } = analyzeConnectivity(tiers(), { missing: ["a chart"] })
  expect(peers).toContainEqual({
    id: "shop/db[Deployment]",
    namespace: "shop",
    name: "db",
    kind: "Deployment",
  })
  expect(connections).toEqual([
    { from: "shop/web[Deployment]", to: "shop/api[Deployment]", ports: "TCP 8080" },
  ])
  expect(warnings).toMatchObject([{ code: "not-modelled", subject: "a chart" }])
  expect(caveats).toEqual(warnings)
})

test("a difference is between two analyses, and nothing else", () => {
  const before = analyzeConnectivity(tiers())
  const after = analyzeConnectivity([...tiers(9090), policy("shop/typo", app("typo"))])
  const [from, to] = ["shop/web[Deployment]", "shop/api[Deployment]"]
  expect(before.diff(after)).toEqual([{ change: "changed", from, to, before: "TCP 8080", after: "TCP 9090" }])
  expect(JSON.parse(before.formatDiff(after, "json"))).toEqual(before.diff(after))
  expect(before.diffWarnings(after)).toMatchObject([{ code: "selects-nothing" }])
  expect(() => before.diff(tiers())).toThrow(/^after: expected an analysis/)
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
    fs.symlinkSync(folder, path.join(folder, "a/loop"), "junction")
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
