//! Helm charts, and the `helm` and `kubectl` command lines.
//!
//! A chart is known by its digest, and its archive is cached once that has been checked. Its values are the
//! program's, with the user's merged over them and then patched. Its main Service is what the chart
//! rendered, with the program's arguments laid over it.
//!
//! ```
//! use highstate_k8s_native::helm::chart_values;
//! use highstate_k8s_native::json::{from_value, to_value};
//! use serde_json::json;
//!
//! let values = chart_values(from_value(json!({
//!     "chartValues": { "image": { "tag": "1" }, "args": ["--verbose"] },
//!     "values": { "args": ["--json"] },
//!     "patches": [{ "op": "replace", "path": "/image/tag", "value": "2" }],
//! }))?)?;
//! assert_eq!(to_value(values), json!({ "image": { "tag": "2" }, "args": ["--verbose", "--json"] }));
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod cache;
mod chart;
mod commands;
mod patch;
mod pull;
mod service;
mod values;

pub use cache::{ArchiveRequest, cached_archive};
pub use chart::Chart;
pub use commands::{KubectlRequest, TemplateRequest, kubectl_command, template_command, template_words};
pub use patch::JsonPatchOperation;
pub use service::{MetadataRequest, SpecRequest, main_service_metadata, main_service_spec};
pub use values::{ValuesRequest, chart_values};

#[cfg(test)]
mod tests;
