// The commands.
import { existsSync } from "node:fs"
import type {
  AnalyzeOptions,
  ClaimVerdict,
  Connectivity,
  ConnectivityFormat,
  ConnectivityWarning,
} from "../native"
import {
  analysisWarningReport,
  analyzeCluster,
  analyzeConnectivity,
  analyzeFiles,
  clusterFromKubeconfig,
  printConnections,
  printDiff,
  printIngress,
  printSuggestion,
} from "../native"
import { readChange, review } from "./change"
import type { Options } from "./usage"
import { isInteractive } from "./usage"

interface Outcome {
  /** What is left to print. Long output is written as it is made. */
  text?: string
  isYes: boolean
  /** Or their report, without the ignored ones, where they may be very many. */
  warnings: ConnectivityWarning[] | string
  /** Those of the warnings that put the answer itself in doubt. */
  caveats: ConnectivityWarning[]
  /** It stands in the place of what `isYes` and `caveats` give. */
  verdict?: ClaimVerdict
}

const isLive = ({ kubeconfig, context }: Options): boolean =>
  kubeconfig !== undefined || context !== undefined

const DEFAULT_CONFIG = ".highstate-k8s.yaml"

/** A name is passed on as it is, and the addon checks both forms. */
function readDns(text: string | undefined): AnalyzeOptions["dns"] {
  try {
    return text?.trimStart().startsWith("{") ? JSON.parse(text) : (text as AnalyzeOptions["dns"])
  } catch {
    throw new Error(`--dns: expected openshift, or JSON such as '{"addresses":["169.254.20.10"]}'`)
  }
}

/** What every analysis takes, be it of files or of a cluster. */
export function analysisOptions(
  options: Options,
): Pick<AnalyzeOptions, "config" | "enforcer" | "podCidrs" | "dns" | "clusterDomain"> {
  return {
    config: options.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined),
    enforcer: options.enforcer as AnalyzeOptions["enforcer"],
    podCidrs: options["pod-cidr"],
    dns: readDns(options.dns),
    clusterDomain: options["cluster-domain"],
  }
}

function fileOptions(options: Options): AnalyzeOptions {
  const { namespace, exclude, provider: providers } = options
  return {
    ...analysisOptions(options),
    namespace,
    exclude,
    providers,
  }
}

/** Analyses paths, or a text. */
const reader =
  (options: Options) =>
  (input: string[] | string, side?: AnalyzeOptions["side"]): Connectivity => {
    const all = { ...fileOptions(options), side }
    const analysis = typeof input === "string" ? analyzeConnectivity(input, all) : analyzeFiles(input, all)
    if (options.verbose)
      for (const { path, reason } of analysis.leftOut) console.error(`left out: ${path} [${reason}]`)
    return analysis
  }

async function analyze(inputs: string[], options: Options): Promise<Connectivity> {
  if (!isLive(options)) {
    if (inputs.length === 0 && isInteractive())
      throw new Error("name a file or a folder, or pass --kubeconfig")
    return reader(options)(inputs.length > 0 ? inputs : ["-"])
  }
  if (inputs.length > 0) throw new Error("pass either inputs or a cluster, not both")
  const cluster = clusterFromKubeconfig({ path: options.kubeconfig, context: options.context })
  // What is no number is refused as 0 is.
  return analyzeCluster(cluster, {
    ...analysisOptions(options),
    timeoutSeconds: options.timeout ? Number(options.timeout) || 0 : undefined,
  })
}

/** Each takes its operands and the options. */
export const COMMANDS = {
  async connections(inputs: string[], options: Options): Promise<Outcome> {
    const analysis = await analyze(inputs, options)
    const print = options.ingress ? printIngress : printConnections
    print(analysis, options.format as ConnectivityFormat)
    return {
      isYes: true,
      warnings: analysisWarningReport(analysis, options.ignore ?? []),
      caveats: [],
    }
  },

  async "can-reach"([from, to, ...inputs]: string[], options: Options): Promise<Outcome> {
    const { format = "txt" } = options
    if (from === undefined || to === undefined) throw new Error("can-reach needs <from> and <to>; see --help")
    if (format !== "txt" && format !== "json") throw new Error("format: expected txt or json")
    const analysis = await analyze(inputs, options)
    const reach = analysis.canReach(from, to, options.port)
    const text = `${format === "json" ? JSON.stringify(reach, null, 2) : reach.reason}\n`
    return {
      text,
      isYes: reach.allowed,
      warnings: reach.caveats,
      caveats: reach.caveats,
    }
  },

  async suggest(inputs: string[], options: Options): Promise<Outcome> {
    if (isLive(options) || (inputs.length === 0 && isInteractive()))
      throw new Error("suggest reads manifests, and no cluster; name a file or a folder")
    const paths = inputs.length > 0 ? inputs : ["-"]
    const warnings = printSuggestion(paths, options.format as "yaml", fileOptions(options))
    return { isYes: true, warnings, caveats: [] }
  },

  async diff(inputs: string[], options: Options): Promise<Outcome> {
    const usage = "diff needs <before> and <after>, or --kubeconfig and <after>, or a Pulumi preview"
    if (isLive(options) && inputs.length !== 1) throw new Error(usage)
    const [before, after] = isLive(options)
      ? [await analyze([], options), reader(options)(inputs)]
      : readChange(inputs, reader(options), usage)
    const { isSame, ...found } = printDiff(before, after, options.format as "txt")
    return { isYes: isSame, ...found }
  },

  async review(inputs: string[], options: Options): Promise<Outcome> {
    // Whatever else runs in a cluster would count as deleted.
    if (isLive(options)) throw new Error("review reads no cluster; pass a preview, or two sets of manifests")
    return { ...review(inputs, reader(options), options), isYes: true, warnings: [], caveats: [] }
  },
}
