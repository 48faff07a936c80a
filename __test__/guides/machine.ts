// What the tutorial says that a reader has: an empty folder with the tarball, Pulumi, kubectl and a cluster.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { findEngine } from "../../scripts/engine.mjs"
import { findPrograms } from "../../scripts/programs.mjs"
import { inRoot } from "../../scripts/shell.mjs"
import { startControlPlane, WORKLOAD_CONTROLLERS } from "../cluster/control-plane.ts"
import { applyMinimalCrds } from "../engine/crds.ts"
import { startNode } from "../engine/node.ts"

const HOST = "pulumi-language-nodejs"

/** Writes a program of one line of shell. */
export function writeProgram(file: string, line: string) {
  fs.writeFileSync(file, `#!/bin/sh\n${line}\n`, { mode: 0o755 })
}

/** Packs the build that is there into `folder`, and starts a cluster whose pods a stand-in reports ready. */
export async function startMachine(folder: string) {
  const [bin, home, tarballs] = ["bin", "home", "tarballs"].map(name => path.join(folder, name))
  for (const made of [bin, home]) fs.mkdirSync(made)
  execFileSync(process.execPath, [inRoot("scripts/pack.mjs"), "--no-build", "--destination", tarballs])

  const { paths, missing } = findEngine()
  if (missing.length > 0) throw new Error(`Cannot find ${missing.join(", ")}. Run npm run test:guides.`)
  const programs = { ...paths, ...findPrograms(["kubectl", HOST]).paths }
  for (const [name, file] of Object.entries(programs)) fs.symlinkSync(file, path.join(bin, name))
  if (!programs[HOST])
    writeProgram(path.join(bin, HOST), `exec node '${inRoot("__test__/guides/language-host.cjs")}' "$@"`)

  const plane = await startControlPlane(WORKLOAD_CONTROLLERS)
  const stopNode = startNode(plane)
  await applyMinimalCrds(plane)
  const kubeconfig = path.join(folder, "kubeconfig")
  fs.writeFileSync(kubeconfig, plane.kubeconfig, { mode: 0o600 })

  const ownPath = process.env.PATH.split(path.delimiter).filter(it => !it.includes("node_modules"))
  const variables = {
    PATH: [bin, ...ownPath].join(path.delimiter),
    KUBECONFIG: kubeconfig,
    // Pulumi and kubectl see nothing of this machine's user. npm keeps its cache and its settings.
    HOME: home,
    PULUMI_HOME: path.join(home, ".pulumi"),
    npm_config_cache: process.env.npm_config_cache ?? path.join(os.homedir(), ".npm"),
    npm_config_userconfig: process.env.npm_config_userconfig ?? path.join(os.homedir(), ".npmrc"),
    // Nothing is downloaded but npm packages.
    npm_config_ignore_scripts: "true",
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    PULUMI_SKIP_UPDATE_CHECK: "true",
    // Without a login, Pulumi would turn to its cloud.
    PULUMI_BACKEND_URL: `file://${home}`,
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
  }
  return { plane, bin, tarballs, variables, stop: () => stopNode().finally(plane.stop) }
}
