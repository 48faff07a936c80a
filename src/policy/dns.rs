//! Where a cluster's DNS is, and the rules that let a pod reach it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::invalid;
use super::peer::{NamespacePeer, Peers, Selector, read_namespace_name};
use super::port::{PolicyPort, Ports};
use super::range::read_subnet;
use super::rule::Rule;
use crate::hardening::Hardening;
use crate::json::{Fields, Shaped, keys_of};
use crate::network::{Port, Protocol};
use crate::{Error, Result};

const USUAL_PORT: Port = Port::new(53).unwrap();
const OPENSHIFT_PORT: Port = Port::new(5353).unwrap();

/// Where a cluster's DNS is: `"openshift"`, or its pods and addresses.
#[derive(TS)]
#[ts(untagged)]
pub enum ClusterDns {
    /// The pods of the DNS operator in `openshift-dns`, on port 5353.
    Distribution(#[ts(type = r#""openshift""#)] String),
    /// Any other.
    Custom(#[ts(inline)] CustomDns),
}

/// A cluster's DNS, member by member.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
#[expect(dead_code, reason = "only declared")]
pub struct CustomDns {
    /// The namespace of the DNS pods. The default is `kube-system`.
    namespace: Option<String>,
    /// Their labels, or a label selector. The default is `{ "k8s-app": "kube-dns" }`.
    selector: Option<Shaped<Selector>>,
    /// The port that those pods listen on, which may differ from their Service's. The default is 53.
    port: Option<u16>,
    /// Addresses at which a resolver also answers on port 53, such as a node-local cache. The default is none.
    addresses: Option<Vec<String>>,
}

/// The resolvers of a cluster.
#[derive(Clone, Debug)]
pub struct Dns {
    pub(crate) namespace: String,
    pub(super) selector: Selector,
    pub(crate) port: Port,
    pub(crate) addresses: Vec<String>,
}

impl Default for Dns {
    fn default() -> Self {
        Self::at("kube-system", ("k8s-app", "kube-dns"), USUAL_PORT)
    }
}

impl Dns {
    /// Reads a cluster's `dns`. Without one it is kube-dns.
    pub fn read(value: Value) -> Result<Self> {
        let usual = Self::default();
        if value.is_null() {
            return Ok(usual);
        }
        if value == "openshift" {
            let label = ("dns.operator.openshift.io/daemonset-dns", "default");
            return Ok(Self::at("openshift-dns", label, OPENSHIFT_PORT));
        }
        let keys = keys_of::<CustomDns>();
        let mut fields = Fields::new(value)
            .map_err(|_| Error::expected(&format!("\"openshift\", or an object of {}", keys.join(", "))))?;
        fields.refuse_unknown(keys)?;
        Ok(Self {
            namespace: fields.take_with("namespace", read_namespace_name)?.unwrap_or(usual.namespace),
            selector: fields.take_with("selector", Selector::read)?.unwrap_or(usual.selector),
            port: fields.take_with("port", |port| Port::read(&port))?.unwrap_or(usual.port),
            addresses: fields.list("addresses", read_resolver)?,
        })
    }

    fn at(namespace: &str, (key, value): (&str, &str), port: Port) -> Self {
        let selector = Selector::Full(Selector::label(key, value));
        Self { namespace: namespace.to_owned(), selector, port, addresses: Vec::new() }
    }

    /// Whether the pods of a namespace that have some labels are its pods.
    pub(crate) fn selects(&self, namespace: &str, labels: &BTreeMap<String, String>) -> bool {
        if namespace != self.namespace {
            return false;
        }
        let selector = self.selector.to_label_selector();
        let has_labels = selector.match_labels.iter().flatten().all(|(key, it)| labels.get(key) == Some(it));
        has_labels
            && selector.match_expressions.iter().flatten().all(|test| {
                let is_among = |value: &String| test.values.iter().flatten().any(|it| it == value);
                match (test.operator.as_str(), labels.get(&test.key)) {
                    ("In", value) => value.is_some_and(is_among),
                    ("NotIn", value) => !value.is_some_and(is_among),
                    (operator, value) => value.is_some() == (operator == "Exists"),
                }
            })
    }

    /// The fewest labels that one of its pods can have.
    pub(crate) fn least_labels(&self) -> BTreeMap<String, String> {
        let selector = self.selector.to_label_selector();
        let tests = selector.match_expressions.into_iter().flatten();
        let needed = tests.filter(|it| matches!(it.operator.as_str(), "In" | "Exists"));
        needed
            .map(|it| (it.key, it.values.into_iter().flatten().next().unwrap_or_default()))
            .chain(selector.match_labels.into_iter().flatten())
            .collect()
    }

    pub(super) fn pod_ports(&self, hardening: Hardening) -> Vec<PolicyPort> {
        lookups(self.port, hardening)
    }

    /// A resolver's address comes from `resolv.conf`, which cannot give another port.
    pub(super) fn address_ports(hardening: Hardening) -> Vec<PolicyPort> {
        lookups(USUAL_PORT, hardening)
    }

    /// One rule for the pods, and one for the addresses if there are any.
    pub(super) fn rules(&self, hardening: Hardening) -> Vec<Rule> {
        let pods = Peers {
            namespaces: vec![NamespacePeer::Name(self.namespace.clone())],
            selectors: vec![self.selector.clone()],
            ..Peers::default()
        };
        let mut rules = vec![Rule::named(pods, self.pod_ports(hardening))];
        if !self.addresses.is_empty() {
            let addresses = Peers { cidrs: self.addresses.clone(), ..Peers::default() };
            rules.push(Rule::named(addresses, Self::address_ports(hardening)));
        }
        rules
    }
}

/// Over UDP, and if hardened over TCP, which a long answer needs.
fn lookups(port: Port, hardening: Hardening) -> Vec<PolicyPort> {
    let protocols =
        [Protocol::Udp].into_iter().chain(hardening.allows_dns_over_tcp().then_some(Protocol::Tcp));
    protocols.map(|protocol| PolicyPort::new(Ports::Number(port), protocol)).collect()
}

fn read_resolver(value: Value) -> Result<String> {
    let subnet = read_subnet(value)?;
    if subnet.prefix_len() < subnet.max_prefix_len() {
        return Err(invalid("is a range; give the resolver's own address"));
    }
    Ok(subnet.to_string())
}
