//! A cluster entity with what only the cluster knows: its id, its external IPs and its CNI.

use k8s_openapi::api::apps::v1::DaemonSet;
use k8s_openapi::api::core::v1::Namespace;
use kube::Api;
use serde::Serialize;
use serde_json::Value;

use super::external_ips::external_ips;
use super::transport::{Caller, Connection, Session};
use crate::access::kubeconfig::{self, Environment};
use crate::blocking::unblock;
use crate::entity::kubeconfig_text;
use crate::json::{Fields, items, to_value};
use crate::meta::cilium_implementation;
use crate::network::{InternalIpsPolicy, merged_addresses};
use crate::{ErrorCode, Result};

/// The last has been read already, and is here to be suggested.
const OPTIONS: [&str; 3] = ["autoDetectExternalIps", "internalIpsPolicy", "timeoutSeconds"];

/// A cluster, and what could not be learnt of it.
#[derive(Serialize)]
pub struct Discovered {
    cluster: Value,
    warnings: Vec<String>,
}

/// The entity of `clusterFromKubeconfig`, completed. What the options say is not asked.
pub async fn discover_cluster(
    mut options: Fields,
    environment: Environment,
    caller: Caller,
) -> Result<Discovered> {
    options.refuse_unknown(&[&kubeconfig::cluster_options()[..], &OPTIONS].concat())?;
    let policy = options.take_with("internalIpsPolicy", |it| InternalIpsPolicy::read(&it))?;
    let lists_nodes = options.take("autoDetectExternalIps")?.unwrap_or(true);
    let (has_id, has_backend) = (options.has("id"), options.has("networkPolicyImplRef"));
    let mut options = options.rest();
    let read = |options| {
        let environment = environment.clone();
        unblock(move || kubeconfig::cluster(Value::Object(options), &environment))
    };

    let offline = read(options.clone()).await?;
    let text = kubeconfig_text(&offline)?;
    let session = Connection::new(&text, caller).open().await?;
    let mut warnings = Vec::new();
    if !has_id {
        options.insert("id".into(), system_uid(&session).await?.into());
    }
    if lists_nodes {
        let mut all = items(&offline["externalIps"]).to_vec();
        all.extend(
            external_ips(&session, policy.unwrap_or(InternalIpsPolicy::Public)).await?.iter().map(to_value),
        );
        options.insert("externalIps".into(), merged_addresses(&all)?.into());
    }
    if !has_backend {
        match has_cilium(&session).await {
            Ok(false) => {}
            Ok(true) => {
                options.insert("networkPolicyImplRef".into(), cilium_implementation());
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
    Ok(Discovered { cluster: read(options).await?, warnings })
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
