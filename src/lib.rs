//! The rules of `highstate-k8s-native`, on plain data.
//!
//! Imports run one way: [`json`], [`network`], [`entity`], the other domains, then the bindings.
//! `docs/architecture.md` has the reasons.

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
pub mod manifest;
pub mod meta;
pub mod names;
pub mod network;
mod paths;
pub mod policy;
pub mod route;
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
