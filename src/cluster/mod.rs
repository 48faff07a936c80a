//! Live calls to an API server: the only network I/O.
//!
//! A call opens a session on a [`Connection`], which gives it a signed-in client and a deadline. kube's
//! errors can quote a kubeconfig, an exec plugin's output or a response, so each is replaced by a message
//! of our own.
//!
//! A connection reads its kubeconfig only when a call needs it, so this one fails without a request:
//!
//! ```
//! use highstate_k8s_native::ErrorCode;
//! use highstate_k8s_native::cluster::{Caller, Connection, DEFAULT_TIMEOUT, detect_external_ips};
//! use highstate_k8s_native::network::InternalIpsPolicy;
//!
//! let caller = Caller { timeout: DEFAULT_TIMEOUT, variables: Default::default() };
//! let connection = Connection::new("users: [{ name: admin, user: { token: s3cret", caller);
//!
//! let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
//! let error = runtime.block_on(detect_external_ips(connection, InternalIpsPolicy::Public)).unwrap_err();
//! assert_eq!(error.code(), ErrorCode::InvalidKubeconfig);
//! assert!(!error.to_string().contains("s3cret"));
//! ```

mod discovery;
mod external_ips;
mod forward;
mod options;
mod reader;
mod review;
mod served;
mod snapshot;
mod status;
mod token;
mod transport;

pub use discovery::{DiscoverClusterOptions, Discovered, discover_cluster};
pub use external_ips::detect_external_ips;
pub use forward::{Forward, ForwardRequest, ForwardTarget};
pub use options::*;
pub use reader::{Collection, Reader, SightedObject, Sighting};
pub use review::AccessQuestion;
pub use snapshot::{Snapshot, snapshot};
pub use status::{Purpose, Report, StatusWatch, Watched, WatchedObject, wait_until_ready};
pub use token::{IssueKubeconfigOptions, Issued, TokenOrder};
pub use transport::{Caller, Connection, DEFAULT_TIMEOUT, LONG_TIMEOUT, Variables};

#[cfg(test)]
mod tests;
