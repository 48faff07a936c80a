/** A port of a container. */
export type ContainerPort = { containerPort: number; name?: string; protocol?: string } & OtherFields

/** A raw volume, or a claim, ConfigMap or Secret. */
export type VolumeArgument = Reference | ({ name: string } & OtherFields)

/** A mount of a volume, or of a name. */
export type MountArgument = { mountPath: string; volume?: VolumeArgument; name?: string } & OtherFields

/** Variables by name. An object is `{ secret, key }`, `{ configMap, key }` or a raw source. */
export type EnvironmentArgument = Record<string, string | number | boolean | null | undefined | OtherFields>

/** A `Container` as plain data. */
export type ContainerArguments = {
  name?: string
  port?: ContainerPort
  ports?: ContainerPort[]
  volume?: VolumeArgument
  volumes?: VolumeArgument[]
  volumeMount?: MountArgument
  volumeMounts?: MountArgument[]
  environment?: EnvironmentArgument
  environmentSource?: Reference | OtherFields
  environmentSources?: (Reference | OtherFields)[]
  enableTun?: boolean
} & OtherFields
