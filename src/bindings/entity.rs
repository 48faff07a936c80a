//! Clusters, files and the entities of Kubernetes objects.

use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::entity::{self, EntityRef};
use crate::meta::EntityMeta;

#[derive(Deserialize)]
struct AnyEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
}

/// The id that Highstate derives from an entity's type and identity.
#[napi(catch_unwind, ts_args_type = "entity: { $meta: LooseMeta }")]
pub fn get_entity_id(entity: Arg) -> Result<String> {
    Ok(entity.read::<AnyEntity>("entity")?.meta.id())
}

/// The text of a file whose content is embedded.
#[napi(catch_unwind, ts_args_type = "file: FileEntity")]
pub fn file_text(file: Arg) -> Result<String> {
    file.parse("file", entity::file_text)
}

/// The text of a cluster's kubeconfig. An empty one is refused.
#[napi(catch_unwind, ts_args_type = "cluster: Pick<Cluster, 'kubeconfig'>")]
pub fn kubeconfig_text(cluster: Arg) -> Result<String> {
    cluster.parse("cluster", entity::kubeconfig_text)
}

/// A cluster's kubeconfig as a whole file entity, whichever of the accepted forms it has.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: LiveCluster & { id: string; connectionId?: string }",
    ts_return_type = "Exact<FileEntity>"
)]
pub fn kubeconfig_file(cluster: Arg) -> Result<Json<Value>> {
    cluster.parse("cluster", entity::whole_kubeconfig).map(Json)
}

/// The Pulumi name of a cluster's provider, of which there is one for each connection.
#[napi(catch_unwind, ts_args_type = "cluster: { id: string; name: string; connectionId?: string }")]
pub fn provider_name(cluster: Arg) -> Result<String> {
    cluster.parse("cluster", entity::provider_name)
}

/// The decoded text under `key` in a Secret's `data`, or `""` if there is none.
#[napi(catch_unwind, ts_args_type = "data: Record<string, string> | undefined, key: string")]
pub fn secret_value(data: Arg, key: Arg) -> Result<String> {
    let key: String = key.read("key")?;
    data.parse("data", |data| entity::secret_value(data, &key))
}

/// The entity of an object, from what the API server returned for it.
#[napi(
    catch_unwind,
    ts_generic_types = "E extends ResourceEntity = ResourceEntity",
    ts_args_type = "object: LiveObject",
    ts_return_type = "E"
)]
pub fn resource_entity(object: Arg) -> Result<Json<Value>> {
    entity::resource_entity(object.request()?).map(Json)
}

/// The endpoints at which a live Service answers, internal ones first.
#[napi(catch_unwind, ts_args_type = "service: LiveService", ts_return_type = "Exact<ServiceEndpoint>[]")]
pub fn service_endpoints(service: Arg) -> Result<Json<Vec<Value>>> {
    entity::service_endpoints(&service.request()?).map(Json)
}

/// Which object an entity stands for.
#[napi(catch_unwind, ts_args_type = "entity: ResourceEntity", ts_return_type = "EntityLocation")]
pub fn locate_entity(entity: Arg) -> Result<Json<EntityRef>> {
    entity.parse("entity", EntityRef::read).map(Json)
}

/// Refuses an entity that belongs to another cluster.
#[napi(catch_unwind, ts_args_type = "entity: ResourceEntity, clusterId: string")]
pub fn check_entity_cluster(entity: Arg, cluster_id: Arg) -> Result<()> {
    EntityRef::check_cluster(&entity.read("entity")?, &cluster_id.read::<String>("cluster.id")?)
}
