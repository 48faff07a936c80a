//! Containers and their parts, one at a time. A string in their arguments may be a slot.

use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::error::Locate;
use crate::json::Object;
use crate::{Result, names, workload};

/// A container with our conveniences turned into Kubernetes's fields.
#[napi(
    catch_unwind,
    ts_args_type = "request: { container: ContainerArguments; cluster?: Pick<Cluster, 'quirks'>; fallbackName: string }",
    ts_return_type = "OtherFields"
)]
pub fn raw_container(request: Arg) -> Result<Json<Value>> {
    workload::map_container(request.request()?).map(Json)
}

/// The variables of an `environment`, in the order of its keys.
#[napi(
    catch_unwind,
    ts_args_type = "environment: EnvironmentArgument",
    ts_return_type = "({ name: string } & OtherFields)[]"
)]
pub fn raw_environment(environment: Arg) -> Result<Json<Vec<Value>>> {
    workload::map_environment(environment.old_read("environment")?).at("environment").map(Json)
}

/// A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret.
#[napi(catch_unwind, ts_args_type = "source: Reference | OtherFields", ts_return_type = "OtherFields")]
pub fn raw_environment_source(source: Arg) -> Result<Json<Value>> {
    workload::map_source(source.old_read("source")?).at("source").map(Json)
}

/// A raw volume as it is, or the volume for a claim, a ConfigMap or a Secret.
#[napi(catch_unwind, ts_args_type = "volume: VolumeArgument", ts_return_type = "OtherFields")]
pub fn raw_volume(volume: Arg) -> Result<Json<Value>> {
    workload::map_volume(volume.old_read("volume")?).at("volume").map(Json)
}

/// A mount with the name of its `volume` in that one's place.
#[napi(catch_unwind, ts_args_type = "mount: MountArgument", ts_return_type = "OtherFields")]
pub fn raw_volume_mount(mount: Arg) -> Result<Json<Value>> {
    workload::map_mount(mount.old_read("mount")?).at("mount").map(Json)
}

/// The text itself if it may name a container or a volume, else a name that stands for it alone.
#[napi(catch_unwind, ts_args_type = "text: string")]
pub fn safe_name(text: Arg) -> Result<String> {
    Ok(names::safe_label(&text.old_read::<String>("text")?))
}

/// What a container without a name is called: `web`, then `web-1` and so on.
#[napi(catch_unwind, ts_args_type = "name: string, index: number")]
pub fn get_fallback_container_name(name: Arg, index: Arg) -> Result<String> {
    Ok(workload::fallback_name(&name.old_read::<String>("name")?, index.old_read("index")?))
}

/// A pod template with only the containers and init containers that `owned` has too.
#[napi(
    catch_unwind,
    ts_args_type = "template: OtherFields, owned: OtherFields",
    ts_return_type = "OtherFields"
)]
pub fn owned_pod_template(template: Arg, owned: Arg) -> Result<Json<Object>> {
    workload::owned_template(template.old_read("template")?, &owned.old_read("owned")?)
        .at("template")
        .map(Json)
}
