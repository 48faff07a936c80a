//! Network policies that allow exactly what was asked.
//!
//! In Kubernetes a rule without peers means everyone, and a rule without ports means every port, so a
//! list that comes out empty is the main hazard. Arguments are therefore first normalised into an
//! [`Intent`], in which "anyone" is a variant of its own and a rule that names nobody is gone. A backend
//! then writes the manifest: the native one, the Cilium one, or another package's.
//!
//! Here the peers came out empty, so the port is open to nobody:
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::policy::policy_spec;
//! use serde_json::json;
//!
//! let args = json!({ "ingressRule": { "fromCidrs": [], "toPort": { "port": 80 } } });
//! let rendered = policy_spec(from_value(json!({ "backend": "native", "args": args }))?)?;
//! assert_eq!(
//!     to_value(rendered)["spec"],
//!     json!({ "podSelector": {}, "ingress": [], "egress": [], "policyTypes": ["Ingress"] })
//! );
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod api_server;
mod arguments;
mod backend;
mod blanks;
mod budget;
mod cilium;
mod connection;
mod dns;
mod identity;
mod intent;
mod isolation;
mod native;
mod peer;
mod peer_connection;
mod port;
mod port_names;
mod preset;
mod range;
mod rule;
mod service;
mod shapes;

pub use api_server::{is_api_server_local, published_api_endpoints};
pub use backend::{Backend, BackendChoice, Rendered, SpecRequest, choose_backend, policy_spec};
pub use connection::{
    ConnectionPlan, ConnectionPortsRequest, ConnectionRequest, connection_ports, plan_connection,
};
pub use dns::{ClusterDns, Dns};
pub use intent::{Intent, NormalizeRequest, Normalized, normalize};
pub use isolation::{IsolationRequest, isolating_arguments};
pub use peer_connection::{
    PeerConnection, PeerConnectionRequest, PeerIdentity, peer_connection, peer_identity,
};
pub use port_names::{PortNamesRequest, port_name_warnings};
pub use preset::{Preset, PresetPolicy, PresetRequest, preset_policy};
pub use shapes::*;

#[cfg(test)]
mod tests;

fn invalid(message: impl Into<String>) -> crate::Error {
    crate::ErrorCode::InvalidPolicy.error(message)
}
