//! Entities, kubeconfigs and policies.

use serde_json::Value;

use crate::access::kubeconfig::{self, ClusterOptions, KubeconfigSource, ScopeKubeconfigRequest, Summary};
use crate::bindings::environment::environment;
use crate::bindings::{Answer, Arg, Json};
use crate::entity::{self, ClusterEntity, FileEntity, LiveCluster, LiveObject, ResourceEntity};
use crate::exact::Exact;
use crate::meta::AnyEntity;
use crate::{Error, Result, policy};

fn options_of<T>(options: Arg<T>) -> Result<Value> {
    let options = Some(options.unnamed().read_as()?).filter(Value::is_object);
    options.ok_or_else(|| {
        Error::expected("an object, such as { path: \"kubeconfig.yaml\" } or {}").at("options")
    })
}

rules! {
    /// The endpoints at which a live Service answers, internal ones first.
    service_endpoints(service) = entity::service_endpoints;
    /// A kubeconfig, as one line of JSON, in which `user` reaches the cluster of `kubeconfig` with `token`.
    scope_kubeconfig(request) = ScopeKubeconfigRequest::scope;
    /// Validates a policy's arguments and turns them into plain rules, as another package's backend gets them.
    normalize_network_policy(request) = policy::normalize;
    /// The `spec` of a NetworkPolicy or a CiliumNetworkPolicy.
    network_policy_spec(request) = policy::policy_spec;
}

functions!(
    /// The cluster that a kubeconfig points to. It makes no connection and runs no exec plugin.
    fn cluster_from_kubeconfig(options: ClusterOptions) -> Json<Exact<ClusterEntity>> {
        kubeconfig::cluster(options_of(options)?, &environment(options.env())?).map(Exact).map(Json)
    }

    /// The context that `clusterFromKubeconfig` would use, without its credentials.
    fn current_context(options: KubeconfigSource) -> Json<Summary> {
        kubeconfig::current_context(options_of(options)?, &environment(options.env())?).map(Json)
    }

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
