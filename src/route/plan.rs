//! The objects that carry one route: a Gateway of its own, the route, Services for its backends, and grants.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::access_point::ClientAuth;
use super::backend::{Backends, StandIn};
use super::gateway::for_each_name;
use super::rules::{RouteType, Rule};
use super::settings::GatewaySettings;
use super::spec::{BackendRef, RouteKind};
use super::{GROUP, invalid};
use crate::Result;
use crate::entity::ClusterRef;
use crate::error::{Locate, quote};
use crate::json::{Object, each, null_as_default, to_value, without_nulls};
use crate::network::Port;

/// A route whose rules are in order, and where it goes.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GatewayRouteRequest {
    name: String,
    #[ts(type = "Partial<NormalizedRoute>")]
    route: Route,
    /// The gateway's `implRef.data`.
    #[ts(as = "Object")]
    data: Value,
    #[ts(inline)]
    namespace: Placed,
    /// The Secret of its certificate.
    #[ts(inline)]
    secret: Option<Secret>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Route {
    #[serde(default, deserialize_with = "null_as_default")]
    fqdns: Vec<String>,
    port: Option<Value>,
    client_auth: Option<ClientAuth>,
    #[serde(default, deserialize_with = "null_as_default")]
    rules: IndexMap<String, Rule>,
}

#[derive(Debug, Deserialize, TS)]
struct Placed {
    name: String,
    cluster: ClusterRef,
}

#[derive(Debug, Deserialize, TS)]
struct Secret {
    name: String,
    namespace: String,
    cluster: ClusterRef,
}

/// The arguments of each object that carries one route.
#[derive(Debug, Serialize, TS)]
pub struct GatewayRoutePlan {
    kind: RouteKind,
    #[ts(as = "Object")]
    gateway: Value,
    #[ts(as = "Object")]
    route: Value,
    /// For backends outside the cluster. With `subsets`, it needs an Endpoints object too.
    #[ts(inline)]
    services: Vec<StandIn>,
    #[ts(inline)]
    grants: Vec<Grant>,
}

#[derive(Debug, Serialize, TS)]
struct Grant {
    #[ts(type = "{ name: string; namespace: string }")]
    metadata: Value,
    #[ts(as = "Object")]
    spec: Value,
}

/// The arguments of each object. Whatever is wrong with the route is refused here, before any is made.
pub fn plan_gateway_route(request: GatewayRouteRequest) -> Result<GatewayRoutePlan> {
    let settings = GatewaySettings::read(request.data.clone())?;
    let kind = request.check(&settings)?;
    let mut backends = Backends {
        cluster_id: &settings.cluster.id,
        namespace: &request.namespace.name,
        protocol: kind.transport(),
        stand_ins: Vec::new(),
    };
    let by_rule = request.resolve_backends(kind, &mut backends)?;
    let all: IndexSet<_> = by_rule.iter().flatten().collect();
    let listeners = request.listeners(kind, &settings, all.first().map(|backend| backend.port))?;

    let Route { fqdns, rules, .. } = &request.route;
    let route = if kind == RouteType::Http {
        let rules =
            rules.values().zip(&by_rule).map(|(rule, to)| json!({ "matches": rule.paths, "backends": to }));
        json!({ "hostnames": fqdns, "rules": rules.collect::<Vec<_>>() })
    } else {
        without_nulls(json!({
            "hostnames": (kind == RouteType::Tls).then_some(fqdns),
            "listenerNames": listeners.iter().map(|listener| &listener["name"]).collect::<Vec<_>>(),
            "backends": all,
        }))
    };
    Ok(GatewayRoutePlan {
        kind: kind.kind(),
        gateway: json!({ "gatewayClassName": settings.class_name, "listeners": listeners }),
        route,
        services: backends.stand_ins,
        grants: request.grants(kind, &all),
    })
}

fn listener_port(value: &Value) -> Result<Port> {
    match value.as_str() {
        Some(text) => Err(invalid(format!("{} is text; give a number from 1 to 65535", quote(text)))),
        None => Port::read(value),
    }
}

impl GatewayRouteRequest {
    /// The one type of the rules.
    fn check(&self, settings: &GatewaySettings) -> Result<RouteType> {
        let mut kinds = self.route.rules.values().map(|rule| rule.kind);
        let kind = kinds.next().ok_or_else(|| invalid("there are no rules; give a backend or a path"))?;
        if let Some(other) = kinds.find(|other| *other != kind) {
            return Err(invalid(format!(
                "one route cannot be both {} and {}",
                kind.protocol(),
                other.protocol()
            ))
            .at("rules"));
        }
        settings.check_cluster("the namespace", &self.namespace.cluster)?;
        if let Some(secret) = &self.secret {
            if kind == RouteType::Tls {
                return Err(invalid("a tls route passes TLS through, so it takes none").at("certificate"));
            }
            settings.check_cluster("the certificate", &secret.cluster)?;
        }
        if kind == RouteType::Tls && self.route.fqdns.is_empty() {
            return Err(invalid("a tls route needs a hostname to route by").at("fqdn"));
        }
        if let Some(auth) = &self.route.client_auth {
            let http = format!("an http route, and this one is {}", kind.protocol());
            let needs = [
                (kind == RouteType::Http, http.as_str()),
                (self.secret.is_some(), "a certificate: a name, an issuer, and no plain: true"),
                (!auth.ca.is_empty(), "at least one ca"),
                (settings.has_controller, "a gateway with a controllerImplRef"),
            ];
            if let Some((_, need)) = needs.iter().find(|(is_met, _)| !is_met) {
                return Err(invalid(format!("client authentication needs {need}")).at("clientAuth"));
            }
        }
        Ok(kind)
    }

    /// The backends of each HTTP rule. The other types have one list, without repeats.
    fn resolve_backends(&self, kind: RouteType, backends: &mut Backends) -> Result<Vec<Vec<BackendRef>>> {
        let mut resolve = |given: Vec<_>, prefix: &str| {
            let named = given.into_iter().enumerate();
            each(named, |(index, backend)| backends.resolve(backend, &format!("{prefix}-{index}")))
                .at("backends")
        };
        let rules = &self.route.rules;
        if kind == RouteType::Http {
            let by_rule = rules.iter().enumerate().map(|(index, (key, rule))| {
                resolve(rule.backends.iter().collect(), &format!("{}-{index}", self.name)).at(key).at("rules")
            });
            return by_rule.collect();
        }
        let distinct: IndexMap<_, _> = rules
            .values()
            .flat_map(|rule| &rule.backends)
            .map(|backend| (backend.get("endpoints"), backend))
            .collect();
        if distinct.is_empty() {
            return Err(invalid(format!("a {} route needs a backend", kind.protocol())));
        }
        Ok(vec![resolve(distinct.into_values().collect(), &self.name)?])
    }

    /// The Secret that the listener terminates TLS with.
    fn terminating(&self, kind: RouteType) -> Option<&Secret> {
        self.secret.as_ref().filter(|_| kind == RouteType::Http)
    }

    fn listeners(
        &self,
        kind: RouteType,
        settings: &GatewaySettings,
        of_backend: Option<Port>,
    ) -> Result<Vec<Value>> {
        let (protocol, default_port, tls) = match (kind, self.terminating(kind)) {
            (_, Some(Secret { name, namespace, .. })) => {
                let namespace = (*namespace != self.namespace.name).then_some(namespace);
                let secret = without_nulls(
                    json!({ "kind": "Secret", "group": "", "name": name, "namespace": namespace }),
                );
                (
                    "HTTPS",
                    Some(settings.https_port),
                    json!({ "mode": "Terminate", "certificateRefs": [secret] }),
                )
            }
            (RouteType::Http, None) => ("HTTP", Some(settings.http_port), Value::Null),
            (RouteType::Tls, None) => ("TLS", of_backend, json!({ "mode": "Passthrough" })),
            (_, None) => (kind.protocol(), of_backend, Value::Null),
        };
        let given =
            self.route.port.as_ref().filter(|port| **port != 0).map(listener_port).transpose().at("port")?;
        let port = given.or(default_port).ok_or_else(|| invalid("is required").at("port"))?;
        let name = format!("{}-{port}", protocol.to_lowercase());
        let listener = without_nulls(json!({ "name": name, "port": port, "protocol": protocol, "tls": tls }));
        for_each_name(listener, &self.route.fqdns)
    }

    /// One grant for each object in another namespace, naming that object alone.
    fn grants(&self, kind: RouteType, backends: &IndexSet<&BackendRef>) -> Vec<Grant> {
        let home = &self.namespace.name;
        let grant = |name: String, from: Value, namespace: &str, to: Value| {
            let spec = json!({ "from": [{ "group": GROUP, "kind": from, "namespace": home }], "to": [to] });
            Grant { metadata: json!({ "name": name, "namespace": namespace }), spec }
        };
        let abroad: IndexSet<_> = backends
            .iter()
            .filter_map(|backend| Some((backend.namespace.as_ref().filter(|it| *it != home)?, &backend.name)))
            .collect();
        let services = abroad.iter().enumerate().map(|(index, (namespace, service))| {
            let name = if index == 0 { self.name.clone() } else { format!("{}-{index}", self.name) };
            grant(
                name,
                to_value(kind.kind()),
                namespace,
                json!({ "group": "", "kind": "Service", "name": service }),
            )
        });
        let secret = self.terminating(kind).filter(|secret| secret.namespace != *home).map(|secret| {
            let to = json!({ "group": "", "kind": "Secret", "name": secret.name });
            grant(format!("{}-tls", self.name), "Gateway".into(), &secret.namespace, to)
        });
        services.chain(secret).collect()
    }
}
