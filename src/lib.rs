//! The rules of `highstate-k8s-native`, on plain data.
//!
//! Imports run one way: [`json`], [`network`], [`entity`], the other domains, then the bindings.
//! `docs/architecture.md` has the reasons.
//!
//! A rule is a function from a request to an answer. [`json::from_value`] reads the request from JSON, and
//! [`json::to_value`] writes the answer, as the bindings do. A refusal names the argument at fault.
//!
//! ```
//! use highstate_k8s_native::json::from_value;
//! use highstate_k8s_native::manifest::service_spec;
//! use serde_json::json;
//!
//! let request = from_value(json!({ "args": { "ports": [{ "port": 80 }, { "port": "https" }] } }))?;
//! let refusal = service_spec(request).err().unwrap();
//! assert!(refusal.to_string().starts_with("ports[1].port: expected a port"));
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

pub mod access;
mod blocking;
pub mod cluster;
pub mod connectivity;
pub mod entity;
pub mod error;
pub mod exact;
pub mod hardening;
pub mod helm;
pub mod json;
pub mod kinds;
pub mod manifest;
pub mod meta;
pub mod names;
pub mod network;
mod paths;
pub mod policy;
pub mod route;
pub mod schema;
pub mod script;
pub mod shell;
pub mod testing;
pub mod unit;
pub mod update;
pub mod workload;
pub mod yaml;

#[cfg(feature = "bindings")]
pub mod bindings;

#[cfg(test)]
mod harness;
#[cfg(test)]
mod property;

pub use error::{Error, ErrorCode, Result};
