//! Manifests, from a component's arguments.
//!
//! A user's manifest never passes through a k8s-openapi type, which would drop the fields of a newer
//! Kubernetes and add empty ones to a patch. A rule takes what it reads, and the rest passes through.
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::manifest::claim_spec;
//! use serde_json::json;
//!
//! let request = json!({ "args": { "size": "1Gi", "futureField": true }, "patch": true });
//! assert_eq!(
//!     to_value(claim_spec(from_value(request)?)?),
//!     json!({ "futureField": true, "resources": { "requests": { "storage": "1Gi" } } })
//! );
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod claim;
mod data_arguments;
mod files;
mod metadata;
mod read;
mod service;
mod shapes;
mod size;

pub use claim::{ClaimPlan, ClaimRequest, claim_spec, plan_claim};
pub use data_arguments::{DataArguments, ignored_data_arguments};
pub use files::{DataRequest, DataWithFiles, data_with_files};
pub(crate) use metadata::label_warnings;
pub use metadata::{DESCRIPTION, MetadataPlan, MetadataRequest, object_metadata, plan_metadata};
pub(crate) use read::{api_group, is_sidecar, pod_ports};
pub(crate) use service::PortEntry;
pub use service::{SpecPlan, plan_service_spec, service_spec, service_type};
pub use shapes::*;
pub use size::{Part, StoredData, annotations_warning, data_warning, size_warning, spec_warning};

use serde::Deserialize;
use ts_rs::TS;

use crate::entity::Cluster;
use crate::json::{Fields, Shaped, null_as_default};

/// The arguments of every kind that never go into a `spec`.
pub(crate) const COMMON_ARGUMENTS: [&str; 5] = ["name", "namespace", "metadata", "existing", "cluster"];

/// A component's arguments as plain data, and what decides their defaults.
#[derive(Debug, Deserialize, TS)]
#[serde(bound = "")]
#[ts(bound = "Arguments: TS")]
pub struct SpecRequest<Arguments> {
    pub(crate) args: Shaped<Arguments, Fields>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>", optional)]
    pub(crate) cluster: Cluster,
    /// A patch claims only what was asked, so it gets no defaults.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>", optional)]
    pub(crate) patch: bool,
}

#[cfg(test)]
mod tests;
