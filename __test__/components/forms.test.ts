// Data from files, names that Kubernetes refuses, and what else would fail only in the cluster.
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import * as pulumi from "@pulumi/pulumi"
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest"
import * as k8s from "../../dist/index.js"
import { render } from "../../dist/testing/index.js"
import { makeCluster, only } from "../support.ts"

const container = { image: "example.com/web:1", port: 8080 }

async function run(program: (namespace: k8s.Namespace) => unknown) {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  warn.mockClear()
  const made = await render(() =>
    program(
      k8s.Namespace.create("app", { cluster: makeCluster(), hardening: { noPortForwardAccount: true } }),
    ),
  )
  return { ...made, warnings: warn.mock.calls.map(([line]) => line.replace(/^warning: \[runtime\] /, "")) }
}

describe("files", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "files-"))
  afterAll(() => fs.rmSync(folder, { recursive: true }))
  fs.writeFileSync(path.join(folder, "app.conf"), "listen 80\n")
  fs.writeFileSync(path.join(folder, "logo.png"), Buffer.from([0x89, 0]))
  fs.writeFileSync(path.join(folder, ".env"), "made-up")

  test("a misspelt argument, which would leave the data out, draws a warning", async () => {
    const { warnings } = await run(namespace => {
      k8s.ConfigMap.create("conf", { namespace, file: "app.conf", stringData: undefined })
      k8s.Secret.create("keys", { namespace, stringdata: { a: "made-up" }, unrelated: 1 })
    })
    expect(warnings).toEqual([
      'ConfigMap "conf": the unknown key "file" is ignored; did you mean files?',
      'Secret "keys": the unknown key "stringdata" is ignored; did you mean stringData?',
    ])
  })

  test("a ConfigMap takes a folder beside its own values", async () => {
    const made = await run(namespace => {
      k8s.ConfigMap.create("conf", {
        namespace,
        folder: pulumi.output(folder),
        data: { a: pulumi.output("b") },
      })
    })
    const { data, binaryData } = only(made, "ConfigMap")
    expect([data, binaryData, made.warnings]).toEqual([
      { a: "b", "app.conf": "listen 80\n" },
      { "logo.png": "iQA=" },
      [],
    ])
  })

  test("a Secret's files are secret, and a reference to their keys is sound", async () => {
    const { result, warnings } = await run(namespace => {
      const secret = k8s.Secret.create("env", {
        namespace,
        files: { env: path.join(folder, ".env") },
        stringData: { a: "b" },
      })
      k8s.Job.create("job", {
        namespace,
        container: { ...container, environment: { ENV: { secret, key: "env" } } },
      })
      return [secret.getValue("env"), secret.getValue("a"), pulumi.isSecret(secret.data)]
    })
    expect([result, warnings]).toEqual([["made-up", "b", true], []])
  })

  test("a missing file is an error that names the argument", async () => {
    const missing = run(
      namespace => void k8s.Secret.create("tls", { namespace, files: { key: path.join(folder, "none") } }),
    )
    await expect(missing).rejects.toThrow('Secret "tls": files["key"]: does not exist')
  })
})

describe("names", () => {
  test("what refers to a repaired name follows it", async () => {
    const made = await run(namespace => {
      const volume = k8s.ConfigMap.create("myConf", { namespace })
      k8s.StatefulSet.create("my store", { namespace, container: { ...container, volume } })
    })
    const [set, service] = [only(made, "StatefulSet"), only(made, "Service")]
    expect(set.metadata.name).toMatch(/^my-store-[0-9a-f]{8}$/)
    expect(set.spec.serviceName).toBe(service.metadata.name)
    expect(set.spec.template.metadata.labels).toEqual(service.spec.selector)
    expect(set.spec.template.spec.volumes[0].configMap.name).toBe(only(made, "ConfigMap").metadata.name)
    expect(made.warnings).toEqual([expect.stringContaining(`so it is called "${service.metadata.name}"`)])
  })

  test("a given name stays, with a warning that shows no secret", async () => {
    const made = await run(namespace => {
      const metadata = { labels: { tier: "a b" } }
      k8s.Service.create("web", {
        namespace,
        name: pulumi.secret("Hidden"),
        metadata,
        port: { name: "HTTP", port: 80 },
      })
    })
    expect(only(made, "Service").metadata.name).toBe("Hidden")
    expect(made.warnings.sort()).toEqual([
      expect.stringContaining('refuses the port name "HTTP"'),
      expect.stringContaining('metadata.labels: Kubernetes refuses the value of "tier"'),
      expect.stringContaining("the name [secret] is refused"),
    ])
  })
})

describe("workloads of one name", () => {
  const warningsOf = async (api: object, job: (namespace) => object) => {
    const { warnings } = await run(namespace => {
      k8s.Job.create("api", { namespace, container, ...job(namespace) })
      k8s.Deployment.create("api", { namespace, container, ...api })
    })
    return warnings.map(it => it.split(",")[0])
  }

  test("are told that a Service or a policy selects both", async () => {
    expect(await warningsOf({ service: {}, networkPolicy: {} }, () => ({}))).toEqual([
      'Deployment "api": its Service also selects the pods of Job "api"',
      'Deployment "api": its NetworkPolicy also selects the pods of Job "api"',
    ])
  })

  test("are left alone if nothing selects both, or the program means it to", async () => {
    const labelled = (name: string) => () => ({
      template: { metadata: { labels: { "app.kubernetes.io/name": name } } },
    })
    const elsewhere = ({ cluster }) => ({ namespace: k8s.Namespace.create("other", { cluster }) })
    expect(await warningsOf({}, () => ({}))).toEqual([])
    expect(await warningsOf({ service: { selector: { a: "b" } } }, () => ({}))).toEqual([])
    for (const job of [elsewhere, labelled("migrate"), labelled("api")])
      expect(await warningsOf({ service: {} }, job)).toEqual([])
  })
})

test("a scope warns of a verb that its resources make useless", async () => {
  const { warnings } = await run(async namespace => {
    const rule = { apiGroups: [""], resources: ["configmaps"], verbs: ["get", "create"] }
    new k8s.ClusterAccessScope("editor", {
      namespace,
      rule,
      resources: [k8s.ConfigMap.create("flags", { namespace })],
    })
  })
  expect(warnings).toEqual([expect.stringContaining("a request to create has no name")])
})
