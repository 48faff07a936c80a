//! What an API server drops from a NetworkPolicy's spec, fills in, or refuses though its meaning is plain.

use k8s_openapi::api::networking::v1::{IPBlock, NetworkPolicySpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;
use serde_json::Value;

use super::native::read_cidr;
use crate::Result;
use crate::connectivity::input::variables::is_variable;
use crate::error::quote;
use crate::json::{Object, from_value};
use crate::names::{is_label_key, is_label_word};

/// The server reads a `null` in a list as an object without fields.
pub fn typed(given: &Value) -> Result<NetworkPolicySpec> {
    fn filled(value: Value) -> Value {
        let item = |it: Value| if it.is_null() { Object::new().into() } else { filled(it) };
        match value {
            Value::Array(items) => items.into_iter().map(item).collect(),
            Value::Object(members) => members.into_iter().map(|(key, it)| (key, filled(it))).collect(),
            scalar => scalar,
        }
    }
    // Copying, and tracking the path, take longer than reading.
    let spec = Option::deserialize(given).or_else(|_| from_value(filled(given.clone())));
    spec.map(Option::unwrap_or_default)
}

/// The path, below `field`, of the first member that Kubernetes lacks.
pub fn first_unknown(field: &str, value: &Value) -> Option<String> {
    let known: &[&str] = match field {
        "spec" => &["podSelector", "policyTypes", "ingress", "egress"],
        "ingress" => &["from", "ports"],
        "egress" => &["to", "ports"],
        "from" | "to" => &["podSelector", "namespaceSelector", "ipBlock"],
        "ports" => &["port", "endPort", "protocol"],
        "ipBlock" => &["cidr", "except"],
        "podSelector" | "namespaceSelector" => &["matchLabels", "matchExpressions"],
        "matchExpressions" => &["key", "operator", "values"],
        _ => return None,
    };
    match value {
        Value::Object(members) => members.iter().filter(|it| !it.1.is_null()).find_map(|(key, member)| {
            let rest = if known.contains(&&**key) { first_unknown(key, member)? } else { String::new() };
            Some(format!(".{key}{rest}"))
        }),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, it)| Some(format!("[{at}]{}", first_unknown(field, it)?)))
        }
        _ => None,
    }
}

/// The first reason for which the server would refuse it.
pub fn refusal(spec: &NetworkPolicySpec) -> Option<String> {
    let ingress = spec.ingress.iter().flatten().map(|it| (&it.from, &it.ports));
    let mut rules = ingress.chain(spec.egress.iter().flatten().map(|it| (&it.to, &it.ports)));
    if spec.policy_types.as_ref().is_some_and(|it| it.len() > 2) {
        return Some("policyTypes has more than two entries".to_owned());
    }
    spec.pod_selector.iter().find_map(of_selector).or_else(|| {
        rules.find_map(|(peers, ports)| {
            let mut protocols = ports.iter().flatten().filter_map(|it| it.protocol.as_deref());
            let odd = protocols.find(|it| !matches!(*it, "TCP" | "UDP" | "SCTP") && !is_variable(it));
            odd.map(|it| format!("the protocol {} is not TCP, UDP or SCTP, in capitals", quote(it))).or_else(
                || {
                    peers.iter().flatten().find_map(|peer| {
                        let mut selectors = peer.pod_selector.iter().chain(&peer.namespace_selector);
                        selectors.find_map(of_selector).or_else(|| of_block(peer.ip_block.as_ref()?))
                    })
                },
            )
        })
    })
}

fn of_block(IPBlock { cidr, except }: &IPBlock) -> Option<String> {
    let whole = read_cidr(cidr).ok()?;
    let mut parts = except.iter().flatten().filter_map(|it| read_cidr(it).ok());
    let odd = parts.find(|it| !whole.contains(it) || it.prefix_len() == whole.prefix_len())?;
    Some(format!("the except {odd} is not a smaller part of its cidr {whole}"))
}

fn of_selector(selector: &LabelSelector) -> Option<String> {
    let (labels, expressions) =
        (selector.match_labels.iter().flatten(), selector.match_expressions.iter().flatten());
    let keys = labels.clone().map(|it| it.0).chain(expressions.clone().map(|it| &it.key));
    let values = labels.map(|it| it.1).chain(expressions.flat_map(|it| it.values.iter().flatten()));
    let mut odd =
        keys.filter(|it| !is_label_key(it)).chain(values.filter(|it| !it.is_empty() && !is_label_word(it)));
    odd.find(|it| !is_variable(it)).map(|it| format!("{} cannot be a label's key or value", quote(it)))
}
