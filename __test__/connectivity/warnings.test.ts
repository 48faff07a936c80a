// Warnings on the command line, their silences, and the options that settle doubts.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import path from "node:path"
import { describe, expect, test } from "vitest"
import { manifestsToYaml } from "../../index.js"
import { bin } from "../../package.json"
import { root } from "../../scripts/shell.mjs"
import { temporaryFolder } from "../commands.ts"
import { deployment, policy } from "./manifests.ts"

function cli(command: string, files: Record<string, string>) {
  const cwd = temporaryFolder()
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text)
  return spawnSync(process.execPath, [path.join(root, bin["highstate-k8s"]), ...command.split(" ")], {
    cwd,
    encoding: "utf8",
  })
}

const bare = { "app.yaml": `# Two\n${manifestsToYaml([deployment("a/one"), deployment("a/two")])}` }
const silence = (object: string) => `silence:\n  - { code: no-policy, object: ${object}, reason: Legacy }\n`

describe("warnings", { timeout: 120_000 }, () => {
  test("one cause is one line, with its place, and then its fix", () => {
    expect(cli("connections .", bare).stderr.split("\n")).toEqual([
      expect.stringMatching(
        /^warning: app.yaml:\d+: no policy selects a\/one.*likewise a\/two.* \[no-policy\]$/,
      ),
      expect.stringMatching(/^ {2}fix: add a policy/),
      "",
    ])
  })

  test("the default config file is read, unless another is named", () => {
    const files = { ...bare, ".highstate-k8s.yaml": silence("a/one"), other: silence("a/two") }
    expect(cli("connections .", files).stderr.match(/a\/\w+/g)).toEqual(["a/two"])
    expect(cli("connections . --config other", files).stderr.match(/a\/\w+/g)).toEqual(["a/one"])
    expect(cli("connections . --config none", files)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("none: cannot be read"),
    })
  })

  test("the config file excludes files, and its unused silence is shown at its line", () => {
    const config = `exclude: [broken.yaml]\n${silence("a/gone")}`
    expect(
      cli("connections .", { ...bare, "broken.yaml": "[", ".highstate-k8s.yaml": config }),
    ).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/warning: .highstate-k8s.yaml:3: .*a\/gone.*\[unused-silence\]/),
    })
  })

  test("the enforcer and the pods' range settle an answer, as flags or in the config file", () => {
    const ingress = [{ from: [{ ipBlock: { cidr: "10.0.0.0/8" } }] }]
    const files = { ...bare, "policy.yaml": manifestsToYaml([policy("a/private", { ingress })]) }
    const status = (flags: string, more = {}) =>
      cli(`can-reach one two .${flags}`, { ...files, ...more }).status
    expect(status("")).toBe(3)
    expect(status(" --enforcer cilium")).toBe(1)
    expect(status(" --enforcer calico --pod-cidr 10.1.0.0/16 --pod-cidr 10.2.0.0/16")).toBe(0)
    expect(status("", { ".highstate-k8s.yaml": "enforcer: calico\npodCidrs: [10.1.0.0/16]" })).toBe(0)
    expect(status(" --enforcer flannel")).toBe(2)
  })
})
