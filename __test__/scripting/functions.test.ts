// Function scripts. Their text is run by Node here, not by Bun.
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import * as pulumi from "@pulumi/pulumi"
import { expect, onTestFinished, test } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { bundleOf, manifestOf } from "./program.ts"

const propertiesOf = ({ image, volumes, volumeMounts, allowedEndpoints }) => ({
  image,
  volumes,
  volumeMounts,
  allowedEndpoints,
})

function workIn(files: Record<string, string>): string {
  const [home, root] = [process.cwd(), fs.mkdtempSync(path.join(os.tmpdir(), "program-"))]
  fs.mkdirSync(path.join(root, "a/b"), { recursive: true })
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(root, name), text)
  process.chdir(path.join(root, "a/b"))
  onTestFinished(() => {
    process.chdir(home)
    fs.rmSync(root, { recursive: true })
  })
  return root
}

test("a function becomes a program that calls it, beside the nearest package.json", async () => {
  const root = workIn({ "package.json": '{"name":"far"}', "a/package.json": '{"name":"near"}' })
  const greeting = "it's $(captured)"
  const files = { "main.js": pulumi.output((...args) => console.log(greeting, args.length)) }
  const { data } = manifestOf(await render(() => void bundleOf({ files })), "ConfigMap")

  expect(data["main.js"]).toMatch(/^#!\/usr\/local\/bin\/bun\n/)
  fs.writeFileSync(path.join(root, "main.js"), data["main.js"])
  expect(execFileSync(process.execPath, [path.join(root, "main.js")], { encoding: "utf8" })).toBe(
    `${greeting} 0\n`,
  )
  expect(JSON.parse(data["package.json"])).toEqual({ name: "near", dependencies: {}, devDependencies: {} })
})

test.each([
  ["alpine", undefined],
  ["ubuntu", "dry-run"],
  ["alpine", "echo"],
  ["ubuntu", "empty"],
])("on %s it brings Bun, node_modules and the registry (preview: %s)", async (distribution, preview) => {
  const environment = { [distribution]: { image: "own" }, files: { "main.js": () => 1 } }
  const { result } = await render(() => propertiesOf(bundleOf(environment, { distribution })), { preview })
  expect(result.image).toBe(k8s.functionScriptImages[distribution])
  expect(result.volumes.at(-1)).toEqual({ name: "node-modules", emptyDir: {} })
  expect(result.volumeMounts.at(-1)).toEqual({ name: "node-modules", mountPath: "/scripts/node_modules" })
  expect(result.allowedEndpoints.at(-1)).toEqual(k8s.parseEndpoint("tcp://registry.npmjs.org:443"))
})

test("a function that captures a secret is refused, unless a later file replaces it", async () => {
  const program = (...environments) => {
    const password = pulumi.secret("hunter2")
    return bundleOf({ files: { main: () => password.get() } }, { environments }).image
  }
  await expect(render(() => program())).rejects.toThrow(/Secret outputs cannot be captured/)

  const done = await render(() => program({ files: { main: "text" } }))
  expect(Object.keys(manifestOf(done, "ConfigMap").data).sort()).toEqual(["entrypoint.sh", "main"])
  expect(done.result).toBe(k8s.images.alpine.image)
})

test("a package.json among the files clashes with the program's", async () => {
  const files = { "main.js": () => 1, "package.json": "{}" }
  await expect(render(() => void bundleOf({ files }))).rejects.toThrow(
    /files: the file "package.json" also comes/,
  )
})
