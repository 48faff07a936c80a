//! Where enforcers differ, and whether that could turn an answer.
//!
//! The model takes one reading of each open question. Here a connection is judged again under the strictest
//! and the laxest reading, and it is in doubt if one closes it and the other opens it.

use std::net::IpAddr;

use ipnet::IpNet;

use super::addresses::Span;
use super::input::Direction;
use super::model::Model;
use super::ports::{self, NamedPort};
use super::ranges::Ranges;
use super::resolver::Rule;
use super::warning::{Dispute, Warning};

/// Where clusters put their pods: every private, shared and reserved range in such use, and all of IPv6 unicast.
const POD_RANGES: [&str; 8] = [
    "10.0.0.0/8",
    "100.64.0.0/10",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "240.0.0.0/4",
    "2000::/3",
    "fc00::/7",
];

/// The addresses that a pod may have. `given` are those that the manifests' pods do have.
pub fn pod_spans(given: &[IpAddr]) -> impl Iterator<Item = Span> {
    let usual = POD_RANGES.iter().filter_map(|range| range.parse::<IpNet>().ok());
    usual.chain(given.iter().copied().map(IpNet::from)).map(Span::of)
}

impl Dispute {
    /// Those that decide whether one of the `wanted` ports is open from one node to another.
    pub fn deciding(model: &Model, pair: (u32, u32), wanted: &Ranges) -> Vec<Self> {
        let present: Vec<_> = [Self::PodInIpBlock, Self::HostNetwork, Self::AmbiguousPort]
            .into_iter()
            .filter(|dispute| dispute.is_present(model, pair))
            .collect();
        if present.is_empty() || !is_in_doubt(model, pair, wanted, &present) {
            return Vec::new();
        }
        // One that turns the answer alone is named alone. Else it takes them together, as at the two ends.
        let alone = present.iter().copied().filter(|it| is_in_doubt(model, pair, wanted, &[*it]));
        Some(alone.collect::<Vec<_>>()).filter(|alone| !alone.is_empty()).unwrap_or(present)
    }

    fn is_present(self, model: &Model, (from, to): (u32, u32)) -> bool {
        match self {
            Self::PodInIpBlock => {
                [from, to].iter().all(|node| model.workloads.contains(node))
                    && [(Direction::Egress, from), (Direction::Ingress, to)].into_iter().any(
                        |(direction, own)| {
                            model.rules_of(direction, own).any(|rule| may_hold_pods(model, direction, rule))
                        },
                    )
            }
            Self::HostNetwork => [from, to].iter().any(|node| model.node(*node).is_on_host),
            Self::AmbiguousPort => model.node(to).ports.iter().any(|port| port.is_ambiguous),
        }
    }

    /// The caveat on an answer about a connection between these peers.
    pub fn warning(self, from: &str, to: &str) -> Warning {
        let message = match self {
            Self::PodInIpBlock => format!(
                "an ipBlock is taken to match no pod, but some CNIs let {from} reach {to} if it holds the \
                 pod's address"
            ),
            Self::HostNetwork => format!(
                "{from} or {to} is on the host's network, and most CNIs take such a pod for its node, which \
                 no policy isolates and no selector matches"
            ),
            Self::AmbiguousPort => format!(
                "a rule names a port that {to} declares in a sidecar or in two containers, and CNIs differ \
                 on what that opens; give the port's number"
            ),
        };
        Warning::disputed(self, to, message)
    }
}

fn may_hold_pods(model: &Model, direction: Direction, rule: &Rule) -> bool {
    !rule.entries.is_empty() && rule.peers.intersects(&model.pod_pieces[direction as usize])
}

fn is_in_doubt(model: &Model, pair: (u32, u32), wanted: &Ranges, disputes: &[Dispute]) -> bool {
    let [ingress, egress] = Direction::BOTH.map(|direction| Bounds::of(model, direction, pair, disputes));
    let is_open = |ingress: &Ranges, egress: &Ranges| ingress.intersection(egress).intersects(wanted);
    is_open(&ingress.laxest, &egress.laxest) && !is_open(&ingress.strictest, &egress.strictest)
}

/// The ports that one end allows under every reading of some disputes, and under any.
struct Bounds {
    strictest: Ranges,
    laxest: Ranges,
}

impl Bounds {
    fn of(model: &Model, direction: Direction, (from, to): (u32, u32), disputes: &[Dispute]) -> Self {
        let (own, other) = if direction == Direction::Egress { (from, to) } else { (to, from) };
        if !model.is_isolated(direction, own) {
            return Self { strictest: ports::all(), laxest: ports::all() };
        }
        let is_node = |node| disputes.contains(&Dispute::HostNetwork) && model.node(node).is_on_host;
        let doubts_names = disputes.contains(&Dispute::AmbiguousPort);
        let destination = model.node(to);

        let (mut strictest, mut laxest) = (Vec::new(), Vec::new());
        for rule in model.rules_of(direction, own) {
            let is_peer = rule.peers.contains(other);
            if is_peer && (rule.entries.is_empty() || !is_node(other)) {
                if is_node(to) || doubts_names {
                    let sure = rule.named_ports(destination).filter(|it| !is_node(to) && !it.is_ambiguous);
                    strictest.extend(rule.numbered_ports().chain(sure.map(NamedPort::span)));
                } else {
                    strictest.extend(rule.ports_at(destination));
                }
            }
            if is_peer || disputes.contains(&Dispute::PodInIpBlock) && may_hold_pods(model, direction, rule) {
                laxest.extend(rule.ports_at(destination));
                if doubts_names {
                    laxest.extend(rule.named_ports(destination).map(NamedPort::span));
                }
            }
        }
        // No policy isolates a node, and a pod cannot be closed to its own node.
        let laxest = if is_node(own) || is_node(other) { ports::all() } else { Ranges::from_iter(laxest) };
        Self { strictest: Ranges::from_iter(strictest), laxest }
    }
}
