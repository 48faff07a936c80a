//! A Service as a peer. A policy sees traffic after the Service's address and port have become a pod's.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::invalid;
use super::port::{PolicyPort, Ports};
use crate::Result;
use crate::error::quote;
use crate::json::{Reference, items, member};
use crate::network::Port;

/// The pods that a Service selects.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct ServicePeer {
    reference: Reference,
    #[serde(skip)]
    pub namespace: String,
    /// Never empty.
    #[serde(skip)]
    pub labels: BTreeMap<String, String>,
    #[serde(skip)]
    ports: Vec<ServicePort>,
}

#[derive(Clone, Debug)]
struct ServicePort {
    name: Option<String>,
    own: PolicyPort,
    target: PolicyPort,
}

impl ServicePort {
    /// One that makes no sense is left for the API server to refuse.
    fn read(entry: &Value) -> Option<Self> {
        let own = PolicyPort::declared(Port::read(&entry["port"]).ok()?, entry["protocol"].as_str());
        let target = member(entry, "targetPort").and_then(|it| Ports::read_one(it.clone()).ok());
        let target = own.on(target.unwrap_or_else(|| own.ports.clone()));
        Some(Self { name: entry["name"].as_str().map(str::to_owned), own, target })
    }
}

impl ServicePeer {
    pub fn read(value: Value) -> Result<Self> {
        let ports = items(&value["ports"]).iter().filter_map(ServicePort::read).collect();
        let reference: Reference = Reference::read(value, &["Service"])?;
        let refuse = |fault: &str| invalid(format!("the Service {} {fault}", quote(&reference.name)));
        let labels = reference.selector.clone().filter(|labels| !labels.is_empty());
        Ok(Self {
            labels: labels
                .ok_or_else(|| refuse("has no selector, so it names no pods; allow its addresses"))?,
            namespace: reference.namespace.clone().ok_or_else(|| refuse("has no namespace; give it one"))?,
            reference,
            ports,
        })
    }

    /// The target ports behind those of a rule's `ports` that can only be meant as the Service's own.
    pub fn missing_targets(&self, ports: &[PolicyPort]) -> Vec<PolicyPort> {
        let is_asked = |port: &PolicyPort| ports.iter().any(|it| it.covers(port));
        let is_named = |port: &PolicyPort| ports.iter().any(|it| it.canonical() == port.canonical());
        let is_target = |port: &PolicyPort| self.ports.iter().any(|it| it.target == *port);
        let meant = self.ports.iter().filter(|it| is_named(&it.own) && !is_target(&it.own));
        meant.map(|it| it.target.clone()).filter(|target| !is_asked(target)).collect()
    }

    /// The pods' ports behind the Service's `given` ones, or behind all if none is given. Never empty.
    pub fn targets(&self, given: &[PolicyPort]) -> Result<Vec<PolicyPort>> {
        let refuse = |fault: &str| invalid(format!("the Service {} {fault}", quote(&self.reference.name)));
        if given.is_empty() && self.ports.is_empty() {
            return Err(refuse("has no port; pass one such as { port: 5432 }"));
        }
        if given.is_empty() {
            return Ok(self.ports.iter().map(|it| it.target.clone()).collect());
        }
        let mut targets = Vec::new();
        for port in given {
            let is_meant = |it: &&ServicePort| match &port.ports {
                Ports::Name(name) => it.name.as_ref() == Some(name) && port.admits_protocol_of(&it.own),
                _ => port.covers(&it.own),
            };
            let before = targets.len();
            targets.extend(self.ports.iter().filter(is_meant).map(|it| it.target.clone()));
            if targets.len() > before {
                continue;
            }
            // Through a headless Service without ports, clients dial the pods themselves.
            let is_direct = self.ports.is_empty() && !matches!(port.ports, Ports::Name(_));
            if !is_direct && !self.ports.iter().any(|it| port.covers(&it.target)) {
                return Err(
                    refuse("has no such port; give one of its ports, by number or by name").at("ports")
                );
            }
            targets.push(port.clone().with_default_protocol());
        }
        Ok(targets)
    }
}
