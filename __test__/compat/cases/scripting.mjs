// ScriptBundle and createScriptContainer.
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { needsLinux } from "../../systems.ts"

const masks = [/\/data\/(entrypoint|install-packages|pre-install-packages)\.sh$/]

/** A script that writes one line to the log, then runs `more`. */
export const step = (line, more = "") => `#!/bin/sh\necho "${line}" >> "$STEP_LOG"\n${more}\n`

/** A script that writes each of its arguments to the log, in brackets. */
export const logArguments = name =>
  `#!/bin/sh\n{ printf '%s' '${name}'; for word in "$@"; do printf ' [%s]' "$word"; done; echo; } >> "$STEP_LOG"\n`

/** Lays a bundle's files out in a temporary folder that stands for /scripts, beside a fake apk and apt-get. */
export function unpack(data) {
  needsLinux()
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "bundle-"))
  const local = text => text.replaceAll("/scripts", dir)
  fs.mkdirSync(path.join(dir, ".bin"))
  const files = {
    ...data,
    ".bin/apk": logArguments("apk"),
    ".bin/apt-get": logArguments("apt-get"),
    ".log": "",
  }
  for (const [name, text] of Object.entries(files))
    fs.writeFileSync(path.join(dir, name), local(text), { mode: 0o755 })
  const options = {
    cwd: dir,
    env: { PATH: `${dir}/.bin:${process.env.PATH}`, STEP_LOG: `${dir}/.log` },
    timeout: 20_000,
  }
  const log = () => fs.readFileSync(options.env.STEP_LOG, "utf8").split("\n").filter(Boolean)
  return { local, options, log, remove: () => fs.rmSync(dir, { recursive: true }) }
}

/** Runs the entrypoint with `words` under `shell`. */
export function runBundle(data, words, shell = "bash") {
  const { local, options, log, remove } = unpack(data)
  const { status } = spawnSync(shell, ["/scripts/entrypoint.sh", ...words].map(local), options)
  const result = { status, log: log() }
  remove()
  return result
}

export const bundleOf = ({ k8s, namespace }, environment, distribution = "alpine") =>
  new k8s.ScriptBundle("tools", { namespace: namespace(), distribution, environment })

const describe = ({ k8s }, bundle) => ({
  distribution: bundle.distribution,
  image: bundle.image.apply(image =>
    image === k8s.images[bundle.distribution].image ? "the pinned image" : image,
  ),
  configMap: bundle.configMap,
  environment: bundle.environment,
  volumes: bundle.volumes,
  volumeMounts: bundle.volumeMounts,
  allowedEndpoints: bundle.allowedEndpoints.apply(list => list.map(endpoint => endpoint.$meta.identity)),
})

const describeContainer = ({ k8s }, container) =>
  container.apply(({ bundle, main, allowedEndpoints, image, ...rest }) => ({
    ...rest,
    image: image === k8s.images.alpine.image ? "the pinned image" : image,
    allowedEndpoints: allowedEndpoints.map(endpoint => endpoint.$meta.identity),
  }))

const everyStage = {
  alpine: {
    preInstallPackages: ["curl"],
    preInstallScripts: { "repo.sh": step("repo") },
    packages: ["restic", "jq"],
  },
  ubuntu: {
    preInstallPackages: ["gnupg"],
    preInstallScripts: { "key.sh": step("key") },
    packages: ["rclone"],
  },
  setupScripts: { "z.sh": step("setup z"), "a.sh": step("setup a") },
  cleanupScripts: { "z.sh": step("cleanup z"), "a.sh": step("cleanup a") },
  files: { "main.sh": step("main"), "fail.sh": step("fail", "exit 7") },
}

export default {
  emptyScriptEnvironment: ({ k8s }) => {
    const { alpine, ubuntu, ...rest } = k8s.emptyScriptEnvironment
    const pinned = (own, name) => ({ ...own, image: own.image === k8s.images[name].image })
    return { ...rest, alpine: pinned(alpine, "alpine"), ubuntu: pinned(ubuntu, "ubuntu") }
  },

  "bundle: empty, alpine": { masks, run: ctx => describe(ctx, bundleOf(ctx, undefined)) },
  "bundle: empty, ubuntu": { masks, run: ctx => describe(ctx, bundleOf(ctx, {}, "ubuntu")) },
  "bundle: file names of every stage, alpine": { masks, run: ctx => void bundleOf(ctx, everyStage) },
  "bundle: file names of every stage, ubuntu": {
    masks,
    run: ctx => void bundleOf(ctx, everyStage, "ubuntu"),
  },

  "bundle: environments merge in order": {
    masks,
    run: ctx => {
      const { k8s, pulumi, net } = ctx
      const environment = {
        alpine: { image: "first:1", allowedEndpoints: ["tcp://mirror.example.com:443"] },
        ubuntu: { allowedEndpoints: ["tcp://unused.example.com:443"] },
        files: { "a.txt": "first", "b.txt": pulumi.output("kept") },
        environment: { A: "first", B: "kept" },
        volumes: [{ name: "one", emptyDir: {} }],
        volumeMounts: [{ name: "one", mountPath: "/one" }],
        allowedEndpoints: ["192.0.2.1"],
      }
      const second = {
        alpine: { image: "second:1" },
        files: { "a.txt": "second" },
        environment: { A: "second", B: undefined },
        volumes: [{ name: "two", emptyDir: {} }],
        allowedEndpoints: [net.parseEndpoint("udp://192.0.2.2:53"), "192.0.2.1"],
      }
      const environments = [pulumi.output(second), { alpine: { image: undefined } }]
      return describe(
        ctx,
        new k8s.ScriptBundle("tools", {
          namespace: ctx.namespace(),
          distribution: "alpine",
          environment,
          environments,
        }),
      )
    },
  },

  "bundle: options reach the config map": {
    masks,
    run: ({ k8s, namespace }) => {
      const ns = namespace()
      new k8s.ScriptBundle("tools", { namespace: ns, distribution: "alpine" }, { deletedWith: ns })
    },
  },

  "bundle: an endpoint that does not parse": {
    run: ctx => bundleOf(ctx, { allowedEndpoints: ["tcp://example.com:99999"] }).allowedEndpoints,
    throws: /99999|port/i,
  },

  "container: from the bundle alone": {
    masks,
    run: ctx =>
      describeContainer(
        ctx,
        ctx.k8s.createScriptContainer({
          bundle: bundleOf(ctx, { files: { "main.sh": "x" } }),
          main: "main.sh",
        }),
      ),
  },

  "container: own fields win or follow": {
    masks,
    run: ctx => {
      const { k8s, pulumi, net } = ctx
      const bundle = bundleOf(ctx, {
        files: { "main.sh": "x" },
        environment: { A: "bundle", B: "bundle", C: "bundle" },
      })
      const container = k8s.createScriptContainer({
        bundle: pulumi.output(bundle),
        main: pulumi.output("main.sh"),
        name: "own",
        image: "own:1",
        command: ["/bin/true"],
        args: ["--x"],
        environment: { B: "own", C: undefined, D: "own" },
        volume: { name: "single", emptyDir: {} },
        volumes: [{ name: "more", emptyDir: {} }],
        volumeMounts: [{ name: "more", mountPath: "/more" }],
        allowedEndpoints: [net.parseEndpoint("192.0.2.1")],
      })
      return describeContainer(ctx, container)
    },
  },

  "container: in a job": {
    masks,
    run: ({ k8s, namespace }) => {
      const ns = namespace()
      const secret = k8s.Secret.create("credentials", { namespace: ns, stringData: { password: "p" } })
      const environment = {
        alpine: { image: "alpine:3" },
        files: { "main.sh": "x" },
        environment: { PASSWORD: { secret, key: "password" } },
        volumes: [secret],
        volumeMounts: [{ volume: secret, mountPath: "/credentials" }],
      }
      const bundle = new k8s.ScriptBundle("tools", { namespace: ns, distribution: "alpine", environment })
      k8s.Job.create("backup", {
        namespace: ns,
        container: k8s.createScriptContainer({ bundle, main: "main.sh" }),
      })
    },
  },

  "entrypoint: the order of the stages, alpine": {
    run: ctx => void bundleOf(ctx, everyStage),
    check: ({ assert, manifests }) => {
      const log = [
        "apk [add] [--no-cache] [curl]",
        "repo",
        "apk [add] [--no-cache] [restic] [jq]",
        "setup z",
        "setup a",
        "main",
        "cleanup z",
        "cleanup a",
      ]
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, ["/scripts/main.sh"]), { status: 0, log })
    },
  },

  "entrypoint: the order of the stages, ubuntu": {
    run: ctx => void bundleOf(ctx, { ...everyStage, setupScripts: {}, cleanupScripts: {} }, "ubuntu"),
    check: ({ assert, manifests }) => {
      const log = [
        "apt-get [update]",
        "apt-get [install] [-y] [gnupg]",
        "key",
        "apt-get [update]",
        "apt-get [install] [-y] [rclone]",
        "main",
      ]
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, ["/scripts/main.sh"], "sh"), {
        status: 0,
        log,
      })
    },
  },

  "entrypoint: cleans up after a failure and keeps its status": {
    run: ctx => void bundleOf(ctx, { files: everyStage.files, cleanupScripts: everyStage.cleanupScripts }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, ["/scripts/fail.sh"]), {
        status: 7,
        log: ["fail", "cleanup z", "cleanup a"],
      }),
  },

  "entrypoint: a failed setup stops everything": {
    run: ctx =>
      void bundleOf(ctx, {
        ...everyStage,
        alpine: {},
        setupScripts: { "a.sh": step("setup a", "exit 3"), "b.sh": step("setup b") },
      }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, ["/scripts/main.sh"]), {
        status: 3,
        log: ["setup a"],
      }),
  },

  "entrypoint: a failed cleanup fails the run": {
    run: ctx =>
      void bundleOf(ctx, {
        files: everyStage.files,
        cleanupScripts: { "a.sh": step("cleanup a", "exit 4"), "b.sh": step("cleanup b") },
      }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, ["/scripts/main.sh"]), {
        status: 4,
        log: ["main", "cleanup a"],
      }),
  },

  "entrypoint: refuses to run without a main script": {
    run: ctx => void bundleOf(ctx, everyStage),
    check: ({ assert, manifests }) =>
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, []), { status: 1, log: [] }),
  },

  "entrypoint: blanks in main and in a package separate words": {
    run: ctx =>
      void bundleOf(ctx, { alpine: { packages: ["curl jq"] }, files: { "main.sh": logArguments("main") } }),
    check: ({ assert, manifests }) =>
      assert.deepEqual(runBundle(manifests("ConfigMap")[0].data, ["/scripts/main.sh --full", "x"]).log, [
        "apk [add] [--no-cache] [curl] [jq]",
        "main [--full] [x]",
      ]),
  },
}
