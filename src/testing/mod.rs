//! What `render` needs to run a program without a cluster.
//!
//! [`admit`] stands in for the API server, and [`controlled_by`] for the controllers. They fill in what our
//! components read back, the same on every run, and they validate nothing.
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::testing::admit;
//! use serde_json::json;
//!
//! let manifest = json!({ "kind": "Secret", "metadata": { "name": "db" }, "stringData": { "a": "b" } });
//! let secret = to_value(admit(from_value(json!({ "manifest": manifest }))?)?);
//! assert_eq!(secret["data"], json!({ "a": "Yg==" }));
//! assert!(secret["metadata"]["uid"].is_string());
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod api_server;
mod controllers;
mod yaml;

pub use api_server::{Admission, admit};
pub use controllers::controlled_by;
pub use yaml::to_yaml;

#[cfg(test)]
mod tests;
