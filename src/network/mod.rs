//! Addresses, subnets and endpoints, and the choice among endpoints.
//!
//! Text and objects are parsed once into [`Address`] and [`Endpoint`], which serialize as Highstate's
//! entities. An entity that is already complete is the caller's own object, so functions that may hand
//! one back answer with [`Entry::Given`] and its position, not with a copy.
//!
//! ```
//! use highstate_k8s_native::network::{Address, Endpoint};
//!
//! let url: Endpoint = "postgres://[FD00::1]/shop".parse()?;
//! assert_eq!((url.level(), url.to_l4_string()?.as_str()), (7, "[fd00::1]:5432"));
//!
//! let address: Address = "10.1.2.3/20".parse()?;
//! assert!(address.is_private());
//! assert_eq!(address.subnet().to_string(), "10.1.0.0/20");
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod address;
mod endpoint;
mod internal_ips;
mod list;
mod object;
mod selection;
mod shapes;
mod text;

pub use address::{Address, Family, Subnet};
pub use endpoint::{Application, Endpoint, Host, Level, Port, Protocol, Transport};
pub use internal_ips::InternalIpsPolicy;
pub use list::{
    Entry, address_entity, endpoint_entities, merge_addresses, merge_endpoints, merged_addresses,
    merged_endpoints, parse_endpoints,
};
pub use object::{check_metadata_keys, is_complete};
pub use selection::{
    Lazy, SERVICE_KEY, ServiceMetadata, TargetPort, best_endpoint, cluster_id, require_best_endpoint,
};
pub use shapes::*;

#[cfg(test)]
mod tests;
