// The command line's options, and its help.
import { isatty } from "node:tty"
import { parseArgs } from "node:util"
import type { ConnectivityWarning } from "../native"

const CODES: Record<ConnectivityWarning["code"], true> = {
  "not-modelled": true,
  "ignored-field": true,
  duplicate: true,
  "undeclared-namespace": true,
  "invalid-policy": true,
  "cut-off": true,
  "broken-backend": true,
  "service-port": true,
  "equal-priority": true,
  "shadowed-rule": true,
  "unknown-port": true,
  "open-at-one-end": true,
  "selects-nothing": true,
  "no-dns": true,
  "open-to-internet": true,
  "no-policy": true,
  "unused-silence": true,
}

const OPTIONS = {
  format: { type: "string", short: "o" },
  port: { type: "string", short: "p" },
  namespace: { type: "string", short: "n" },
  kubeconfig: { type: "string" },
  context: { type: "string" },
  timeout: { type: "string" },
  ingress: { type: "boolean" },
  config: { type: "string" },
  enforcer: { type: "string" },
  "pod-cidr": { type: "string", multiple: true },
  dns: { type: "string" },
  "cluster-domain": { type: "string" },
  provider: { type: "string", multiple: true },
  "fail-on": { type: "string" },
  strict: { type: "boolean" },
  ignore: { type: "string", multiple: true },
  exclude: { type: "string", multiple: true },
  verbose: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const

/** The options as they were given. */
export type Options = Partial<
  Record<"format" | "port" | "namespace" | "kubeconfig" | "context" | "timeout", string> &
    Record<"config" | "enforcer" | "dns" | "cluster-domain", string> &
    Record<"pod-cidr", string[]> &
    Record<"ingress" | "strict" | "verbose" | "help" | "version", boolean> &
    Record<"fail-on", string> &
    Record<"provider", string[]> &
    Record<"ignore" | "exclude", string[]>
>

/** Reads the process's arguments. Of a repeated option only the last would count, so that is refused. */
export function readArguments(): { options: Options; positionals: string[] } {
  const { values, positionals, tokens } = parseArgs({
    options: OPTIONS,
    allowPositionals: true,
    tokens: true,
  })
  const names = tokens.flatMap(token =>
    token.kind === "option" && token.value !== undefined ? [token.name] : [],
  )
  const repeated = names.find((name, index) => !("multiple" in OPTIONS[name]) && names.indexOf(name) < index)
  if (repeated) throw new Error(`--${repeated} is given twice; run one command for each`)
  if (values.ignore?.some(code => !Object.hasOwn(CODES, code)))
    throw new Error(`--ignore: expected one of ${Object.keys(CODES).join(", ")}`)
  return { options: values, positionals }
}

/** Whether standard input is a terminal. Touching `process.stdin` would make a pipe non-blocking, and fail a slow writer. */
export const isInteractive = (): boolean => isatty(0)

/** What `--help` prints. */
export const USAGE = `Who can reach whom under Kubernetes network policies.

  highstate-k8s connections <input>...
  highstate-k8s can-reach <from> <to> <input>... [--port <port>]
  highstate-k8s diff <before> <after>
  highstate-k8s review <before> <after> [--fail-on <severity>]
  highstate-k8s suggest <input>...

An input is a YAML or JSON file, a folder of them, or - for standard input, which is the default in a pipe.
It may be the output of pulumi stack export, or of pulumi preview --json --show-sames, which alone gives
diff and review both sides. highstate-k8s review --help has the details.
A peer is name, namespace/name, namespace/name[Kind], an address, a subnet, internet, or * for anyone.
<to> may be a Service too: namespace/name[Service], or its DNS name. --port is then the Service's.

  -o, --format <name>     connections: table (the default), txt, json, mermaid, dot or html
                          can-reach: txt (the default) or json
                          diff: table (the default), txt or json
                          review: markdown (the default), json or sarif
                          suggest: yaml (the default), or ts for allowTo calls
  -p, --port <port>       8080, 53/UDP or a port's name. The default is any port
  -n, --namespace <name>  where objects without a namespace are. The default is default
      --exclude <pattern> leaves out files and folders, such as tests or 'apps/**/dev'. It may be repeated
      --verbose           lists the files that were left out, and why
      --kubeconfig <file> reads a live cluster, in the place of the inputs or of diff's <before>
      --context <name>    the context to use there
      --timeout <seconds> for reading that cluster. The default is 30
      --ingress           connections: lists only what Ingresses and routes lead to, and policies let through
      --enforcer <name>   what enforces the policies: cilium, calico or kube-network-policies
      --pod-cidr <cidr>   a range from which pods get their addresses. It may be repeated
      --dns <where>       where cluster DNS is: openshift, or JSON with namespace, selector, port or addresses,
                          such as '{"addresses":["169.254.20.10"]}' for a node-local cache
      --cluster-domain <name>
                          the domain of Services' full names. The default is cluster.local
      --config <file>     silences and options. The default is .highstate-k8s.yaml, if this folder has one
      --provider <name>   of a Pulumi stack, reads only the objects of that provider. It may be repeated
      --fail-on <level>   review exits with 1 for a finding of at least high, medium or low severity
      --strict            exits with 1 if there is a warning
      --ignore <code>     leaves out the warnings of that code. It may be repeated

The exit code is 0 for yes, 1 for no (cannot reach, or differs), 2 for an error, and 3 for an answer of
can-reach or diff that a warning puts in doubt.
`
