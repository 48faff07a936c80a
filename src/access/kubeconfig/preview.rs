//! The cluster entity in a preview that does not know all of its options yet.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::source::{Environment, KubeconfigSource};
use super::{ClusterOptions, cluster, quirks};
use crate::Result;
use crate::entity::ClusterEntity;
use crate::exact::Exact;
use crate::json::{Object, keys_of};

/// The options of a cluster that are known, and the names of the others.
#[derive(Deserialize, TS)]
pub struct PartialOptions {
    #[ts(as = "ClusterOptions")]
    options: Object,
    unknown: Vec<String>,
}

/// A cluster entity, and the names of its members that mean nothing yet.
#[derive(Serialize, TS)]
pub struct PartialCluster {
    cluster: Exact<ClusterEntity>,
    unknown: Vec<String>,
}

/// All that follows from the known options, which are checked as they would be later.
pub fn partial_cluster(request: PartialOptions, environment: &Environment) -> Result<PartialCluster> {
    let PartialOptions { mut options, unknown } = request;
    let is_source = |key: &str| keys_of::<KubeconfigSource>().contains(&key);
    let is_absent = |key: &str| options.get(key).is_none_or(Value::is_null);
    let lacks_source = unknown.iter().any(|key| is_source(key));

    let given = unknown.iter().map(String::as_str).filter(|key| !is_source(key));
    let mut members: Vec<_> =
        given.map(|key| if quirks::NAMES.contains(&key) { "quirks" } else { key }).collect();
    if lacks_source {
        members.extend(["kubeconfig", "apiEndpoints"]);
        members.extend(["name", "id"].into_iter().filter(|key| is_absent(key)));
    }
    if members.contains(&"id") || members.contains(&"name") {
        members.push("$meta");
    }
    if members.contains(&"id") {
        members.extend(is_absent("connectionId").then_some("connectionId"));
    }

    if lacks_source {
        options.retain(|key, _| !is_source(key));
        options.insert("kubeconfig".to_owned(), stand_in().to_string().into());
    }
    let unknown = members.into_iter().map(str::to_owned).collect();
    Ok(PartialCluster { cluster: Exact(cluster(options.into(), environment)?), unknown })
}

fn stand_in() -> Value {
    json!({
        "clusters": [{ "name": "unknown", "cluster": { "server": "https://unknown.invalid" } }],
        "contexts": [{ "name": "unknown", "context": { "cluster": "unknown" } }],
        "current-context": "unknown",
    })
}
