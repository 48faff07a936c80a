//! The nodes, and what the policies allow between two of them.
//!
//! Workloads come first, in the order of their ids, so that a namespace is a range. Then come the pieces of
//! the address space as sources, and last as destinations.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use ts_rs::TS;

use super::addresses::{Pieces, Span};
use super::enforcers::pod_spans;
use super::input::{Direction, Inventory, Key, PodSet};
use super::ports::{self, NamedPort, Protocol};
use super::ranges::Ranges;
use super::resolver::{Node, Policy, Resolver, Rule, everyone, first_piece, piece_nodes};
use super::rule_index::RuleIndex;
use crate::Result;

const DNS_LABEL: (&str, &str) = ("k8s-app", "kube-dns");
const DNS_NAMESPACE: &str = "kube-system";

/// A workload, or a range of addresses outside the cluster.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "ConnectivityPeer", optional_fields)]
pub struct Peer {
    /// `namespace/name[Kind]`, or `first-last[External]`.
    pub(super) id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) namespace: Option<String>,
    pub(super) name: String,
    pub(super) kind: String,
    #[serde(skip)]
    pub(super) span: Option<Span>,
    /// Its nodes as a source, and as a destination.
    #[serde(skip)]
    pub(super) nodes: [Range<u32>; 2],
    /// Not the stand-in for cluster DNS, nor IPv6 where no policy mentions it.
    #[serde(skip)]
    pub(super) is_listed: bool,
}

pub struct Model {
    pub inventory: Arc<Inventory>,
    pub pieces: Pieces,
    /// In the order of their ids.
    pub peers: Vec<Peer>,
    pub nodes: Vec<Node>,
    pub workloads: Range<u32>,
    /// In the order of the inventory's.
    pub policies: Vec<Policy>,
    rule_indexes: [RuleIndex; 2],
    /// The pods of cluster DNS. If the manifests have none, a stand-in with their usual label and ports.
    pub dns: Ranges,
    /// For each direction, the pieces that may hold the address of a pod.
    pub pod_pieces: [Ranges; 2],
    /// The peers that each way of writing a workload's name may mean.
    pub names: OnceLock<HashMap<String, Vec<u32>>>,
}

impl Model {
    pub fn new(inventory: Arc<Inventory>, pieces: Pieces) -> Result<Self> {
        let mut workloads: Vec<_> = (inventory.workloads().into_iter())
            .map(|(key, sets)| (Peer::workload(key, true), Vec::from_iter(sets)))
            .collect();
        let is_dns = |peer: &Peer, pods: &PodSet| {
            peer.namespace.as_deref() == Some(DNS_NAMESPACE)
                && pods.labels.get(DNS_LABEL.0).is_some_and(|it| it == DNS_LABEL.1)
        };
        if !workloads.iter().any(|(peer, sets)| sets.iter().any(|pods| is_dns(peer, pods))) {
            workloads.push(dns_stand_in());
        }
        workloads.sort_by(|a, b| a.0.id.cmp(&b.0.id));

        let (mut peers, mut pods, mut dns) = (Vec::new(), Vec::new(), Ranges::default());
        for (mut peer, sets) in workloads {
            let own = pods.len() as u32..(pods.len() + sets.len()) as u32;
            if sets.iter().any(|pods| is_dns(&peer, pods)) {
                dns.push(own.clone());
            }
            peer.nodes = [own.clone(), own];
            peers.push(peer);
            pods.extend(sets);
        }
        let workloads = 0..pods.len() as u32;
        let homes: Vec<_> =
            peers.iter().map(|it| (it.namespace.clone().unwrap_or_default(), it.nodes[0].clone())).collect();
        let policies = Resolver::new(&inventory, &pieces, &homes, &pods).policies()?;

        peers.extend(external_peers(&pieces, workloads.end));
        peers.sort_by(|a, b| a.id.cmp(&b.id));
        let mut pods = pods.into_iter();
        let count = first_piece(&pieces, workloads.end, Direction::Egress) as usize
            + pieces.of(Direction::Egress).len();
        let node = |_| {
            let PodSet { ports, is_on_host, .. } = pods.next().unwrap_or_default();
            Node { peer: 0, ports, is_on_host, policies: Default::default() }
        };
        let mut nodes: Vec<_> = (0..count).map(node).collect();
        for (peer, number) in peers.iter().zip(0..) {
            peer.nodes.iter().cloned().flatten().for_each(|node| nodes[node as usize].peer = number);
        }
        for ((policy, given), number) in policies.iter().zip(inventory.policies.values()).zip(0..) {
            for side in (0..2).filter(|side| given.rules[*side].is_some()) {
                policy.selected.members().for_each(|node| nodes[node as usize].policies[side].push(number));
            }
        }
        let rule_indexes = Direction::BOTH.map(|direction| RuleIndex::new(direction, &policies, count));
        let pod_pieces = Direction::BOTH.map(|direction| {
            let spans = pod_spans(&inventory.pod_addresses);
            spans.map(|span| piece_nodes(&pieces, workloads.end, direction, span)).collect()
        });
        Ok(Self {
            inventory,
            pieces,
            peers,
            nodes,
            workloads,
            policies,
            rule_indexes,
            dns,
            pod_pieces,
            names: OnceLock::new(),
        })
    }

    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    pub fn peer_of(&self, node: u32) -> &Peer {
        &self.peers[self.node(node).peer as usize]
    }

    /// The nodes of the pieces that overlap `span`, as a rule of that direction sees them.
    pub fn pieces_in(&self, direction: Direction, span: Span) -> Range<u32> {
        piece_nodes(&self.pieces, self.workloads.end, direction, span)
    }

    /// The policies that isolate `node`.
    pub fn isolating(&self, direction: Direction, node: u32) -> impl Iterator<Item = &Policy> {
        self.node(node).policies[direction as usize].iter().map(|policy| &self.policies[*policy as usize])
    }

    pub fn is_isolated(&self, direction: Direction, node: u32) -> bool {
        !self.node(node).policies[direction as usize].is_empty()
    }

    pub fn rules_of(&self, direction: Direction, node: u32) -> impl Iterator<Item = &Rule> {
        self.isolating(direction, node).flat_map(move |policy| &policy.rules[direction as usize])
    }

    /// Whether it allows an address. Those come last among the nodes.
    pub fn names_addresses(&self, rule: &Rule) -> bool {
        rule.peers.members().next_back().is_some_and(|node| !self.workloads.contains(&node))
    }

    /// The nodes that `node` allows in that direction, on whatever port.
    pub fn allowed_by(&self, direction: Direction, node: u32) -> Ranges {
        if !self.workloads.contains(&node) {
            self.workloads.clone().into()
        } else if self.is_isolated(direction, node) {
            Ranges::union(self.rules_of(direction, node).map(|rule| &rule.peers))
        } else {
            everyone(&self.pieces, self.workloads.end, direction)
        }
    }

    /// The ports that one end of a connection allows: the source's egress, or the destination's ingress.
    pub fn end_ports(&self, direction: Direction, from: u32, to: u32) -> Ranges {
        let (own, other) = if direction == Direction::Egress { (from, to) } else { (to, from) };
        if !self.is_isolated(direction, own) {
            return ports::all();
        }
        if let Some(matching) = self.rule_indexes[direction as usize].find(&self.policies, own, other) {
            return matching.flat_map(|rule| rule.ports_at(self.node(to))).collect();
        }
        let matching = self.rules_of(direction, own).filter(|rule| rule.peers.contains(other));
        matching.flat_map(|rule| rule.ports_at(self.node(to))).collect()
    }

    /// The ports that both ends allow.
    pub fn open_ports(&self, from: u32, to: u32) -> Ranges {
        self.end_ports(Direction::Egress, from, to).intersection(&self.end_ports(
            Direction::Ingress,
            from,
            to,
        ))
    }
}

impl Peer {
    fn workload(key: Key, is_listed: bool) -> Self {
        let id = key.to_string();
        let Key { namespace, name, kind } = key;
        Self { id, namespace: Some(namespace), name, kind, span: None, nodes: [0..0, 0..0], is_listed }
    }

    pub(super) fn external_id(span: Span) -> String {
        format!("{span}[External]")
    }
}

fn dns_stand_in() -> (Peer, Vec<PodSet>) {
    let key =
        Key { namespace: DNS_NAMESPACE.to_owned(), name: DNS_LABEL.1.to_owned(), kind: "Assumed".to_owned() };
    let port = |(name, protocol): (&str, _)| NamedPort {
        name: name.to_owned(),
        protocol,
        number: 53,
        is_ambiguous: false,
    };
    let ports = [("dns", Protocol::UDP), ("dns-tcp", Protocol::TCP)].map(port).into();
    (
        Peer::workload(key, false),
        vec![PodSet {
            labels: [(DNS_LABEL.0.to_owned(), DNS_LABEL.1.to_owned())].into(),
            ports,
            is_on_host: false,
        }],
    )
}

/// A range that is both a source and a destination is one peer.
fn external_peers(pieces: &Pieces, workload_count: u32) -> impl Iterator<Item = Peer> {
    let mut nodes = BTreeMap::<Span, [Range<u32>; 2]>::new();
    for direction in Direction::BOTH {
        for (span, node) in pieces.of(direction).iter().zip(first_piece(pieces, workload_count, direction)..)
        {
            nodes.entry(*span).or_default()[direction as usize] = node..node + 1;
        }
    }
    let mentions_ipv6 = pieces.mentions_ipv6;
    nodes.into_iter().map(move |(span, nodes)| Peer {
        id: Peer::external_id(span),
        namespace: None,
        name: span.short_name(),
        kind: "External".to_owned(),
        span: Some(span),
        nodes,
        is_listed: span.first.is_ipv4() || mentions_ipv6,
    })
}
