//! Entities: the plain JSON that describes a cluster, a file or a Kubernetes object to other programs.

mod cluster;
mod file;
mod resource;
mod service;
mod shapes;

pub use cluster::{
    ApiAccess, Cluster, ClusterConnection, ClusterEntity, ClusterRef, LiveCluster, Quirks, TunDevicePolicy,
    kubeconfig_text, provider_name, whole_kubeconfig,
};
pub use file::{FileEntity, HighstateSecret, file_text, kubeconfig_file, pem_file, secret_value, text_file};
pub use resource::{EntityRef, LiveObject, ResourceEntity, ResourceEntityBase, resource_entity};
pub use service::{LiveService, Nodes, forwarded_service, service_endpoints};
pub use shapes::*;

#[cfg(test)]
mod tests;
