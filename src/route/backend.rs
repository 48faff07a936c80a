//! From the endpoints of a backend to the Service that a route refers to.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::invalid;
use super::spec::BackendRef;
use crate::Result;
use crate::error::Locate;
use crate::json::{Object, each, items};
use crate::names::sha256_hex;
use crate::network::{Endpoint, Host, Port, Protocol, ServiceMetadata};

/// A Service that stands in the route's namespace for something outside the cluster.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "StandInService", optional_fields)]
pub(super) struct StandIn {
    name: String,
    #[ts(as = "Object")]
    spec: Value,
    /// Those of its Endpoints object, if it leads to addresses.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Option<Vec<Object>>")]
    subsets: Option<Vec<Value>>,
}

/// Resolves the backends of one route, and collects the Services that they need.
pub(super) struct Backends<'a> {
    pub cluster_id: &'a str,
    pub namespace: &'a str,
    pub protocol: Protocol,
    pub stand_ins: Vec<StandIn>,
}

impl Backends<'_> {
    /// `suffix` names the backend's Service, should it need one of its own.
    pub fn resolve(&mut self, backend: &Object, suffix: &str) -> Result<BackendRef> {
        let given = backend.get("endpoints").map(items).unwrap_or_default();
        let parsed = each(given, |value| {
            let endpoint = Endpoint::read(value)?;
            let transport = endpoint.require_transport()?;
            Ok((transport.protocol == self.protocol).then_some((endpoint.host.clone(), transport.port)))
        });
        let usable: Vec<_> = parsed.at("endpoints")?.into_iter().flatten().collect();
        let Some(&(_, port)) = usable.first() else {
            let message = format!("the backend has no {} endpoint", self.protocol.upper_case());
            return Err(invalid(message).at("endpoints"));
        };
        Ok(match self.one_service(given) {
            Some((name, namespace)) => BackendRef { name, namespace: Some(namespace), port },
            None => self.stand_in(service_name(suffix), &usable),
        })
    }

    fn one_service(&self, endpoints: &[Value]) -> Option<(String, String)> {
        let mut services = endpoints.iter().map(|endpoint| {
            ServiceMetadata::in_cluster(endpoint, self.cluster_id).map(|it| (it.name, it.namespace))
        });
        let first = services.next()?;
        services.all(|other| other == first).then_some(first)?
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
        self.stand_ins.push(StandIn { name: name.clone(), spec, subsets });
        BackendRef { name, namespace: Some(self.namespace.to_owned()), port }
    }
}

/// A valid name for a Service. It is stored in users' stacks, so this must never change.
pub(super) fn service_name(suffix: &str) -> String {
    let dashed = |c: char| if c.is_ascii_lowercase() || c.is_ascii_digit() { c } else { '-' };
    let whole: String = format!("hs-backend-{suffix}").chars().map(dashed).collect();
    if whole.len() <= 63 { whole } else { format!("{}-{}", &whole[..54], &sha256_hex(&whole)[..8]) }
}
