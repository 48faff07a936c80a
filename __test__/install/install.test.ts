// The package as people get it. These tests install from the npm registry.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import { renderShop } from "../../scripts/examples.mjs"
import { manifest, PLATFORMS } from "../../scripts/platforms.mjs"
import { findRuntimes } from "../../scripts/programs.mjs"
import { root } from "../../scripts/shell.mjs"
import { Project, workspace } from "./project.ts"

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 })

const runtimes = { "this Node": process.execPath, ...findRuntimes().paths }
const lowest = (name: string) => [name, manifest.peerDependencies[name].replace("^", "")]
const OLDEST = Object.fromEntries(["@pulumi/pulumi", "@pulumi/kubernetes"].map(lowest))
const NEWEST = { "@pulumi/pulumi": "latest", "@pulumi/kubernetes": "latest" }
const TOOLS = { typescript: "^5.9.0", "@types/node": "^20.19.0" }

const pack = (...args: string[]) =>
  execFileSync(
    process.execPath,
    [
      `${root}/scripts/pack.mjs`,
      "--no-build",
      "--destination",
      fs.mkdtempSync(`${workspace}/packed-`),
      ...args,
    ],
    { encoding: "utf8", stdio: "pipe" },
  )
    .trim()
    .split("\n")

let [tarball, renamed] = ["", ""]
let expected: object
let oldest: Project

beforeAll(async () => {
  ;[tarball, renamed] = pack()
  expected = {
    urns: (await renderShop()).urns.toSorted(),
    warnings: [],
    isOneCopy: true,
    hasUnits: true,
    port: 1,
  }
  oldest = await new Project({
    dependencies: { ...OLDEST, ...TOOLS, [manifest.name]: `file:${tarball}` },
  }).install()
})
afterAll(() => fs.rmSync(workspace, { recursive: true }))

async function expectShop(project: Project, runtime = process.execPath, entry = "require.cjs") {
  expect(JSON.parse(await project.output(runtime, [entry]))).toEqual(expected)
}

describe("from the tarball, with the oldest SDKs", () => {
  test.each(
    Object.keys(runtimes).flatMap(name => [
      [name, "require.cjs"],
      [name, "import.mjs"],
    ]),
  )("%s renders the example by %s", (name, entry) => expectShop(oldest, runtimes[name], entry))

  test("it has no script and needs no other package of ours", () => {
    const { scripts, optionalDependencies } = oldest.read(`node_modules/${manifest.name}/package.json`)
    expect([scripts, optionalDependencies]).toEqual([undefined, undefined])
    expect(oldest.read("node_modules/@pulumi/pulumi/package.json").version).toBe("3.232.0")
  })

  test("it has the licences of the crates in its binary", () => {
    const file = path.join(oldest.folder, "node_modules", manifest.name, "THIRD-PARTY-NOTICES.txt")
    const notices = fs.readFileSync(file, "utf8")
    expect(notices).toMatch(/^kube \S+: Apache-2.0, .*^From tokio\b.*Permission is hereby granted/ms)
    expect(notices).not.toMatch(/^proptest /m)
  })

  test("its command runs", async () => {
    oldest.write({ "pod.yaml": "kind: Pod\nmetadata: { name: web }" })
    expect(
      await oldest.output("npx", ["--no", "highstate-k8s", "can-reach", "web", "192.0.2.1", "pod.yaml"]),
    ).toContain("can reach")
  })

  test.each([
    ["a default Pulumi project", { module: "commonjs", moduleResolution: "node", target: "es2020" }, "ts"],
    ["nodenext, as CommonJS", { module: "nodenext" }, "cts"],
    ["nodenext, as a module", { module: "nodenext" }, "mts"],
  ])("it type-checks in %s, and wrong arguments do not", async (_, settings, extension) => {
    const subpaths = ["testing", "native", "units", "impl/gateway-route"]
    const wrong = [
      'Deployment.create("a", { namespace, container: { imag: "a" } })',
      'Deployment.create("a", { namespace: "shop" })',
      'new NetworkPolicy("a", { namespace, ingressRule: { fromSelecter: {} } })',
      'web.allowTo("api")',
      'new ClusterAccessScope("a", { namespace, preset: "admin" })',
      "m1.parseEndpoint(80)",
      'm0.render(() => {}, { preview: "yes" })',
    ]
    oldest.write({
      [`typed.${extension}`]: [
        ...subpaths.map((subpath, index) => `import * as m${index} from "${manifest.name}/${subpath}"`),
        fs.readFileSync(path.join(oldest.folder, "index.ts"), "utf8"),
        ...wrong.map(line => `// @ts-expect-error\n${line}`),
      ].join("\n"),
      "tsconfig.json": JSON.stringify({
        compilerOptions: { strict: true, noEmit: true, ...settings },
        files: [`typed.${extension}`],
      }),
    })
    expect(await oldest.output("npx", ["--no", "--", "tsc", "-p", "."])).toBe("")
  })

  test("without a binary, the error says what to do", async () => {
    const folder = path.join(oldest.folder, "node_modules", manifest.name)
    const binary = path.join(
      folder,
      fs.readdirSync(folder).find(file => file.endsWith(".node")),
    )
    fs.renameSync(binary, `${binary}.away`)
    onTestFinished(() => fs.renameSync(`${binary}.away`, binary))
    const { stderr } = await oldest.run(process.execPath, ["require.cjs"])
    expect(stderr).toContain(`no binary that loads on ${process.platform}-${process.arch}. Install a tarball`)
  })
})

test("with the newest SDKs, on Node 24 and on Bun", async () => {
  const project = await new Project({
    dependencies: { ...NEWEST, [manifest.name]: `file:${tarball}` },
  }).install("--prefer-online")
  await expectShop(project, runtimes["Node 24"])
  await expectShop(project, runtimes.Bun, "import.mjs")
})

test.each(["npm", "Bun"])(
  "under the alias and the override, a dependent package gets ours with %s",
  async installer => {
    const alias = "@highstate/k8s"
    const dependencies = {
      ...OLDEST,
      [alias]: `file:${installer === "npm" ? tarball : renamed}`,
      dependent: "file:dependent-1.0.0.tgz",
    }
    const project = new Project({ dependencies, overrides: { [alias]: `$${alias}` } }, alias)
    project.write({
      "dependent/package.json": JSON.stringify({
        name: "dependent",
        version: "1.0.0",
        type: "module",
        main: "index.js",
        dependencies: { [alias]: "^0.24.1" },
      }),
      "dependent/index.js": `export { Deployment, analyzeConnectivity } from "${alias}"`,
      "same.mjs": `import * as theirs from "dependent"; import * as ours from "${alias}"; console.log(String(theirs.Deployment === ours.Deployment), typeof theirs.analyzeConnectivity)`,
    })
    await project.output("npm", ["pack", "./dependent"])
    const runtime = installer === "npm" ? process.execPath : runtimes.Bun
    await (installer === "npm" ? project.install() : project.output(runtime, ["install", "--ignore-scripts"]))
    expect(await project.output(runtime, ["same.mjs"])).toBe("true function\n")
    await expectShop(project, runtime, "import.mjs")
  },
)

test("in the registry's form, it finds its binary in an optional dependency", async () => {
  const own = fs.readdirSync(root).find(file => file.endsWith(".node"))
  const { binary, packageName } = PLATFORMS.find(it => path.basename(it.binary) === own)
  if (!fs.existsSync(binary)) {
    fs.copyFileSync(path.join(root, own), binary)
    onTestFinished(() => fs.rmSync(binary))
  }
  const tarballs = pack("--for-registry")
  // They are not published, so the override says where they are.
  const overrides = Object.fromEntries(
    PLATFORMS.flatMap(it =>
      tarballs.filter(file => file.includes(it.packageName)).map(file => [it.packageName, `file:${file}`]),
    ),
  )
  const project = await new Project({
    dependencies: { ...OLDEST, [manifest.name]: `file:${tarballs.at(-1)}` },
    overrides,
  }).install()
  expect(project.read(`node_modules/${manifest.name}/package.json`).optionalDependencies).toHaveProperty(
    packageName,
    manifest.version,
  )
  expect(fs.readdirSync(path.join(project.folder, "node_modules", manifest.name))).not.toContain(own)
  await expectShop(project)
})

test("publint and attw find nothing", async () => {
  expect(await oldest.output(`${root}/node_modules/.bin/publint`, ["run", tarball, "--strict"])).toContain(
    "All good",
  )
  expect(await oldest.output(`${root}/node_modules/.bin/attw`, [tarball, "--no-definitely-typed"])).toContain(
    "No problems found",
  )
})

test("from a git URL, it builds from source", async () => {
  // A repository of the working tree, so that what is not yet committed is tested too.
  const source = fs.mkdtempSync(path.join(workspace, "source-"))
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
    encoding: "utf8",
  })
  for (const file of files.split("\0").filter(file => file && fs.existsSync(path.join(root, file))))
    fs.cpSync(path.join(root, file), path.join(source, file))
  for (const command of [
    "init",
    "add .",
    "-c user.name=test -c user.email=test@example.com commit -m source",
  ])
    execFileSync("git", command.split(" "), { cwd: source, stdio: "pipe" })

  const project = new Project({
    dependencies: { ...OLDEST, [manifest.name]: `git+${pathToFileURL(source)}` },
  })
  // The crates that it depends on are compiled already.
  const CARGO_TARGET_DIR = process.env.CARGO_TARGET_DIR ?? path.join(root, "target")
  await project.output("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline"], {
    CARGO_TARGET_DIR,
  })
  await expectShop(project)
}, 1_800_000)
