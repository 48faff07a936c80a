//! What a connection can start or end at, as numbered nodes.
//!
//! Workloads come first, in the order of their ids, so that a namespace is a range. Then come the pieces of
//! the address space as sources, then as destinations, and last what only a question can name.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use super::addresses::{Pieces, Span};
use super::input::{Inventory, Key, PodSet};
use super::labels::Labels;
use super::policy::Direction;
use super::ports::{NamedPort, Protocol};
use super::ranges::Ranges;
use crate::policy::Dns;

/// A workload, or a range of addresses outside the cluster.
///
/// @remarks
/// A workload is a Pod, or any object with a pod template at `spec.template`. KubeVirt's virtual machines and KEDA's
/// ScaledJobs count too. A pod counts as its topmost controller in the input. The analyser adds the labels that the
/// controllers of Jobs, StatefulSets, Knative, KubeVirt, KEDA and DeploymentConfigs add; the last four have not been
/// checked on a cluster. A workload reaches itself as its replicas reach one another, and a single Pod always can.
///
/// Addresses are listed in the pieces that the policies' blocks cut them into, and IPv6 only if a block mentions it.
/// If the input has no pod labelled `k8s-app: kube-dns` in `kube-system`, or none where the option `dns` says, one is
/// assumed. It is `kube-dns` in a question, and is not listed.
#[derive(Clone, Debug, Serialize, TS)]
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
    /// Only the manifests' workloads and the pieces are, and IPv6 only where a policy mentions it.
    #[serde(skip)]
    pub(super) is_listed: bool,
}

pub struct Node {
    pub peer: u32,
    /// A machine has only labels, addresses and its name here, and anything else has nothing.
    pub pods: PodSet,
}

/// Stands for pods that are not in the manifests.
#[derive(Clone, Default)]
pub struct Stranger {
    pub name: String,
    pub namespace: String,
    pub pods: PodSet,
    /// Of its namespace, and of its service account. Without them the manifests' count.
    pub owner_labels: [Option<Labels>; 2],
}

/// The workloads in the order of their ids, each with its distinct sets of pods.
pub type Workloads = Vec<(Peer, Vec<PodSet>)>;

pub struct World {
    pub pieces: Pieces,
    /// Workloads and pieces in the order of their ids, and then the rest.
    pub peers: Vec<Peer>,
    pub nodes: Vec<Node>,
    pub workloads: Range<u32>,
    /// The last of the workloads. Only a world that was made with them has any.
    pub strangers: Range<u32>,
    /// [`Stranger::owner_labels`] of each.
    pub owner_labels: Vec<[Option<Labels>; 2]>,
    /// The manifests' Nodes, and then [`Self::some_machine`] and [`Self::api_server`].
    pub machines: Range<u32>,
    /// The pods of cluster DNS. If the manifests have none, a stand-in with their usual label and ports.
    pub dns: Ranges,
}

impl World {
    /// `others` are the inventories that these will be compared with.
    pub fn workloads_of(inventory: &Inventory, others: &[&Inventory]) -> Workloads {
        let mut workloads: Vec<_> = (inventory.workloads(others).into_iter())
            .map(|(key, sets)| (Peer::workload(key.clone(), true), sets))
            .collect();
        let dns = inventory.dns.clone().unwrap_or_default();
        if !workloads.iter().any(|(peer, sets)| is_dns(&dns, peer, sets)) {
            workloads.push(dns_stand_in(&dns));
        }
        workloads.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        workloads
    }

    pub fn new(
        inventory: &Inventory,
        pieces: Pieces,
        workloads: Workloads,
        strangers: Vec<Stranger>,
    ) -> Self {
        // Growing would copy them. The last three are those that only a question can name.
        let outside: usize = Direction::BOTH.iter().map(|it| pieces.of(*it).len()).sum();
        let room = workloads.len() + strangers.len() + outside + inventory.machines().count() + 3;
        let (peers, nodes) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let (dns, owner_labels) = Default::default();
        let mut world = Self {
            pieces,
            peers,
            nodes,
            workloads: 0..0,
            strangers: 0..0,
            owner_labels,
            machines: 0..0,
            dns,
        };
        let cluster_dns = inventory.dns.clone().unwrap_or_default();
        for (peer, sets) in workloads {
            let serves_dns = is_dns(&cluster_dns, &peer, &sets);
            let own = world.add(peer, sets);
            if serves_dns {
                world.dns.push(own);
            }
        }
        let first = world.count();
        for Stranger { name, namespace, pods, owner_labels } in strangers {
            world.add(Peer::outsider(name, "Pods", Some(namespace)), vec![pods]);
            world.owner_labels.push(owner_labels);
        }
        (world.workloads, world.strangers) = (0..world.count(), first..world.count());
        world.add_pieces();
        world.peers.sort_by(|a, b| a.id.cmp(&b.id));

        let first = world.count();
        for (name, machine) in inventory.machines() {
            world.add(Peer::unlisted(name, "Node"), vec![machine]);
        }
        for name in ["a node", "the API server"] {
            world.add(Peer::unlisted(name, "Assumed"), vec![PodSet::default()]);
        }
        world.machines = first..world.count();
        world.add(Peer::unlisted("a host name", "Assumed"), vec![PodSet::default()]);

        for (peer, number) in world.peers.iter().zip(0..) {
            peer.nodes.iter().cloned().flatten().for_each(|node| world.nodes[node as usize].peer = number);
        }
        world
    }

    fn add(&mut self, peer: Peer, sets: Vec<PodSet>) -> Range<u32> {
        let own = self.count()..self.count() + sets.len() as u32;
        self.nodes.extend(sets.into_iter().map(|pods| Node { peer: 0, pods }));
        self.peers.push(Peer { nodes: [own.clone(), own.clone()], ..peer });
        own
    }

    /// A range that is both a source and a destination is one peer.
    fn add_pieces(&mut self) {
        let mut found = BTreeMap::<Span, [Range<u32>; 2]>::new();
        for direction in Direction::BOTH {
            for span in self.pieces.of(direction) {
                let node = self.nodes.len() as u32;
                found.entry(*span).or_default()[direction as usize] = node..node + 1;
                self.nodes.push(Node { peer: 0, pods: PodSet::default() });
            }
        }
        self.peers.extend(found.into_iter().map(|(span, nodes)| Peer {
            id: Peer::external_id(span),
            namespace: None,
            name: span.short_name(),
            kind: "External".to_owned(),
            span: Some(span),
            nodes,
            is_listed: span.first.is_ipv4() || self.pieces.mentions_ipv6,
        }));
    }

    pub fn count(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// A machine of the cluster of which nothing is known.
    pub fn some_machine(&self) -> u32 {
        self.machines.end - 2
    }

    /// It may run on a machine of the cluster, or outside.
    pub fn api_server(&self) -> u32 {
        self.machines.end - 1
    }

    /// A host outside the cluster whose address is not known. A [`super::decide::Pair`] gives its name.
    pub fn named_host(&self) -> u32 {
        self.machines.end
    }

    pub fn pods(&self, node: u32) -> &PodSet {
        &self.nodes[node as usize].pods
    }

    pub fn peer_of(&self, node: u32) -> &Peer {
        &self.peers[self.nodes[node as usize].peer as usize]
    }

    /// The nodes of all pieces, as a rule of that direction sees them.
    pub fn outside(&self, direction: Direction) -> Range<u32> {
        let count = |direction| self.pieces.of(direction).len() as u32;
        let first =
            self.workloads.end + if direction == Direction::Egress { count(Direction::Ingress) } else { 0 };
        first..first + count(direction)
    }

    /// Those of them that overlap `span`.
    pub fn pieces_in(&self, direction: Direction, span: Span) -> Range<u32> {
        let (first, found) = (self.outside(direction).start, self.pieces.overlapping(direction, span));
        first + found.start..first + found.end
    }

    /// Whatever a rule of that direction may name.
    pub fn everyone(&self, direction: Direction) -> Ranges {
        Ranges::from_iter([
            self.workloads.clone(),
            self.outside(direction),
            self.machines.start..self.count(),
        ])
    }
}

impl Peer {
    fn workload(key: Key, is_listed: bool) -> Self {
        let id = key.to_string();
        let Key { namespace, name, kind } = key;
        Self { id, namespace: Some(namespace), name, kind, span: None, nodes: [0..0, 0..0], is_listed }
    }

    fn unlisted(name: &str, kind: &str) -> Self {
        let (id, name, kind) = (format!("{name}[{kind}]"), name.to_owned(), kind.to_owned());
        Self { id, namespace: None, name, kind, span: None, nodes: [0..0, 0..0], is_listed: false }
    }

    /// Something that is not in the manifests, named in words.
    pub(super) fn outsider(name: String, kind: &str, namespace: Option<String>) -> Self {
        Self { id: name.clone(), namespace, ..Self::unlisted(&name, kind) }
    }

    pub(super) fn external_id(span: Span) -> String {
        format!("{span}[External]")
    }
}

fn is_dns(dns: &Dns, peer: &Peer, sets: &[PodSet]) -> bool {
    sets.iter().any(|pods| dns.selects(peer.namespace.as_deref().unwrap_or_default(), &pods.labels))
}

fn dns_stand_in(dns: &Dns) -> (Peer, Vec<PodSet>) {
    let key =
        Key { namespace: dns.namespace.clone(), name: "kube-dns".to_owned(), kind: "Assumed".to_owned() };
    let port = |(name, protocol): (&str, _)| NamedPort {
        name: name.to_owned(),
        protocol,
        number: dns.port.get(),
        is_ambiguous: false,
    };
    let pods = PodSet {
        labels: dns.least_labels().into(),
        ports: [("dns", Protocol::UDP), ("dns-tcp", Protocol::TCP)].map(port).into(),
        account: "coredns".to_owned(),
        ..PodSet::default()
    };
    (Peer::workload(key, false), vec![pods])
}
