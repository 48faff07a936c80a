//! Which of a service's endpoints a client should use.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::endpoint::SCOPE_KEY;
use super::is_complete;
use crate::error::quote;
use crate::json::{member, null_as_default};
use crate::meta::EntityMeta;
use crate::{ErrorCode, Result};

/// The metadata key that marks an endpoint of a Service.
pub const SERVICE_KEY: &str = "k8s.service";

/// The port on the pods behind a Service.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a port number or name")]
pub enum TargetPort {
    /// By number.
    Number(Number),
    /// By name.
    Name(String),
}

/// What an endpoint says of its Service.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServiceMetadata {
    /// The `id` of the Service's cluster.
    pub cluster_id: String,
    /// The `name` of that cluster.
    pub cluster_name: String,
    /// The Service's name.
    pub name: String,
    /// The Service's namespace.
    pub namespace: String,
    /// Whether only clients inside that cluster can reach the endpoint.
    pub is_internal: bool,
    /// The Service's selector, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<BTreeMap<String, String>>,
    /// Where the pods listen.
    pub target_port: TargetPort,
}

impl ServiceMetadata {
    /// The metadata of `endpoint`, if that is a complete endpoint of a Service of this cluster.
    ///
    /// A Service without a selector does not count: a policy must treat it as a plain address.
    pub fn in_cluster(endpoint: &Value, cluster_id: &str) -> Option<Self> {
        let record = &endpoint["metadata"][SERVICE_KEY];
        if record["clusterId"] != cluster_id || member(endpoint, "port").is_none() || !is_complete(endpoint) {
            return None;
        }
        Self::deserialize(record).ok().filter(|service| service.selector.is_some())
    }
}

/// The cluster in which a client runs.
#[derive(Debug, Deserialize)]
pub struct Vantage {
    /// The cluster's id.
    pub id: String,
    #[serde(default)]
    name: String,
    #[serde(default, deserialize_with = "null_as_default")]
    endpoints: Vec<Value>,
}

/// The position of the best endpoint: one inside the cluster, else on a network that the cluster shares,
/// else a global one, else the first.
pub fn best_endpoint(endpoints: &[Value], cluster: Option<&Vantage>) -> Option<usize> {
    fn network_of(endpoint: &Value) -> Option<(&str, &str)> {
        EntityMeta::key_of(&endpoint["network"])
    }
    let internal = |cluster: &Vantage| {
        endpoints.iter().position(|endpoint| {
            ServiceMetadata::in_cluster(endpoint, &cluster.id).is_some_and(|service| service.is_internal)
        })
    };
    let on_shared_network = |cluster: &Vantage| {
        let networks: HashSet<_> = cluster.endpoints.iter().filter_map(network_of).collect();
        endpoints.iter().position(|endpoint| network_of(endpoint).is_some_and(|it| networks.contains(&it)))
    };
    cluster
        .and_then(|cluster| internal(cluster).or_else(|| on_shared_network(cluster)))
        .or_else(|| endpoints.iter().position(|endpoint| endpoint["metadata"][SCOPE_KEY] == "global"))
        .or_else(|| (!endpoints.is_empty()).then_some(0))
}

/// [`best_endpoint`], refusing an empty list.
pub fn require_best_endpoint(endpoints: &[Value], cluster: Option<&Vantage>) -> Result<usize> {
    best_endpoint(endpoints, cluster).ok_or_else(|| {
        let client = cluster.map(|it| format!(" for the cluster {} (id {})", quote(&it.name), quote(&it.id)));
        ErrorCode::NoEndpoint
            .error(format!("there is no endpoint to choose{}: the list is empty", client.unwrap_or_default()))
    })
}
