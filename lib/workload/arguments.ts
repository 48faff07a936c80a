import type { core, types } from "@pulumi/kubernetes"
import type { Input } from "@pulumi/pulumi"
import type { InputArray, ScopedResourceArgs, WrappedResourceArgs } from "../core/common"
import type { Secret } from "../core/secret"
import type { WorkloadRouteArgs } from "../gateway/route-arguments"
import type { ConfigMap } from "../kinds/config-map"
import type { PersistentVolumeClaim } from "../kinds/persistent-volume-claim"
import type { ServiceArgs } from "../kinds/service-spec"
import type { Hardening, InputEndpoint, WorkloadEntity, WorkloadKind } from "../native"
import type { NetworkPolicyArgs } from "../policy/arguments"

type AnySecret = Secret | core.v1.Secret
type AnyConfigMap = ConfigMap | core.v1.ConfigMap

/** Where a variable comes from: a key of a Secret or of a ConfigMap, or any source that Kubernetes has. */
export type ContainerEnvironmentVariable =
  | types.input.core.v1.EnvVarSource
  | { secret: Input<AnySecret>; key: Input<string> }
  | { configMap: Input<AnyConfigMap>; key: Input<string> }

/** Variables by name. Numbers and booleans become text, and `undefined` and `null` are skipped. */
export type ContainerEnvironment = Record<
  string,
  Input<string | number | boolean | undefined | null | ContainerEnvironmentVariable>
>

/** An object all of whose keys become variables. */
export type ContainerEnvironmentSource = types.input.core.v1.EnvFromSource | AnyConfigMap | AnySecret

/** A raw volume, or an object to make one of. Replacing such an object restarts the pods. */
export type WorkloadVolume =
  | types.input.core.v1.Volume
  | PersistentVolumeClaim
  | core.v1.PersistentVolumeClaim
  | AnyConfigMap
  | AnySecret

/** A raw mount, or one with the `volume` itself in place of its name, which also declares that volume. */
export type ContainerVolumeMount =
  | types.input.core.v1.VolumeMount
  | (Omit<types.input.core.v1.VolumeMount, "name"> & { volume: Input<WorkloadVolume> })

/** A Kubernetes container, with conveniences. */
export type Container = Omit<types.input.core.v1.Container, "name" | "volumeMounts"> & {
  /** It defaults to the workload's Pulumi name, with the position appended after the first. */
  name?: Input<string>
  /** One port, placed before `ports`. */
  port?: Input<types.input.core.v1.ContainerPort>
  /** One mount, placed before `volumeMounts`. */
  volumeMount?: Input<ContainerVolumeMount>
  /** The volumes to mount. */
  volumeMounts?: InputArray<ContainerVolumeMount>
  /** One volume, placed before `volumes`. */
  volume?: Input<WorkloadVolume>
  /** Volumes to declare in the pod without mounting them. */
  volumes?: InputArray<WorkloadVolume>
  /** Variables by name, placed before `env`. */
  environment?: Input<ContainerEnvironment>
  /** One source, placed before `environmentSources`. */
  environmentSource?: Input<ContainerEnvironmentSource>
  /** Objects all of whose keys become variables. */
  environmentSources?: InputArray<ContainerEnvironmentSource>
  /** What the pod may reach. Giving any makes a NetworkPolicy, which denies all other egress. */
  allowedEndpoints?: InputArray<InputEndpoint>
  /** Gives the container `/dev/net/tun` and `NET_ADMIN`. */
  enableTun?: Input<boolean>
}

/** How a workload's shell terminal works. */
export type WorkloadTerminalArgs = {
  /** The program to run in the container: one word, with no arguments. The default is `bash`. */
  shell?: string
}

/** The kinds of workload. */
export type WorkloadType = WorkloadKind

/** The arguments of every workload. */
export type WorkloadArgs = ScopedResourceArgs & {
  /** One container, placed before `containers`. */
  container?: Input<Container>
  /** The pod's containers. */
  containers?: InputArray<Container>
  /** One init container, placed before `initContainers`. */
  initContainer?: Input<Container>
  /** The pod's init containers. */
  initContainers?: InputArray<Container>
  /** Settings of the `terminal`. */
  terminal?: Input<WorkloadTerminalArgs>
  /** A policy for the workload's pods. A patch makes none. */
  networkPolicy?: Omit<NetworkPolicyArgs, "selector" | "namespace">
  /** Overrides its namespace's hardening, switch by switch, for its pods and its policy. */
  hardening?: Input<Hardening>
}

/** Where pods may run. */
export type Scheduling = Pick<types.input.core.v1.PodSpec, "affinity" | "nodeSelector" | "tolerations">

type ImpliedServiceArgs = Omit<ServiceArgs, "namespace">

type UnitArgs = {
  external?: Input<boolean>
  service?: Input<ImpliedServiceArgs>
  scheduling?: Input<Scheduling>
}

/** The arguments of a workload that can have a Service. */
export type WorkloadServiceArgs = WorkloadArgs & {
  /** A Highstate unit's own arguments. Members other than these three are ignored. */
  args?: UnitArgs | (UnitArgs & Record<string, unknown>) | object
  /** Asks for a Service, even as `{}`. Its selector and ports default to the pods'. */
  service?: Input<ImpliedServiceArgs>
  /** One route, placed before `routes`. */
  route?: Input<WorkloadRouteArgs | undefined>
  /** Publishes the Service through access points. Any route asks for the Service. */
  routes?: InputArray<WorkloadRouteArgs>
  /** Set by `createOrPatch`. */
  existing?: Input<WorkloadEntity>
}

type Clearable<T> = { [Key in keyof T]?: T[Key] | null }

/** What is merged over the generated pod template. */
export type PodTemplate = {
  metadata?: Input<Clearable<types.input.meta.v1.ObjectMeta>>
  spec?: Input<Clearable<types.input.core.v1.PodSpec>>
}

/** A kind's raw spec, with every field optional. */
type OwnSpec<Spec> = Clearable<Omit<Spec, "template">> & {
  /** Merged over the generated template: objects by key, and arrays by appending. */
  template?: Input<PodTemplate>
}

/** The arguments of `Deployment.create` and `patch`. The fields of its spec merge over the generated ones. */
export type DeploymentArgs = Omit<WorkloadServiceArgs, "existing"> &
  OwnSpec<types.input.apps.v1.DeploymentSpec>

/** The arguments of `StatefulSet.create` and `patch`. The fields of its spec merge over the generated ones. */
export type StatefulSetArgs = Omit<WorkloadServiceArgs, "existing"> &
  OwnSpec<types.input.apps.v1.StatefulSetSpec>

/** The arguments of `DaemonSet.create` and `patch`. The fields of its spec merge over the generated ones. */
export type DaemonSetArgs = Omit<WorkloadServiceArgs, "existing"> & OwnSpec<types.input.apps.v1.DaemonSetSpec>

/** The arguments of `Job.create` and `patch`. The fields of its spec merge over the generated ones. */
export type JobArgs = WorkloadArgs & OwnSpec<types.input.batch.v1.JobSpec>

/** The arguments of `CronJob.create` and `patch`. The fields of its spec merge over the generated ones. */
export type CronJobArgs = WorkloadArgs &
  Partial<Omit<types.input.batch.v1.CronJobSpec, "jobTemplate">> & {
    /** The Job that each run starts. */
    jobTemplate?: Input<{
      metadata?: Input<types.input.meta.v1.ObjectMeta>
      spec?: Input<OwnSpec<types.input.batch.v1.JobSpec>>
    }>
  }

/** What every workload's `wrap` takes besides the resource. */
export type WrappedWorkloadArgs = WrappedResourceArgs & Pick<WorkloadArgs, "terminal">

type OwnEntry<Args> = Input<Omit<Args, "name" | "namespace">>

/** The arguments of `Workload.createOrPatchGeneric`. A kind's own entry merges over the rest. */
export type GenericWorkloadArgs = Omit<WorkloadServiceArgs, "existing"> & {
  /** The kind to create if nothing exists. */
  defaultType: WorkloadType
  /** The workload to patch. If it resolves to `undefined`, a new one is created. */
  existing: Input<WorkloadEntity | undefined>
  /** Merged over the generated pod template, of any kind. */
  template?: Input<PodTemplate>
  /** For a Deployment or a StatefulSet. */
  replicas?: Input<number>
  /** A Deployment's `strategy`, or a DaemonSet's `updateStrategy`. */
  strategy?: Input<
    Partial<types.input.apps.v1.DeploymentStrategy | types.input.apps.v1.DaemonSetUpdateStrategy>
  >
  /** For a Deployment only. */
  deployment?: OwnEntry<DeploymentArgs>
  /** For a StatefulSet only. */
  statefulSet?: OwnEntry<StatefulSetArgs>
  /** For a DaemonSet only. */
  daemonSet?: OwnEntry<DaemonSetArgs>
  /** For a Job only. */
  job?: OwnEntry<JobArgs>
  /** For a CronJob only. Fields of a Job's spec go into its `jobTemplate`. */
  cronJob?: OwnEntry<CronJobArgs & JobArgs>
}
