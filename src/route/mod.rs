//! Gateways, routes and certificates, on the Gateway API.
//!
//! A `route` argument goes through three steps. [`route_targets`] and [`endpoints_on_port`] give its rules
//! their backends, [`plan_access_point_route`] orders the rules and chooses the issuer, and
//! [`plan_gateway_route`] says which objects carry it, or [`plan_shared_route`] if its gateway is shared.
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::route::plan_access_point_route;
//! use serde_json::json;
//!
//! let issuers = json!([{ "zones": ["example.org"] }, { "zones": ["example.com"] }]);
//! let plan = to_value(plan_access_point_route(from_value(json!({
//!     "args": { "type": "http", "fqdn": "shop.example.com", "path": "/api" },
//!     "accessPoint": { "gateway": {}, "tlsIssuers": issuers },
//! }))?)?);
//! assert_eq!(plan["issuer"], 1);
//! assert_eq!(plan["route"]["rules"]["default"]["paths"], json!(["/api"]));
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod access_point;
mod backend;
mod certificate;
mod entity;
mod gateway;
mod grants;
mod limits;
mod older;
mod plan;
mod rules;
mod settings;
mod shared;
mod spec;
mod target;
#[cfg(test)]
mod tests;

pub use access_point::{AccessPointRequest, plan_access_point_route};
pub use certificate::{CertificateRequest, IssuedCertificate, certificate_entity, certificate_spec};
pub use entity::access_point_entity;
pub use gateway::{gateway_spec, plan_gateway_spec};
pub use older::{OlderGatewayRequest, older_gateway};
pub use plan::{GatewayRoutePlan, GatewayRouteRequest, plan_gateway_route};
pub use settings::GatewaySettings;
pub use shared::{plan_shared_gateway, plan_shared_route};
pub use spec::{BackendRef, PathMatch, RouteRequest, plan_route_spec, route_spec, rule_match};
pub use target::{PortRequest, TargetsRequest, endpoints_on_port, route_targets};

use crate::{Error, ErrorCode};

/// The API group of gateways and routes.
const GROUP: &str = "gateway.networking.k8s.io";

fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidArgument.error(message)
}
