// The program of workloads.test.ts: one small workload for each thing that only a real node can show.
import {
  clusterFromKubeconfig,
  createK8sTerminal,
  createScriptContainer,
  Deployment,
  getClusterKubeconfigContent,
  Job,
  Namespace,
  ScriptBundle,
  Secret,
  StatefulSet,
} from "../../dist/index.js"
import { skipAwait } from "../engine/stack.ts"
import { NAMED_USER_IMAGE, TOOLS_IMAGE } from "./images.ts"

const script = (text: string) => `#!/bin/sh\n${text}\n`

/** The pods' security context in each Job that runs a script as a user other than root. */
export const SCRIPT_USERS = {
  user: { runAsUser: 1000 },
  "user-of-passwd": { runAsUser: 65534 },
  "user-and-group": { runAsUser: 1000, runAsGroup: 1000 },
  "with-fs-group": { runAsUser: 1000, runAsGroup: 1000, fsGroup: 2000 },
}

/** Declares the namespaces `plain` and `restricted`. Pulumi does not wait for the Jobs that may fail. */
export function workloadsProgram(kubeconfig: string) {
  const cluster = clusterFromKubeconfig({ path: kubeconfig })
  const plain = Namespace.create("plain", { cluster })
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" }
  const restricted = Namespace.create("restricted", { cluster, hardening: true, metadata: { labels } })
  declareScripts(plain)
  declareRestricted(restricted)
  return { ...declareServers(plain), management: createK8sTerminal(getClusterKubeconfigContent(cluster)) }
}

function bundleIn(namespace: Namespace, name: string, environment: object) {
  const environments = [{ alpine: { image: TOOLS_IMAGE } }, environment]
  return new ScriptBundle(name, { namespace, distribution: "alpine", environments })
}

function declareScripts(namespace: Namespace) {
  const secret = Secret.create("token", { namespace, stringData: { value: "made-up-token" } })
  const bundle = bundleIn(namespace, "scripts", {
    setupScripts: { "b.sh": script("echo first"), "a.sh": script("echo second") },
    cleanupScripts: { "a.sh": script("echo cleaned") },
    files: {
      "greet.sh": script('echo "$TOKEN" "$#" "$@"'),
      "fail.sh": script("exit 7"),
      "linger.sh": script('trap "echo stopped; exit 0" TERM; echo waiting; sleep inf & wait'),
    },
    environment: { TOKEN: { secret, key: "value" } },
  })
  const job = (name: string, main: string, more = {}) =>
    Job.create(name, {
      namespace,
      backoffLimit: 0,
      container: createScriptContainer({ bundle, main, args: ["a b", "*"] }),
      ...more,
    })

  job("whole", "greet.sh")
  for (const name of ["fail", "linger", "missing"]) job(name, `${name}.sh`, { metadata: skipAwait })
}

function declareRestricted(namespace: Namespace) {
  const job = (name: string, container: object, securityContext = {}) =>
    Job.create(name, {
      namespace,
      metadata: skipAwait,
      backoffLimit: 0,
      container,
      template: { spec: { securityContext } },
    })

  const status = 'grep -E "^(Uid|CapBnd|NoNewPrivs|Seccomp):" /proc/self/status; ls /var/run/secrets'
  job(
    "confined",
    { image: TOOLS_IMAGE, command: ["sh", "-c", `${status} 2>&1 || true`] },
    { runAsUser: 1000 },
  )
  job("root-image", { image: TOOLS_IMAGE })
  job("named-user", { image: NAMED_USER_IMAGE })

  const bundle = bundleIn(namespace, "user-scripts", { files: { "id.sh": script("id") } })
  for (const [name, context] of Object.entries(SCRIPT_USERS))
    job(name, createScriptContainer({ bundle, main: "id.sh" }), context)
}

function declareServers(namespace: Namespace) {
  const echo = Deployment.create("echo", {
    namespace,
    container: {
      image: TOOLS_IMAGE,
      command: ["sh", "-c", "trap exit TERM; nc -ll -p 7000 -e cat & wait"],
      port: { name: "echo", containerPort: 7000 },
      readinessProbe: { tcpSocket: { port: "echo" }, periodSeconds: 1 },
    },
    service: { metadata: skipAwait },
    terminal: { shell: "sh" },
  })
  const greeter = Job.create("greeter", {
    namespace,
    container: { image: TOOLS_IMAGE, command: ["echo", "hello"] },
  })
  // Each looks well for some seconds while a replica is missing.
  Deployment.create("crowd", {
    namespace,
    replicas: 4,
    minReadySeconds: 3,
    container: { image: TOOLS_IMAGE },
  })
  StatefulSet.create("steady", {
    namespace,
    minReadySeconds: 3,
    container: { image: TOOLS_IMAGE },
    service: { metadata: skipAwait },
  })

  return {
    endpoint: echo.service.endpoints[0],
    portForwardCluster: namespace.portForwardCluster,
    shell: echo.terminal,
    command: echo.createTerminal("words", {}, ["printf", "[%s]", "it's", "a b", "$HOME"]),
    logs: greeter.logsTerminal,
    endedShell: greeter.terminal,
  }
}
