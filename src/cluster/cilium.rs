//! Whether a cluster's CNI is Cilium.

use k8s_openapi::api::apps::v1::DaemonSet;
use kube::{Api, Client};

use super::Connection;
use crate::Result;

/// Whether the DaemonSet `kube-system/cilium` exists. Any answer but the object or its absence is an error.
pub async fn detect_cilium(connection: Connection) -> Result<bool> {
    let read = |client: Client| async move {
        Api::<DaemonSet>::namespaced(client, "kube-system").get_metadata_opt("cilium").await
    };
    Ok(connection.call("get daemonsets -n kube-system", read).await?.is_some())
}
