// The command line's options, and its help.

/** For `parseArgs`. */
export const OPTIONS = {
  format: { type: "string", short: "o" },
  port: { type: "string", short: "p" },
  namespace: { type: "string", short: "n" },
  kubeconfig: { type: "string" },
  context: { type: "string" },
  timeout: { type: "string" },
  strict: { type: "boolean" },
  ignore: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const

/** The options that have a text. */
export type Options = Partial<
  Record<"format" | "port" | "namespace" | "kubeconfig" | "context" | "timeout", string>
>

/** What `--help` prints. */
export const USAGE = `Who can reach whom under Kubernetes network policies.

  highstate-k8s connections <input>...
  highstate-k8s can-reach <from> <to> <input>... [--port <port>]
  highstate-k8s diff <before> <after>

An input is a YAML or JSON file, a folder of them, or - for standard input, which is the default in a pipe.
A peer is name, namespace/name, namespace/name[Kind], an address or a subnet.

  -o, --format <name>     connections: table (the default), txt, json, mermaid, dot or html
                          can-reach: txt (the default) or json
                          diff: table (the default), txt or json
  -p, --port <port>       8080, 53/UDP or a port's name. The default is any port
  -n, --namespace <name>  where objects without a namespace are. The default is default
      --kubeconfig <file> reads a live cluster, in the place of the inputs or of diff's <before>
      --context <name>    the context to use there
      --timeout <seconds> for reading that cluster. The default is 30
      --strict            exits with 1 if there is a warning
      --ignore <code>     leaves out the warnings of that code. It may be repeated

The exit code is 0 for yes, 1 for no (cannot reach, or differs), 2 for an error, and 3 for an answer of
can-reach that a warning puts in doubt.
`
