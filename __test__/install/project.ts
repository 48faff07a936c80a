// A user's project in a temporary folder, with the example in it.
import fs from "node:fs"
import { createRequire } from "node:module"
import os from "node:os"
import path from "node:path"
import { expect } from "vitest"
import { root } from "../../scripts/shell.mjs"
import { runProgram } from "../commands.ts"

const ts = createRequire(import.meta.url)("typescript")
const shop = fs.readFileSync(path.join(root, "examples/shop/index.ts"), "utf8")
const CONFIG = {
  kubeconfig: path.join(root, "examples/shop/kubeconfig.sample.yaml"),
  databasePassword: "made-up-password",
}

/** Holds every project of a run. */
export const workspace = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "install-")))

/** Renders the example, and has a subpath make one of the root's classes from another. `load` is `require` or `import`. */
const programFor = (name: string, load: string, extension: string) => `
  (async () => {
    const paths = ["", "/testing", "/native", "/units", "/impl/tls-certificate"].map(subpath => "${name}" + subpath)
    const [k8s, testing, native, units, impl] = await Promise.all(paths.map(id => ${load}(id)))
    const shop = await testing.render(() => ${load}("./shop.${extension}").then?.(it => ({ ...it })) ?? ${load}("./shop.${extension}"), { project: "shop", config: ${JSON.stringify(CONFIG)} })
    const { result } = await testing.render(async () => {
      const cluster = k8s.clusterFromKubeconfig({ path: ${JSON.stringify(CONFIG.kubeconfig)} })
      const spec = { dnsNames: ["example.com"], metadata: { "k8s.namespace": k8s.Namespace.create("app", { cluster }) } }
      const { resource } = await impl.createCertificate({ name: "tls", spec }, { cluster, clusterIssuerName: "a" })
      return resource instanceof k8s.Certificate
    })
    const other = await import("${name}")
    const isOneCopy = result && other.Deployment === k8s.Deployment && shop.connectivity instanceof native.Connectivity
    console.log(JSON.stringify({ urns: shop.urns.sort(), warnings: shop.connectivity.warnings, isOneCopy, hasUnits: "coreDns" in units, port: k8s.parseEndpoint("a:1").port }))
  })()`

export class Project {
  readonly folder = fs.mkdtempSync(path.join(workspace, "project-"))

  /** `name` is what its programs import the package as. */
  constructor(manifest: object, name = "highstate-k8s-native") {
    const source = shop.replace('"highstate-k8s-native"', JSON.stringify(name))
    const compiled = (module: string) =>
      ts.transpileModule(source, { compilerOptions: { module, target: "es2022" } }).outputText
    this.write({
      "package.json": JSON.stringify({ name: "project", private: true, ...manifest }),
      "index.ts": source,
      "shop.cjs": compiled("commonjs"),
      "shop.mjs": compiled("es2022"),
      "require.cjs": programFor(name, "require", "cjs"),
      "import.mjs": programFor(name, "import", "mjs"),
    })
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true })
      fs.writeFileSync(path.join(this.folder, name), text)
    }
  }

  read(file: string) {
    return JSON.parse(fs.readFileSync(path.join(this.folder, file), "utf8"))
  }

  /** Runs a program there, with none of what `npm run` has put into the environment. */
  run(program: string, args: string[], more = {}) {
    const own = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|INIT_CWD|NODE_PATH)/.test(name),
    )
    const PATH = process.env.PATH.split(path.delimiter)
      .filter(folder => !folder.includes("node_modules"))
      .join(path.delimiter)
    return runProgram(program, args, { cwd: this.folder, env: { ...Object.fromEntries(own), PATH, ...more } })
  }

  /** What a program that must succeed prints. */
  async output(program: string, args: string[], more = {}) {
    const { status, stdout, stderr } = await this.run(program, args, more)
    expect(status, stdout + stderr).toBe(0)
    return stdout
  }

  /** No install script runs, and so neither does Rust. */
  async install(...more: string[]) {
    await this.output("npm", [
      "install",
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
      ...more,
    ])
    return this
  }
}
