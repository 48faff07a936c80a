// Commands on Windows, where the `command` provider would hand a line to cmd.exe.
import * as pulumi from "@pulumi/pulumi"
import { expect, test } from "vitest"
import { KubeCommand, RenderedChart } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { asOnWindows, cachedChart, LOCAL_COMMAND } from "../commands.ts"
import { runCase } from "../compat/harness.mjs"
import { makeCluster } from "../support.ts"

const command = () => new KubeCommand("nodes", { cluster: makeCluster(), create: "get nodes" }).stdout

test("a KubeCommand is refused in a deployment, and says why", async () => {
  await expect(render(asOnWindows(command))).rejects.toThrow(/KubeCommand "nodes": .*POSIX shell.*WSL/)
})

test("a KubeCommand can still be tested, since mocks run nothing", async () => {
  const { urns } = await render(asOnWindows(command, { deploys: false }))
  expect(urns.filter(urn => urn.includes(LOCAL_COMMAND))).toHaveLength(1)
})

test("a RenderedChart runs helm without a shell, and a secret among its arguments stays one", async () => {
  const chart = cachedChart()
  const values = { password: pulumi.secret("hunter2 & %PATH%") }
  const { resources, plaintextState } = await runCase(
    "windows",
    asOnWindows(() => void new RenderedChart("demo", { chart, values })),
  )
  expect(resources[`highstate:k8s:RenderedChart$${LOCAL_COMMAND}::demo`].inputs).toMatchObject({
    interpreter: ["helm", "template", "--set=password=hunter2 & %PATH%"],
    create: expect.stringMatching(/demo-1\.2\.3\.tgz$/),
  })
  expect(plaintextState).not.toContain("hunter2")
})
