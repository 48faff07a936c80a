//! A cluster entity with what only the cluster knows: its id, its external IPs and its CNI.

use k8s_openapi::api::apps::v1::DaemonSet;
use k8s_openapi::api::core::v1::Namespace;
use kube::Api;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::LiveCallOptions;
use super::external_ips::external_ips;
use super::transport::{Caller, Connection, Session};
use crate::access::kubeconfig::{self, ClusterOptions, Environment};
use crate::blocking::unblock;
use crate::entity::{ClusterEntity, file_text};
use crate::exact::Exact;
use crate::json::{Fields, keys_of, to_value};
use crate::meta::cilium_implementation;
use crate::network::{InternalIpsPolicy, merged_addresses};
use crate::{ErrorCode, Result};

/// The options of `discoverCluster`. A given `id` or `networkPolicyImplRef` is not asked of the cluster.
#[derive(TS)]
#[expect(dead_code, reason = "each part is read by itself, which keeps the path in its errors")]
pub struct DiscoverClusterOptions {
    #[ts(flatten)]
    cluster: ClusterOptions,
    #[ts(flatten)]
    call: LiveCallOptions,
    #[ts(flatten)]
    detection: Detection,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct Detection {
    /// Adds the addresses of the nodes to `externalIps`. The default is `true`.
    auto_detect_external_ips: Option<bool>,
    /// When a node's `InternalIP` is among those. The default is `public`.
    internal_ips_policy: Option<InternalIpsPolicy>,
}

/// A cluster, and what could not be learnt of it.
#[derive(Serialize, TS)]
#[ts(rename = "DiscoveredCluster")]
pub struct Discovered {
    cluster: Exact<ClusterEntity>,
    warnings: Vec<String>,
}

/// The entity of `clusterFromKubeconfig`, completed. What the options say is not asked.
pub async fn discover_cluster(
    mut options: Fields,
    environment: Environment,
    caller: Caller,
) -> Result<Discovered> {
    // The options of the call have been read already, and are here to be suggested.
    let own = [keys_of::<Detection>(), keys_of::<LiveCallOptions>()].concat();
    options.refuse_unknown(&[kubeconfig::cluster_options(), own].concat())?;
    let Detection { auto_detect_external_ips, internal_ips_policy: policy } = options.take_all()?;
    let (has_id, has_backend) = (options.has("id"), options.has("networkPolicyImplRef"));
    let mut options = options.rest();
    let read = |options| {
        let environment = environment.clone();
        unblock(move || kubeconfig::cluster(Value::Object(options), &environment))
    };

    let offline = read(options.clone()).await?;
    let text = file_text(&to_value(&offline.kubeconfig))?;
    let session = Connection::new(&text, caller).open().await?;
    let mut warnings = Vec::new();
    if !has_id {
        options.insert("id".into(), system_uid(&session).await?.into());
    }
    if auto_detect_external_ips.unwrap_or(true) {
        let mut all = offline.external_ips;
        all.extend(
            external_ips(&session, policy.unwrap_or(InternalIpsPolicy::Public)).await?.iter().map(to_value),
        );
        options.insert("externalIps".into(), merged_addresses(&all)?.into());
    }
    if !has_backend {
        match has_cilium(&session).await {
            Ok(false) => {}
            Ok(true) => {
                options.insert("networkPolicyImplRef".into(), to_value(cilium_implementation()));
            }
            Err(error) if error.code() == ErrorCode::TimedOut => return Err(error),
            Err(error) => {
                warnings.push(format!("network policies will be native ones, not Cilium's: {error}"))
            }
        }
    }

    // The file is not read again: it may be a pipe.
    options.retain(|key, _| key != "path" && key != "context");
    options.insert("kubeconfig".into(), text.into());
    Ok(Discovered { cluster: Exact(read(options).await?), warnings })
}

/// A cluster has no id, but this namespace lives exactly as long as it does.
async fn system_uid(session: &Session) -> Result<String> {
    let namespaces = Api::<Namespace>::all(session.client());
    let system = session.run("get namespaces/kube-system", namespaces.get("kube-system")).await?;
    let missing = "the namespace kube-system has no uid; pass the option id";
    system.metadata.uid.ok_or_else(|| ErrorCode::ClusterRequestFailed.error(missing))
}

async fn has_cilium(session: &Session) -> Result<bool> {
    let sets = Api::<DaemonSet>::namespaced(session.client(), "kube-system");
    Ok(session.run("get daemonsets -n kube-system", sets.get_metadata_opt("cilium")).await?.is_some())
}
