//! Gateways, routes and certificates.

use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::json::{Fields, Object};
use crate::route;

/// The `spec` of a Gateway: the arguments, with a listener for each of `fqdn` and `fqdns`.
#[napi(catch_unwind, ts_args_type = "args: HostNames & OtherFields", ts_return_type = "OtherFields")]
pub fn gateway_spec(args: Arg) -> Result<Json<Object>> {
    route::gateway_spec(args.request()?).map(Json)
}

/// The `spec` of an HTTP, TCP, UDP or TLS route.
#[napi(catch_unwind, ts_args_type = "request: RouteSpecRequest", ts_return_type = "OtherFields")]
pub fn route_spec(request: Arg) -> Result<Json<Value>> {
    route::route_spec(request.request()?).map(Json)
}

/// The name, namespace and port of a route's backend.
#[napi(catch_unwind, ts_args_type = "backend: OtherFields", ts_return_type = "ResolvedBackendRef")]
pub fn backend_ref(backend: Arg) -> Result<Json<route::BackendRef>> {
    route::BackendRef::read(backend.request()?).map(Json)
}

/// The match of an HTTP rule for a path prefix.
#[napi(
    catch_unwind,
    ts_args_type = "prefix: string",
    ts_return_type = "{ path: { type: string; value: string } }"
)]
pub fn prefix_match(prefix: Arg) -> Result<Json<Value>> {
    route::rule_match(prefix.request()?).map(Json)
}

/// The entity of an access point.
#[napi(catch_unwind, ts_args_type = "args: AccessPointArguments", ts_return_type = "Exact<AccessPoint>")]
pub fn access_point_entity(args: Arg) -> Result<Json<Value>> {
    route::access_point_entity(args.request()?).map(Json)
}

/// Which backends a workload's or a chart's route needs.
#[napi(
    catch_unwind,
    ts_args_type = "request: { route: OtherFields; defaults?: OtherFields }",
    ts_return_type = "RouteTargets"
)]
pub fn route_targets(request: Arg) -> Result<Json<Value>> {
    let mut request: Fields = request.request()?;
    route::route_targets(request.require("route")?, request.take("defaults")?.unwrap_or_default()).map(Json)
}

/// Those of a Service's endpoints that have the chosen port.
#[napi(
    catch_unwind,
    ts_args_type = "request: { endpoints: L4Endpoint[]; ports?: ServicePort[]; port?: PortChoice }",
    ts_return_type = "Exact<L4Endpoint>[]"
)]
pub fn endpoints_on_port(request: Arg) -> Result<Json<Vec<Value>>> {
    route::endpoints_on_port(request.request()?).map(Json)
}

/// Puts the rules of a route in order, and chooses the issuer of its certificate.
#[napi(
    catch_unwind,
    ts_args_type = "request: { args: OtherFields; accessPoint: AccessPointFacts }",
    ts_return_type = "AccessPointRoutePlan"
)]
pub fn plan_access_point_route(request: Arg) -> Result<Json<Value>> {
    route::plan_access_point_route(request.request()?).map(Json)
}

/// Checks a gateway's `implRef.data`, and fills in its defaults.
#[napi(catch_unwind, ts_args_type = "data: OtherFields", ts_return_type = "GatewaySettings")]
pub fn gateway_settings(data: Arg) -> Result<Json<route::GatewaySettings>> {
    route::GatewaySettings::read(data.request()?).map(Json)
}

/// The objects that carry one route.
#[napi(catch_unwind, ts_args_type = "request: GatewayRouteRequest", ts_return_type = "GatewayRoutePlan")]
pub fn plan_gateway_route(request: Arg) -> Result<Json<Value>> {
    route::plan_gateway_route(request.request()?).map(Json)
}

/// The `spec` of a route's Certificate. `data` is the `implRef.data` of its issuer.
#[napi(
    catch_unwind,
    ts_args_type = "request: { name: string; spec: OtherFields; data: OtherFields }",
    ts_return_type = "OtherFields"
)]
pub fn certificate_spec(request: Arg) -> Result<Json<Value>> {
    let mut request: Fields = request.request()?;
    let name: String = request.require("name")?;
    route::certificate_spec(&name, request.require("spec")?, request.require("data")?).map(Json)
}

/// The entity of a certificate, from the `data` of its Secret. It holds the private key.
#[napi(
    catch_unwind,
    ts_args_type = "request: { name: string; uid: string; data?: Record<string, string> }",
    ts_return_type = "Exact<TlsCertificateEntity>"
)]
pub fn certificate_entity(request: Arg) -> Result<Json<Value>> {
    route::certificate_entity(&request.request()?).map(Json)
}

/// What the deprecated `useAccessPoint` makes.
#[napi(catch_unwind, ts_args_type = "request: OlderGatewayRequest", ts_return_type = "OlderGatewayPlan")]
pub fn older_gateway(request: Arg) -> Result<Json<Value>> {
    route::older_gateway(request.request()?).map(Json)
}
