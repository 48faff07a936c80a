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
  /** Merged in order: lists append, and a later file, image or variable replaces an earlier one. */
  environments?: InputArray<ScriptEnvironment>
}

/** Scripts in a ConfigMap, with an entrypoint that installs packages, sets up, runs one and cleans up. */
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
    const own = { ...scope, data, [ADDITIONS]: (survey: Survey) => takeOver(survey, name, about) }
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
