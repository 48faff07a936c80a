//! The objects that carry one route through a shared gateway.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::arguments::host_name;
use super::openings::Opening;
use super::{HTTP_LISTENER, HTTPS_LISTENER, Shared};
use crate::entity::ClusterRef;
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, each, without_nulls};
use crate::names::safe_subdomain;
use crate::network::Protocol;
use crate::route::backend::{Backends, StandIn};
use crate::route::grants::service_grants;
use crate::route::invalid;
use crate::route::limits::{http_routes, part_name};
use crate::route::plan::Route;
use crate::route::rules::RouteType;
use crate::route::spec::{BackendRef, GatewayName, RouteKind, RouteRequest, plan_route_spec};
use crate::{ErrorCode, Result};

/// As many host names times paths as one route may have.
const MOST_CLAIMS: usize = 20_000;

/// A route whose rules are in order, and the shared gateway that it goes through.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SharedRouteRequest {
    name: String,
    #[ts(type = "Partial<NormalizedRoute>")]
    route: Route,
    #[ts(as = "Object")]
    shared: Shared,
    cluster: ClusterRef,
    /// The default is the gateway's.
    #[ts(inline)]
    namespace: Option<Home>,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
struct Home {
    name: String,
    cluster: Option<ClusterRef>,
}

/// What one route through a shared gateway makes.
#[derive(Debug, Serialize, TS)]
pub struct SharedRoutePlan {
    /// The first is the route itself.
    #[ts(inline)]
    objects: Vec<Manifest>,
    openings: Vec<Opening>,
    /// Each host name and path that it takes. No other route may have one of them.
    claims: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
struct Manifest {
    kind: &'static str,
    #[ts(type = "{ name: string; namespace: string }")]
    metadata: Value,
    /// Its other members.
    #[ts(as = "Object")]
    body: Value,
}

/// The objects of a route. Whatever is wrong with it is refused here, before any is made.
pub fn plan_shared_route(request: SharedRouteRequest) -> Result<SharedRoutePlan> {
    let SharedRouteRequest { name, route, shared, cluster, namespace } = &request;
    let name = safe_subdomain(name);
    let home = shared.admitted(namespace.as_ref(), cluster)?;
    check(route)?;
    let hosts = shared.hosts_of(route)?;
    let claims = shared.claims(cluster, &hosts, route)?;

    let mut backends = Backends::new(&cluster.id, home, Protocol::Tcp);
    // A route that had a Gateway of its own has Services of the plain name, which that update deletes.
    let by_rule = backends.of_http_rules(&format!("shared-{name}"), &route.rules)?;
    let rules =
        || route.rules.iter().zip(&by_rule).map(|((key, rule), to)| (key.as_str(), &rule.paths[..], &to[..]));
    let object = |kind, name: &str, body| Manifest {
        kind,
        metadata: json!({ "name": name, "namespace": home }),
        body,
    };
    let (mut objects, mut warnings) = (Vec::new(), backends.warnings);
    if let Some(controller) = &shared.ingress {
        let spec = controller.spec(home, &hosts, shared.secret.as_deref(), rules())?;
        let mut ingress = object("Ingress", &name, json!({ "spec": spec }));
        if !controller.annotations.is_empty() {
            ingress.metadata["annotations"] = json!(controller.annotations);
        }
        objects.push(ingress);
    } else {
        for (index, args) in
            http_routes(&hosts, rules().map(|(_, paths, to)| (paths, to))).into_iter().enumerate()
        {
            let checked = plan_route_spec(shared.attached(args)?)?;
            objects.push(object("HTTPRoute", &part_name(&name, index), json!({ "spec": checked.spec })));
            warnings.extend(checked.warnings);
        }
    }
    for StandIn { name, spec, subsets } in backends.stand_ins {
        objects.push(object("Service", &name, json!({ "spec": spec })));
        objects.extend(subsets.map(|subsets| object("Endpoints", &name, json!({ "subsets": subsets }))));
    }
    let all: IndexSet<&BackendRef> = by_rule.iter().flatten().collect();
    // Routes of one name in two namespaces may lead to the same third.
    for grant in service_grants(&format!("{home}.{name}"), home, RouteKind::Http, &all) {
        let body = json!({ "spec": grant.spec });
        objects.push(Manifest { kind: "ReferenceGrant", metadata: grant.metadata, body });
    }
    let openings = shared.route_openings(home, &name, &backends.destinations);
    Ok(SharedRoutePlan { objects, openings, claims, warnings })
}

/// Refuses what only a Gateway of the route's own could do.
fn check(route: &Route) -> Result<()> {
    let own_gateway = "for that, use accessPoint(), which gives the route a Gateway of its own";
    if route.rules.is_empty() {
        return Err(invalid("there are no rules; give a backend or a path"));
    }
    let unshared = [
        ("type", route.rules.values().any(|rule| rule.kind != RouteType::Http), "carries only http"),
        ("port", route.port.is_some(), "has one port for all routes"),
        ("clientAuth", route.client_auth.is_some(), "does not authenticate clients"),
    ];
    if let Some((key, _, fact)) = unshared.into_iter().find(|(_, applies, _)| *applies) {
        return Err(invalid(format!("a shared gateway {fact}; {own_gateway}")).at(key));
    }
    match route.rules.values().flat_map(|rule| &rule.paths).find(|path| !path.starts_with('/')) {
        Some(path) => Err(invalid(format!("{} must start with a slash", quote(path))).at("path")),
        None => Ok(()),
    }
}

impl Shared {
    /// The route's namespace, if the gateway takes routes from there.
    fn admitted<'a>(&'a self, home: Option<&'a Home>, cluster: &ClusterRef) -> Result<&'a str> {
        let Some(Home { name, cluster: own }) = home else { return Ok(&self.namespace) };
        if let Some(own) = own.as_ref().filter(|own| own.id != cluster.id) {
            return Err(ErrorCode::ClusterMismatch.error(format!(
                "the namespace is in the cluster {}, but the gateway is in the cluster {}",
                quote(&own.name),
                quote(&cluster.name),
            )));
        }
        if *name != self.namespace && !self.route_namespaces.contains(name) {
            return Err(invalid(format!(
                "the gateway {} does not admit routes from the namespace {}; add that to its routeNamespaces",
                quote(&self.name),
                quote(name),
            )));
        }
        Ok(name)
    }

    /// The route's names, which the gateway must have. The default is all of the gateway's.
    fn hosts_of(&self, route: &Route) -> Result<Vec<String>> {
        let covered = each(&route.fqdns, |name| {
            let name = host_name(name.as_str().into())?;
            // A wildcard in a certificate stands for one label.
            let wildcard = name.split_once('.').map(|(_, zone)| format!("*.{zone}"));
            let covers = |own: &String| *own == name || Some(own) == wildcard.as_ref();
            if self.fqdns.is_empty() || self.fqdns.iter().any(covers) {
                return Ok(name);
            }
            let (gateway, name) = (quote(&self.name), quote(&name));
            Err(invalid(format!("the gateway {gateway} does not serve {name}; add that to its fqdns")))
        });
        let own: IndexSet<_> = covered.at("fqdns")?.into_iter().collect();
        Ok(if own.is_empty() { self.fqdns.clone() } else { own.into_iter().collect() })
    }

    /// The gateway would give a host name and path to the older of two routes, and say nothing.
    fn claims(&self, cluster: &ClusterRef, hosts: &[String], route: &Route) -> Result<Vec<String>> {
        let paths: Vec<_> = route.rules.values().flat_map(|rule| &rule.paths).collect();
        if hosts.len().max(1) * paths.len() > MOST_CLAIMS {
            let message = format!("its host names times its paths are more than {MOST_CLAIMS}");
            return Err(ErrorCode::LimitExceeded.error(message));
        }
        let hosts = hosts.iter().map(String::as_str).chain(hosts.is_empty().then_some("*"));
        // One controller serves all Ingresses of its class, in whichever namespace they are.
        let at = match &self.ingress {
            Some(controller) => format!("{} {}", cluster.id, controller.class_name),
            None => format!("{} {} {}", cluster.id, self.namespace, self.name),
        };
        let on_host = |host| {
            paths.iter().map(|path| format!("{at} {host}{}", path.trim_end_matches('/'))).collect::<Vec<_>>()
        };
        Ok(hosts.flat_map(on_host).collect())
    }

    /// With a certificate a route attaches to the HTTPS listener alone, and so is never served in the clear.
    fn attached(&self, mut args: Value) -> Result<RouteRequest> {
        let listener = if self.secret.is_some() { HTTPS_LISTENER } else { HTTP_LISTENER };
        let parent = json!({ "name": self.name, "namespace": self.namespace, "sectionName": listener });
        args["parentRefs"] = json!([parent]);
        if args["hostnames"] == json!([]) {
            args["hostnames"] = Value::Null;
        }
        let gateway =
            GatewayName { name: self.name.clone(), namespace: Some(self.namespace.clone()), listener: None };
        Ok(RouteRequest { kind: RouteKind::Http, gateway, args: Fields::new(without_nulls(args))? })
    }
}
