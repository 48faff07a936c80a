//! Entities, kubeconfigs and policies.

use crate::bindings::{Answer, Arg, Json};
use crate::entity::{self, FileEntity, LiveCluster, LiveObject, ResourceEntity};
use crate::meta::AnyEntity;

rules! {
    /// The endpoints at which a live Service answers, internal ones first.
    service_endpoints(service) = entity::service_endpoints;
}

functions!(
    /// The id that Highstate derives from an entity's type and identity.
    fn get_entity_id(entity: AnyEntity) -> String {
        Ok(entity.read()?.meta.id())
    }

    /// The text of a file whose content is embedded.
    fn file_text(file: FileEntity) -> String {
        file.parse(entity::file_text)
    }

    /// The text of a cluster's kubeconfig. An empty one is refused.
    fn kubeconfig_text(cluster: LiveCluster) -> String {
        cluster.parse(entity::kubeconfig_text)
    }

    /// The entity of an object, from what the API server returned for it.
    #[ts = "<E extends ResourceEntity = ResourceEntity>(object: LiveObject): E"]
    fn resource_entity(object: LiveObject) -> Json<ResourceEntity> {
        entity::resource_entity(object.unnamed().read()?).map(Json)
    }
);
