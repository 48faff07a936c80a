import type { ComponentResourceOptions, Input, Output } from "@pulumi/pulumi"
import { output } from "@pulumi/pulumi"
import type { InputArray, ScopedResourceArgs } from "../core/common"
import type { Survey } from "../core/lifecycle"
import { images } from "../images"
import { ADDITIONS, ConfigMap } from "../kinds/config-map"
import type { Exact, L3Endpoint, ScriptDistribution, ScriptRequest } from "../native"
import { scriptEndpoints, scriptImage, scriptMounts, scriptVariables, scriptVolumes } from "../native"
import { Component } from "../runtime/component"
import { refusal } from "../runtime/errors"
import { argumentsOf, within } from "../runtime/inputs"
import { nameOf } from "../runtime/live"
import { mainOptions, withoutHooks } from "../runtime/options"
import { toOutput } from "../runtime/outputs"
import { crossWithSlots } from "../runtime/slots"
import type { ContainerEnvironment, ContainerVolumeMount, WorkloadVolume } from "../workload/arguments"
import { dataOf } from "./data"
import type { ScriptEnvironment } from "./environment"
import { partOf } from "./parts"
import { findPrograms } from "./programs"
import { takeOver } from "./take-over"

/** The arguments of a `ScriptBundle`. `name` and `metadata` are those of its ConfigMap. */
export type ScriptBundleArgs = ScopedResourceArgs & {
  /** What the image is based on. Only this distribution's part of each environment is used. */
  distribution: ScriptDistribution
  /** One environment, placed before `environments`. */
  environment?: Input<ScriptEnvironment>
  /**
   * Merged in order over `emptyScriptEnvironment`: lists append, and a later file, image or variable replaces an
   * earlier one.
   */
  environments?: InputArray<ScriptEnvironment>
}

/** A bundle's own `files` are contents, and one that strays among its arguments is no path for its ConfigMap. */
const NO_FILES = { files: undefined, folder: undefined }

/**
 * Scripts in a ConfigMap, with an entrypoint that runs these steps and reports its progress on standard error:
 *
 * - `preInstallPackages`, `preInstallScripts`, `packages` and `setupScripts`, with no standard input. If one
 *   fails, the run ends with its status. SIGTERM or SIGINT ends it too. Neither case runs cleanup.
 * - `main`, with the container's standard input. On SIGTERM or SIGINT it gets SIGTERM and is waited for. It runs
 *   in the background for that purpose, so it starts with SIGINT and SIGQUIT ignored.
 * - `cleanupScripts`, once, whatever signal arrives. If one fails, the rest are skipped and the run has its
 *   status. Otherwise the run has the status of `main`.
 *
 * If the image's `/bin/sh` is bash, a SIGTERM that arrives just as `main` exits can turn its status into 127, 143
 * or 255. This has not been seen with BusyBox ash and dash, which the default images have. The generated scripts
 * pass shellcheck.
 *
 * The files have mode `0550` and belong to root and its group. A user with another group, from `runAsGroup` or the
 * image's `/etc/passwd`, can run them only if the pod sets `fsGroup`. A `runAsUser` that the image does not know
 * is in root's group.
 *
 * A secret in any environment makes the ConfigMap's `data` secret in Pulumi's state, but in the cluster it is
 * still a ConfigMap. A secret variable also makes the container secret, and a secret file does not.
 *
 * **Compared with `@highstate/k8s`.** The generated scripts have other text. In a swap the ConfigMap is edited in
 * place, this once, through a second provider, so no workload is deleted, and running pods go on with the scripts
 * that they began. `main` gets SIGTERM, cleanup runs once, and arguments and packages such as `nodejs>=20` are
 * passed literally.
 *
 * A file name that is no ConfigMap key is refused, and so are two files of one name. Cleanup scripts now work on
 * Ubuntu. If two environments give one variable different sources, the later wins. Functions in `files` still
 * work, as in older versions, but prefer a script's text and an `image`.
 */
export class ScriptBundle extends Component {
  /** What the image is based on. */
  readonly distribution: ScriptDistribution
  /** Holds the files. */
  readonly configMap: Output<ConfigMap>
  /** The image that the scripts run in. */
  readonly image: Output<string>
  /** The variables of all environments. */
  readonly environment: Output<ContainerEnvironment>
  /** The volumes of all environments, then that of the ConfigMap. */
  readonly volumes: Output<WorkloadVolume[]>
  /** The mounts of all environments, then that of the ConfigMap at `/scripts`. */
  readonly volumeMounts: Output<ContainerVolumeMount[]>
  /** The endpoints of all environments, then those of the distribution. */
  readonly allowedEndpoints: Output<Exact<L3Endpoint>[]>

  constructor(name: string, given: ScriptBundleArgs, opts?: ComponentResourceOptions) {
    const about = `ScriptBundle ${JSON.stringify(name)}`
    const args = argumentsOf(about, given)
    if (typeof args.distribution !== "string")
      throw refusal(`${about}: distribution: expected alpine or ubuntu, as a plain string`)
    super("highstate:k8s:ScriptBundle", name, withoutHooks(opts))

    const { distribution, environment, environments, ...scope } = args
    const pair = { environment, environments }
    const programs = findPrograms(pair, distribution, about)
    const hasPrograms = programs.then(found => found.length > 0)
    const data = toOutput(dataOf(pair, distribution, programs, about))
    const own = {
      ...scope,
      ...NO_FILES,
      data,
      [ADDITIONS]: (survey: Survey) => takeOver(survey, name, about),
    }
    const configMap = ConfigMap.create(name, own, mainOptions(opts, this))

    /** What `rule` makes of the field `key`, of each environment and of its part for the distribution. */
    const property = <T>(rule: (request: ScriptRequest) => unknown, key: string, more = {}): Output<T> => {
      const part = partOf(pair, it => ({
        [key]: it[key],
        [distribution]: within(it[distribution], own => ({ [key]: own[key] })),
      }))
      return toOutput(crossWithSlots(rule, { distribution, hasPrograms, ...part, ...more }, { about }))
    }

    this.distribution = distribution
    this.configMap = output(configMap)
    this.image = property(scriptImage, "image", { defaultImage: images[distribution]?.image })
    this.environment = property(scriptVariables, "environment")
    this.volumes = property(scriptVolumes, "volumes", { configMapName: nameOf(configMap) })
    this.volumeMounts = property(scriptMounts, "volumeMounts", { configMap })
    this.allowedEndpoints = property(scriptEndpoints, "allowedEndpoints")
  }
}
