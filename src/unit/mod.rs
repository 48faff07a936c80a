//! Highstate's units, on plain data: their arguments and defaults, and what they deploy and report.
//!
//! Highstate validates a unit's arguments and fills in its defaults, but a plain program does neither.
//! So every rule here starts from the arguments as a person would write them.
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::unit::coredns_plan;
//! use serde_json::json;
//!
//! let plan = to_value(coredns_plan(from_value(json!({ "args": { "mode": "node" } }))?)?);
//! assert_eq!(plan["workload"]["defaultType"], "DaemonSet");
//! assert_eq!(plan["workload"]["service"]["clusterIP"], "10.43.0.10");
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod acme;
mod arguments;
mod cert_manager;
mod cluster_patch;
mod coredns;
mod endpoints;
mod existing_cluster;
mod gateway_api;
mod issuer;
mod markdown;
mod reduced_access;
mod resolver;
mod vault;

pub use acme::{AcmeAccount, acme_account, dns01_issuer_spec};
pub use cert_manager::cert_manager_chart;
pub use cluster_patch::cluster_patch;
pub use coredns::{Corefiles, coredns_plan, corefile_to_send, kube_api_environment};
pub use existing_cluster::{existing_cluster_outputs, existing_cluster_plan};
pub use gateway_api::gateway_api_url;
pub use issuer::tls_issuer_entity;
pub use reduced_access::{reduced_access_page, reduced_access_scope};
pub use resolver::{forwarded_endpoint, port_forward_sidecar};
pub use vault::vault_issuer_plan;

#[cfg(test)]
mod tests;
