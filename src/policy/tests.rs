//! The property that matters: a manifest lets through exactly what its arguments ask for.

use std::net::IpAddr;

use ipnet::IpNet;
use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::{Value, json};

use super::policy_spec;
use crate::json::{from_value, items, without_nulls};

const CIDRS: [&str; 3] = ["10.1.0.0/16", "10.2.0.7/32", "fd00::/8"];
const NAMESPACES: [&str; 3] = ["own", "a", "b"];
const APPS: [&str; 2] = ["web", "db"];

#[derive(Clone, Copy, Debug)]
enum Client {
    Address(&'static str),
    Pod { namespace: &'static str, app: &'static str },
}

fn clients() -> impl Iterator<Item = Client> {
    let pods = NAMESPACES.into_iter().flat_map(|namespace| APPS.map(|app| Client::Pod { namespace, app }));
    ["10.1.0.1", "10.2.0.7", "10.2.0.8", "fd00::1", "203.0.113.9"]
        .map(Client::Address)
        .into_iter()
        .chain(pods)
}

fn within(cidr: &str, client: Client) -> bool {
    matches!(client, Client::Address(ip) if cidr.parse::<IpNet>().unwrap().contains(&ip.parse::<IpAddr>().unwrap()))
}

/// A rule in which every field may be absent, or given and empty.
#[derive(Clone, Debug)]
struct Asked {
    all: Option<bool>,
    cidrs: Option<Vec<&'static str>>,
    namespaces: Option<Vec<&'static str>>,
    apps: Option<Vec<&'static str>>,
    ports: Vec<u16>,
}

fn asked() -> impl Strategy<Value = Asked> {
    let some_of = |all: &'static [&'static str]| proptest::option::of(subsequence(all, 0..=all.len()));
    let all = proptest::option::weighted(0.2, any::<bool>());
    (all, some_of(&CIDRS), some_of(&NAMESPACES), some_of(&APPS), subsequence(vec![80, 443], 0..=2))
        .prop_map(|(all, cidrs, namespaces, apps, ports)| Asked { all, cidrs, namespaces, apps, ports })
}

impl Asked {
    fn arguments(&self, side: &str) -> Value {
        let selectors =
            self.apps.as_ref().map(|apps| apps.iter().map(|app| json!({ "app": app })).collect::<Vec<_>>());
        without_nulls(json!({
            format!("{side}All"): self.all,
            format!("{side}Cidrs"): self.cidrs,
            format!("{side}Namespaces"): self.namespaces,
            format!("{side}Selectors"): selectors,
            "toPorts": self.ports.iter().map(|port| json!({ "port": port })).collect::<Vec<_>>(),
        }))
    }

    fn has_peer_field(&self) -> bool {
        self.all.is_some() || self.cidrs.is_some() || self.namespaces.is_some() || self.apps.is_some()
    }

    fn is_blank(&self) -> bool {
        !self.has_peer_field() && self.ports.is_empty()
    }

    fn allows(&self, client: Client, port: u16) -> bool {
        let (namespaces, apps) =
            (self.namespaces.clone().unwrap_or_default(), self.apps.clone().unwrap_or_default());
        let is_selected = matches!(client, Client::Pod { namespace, app } if match (&namespaces[..], &apps[..]) {
            ([], _) => namespace == "own" && apps.contains(&app),
            (_, []) => namespaces.contains(&namespace),
            _ => namespaces.contains(&namespace) && apps.contains(&app),
        });
        let is_peer =
            self.all == Some(true) || is_selected || self.cidrs.iter().flatten().any(|it| within(it, client));
        !self.is_blank()
            && (is_peer || !self.has_peer_field())
            && (self.ports.is_empty() || self.ports.contains(&port))
    }
}

fn native_allows(spec: &Value, direction: &str, side: &str, client: Client, port: u16) -> bool {
    let is_peer = |peer: &Value| match (peer["ipBlock"]["cidr"].as_str(), client) {
        (Some(cidr), _) => within(cidr, client),
        (None, Client::Address(_)) => false,
        (None, Client::Pod { namespace, app }) => {
            peer["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"].as_str().unwrap_or("own")
                == namespace
                && peer["podSelector"]["matchLabels"]["app"].as_str().is_none_or(|wanted| wanted == app)
        }
    };
    let is_isolated =
        items(&spec["policyTypes"]).iter().any(|it| it.as_str().unwrap().eq_ignore_ascii_case(direction));
    !is_isolated
        || items(&spec[direction]).iter().any(|rule| {
            let (peers, ports) = (items(&rule[side]), items(&rule["ports"]));
            (peers.is_empty() || peers.iter().any(is_peer))
                && (ports.is_empty() || ports.iter().any(|it| it["port"] == port))
        })
}

fn cilium_allows(spec: &Value, direction: &str, side: &str, client: Client, port: u16) -> bool {
    let is_selected = |selector: &Value| {
        let namespaces = selector["matchExpressions"][0].get("values").cloned().unwrap_or(json!(["own"]));
        matches!(client, Client::Pod { namespace, app } if items(&namespaces).contains(&json!(namespace))
            && selector["matchLabels"]["k8s:app"].as_str().is_none_or(|wanted| wanted == app))
    };
    let rules = items(&spec[direction]);
    rules.is_empty()
        || rules.iter().any(|rule| {
            let peers = |kind: &str| items(&rule[format!("{side}{kind}")]);
            let ports = items(&rule["toPorts"][0]["ports"]);
            let is_peer = peers("Entities").contains(&json!("all"))
                || peers("CIDR").iter().any(|cidr| within(cidr.as_str().unwrap(), client))
                || peers("Endpoints").iter().any(is_selected)
                || rule.as_object().unwrap().keys().eq(["toPorts"]);
            is_peer
                && (ports.is_empty() || ports.iter().any(|it| it["port"].as_str() == Some(&port.to_string())))
        })
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn a_manifest_allows_exactly_what_was_asked(rules in proptest::collection::vec(asked(), 0..3), is_egress: bool) {
        let (direction, side) = if is_egress { ("egress", "to") } else { ("ingress", "from") };
        let args = json!({ format!("{direction}Rules"): rules.iter().map(|rule| rule.arguments(side)).collect::<Vec<_>>() });
        let spec = |backend| {
            policy_spec(from_value(json!({ "backend": backend, "args": args })).unwrap()).unwrap().spec
        };
        let (native, cilium) = (spec("native"), spec("cilium"));
        for (client, port) in clients().flat_map(|client| [22, 80, 443].map(|port| (client, port))) {
            let wanted = rules.iter().all(Asked::is_blank) || rules.iter().any(|rule| rule.allows(client, port));
            prop_assert_eq!(native_allows(&native, direction, side, client, port), wanted, "{:?} {}", client, native);
            prop_assert_eq!(cilium_allows(&cilium, direction, side, client, port), wanted, "{:?} {}", client, cilium);
        }
    }
}
