//! The `cilium.io/v2` backend, used when `@highstate/cilium` itself is not installed.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use serde::Serialize;
use serde_json::{Value, json};

use super::dns::Dns;
use super::intent::Intent;
use super::peer::{Peers, Selector};
use super::port::{PolicyPort, Ports};
use super::rule::{Audience, Direction, Rule};
use crate::Result;
use crate::entity::Cluster;
use crate::json::{distinct, without_nulls};

const POD_LABEL: &str = "k8s:";
const NAMESPACE_LABEL: &str = "k8s:io.cilium.k8s.namespace.labels.";
const NAMESPACE: &str = "k8s:io.kubernetes.pod.namespace";
/// The most that the CRD takes in one entry of `toPorts`.
const MAX_PORTS: usize = 40;

pub fn spec(intent: &Intent, cluster: &Cluster, description: Option<String>) -> Result<Value> {
    let resolves_any_name = cluster.metadata["cilium.cni"]["allowForbiddenFqdnResolution"] == true;
    let side = |rules: &[Rule], direction, is_isolated: bool, last: Option<Value>| -> Result<Vec<Value>> {
        let mut all = Vec::new();
        for rule in rules {
            all.extend(entries(rule, direction, resolves_any_name, intent)?);
        }
        all.extend(last);
        // One empty rule is how Cilium says "deny by default, and allow nothing".
        Ok(if all.is_empty() && (is_isolated || !rules.is_empty()) { vec![json!({})] } else { distinct(all) })
    };
    let api_server = intent.allow_kube_api_server.then(|| json!({ "toEntities": ["kube-apiserver"] }));
    Ok(without_nulls(json!({
        "description": description,
        "endpointSelector": intent.pod_selector,
        "ingress": side(&intent.ingress_rules, Direction::Ingress, intent.isolate_ingress, None)?,
        "egress": side(&intent.egress_rules, Direction::Egress, intent.isolate_egress, api_server)?,
    })))
}

/// Cilium refuses most mixtures of peers in one entry, so each kind of peer gets its own.
fn entries(
    rule: &Rule,
    direction: Direction,
    resolves_any_name: bool,
    intent: &Intent,
) -> Result<Vec<Value>> {
    let ports: Vec<_> = rule.ports.iter().map(port).collect::<Result<_>>()?;
    let to_ports = (!ports.is_empty())
        .then(|| Value::from_iter(ports.chunks(MAX_PORTS).map(|it| json!({ "ports": it }))));
    let entry = |kind: &str, peers: Value| {
        without_nulls(json!({ format!("{}{kind}", direction.prefix()): peers, "toPorts": to_ports }))
    };
    let named = match &rule.audience {
        Audience::AnyoneOnPorts => return Ok(vec![entry("Entities", json!(["all"]))]),
        Audience::Named(named) => named,
    };

    let services = named.services.iter().map(|service| pods_in(&service.namespace, &service.labels));
    let fqdns = named.fqdns.iter().filter(|_| direction == Direction::Egress);
    let fqdns: Vec<_> = fqdns
        .map(|name| json!({ if name.contains('*') { "matchPattern" } else { "matchName" }: name }))
        .collect();
    let names = if resolves_any_name { json!([{ "matchPattern": "*" }]) } else { json!(fqdns) };
    let dns = if fqdns.is_empty() { Vec::new() } else { dns_entries(&names, intent)? };
    let kinds = [
        ("Entities", named.all.then(|| json!("all")).into_iter().collect()),
        ("Entities", named.cluster_pods.then(|| json!("cluster")).into_iter().collect()),
        ("CIDR", named.cidrs.iter().map(|cidr| json!(cidr)).collect()),
        ("CIDRSet", named.ranges.iter().map(|range| json!(range)).collect()),
        ("Endpoints", services.collect()),
        ("Endpoints", distinct(selected_pods(named))),
        ("FQDNs", fqdns),
    ];
    let present = kinds.into_iter().filter(|(_, peers): &(_, Vec<Value>)| !peers.is_empty());
    Ok(present.map(|(kind, peers)| entry(kind, peers.into())).chain(dns).collect())
}

fn port(port: &PolicyPort) -> Result<Value> {
    let first = match &port.ports {
        Ports::Number(first) | Ports::Range(first, _) => first.to_string(),
        Ports::Name(name) => name.clone(),
    };
    let protocol = port.protocol_among(&["TCP", "UDP", "SCTP", "ANY"])?;
    Ok(without_nulls(json!({ "port": first, "endPort": port.ports.end(), "protocol": protocol })))
}

/// Cilium learns the addresses of names by watching DNS, so lookups must pass through its proxy.
fn dns_entries(names: &Value, Intent { dns, hardening, .. }: &Intent) -> Result<Vec<Value>> {
    let entry = |kind: &str, peers: Value, ports: Vec<PolicyPort>| -> Result<Value> {
        let ports: Vec<_> = ports.iter().map(port).collect::<Result<_>>()?;
        Ok(json!({ kind: peers, "toPorts": [{ "ports": ports, "rules": { "dns": names } }] }))
    };
    let mut pods =
        pods_in(&dns.namespace, &dns.selector.to_label_selector().match_labels.unwrap_or_default());
    let expressions = Conditions::of(&dns.selector, POD_LABEL).match_expressions;
    if !expressions.is_empty() {
        pods["matchExpressions"] = json!(expressions);
    }
    let mut entries = vec![entry("toEndpoints", json!([pods]), dns.pod_ports(*hardening))?];
    if !dns.addresses.is_empty() {
        entries.push(entry("toCIDR", json!(dns.addresses), Dns::address_ports(*hardening))?);
    }
    Ok(entries)
}

fn pods_in(namespace: &str, labels: &BTreeMap<String, String>) -> Value {
    let mut labels = prefixed(labels.clone(), POD_LABEL);
    labels.insert(NAMESPACE.to_owned(), namespace.to_owned());
    json!({ "matchLabels": labels })
}

fn prefixed(labels: BTreeMap<String, String>, prefix: &str) -> BTreeMap<String, String> {
    labels.into_iter().map(|(key, value)| (format!("{prefix}{key}"), value)).collect()
}

/// Conditions on a pod's identity labels, all of which must hold.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Conditions {
    match_labels: Option<BTreeMap<String, String>>,
    match_expressions: Vec<LabelSelectorRequirement>,
}

impl Conditions {
    fn of(selector: &Selector, prefix: &str) -> Self {
        let LabelSelector { match_labels, match_expressions } = selector.to_label_selector();
        let expressions = match_expressions.into_iter().flatten();
        Self {
            match_labels: match_labels
                .filter(|labels| !labels.is_empty())
                .map(|labels| prefixed(labels, prefix)),
            match_expressions: expressions
                .map(|it| LabelSelectorRequirement { key: format!("{prefix}{}", it.key), ..it })
                .collect(),
        }
    }

    fn with_namespace(mut self, operator: &str, values: Option<Vec<String>>) -> Self {
        let (key, operator) = (NAMESPACE.to_owned(), operator.to_owned());
        self.match_expressions.push(LabelSelectorRequirement { key, operator, values });
        self
    }

    fn and(mut self, other: Self) -> Self {
        self.match_labels.get_or_insert_default().extend(other.match_labels.into_iter().flatten());
        self.match_expressions.extend(other.match_expressions);
        self
    }
}

fn selected_pods(named: &Peers) -> Vec<Value> {
    let names: Vec<_> = named.namespaces.iter().map(|peer| peer.name().to_owned()).collect();
    let by_name = (!names.is_empty()).then(|| Conditions::default().with_namespace("In", Some(names)));
    // Without a condition on the namespace, Cilium would confine the selector to the policy's own.
    let by_label = named
        .namespace_selectors
        .iter()
        .map(|it| Conditions::of(it, NAMESPACE_LABEL).with_namespace("Exists", None));
    let mut scopes: Vec<_> = by_name.into_iter().chain(by_label).collect();
    if named.selectors.is_empty() {
        return scopes.iter().map(|scope| without_nulls(json!(scope))).collect();
    }
    if scopes.is_empty() {
        scopes.push(Conditions::default());
    }
    let pairs = named.selectors.iter().flat_map(|selector| scopes.iter().map(move |scope| (selector, scope)));
    pairs.map(|(selector, scope)| json!(Conditions::of(selector, POD_LABEL).and(scope.clone()))).collect()
}
