//! Naive evaluators of a manifest, after the documentation of Kubernetes and of Cilium.

use serde_json::Value;

use super::world::{API_SERVER, Flow, HOST, OWN, Peer};
use crate::json::items;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn matches<'a>(selector: &Value, label_of: impl Fn(&str) -> Option<&'a str>) -> bool {
    let mut labels = selector["matchLabels"].as_object().into_iter().flatten();
    labels.all(|(key, value)| label_of(key) == Some(text(value)))
        && items(&selector["matchExpressions"]).iter().all(|expression| {
            let value = label_of(text(&expression["key"]));
            match text(&expression["operator"]) {
                "Exists" => value.is_some(),
                "In" => items(&expression["values"]).iter().any(|it| it.as_str() == value),
                other => panic!("unexpected operator {other}"),
            }
        })
}

fn has_label(selector: &Value, (key, value): (&str, &str)) -> bool {
    matches(selector, |wanted| (wanted == key).then_some(value))
}

fn on_ports(ports: &Value, flow: Flow) -> bool {
    let admits = |entry: &Value| {
        let first = entry["port"].as_u64().or_else(|| text(&entry["port"]).parse().ok());
        entry["protocol"] == flow.protocol
            && match first {
                Some(first) => {
                    (first..=entry["endPort"].as_u64().unwrap_or(first)).contains(&flow.port.into())
                }
                None => entry["port"] == "http" && flow.is_to_port_named_http(),
            }
    };
    items(ports).is_empty() || items(ports).iter().any(admits)
}

fn is_in_block(block: &Value, peer: Peer) -> bool {
    peer.is_within(text(&block["cidr"]))
        && !items(&block["except"]).iter().any(|cidr| peer.is_within(text(cidr)))
}

pub fn native(spec: &Value, flow: Flow) -> bool {
    let (kind, rules, side) =
        if flow.is_egress { ("Egress", "egress", "to") } else { ("Ingress", "ingress", "from") };
    let types = items(&spec["policyTypes"]);
    let is_isolated = types.iter().any(|it| it == kind) || (types.is_empty() && !flow.is_egress);
    let is_peer = |peer: &Value| match (peer.get("ipBlock"), flow.peer) {
        (Some(block), _) => is_in_block(block, flow.peer),
        (None, Peer::Address(_)) => false,
        (None, Peer::Pod { namespace, team, label }) => {
            let label_of = |key: &str| match key {
                "kubernetes.io/metadata.name" => Some(namespace),
                _ => (key == "team").then_some(team),
            };
            peer.get("namespaceSelector").map_or(namespace == OWN, |it| matches(it, label_of))
                && has_label(&peer["podSelector"], label)
        }
    };
    !(is_isolated && has_label(&spec["podSelector"], flow.subject))
        || items(&spec[rules]).iter().any(|rule| {
            let peers = items(&rule[side]);
            on_ports(&rule["ports"], flow) && (peers.is_empty() || peers.iter().any(is_peer))
        })
}

pub fn cilium(spec: &Value, flow: Flow) -> bool {
    const NAMESPACE: &str = "k8s:io.kubernetes.pod.namespace";
    let is_selected = |selector: &Value| {
        let Peer::Pod { namespace, team, label } = flow.peer else { return false };
        let names_namespace = selector["matchLabels"].get(NAMESPACE).is_some()
            || items(&selector["matchExpressions"]).iter().any(|it| it["key"] == NAMESPACE);
        (names_namespace || namespace == OWN)
            && matches(selector, |key| match key {
                NAMESPACE => Some(namespace),
                "k8s:io.cilium.k8s.namespace.labels.team" => Some(team),
                _ => (key.strip_prefix("k8s:") == Some(label.0)).then_some(label.1),
            })
    };
    let is_peer = |kind: &str, peer: &Value| match kind {
        "Entities" if peer == "cluster" => matches!(flow.peer, Peer::Pod { .. }),
        "Entities" if peer == "kube-apiserver" => flow.peer.is_within(API_SERVER),
        "Entities" => peer == "all",
        "CIDR" => flow.peer.is_within(text(peer)),
        "CIDRSet" => is_in_block(peer, flow.peer),
        "FQDNs" => peer["matchName"] == HOST.0 && flow.peer.is_within(HOST.1),
        "Endpoints" => is_selected(peer),
        other => panic!("unexpected kind of peer {other}"),
    };
    let (rules, side) = if flow.is_egress { (&spec["egress"], "to") } else { (&spec["ingress"], "from") };
    items(rules).is_empty()
        || !has_label(&spec["endpointSelector"], flow.subject)
        || items(rules).iter().any(|rule| {
            let mut kinds = rule.as_object().unwrap().iter().filter(|(key, _)| *key != "toPorts").peekable();
            let is_ports_only = kinds.peek().is_none() && rule.get("toPorts").is_some();
            on_ports(&rule["toPorts"][0]["ports"], flow)
                && (is_ports_only
                    || kinds.any(|(key, peers)| {
                        items(peers).iter().any(|peer| is_peer(key.strip_prefix(side).unwrap(), peer))
                    }))
        })
}
