//! The cluster entity. No default is ever written into one, so every list and quirk may be absent.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::file::{FileEntity, file_text, kubeconfig_file, whole_file};
use super::settings::{ClusterSettings, DEFAULT_DOMAIN};
use crate::error::Locate;
use crate::json::{Object, Shaped, member, null_as_default};
use crate::meta::{EntityMeta, ImplementationReference};
use crate::network::{Address, Endpoint, L4Endpoint};
use crate::policy::ClusterDns;
use crate::{Error, ErrorCode, Result};

/// A cluster and the credentials to use it with. `clusterFromKubeconfig` makes one.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Cluster", optional_fields)]
pub struct ClusterEntity {
    #[serde(rename = "$meta")]
    pub(crate) meta: EntityMeta,
    /// Unique among clusters. It is part of URNs.
    pub id: String,
    /// Which credentials these are: each connection has its own provider.
    pub connection_id: String,
    /// Part of URNs.
    pub name: String,
    /// The credentials, and the way to the API server.
    pub kubeconfig: FileEntity,
    /// The API server.
    #[ts(as = "Vec<L4Endpoint>")]
    pub api_endpoints: Vec<Value>,
    /// The nodes, or balancers in front of them.
    #[ts(as = "Vec<Endpoint>")]
    pub endpoints: Vec<Value>,
    /// Node addresses that Services may use.
    #[ts(as = "Vec<Address>")]
    pub external_ips: Vec<Value>,
    /// Who writes network policies. Absent: native ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network_policy_impl_ref: Option<ImplementationReference>,
    /// Where it differs from most.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Option<Quirks>")]
    pub quirks: Option<Value>,
    /// Free-form members under dotted keys, such as `cilium.cni`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
    #[serde(flatten)]
    pub(crate) settings: ClusterSettings,
}

/// What tells a cluster's provider from any other.
#[derive(TS)]
#[ts(type = "{ id: string; name: string; connectionId?: string }")]
pub struct ClusterConnection;

/// A cluster entity, or just the text of a kubeconfig as `{ kubeconfig }`.
#[derive(TS)]
#[ts(type = "{ kubeconfig: FileEntity | string; id?: string }")]
pub struct LiveCluster;

/// Which cluster.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct ClusterRef {
    /// Unique among clusters.
    pub id: String,
    /// Part of the Pulumi names of providers and reads.
    pub name: String,
}

/// What rules read of a cluster. It never holds the kubeconfig, and a caller may leave out the rest too.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "ClusterFacts", optional_fields)]
pub struct Cluster {
    /// Tells this cluster's service endpoints from others'.
    pub id: Option<String>,
    /// The API server.
    #[serde(deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<L4Endpoint>>")]
    pub api_endpoints: Vec<Value>,
    /// Node addresses that Services may use.
    #[serde(deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<Address>>")]
    pub external_ips: Vec<Value>,
    /// Where this cluster differs from most.
    #[serde(deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    pub quirks: Quirks,
    /// Free-form members under dotted keys.
    #[ts(as = "Option<Object>")]
    pub metadata: Value,
    /// Where its DNS is.
    #[ts(as = "Option<ClusterDns>")]
    pub dns: Value,
    /// The domain of its Services.
    pub cluster_domain: Option<String>,
    /// Who writes its policies.
    #[ts(as = "Option<ImplementationReference>")]
    pub network_policy_impl_ref: Value,
}

impl Cluster {
    /// Whether its policies are Kubernetes's own.
    pub fn has_native_policies(&self) -> bool {
        self.network_policy_impl_ref.is_null()
    }

    /// Whether a host name is under its domain, or under the usual one, which is never public.
    pub fn has_name(&self, host: &str) -> bool {
        let plain = |name: &str| name.strip_suffix('.').unwrap_or(name).to_ascii_lowercase();
        let mut domains = self.cluster_domain.as_deref().into_iter().chain([DEFAULT_DOMAIN]);
        domains.any(|domain| plain(host).ends_with(&format!(".{}", plain(domain))))
    }
}

/// Where a cluster differs from most.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ClusterQuirks", optional_fields)]
pub struct Quirks {
    /// Where pods reach the API server, if not at the cluster's `apiEndpoints`.
    #[ts(inline)]
    pub fallback_kube_api_access: Option<ApiAccess>,
    /// How a container gets `/dev/net/tun`. The default is `host`.
    #[ts(inline)]
    pub tun_device_policy: Option<TunDevicePolicy>,
    /// The type of a Service that is `external`. The default is `NodePort`.
    #[ts(optional, type = r#""NodePort" | "LoadBalancer""#)]
    pub external_service_type: Option<String>,
}

/// The API server as pods see it.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ApiAccess {
    /// Its address.
    pub server_ip: String,
    /// Its port.
    #[ts(as = "u16")]
    pub server_port: Value,
}

/// How a container gets `/dev/net/tun`.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum TunDevicePolicy {
    /// By mounting the node's.
    Host,
    /// By asking a device plugin.
    Plugin {
        /// The plugin's resource.
        resource_name: String,
        /// How much of it to ask for.
        #[ts(as = "String")]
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
pub fn whole_kubeconfig(cluster: &Value) -> Result<Shaped<FileEntity>> {
    let given = &cluster["kubeconfig"];
    // Only Highstate can fetch these two.
    let is_fetched = matches!(given["content"]["type"].as_str(), Some("artifact" | "remote"));
    let text = if is_fetched { String::new() } else { kubeconfig_text(cluster)? };
    let usual = kubeconfig_file(connection_id(cluster)?, "Kubeconfig", &text);
    Ok(whole_file(given, usual).into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn whole(kubeconfig: &Value) -> Result<Value> {
        whole_kubeconfig(&json!({ "id": "cluster", "connectionId": "account", "kubeconfig": kubeconfig }))
            .map(|file| file.0)
    }

    #[test]
    fn a_whole_kubeconfig_is_unchanged() {
        let secret = crate::json::to_value(kubeconfig_file("other", "Other", "text"));
        let with = |content| json!({ "$meta": secret["$meta"], "meta": { "name": "a" }, "content": content });
        let embedded = with(json!({ "type": "embedded", "value": "dGV4dA==", "isBinary": true }));
        for file in [&secret, &embedded, &with(json!({ "type": "artifact", "hash": "1" }))] {
            assert_eq!(&whole(file).unwrap(), file);
        }
    }

    #[test]
    fn every_looser_form_becomes_the_usual_file() {
        let usual = crate::json::to_value(kubeconfig_file("account", "Kubeconfig", "text"));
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
