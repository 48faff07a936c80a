// Stands in for `pulumi-language-nodejs` where that is not on PATH: no registry that the build uses has it.
// As the real one does, it starts the program with the runner of the project's own Pulumi SDK.
const { spawn } = require("node:child_process")
const { createRequire } = require("node:module")

const fromSdk = createRequire(require.resolve("@pulumi/pulumi"))
const grpc = fromSdk("@grpc/grpc-js")
const { LanguageRuntimeService } = fromSdk("./proto/language_grpc_pb")
const { GetRequiredPluginsResponse, RunResponse } = fromSdk("./proto/language_pb")
const { PluginInfo } = fromSdk("./proto/plugin_pb")

const engine = process.argv.at(-1)
/** The runner's exit code once it has shown the error itself. */
const REPORTED = 32

function run({ request }, respond) {
  const { info, configMap, configsecretkeysList, dryrun, monitorAddress, ...more } = request.toObject()
  const flags = {
    monitor: monitorAddress,
    engine,
    organization: more.organization,
    project: more.project,
    "root-directory": info.rootDirectory,
    stack: more.stack,
    pwd: info.programDirectory,
    parallel: more.parallel,
    "dry-run": dryrun,
  }
  const runner = require.resolve("@pulumi/pulumi/cmd/run", { paths: [info.programDirectory] })
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`)
  const env = {
    ...process.env,
    PULUMI_NODEJS_TYPESCRIPT: "true",
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(configMap)),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(configsecretkeysList),
  }
  spawn(process.execPath, [runner, ...args, info.entryPoint], { env, stdio: "inherit" }).on("exit", code => {
    const response = new RunResponse().setBail(code === REPORTED)
    if (code !== 0 && code !== REPORTED) response.setError(`Program exited with non-zero exit code: ${code}`)
    respond(null, response)
  })
}

const server = new grpc.Server()
server.addService(LanguageRuntimeService, {
  run,
  getPluginInfo: (_, respond) => respond(null, new PluginInfo().setVersion("1.0.0")),
  // The provider is on PATH.
  getRequiredPlugins: (_, respond) => respond(null, new GetRequiredPluginsResponse()),
})
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error
  console.log(port)
})

// A CLI that fails early does not end its host.
const parent = process.ppid
setInterval(() => process.ppid === parent || process.exit(), 1000)
