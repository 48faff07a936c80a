//! Live calls to an API server: the only network I/O.
//!
//! A call is an async function that runs its requests inside [`Connection::call`], which gives it a client
//! and a deadline. kube's errors can quote a kubeconfig, an exec plugin's output or a response, so each is
//! replaced by a message of our own.

mod cilium;
mod connection;
mod external_ips;
mod failure;
mod list;

pub use cilium::detect_cilium;
pub use connection::Connection;
pub use external_ips::{InternalIpsPolicy, detect_external_ips, node_addresses};
