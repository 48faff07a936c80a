//! What a live cluster has of workloads and policies.

use kube::api::{Api, DynamicObject, ListParams};
use kube::core::{ApiResource, GroupVersionKind};
use serde_json::{Value, json};

use super::served::served_resources;
use super::transport::{Connection, Session, list_all};
use crate::{ErrorCode, Result};

const KINDS: [(&str, &[&str]); 4] = [
    ("", &["Namespace", "Pod", "ReplicationController"]),
    ("apps", &["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"]),
    ("batch", &["Job", "CronJob"]),
    ("networking.k8s.io", &["NetworkPolicy"]),
];

/// The objects of all namespaces.
#[derive(Default)]
pub struct Snapshot {
    /// Of their status, only a pod's addresses.
    pub objects: Vec<Value>,
    /// The further kinds that could not be listed, each with the reason.
    pub gaps: Vec<String>,
}

/// Lists the namespaces, pods, workloads and NetworkPolicies, and the further kinds that `is_wanted` picks
/// by group and kind.
pub async fn snapshot(connection: Connection, is_wanted: fn(&str, &str) -> bool) -> Result<Snapshot> {
    let session = connection.open().await?;
    let mut snapshot = Snapshot::default();
    for (group, kind) in KINDS
        .iter()
        .flat_map(|(group, kinds)| kinds.iter().map(move |kind| (group, kind)))
        .collect::<Vec<_>>()
    {
        snapshot
            .objects
            .extend(list(&session, &ApiResource::from_gvk(&GroupVersionKind::gvk(group, "v1", kind))).await?);
    }

    let mut further = session.run("list the API's resources", served_resources(session.client())).await?;
    if further.is_empty() {
        snapshot
            .gaps
            .push("other kinds of policy (a server before 1.30 does not list its kinds at once)".to_owned());
    }
    let mut seen = std::collections::HashSet::new();
    further.retain(|it| {
        is_wanted(&it.resource.group, &it.resource.kind)
            && seen.insert((it.resource.group.clone(), it.resource.kind.clone()))
    });
    for served in further {
        match list(&session, &served.resource).await {
            Ok(objects) => snapshot.objects.extend(objects),
            Err(error) if error.code() == ErrorCode::TimedOut => return Err(error),
            Err(error) => {
                snapshot.gaps.push(format!("any {} ({error})", served.resource.kind.escape_debug()))
            }
        }
    }
    Ok(snapshot)
}

async fn list(session: &Session, resource: &ApiResource) -> Result<Vec<Value>> {
    let keep = |DynamicObject { mut metadata, mut data, .. }| {
        (metadata.managed_fields, metadata.annotations) = (None, None);
        // A pod that has ended has no address.
        let is_over = resource.kind == "Pod"
            && matches!(data["status"]["phase"].as_str(), Some("Succeeded" | "Failed"));
        let spec = data.get_mut("spec").map(Value::take);
        let status = json!({ "podIPs": data["status"]["podIPs"] });
        (!is_over).then(|| json!({ "apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata, "spec": spec, "status": status }))
    };
    let (api, action) = (
        Api::all_with(session.client(), resource),
        format!("list {} --all-namespaces", resource.plural.escape_debug()),
    );
    session.run(&action, list_all(&api, ListParams::default(), keep)).await
}
