//! The cluster entity. No default is ever written into one, so every list and quirk may be absent.

use serde::Deserialize;
use serde_json::Value;

use super::file::{file_text, kubeconfig_file, whole_file};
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

fn text_of<'a>(cluster: &'a Value, key: &str) -> Result<&'a str> {
    let text = cluster[key].as_str();
    text.ok_or_else(|| Error::expected("a string; make the cluster with clusterFromKubeconfig").at(key))
}

fn connection_id(cluster: &Value) -> Result<&str> {
    text_of(cluster, if member(cluster, "connectionId").is_some() { "connectionId" } else { "id" })
}

/// The Pulumi name of a cluster's provider, of which there is one for each connection.
pub fn provider_name(cluster: &Value) -> Result<String> {
    Ok(format!("{}.{}", text_of(cluster, "name")?, connection_id(cluster)?))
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

/// A cluster's kubeconfig as a whole file entity, which is the only form that Highstate reads.
///
/// Highstate derives a path from its `$meta` and name, and stores that. So what the file has is kept, and what it
/// lacks follows from the connection, which outlives a credential.
pub fn whole_kubeconfig(cluster: &Value) -> Result<Value> {
    let given = &cluster["kubeconfig"];
    // Only Highstate can fetch these two.
    let is_fetched = matches!(given["content"]["type"].as_str(), Some("artifact" | "remote"));
    let text = if is_fetched { String::new() } else { kubeconfig_text(cluster)? };
    let usual = kubeconfig_file(connection_id(cluster)?, "Kubeconfig", &text);
    Ok(whole_file(given, usual))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn whole(kubeconfig: &Value) -> Result<Value> {
        whole_kubeconfig(&json!({ "id": "cluster", "connectionId": "account", "kubeconfig": kubeconfig }))
    }

    #[test]
    fn a_whole_kubeconfig_is_unchanged() {
        let secret = kubeconfig_file("other", "Other", "text");
        let with = |content| json!({ "$meta": secret["$meta"], "meta": { "name": "a" }, "content": content });
        let embedded = with(json!({ "type": "embedded", "value": "dGV4dA==", "isBinary": true }));
        for file in [&secret, &embedded, &with(json!({ "type": "artifact", "hash": "1" }))] {
            assert_eq!(&whole(file).unwrap(), file);
        }
    }

    #[test]
    fn every_looser_form_becomes_the_usual_file() {
        let usual = kubeconfig_file("account", "Kubeconfig", "text");
        let bare = json!({ "type": "embedded-secret", "value": "text" });
        for form in [
            json!("text"),
            json!({ "content": bare }),
            json!({ "content": { "type": "embedded-secret", "value": { "value": "text" } } }),
            json!({ "content": { "type": "embedded", "value": usual["content"]["value"] } }),
            json!({ "meta": usual["meta"], "content": usual["content"] }),
            json!({ "$meta": usual["$meta"], "meta": {}, "content": bare }),
        ] {
            assert_eq!(whole(&form).unwrap(), usual);
        }
    }

    #[test]
    fn an_empty_or_missing_kubeconfig_is_refused() {
        for form in [json!(" "), json!(null), json!({ "content": { "type": "embedded", "value": "" } })] {
            assert!(whole(&form).is_err());
        }
    }
}
