//! Updates: what an object that is in the cluster keeps when its program changes.
//!
//! Pulumi does not show a program its own state. So these rules are given the live object instead, and
//! leave on it the few marks that a later update will need.
//!
//! Here `data` is renamed to `uploads`, and its object keeps its name even after the alias is gone:
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::update::kept_name;
//! use serde_json::json;
//!
//! let aliased = json!({ "name": "uploads", "formerNames": ["data"], "stack": "a/b", "renamed": [] });
//! let mut metadata = to_value(kept_name(from_value(aliased)?)?)["marks"].take();
//! metadata["name"] = json!("data");
//!
//! let later = json!({ "name": "uploads", "formerNames": [], "stack": "a/b", "renamed": [metadata] });
//! assert_eq!(to_value(kept_name(from_value(later)?)?)["name"], "data");
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod identity;
mod immutable;
mod names;
mod replicas;
mod sources;
mod workload;

pub use identity::{CLUSTER_UID, ClusterChange, check_cluster_change};
pub(crate) use immutable::is_ignored;
pub use names::{
    FirstName, FirstNameRequest, KeptName, KeptNameRequest, Marks, RENAMED_LABEL, first_name, kept_name,
};
pub use replicas::{AUTOSCALED, ReplicasHandover, ReplicasRequest, hand_over_replicas};
pub use workload::{WorkloadUpdate, WorkloadUpdateRequest, workload_update};

use std::collections::BTreeMap;

use serde_json::Value;

use crate::json::items;

/// The entries of an object's `managedFields` that Pulumi's provider wrote.
pub fn pulumi_writes(metadata: &Value) -> impl Iterator<Item = &Value> {
    let is_pulumi = |entry: &&Value| entry["manager"].as_str().is_some_and(|it| it.starts_with("pulumi-"));
    items(&metadata["managedFields"]).iter().filter(is_pulumi)
}

/// Whether an annotation may hold a copy of its object, secrets included, as kapp's and Rancher's do.
pub fn may_copy_object(annotations: &BTreeMap<String, String>) -> bool {
    annotations.iter().any(|(key, value)| {
        let is_manifest =
            |json: Value| ["data", "stringData", "spec"].iter().any(|key| json.get(key).is_some());
        key.contains("applied")
            || key.ends_with("original")
            || serde_json::from_str(value).is_ok_and(is_manifest)
    })
}

#[cfg(test)]
mod tests;
