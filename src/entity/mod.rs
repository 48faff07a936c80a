//! Entities: the plain JSON that describes a cluster, a file or a Kubernetes object to other programs.

mod cluster;
mod file;
mod resource;
mod service;

pub use cluster::{
    ApiAccess, Cluster, ClusterRef, Quirks, TunDevicePolicy, kubeconfig_text, provider_name, whole_kubeconfig,
};
pub use file::{file_text, kubeconfig_file, pem_file, secret_value, text_file};
pub use resource::{EntityRef, LiveObject, resource_entity};
pub use service::{LiveService, forwarded_service, service_endpoints};

#[cfg(test)]
mod tests;
