//! Script bundles: shell scripts in a ConfigMap, and the container that runs them.
//!
//! Each property of a bundle is a rule of its own, so that a caller can send it only what it reads. A
//! Pulumi resource arrives as `{ "$slot": n }`, and comes back as that.
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::script::bundle_data;
//! use serde_json::json;
//!
//! let data = to_value(bundle_data(from_value(json!({
//!     "distribution": "alpine",
//!     "environments": [{ "alpine": { "packages": ["jq"] } }, { "files": { "backup.sh": "#!/bin/sh" } }],
//! }))?)?);
//! let files = Vec::from_iter(data.as_object().unwrap().keys());
//! assert_eq!(files, ["backup.sh", "install-packages.sh", "entrypoint.sh"]);
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod bundle;
mod container;
mod data;
mod distribution;
mod environment;
mod program;
mod shapes;
mod text;

pub use bundle::{
    bundle_endpoints, bundle_image, bundle_mounts, bundle_programs, bundle_variables, bundle_volumes,
};
pub use container::{ScriptContainerRequest, container_field};
pub use data::bundle_data;
pub use distribution::{DefaultImages, empty_environment};
pub use environment::ScriptRequest;
pub use shapes::*;

/// Where a container finds the files of its bundle.
const FOLDER: &str = "/scripts";
/// The file that a container starts with.
const ENTRYPOINT: &str = "entrypoint.sh";

/// Whether the `data` of a bundle's ConfigMap has an entrypoint that another package wrote.
pub fn has_foreign_entrypoint(data: &serde_json::Value) -> bool {
    data[ENTRYPOINT].as_str().is_some_and(|script| !script.contains("entrypoint_child"))
}

fn path_of(key: &str) -> String {
    format!("{FOLDER}/{key}")
}

#[cfg(test)]
mod tests;
