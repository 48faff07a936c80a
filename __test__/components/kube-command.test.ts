import fs from "node:fs"
import path from "node:path"
import * as pulumi from "@pulumi/pulumi"
import { expect, onTestFinished, test } from "vitest"
import { Deployment, KubeCommand, Namespace } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { root } from "../../scripts/shell.mjs"
import { LOCAL_COMMAND, setVariables, temporaryFolder } from "../commands.ts"
import { runCase } from "../compat/harness.mjs"
import { makeCluster } from "../support.ts"

const cluster = makeCluster()
const LOCAL = `highstate:common:Command$${LOCAL_COMMAND}::kubectl-nodes`

const PLATFORM = {
  pulumi: "export const getImportBaseUrl = () => new URL('../../../package.json', import.meta.url)",
  common: `
    import { createRequire } from "node:module"
    const { ComponentResource, output } = createRequire(${JSON.stringify(`${root}/`)})("@pulumi/pulumi")
    export const MaterializedFile = { for: entity => ({ path: "/materialized/" + entity.meta.name }) }
    export class Command extends ComponentResource {
      constructor(name, args, opts) {
        super("highstate:common:Command", name, {}, opts)
        Object.assign(this, { given: { args, opts }, stdout: output("out"), stderr: output("err") })
      }
    }`,
}

/** Makes the test a Highstate unit, whose project has doubles of these packages. */
function becomeUnit(...packages: string[]) {
  const [project, before] = [temporaryFolder(), process.cwd()]
  for (const name of packages) {
    const folder = path.join(project, "node_modules/@highstate", name)
    fs.mkdirSync(folder, { recursive: true })
    fs.writeFileSync(path.join(folder, "package.json"), '{ "type": "module", "exports": "./index.js" }')
    fs.writeFileSync(path.join(folder, "index.js"), PLATFORM[name])
  }
  setVariables({ HIGHSTATE_RUNTIME_ENDPOINT: "unused", HIGHSTATE_RUNTIME_TOKEN: "unused" })
  process.chdir(project)
  onTestFinished(() => process.chdir(before))
}

test("in a unit, the platform's Command gets the bare line, the file and kubectl", async () => {
  becomeUnit("pulumi", "common")
  const { result, urns } = await render(() => {
    const parent = new pulumi.ComponentResource("test:index:Parent", "parent")
    const args = { cluster, namespace: "app", create: ["get", "nodes"], delete: "version" }
    const { command, stdout, stderr } = new KubeCommand("nodes", args, { parent, protect: true })
    return { given: command.apply(it => it.given), stdout, stderr }
  })
  const digest = expect.stringMatching(/^[0-9a-f]{64}$/)
  expect(result).toEqual({
    stdout: "out",
    stderr: "err",
    given: {
      opts: { protect: true },
      args: {
        host: "local",
        create: "kubectl -n app get nodes",
        delete: "kubectl -n app version",
        files: [{ path: "/materialized/kubeconfig" }],
        environment: { KUBECONFIG: "/materialized/kubeconfig" },
        binaries: {
          kubectl: {
            url: "https://dl.k8s.io/release/v{version}/bin/linux/{arch}/kubectl",
            params: { version: "1.36.2", arch: ["amd64", "arm64"] },
            sha256: { "1.36.2-amd64": digest, "1.36.2-arm64": digest },
          },
        },
      },
    },
  })
  expect(urns).toContain("urn:pulumi:stack::project::highstate:common:Command::kubectl-nodes")
})

test("a unit without @highstate/common gets the built-in Command", async () => {
  becomeUnit("pulumi")
  const { resources } = await runCase(
    "unit",
    () => new KubeCommand("nodes", { cluster, create: "get nodes" }),
  )
  expect(resources[LOCAL].inputs.create).toMatch(/mktemp.*\nkubectl get nodes$/s)
})

test("a secret keeps its own command secret, and the kubeconfig always is", async () => {
  const { resources, plaintextState, returned } = await runCase("secret", ({ respond }) => {
    respond(LOCAL_COMMAND, () => ({ stdout: "done" }))
    const args = { cluster, create: ["annotate", pulumi.secret("hunter2")], delete: "get nodes" }
    return new KubeCommand("nodes", args, { ignoreChanges: ["dir"] }).command.apply(it => it.wait())
  })
  expect(resources[LOCAL].inputs.create).toContain("kubectl annotate hunter2")
  expect(resources[LOCAL].options.ignoreChanges).toEqual(["dir", "create", "update", "delete", "environment"])
  expect(plaintextState).toContain("kubectl get nodes")
  expect(plaintextState).not.toMatch(/hunter2|cluster-admin-token/)
  expect(returned).toBe("done")
})

test("execInto waits for its workload", async () => {
  const { waitsFor } = await runCase("exec", ({ namespace }) => {
    const workload = Deployment.create("web", { namespace: namespace(), container: { image: "web" } })
    KubeCommand.execInto("nodes", { workload, create: "true" })
  })
  expect(waitsFor(LOCAL)).toContain("highstate:k8s:Deployment$kubernetes:apps/v1:Deployment::web")
})

test("a preview that knows nothing of the cluster registers the command", async () => {
  const { urns } = await render(
    () => void new KubeCommand("nodes", { cluster: pulumi.output(pulumi.unknown), create: "get nodes" }),
    {
      preview: "empty",
    },
  )
  expect(urns).toContain(`urn:pulumi:stack::project::${LOCAL}`)
})

test.each([
  [() => new KubeCommand("a", { cluster }), 'KubeCommand "a": create: expected a command'],
  [() => new KubeCommand("a", { create: "version" }), 'KubeCommand "a": cluster: is required'],
  [
    () => KubeCommand.forNamespace("a", { namespace: "app", create: "version" }),
    "namespace: expected a Namespace",
  ],
  [
    () => KubeCommand.execInto("a", { workload: Namespace.create("a", { cluster }), create: "true" }),
    "workload: expected",
  ],
])("refuses bad arguments (%#)", async (program, message) => {
  await expect(render(program)).rejects.toThrow(message)
})
