// The rules for containers, one at a time, for programs that register the workload themselves.
// All are synchronous. A name that is taken from a resource is an Output.
import type { types } from "@pulumi/kubernetes"
import type { Output, Unwrap } from "@pulumi/pulumi"
import { Resource } from "@pulumi/pulumi"
import type { Cluster } from "../native"
import {
  ownedPodTemplate,
  rawContainer,
  rawEnvironment,
  rawEnvironmentSource,
  rawVolume,
  rawVolumeMount,
} from "../native"
import { chain, dig, isWrapped, omit } from "../runtime/inputs"
import { onceCreated } from "../runtime/live"
import { toOutput } from "../runtime/outputs"
import { withSlots } from "../runtime/slots"
import type {
  ContainerArgs,
  ContainerEnvironment,
  ContainerEnvironmentSource,
  ContainerVolumeMount,
  WorkloadVolume,
} from "./arguments"

/** What every generated pod spec starts from. */
export const podSpecDefaults: Partial<types.input.core.v1.PodSpec> = { automountServiceAccountToken: false }

/** The Kubernetes container. Its `ports`, `volumeMounts`, `env` and `envFrom` are always present. */
export function mapContainerToRaw(
  container: ContainerArgs | Unwrap<ContainerArgs>,
  cluster: Cluster,
  fallbackName: string,
): types.input.core.v1.Container {
  const request = {
    container: omit(container, ["allowedEndpoints"]),
    cluster: { quirks: cluster.quirks },
    fallbackName,
  }
  return withSlots(rawContainer, request, true)
}

/** The variables of an `environment`, in the order of its keys. */
export function mapContainerEnvironment(
  environment: Unwrap<ContainerEnvironment>,
): types.input.core.v1.EnvVar[] {
  return withSlots(rawEnvironment, environment, true)
}

/** A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret. */
export function mapEnvironmentSource(source: ContainerEnvironmentSource): types.input.core.v1.EnvFromSource {
  return withSlots(rawEnvironmentSource, source, true)
}

/** A raw volume as it is, or the volume for a claim, a ConfigMap or a Secret. */
export function mapWorkloadVolume(volume: WorkloadVolume): types.input.core.v1.Volume {
  return withSlots(rawVolume, volume, true)
}

/** The mount with the name of its `volume` in that one's place. */
export function mapVolumeMount(mount: ContainerVolumeMount): types.input.core.v1.VolumeMount {
  if (!("volume" in mount && isWrapped(mount.volume))) return withSlots(rawVolumeMount, mount, true)
  const name = dig<string>(
    chain(mount.volume, volume => mapWorkloadVolume(volume as WorkloadVolume)),
    "name",
  )
  return withSlots(rawVolumeMount, { ...mount, volume: { name: toOutput(name) } }, true)
}

/** The uid of the object behind a volume, or `undefined` for a raw volume. */
export function getWorkloadVolumeResourceUuid(volume: WorkloadVolume): Output<string | undefined> {
  const uidOf = (given: unknown) =>
    Resource.isInstance(given) ? onceCreated<string>(given, "metadata", "uid") : undefined
  return toOutput(chain(volume, uidOf))
}

/** A copy of `template` with only the containers and init containers that `owned` has too. */
export function filterPatchOwnedContainersInTemplate<T extends Unwrap<types.input.core.v1.PodTemplateSpec>>(
  template: T,
  owned: Unwrap<types.input.core.v1.PodTemplateSpec>,
): T {
  return ownedPodTemplate({ ...template }, { ...owned })
}
