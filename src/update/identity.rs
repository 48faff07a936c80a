//! Whether a provider may follow its kubeconfig to where that now leads.
//!
//! A replacement within one cluster writes over each object and then deletes it. The provider replaces all
//! when its identifier changes, or when it has none and the server or the authority changes.

use serde::Deserialize;
use ts_rs::TS;

use crate::error::quote;
use crate::{ErrorCode, Result};

/// The key of a cluster's `metadata` that gives the uid of `kube-system`, in the place of a read.
pub const CLUSTER_UID: &str = "k8s.uid";

/// What an update knew of a cluster.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ClusterRecord", optional_fields)]
struct Record {
    /// A digest of the server's URL and authority.
    address: String,
    uid: Option<String>,
}

/// What the last update and this one know of the cluster of one name.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClusterChange {
    name: String,
    before: Record,
    now: Record,
    /// Whether it answered, if only to forbid the read.
    is_reachable: bool,
}

/// Refuses a change after which the provider could delete objects from the cluster that keeps them.
pub fn check_cluster_change(ClusterChange { name, before, now, is_reachable }: ClusterChange) -> Result<()> {
    let key = format!("its metadata[\"{CLUSTER_UID}\"]");
    let problem = match (before.address == now.address, before.uid, now.uid) {
        (true, Some(old), Some(new)) if old != new => format!(
            "another cluster answers at its URL, and a replacement would delete the objects from that one; \
             to go on with what is there, set {key} to {}, and run pulumi refresh",
            quote(&old)
        ),
        (false, None, _) => format!(
            "it has a new URL or authority, and the last update did not know its identity; if it is the same cluster, \
             update once with the old kubeconfig and with the uid of kube-system as {key}; \
             if it is another, give it another name"
        ),
        (false, Some(_), None) if !is_reachable => format!(
            "it has a new URL or authority and cannot be read there, so it may be another one; \
             update when it can be reached, or give the uid of kube-system as {key}"
        ),
        _ => return Ok(()),
    };
    Err(ErrorCode::ClusterMismatch.error(problem).about("Cluster", &name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn passes(address: &str, before: Option<&str>, now: Option<&str>, is_reachable: bool) -> bool {
        let change = json!({
            "name": "main",
            "before": { "address": "here", "uid": before },
            "now": { "address": address, "uid": now },
            "isReachable": is_reachable,
        });
        check_cluster_change(crate::json::from_value(change).unwrap()).is_ok()
    }

    #[test]
    fn at_one_address_only_another_uid_is_refused() {
        assert!(passes("here", None, Some("a"), true) && passes("here", Some("a"), None, false));
        assert!(!passes("here", Some("a"), Some("b"), true));
    }

    #[test]
    fn a_move_needs_an_identity_from_before_it() {
        assert!(passes("there", Some("a"), Some("a"), true) && passes("there", Some("a"), Some("b"), true));
        assert!(passes("there", Some("a"), None, true) && !passes("there", Some("a"), None, false));
        assert!(!passes("there", None, None, true) && !passes("there", None, Some("a"), true));
    }
}
