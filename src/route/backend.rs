//! From the endpoints of a backend to the Service that a route refers to.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::invalid;
use super::rules::Rule;
use super::spec::{BackendRef, valid_weight, weight_warning};
use crate::Result;
use crate::error::{Locate, quote};
use crate::json::{Object, each, items, to_value};
use crate::names::sha256_hex;
use crate::network::{Endpoint, Host, Port, Protocol, ServiceMetadata};

/// The default range of node ports.
const NODE_PORTS: RangeInclusive<Port> = Port::new(30000).unwrap()..=Port::new(32767).unwrap();

/// A Service that stands in the route's namespace for something outside the cluster.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "StandInService", optional_fields)]
pub(super) struct StandIn {
    pub name: String,
    #[ts(as = "Object")]
    pub spec: Value,
    /// Those of its Endpoints object, if it leads to addresses.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Option<Vec<Object>>")]
    pub subsets: Option<Vec<Value>>,
}

/// Where a backend's traffic ends up, as a network policy sees it.
pub(super) enum Destination {
    Service(ServiceMetadata),
    Address(String, Port),
}

/// Resolves the backends of one route, and collects the Services that they need.
pub(super) struct Backends<'a> {
    cluster_id: &'a str,
    namespace: &'a str,
    protocol: Protocol,
    pub stand_ins: Vec<StandIn>,
    pub destinations: Vec<Destination>,
    pub warnings: Vec<String>,
}

impl<'a> Backends<'a> {
    pub fn new(cluster_id: &'a str, namespace: &'a str, protocol: Protocol) -> Self {
        let (stand_ins, destinations, warnings) = (Vec::new(), Vec::new(), Vec::new());
        Self { cluster_id, namespace, protocol, stand_ins, destinations, warnings }
    }

    /// The backends of each rule of the route `name`.
    pub fn of_http_rules(
        &mut self,
        name: &str,
        rules: &IndexMap<String, Rule>,
    ) -> Result<Vec<Vec<BackendRef>>> {
        let by_rule = rules.iter().enumerate().map(|(index, (key, rule))| {
            self.resolve_all(&rule.backends, &format!("{name}-{index}")).at(key).at("rules")
        });
        by_rule.collect()
    }

    /// `prefix` names the Services of those that need one of their own.
    pub fn resolve_all<'b>(
        &mut self,
        given: impl IntoIterator<Item = &'b Object>,
        prefix: &str,
    ) -> Result<Vec<BackendRef>> {
        let named = given.into_iter().enumerate();
        each(named, |(index, backend)| self.resolve(backend, &format!("{prefix}-{index}"))).at("backends")
    }

    fn resolve(&mut self, backend: &Object, suffix: &str) -> Result<BackendRef> {
        let given = backend.get("endpoints").map(items).unwrap_or_default();
        let parsed = each(given, |value| {
            let endpoint = Endpoint::read(value)?;
            let transport = endpoint.require_transport()?;
            Ok((transport.protocol == self.protocol)
                .then_some((value, (endpoint.host.clone(), transport.port))))
        });
        let (entities, usable): (Vec<_>, Vec<_>) = parsed.at("endpoints")?.into_iter().flatten().unzip();
        if usable.is_empty() {
            let message = format!("the backend has no {} endpoint", self.protocol.upper_case());
            return Err(invalid(message).at("endpoints"));
        }
        let resolved = if self.are_of_one_service(given) {
            let services = entities.iter().filter_map(|it| ServiceMetadata::in_cluster(it, self.cluster_id));
            self.service(services.zip(usable.iter().map(|(_, port)| *port)).collect())
        } else {
            self.stand_in(service_name(suffix), &usable)
        };
        let weight = backend.get("weight").unwrap_or(&Value::Null);
        self.warnings.extend(weight_warning(weight));
        Ok(BackendRef { weight: valid_weight(weight), ..resolved })
    }

    fn are_of_one_service(&self, endpoints: &[Value]) -> bool {
        let mut services = endpoints.iter().map(|endpoint| {
            ServiceMetadata::in_cluster(endpoint, self.cluster_id).map(|it| (it.name, it.namespace))
        });
        services.next().is_some_and(|first| first.is_some() && services.all(|other| other == first))
    }

    /// The first of a Service's endpoints says which port is meant. An internal one has that port's own
    /// number, where the first may have a node's.
    fn service(&mut self, mut ways: Vec<(ServiceMetadata, Port)>) -> BackendRef {
        let meant = to_value(&ways[0].0.target_port);
        let is_meant = |it: &ServiceMetadata| to_value(&it.target_port) == meant;
        let same_number = ways.iter().position(|(it, port)| it.is_internal && *port == ways[0].1);
        let internal = same_number.or_else(|| ways.iter().position(|(it, _)| it.is_internal && is_meant(it)));
        let (service, port) = ways.swap_remove(internal.unwrap_or(0));
        if internal.is_none() && NODE_PORTS.contains(&port) {
            self.warnings.push(format!(
                "endpoints: the port {} of the Service {} may be a node's, and a route needs the Service's own; \
                 give the Service's internal endpoints too",
                to_value(port),
                quote(&service.name),
            ));
        }
        let (name, namespace) = (service.name.clone(), Some(service.namespace.clone()));
        self.destinations.push(Destination::Service(service));
        BackendRef { name, namespace, port, weight: None }
    }

    fn stand_in(&mut self, name: String, usable: &[(Host, Port)]) -> BackendRef {
        let ports = |port: Port| json!([{ "port": port, "protocol": self.protocol.upper_case() }]);
        let named = usable.iter().find_map(|(host, port)| match host {
            Host::Name(hostname) => Some((hostname, *port)),
            Host::Ip(_) => None,
        });
        let subset = |(host, port): &(Host, Port)| json!({ "addresses": [{ "ip": host.to_string() }], "ports": ports(*port) });
        let (port, mut spec, subsets) = match named {
            Some((hostname, port)) => {
                (port, json!({ "type": "ExternalName", "externalName": hostname }), None)
            }
            None => (usable[0].1, json!({ "type": "ClusterIP" }), Some(usable.iter().map(subset).collect())),
        };
        spec["ports"] = ports(port);
        match named {
            Some((hostname, _)) => self.warnings.push(format!(
                "the backend {} becomes a Service of type ExternalName, which many gateways refuse, such as \
                 Envoy Gateway and Cilium; give its IP addresses instead",
                quote(hostname),
            )),
            None => self
                .destinations
                .extend(usable.iter().map(|(ip, port)| Destination::Address(ip.to_string(), *port))),
        }
        self.stand_ins.push(StandIn { name: name.clone(), spec, subsets });
        BackendRef { name, namespace: Some(self.namespace.to_owned()), port, weight: None }
    }
}

/// A valid name for a Service. It is stored in users' stacks, so this must never change.
pub(super) fn service_name(suffix: &str) -> String {
    let dashed = |c: char| if c.is_ascii_lowercase() || c.is_ascii_digit() { c } else { '-' };
    let whole: String = format!("hs-backend-{suffix}").chars().map(dashed).collect();
    if whole.len() <= 63 { whole } else { format!("{}-{}", &whole[..54], &sha256_hex(&whole)[..8]) }
}
