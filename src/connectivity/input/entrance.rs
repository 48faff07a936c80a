//! The objects that send traffic to Services. What cannot be read of one is passed over.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Inventory, Key, Origin, Target, printable, text_of};
use crate::connectivity::peers::UNKNOWN;
use crate::connectivity::ports::Protocol;
use crate::json::items;
use crate::names::is_route_host;

pub const ANY_HOST: &str = "*";
const GATEWAY_GROUP: &str = "gateway.networking.k8s.io";

/// An Ingress, a route, a configuration of webhooks or an APIService.
pub struct Entrance {
    pub caller: Caller,
    pub backends: Vec<Backend>,
    /// The names that it answers for, or [`ANY_HOST`]. [`UNKNOWN`] stands for those that are hidden or variables.
    pub hosts: BTreeSet<String>,
    pub origin: Origin,
}

/// Who connects to the backends.
pub enum Caller {
    /// That of an Ingress's class, which is empty for the default one.
    IngressController(String),
    Router,
    /// The proxies of Gateways in these namespaces.
    Gateway(Vec<String>),
    ApiServer,
    /// The clients of a LoadBalancer or a NodePort.
    Outside,
}

#[derive(Clone, PartialEq)]
pub struct Backend {
    /// The namespace and the name of a Service.
    pub service: (String, String),
    pub port: BackendPort,
    pub protocol: Protocol,
}

#[derive(Clone, PartialEq)]
pub enum BackendPort {
    /// One of the Service's own.
    Own(Target),
    /// The one that leads to this port of the pods.
    Leading(u16),
    Any,
}

/// A ReferenceGrant.
pub struct Grant {
    /// The kinds of route, each with its namespace.
    from: Vec<(String, String)>,
    /// The names of Services. An empty one is any.
    to: Vec<String>,
}

/// Whether objects of this kind say what leads to a Service.
pub fn is_entrance(group: &str, kind: &str) -> bool {
    matches!(
        (group, kind),
        ("networking.k8s.io" | "extensions", "Ingress")
            | ("route.openshift.io", "Route")
            | (
                GATEWAY_GROUP,
                "HTTPRoute" | "GRPCRoute" | "TLSRoute" | "TCPRoute" | "UDPRoute" | "ReferenceGrant"
            )
            | (
                "admissionregistration.k8s.io",
                "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration"
            )
            | ("apiregistration.k8s.io", "APIService")
            | ("apiextensions.k8s.io", "CustomResourceDefinition")
    )
}

fn name_of(value: &Value) -> Option<String> {
    text_of(value).filter(|it| !it.is_empty()).map(|it| printable(&it))
}

fn backend(namespace: &str, name: &Value, port: BackendPort) -> Option<Backend> {
    Some(Backend { service: (namespace.to_owned(), name_of(name)?), port, protocol: Protocol::TCP })
}

/// A Service's port may have a longer name than a container's.
fn own_port(value: &Value) -> Option<BackendPort> {
    let is_name = |it: &String| it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    Target::read(value).or_else(|| name_of(value).filter(is_name).map(Target::Name)).map(BackendPort::Own)
}

fn read_ingress(home: &str, object: &Value) -> (Caller, Vec<Backend>) {
    let spec = &object["spec"];
    let paths = items(&spec["rules"]).iter().flat_map(|rule| items(&rule["http"]["paths"]));
    let given = [&spec["defaultBackend"], &spec["backend"]].into_iter().chain(paths.map(|it| &it["backend"]));
    let read = |given: &Value| {
        let Some(service) = given.get("service") else {
            return backend(home, &given["serviceName"], own_port(&given["servicePort"])?);
        };
        // AWS's controller takes that name to mean an action in an annotation.
        let name = Some(&service["port"]["name"]).filter(|it| **it != "use-annotation");
        backend(home, &service["name"], own_port(&service["port"]["number"]).or_else(|| own_port(name?))?)
    };
    let class = name_of(&spec["ingressClassName"])
        .or_else(|| name_of(&object["metadata"]["annotations"]["kubernetes.io/ingress.class"]));
    (Caller::IngressController(class.unwrap_or_default()), given.filter_map(read).collect())
}

fn is_weighted_service(reference: &Value) -> bool {
    name_of(&reference["group"]).is_none()
        && name_of(&reference["kind"]).is_none_or(|it| it == "Service")
        && reference["weight"] != 0
}

fn read_route(home: &str, spec: &Value) -> (Caller, Vec<Backend>) {
    let given = &spec["port"]["targetPort"];
    let port = match own_port(given) {
        Some(BackendPort::Own(Target::Number(number))) => Some(BackendPort::Leading(number)),
        named => named.or(given.is_null().then_some(BackendPort::Any)),
    };
    let services = [&spec["to"]].into_iter().chain(items(&spec["alternateBackends"]));
    let read = |it: &Value| backend(home, &it["name"], port.clone()?);
    (Caller::Router, services.filter(|it| is_weighted_service(it)).filter_map(read).collect())
}

fn read_gateway_route(key: &Key, spec: &Value) -> (Caller, Vec<Backend>) {
    let home = |reference: &Value| name_of(&reference["namespace"]).unwrap_or_else(|| key.namespace.clone());
    // A route whose parent is a Service belongs to a mesh, whose clients connect by themselves.
    let parents = items(&spec["parentRefs"]).iter().filter(|it| it["kind"] != "Service");
    let gateways: Vec<_> = parents.map(home).collect();
    let protocol = if key.kind == "UDPRoute" { Protocol::UDP } else { Protocol::TCP };
    let references = items(&spec["rules"]).iter().flat_map(|rule| {
        let mirrors = items(&rule["filters"]).iter().map(|it| &it["requestMirror"]["backendRef"]);
        items(&rule["backendRefs"]).iter().chain(mirrors)
    });
    let read =
        |it: &Value| Some(Backend { protocol, ..backend(&home(it), &it["name"], own_port(&it["port"])?)? });
    let backends =
        references.filter(|it| !gateways.is_empty() && is_weighted_service(it)).filter_map(read).collect();
    (Caller::Gateway(gateways), backends)
}

fn read_hosts(kind: &str, spec: &Value) -> BTreeSet<String> {
    let given = match kind {
        "Ingress" => Vec::from_iter(items(&spec["rules"]).iter().map(|it| &it["host"])),
        "Route" => vec![&spec["host"]],
        _ => Vec::from_iter(items(&spec["hostnames"])),
    };
    let read = |host: &Value| match host.as_str().filter(|it| !it.is_empty()) {
        Some(name) if is_route_host(name) => name.to_owned(),
        None if host.is_null() || host.is_string() => ANY_HOST.to_owned(),
        _ => UNKNOWN.to_owned(),
    };
    let mut hosts = BTreeSet::from_iter(given.into_iter().map(read));
    // A list that a stack hides is a text.
    if spec["rules"].is_string() || spec["hostnames"].is_string() {
        hosts.insert(UNKNOWN.to_owned());
    }
    if hosts.is_empty() || spec["defaultBackend"].is_object() {
        hosts.insert(ANY_HOST.to_owned());
    }
    hosts
}

fn read_callee(object: &Value) -> (Caller, Vec<Backend>) {
    let spec = &object["spec"];
    let conversion = Some(&spec["conversion"]).filter(|it| it["strategy"] == "Webhook");
    let configs = items(&object["webhooks"]).iter().chain(conversion.map(|it| &it["webhook"]));
    let services = configs.map(|it| &it["clientConfig"]["service"]).chain([&spec["service"]]);
    let read = |service: &Value| {
        let port = service.get("port").map_or(Some(BackendPort::Own(Target::Number(443))), own_port)?;
        backend(&name_of(&service["namespace"])?, &service["name"], port)
    };
    (Caller::ApiServer, services.filter_map(read).collect())
}

fn read_grant(spec: &Value) -> Grant {
    let routes = items(&spec["from"]).iter().filter(|it| it["group"] == GATEWAY_GROUP);
    let services = items(&spec["to"]).iter().filter(|it| is_weighted_service(it));
    Grant {
        from: routes.filter_map(|it| name_of(&it["kind"]).zip(name_of(&it["namespace"]))).collect(),
        to: services.map(|it| name_of(&it["name"]).unwrap_or_default()).collect(),
    }
}

impl Inventory {
    /// Takes a kind for which [`is_entrance`] holds.
    pub(super) fn add_entrance(&mut self, group: &str, mut key: Key, object: &Value) {
        let (caller, mut backends) = match (group, &*key.kind) {
            (_, "ReferenceGrant") => {
                self.grants.entry(key.namespace).or_default().insert(key.name, read_grant(&object["spec"]));
                return;
            }
            (_, "Ingress") => read_ingress(&key.namespace, object),
            (_, "Route") => read_route(&key.namespace, &object["spec"]),
            (GATEWAY_GROUP, _) => read_gateway_route(&key, &object["spec"]),
            _ => {
                key.namespace.clear();
                read_callee(object)
            }
        };
        backends.dedup();
        if backends.is_empty() {
            self.entrances.remove(&key);
        } else {
            let hosts = read_hosts(&key.kind, &object["spec"]);
            self.entrances.insert(key, Entrance { caller, backends, hosts, origin: self.reading.clone() });
        }
    }

    /// Whether a Gateway API route may lead to a Service.
    pub(in crate::connectivity) fn is_granted(
        &self,
        route: &Key,
        (namespace, name): &(String, String),
    ) -> bool {
        let mut grants = self.grants.get(namespace).into_iter().flat_map(|it| it.values());
        route.namespace == *namespace
            || self.hides_grants
            || grants.any(|Grant { from, to }| {
                from.iter().any(|it| (&it.0, &it.1) == (&route.kind, &route.namespace))
                    && to.iter().any(|it| it.is_empty() || it == name)
            })
    }
}
