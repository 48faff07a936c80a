//! Random arguments, and what the manual says that they allow.

use std::fmt::Debug;

use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use super::world::{API_SERVER, CLUSTER, Flow, HOST, Label, OWN, PODS, Peer};
use crate::json::without_nulls;

const LOCAL_NAME: &str = "db.a.svc.cluster.local";

#[derive(Clone, Copy, Debug)]
enum Port {
    One(u16, Option<&'static str>),
    /// The same as a number, or as text.
    Short(u16, Option<&'static str>),
    Http,
    Range,
}

impl Port {
    fn argument(self) -> Value {
        match self {
            Self::One(port, protocol) => json!({ "port": port, "protocol": protocol }),
            Self::Short(port, None) => json!(port),
            Self::Short(port, Some(protocol)) => json!(format!("{port}/{protocol}")),
            Self::Http => json!({ "port": "http" }),
            Self::Range => json!({ "range": [8000, 8010], "protocol": "SCTP" }),
        }
    }

    fn admits(self, flow: Flow) -> bool {
        match self {
            Self::One(port, protocol) | Self::Short(port, protocol) => {
                flow.port == port && flow.protocol.eq_ignore_ascii_case(protocol.unwrap_or("TCP"))
            }
            Self::Http => flow.is_to_port_named_http() && flow.protocol == "TCP",
            Self::Range => (8000..=8010).contains(&flow.port) && flow.protocol == "SCTP",
        }
    }
}

/// The pods with a label in a namespace.
type Pods = (&'static str, Label);
/// A host, and perhaps a port with its protocol.
type Endpoint = (&'static str, Option<(u16, &'static str)>);

/// A range, and what is left out of it.
type Range = (&'static str, &'static [&'static str]);

const RANGES: [Range; 4] = [
    ("10.0.0.0/8", &["10.2.0.0/29"]),
    ("0.0.0.0/0", &["169.254.0.0/16", "10.1.0.1", HOST.1]),
    ("::/0", &["fd00::/8"]),
    ("172.16.0.0/12", &[]),
];
/// A node-local cache, beside DNS pods that are unusual in every way.
const CACHE: &str = "169.254.0.1";

/// A rule in which every field may be absent, or given and empty.
#[derive(Clone, Debug)]
struct Rule {
    all: Option<bool>,
    cluster_pods: Option<bool>,
    cidrs: Option<Vec<&'static str>>,
    range: Option<Range>,
    fqdns: Option<Vec<&'static str>>,
    endpoints: Option<Vec<Endpoint>>,
    services: Option<Vec<Pods>>,
    workloads: Option<Vec<Pods>>,
    namespaces: Option<Vec<&'static str>>,
    teams: Option<Vec<&'static str>>,
    selectors: Option<Vec<Label>>,
    ports: Vec<Port>,
}

fn some_of<T: Clone + Debug + 'static>(all: &[T]) -> impl Strategy<Value = Option<Vec<T>>> + use<T> {
    weighted(0.25, subsequence(all.to_vec(), 0..=2))
}

fn rule(is_egress: bool) -> impl Strategy<Value = Rule> {
    let pods = [(OWN, PODS[0]), ("a", PODS[1]), ("b", PODS[0])];
    let endpoints = [
        ("10.2.0.8", None),
        ("10.2.0.7", Some((53, "udp"))),
        ("10.1.0.1", Some((53, "tcp"))),
        (HOST.0, Some((443, "tcp"))),
    ];
    let ports = vec![
        Port::One(80, None),
        Port::One(443, Some("TCP")),
        Port::One(53, Some("udp")),
        Port::Short(6443, None),
        Port::Short(80, Some("udp")),
        Port::Http,
        Port::Range,
    ];
    let flag = || weighted(0.12, any::<bool>());
    let hosts = (
        some_of(&["10.1.0.0/16", "10.2.0.7", "fd00::/8"]),
        weighted(0.25, select(RANGES.to_vec())),
        some_of(&[HOST.0, LOCAL_NAME]),
        some_of(&endpoints),
    );
    let selected = (some_of(&[OWN, "a", "b"]), some_of(&["red", "blue"]), some_of(&PODS));
    (flag(), flag(), hosts, some_of(&pods), some_of(&pods), selected, subsequence(ports, 0..=2)).prop_map(
        move |(all, cluster_pods, (cidrs, range, fqdns, endpoints), services, workloads, selected, ports)| {
            let (namespaces, teams, selectors) = selected;
            let fqdns = fqdns.filter(|_| is_egress);
            Rule {
                all,
                cluster_pods,
                cidrs,
                range,
                fqdns,
                endpoints,
                services,
                workloads,
                namespaces,
                teams,
                selectors,
                ports,
            }
        },
    )
}

fn listed<T>(field: &Option<Vec<T>>) -> &[T] {
    field.as_deref().unwrap_or_default()
}

fn written<T: Copy>(field: &Option<Vec<T>>, write: impl Fn(T) -> Value) -> Value {
    field.as_ref().map_or(Value::Null, |list| list.iter().copied().map(write).collect())
}

impl Rule {
    fn peer_fields(&self, side: &str) -> Value {
        without_nulls(json!({
            format!("{side}All"): self.all,
            format!("{side}ClusterPods"): self.cluster_pods,
            format!("{side}Cidrs"): self.cidrs,
            format!("{side}Cidr"): self.range.map(|(cidr, except)| json!({ "cidr": cidr, "except": except })),
            format!("{side}Fqdns"): self.fqdns,
            format!("{side}Endpoints"): written(&self.endpoints, |(host, port)| {
                port.map_or(json!(host), |(port, protocol)| json!(format!("{protocol}://{host}:{port}")))
            }),
            format!("{side}Services"): written(&self.services, |(namespace, (key, value))| {
                json!({ "$ref": "Service", "name": value, "namespace": namespace, "selector": { key: value } })
            }),
            format!("{side}Workloads"): written(&self.workloads, |(namespace, (key, value))| json!({
                "$ref": "Deployment", "name": value, "namespace": namespace, "clusterId": CLUSTER,
                "podSelector": { "matchLabels": { key: value } },
            })),
            format!("{side}Namespaces"): self.namespaces,
            format!("{side}NamespaceSelectors"): written(&self.teams, |team| json!({ "team": team })),
            format!("{side}Selectors"): written(&self.selectors, |(key, value)| match value {
                "db" => json!({ "matchExpressions": [{ "key": key, "operator": "In", "values": [value] }] }),
                _ => json!({ key: value }),
            }),
        }))
    }

    fn argument(&self, side: &str) -> Value {
        let mut rule = self.peer_fields(side);
        rule["toPorts"] = self.ports.iter().map(|port| port.argument()).collect();
        rule
    }

    fn selects(&self, peer: Peer) -> bool {
        let Peer::Pod { namespace, team, label } = peer else { return false };
        let (namespaces, teams, selectors) =
            (listed(&self.namespaces), listed(&self.teams), listed(&self.selectors));
        if namespaces.is_empty() && teams.is_empty() {
            return namespace == OWN && selectors.contains(&label);
        }
        (namespaces.contains(&namespace) || teams.contains(&team))
            && (selectors.is_empty() || selectors.contains(&label))
    }
}

/// What one policy's rules for one direction say, worked out once for all flows.
#[derive(Clone, Debug)]
struct Side {
    /// Each rule, and whether it has a peer field.
    rules: Vec<(Rule, bool)>,
    isolate: bool,
}

fn side(is_egress: bool) -> impl Strategy<Value = Side> {
    let rule = rule(is_egress).prop_map(|rule| (rule.clone(), rule.peer_fields("") != json!({})));
    (proptest::collection::vec(rule, 0..3), prop::bool::weighted(0.2))
        .prop_map(|(rules, isolate)| Side { rules, isolate })
}

#[derive(Clone, Debug)]
pub struct Policy {
    selector: Option<Label>,
    ingress: Side,
    egress: Side,
    dns: bool,
    api_server: bool,
    inherited: Option<bool>,
    narrow: Option<bool>,
    dns_over_tcp: Option<bool>,
    has_own_dns: bool,
}

pub fn policy() -> impl Strategy<Value = Policy> {
    let (flag, switch) = (|| prop::bool::weighted(0.2), any::<Option<bool>>);
    let selector = select(vec![None, None, Some(PODS[0]), Some(PODS[0]), Some(PODS[1])]);
    (selector, side(false), side(true), flag(), flag(), switch(), switch(), switch(), any::<bool>()).prop_map(
        |(selector, ingress, egress, dns, api_server, inherited, narrow, dns_over_tcp, has_own_dns)| Policy {
            selector,
            ingress,
            egress,
            dns,
            api_server,
            inherited,
            narrow,
            dns_over_tcp,
            has_own_dns,
        },
    )
}

impl Policy {
    pub fn arguments(&self) -> Value {
        let rules =
            |side: &Side, prefix| side.rules.iter().map(|(rule, _)| rule.argument(prefix)).collect::<Value>();
        json!({
            "selector": self.selector.map(|(key, value)| json!({ key: value })),
            "ingressRules": rules(&self.ingress, "from"),
            "egressRules": rules(&self.egress, "to"),
            "isolateIngress": self.ingress.isolate,
            "isolateEgress": self.egress.isolate,
            "allowKubeDns": self.dns,
            "allowKubeApiServer": self.api_server,
            "hardening": { "narrowFqdnFallback": self.narrow, "dnsOverTcp": self.dns_over_tcp },
        })
    }

    /// A request to `backend` for `args`, in its cluster and its namespace.
    pub fn request(&self, backend: &str, args: &Value) -> Value {
        let dns = json!({ "namespace": "a", "selector": { "app": "db" }, "port": 80, "addresses": [CACHE] });
        let cluster = json!({
            "id": CLUSTER, "apiEndpoints": [format!("{API_SERVER}:6443")], "dns": self.has_own_dns.then_some(dns),
        });
        json!({ "backend": backend, "args": args, "hardening": self.inherited, "cluster": cluster })
    }

    pub fn allows(&self, flow: Flow, is_native: bool) -> bool {
        let restricts = |side: &Side| {
            side.isolate || side.rules.iter().any(|(rule, has_peers)| *has_peers || !rule.ports.is_empty())
        };
        let restricts_egress = restricts(&self.egress) || self.dns || self.api_server;
        // Natively, a policy that says nothing denies all ingress.
        let restricts_ingress = restricts(&self.ingress) || (is_native && !restricts_egress);
        let (side, is_restricted) = if flow.is_egress {
            (&self.egress, restricts_egress)
        } else {
            (&self.ingress, restricts_ingress)
        };
        if !is_restricted || self.selector.is_some_and(|label| label != flow.subject) {
            return true;
        }
        let is_api_call =
            flow.peer.is_within(API_SERVER) && (!is_native || Port::One(6443, None).admits(flow));
        (flow.is_egress && ((self.dns && self.is_lookup(flow)) || (self.api_server && is_api_call)))
            || side.rules.iter().any(|(rule, has_peers)| self.rule_allows(rule, *has_peers, flow, is_native))
    }

    fn is_lookup(&self, flow: Flow) -> bool {
        let over_tcp = self.dns_over_tcp.or(self.inherited) == Some(true);
        let is_resolver = if self.has_own_dns {
            (flow.peer.is_pod("a", PODS[1]) && flow.port == 80)
                || (flow.peer.is_within(CACHE) && flow.port == 53)
        } else {
            flow.peer.is_pod("kube-system", PODS[2]) && flow.port == 53
        };
        is_resolver && (flow.protocol == "UDP" || over_tcp)
    }

    fn rule_allows(&self, rule: &Rule, has_peers: bool, flow: Flow, is_native: bool) -> bool {
        let on_port = rule.ports.is_empty() || rule.ports.iter().any(|port| port.admits(flow));
        if !has_peers {
            return on_port && !rule.ports.is_empty();
        }
        let peer = flow.peer;
        let is_peer = rule.all == Some(true)
            || (rule.cluster_pods == Some(true) && matches!(peer, Peer::Pod { .. }))
            || listed(&rule.cidrs).iter().any(|cidr| peer.is_within(cidr))
            || rule.range.is_some_and(|(cidr, except)| {
                peer.is_within(cidr) && !except.iter().any(|it| peer.is_within(it))
            })
            || listed(&rule.services).iter().chain(listed(&rule.workloads)).any(|it| peer.is_pod(it.0, it.1))
            || rule.selects(peer);
        let by_endpoint = |&(host, own): &Endpoint| {
            let own = own.filter(|_| flow.is_egress);
            let on_port =
                own.map_or(on_port, |(port, protocol)| Port::One(port, Some(protocol)).admits(flow));
            if host == HOST.0 {
                self.name_allows(host, on_port, flow, is_native)
            } else {
                on_port && peer.is_within(host)
            }
        };
        (is_peer && on_port)
            || listed(&rule.endpoints).iter().any(by_endpoint)
            || listed(&rule.fqdns).iter().any(|name| self.name_allows(name, on_port, flow, is_native))
    }

    fn name_allows(&self, name: &str, on_port: bool, flow: Flow, is_native: bool) -> bool {
        let reaches = match flow.peer {
            _ if name == LOCAL_NAME => false,
            _ if !is_native => on_port && flow.peer.is_within(HOST.1),
            Peer::Address(std::net::IpAddr::V4(ip)) if self.narrow.or(self.inherited) == Some(true) => {
                on_port
                    && !ip.is_private()
                    && !ip.is_link_local()
                    && !matches!(ip.octets(), [100, 64..128, ..])
            }
            Peer::Address(std::net::IpAddr::V4(ip)) => !ip.is_private(),
            _ => false,
        };
        flow.is_egress && (reaches || self.is_lookup(flow))
    }
}
