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
import type { AccountOption, ContainerProbe, ReplicaOptions, SpreadOption } from "./options"

type AnySecret = Secret | core.v1.Secret
type AnyConfigMap = ConfigMap | core.v1.ConfigMap

/**
 * Where a variable comes from: a key of a Secret or of a ConfigMap, or any source that Kubernetes has. With
 * `optional: true` the pods start without the variable if the key is missing. The default is `false`.
 */
export type ContainerEnvironmentVariable =
  | types.input.core.v1.EnvVarSource
  | { secret: Input<AnySecret>; key: Input<string>; optional?: Input<boolean> }
  | { configMap: Input<AnyConfigMap>; key: Input<string>; optional?: Input<boolean> }

/** Variables by name. Numbers and booleans become text, and `undefined` and `null` are skipped. */
export type ContainerEnvironment = Record<
  string,
  Input<string | number | boolean | undefined | null | ContainerEnvironmentVariable>
>

/** An object all of whose keys become variables. */
export type ContainerEnvironmentSource = types.input.core.v1.EnvFromSource | AnyConfigMap | AnySecret

/**
 * A raw volume, or an object to make one of. Replacing such an object rolls the pods.
 *
 * If two volumes have the same name, the first wins. To set `defaultMode` on a Secret's volume, list your own
 * volume under the Secret's name before you mount the Secret.
 */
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

/**
 * A Kubernetes container, with conveniences. Any other field of a container passes through. A singular and its
 * plural, such as `port` and `ports`, form one list. {@link ContainerArgs} adds short forms for ports and probes.
 */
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
  /**
   * Variables by name, placed before `env`. If both have a name, the one in `env` wins.
   *
   * A value may refer to an earlier variable, as in `{ PW: { secret, key }, URL: "postgres://app:$(PW)@db" }`.
   * Prefer that to a secret Output as a value, which ends up readable in the workload's spec in the cluster.
   *
   * An override keeps such references working: with `URL: "$(HOST)/api"` here, `URL` gets the `HOST` of `env`. An
   * override may also extend the plain value that it replaces, as `$(HOST):8080` does.
   */
  environment?: Input<ContainerEnvironment>
  /** One source, placed before `environmentSources`. */
  environmentSource?: Input<ContainerEnvironmentSource>
  /** Objects all of whose keys become variables. */
  environmentSources?: InputArray<ContainerEnvironmentSource>
  /**
   * What the pod may reach. Giving any makes a NetworkPolicy that denies all other egress. It does not open the
   * destination's ingress, which `allowTo` does. Endpoints on init containers alone make no policy, because that
   * would cut the main containers off. The default is none.
   */
  allowedEndpoints?: InputArray<InputEndpoint>
  /**
   * Gives the container `/dev/net/tun` and `NET_ADMIN`. The cluster's `tunDevicePolicy` says whether the device
   * comes from the host or from a device plugin. The default is `false`.
   */
  enableTun?: Input<boolean>
}

/** A {@link Container} as a workload takes it, with short forms: `80` for a port, `"/healthz"` for a probe. */
export type ContainerArgs = Omit<
  Container,
  "port" | "ports" | "readinessProbe" | "livenessProbe" | "startupProbe"
> & {
  /** One port, placed before `ports`. A number is a TCP port without a name. */
  port?: Input<number | types.input.core.v1.ContainerPort>
  /** The ports that the container listens on. They are the default of its workload's Service and of `allowTo`. */
  ports?: Input<Input<number | types.input.core.v1.ContainerPort>[] | undefined>
  /** Keeps requests from the pod while it fails, such as `"/healthz"`. The default is no probe. */
  readinessProbe?: Input<ContainerProbe | undefined>
  /** Restarts the container when it fails. The default is no probe. */
  livenessProbe?: Input<ContainerProbe | undefined>
  /** Holds the other two back until it has passed once. The default is no probe. */
  startupProbe?: Input<ContainerProbe | undefined>
}

/** How a workload's shell terminal works. */
export type WorkloadTerminalArgs = {
  /** The program to run in the container: one word, with no arguments. The default is `bash`. */
  shell?: string
}

/** The kinds of workload. */
export type WorkloadType = WorkloadKind

/**
 * The arguments of every workload.
 *
 * The pods carry the label `app.kubernetes.io/name`, whose value is the Pulumi name that the workload was created
 * under. They get no ServiceAccount token unless `serviceAccount` or `template.spec.automountServiceAccountToken`
 * asks for one.
 *
 * `metadata.namespace` moves the workload without its Service and NetworkPolicy, and draws a warning. Set
 * `namespace` instead.
 */
export type WorkloadArgs = ScopedResourceArgs & {
  /** One container, placed before `containers`. */
  container?: Input<ContainerArgs>
  /** The pod's containers. */
  containers?: InputArray<ContainerArgs>
  /** One init container, placed before `initContainers`. */
  initContainer?: Input<ContainerArgs>
  /** The pod's init containers. */
  initContainers?: InputArray<ContainerArgs>
  /** Settings of the `terminal`. */
  terminal?: Input<WorkloadTerminalArgs>
  /**
   * A policy for the workload's pods. A patch makes none. By default there is none, unless a container has
   * `allowedEndpoints`.
   */
  networkPolicy?: Omit<NetworkPolicyArgs, "selector" | "namespace">
  /**
   * Overrides the namespace's hardening, switch by switch, for the pods and their NetworkPolicy. The default is
   * the namespace's.
   *
   * `restrictedPods` covers every container and init container, including those of `template`:
   *
   * - The pod gets `runAsNonRoot: true`, and the seccomp profile `RuntimeDefault` unless it has a `Localhost` one.
   * - Each container gets `allowPrivilegeEscalation: false`, and `ALL` among its dropped capabilities.
   * - A container may not have `privileged`, privilege escalation, `enableTun`, an added capability other than
   *   `NET_BIND_SERVICE`, host ports, an unmasked `/proc`, or a `host` in a probe or hook.
   * - The pod may not have host namespaces, unsafe sysctls, or volumes of a type outside the profile, such as
   *   `hostPath` or `nfs`.
   * - Neither may run as root, or have unconfined seccomp or AppArmor, custom SELinux options, or Windows host
   *   processes.
   *
   * A script container cannot install packages under it. A patch hardens only the containers that it sends, so the
   * pod meets the profile only if the rest of it does.
   */
  hardening?: Input<Hardening>
}

/** Where pods may run. */
export type Scheduling = Pick<types.input.core.v1.PodSpec, "affinity" | "nodeSelector" | "tolerations">

type ImpliedServiceArgs = Omit<ServiceArgs, "namespace">

type UnitArgs = {
  /** Whether the Service can be reached from outside the cluster. The default is `false`. */
  external?: Input<boolean>
  /** Settings of the Service. */
  service?: Input<ImpliedServiceArgs>
  /** Where the pods may run. The default is anywhere. */
  scheduling?: Input<Scheduling>
}

/** The arguments of a workload that can have a Service. */
export type WorkloadServiceArgs = WorkloadArgs & {
  /**
   * A Highstate unit's own arguments. `service` and `external` go to the Service. `scheduling` supplies
   * `affinity`, `nodeSelector` and `tolerations` where the template has none. Other members are ignored.
   */
  args?: UnitArgs | (UnitArgs & Record<string, unknown>) | object
  /**
   * Asks for a Service, even as `{}`. Its selector and ports default to the pods'.
   *
   * A port that is a number alone leads to the container port of that number. If the Service and the pod have
   * one port each, it leads to that one: `container: { port: 8080 }, service: { port: 80 }`. If the pod declares
   * only other ports, it is refused; write `{ port, targetPort }`.
   *
   * The default ports include those of sidecars, which are init containers with `restartPolicy: "Always"`. A
   * Service that can be reached from outside the cluster leaves them out with a warning, unless it is a NodePort
   * or a LoadBalancer with no other port. If no main container has a port, a ClusterIP Service is headless.
   */
  service?: Input<ImpliedServiceArgs>
  /** One route, placed before `routes`. */
  route?: Input<WorkloadRouteArgs | undefined>
  /** Publishes the Service through access points. Any route asks for the Service. */
  routes?: InputArray<WorkloadRouteArgs>
  /** Set by `createOrPatch`. */
  existing?: Input<WorkloadEntity>
}

type Clearable<T> = { [Key in keyof T]?: T[Key] | null }

/**
 * What is merged over the generated pod template: objects by key, arrays by appending, and containers and volumes
 * by name. `null` clears a field, except the label `app.kubernetes.io/name`, by which the Service and the
 * NetworkPolicy find the pods.
 */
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
  AccountOption &
  ReplicaOptions &
  OwnSpec<types.input.apps.v1.DeploymentSpec>

/**
 * The arguments of `StatefulSet.create` and `patch`. The fields of its spec merge over the generated ones.
 *
 * For a volume for each pod, give Kubernetes' own `volumeClaimTemplates`, and mount one by its name:
 *
 * ```js
 * container: { image: "postgres:17", volumeMount: { name: "data", mountPath: "/data" } },
 * volumeClaimTemplates: [{
 *   metadata: { name: "data" },
 *   spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "10Gi" } } },
 * }],
 * ```
 */
export type StatefulSetArgs = Omit<WorkloadServiceArgs, "existing"> &
  AccountOption &
  ReplicaOptions &
  OwnSpec<types.input.apps.v1.StatefulSetSpec>

/** The arguments of `DaemonSet.create` and `patch`. The fields of its spec merge over the generated ones. */
export type DaemonSetArgs = Omit<WorkloadServiceArgs, "existing"> &
  AccountOption &
  OwnSpec<types.input.apps.v1.DaemonSetSpec>

/**
 * The arguments of `Job.create` and `patch`. The fields of its spec merge over the generated ones. The pods'
 * `restartPolicy` defaults to `Never`. A Job has no Service.
 */
export type JobArgs = WorkloadArgs & AccountOption & SpreadOption & OwnSpec<types.input.batch.v1.JobSpec>

/**
 * The arguments of `CronJob.create` and `patch`. The fields of its spec merge over the generated ones, and its pod
 * template is `jobTemplate.spec.template`. The pods' `restartPolicy` defaults to `Never`. A CronJob has no
 * Service.
 */
export type CronJobArgs = WorkloadArgs &
  AccountOption &
  SpreadOption &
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

/**
 * The arguments of `Workload.createOrPatchGeneric`. A kind's own entry, such as `deployment`, merges over the rest
 * for that kind alone.
 *
 * These arguments resolve as a whole, so a variable that holds an Output of the workload's own Service would wait
 * for ever. Use the Service's DNS name instead.
 */
export type GenericWorkloadArgs = Omit<WorkloadServiceArgs, "existing"> &
  AccountOption &
  ReplicaOptions & {
    /** The kind to create if nothing exists. */
    defaultType: WorkloadType
    /** The workload to patch. If it resolves to `undefined`, a new one is created. */
    existing: Input<WorkloadEntity | undefined>
    /** Merged over the generated pod template, of any kind. */
    template?: Input<PodTemplate>
    /** For a Deployment or a StatefulSet. The default is Kubernetes', which is 1. */
    replicas?: Input<number>
    /**
     * A Deployment's `strategy`, or a DaemonSet's `updateStrategy`. The default is Kubernetes', which is a rolling
     * update.
     */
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
