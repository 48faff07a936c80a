//! Which of a service's endpoints a client should use.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use ts_rs::TS;

use super::endpoint::SCOPE_KEY;
use super::is_complete;
use crate::error::{Locate, quote};
use crate::json::member;
use crate::{Error, ErrorCode, Result};

/// The metadata key that marks an endpoint of a Service.
pub const SERVICE_KEY: &str = "k8s.service";

/// The port on the pods behind a Service.
#[derive(Clone, Debug, Deserialize, Serialize, TS)]
#[serde(untagged, expecting = "expected a port number or name")]
#[ts(rename = "PortOrName")]
pub enum TargetPort {
    /// By number.
    Number(Number),
    /// By name.
    Name(String),
}

/// What an endpoint says of its Service.
#[derive(Clone, Debug, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EndpointServiceMetadata")]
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
    /// The Service's selector.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(as = "BTreeMap<String, String>", optional = false)]
    pub selector: Option<BTreeMap<String, String>>,
    /// The number or name of the port on the pods.
    #[ts(inline)]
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

/// Data that is read only as far as a rule looks. A choice reads a few members of many large entities.
pub trait Lazy: Copy {
    /// The member `key` of an object, unless it is absent or `null`.
    fn member(self, key: &str) -> Option<Self>;
    /// The items of an array.
    fn items(self) -> Option<Vec<Self>>;
    /// The string that it is.
    fn text(self) -> Option<String>;
    /// All of it.
    fn whole(self) -> Result<Value>;
}

impl Lazy for &Value {
    fn member(self, key: &str) -> Option<Self> {
        member(self, key)
    }

    fn items(self) -> Option<Vec<Self>> {
        self.as_array().map(|items| items.iter().collect())
    }

    fn text(self) -> Option<String> {
        self.as_str().map(str::to_owned)
    }

    fn whole(self) -> Result<Value> {
        Ok(self.clone())
    }
}

/// The `id` of a cluster.
pub fn cluster_id(cluster: impl Lazy) -> Result<String> {
    cluster.member("id").and_then(Lazy::text).ok_or_else(|| Error::expected("a string").at("cluster.id"))
}

/// The position of the best endpoint for a client in `cluster`: one inside the cluster, else on a network
/// that the cluster shares, else a global one, else the first.
pub fn best_endpoint<T: Lazy>(endpoints: &[T], cluster: Option<T>) -> Result<Option<usize>> {
    let metadata: Vec<_> = endpoints.iter().map(|endpoint| endpoint.member("metadata")).collect();
    if let Some(cluster) = cluster {
        let id = cluster_id(cluster)?;
        for (index, service) in
            metadata.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?.member(SERVICE_KEY)?)))
        {
            let is_internal =
                service.member("isInternal").map(Lazy::whole).transpose()?.is_some_and(|it| it == true);
            if is_internal
                && service.member("clusterId").and_then(Lazy::text).as_ref() == Some(&id)
                && ServiceMetadata::in_cluster(
                    &endpoints[index].whole().at_index(index).at("endpoints")?,
                    &id,
                )
                .is_some()
            {
                return Ok(Some(index));
            }
        }
        let nodes = cluster.member("endpoints").and_then(Lazy::items).unwrap_or_default();
        let networks: HashSet<_> = nodes.into_iter().filter_map(network_of).collect();
        let is_shared = |endpoint: &T| {
            !networks.is_empty() && network_of(*endpoint).is_some_and(|it| networks.contains(&it))
        };
        if let Some(index) = endpoints.iter().position(is_shared) {
            return Ok(Some(index));
        }
    }
    let is_global = |metadata: &Option<T>| {
        metadata.and_then(|it| it.member(SCOPE_KEY)?.text()).is_some_and(|it| it == "global")
    };
    Ok(metadata.iter().position(is_global).or((!endpoints.is_empty()).then_some(0)))
}

/// The type and the identity of an endpoint's network.
fn network_of(endpoint: impl Lazy) -> Option<(String, String)> {
    let meta = endpoint.member("network")?.member("$meta")?;
    meta.member("type")?.text().zip(meta.member("identity")?.text())
}

/// [`best_endpoint`], refusing an empty list.
pub fn require_best_endpoint<T: Lazy>(endpoints: &[T], cluster: Option<T>) -> Result<usize> {
    best_endpoint(endpoints, cluster)?.ok_or_else(|| {
        let client = cluster.map(|cluster| {
            let [name, id] = ["name", "id"]
                .map(|key| quote(&cluster.member(key).and_then(Lazy::text).unwrap_or_default()));
            format!(" for the cluster {name} (id {id})")
        });
        ErrorCode::NoEndpoint
            .error(format!("there is no endpoint to choose{}: the list is empty", client.unwrap_or_default()))
    })
}
