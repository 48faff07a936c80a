//! A normalised rule: what every backend starts from.

use serde::{Serialize, Serializer};
use serde_json::Value;
use ts_rs::TS;

use super::budget::Budget;
use super::peer::{NamespacePeer, Peers, Selector, read_cidr, read_fqdn};
use super::port::PolicyPort;
use super::service::ServicePeer;
use crate::Result;
use crate::json::Fields;

/// Into or out of the pods that the policy governs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Ingress,
    Egress,
}

impl Direction {
    /// How the names of peer fields begin.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Ingress => "from",
            Self::Egress => "to",
        }
    }
}

/// Whom a rule allows.
#[derive(Clone, Debug)]
pub enum Audience {
    /// The rule was given ports and no peer field at all.
    AnyoneOnPorts,
    /// These peers and no others. If there are none, nobody.
    Named(Peers),
}

/// Peers, and the ports that restrict all of them. No ports means every port.
#[derive(Clone, Debug)]
pub struct Rule {
    pub audience: Audience,
    pub ports: Vec<PolicyPort>,
}

impl Rule {
    pub fn named(peers: Peers, ports: Vec<PolicyPort>) -> Self {
        Self { audience: Audience::Named(peers), ports }
    }

    pub fn fqdns(&self) -> &[String] {
        match &self.audience {
            Audience::AnyoneOnPorts => &[],
            Audience::Named(peers) => &peers.fqdns,
        }
    }

    /// Whether one of its address ranges has exceptions.
    pub fn has_exceptions(&self) -> bool {
        matches!(&self.audience, Audience::Named(peers) if !peers.ranges.is_empty())
    }

    /// Reads a rule that is normalised already. In that form, ports without peers mean anyone.
    pub fn read_normalized(value: Value, budget: &mut Budget) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        fields.refuse_unknown(&[
            "all",
            "clusterPods",
            "cidrs",
            "fqdns",
            "services",
            "namespaces",
            "namespaceSelectors",
            "selectors",
            "ports",
        ])?;
        let peers = Peers {
            all: fields.flag("all")?,
            cluster_pods: fields.flag("clusterPods")?,
            cidrs: fields.list("cidrs", read_cidr)?,
            ranges: Vec::new(),
            fqdns: fields.list("fqdns", read_fqdn)?,
            services: fields.list("services", ServicePeer::read)?,
            namespaces: fields.list("namespaces", NamespacePeer::read)?,
            namespace_selectors: fields.list("namespaceSelectors", Selector::read)?,
            selectors: fields.list("selectors", Selector::read)?,
        };
        budget.pair_up(&peers)?;
        let ports = fields.list("ports", PolicyPort::read)?;
        let is_ports_only = peers.names_nobody() && !ports.is_empty();
        Ok(Self {
            audience: if is_ports_only { Audience::AnyoneOnPorts } else { Audience::Named(peers) },
            ports,
        })
    }
}

/// A normalised rule. One with ports and no peers means anyone, on those ports.
#[derive(Serialize, TS)]
#[ts(rename = "NormalizedRule")]
pub struct FlatRule<'a> {
    #[serde(flatten)]
    peers: &'a Peers,
    ports: &'a [PolicyPort],
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let peers = match &self.audience {
            Audience::AnyoneOnPorts => &Peers::default(),
            Audience::Named(peers) => peers,
        };
        FlatRule { peers, ports: &self.ports }.serialize(serializer)
    }
}
