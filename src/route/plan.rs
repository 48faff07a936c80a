//! The objects that carry one route: a Gateway of its own, the route, Services for its backends, and grants.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::access_point::ClientAuth;
use super::backend::{Backends, StandIn};
use super::gateway::{can_name_a_service, for_each_name, safe_gateway_name};
use super::grants::{Grant, service_grants};
use super::limits::{PARENTS, http_routes, part_name};
use super::rules::{RouteType, Rule};
use super::settings::GatewaySettings;
use super::spec::{BackendRef, RouteKind};
use super::{GROUP, invalid};
use crate::Result;
use crate::entity::ClusterRef;
use crate::error::{Locate, quote};
use crate::json::{Object, null_as_default, without_nulls};
use crate::network::Port;

/// What is in the usual class names of the controllers that name a Service after each Gateway.
const NAMING_CONTROLLERS: [&str; 7] =
    ["istio", "cilium", "nginx", "kgateway", "agentgateway", "gloo", "contour"];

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
pub(super) struct Route {
    #[serde(default, deserialize_with = "null_as_default")]
    pub fqdns: Vec<String>,
    pub port: Option<Value>,
    pub client_auth: Option<ClientAuth>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub rules: IndexMap<String, Rule>,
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
    /// The further routes, by name, of one that is more than the Gateway API takes.
    #[serde(skip_serializing_if = "Object::is_empty")]
    #[ts(as = "Option<IndexMap<String, Object>>", optional)]
    parts: Object,
    /// For backends outside the cluster. With `subsets`, it needs an Endpoints object too.
    #[ts(inline)]
    services: Vec<StandIn>,
    #[ts(inline)]
    grants: Vec<Grant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    warnings: Vec<String>,
}

/// The arguments of each object. Whatever is wrong with the route is refused here, before any is made.
pub fn plan_gateway_route(request: GatewayRouteRequest) -> Result<GatewayRoutePlan> {
    let settings = GatewaySettings::read(request.data.clone())?;
    let kind = request.check(&settings)?;
    let mut backends = Backends::new(&settings.cluster.id, &request.namespace.name, kind.transport());
    let by_rule = request.resolve_backends(kind, &mut backends)?;
    let all: IndexSet<_> = by_rule.iter().flatten().collect();
    let listeners = request.listeners(kind, &settings, all.first().map(|backend| backend.port))?;

    let Route { fqdns, rules, .. } = &request.route;
    let mut parts = if kind == RouteType::Http {
        http_routes(fqdns, rules.values().zip(&by_rule).map(|(rule, to)| (&rule.paths[..], &to[..])))
    } else {
        let part = |listeners: &[Value]| {
            without_nulls(json!({
                "hostnames": (kind == RouteType::Tls).then_some(fqdns),
                "listenerNames": listeners.iter().map(|listener| &listener["name"]).collect::<Vec<_>>(),
                "backends": all,
            }))
        };
        listeners.chunks(PARENTS).map(part).collect()
    };
    let route = parts.remove(0);
    let name = (settings.safe_names == Some(true)).then(|| safe_gateway_name(&request.name));
    let gateway = json!({ "name": name, "gatewayClassName": settings.class_name, "listeners": listeners });
    backends.warnings.extend(request.name_warning(&settings));
    Ok(GatewayRoutePlan {
        kind: kind.kind(),
        gateway: without_nulls(gateway),
        route,
        parts: (1..).zip(parts).map(|(index, args)| (part_name(&request.name, index), args)).collect(),
        services: backends.stand_ins,
        grants: request.grants(kind, &all),
        warnings: backends.warnings,
    })
}

impl GatewayRoutePlan {
    /// As the released binding gives it.
    #[must_use]
    pub fn without_warnings(self) -> Self {
        Self { warnings: Vec::new(), ..self }
    }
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
        let rules = &self.route.rules;
        if kind == RouteType::Http {
            return backends.of_http_rules(&self.name, rules);
        }
        let mut distinct = IndexMap::new();
        for backend in rules.values().flat_map(|rule| &rule.backends) {
            distinct.entry(backend.get("endpoints")).or_insert(backend);
        }
        if distinct.is_empty() {
            return Err(invalid(format!("a {} route needs a backend", kind.protocol())));
        }
        Ok(vec![backends.resolve_all(distinct.into_values(), &self.name)?])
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

    /// A new name would replace the Gateway, and its address with it, so that is the program's choice.
    fn name_warning(&self, settings: &GatewaySettings) -> Option<String> {
        let class = &settings.class_name;
        let is_affected = settings.safe_names.is_none()
            && NAMING_CONTROLLERS.iter().any(|controller| class.contains(controller))
            && !can_name_a_service(&format!("{}-{class}", self.name));
        is_affected.then(|| {
            format!(
                "the controller of the class {} names a Service after the Gateway {}, which Kubernetes would \
                 refuse; use a SharedGateway, or set safeNames on the access point",
                quote(class),
                quote(&self.name),
            )
        })
    }

    /// One grant for each object in another namespace, naming that object alone.
    fn grants(&self, kind: RouteType, backends: &IndexSet<&BackendRef>) -> Vec<Grant> {
        let home = &self.namespace.name;
        let mut grants = service_grants(&self.name, home, kind.kind(), backends);
        grants.extend(self.terminating(kind).filter(|secret| secret.namespace != *home).map(|secret| {
            let from = json!({ "group": GROUP, "kind": "Gateway", "namespace": home });
            Grant::new(&format!("{}-tls", self.name), from, "Secret", &secret.namespace, &secret.name)
        }));
        grants
    }
}
