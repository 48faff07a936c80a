//! The cluster entity. No default is ever written into one, so every list and quirk may be absent.

use serde::Deserialize;
use serde_json::Value;

use super::file_text;
use crate::error::Locate;
use crate::json::{member, null_as_default};
use crate::{Error, ErrorCode, Result};

/// Which cluster.
#[derive(Clone, Debug, Deserialize)]
pub struct ClusterRef {
    /// Unique among clusters.
    pub id: String,
    /// Part of the Pulumi names of providers and reads.
    pub name: String,
}

/// What rules read of a cluster. It never holds the kubeconfig, and a caller may leave out the rest too.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cluster {
    /// Tells this cluster's service endpoints from others'.
    pub id: Option<String>,
    /// The API server.
    #[serde(deserialize_with = "null_as_default")]
    pub api_endpoints: Vec<Value>,
    /// Node addresses that Services may use.
    #[serde(deserialize_with = "null_as_default")]
    pub external_ips: Vec<Value>,
    /// Where this cluster differs from most.
    #[serde(deserialize_with = "null_as_default")]
    pub quirks: Quirks,
    /// Free-form members under dotted keys.
    pub metadata: Value,
}

/// Where a cluster differs from most.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quirks {
    /// Where pods reach the API server, if not at its `apiEndpoints`.
    pub fallback_kube_api_access: Option<ApiAccess>,
    /// How a container gets `/dev/net/tun`.
    pub tun_device_policy: Option<TunDevicePolicy>,
    /// The type of a Service that is `external`.
    pub external_service_type: Option<String>,
}

/// The API server as pods see it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApiAccess {
    /// Its address.
    pub server_ip: String,
    /// Its port.
    pub server_port: Value,
}

/// How a container gets `/dev/net/tun`.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum TunDevicePolicy {
    /// By mounting the node's.
    Host,
    /// By asking a device plugin.
    Plugin {
        /// The plugin's resource.
        resource_name: String,
        /// How much of it to ask for.
        resource_value: Value,
    },
}

/// The Pulumi name of a cluster's provider, of which there is one for each connection.
pub fn provider_name(cluster: &Value) -> Result<String> {
    let text = |key: &str| {
        let text = cluster[key].as_str();
        text.ok_or_else(|| Error::expected("a string; make the cluster with clusterFromKubeconfig").at(key))
    };
    let connection = if member(cluster, "connectionId").is_some() { "connectionId" } else { "id" };
    Ok(format!("{}.{}", text("name")?, text(connection)?))
}

/// The text of a cluster's kubeconfig. It is never empty: a provider would use the machine's own.
pub fn kubeconfig_text(cluster: &Value) -> Result<String> {
    let text = match &cluster["kubeconfig"] {
        Value::String(text) => text.clone(),
        file => file_text(file).at("kubeconfig")?,
    };
    if text.trim_start_matches('\u{feff}').trim().is_empty() {
        return Err(ErrorCode::InvalidKubeconfig.error("the cluster's kubeconfig is empty"));
    }
    Ok(text)
}
