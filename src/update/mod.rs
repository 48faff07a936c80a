//! Updates: what an object that is in the cluster keeps when its program changes.
//!
//! Pulumi does not show a program its own state. So these rules are given the live object instead, and
//! leave on it the few marks that a later update will need.

mod identity;
mod immutable;
mod names;
mod sources;
mod workload;

pub use identity::{CLUSTER_UID, ClusterChange, check_cluster_change};
pub use names::{
    FirstName, FirstNameRequest, KeptName, KeptNameRequest, Marks, RENAMED_LABEL, first_name, kept_name,
};
pub use workload::{WorkloadUpdate, WorkloadUpdateRequest, workload_update};

use serde_json::Value;

use crate::json::items;

/// The entries of an object's `managedFields` that Pulumi's provider wrote.
pub fn pulumi_writes(metadata: &Value) -> impl Iterator<Item = &Value> {
    let is_pulumi = |entry: &&Value| entry["manager"].as_str().is_some_and(|it| it.starts_with("pulumi-"));
    items(&metadata["managedFields"]).iter().filter(is_pulumi)
}

#[cfg(test)]
mod tests;
