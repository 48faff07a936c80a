//! The Node addon: the only module that knows napi.
//!
//! A binding converts and does nothing else. Each has `catch_unwind`, since a panic would otherwise end
//! the user's program. The TypeScript types that the bindings name stand in the `.d.ts` beside each file.

mod abort;
pub mod access;
mod bridge;
pub mod cluster;
pub mod connectivity;
pub mod container;
pub mod entity;
mod environment;
pub mod hardening;
pub mod helm;
pub mod kubeconfig;
pub mod manifest;
pub mod network;
pub mod policy;
pub mod route;
mod runtime;
pub mod script;
pub mod testing;
pub mod unit;
pub mod update;
pub mod workload;
