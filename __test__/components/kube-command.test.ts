import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import { Deployment, KubeCommand, Namespace } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { LOCAL_COMMAND, setVariables } from "../commands.ts"
import { runCase } from "../compat/harness.mjs"
import { makeCluster } from "../support.ts"

const cluster = makeCluster()
const LOCAL = `highstate:common:Command$${LOCAL_COMMAND}::kubectl-nodes`

test("a secret keeps its own command secret, and the kubeconfig always is", async () => {
  const { resources, plaintextState, returned } = await runCase("secret", ({ respond }) => {
    respond(LOCAL_COMMAND, () => ({ stdout: "done" }))
    const args = { cluster, create: ["annotate", pulumi.secret("hunter2")], delete: "get nodes" }
    return new KubeCommand("nodes", args, { ignoreChanges: ["stdin"] }).command.apply(it => it.wait())
  })
  expect(resources[LOCAL].inputs.create).toContain("kubectl annotate hunter2")
  expect(resources[LOCAL].options.ignoreChanges).toEqual([
    "stdin",
    "create",
    "update",
    "delete",
    "environment",
    "dir",
  ])
  expect(plaintextState).toContain("kubectl get nodes")
  expect(plaintextState).not.toMatch(/hunter2|cluster-admin-token/)
  expect(returned).toBe("done")
})

test("no input depends on the machine, since a change would run the command again", async () => {
  const inputsAt = async (HOME: string) => {
    setVariables({ HOME, USERPROFILE: HOME })
    const run = () => void new KubeCommand("nodes", { cluster, create: "get nodes" })
    return (await runCase("home", run)).resources[LOCAL].inputs
  }
  expect(await inputsAt("/home/laptop")).toEqual(await inputsAt("/home/ci"))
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
