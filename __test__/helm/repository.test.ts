// The real helm, against a repository on loopback.
import { execFileSync } from "node:child_process"
import { once } from "node:events"
import fs from "node:fs"
import http from "node:http"
import os from "node:os"
import path from "node:path"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { RenderedChart, resolveHelmChart } from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { findPrograms, HELM } from "../../scripts/programs.mjs"
import { root } from "../../scripts/shell.mjs"
import { asOnWindows, runCommands, runProgram, setVariables, sha256, temporaryFolder } from "../commands.ts"

const { helm } = findPrograms(HELM).paths
const packaged = fs.mkdtempSync(path.join(os.tmpdir(), "chart-"))
let archive: Buffer

beforeAll(() => {
  if (!helm) throw new Error("Cannot find helm in KUBEBUILDER_ASSETS or PATH.")
  const source = path.join(root, "__test__/fixtures/charts/demo")
  execFileSync(helm, ["package", source, "--destination", packaged], { env: { HOME: packaged } })
  archive = fs.readFileSync(path.join(packaged, "demo-1.2.3.tgz"))
})

afterAll(() => fs.rmSync(packaged, { recursive: true }))

/** Serves the chart, under another file name than the cache's, and gives the test a new cache. */
async function repository(send = (response: http.ServerResponse): unknown => response.end(archive)) {
  const entry = { apiVersion: "v2", name: "demo", version: "1.2.3", urls: ["download.tgz"] }
  const downloads = { count: 0 }
  const server = http.createServer((request, response) => {
    if (request.url === "/index.yaml")
      return response.end(JSON.stringify({ apiVersion: "v1", entries: { demo: [entry] } }))
    if (request.url !== "/download.tgz") return response.writeHead(404).end()
    downloads.count++
    send(response)
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close().closeAllConnections())

  const home = temporaryFolder()
  setVariables({
    HIGHSTATE_CACHE_DIR: home,
    PATH: `${path.dirname(helm)}${path.delimiter}${process.env.PATH}`,
    ...Object.fromEntries(
      ["CACHE", "CONFIG", "DATA"].map(kind => [`HELM_${kind}_HOME`, path.join(home, kind)]),
    ),
  })
  const repo = `http://127.0.0.1:${server.address().port}`
  return {
    chart: { repo, name: "demo", version: "1.2.3", sha256: sha256(archive) },
    file: path.join(home, "charts/demo-1.2.3.tgz"),
    cached: () => fs.readdirSync(path.join(home, "charts")),
    downloads,
  }
}

test.each([
  ["a shell", program => program],
  ["no shell", asOnWindows],
])(
  "RenderedChart downloads a chart and renders it through %s, with each value as it was written",
  async (_, onMachine) => {
    const { chart, cached } = await repository()
    const motd = 'pa$word "x" `echo y` $(echo z) it\'s; a\nb'
    const values = { motd, "ipam.mode": "kubernetes", list: "{a,b}", "ports[0]": "web", comma: "a\\,b" }
    const { result } = await render(
      onMachine(() => new RenderedChart("demo", { chart, namespace: "shop", values }).manifest),
      {
        respond: runCommands(process.env),
      },
    )

    expect(result).toContain("namespace: shop")
    expect(JSON.parse(atob(/values: (\S+)/.exec(result)[1]))).toEqual({
      motd,
      ipam: { mode: "kubernetes" },
      list: ["a", "b"],
      ports: ["web"],
      comma: "a,b",
    })
    expect(cached()).toEqual(["demo-1.2.3.tgz"])
  },
)

test("calls in one process share a download, and later ones need none", async () => {
  const { chart, file, downloads } = await repository()
  expect(await Promise.all([1, 2, 3].map(() => resolveHelmChart(chart)))).toEqual([file, file, file])
  expect(await resolveHelmChart(chart)).toBe(file)
  expect(downloads.count).toBe(1)
})

test("two processes that download at once both succeed", async () => {
  // Neither is answered until both have asked.
  const waiting = []
  const { chart, file, cached } = await repository(response => {
    if (waiting.push(response) === 2) for (const each of waiting) each.end(archive)
  })
  const source = `require("./dist").resolveHelmChart(${JSON.stringify(chart)}).then(console.log)`
  const runs = await Promise.all(
    [1, 2].map(() => runProgram(process.execPath, ["-e", source], { cwd: root })),
  )

  expect(runs).toEqual([1, 2].map(() => ({ status: 0, stdout: `${file}\n`, stderr: "" })))
  expect(fs.readFileSync(file)).toEqual(archive)
  expect(cached()).toEqual(["demo-1.2.3.tgz"])
})

test("a wrong digest gives both digests, and nothing is cached", async () => {
  const { chart, cached } = await repository()
  const wrong = sha256("another")
  await expect(resolveHelmChart({ ...chart, sha256: wrong })).rejects.toThrow(
    `Helm chart "demo" 1.2.3: the SHA256 of the download is ${chart.sha256}, and chart.sha256 is ${wrong}`,
  )
  expect(cached()).toEqual([])
})

test("a download that is cut off fails, leaves nothing, and works the next time", async () => {
  const { chart, file, cached, downloads } = await repository(response => {
    if (downloads.count > 1) return response.end(archive)
    response.writeHead(200, { "content-length": archive.length })
    response.write(archive.subarray(0, 40), () => response.destroy())
  })
  await expect(resolveHelmChart(chart)).rejects.toThrow(/"demo" 1\.2\.3: helm pull failed .*unexpected EOF/)
  expect(cached()).toEqual([])
  expect(await resolveHelmChart(chart)).toBe(file)
})

test("a corrupt cache entry fails once, and is then downloaded afresh", async () => {
  const { chart, file, cached } = await repository()
  fs.truncateSync(await resolveHelmChart(chart), 40)
  await expect(resolveHelmChart(chart)).rejects.toThrow(/SHA256 of the cached archive .* has been removed/)
  expect(cached()).toEqual([])
  expect(fs.readFileSync(await resolveHelmChart(chart))).toEqual(archive)
  expect(cached()).toEqual([path.basename(file)])
})

test("helm's reason is passed on, without the credentials of the repository's URL", async () => {
  const { chart } = await repository()
  const repo = `${chart.repo.replace("//", "//user:hunter2@")}/absent?token=hunter3`
  const { message } = await resolveHelmChart({ ...chart, repo }).catch(error => error)
  expect(message).toMatch(/127\.0\.0\.1.*404/)
  expect(message).not.toContain("hunter")
})
