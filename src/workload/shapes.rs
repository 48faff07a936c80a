//! What TypeScript is told of a workload's arguments.
//!
//! The rules take them apart as JSON, which keeps every other member in its place.

#![expect(dead_code, reason = "only declared")]

use ts_rs::TS;

use crate::hardening::HardeningArgument;
use crate::json::{Object, Rest};
use crate::manifest::ServiceArguments;

/// A port of a container.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct ContainerPort {
    container_port: u16,
    name: Option<String>,
    protocol: Option<String>,
    #[ts(flatten)]
    other: Rest,
}

/// A raw volume, or a claim, ConfigMap or Secret.
#[derive(TS)]
#[ts(type = "Reference | ({ name: string } & OtherFields)")]
pub struct VolumeArgument;

/// A ConfigMap or a Secret, or a raw `EnvFromSource`.
#[derive(TS)]
#[ts(type = "Reference | OtherFields")]
pub struct SourceArgument;

/// A mount of a volume, or of a name.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct MountArgument {
    mount_path: String,
    volume: Option<VolumeArgument>,
    name: Option<String>,
    #[ts(flatten)]
    other: Rest,
}

/// Variables by name. An object is `{ secret, key }`, `{ configMap, key }` or a raw source.
#[derive(TS)]
#[ts(type = "Record<string, string | number | boolean | null | undefined | OtherFields>")]
pub struct EnvironmentArgument;

/// An `EnvVar`.
#[derive(TS)]
pub struct RawVariable {
    name: String,
    #[ts(flatten)]
    other: Rest,
}

/// A `Container` as plain data.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct ContainerArguments {
    name: Option<String>,
    port: Option<ContainerPort>,
    ports: Option<Vec<ContainerPort>>,
    volume: Option<VolumeArgument>,
    volumes: Option<Vec<VolumeArgument>>,
    volume_mount: Option<MountArgument>,
    volume_mounts: Option<Vec<MountArgument>>,
    environment: Option<EnvironmentArgument>,
    environment_source: Option<SourceArgument>,
    environment_sources: Option<Vec<SourceArgument>>,
    enable_tun: Option<bool>,
    #[ts(flatten)]
    other: Rest,
}

/// A workload's arguments as plain data. The other fields are those of its `spec`.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct WorkloadArguments {
    container: Option<ContainerArguments>,
    containers: Option<Vec<ContainerArguments>>,
    init_container: Option<ContainerArguments>,
    init_containers: Option<Vec<ContainerArguments>>,
    service: Option<ServiceArguments>,
    hardening: Option<HardeningArgument>,
    /// A Highstate unit's own arguments.
    #[ts(inline)]
    args: Option<UnitArguments>,
    #[ts(flatten)]
    other: Rest,
}

#[derive(TS)]
#[ts(optional_fields)]
struct UnitArguments {
    external: Option<bool>,
    service: Option<ServiceArguments>,
    scheduling: Option<Object>,
}
