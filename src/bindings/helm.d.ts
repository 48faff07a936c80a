/** One version of a Helm chart, pinned by its digest. */
export type ChartManifest = {
  /** The repository's URL, such as `https://charts.example.com` or `oci://example.com/charts`. */
  repo: string
  /** The chart's name in the repository. */
  name: string
  /** The exact version, as the repository writes it. */
  version: string
  /** The SHA256 digest of the `.tgz` archive, in hexadecimal. */
  sha256: string
}

/** One operation of a JSON Patch (RFC 6902). */
export type JsonPatchOperation = {
  op: "add" | "remove" | "replace" | "move" | "copy" | "test"
  path: string
  /** For `add`, `replace` and `test`. */
  value?: unknown
  /** For `move` and `copy`. */
  from?: string
}

/** What a chart's values are made from. */
export type ChartValuesRequest = {
  /** The program's values. */
  chartValues?: OtherFields
  /** Its user's, which win. */
  values?: OtherFields
  patches?: JsonPatchOperation[]
}

/** A chart, and the surroundings of the program that wants it. */
export type ChartArchiveRequest = {
  chart: ChartManifest
  /** The cache is in `.cache/highstate` here, unless `environment` has `HIGHSTATE_CACHE_DIR`. */
  home: string
  /** All the variables that `helm` gets, with the `PATH` that finds it. */
  environment: Record<string, string | undefined>
}

/** The `metadata` that a chart rendered for its main Service, and the program's. */
export type ChartServiceMetadataRequest = { rendered?: ObjectMetadata; metadata?: ObjectMetadata }

/** The `spec` that a chart rendered for its main Service, and the program's arguments. */
export type ChartServiceSpecRequest = {
  rendered?: OtherFields
  service?: ServiceArguments
  /** Read only for an external Service. */
  cluster?: Partial<Pick<Cluster, "externalIps" | "quirks">>
}

/** What `helm template` is run on. */
export type HelmTemplateRequest = {
  /** The path of the chart's archive. */
  archive: string
  namespace?: string
  /** Each becomes a `--set`. */
  values?: Record<string, string>
}

/** One command of a KubeCommand. */
export type KubectlCommandRequest = {
  /** Shell syntax. An array is joined by spaces, without quoting. */
  command: string | string[]
  namespace?: string
  /** Runs the command in a pod of this workload. */
  workload?: { kind: string; name: string }
  /** Begins with lines that move the variable `HIGHSTATE_KUBECONFIG` to a temporary file for `kubectl`. */
  writesKubeconfig?: boolean
}
