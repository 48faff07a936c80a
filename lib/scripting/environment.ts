import type { Input } from "@pulumi/pulumi"
import type { InputArray } from "../core/common"
import { images } from "../images"
import type { InputEndpoint, ScriptDistribution } from "../native"
import { scriptDefaults } from "../native"
import type { ContainerEnvironment, ContainerVolumeMount, WorkloadVolume } from "../workload/arguments"

type ByFileName<T> = Input<Record<string, Input<T>>>

/** A function in the place of a file's text. */
export type Program = () => unknown

/** The part of a script environment that is for one distribution. */
export type DistributionEnvironment = {
  /** The image to run in. It defaults to the distribution's entry in `images`. */
  image?: Input<string>
  /** Packages that the `preInstallScripts` need. */
  preInstallPackages?: InputArray<string>
  /** Scripts that run before `packages` are installed, such as one that adds a repository. */
  preInstallScripts?: ByFileName<string>
  /**
   * Packages to install at each start. An entry is split at white space and passed literally, so `nodejs>=20`
   * works.
   */
  packages?: InputArray<string>
  /** What the pod may reach, besides the distribution's mirrors. Those are allowed even if no package is installed. */
  allowedEndpoints?: InputArray<InputEndpoint>
}

/**
 * Scripts, and what they need. Each script is executed, so it needs a `#!` line.
 *
 * A file's name may have letters, digits, `-`, `.` and `_`. Any other name is refused, and so are two files of one
 * name. Scripts run in the order written, except that JavaScript puts keys that are whole numbers first.
 */
export type ScriptEnvironment = {
  /** Used by a bundle for Alpine. */
  alpine?: DistributionEnvironment
  /** Used by a bundle for Ubuntu. */
  ubuntu?: DistributionEnvironment
  /** Scripts that run before the main one, in the order written. Each is stored as `setup-<key>`. */
  setupScripts?: ByFileName<string>
  /** Scripts that run after the main one, however it ended. Each is stored as `cleanup-<key>`. */
  cleanupScripts?: ByFileName<string>
  /**
   * The files of `/scripts`, among them the main script.
   *
   * A function as a file is deprecated, and cannot capture a secret. With one, the bundle uses
   * `functionScriptImages[distribution]` whatever its `image`. It copies the nearest `package.json`, without
   * `@highstate/*` and this package, and installs those dependencies from npm's public registry at each start. A
   * preview takes a file that it does not know for text.
   */
  files?: ByFileName<string | Program>
  /** Volumes to declare in the pod. */
  volumes?: InputArray<WorkloadVolume>
  /** Volumes to mount. */
  volumeMounts?: InputArray<ContainerVolumeMount>
  /** Variables by name. A later one replaces an earlier one, and `null` removes it. */
  environment?: Input<ContainerEnvironment>
  /** What the pod may reach. */
  allowedEndpoints?: InputArray<InputEndpoint>
}

/** A `ScriptEnvironment` with every field present. */
export type ResolvedScriptEnvironment = Required<Omit<ScriptEnvironment, ScriptDistribution>> &
  Record<ScriptDistribution, Required<DistributionEnvironment>>

/** The defaults that a bundle's environments are merged over. */
export const emptyScriptEnvironment: ResolvedScriptEnvironment = scriptDefaults({
  alpine: images.alpine.image,
  ubuntu: images.ubuntu.image,
})
