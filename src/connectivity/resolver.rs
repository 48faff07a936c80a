//! Policies, with their selectors and blocks resolved to sets of nodes.

use std::collections::HashMap;
use std::ops::Range;

use super::addresses::{Pieces, Span};
use super::input::{Direction, Inventory, PodSet, PolicyPeer, PolicyRule};
use super::labels::{LabelIndex, Labels};
use super::ports::{NamedPort, Protocol};
use super::ranges::Ranges;
use crate::{ErrorCode, Result};

/// The most pairs of a policy and a workload that it selects, and the most ranges in all rules' sets.
pub const MAX_WORK: usize = 20_000_000;
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub struct Node {
    pub peer: u32,
    pub ports: Vec<NamedPort>,
    pub is_on_host: bool,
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

    /// The ports that it gives by number.
    pub fn numbered_ports(&self) -> impl Iterator<Item = Range<u32>> + '_ {
        self.ports.ranges()
    }

    /// Every port of `destination` that has one of its names.
    pub fn named_ports<'a>(&'a self, destination: &'a Node) -> impl Iterator<Item = &'a NamedPort> {
        self.port_names.iter().flat_map(|(name, protocol)| {
            destination.ports.iter().filter(move |port| port.name == *name && port.protocol == *protocol)
        })
    }

    /// Its ports on a connection to `destination`. Of two ports with one name, the first counts.
    pub fn ports_at<'a>(&'a self, destination: &'a Node) -> impl Iterator<Item = Range<u32>> + 'a {
        let named = self.port_names.iter().filter_map(|(name, protocol)| {
            destination.ports.iter().find(|port| port.name == *name && port.protocol == *protocol)
        });
        self.ports.ranges().chain(named.map(NamedPort::span))
    }
}

pub fn first_piece(pieces: &Pieces, workload_count: u32, direction: Direction) -> u32 {
    workload_count
        + if direction == Direction::Egress { pieces.of(Direction::Ingress).len() as u32 } else { 0 }
}

pub fn piece_nodes(pieces: &Pieces, workload_count: u32, direction: Direction, span: Span) -> Range<u32> {
    let (first, found) =
        (first_piece(pieces, workload_count, direction), pieces.overlapping(direction, span));
    first + found.start..first + found.end
}

pub fn everyone(pieces: &Pieces, workload_count: u32, direction: Direction) -> Ranges {
    let first = first_piece(pieces, workload_count, direction);
    Ranges::from_iter([0..workload_count, first..first + pieces.of(direction).len() as u32])
}

/// Turns selectors and blocks into sets of nodes.
pub struct Resolver<'a> {
    inventory: &'a Inventory,
    pieces: &'a Pieces,
    pods: &'a [PodSet],
    /// Each namespace that has a workload, with its labels and its nodes, in the order of the nodes.
    namespaces: Vec<(&'a str, Labels, Range<u32>)>,
}

impl<'a> Resolver<'a> {
    /// `homes` are the namespace and the nodes of each workload.
    pub fn new(
        inventory: &'a Inventory,
        pieces: &'a Pieces,
        homes: &'a [(String, Range<u32>)],
        pods: &'a [PodSet],
    ) -> Self {
        let namespaces = homes.chunk_by(|a, b| a.0 == b.0).map(|group| {
            let name = group[0].0.as_str();
            let mut labels = inventory.namespaces.get(name).cloned().unwrap_or_default();
            labels.insert(NAME_LABEL.to_owned(), name.to_owned());
            (name, labels, group[0].1.start..group[group.len() - 1].1.end)
        });
        Self { inventory, pieces, pods, namespaces: namespaces.collect() }
    }

    pub fn policies(&self) -> Result<Vec<Policy>> {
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
