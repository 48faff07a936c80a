// Runs a Pulumi program of one TypeScript file against this checkout, as often as it is asked to.
import fs from "node:fs"
import { createRequire } from "node:module"
import path from "node:path"
import { compileFunction } from "node:vm"
import { root } from "./shell.mjs"

// From here, the package's own name resolves to this checkout.
const require = createRequire(path.join(root, "package.json"))

/** A function that runs the program's source and returns its exports. `modules` replace those of their names. */
export function programOf(source, filename, modules = {}) {
  const ts = require("typescript")
  const { outputText } = ts.transpileModule(source, {
    compilerOptions: { module: "commonjs", target: "es2022" },
  })
  const evaluate = compileFunction(outputText, ["require", "exports"], { filename })
  return () => {
    const exports = {}
    evaluate(name => modules[name] ?? require(name), exports)
    return exports
  }
}

/** Renders examples/shop. `options` are `render`'s, and its `config` is laid over the sample settings. */
export function renderShop(options = {}) {
  const file = path.join(root, "examples/shop/index.ts")
  const config = {
    kubeconfig: path.join(root, "examples/shop/kubeconfig.sample.yaml"),
    databasePassword: "made-up-password",
    ...options.config,
  }
  const { render } = require("highstate-k8s-native/testing")
  return render(programOf(fs.readFileSync(file, "utf8"), file), { project: "shop", ...options, config })
}
