// The program `highstate-k8s`.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { expect, test } from "vitest"
import { manifestsToYaml } from "../../index.js"
import { bin } from "../../package.json"
import { root } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"
import { app, denyAll, deployment, policy, tiers } from "./manifests.ts"

/** Runs it in a folder that has `app/`, `next.yaml` and `bad.yaml`. */
function cli(command: string, input = "", more: Record<string, string> = {}) {
  const cwd = temporaryFolder()
  fs.mkdirSync(path.join(cwd, "app"))
  fs.writeFileSync(path.join(cwd, "app/all.yaml"), manifestsToYaml(tiers()))
  fs.writeFileSync(path.join(cwd, "next.yaml"), manifestsToYaml(tiers(9090)))
  fs.writeFileSync(path.join(cwd, "bad.yaml"), "a: 1\n\tb: 2\n")
  for (const [name, text] of Object.entries(more)) fs.writeFileSync(path.join(cwd, name), text)
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [path.join(root, bin["highstate-k8s"]), ...command.split(" ")],
    {
      cwd,
      input,
      encoding: "utf8",
    },
  )
  return { status, stdout, stderr }
}

const LINE = "shop/web[Deployment] => shop/api[Deployment] : TCP"
const bare = manifestsToYaml([deployment("b/bare")])

test("connections prints a table, or the format asked for, from a folder or a pipe", () => {
  expect(cli("connections app")).toEqual({
    status: 0,
    stdout:
      "SOURCE                DESTINATION           PORTS\nshop/web[Deployment]  shop/api[Deployment]  TCP 8080\n",
    stderr: "",
  })
  expect(cli("connections --format txt", manifestsToYaml(tiers())).stdout).toBe(`${LINE} 8080\n`)
  expect(JSON.parse(cli("connections app -o json").stdout)).toMatchObject({
    connections: [{ ports: "TCP 8080" }],
    warnings: [],
  })
})

test("warnings go to standard error, and fail only a strict run", () => {
  expect(cli("connections app - -o txt", bare)).toMatchObject({
    status: 0,
    stdout: expect.not.stringContaining("warning"),
    stderr: expect.stringMatching(
      /^warning: .*no policy selects b\/bare\[Deployment\], so it is open in both directions \[no-policy\]\n/,
    ),
  })
  expect(cli("connections --strict", bare).status).toBe(1)
  expect(cli("connections --strict --ignore no-policy", bare)).toMatchObject({ status: 0, stderr: "" })
})

test("can-reach answers by its exit code, and prints the reason", () => {
  expect(cli("can-reach web api app --port 8080")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("allowed by NetworkPolicy shop/api"),
  })
  expect(cli("can-reach web api app -p 53/UDP")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("ingress: denied"),
  })
  expect(JSON.parse(cli("can-reach web db app -o json").stdout).deniedBy).toEqual(["egress", "ingress"])
})

test("diff exits with 1 if there is a difference, and shows the warnings that are new", () => {
  expect(cli("diff app app")).toEqual({ status: 0, stdout: "", stderr: "" })
  expect(cli("diff app app -o json")).toMatchObject({ status: 0, stdout: "[]\n" })
  expect(cli("diff app next.yaml -o txt")).toMatchObject({
    status: 1,
    stdout: `- ${LINE} 8080\n+ ${LINE} 9090\n`,
  })
  expect([cli("diff app -", bare).stderr, cli("diff - app", bare).stderr]).toEqual([
    expect.stringContaining("no-policy"),
    "",
  ])
})

test("diff fails on what opens to pods outside the manifests, and exits with 3 if that is not certain", () => {
  const adding = (peer: object) =>
    manifestsToYaml([...tiers(), policy("shop/db", { ...app("db"), ingress: [{ from: [peer] }] })])
  expect(cli("diff app - -o txt", adding({ namespaceSelector: {} }))).toMatchObject({
    status: 1,
    stdout: "+ any pod in any namespace => shop/db[Deployment] : All Connections\n",
  })
  const onHost = tiers()
  Object.assign(onHost[2].spec.template.spec, { hostNetwork: true })
  expect(cli("diff app -", manifestsToYaml(onHost))).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/DEPENDS ON\n.*shop\/db.*host-network/),
    stderr: expect.stringContaining("no change is certain"),
  })
})

test("can-reach takes * and internet", () => {
  expect(cli("can-reach * api app")).toMatchObject({ status: 0, stdout: expect.stringContaining("shop/web") })
  expect(cli("can-reach internet api app").status).toBe(1)
})

test("an answer that a caveat of either side puts in doubt exits with 3, unless that is ignored", () => {
  const doubtful = manifestsToYaml([...tiers(), policy("shop/deny", { ingress: [{}] }), denyAll("shop")])
  for (const command of ["diff app -", "diff - app", "can-reach web api"]) {
    expect(cli(command, doubtful)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("[duplicate]"),
    })
    expect(cli(`${command} --ignore duplicate`, doubtful)).toMatchObject({ status: 0, stderr: "" })
  }
})

test("--exclude leaves files out of both sides, and --verbose lists them", () => {
  expect(cli("connections . -o txt --exclude next.* --exclude none --verbose")).toEqual({
    status: 0,
    stdout: `${LINE} 8080\n`,
    stderr: "left out: next.yaml [excluded]\nleft out: bad.yaml [not-a-manifest]\n",
  })
  expect(cli("diff app . --exclude next.yaml")).toEqual({ status: 0, stdout: "", stderr: "" })
})

test("flags and the config file say where DNS is, and what the cluster's domain is", () => {
  const spec = { selector: { app: "api" }, ports: [{ port: 8080 }] }
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "api", namespace: "shop" }, spec }
  const input = manifestsToYaml([...tiers(), service])
  const config = { ".highstate-k8s.yaml": "dns: openshift\nclusterDomain: corp.test" }
  const question = "can-reach web api.shop.svc.corp.test. -p 8080"
  const answers = [
    cli(question, input),
    cli(`${question} --cluster-domain corp.test`, input),
    cli(question, input, config),
  ]
  expect(answers.map(it => it.status)).toEqual([3, 0, 0])

  const lacksDns = (flags: string, files = {}) =>
    cli(`connections app${flags}`, "", files).stderr.includes("[no-dns]")
  expect([lacksDns(""), lacksDns(" --dns openshift"), lacksDns("", config)]).toEqual([false, true, true])
  expect([lacksDns(' --dns {"port":53}', config), lacksDns(' --dns {"port":1053}')]).toEqual([false, true])
  for (const value of ["kind", "{"])
    expect(cli(`connections app --dns ${value}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("openshift"),
    })
})

test("a chart that a controller installs puts a diff in doubt only if it changes", () => {
  const metadata = { name: "cache", namespace: "shop" }
  const release = { apiVersion: "helm.toolkit.fluxcd.io/v2", kind: "HelmRelease", metadata, spec: {} }
  const before = { "before.yaml": manifestsToYaml([...tiers(), release]) }
  const diffTo = (spec: object) =>
    cli("diff before.yaml -", manifestsToYaml([...tiers(), { ...release, spec }]), before)
  expect(diffTo({})).toEqual({ status: 0, stdout: "", stderr: "" })
  expect(diffTo({ values: { open: true } })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("HelmRelease shop/cache"),
  })
})

test.each([
  ["can-reach web api app -p 80 --port 81", /--port is given twice/],
  ["connections app --ignore nopolicy", /--ignore: expected one of .*no-policy/],
  ["connections bad.yaml", /bad.yaml: invalid YAML at line 2/],
  ["connections none", /none: cannot be read/],
  ["connections", /found no Kubernetes object/],
  ["connections app --format svg", /format: expected .*mermaid/],
  ["connections app --port 80", /--port is for can-reach/],
  ["connections app --kubeconfig x", /not both/],
  ["connections app --formt txt", /--formt/],
  ["can-reach web apo app", /did you mean api/],
  ["can-reach web", /needs <from> and <to>/],
  ["diff app", /needs <before> and <after>/],
  ["constructor", /name one of the commands/],
])("%s fails with 2, and one line", (command, message) => {
  const { status, stdout, stderr } = cli(command)
  expect([status, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringMatching(message), ""]])
})

test("--help and --version", () => {
  expect(cli("review --help").stdout).toContain("PULUMI AS INPUT")
  expect(cli("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("can-reach <from> <to>") })
  expect(cli("--version").stdout).toMatch(/^\d+\.\d+\.\d+\n$/)
})
