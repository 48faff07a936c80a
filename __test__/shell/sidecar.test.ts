import { execFileSync, spawnSync } from "node:child_process"
import fs from "node:fs"
import { expect, test } from "vitest"
import { parseEndpoint, portForwardSidecar } from "../../index.js"
import { temporaryFolder } from "../commands.ts"
import { makeCluster } from "../support"

const cluster = makeCluster()
const service = {
  clusterId: cluster.id,
  clusterName: cluster.name,
  name: "$(echo db) *",
  namespace: "a b",
  isInternal: true,
  selector: {},
  targetPort: 5432,
}
const endpoint = { ...parseEndpoint("db:5432"), metadata: { "k8s.service": service } }
const { sidecar } = portForwardSidecar({ endpoint, cluster, image: "kubectl" })

/** Runs the script with a kubectl that prints its arguments. */
function run(env: object) {
  const folder = temporaryFolder()
  fs.writeFileSync(`${folder}/kubectl`, `#!/bin/sh\nprintf '%s\\n' "$@"\n`, { mode: 0o755 })
  return spawnSync("bash", ["-c", ...sidecar.args], {
    env: { PATH: `${folder}:${process.env.PATH}`, ...sidecar.env, ...env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
  })
}

test("the sidecar's script passes shellcheck", () => {
  expect(
    execFileSync("shellcheck", ["--shell=bash", "-"], { input: sidecar.args[0], encoding: "utf8" }),
  ).toBe("")
})

test("it gives kubectl each name as one word", () => {
  expect(run({ HIGHSTATE_SIDECAR_IP: "127.0.0.2" }).stdout.trimEnd().split("\n")).toEqual([
    "port-forward",
    "--kubeconfig=/highstate/kubeconfig",
    "--address=127.0.0.2",
    "--namespace=a b",
    "service/$(echo db) *",
    "5432:5432",
  ])
})

test("it does not listen without an address", () => {
  expect(run({})).toMatchObject({ stdout: "", stderr: expect.stringContaining("HIGHSTATE_SIDECAR_IP") })
})
