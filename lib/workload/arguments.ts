import type { core, types } from "@pulumi/kubernetes"
import type { Input } from "@pulumi/pulumi"
import type { InputArray, ScopedResourceArgs } from "../kinds/common"
import type { ConfigMap } from "../kinds/config-map"
import type { PersistentVolumeClaim } from "../kinds/persistent-volume-claim"
import type { Secret } from "../kinds/secret"
import type { ServiceArgs } from "../kinds/service"
import type { InputEndpoint, WorkloadEntity } from "../native"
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
  /** A policy for the workload's pods. A patch makes none. */
  networkPolicy?: Omit<NetworkPolicyArgs, "selector" | "namespace">
}

/** Where pods may run. */
export type Scheduling = Pick<types.input.core.v1.PodSpec, "affinity" | "nodeSelector" | "tolerations">

type ImpliedServiceArgs = Omit<ServiceArgs, "namespace">

/** The arguments of a workload that can have a Service. */
export type WorkloadServiceArgs = WorkloadArgs & {
  /** A Highstate unit's own arguments. Members other than these three are ignored. */
  args?: { external?: Input<boolean>; service?: Input<ImpliedServiceArgs>; scheduling?: Input<Scheduling> }
  /** Asks for a Service, even as `{}`. Its selector and ports default to the pods'. */
  service?: Input<ImpliedServiceArgs>
  /** Set by `createOrPatch`. */
  existing?: Input<WorkloadEntity>
}

/** What is merged over the generated pod template. */
export type PodTemplate = {
  metadata?: Input<types.input.meta.v1.ObjectMeta>
  spec?: Input<Partial<types.input.core.v1.PodSpec>>
}

/** A kind's raw spec, with every field optional. */
export type OwnSpec<Spec> = Partial<Omit<Spec, "template">> & {
  /** Merged over the generated template: objects by key, and arrays by appending. */
  template?: Input<PodTemplate>
}
