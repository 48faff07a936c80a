/** What the image of a script bundle is based on. It decides how packages are installed. */
export type ScriptDistribution = "alpine" | "ubuntu"

/** Stands for a resource or a function that the caller holds. It comes back unchanged. */
export type Slot = { $slot: number }

/** A `DistributionEnvironment` as plain data. */
export type DistributionArguments = {
  image?: string
  preInstallPackages?: string[]
  preInstallScripts?: Record<string, string>
  packages?: string[]
  allowedEndpoints?: InputEndpoint[]
}

/** A `ScriptEnvironment` as plain data. */
export type ScriptEnvironmentArguments = {
  alpine?: DistributionArguments
  ubuntu?: DistributionArguments
  setupScripts?: Record<string, string>
  cleanupScripts?: Record<string, string>
  /** A slot stands for a function. */
  files?: Record<string, string | Slot>
  volumes?: OtherFields[]
  volumeMounts?: OtherFields[]
  environment?: OtherFields
  allowedEndpoints?: InputEndpoint[]
}

/** A script environment with every field at its default. */
export type ScriptEnvironmentDefaults = Record<ScriptDistribution, Required<DistributionArguments>> &
  Record<"setupScripts" | "cleanupScripts" | "files" | "environment", Record<string, never>> &
  Record<"volumes" | "volumeMounts" | "allowedEndpoints", never[]>

/** A bundle's arguments. The environments need hold only what the rule at hand reads. */
export type ScriptRequest = {
  distribution: ScriptDistribution
  environment?: ScriptEnvironmentArguments
  environments?: ScriptEnvironmentArguments[]
  /** Whether `scriptPrograms` found a function. It changes the image, volumes, mounts and endpoints. */
  hasPrograms?: boolean
}

/** A bundle whose files are wanted. */
export type ScriptDataRequest = ScriptRequest & {
  /** The text of each file that is a function, by file name. */
  programs?: Record<string, string>
  /** The text of the `package.json` that lists what those import. */
  packageJson?: string
}

/** A script container, one of whose fields is wanted. */
export type ScriptContainerRequest = {
  field: "image" | "command" | "volumes" | "volumeMounts" | "allowedEndpoints" | "environment"
  /** The bundle's property of that name. */
  bundle?: OtherFields
  /** The container's own field of that name, and `main` for the command. A variable of `null` is removed. */
  options?: OtherFields
}
