//! Kubeconfigs: finding and reading them as kubectl does, and making clusters and scoped copies of them.
//!
//! A source yields documents, each checked against kubectl's types. A selection picks one context
//! across them, with its cluster and user. The summary and the cluster entity are both made from that.
//! Nothing here connects to a server or runs a plugin.
//!
//! A kubeconfig holds credentials, so an error shows nothing of it but names and paths.
//!
//! ```
//! use highstate_k8s_native::access::kubeconfig::{Environment, current_context};
//! use highstate_k8s_native::json::{from_value, to_value};
//! use serde_json::json;
//!
//! let kubeconfig = "
//! clusters: [{ name: prod, cluster: { server: 'https://admin:password@k8s.example.com' } }]
//! contexts: [{ name: admin, context: { cluster: prod } }]
//! current-context: admin
//! ";
//! let options = from_value(json!({ "kubeconfig": kubeconfig }))?;
//! let summary = current_context(options, &Environment::default())?;
//! assert_eq!(to_value(summary)["server"], "https://k8s.example.com");
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod cluster;
mod document;
mod preview;
mod quirks;
pub(crate) mod read;
mod schema;
mod scope;
mod selection;
mod server;
mod source;
mod standalone;
mod summary;

pub use cluster::{ClusterOptions, cluster, cluster_options};
pub use preview::{PartialCluster, PartialOptions, partial_cluster};
pub use quirks::check_quirks;
pub use scope::{Extras, ScopeKubeconfigRequest, scope};
pub use server::Server;
pub use source::{Environment, KubeconfigSource};
pub use summary::{Authority, Summary, current_context};

use crate::error::quote;
use crate::{Error, ErrorCode, paths};

fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidKubeconfig.error(message)
}

/// `error` as a fault of `subject`, which is a kubeconfig or a part of one.
fn fault_in(subject: &str, error: &Error) -> Error {
    let is_limit = error.code() == ErrorCode::LimitExceeded;
    let code = if is_limit { ErrorCode::LimitExceeded } else { ErrorCode::InvalidKubeconfig };
    code.error(format!("{subject}: {error}"))
}

/// The first word of an entry's name. After a stray quote or indent, a name runs on into the next lines.
fn quote_name(name: &str) -> String {
    match name.split_once(char::is_whitespace) {
        Some((first_word, _)) => quote(&format!("{first_word} ...")),
        None => quote(name),
    }
}

#[cfg(test)]
mod tests;
