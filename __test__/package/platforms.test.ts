// What keeps the package and its tests whole on the systems that this run is not on.
import fs from "node:fs"
import { expect, test } from "vitest"
import { manifest, PLATFORMS } from "../../scripts/platforms.mjs"
import { inRoot, root } from "../../scripts/shell.mjs"
import { obstacleTo, SUITES } from "../../scripts/suites.mjs"
import { runProgram } from "../commands.ts"

const read = (file: string) => fs.readFileSync(inRoot(file), "utf8")

test.each(PLATFORMS)("$name has a package, a place in the loader and a build in the release", platform => {
  const { name, packageName, target } = platform
  const [os, cpu] = name.split("-")
  expect(JSON.parse(read(`npm/${name}/package.json`))).toMatchObject({
    name: packageName,
    version: manifest.version,
    os: [os],
    cpu: [cpu],
  })
  expect(manifest.napi.targets).toContain(target)
  expect(read("addon.js")).toContain(`require('${packageName}')`)
  expect(read(".github/workflows/release.yml")).toMatch(
    new RegExp(`platform: ${name}\\s+target: ${target}\\s`),
  )
})

test.each(Object.entries(SUITES))("on Linux, only a missing program keeps %s from running", (_, suite) => {
  const lacking = (...missing: string[]) => ({ ...suite, find: () => ({ missing }) })
  expect(obstacleTo(lacking(), "linux")).toBeUndefined()
  expect(obstacleTo(lacking("etcd"), "linux")).toMatchObject({ isForThisSystem: true })
  expect(obstacleTo(lacking(), "win32")).toMatchObject({ isForThisSystem: false })
})

test("the check of a prebuilt binary passes on this build", async () => {
  const binary = fs.readdirSync(root).find(file => file.endsWith(".node"))
  const result = await runProgram(process.execPath, ["__test__/install/binary.cjs", binary], { cwd: root })
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining(`${binary} works`) })
})

test("Windows and macOS can check every file out", () => {
  const files = ["__test__", "docs", "examples", "fuzz/seeds", "lib", "scripts", "src"]
    // The copy that runs on other SDKs has no fuzz targets.
    .filter(folder => fs.existsSync(inRoot(folder)))
    .flatMap(folder => fs.readdirSync(inRoot(folder), { recursive: true }).map(file => `${folder}/${file}`))
    .filter(file => !file.includes("node_modules"))
  const forbidden = /[<>:"|?*]|[. ]$|\/(aux|con|nul|prn|com\d|lpt\d)(\.|\/|$)/i
  expect(files.filter(file => forbidden.test(file))).toEqual([])
  expect(new Set(files.map(file => file.toLowerCase())).size).toBe(files.length)
})
