//! What several rules read of a manifest.

use serde_json::Value;

use crate::json::items;

/// The group of an `apiVersion`. The core group's is empty.
pub fn api_group(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Whether an init container keeps running beside the others.
pub fn is_sidecar(init_container: &Value) -> bool {
    init_container["restartPolicy"] == "Always"
}

/// The ports of a pod spec's containers, and of the init containers that keep running beside them.
pub fn pod_ports(pod: &Value) -> impl Iterator<Item = &Value> {
    let sidecars = items(&pod["initContainers"]).iter().filter(|it| is_sidecar(it));
    items(&pod["containers"]).iter().chain(sidecars).flat_map(|it| items(&it["ports"]))
}
