// Every command and code block of the tutorial and the guides, from the packed tarball, in an empty folder.
// The guides go on with the tutorial's project, so these tests run in order.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { afterAll, beforeAll, beforeEach, expect, onTestFailed, test, vi } from "vitest"
import { parse } from "yaml"
import { manifest } from "../../scripts/platforms.mjs"
import { inRoot } from "../../scripts/shell.mjs"
import { GUIDES } from "../package/pages.ts"
import { startMachine, writeProgram } from "./machine.ts"
import { Reader } from "./reader.ts"

vi.setConfig({ testTimeout: 900_000, hookTimeout: 600_000 })

const TARBALL = `highstate-k8s-native-${manifest.version}.tgz`
const pages = Object.fromEntries(
  GUIDES.map(name => [name, fs.readFileSync(inRoot(`docs/${name}.md`), "utf8")]),
)
const [tutorial, cleanUp] = pages.tutorial.split("## Clean up")
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "guides-")))

let machine: Awaited<ReturnType<typeof startMachine>>
let reader: Reader
let hasFailed = false

beforeAll(async () => {
  machine = await startMachine(folder)
  const start = path.join(folder, "start")
  fs.mkdirSync(start)
  fs.copyFileSync(path.join(machine.tarballs, TARBALL), path.join(start, TARBALL))
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|PULUMI_|VITEST|GITHUB_|NODE_(PATH|ENV)|INIT_CWD)/.test(name),
  )
  const variables = {
    ...Object.fromEntries(inherited),
    ...machine.variables,
    NO_COLOR: "1",
    PULUMI_SKIP_CONFIRMATIONS: "true",
    // Type-checking the program on each run would double the time. One test runs tsc instead.
    PULUMI_NODEJS_TRANSPILE_ONLY: "true",
  }
  reader = new Reader(start, variables, path.join(folder, "terminal.json"))
})

beforeEach(({ skip }) => {
  skip(hasFailed, "an earlier page failed")
  onTestFailed(() => {
    hasFailed = true
  })
})

afterAll(async () => {
  await machine?.stop()
  fs.rmSync(folder, { recursive: true, force: true })
})

const get = (kind: string, name: string, namespace = "shop") =>
  machine.plane
    .kubectl(["get", kind, name, "--namespace", namespace, "--output=json"])
    .then(({ stdout, stderr }) => (stdout ? JSON.parse(stdout) : expect.fail(stderr)))

/** Those of the last preview, but for the engine's remarks on plugins from PATH. An update also passes on events of the cluster. */
const previewWarnings = () =>
  reader.output.split("Updating (dev)")[0].match(/warning: (?!using pulumi-|resource plugin).*/g) ?? []

/** The objects that no guide may replace. */
const lasting = () =>
  Promise.all([get("deployment", "api"), get("statefulset", "database"), get("pvc", "data")])
const uids = objects => objects.map(({ metadata }) => metadata.uid)

test("the tutorial deploys an application, without a warning", async () => {
  const [untilUp, rest] = tutorial.split("## Find out why")
  await reader.follow(untilUp)
  expect(previewWarnings()).toEqual([])
  await reader.follow(rest)
  expect((await get("deployment", "api")).status.readyReplicas).toBe(1)
})

test("rotating the password rolls the pods that read it, and replaces neither them nor the claim", async () => {
  const [before, secret] = [await lasting(), await get("secret", "database")]
  await reader.follow(pages["rotating-secrets"])
  const after = await lasting()
  expect((await get("secret", "database")).data.password).not.toBe(secret.data.password)
  expect(uids(after)).toEqual(uids(before))
  expect(after[0].spec.template).not.toEqual(before[0].spec.template)
})

test("the review runs by hand, and so does each command of its workflow", async () => {
  await reader.follow(pages.review)
  const comment = path.join(folder, "comment")
  writeProgram(path.join(machine.bin, "gh"), `echo "$@" > '${comment}'`)
  const context = {
    "vars.PULUMI_BACKEND_URL": `file://${machine.variables.HOME}`,
    "secrets.PULUMI_CONFIG_PASSPHRASE": reader.variables.PULUMI_CONFIG_PASSPHRASE,
    "secrets.KUBECONFIG": machine.plane.kubeconfig,
    "github.token": "made-up",
    "github.event.pull_request.html_url": "the-pull-request",
  }
  const summary = path.join(folder, "summary")
  for (const job of Object.values(parse(reader.read(".github/workflows/review.yml")).jobs))
    for (const { run, env = {} } of job.steps.filter(step => step.run)) {
      const own = Object.entries(env).map(([name, value]) => [
        name,
        context[value.slice(4, -3)] ?? expect.fail(value),
      ])
      const { KUBECONFIG, PULUMI_CONFIG_PASSPHRASE, ...others } = reader.variables
      const variables = {
        ...others,
        ...Object.fromEntries(own),
        RUNNER_TEMP: folder,
        GITHUB_STEP_SUMMARY: summary,
      }
      await new Reader(reader.folder, variables, path.join(folder, "step.json")).run(run)
    }
  expect(fs.readFileSync(summary, "utf8")).toContain("Kubernetes review")
  expect(fs.readFileSync(comment, "utf8")).toContain("pr comment the-pull-request --body-file review.md")
})

test("adopting keeps the objects that were there", async () => {
  const [made, adopted] = pages.adopting.split("## Take them into the program")
  await reader.follow(made)
  const before = await get("deployment", "blog", "legacy")
  await reader.follow(adopted)
  const after = await get("deployment", "blog", "legacy")
  expect(after.metadata.uid).toBe(before.metadata.uid)
  expect(after.spec.template.spec.containers).toMatchObject([
    { name: "nginx", envFrom: [{ secretRef: { name: "smtp" } }] },
  ])
})

test("the production guide adds its objects, and replaces nothing", async () => {
  const before = await lasting()
  await reader.follow(pages.production)
  expect(previewWarnings()).toEqual([])
  expect(uids(await lasting())).toEqual(uids(before))
  for (const kind of ["hpa", "pdb", "serviceaccount"]) await get(kind, "api")
  await get("gateway", "edge")
})

test("the program of all the guides type-checks", () => reader.run("npx --no -- tsc --noEmit"))

test("upgrading to the same build changes nothing", async () => {
  await reader.follow(pages.upgrading)
  expect(reader.output).not.toMatch(/\d+ (to )?(create|update|replace|delete)/)
})

test("the swap installs this package under the original's name", async () => {
  // Our second tarball, which has that name, stands in for the original.
  const original = path.join(machine.tarballs, `highstate-k8s-${manifest.version}.tgz`)
  await reader.run(`
    npm uninstall highstate-k8s-native && npm install '${original}'
    sed -i.before 's|"highstate-k8s-native|"@highstate/k8s|' *.ts`)
  await reader.follow(pages.migrating)
  expect(JSON.parse(reader.read("node_modules/@highstate/k8s/package.json")).name).toBe(
    "highstate-k8s-native",
  )
  expect(reader.output).not.toMatch(/\d+ to (create|update|replace|delete)/)
})

test("the tutorial cleans up", async () => {
  // The production guide has protected the claim.
  await reader.run("pulumi state unprotect --all --yes")
  await reader.follow(cleanUp)
  expect((await machine.plane.kubectl(["get", "namespace", "shop"])).stderr).toContain("NotFound")
})
