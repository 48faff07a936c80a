//! The nodes, and the policies with their selectors resolved to sets of nodes.
//!
//! Workloads come first, in the order of their ids, so that a namespace is a range. Then come the pieces of
//! the address space as sources, and last as destinations.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::addresses::{Pieces, Span};
use super::input::{Direction, Inventory, Key, PodSet, PolicyPeer, PolicyRule};
use super::labels::{LabelIndex, Labels};
use super::ports::{self, NamedPort, Protocol};
use super::ranges::Ranges;
use crate::{ErrorCode, Result};

/// The most pairs of a policy and a workload that it selects, and the most ranges in all rules' sets.
pub const MAX_WORK: usize = 20_000_000;
const NAME_LABEL: &str = "kubernetes.io/metadata.name";
const DNS_LABEL: (&str, &str) = ("k8s-app", "kube-dns");
const DNS_NAMESPACE: &str = "kube-system";

/// A workload, or a range of addresses outside the cluster.
#[derive(Debug, Serialize)]
pub struct Peer {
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

pub struct Node {
    pub peer: u32,
    pub ports: Vec<NamedPort>,
    /// The policies that isolate it, in each direction.
    pub policies: [Vec<u32>; 2],
}

pub struct Policy {
    /// `namespace/name`.
    pub name: String,
    pub selected: Ranges,
    pub rules: [Vec<Rule>; 2],
}

pub struct Rule {
    /// The nodes of each of its peers as written.
    pub entries: Vec<Ranges>,
    /// All of those, or everyone.
    pub peers: Ranges,
    /// Whether it asks more of a namespace than its name.
    pub reads_namespace_labels: bool,
    ports: Ranges,
    port_names: Vec<(String, Protocol)>,
}

impl Rule {
    /// Its ports, unless they depend on the destination.
    pub fn fixed_ports(&self) -> Option<&Ranges> {
        self.port_names.is_empty().then_some(&self.ports)
    }

    /// Its ports on a connection to `destination`.
    pub fn ports_at<'a>(&'a self, destination: &'a Node) -> impl Iterator<Item = Range<u32>> + 'a {
        let named = self.port_names.iter().filter_map(|(name, protocol)| {
            destination.ports.iter().find(|port| port.name == *name && port.protocol == *protocol)
        });
        self.ports.ranges().chain(named.map(NamedPort::span))
    }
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
    /// The pods of cluster DNS. If the manifests have none, a stand-in with their usual label and ports.
    pub dns: Ranges,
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
        let policies = Resolver::new(&inventory, &pieces, &peers, &pods).policies()?;

        peers.extend(external_peers(&pieces, workloads.end));
        peers.sort_by(|a, b| a.id.cmp(&b.id));
        let mut ports = pods.into_iter().map(|pods| pods.ports);
        let count = first_piece(&pieces, workloads.end, Direction::Egress) as usize
            + pieces.of(Direction::Egress).len();
        let node =
            |_| Node { peer: 0, ports: ports.next().unwrap_or_default(), policies: Default::default() };
        let mut nodes: Vec<_> = (0..count).map(node).collect();
        for (peer, number) in peers.iter().zip(0..) {
            peer.nodes.iter().cloned().flatten().for_each(|node| nodes[node as usize].peer = number);
        }
        for ((policy, given), number) in policies.iter().zip(inventory.policies.values()).zip(0..) {
            for side in (0..2).filter(|side| given.rules[*side].is_some()) {
                policy.selected.members().for_each(|node| nodes[node as usize].policies[side].push(number));
            }
        }
        Ok(Self { inventory, pieces, peers, nodes, workloads, policies, dns, names: OnceLock::new() })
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
    let port = |(name, protocol): (&str, _)| NamedPort { name: name.to_owned(), protocol, number: 53 };
    let ports = [("dns", Protocol::UDP), ("dns-tcp", Protocol::TCP)].map(port).into();
    (
        Peer::workload(key, false),
        vec![PodSet { labels: [(DNS_LABEL.0.to_owned(), DNS_LABEL.1.to_owned())].into(), ports }],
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

fn first_piece(pieces: &Pieces, workload_count: u32, direction: Direction) -> u32 {
    workload_count
        + if direction == Direction::Egress { pieces.of(Direction::Ingress).len() as u32 } else { 0 }
}

fn piece_nodes(pieces: &Pieces, workload_count: u32, direction: Direction, span: Span) -> Range<u32> {
    let (first, found) =
        (first_piece(pieces, workload_count, direction), pieces.overlapping(direction, span));
    first + found.start..first + found.end
}

fn everyone(pieces: &Pieces, workload_count: u32, direction: Direction) -> Ranges {
    let first = first_piece(pieces, workload_count, direction);
    Ranges::from_iter([0..workload_count, first..first + pieces.of(direction).len() as u32])
}

/// Turns selectors and blocks into sets of nodes.
struct Resolver<'a> {
    inventory: &'a Inventory,
    pieces: &'a Pieces,
    pods: &'a [PodSet],
    /// Each namespace that has a workload, with its labels and its nodes, in the order of the nodes.
    namespaces: Vec<(&'a str, Labels, Range<u32>)>,
}

impl<'a> Resolver<'a> {
    fn new(inventory: &'a Inventory, pieces: &'a Pieces, peers: &'a [Peer], pods: &'a [PodSet]) -> Self {
        let namespaces = peers.chunk_by(|a, b| a.namespace == b.namespace).map(|group| {
            let name = group[0].namespace.as_deref().unwrap_or_default();
            let mut labels = inventory.namespaces.get(name).cloned().unwrap_or_default();
            labels.insert(NAME_LABEL.to_owned(), name.to_owned());
            (name, labels, group[0].nodes[0].start..group[group.len() - 1].nodes[0].end)
        });
        Self { inventory, pieces, pods, namespaces: namespaces.collect() }
    }

    fn policies(&self) -> Result<Vec<Policy>> {
        let Self { inventory, pieces, pods, namespaces } = self;
        let count = pods.len() as u32;
        let pod_index = LabelIndex::new(pods.iter().map(|pods| &pods.labels));
        let namespace_index = LabelIndex::new(namespaces.iter().map(|it| &it.1));
        let mut homes = HashMap::<_, Ranges>::new();
        namespaces.iter().for_each(|(name, _, nodes)| homes.entry(*name).or_default().push(nodes.clone()));
        let nodes_in =
            |run: Range<u32>| namespaces[run.start as usize].2.start..namespaces[run.end as usize - 1].2.end;

        let mut work = 0;
        let mut spend = |amount: usize| {
            work += amount;
            if work > MAX_WORK { Err(too_intricate()) } else { Ok(()) }
        };
        let mut policies = Vec::new();
        for (name, given) in &inventory.policies {
            let home = homes.get(given.namespace.as_str()).unwrap_or(Ranges::EMPTY);
            let selected = pod_index.select(&given.selector, home.clone());
            spend(selected.count())?;
            let mut rules: [Vec<Rule>; 2] = Default::default();
            for direction in Direction::BOTH {
                let block = |net: &ipnet::IpNet| piece_nodes(pieces, count, direction, Span::of(*net));
                for PolicyRule { peers, ports, port_names } in
                    given.rules[direction as usize].iter().flatten()
                {
                    let entries = peers.iter().map(|peer| {
                        let nodes = match peer {
                            PolicyPeer::Block { cidr, except } => {
                                Ranges::from(block(cidr)).without(&except.iter().map(block).collect())
                            }
                            PolicyPeer::Pods { namespaces: None, pods } => {
                                pod_index.select(pods, home.clone())
                            }
                            PolicyPeer::Pods { namespaces: Some(selector), pods } => {
                                let chosen =
                                    namespace_index.select(selector, (0..namespaces.len() as u32).into());
                                pod_index.select(pods, chosen.ranges().map(nodes_in).collect())
                            }
                        };
                        spend(nodes.ranges().len())?;
                        Ok(nodes)
                    });
                    let reads_namespace_labels = peers.iter().any(|peer| matches!(peer, PolicyPeer::Pods { namespaces: Some(it), .. } if it.keys().any(|key| key != NAME_LABEL)));
                    let entries = entries.collect::<Result<Vec<_>>>()?;
                    let peers = if entries.is_empty() {
                        everyone(pieces, count, direction)
                    } else {
                        Ranges::union(&entries)
                    };
                    rules[direction as usize].push(Rule {
                        entries,
                        peers,
                        reads_namespace_labels,
                        ports: ports.clone(),
                        port_names: port_names.clone(),
                    });
                }
            }
            policies.push(Policy { name: name.clone(), selected, rules });
        }
        Ok(policies)
    }
}

pub fn too_intricate() -> crate::Error {
    ErrorCode::LimitExceeded.error(format!(
        "the policies' selectors match more than {MAX_WORK} times in all; analyse fewer namespaces at once"
    ))
}
