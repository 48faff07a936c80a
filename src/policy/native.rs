//! The `networking.k8s.io/v1` backend.

use k8s_openapi::api::networking::v1::{IPBlock, NetworkPolicyPeer, NetworkPolicyPort};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::{Value, json};

use super::api_server;
use super::intent::Intent;
use super::peer::{Peers, Selector};
use super::port::{PolicyPort, Ports};
use super::rule::{Audience, Direction, Rule};
use crate::Result;
use crate::entity::Cluster;
use crate::error::quote;
use crate::hardening::Hardening;
use crate::json::distinct;

const PRIVATE_RANGES: [&str; 3] = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
/// Shared addresses, which some clusters give to pods, and link-local ones, where clouds serve credentials.
const LOCAL_RANGES: [&str; 2] = ["100.64.0.0/10", "169.254.0.0/16"];

pub fn spec(intent: &Intent, cluster: &Cluster) -> Result<Value> {
    let ingress = distinct(entries(&intent.ingress_rules, Direction::Ingress)?);

    // Host names cannot be expressed. They open DNS and, unless they are the cluster's own, the internet.
    let fqdns = || intent.egress_rules.iter().flat_map(Rule::fqdns);
    let mut egress = distinct(entries(&intent.egress_rules, Direction::Egress)?);
    let own_rules = egress.len();
    for rule in intent.egress_rules.iter().filter(|rule| public_name(rule, cluster).is_some()) {
        egress.push(fqdn_fallback(rule, intent.hardening)?);
    }
    if intent.allow_kube_api_server {
        egress.extend(entries(&api_server::rules(cluster)?, Direction::Egress)?);
    }
    let mut egress = distinct(egress);
    if fqdns().next().is_some() {
        // Not subject to `distinct`: existing stacks hold this rule twice when they also allow DNS.
        egress.splice(own_rules..own_rules, entries(&intent.dns.rules(intent.hardening), Direction::Egress)?);
    }

    // A rule that was left out for want of peers still restricts its direction.
    let types = [
        ("Ingress", intent.isolate_ingress || !intent.ingress_rules.is_empty()),
        ("Egress", intent.isolate_egress || !intent.egress_rules.is_empty() || !egress.is_empty()),
    ];
    let types: Vec<_> = types.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect();
    Ok(
        json!({ "podSelector": intent.pod_selector, "ingress": ingress, "egress": egress, "policyTypes": types }),
    )
}

/// What stands in for a rule's public host names.
fn fqdn_fallback(rule: &Rule, hardening: Hardening) -> Result<Value> {
    let internet = |except: &[&str]| json!([{ "ipBlock": { "cidr": "0.0.0.0/0", "except": except } }]);
    if !hardening.narrows_fqdn_fallback() {
        return Ok(json!({ "to": internet(&PRIVATE_RANGES) }));
    }
    let ports: Vec<_> = rule.ports.iter().map(port).collect::<Result<_>>()?;
    Ok(json!({ "to": internet(&[&PRIVATE_RANGES[..], &LOCAL_RANGES].concat()), "ports": ports }))
}

/// The rule's first host name that is not the cluster's own.
fn public_name<'a>(rule: &'a Rule, cluster: &Cluster) -> Option<&'a String> {
    rule.fqdns().iter().find(|name| !cluster.has_name(name))
}

/// Where the policy is wider or narrower than its arguments, for what this backend cannot express.
pub fn warnings(intent: &Intent, cluster: &Cluster) -> Vec<String> {
    let hardening = intent.hardening;
    let of_host = |rule: &Rule| {
        let name = quote(public_name(rule, cluster)?);
        let fix = if !hardening.decides_fqdn_fallback() {
            ", and the link-local ones where clouds serve credentials; give addresses, or narrow it with \
             hardening: { narrowFqdnFallback: true }"
        } else if hardening.narrows_fqdn_fallback() && rule.ports.is_empty() {
            "; give addresses, or a port"
        } else {
            return None;
        };
        Some(format!(
            "a native policy cannot name a host, so {name} opens every port of every public IPv4 address{fix}"
        ))
    };
    let is_useless = intent.allow_kube_api_server && api_server::is_api_server_local(cluster);
    let of_server = is_useless.then(|| api_server::LOCAL_WARNING.to_owned());
    intent.egress_rules.iter().find_map(of_host).into_iter().chain(of_server).collect()
}

fn entries(rules: &[Rule], direction: Direction) -> Result<Vec<Value>> {
    rules.iter().filter_map(|rule| entry(rule, direction).transpose()).collect()
}

fn entry(rule: &Rule, direction: Direction) -> Result<Option<Value>> {
    let ports: Vec<_> = rule.ports.iter().map(port).collect::<Result<_>>()?;
    Ok(match &rule.audience {
        Audience::AnyoneOnPorts => Some(json!({ "ports": ports })),
        Audience::Named(Peers { all: true, .. }) => Some(json!({ direction.prefix(): [], "ports": ports })),
        Audience::Named(named) => Some(distinct(peers(named)))
            .filter(|peers| !peers.is_empty())
            .map(|peers| json!({ direction.prefix(): peers, "ports": ports })),
    })
}

fn port(port: &PolicyPort) -> Result<NetworkPolicyPort> {
    Ok(NetworkPolicyPort {
        port: Some(match &port.ports {
            Ports::Number(first) | Ports::Range(first, _) => IntOrString::Int(first.get().into()),
            Ports::Name(name) => IntOrString::String(name.clone()),
        }),
        end_port: port.ports.end().map(i32::from),
        protocol: Some(port.protocol_among(&["TCP", "UDP", "SCTP"])?.to_owned()),
    })
}

fn peers(named: &Peers) -> Vec<NetworkPolicyPeer> {
    let pods = |namespace_selector, pod_selector| NetworkPolicyPeer {
        ip_block: None,
        namespace_selector,
        pod_selector,
    };
    let namespace = |name: &str| Selector::label("kubernetes.io/metadata.name", name);
    let whole = named.cidrs.iter().map(|cidr| IPBlock { cidr: cidr.clone(), except: None });
    let partial =
        named.ranges.iter().map(|it| IPBlock { cidr: it.cidr.clone(), except: Some(it.except.clone()) });
    let cidrs = whole
        .chain(partial)
        .map(|block| NetworkPolicyPeer { ip_block: Some(block), ..NetworkPolicyPeer::default() });
    if named.cluster_pods {
        return [pods(Some(LabelSelector::default()), None)].into_iter().chain(cidrs).collect();
    }

    let mut peers: Vec<_> = cidrs.collect();
    peers.extend(named.services.iter().map(|service| {
        pods(
            Some(namespace(&service.namespace)),
            Some(Selector::Labels(service.labels.clone()).to_label_selector()),
        )
    }));
    if named.selects_pods() {
        let by_name = named.namespaces.iter().map(|peer| namespace(peer.name()));
        let namespaces =
            or_absent(by_name.chain(named.namespace_selectors.iter().map(Selector::to_label_selector)));
        for selector in or_absent(named.selectors.iter().map(Selector::to_label_selector)) {
            peers.extend(namespaces.iter().map(|namespace| pods(namespace.clone(), selector.clone())));
        }
    }
    peers
}

/// One side of the product of pod selectors and namespaces: with none, that side is left out of each peer.
fn or_absent(selectors: impl Iterator<Item = LabelSelector>) -> Vec<Option<LabelSelector>> {
    let selectors: Vec<_> = selectors.map(Some).collect();
    if selectors.is_empty() { vec![None] } else { selectors }
}
