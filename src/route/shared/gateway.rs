//! The objects that routes share: the Gateway, its Certificate and its redirect.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::arguments::{Arguments, Home, PlainHttp, Tls};
use super::ingress::Controller;
use super::openings::Opening;
use super::{HTTP_LISTENER, HTTPS_LISTENER, Shared};
use crate::Result;
use crate::entity::ClusterRef;
use crate::error::quote;
use crate::exact::Exact;
use crate::json::{Fields, Object, without_nulls};
use crate::meta::{EntityMeta, own_implementation};
use crate::route::entity::AccessPointEntity;
use crate::route::gateway::can_name_a_service;
use crate::route::invalid;
use crate::route::limits::HOSTNAMES;
use crate::route::settings::{HTTP_PORT, HTTPS_PORT};

/// The arguments of a `SharedGateway`, and where it is.
#[derive(Debug, Deserialize, TS)]
pub struct SharedGatewayRequest {
    /// That of its objects.
    name: String,
    namespace: String,
    cluster: ClusterRef,
    args: Fields,
}

/// The arguments of what a `SharedGateway` makes, and its access point without the cluster.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SharedGatewayPlan {
    #[ts(as = "Option<Object>")]
    gateway: Option<Value>,
    #[ts(as = "Option<Object>")]
    redirect: Option<Value>,
    #[ts(as = "Option<Object>")]
    certificate: Option<Value>,
    openings: Vec<Opening>,
    #[ts(as = "Exact<AccessPointEntity>")]
    access_point: Value,
}

/// What a `SharedGateway` makes. Whatever is wrong with it is refused here, before any object is made.
pub fn plan_shared_gateway(request: SharedGatewayRequest) -> Result<SharedGatewayPlan> {
    let SharedGatewayRequest { name, namespace, cluster, args } = request;
    let args = Arguments::read(args, &Home { name: &name, namespace: &namespace, cluster_id: &cluster.id })?;
    if !can_name_a_service(&name) {
        let rule = "start with a letter, and use at most 63 lower-case letters, digits and dashes";
        let message = format!("{} cannot name the Service of a gateway; set name, {rule}", quote(&name));
        return Err(invalid(message).at("name"));
    }
    let secret = match &args.tls {
        Tls::Issuer(_) => Some(format!("{name}-tls")),
        Tls::Secret(secret) => Some(secret.clone()),
        Tls::Plain => None,
    };
    let shared = Shared {
        name,
        namespace,
        route_namespaces: args.route_namespaces.clone(),
        fqdns: args.fqdns.clone(),
        secret,
        ingress: args.is_ingress.then(|| Controller::of(&args)).transpose()?,
        pods: args.pods.clone(),
    };
    let redirects = !args.is_ingress && shared.secret.is_some() && args.http == PlainHttp::Redirect;
    Ok(SharedGatewayPlan {
        gateway: (!args.is_ingress).then(|| gateway(&args, &shared, redirects)).transpose()?,
        redirect: redirects.then(|| redirect(&args)),
        certificate: certificate(&args, &shared),
        openings: shared.own_openings(args.public_ports.as_deref(), args.http01),
        access_point: access_point(&shared, &cluster),
    })
}

/// One listener serves all names. With a listener for each, a browser would reuse its connection to one for
/// another name of the same certificate, and get a 404.
fn gateway(args: &Arguments, shared: &Shared, redirects: bool) -> Result<Value> {
    if args.http == PlainHttp::Controller {
        return Err(invalid("controller is for an Ingress; a Gateway takes redirect or closed").at("http"));
    }
    let (http_port, https_port) =
        (args.http_port.unwrap_or(HTTP_PORT), args.https_port.unwrap_or(HTTPS_PORT));
    if redirects && http_port == https_port {
        return Err(invalid("must differ from httpsPort").at("httpPort"));
    }
    let own_namespace = json!({ "from": "Same" });
    let admitted = if shared.route_namespaces.is_empty() {
        own_namespace.clone()
    } else {
        // The API server sets this label itself, so no other namespace can take it on.
        let names: Vec<_> = std::iter::once(&shared.namespace).chain(&shared.route_namespaces).collect();
        let by_name = json!({ "key": "kubernetes.io/metadata.name", "operator": "In", "values": names });
        json!({ "from": "Selector", "selector": { "matchExpressions": [by_name] } })
    };
    let listener = |name: &str, port, tls: Value, namespaces: &Value| {
        without_nulls(json!({
            "name": name,
            "port": port,
            "protocol": name.to_uppercase(),
            "hostname": shared.fqdns.first().filter(|_| shared.fqdns.len() == 1),
            "tls": tls,
            "allowedRoutes": { "namespaces": namespaces },
        }))
    };
    let listeners = match &shared.secret {
        None => vec![listener(HTTP_LISTENER, http_port, Value::Null, &admitted)],
        Some(secret) => {
            let tls =
                json!({ "mode": "Terminate", "certificateRefs": [{ "kind": "Secret", "name": secret }] });
            // The redirect and cert-manager's challenges are all that belongs on the HTTP port.
            let http = redirects.then(|| listener(HTTP_LISTENER, http_port, Value::Null, &own_namespace));
            std::iter::once(listener(HTTPS_LISTENER, https_port, tls, &admitted)).chain(http).collect()
        }
    };
    Ok(without_nulls(json!({
        "metadata": (!args.annotations.is_empty()).then(|| json!({ "annotations": args.annotations })),
        "gatewayClassName": args.class_name,
        "listeners": listeners,
        "addresses": args.addresses,
        "infrastructure": args.infrastructure,
    })))
}

/// A challenge's route has an exact path, which wins over this prefix.
fn redirect(args: &Arguments) -> Value {
    let port = args.https_port.filter(|port| *port != HTTPS_PORT);
    let to = without_nulls(json!({ "scheme": "https", "port": port, "statusCode": 301 }));
    without_nulls(json!({
        "hostnames": (args.fqdns.len() <= HOSTNAMES).then_some(&args.fqdns),
        "rule": { "filter": { "type": "RequestRedirect", "requestRedirect": to } },
    }))
}

fn certificate(args: &Arguments, shared: &Shared) -> Option<Value> {
    let Tls::Issuer(issuer) = &args.tls else { return None };
    // The challenge passes only once DNS points at the gateway, whose address this very update may bring.
    let metadata = args.http01.then(|| json!({ "annotations": { "pulumi.com/skipAwait": "true" } }));
    Some(without_nulls(json!({
        "metadata": metadata, "dnsNames": shared.fqdns, "issuerRef": issuer, "secretName": shared.secret,
    })))
}

/// Its data has no `className`, so a version that knows no shared gateways refuses it. It would otherwise
/// give the route a Gateway of its own, with no certificate.
fn access_point(shared: &Shared, cluster: &ClusterRef) -> Value {
    let identity = format!("{}:{}:{}", cluster.id, shared.namespace, shared.name);
    let meta = |kind: &str| EntityMeta::titled(kind, &identity, &shared.name);
    json!({
        "$meta": meta("common.access-point.v1"),
        "gateway": {
            "$meta": meta("common.gateway.v1"),
            "implRef": own_implementation(json!({ "shared": shared })),
            "endpoints": [],
            "isShared": true,
        },
        "tlsIssuers": [],
        "dnsProviders": [],
        "proxied": false,
    })
}
