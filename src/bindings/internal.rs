//! What `lib/` alone calls. Users cannot import it, so it may change, but for the names in [`super::released`].

use std::collections::BTreeMap;

use crate::bindings::{Answer, Arg, Json};
use crate::entity::{self, ClusterConnection, EntityRef, FileEntity, LiveCluster, ResourceEntity};
use crate::error::Locate;
use crate::exact::Exact;
use crate::hardening;
use crate::json::Shaped;
use crate::network::{self, Endpoint};

rules! {
    /// Validates two `hardening` arguments and lays `own` over `inherited`, switch by switch.
    merge_hardening(request) = hardening::merge_hardening;
}

functions!(
    /// A cluster's kubeconfig as a whole file entity, whichever of the accepted forms it has.
    fn kubeconfig_file(cluster: LiveCluster) -> Json<Exact<Shaped<FileEntity>>> {
        cluster.parse(entity::whole_kubeconfig).map(Exact).map(Json)
    }

    /// The Pulumi name of a cluster's provider, of which there is one for each connection.
    fn provider_name(cluster: ClusterConnection) -> String {
        cluster.parse(entity::provider_name)
    }

    /// The decoded text under `key` in a Secret's `data`, or `""` if there is none.
    fn secret_value(data: Option<BTreeMap<String, String>>, key: String) -> String {
        let key = key.read()?;
        data.parse(|data| entity::secret_value(data, &key))
    }

    /// Which object an entity stands for.
    fn locate_entity(entity: ResourceEntity) -> Json<EntityRef> {
        entity.parse(EntityRef::read).map(Json)
    }

    /// Refuses an entity that belongs to another cluster.
    fn check_entity_cluster(entity: ResourceEntity, cluster_id: String) -> () {
        EntityRef::check_cluster(&entity.read_as()?, &cluster_id.unnamed().read().at("cluster.id")?)
    }

    /// Refuses keys that the endpoint's metadata may not have.
    fn check_endpoint_metadata(endpoint: Endpoint, keys: Vec<String>) -> () {
        let host = endpoint.parse(Endpoint::read)?.host.to_string();
        network::check_metadata_keys(&keys.read()?).map_err(|error| error.about("endpoint", &host))
    }
);
