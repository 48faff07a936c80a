import type { runtime } from "@pulumi/pulumi"
import type { AnalyzeOptions, Manifest } from "../native"
import { refusal } from "../runtime/errors"

/**
 * How the provider answers in a preview for an object that does not exist yet: with a server-side dry
 * run, with the inputs, or with nothing.
 */
export type PreviewMode = "dry-run" | "echo" | "empty"

/** A resource that a program registers or reads. */
export type ResourceRequest = {
  /** Such as `random:index/randomPassword:RandomPassword`. */
  type: string
  /** The Pulumi name. */
  name: string
  /** Present in a read. */
  id?: string
  /** With secrets in the clear. */
  inputs: Record<string, unknown>
}

type Outputs = Record<string, unknown> | undefined

/** What surrounds the program. */
export type EngineOptions = {
  /** Objects that are in the cluster already, for `get`, `for` and `patch`. */
  existing?: Manifest[]
  /** The stack's configuration. A key without a colon is the project's. */
  config?: Record<string, string>
  /** The project's name. The default is `project`. */
  project?: string
  /** The stack's name. The default is `stack`. */
  stack?: string
  /** Runs the program as a preview, in which unknown values are `[unknown]` in the manifests. The default is an update. */
  preview?: PreviewMode
  /**
   * Gives a resource's outputs, such as a random password's. Without an answer, one that is no Kubernetes object gets
   * its inputs.
   *
   * Answer `kubernetes:helm.sh/v4:Chart` with `{ resources: [manifest] }` to give a chart its objects. They get the
   * chart's namespace unless they name one, pass through its transforms, and appear in `manifests`. Answer
   * `command:local:Command` with `{ stdout }` for a `RenderedChart` or a `KubeCommand`, whose commands are not run.
   */
  respond?: (resource: ResourceRequest) => Outputs | Promise<Outputs>
  /** Answers a provider's function. Without this, calling one fails the program. */
  call?: runtime.Mocks["call"]
}

/** The options of `render`. */
export type RenderOptions = EngineOptions & {
  /** Writes secrets into `yaml` in the clear. The default is `false`. */
  showSecrets?: boolean
  /**
   * Rejects if there are `unknownFields`. By default each is only printed as a warning, since it may be a field of a
   * Kubernetes that is newer than this package.
   */
  strict?: boolean
  /** How long the program may take. The default is 60. */
  timeoutSeconds?: number
  /** What enforces the policies, for `connectivity`. By default an answer on which enforcers differ has a caveat. */
  enforcer?: AnalyzeOptions["enforcer"]
  /** The ranges from which pods get their addresses, for `connectivity`. The default is every private range. */
  podCidrs?: string[]
}

const PREVIEW_MODES: PreviewMode[] = ["dry-run", "echo", "empty"]
const KEYS = Object.keys({
  existing: true,
  config: true,
  project: true,
  stack: true,
  preview: true,
  respond: true,
  call: true,
  showSecrets: true,
  strict: true,
  timeoutSeconds: true,
  enforcer: true,
  podCidrs: true,
} satisfies Record<keyof RenderOptions, true>)

/** Refuses options under which a test would pass without testing what it meant to. */
export function checkOptions(options: RenderOptions): void {
  const unknown = Object.keys(options).find(key => !KEYS.includes(key))
  if (unknown !== undefined) throw refusal(`options.${unknown}: unknown; expected one of ${KEYS.join(", ")}`)
  if (options.preview && !PREVIEW_MODES.includes(options.preview))
    throw refusal(`preview: expected one of ${PREVIEW_MODES.join(", ")}`)
}
