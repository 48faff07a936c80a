//! One Gateway and one certificate for many routes, or the same through Ingresses.
//!
//! [`plan_shared_gateway`] gives the objects that the routes share, and an access point whose data is a
//! [`Shared`]. That is all that [`plan_shared_route`] needs, so a route may be in another stack, and no route
//! changes the Gateway or the certificate.

mod arguments;
mod gateway;
mod ingress;
mod openings;
mod route;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use gateway::plan_shared_gateway;
pub use route::plan_shared_route;

/// The listeners of a shared Gateway. Issuers and other tools refer to them by name.
const HTTP_LISTENER: &str = "http";
const HTTPS_LISTENER: &str = "https";

type Labels = BTreeMap<String, String>;

/// What a route knows of a shared gateway. Stacks pass it to one another, so its members never change.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Shared {
    name: String,
    namespace: String,
    /// The namespaces that it admits besides its own.
    route_namespaces: Vec<String>,
    /// With none, it serves every name.
    fqdns: Vec<String>,
    /// That of its certificate. With none, it serves plain HTTP.
    secret: Option<String>,
    /// With this there is no Gateway, and each route is an Ingress.
    ingress: Option<ingress::Controller>,
    pods: Option<openings::GatewayPods>,
}
