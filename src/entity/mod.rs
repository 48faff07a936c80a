//! Entities: the plain JSON that describes a cluster, a file or a Kubernetes object to other programs.
//!
//! Highstate validates entities and derives ids from their `$meta`, so those that we make have an exact
//! shape. Those that we are given may be older, written by hand or cut down, so we read only what a rule
//! needs. The entity of an object has its metadata, and never its status or its data.
//!
//! ```
//! use highstate_k8s_native::entity::{EntityRef, resource_entity};
//! use highstate_k8s_native::json::{from_value, to_value};
//! use serde_json::json;
//!
//! let entity = to_value(resource_entity(from_value(json!({
//!     "kind": "Secret",
//!     "cluster": { "id": "c1", "name": "main" },
//!     "metadata": { "name": "db", "namespace": "app", "uid": "u1" },
//! }))?)?);
//! assert_eq!(entity["$meta"], json!({ "type": "k8s.secret.v1", "identity": "u1", "title": "db" }));
//! assert!(EntityRef::check_cluster(&entity, "another cluster").is_err());
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod cluster;
mod file;
mod resource;
mod service;
mod settings;
mod shapes;

pub use cluster::{
    ApiAccess, Cluster, ClusterConnection, ClusterEntity, ClusterRef, LiveCluster, Quirks, TunDevicePolicy,
    kubeconfig_text, provider_name, whole_kubeconfig,
};
pub use file::{FileEntity, HighstateSecret, file_text, kubeconfig_file, pem_file, secret_value, text_file};
pub use resource::{EntityRef, LiveObject, ResourceEntity, ResourceEntityBase, resource_entity};
pub use service::{LiveService, Nodes, forwarded_service, service_endpoints};
pub use settings::{ClusterSettings, DEFAULT_DOMAIN, read_domain};
pub use shapes::*;

#[cfg(test)]
mod tests;
