// The tarball for Highstate, unpacked in a project, and run as the backend runs it.
// UNIT_RUNTIME may name another program than Node to run it with, such as Bun.
import { execFile } from "node:child_process"
import fs from "node:fs"
import { createRequire } from "node:module"
import os from "node:os"
import path from "node:path"
import { promisify } from "node:util"
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest"
import { images } from "../../dist/index.js"
import { getEntityId, parseEndpoint, rebaseEndpoint } from "../../index.js"
import { root } from "../../scripts/shell.mjs"
import { UNITS } from "../../scripts/units.mjs"
import { KUBECONFIG, makeCluster } from "../support"
import {
  DNS_PROVIDER,
  entityIn,
  namespaceObject,
  serveCluster,
  VAULT,
  writePackage,
  writeSolver,
} from "../units/support"
import { writeHighstateDouble } from "./highstate-double"
import { typeErrors } from "./type-check"

const exec = promisify(execFile)
const project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "highstate-")))
const installed = path.join(project, "node_modules/@highstate/k8s")
const read = (file: string) => JSON.parse(fs.readFileSync(path.join(installed, file), "utf8"))
const k8sCluster = makeCluster()

beforeAll(async () => {
  const script = path.join(root, "scripts/pack.mjs")
  const { stdout } = await exec(process.execPath, [script, "--no-build", "--destination", project])
  fs.mkdirSync(installed, { recursive: true })
  // GNU tar takes the drive of a Windows path for a host.
  const tarball = path.relative(installed, stdout.trim().split("\n")[1])
  await exec("tar", ["-xzf", tarball, "--strip-components=1"], { cwd: installed })
  for (const name of ["@pulumi", "import-meta-resolve"]) {
    fs.symlinkSync(
      path.join(root, "node_modules", name),
      path.join(project, "node_modules", name),
      "junction",
    )
  }
  fs.writeFileSync(path.join(project, "package.json"), "{}")
  writeHighstateDouble(project)
  writeSolver(project, "@highstate/k8s")
}, 300_000)
afterAll(() => fs.rmSync(project, { recursive: true }))

/** The lines that a program prints, as JSON. The double's report is the last. */
async function run(cwd: string, args: string[], instance = {}, isUnit = true) {
  const existing = ["kube-system", "cert-manager", "app"].map(namespaceObject)
  const env = {
    PATH: process.env.PATH,
    HOME: project,
    INSTANCE: JSON.stringify({ name: "unit", existing, ...instance }),
    ...(isUnit && { HIGHSTATE_RUNTIME_ENDPOINT: "unused", HIGHSTATE_RUNTIME_TOKEN: "unused" }),
  }
  const { stdout } = await exec(process.env.UNIT_RUNTIME ?? process.execPath, args, { cwd, env })
  return stdout
    .trim()
    .split("\n")
    .map(line => JSON.parse(line))
}

const runUnit = async (name: string, instance: object, flags: string[] = []) =>
  (await run(path.join(installed, "dist/units", name), [...flags, "./index.js"], instance))[0]

describe("the tarball", () => {
  test("has the original's name, cannot be published, and requires no package of the platform", () => {
    const manifest = read("package.json")
    expect(manifest).toMatchObject({ name: "@highstate/k8s", private: true })
    expect(manifest).not.toHaveProperty("scripts")
    const named = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
    const optional = named
      .filter(name => name.startsWith("@highstate/"))
      .map(name => [name, { optional: true }])
    expect(manifest.peerDependenciesMeta).toMatchObject(Object.fromEntries(optional))
  })

  test("exports every unit, under the original's hash", () => {
    const { exports } = read("package.json")
    const { sourceHashes } = read("dist/highstate.manifest.json")
    expect(UNITS).toHaveLength(8)
    for (const key of [".", ...UNITS.map(({ name }) => `./units/${name}`)]) {
      expect(sourceHashes[(exports[key].import ?? exports[key]).default]).toBe(2212294583)
    }
    expect(sourceHashes[exports["./impl/dynamic-endpoint-resolver"].default]).toBeGreaterThan(0)
    const files = [
      ...Object.keys(sourceHashes),
      ...UNITS.map(({ name }) => exports[`./units/${name}`].import.types),
    ]
    expect(files.filter(file => !fs.existsSync(path.join(installed, file)))).toEqual([])
  })

  test("has declarations that need no platform, by exports and by typesVersions", () => {
    const require = createRequire(import.meta.url)
    const subpaths = ["units", "units/coredns", "impl/dynamic-endpoint-resolver"]
    const source = subpaths.map(
      (subpath, index) => `export * as m${index} from "highstate-k8s-native/${subpath}"`,
    )
    const settings = { module: "node16" }
    expect(
      typeErrors(require("typescript"), [{ name: "units", source: source.join("\n") }], settings),
    ).toEqual([])

    const old = require("@pulumi/pulumi/vendor/typescript@3.8.3/typescript.js")
    const options = { moduleResolution: old.ModuleResolutionKind.NodeJs }
    const found = subpaths.map(
      subpath =>
        old.resolveModuleName(`@highstate/k8s/${subpath}`, `${project}/index.ts`, options, old.sys)
          .resolvedModule,
    )
    expect(found.map(it => path.relative(installed, it.resolvedFileName))).toEqual([
      "dist/units/index.d.ts",
      "dist/units/coredns/index.d.ts",
      "dist/impl/dynamic-endpoint-resolver.d.ts",
    ])
  })
})

describe("an entry", () => {
  test("existing-cluster submits its cluster", async () => {
    const { kubeconfig } = await serveCluster()
    expect(await runUnit("existing-cluster", { secrets: { kubeconfig } })).toMatchObject({
      type: "k8s.existing-cluster.v1",
      outputs: { k8sCluster: { id: "uid-kube-system" }, $statusFields: { endpoints: ["203.0.113.1"] } },
    })
  })

  test("cluster-patch submits the patched cluster", async () => {
    const instance = { args: { endpoints: ["lb.example.com"] }, inputs: { k8sCluster } }
    expect(await runUnit("cluster-patch", instance)).toMatchObject({
      type: "k8s.cluster-patch.v1",
      outputs: { k8sCluster: { endpoints: [{ hostname: "lb.example.com" }] } },
    })
  })

  test.each([
    [
      "reduced-access-cluster",
      { namespace: entityIn(k8sCluster, "Namespace", "app") },
      "ServiceAccount::scope",
    ],
    ["gateway-api", {}, "ConfigFile::gateway-api"],
    ["coredns", {}, "kubernetes:apps/v1:Deployment::coredns"],
    // The solver's package imports the root, and its mediator accepts only that copy's Namespace.
    ["dns01-issuer", { dnsProvider: DNS_PROVIDER }, "ClusterIssuer::unit"],
    ["vault-issuer", { vaultPkiIssuer: VAULT }, "ClusterIssuer::unit"],
  ])("%s registers its resources and submits its outputs", async (name, inputs, urn) => {
    const { type, outputs, urns } = await runUnit(name, { inputs: { k8sCluster, ...inputs } })
    expect(type).toBe(`k8s.${name}.v1`)
    expect(outputs.k8sCluster ?? outputs.tlsIssuer.implRef.data.cluster).toMatchObject({ id: k8sCluster.id })
    expect(urns).toContainEqual(expect.stringContaining(urn))
  })

  test("cert-manager installs its chart", async () => {
    const stub = path.join(project, "no-download.cjs")
    const source = `require("./node_modules/@highstate/k8s/addon.js").chartArchive = async () => "a.tgz"`
    fs.writeFileSync(stub, source)
    expect(await runUnit("cert-manager", { inputs: { k8sCluster } }, ["-r", stub])).toMatchObject({
      type: "k8s.cert-manager.v1",
      outputs: { k8sCluster },
      urns: expect.arrayContaining([expect.stringContaining("helm.sh/v4:Chart::cert-manager")]),
    })
  })

  test("fails on a bad argument", async () => {
    await expect(runUnit("coredns", { args: { mode: "x" }, inputs: { k8sCluster } })).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining('coredns "unit": args.mode'),
    })
  })
})

test("commands and calls that start together all find a module that has top-level await", async () => {
  const slow = `await new Promise(done => setTimeout(done, 50))\nexport const solve = () => ({ solved: true })`
  writePackage(project, "slow-dns", { "./impl/dns01-solver": slow })
  const source = `
    import "@highstate/pulumi"
    import { dns01SolverMediator, KubeCommand } from "@highstate/k8s"
    const names = ["a", "b", "c", "d"]
    for (const name of names) new KubeCommand(name, { cluster: ${JSON.stringify(k8sCluster)}, create: "version" })
    const solve = () => dns01SolverMediator.call({ package: "slow-dns", data: {} }, {})
    console.log(JSON.stringify(await Promise.all(names.map(solve))))`
  fs.writeFileSync(path.join(project, "together.mjs"), source)
  const [solved, { urns }] = await run(project, ["./together.mjs"])
  expect(solved).toEqual(Array(4).fill({ solved: true }))
  expect(urns.filter(urn => urn.includes("highstate:common:Command::"))).toHaveLength(4)
})

describe("the endpoint resolver", () => {
  const service = {
    clusterId: k8sCluster.id,
    clusterName: "main",
    name: "db",
    namespace: "app",
    isInternal: true,
    selector: { app: "db" },
    targetPort: 5433,
  }
  const implRef = { package: "@highstate/k8s", data: { cluster: k8sCluster } }
  const endpoint = { ...parseEndpoint("db.app.svc:5432"), metadata: { "k8s.service": service }, implRef }

  function resolve(isUnit = true) {
    const source = `
      const module = await import("@highstate/k8s/impl/dynamic-endpoint-resolver")
      const functions = Object.values(module).filter(value => typeof value === "function")
      const endpoint = ${JSON.stringify(endpoint)}
      const resolved = await functions[0]({ endpoint }, endpoint.implRef.data)
      console.log(JSON.stringify({ count: functions.length, resolved }))
      process.exit()`
    fs.writeFileSync(path.join(project, "resolve.mjs"), source)
    return run(project, ["./resolve.mjs"], {}, isUnit)
  }

  test("waits for a sidecar, and gives the endpoint on its name", async () => {
    const [result, { sidecars }] = await resolve()
    const identity = getEntityId(endpoint)
    expect(result).toEqual({
      count: 1,
      resolved: rebaseEndpoint(endpoint, parseEndpoint(`${identity}.highstate.local`)),
    })
    expect(result.resolved).toMatchObject({ port: 5432, implRef, $meta: { type: "network.l4-endpoint.v1" } })
    expect(sidecars).toEqual([
      {
        identity,
        image: images["terminal-kubectl"].image,
        command: ["bash", "-lc"],
        args: [expect.stringContaining("kubectl port-forward")],
        env: { NAMESPACE: "app", SERVICE_NAME: "db", TARGET_PORT: "5432" },
        files: [{ path: "/highstate/kubeconfig", content: KUBECONFIG, secret: true, mode: 0o600 }],
        ports: [{ name: "service", containerPort: 5432, protocol: "tcp" }],
        readiness: { type: "tcp", port: "service", timeoutSeconds: 30 },
      },
    ])
  })

  test("gives a forward of its own outside a unit, and on a platform without sidecars", async () => {
    const [outside] = await resolve(false)
    writeHighstateDouble(project, { hasSidecars: false })
    onTestFinished(() => writeHighstateDouble(project))
    const [older] = await resolve()
    for (const { resolved } of [outside, older])
      expect(resolved).toEqual({ endpoint: expect.objectContaining({ hostname: "localhost", implRef }) })
  })
})
