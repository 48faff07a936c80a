//! What is likely a mistake. There is at most one warning of a kind for each workload, or each peer of a rule.

use std::cell::OnceCell;

use ipnet::IpNet;

use super::addresses::Span;
use super::input::{Direction, PolicyPeer, PolicyRule};
use super::model::Model;
use super::ports::{self, Protocol};
use super::ranges::Ranges;
use super::resolver::{Policy, Rule};
use super::warning::{Code, Warning};

/// The most pods that are searched for one that fits. Each rule could otherwise cost as much as the cluster.
const MAX_SEARCHED: usize = 100;

pub fn find(model: &Model) -> Vec<Warning> {
    let mut finder = Finder {
        model,
        allowed: model.nodes.iter().map(|_| Default::default()).collect(),
        found: model.inventory.caveats.clone(),
    };

    for (policy, given) in model.policies.iter().zip(model.inventory.policies.values()) {
        if policy.selected.is_empty() {
            if !given.selector.is_empty() {
                let message = format!(
                    "NetworkPolicy {} selects no pod: nothing there has {}",
                    policy.name,
                    shown(&given.selector.text())
                );
                finder.found.push(Warning::new(Code::SelectsNothing, &policy.name, message));
            }
            continue;
        }
        for direction in Direction::BOTH {
            let rules =
                policy.rules[direction as usize].iter().zip(given.rules[direction as usize].iter().flatten());
            for (index, (rule, written)) in rules.enumerate() {
                finder.check_rule(
                    &Place { policy, is_specific: !given.selector.is_empty(), direction, index, rule },
                    written,
                );
            }
        }
    }
    finder.check_workloads();
    finder.found.sort_by_key(|warning| warning.code);
    finder.found
}

fn shown(text: &str) -> String {
    text.escape_debug().to_string()
}

/// A rule, and where it stands.
struct Place<'a> {
    policy: &'a Policy,
    /// Whether the policy is for some pods, and not for its whole namespace.
    is_specific: bool,
    direction: Direction,
    index: usize,
    rule: &'a Rule,
}

struct Finder<'a> {
    model: &'a Model,
    /// [`Model::allowed_by`] of each node, in each direction.
    allowed: Vec<[OnceCell<Ranges>; 2]>,
    found: Vec<Warning>,
}

impl Finder<'_> {
    fn check_rule(&mut self, place: &Place<'_>, written: &PolicyRule) {
        let Place { policy, direction, index, rule, .. } = *place;
        let (name, preposition) = (direction.name(), direction.preposition());
        let mut found = Vec::new();
        if self.spans_internet(direction, &rule.peers) {
            let ports = if written.port_names.is_empty() {
                ports::text_of(&written.ports)
            } else {
                "named ports".to_owned()
            };
            found.push((
                Code::OpenToInternet,
                format!(" allows {name} {preposition} the whole internet ({ports})"),
            ));
        }
        for (at, (nodes, peer)) in rule.entries.iter().zip(&written.peers).enumerate() {
            let PolicyPeer::Pods { namespaces, pods } = peer else { continue };
            if nodes.is_empty() {
                let pods = if pods.is_empty() {
                    "no pod".to_owned()
                } else {
                    format!("no pod with {}", shown(&pods.text()))
                };
                let home = match namespaces {
                    None => "its own namespace".to_owned(),
                    Some(selector) if selector.is_empty() => "any namespace".to_owned(),
                    Some(selector) => format!("a namespace with {}", shown(&selector.text())),
                };
                found.push((
                    Code::SelectsNothing,
                    format!(".{preposition}[{at}] matches nothing: there is {pods} in {home}"),
                ));
            } else if let Some(problem) = self.one_ended(place, nodes, !pods.is_empty()) {
                found.push((Code::OpenAtOneEnd, format!(".{preposition}[{at}] {problem}")));
            }
        }
        for (code, rest) in found {
            let message = format!("NetworkPolicy {}, {name}[{index}]{rest}", policy.name);
            self.found.push(Warning::new(code, &policy.name, message));
        }
    }

    /// Whether the nodes hold most of IPv4, or most of the global part of IPv6.
    fn spans_internet(&self, direction: Direction, nodes: &Ranges) -> bool {
        ["0.0.0.0/0", "2000::/3"].into_iter().filter_map(|net| net.parse::<IpNet>().ok().map(Span::of)).any(
            |internet| {
                let pieces = Ranges::from(self.model.pieces_in(direction, internet));
                let held = nodes.common(&pieces).filter_map(|run| {
                    let (first, last) = (
                        self.model.peer_of(run.start).span?.first,
                        self.model.peer_of(run.end - 1).span?.last,
                    );
                    Some(Span { first: first.max(internet.first), last: last.min(internet.last) }.share())
                });
                held.sum::<f64>() > internet.share() / 2.0
            },
        )
    }

    /// A workload that a rule picks out by its labels should have a partner at the rule's other end. Of
    /// whole namespaces, one pair is enough.
    fn one_ended(&self, place: &Place<'_>, others: &Ranges, are_others_specific: bool) -> Option<String> {
        let Place { policy, direction, rule, .. } = *place;
        let model = self.model;
        let ordered = |own, other| if direction == Direction::Egress { (own, other) } else { (other, own) };
        let works = |own: u32, other: u32| {
            let (from, to) = ordered(own, other);
            model
                .end_ports(direction.opposite(), from, to)
                .intersects(&rule.ports_at(model.node(to)).collect())
        };
        let has_partner = |other: u32| {
            let allowed = self.allowed[other as usize][direction.opposite() as usize]
                .get_or_init(|| model.allowed_by(direction.opposite(), other));
            allowed.common(&policy.selected).flatten().any(|own| works(own, other))
        };

        let (first_own, first_other) = (policy.selected.members().next()?, others.members().next()?);
        let is_small = others.count() <= MAX_SEARCHED;
        let lone_other = if are_others_specific {
            others.members().find(|other| !has_partner(*other))
        } else {
            (is_small && !others.members().any(has_partner)).then_some(first_other)
        };
        let (own, other) = lone_other.map(|other| (first_own, other)).or_else(|| {
            let mut picked = policy.selected.members().filter(|_| place.is_specific && is_small);
            Some((picked.find(|own| !others.members().any(|other| works(*own, other)))?, first_other))
        })?;

        let (from, to) = ordered(own, other);
        let ports = ports::text_of(&rule.ports_at(model.node(to)).collect());
        let [from, to, denier] = [from, to, other].map(|node| &model.peer_of(node).id);
        Some(match ports.as_str() {
            "" => format!(
                "allows {from} to reach {to} on a named port, but {to} has none of that name and protocol"
            ),
            _ => format!(
                "allows {from} to reach {to} ({ports}), but the {} of {denier} does not",
                direction.opposite().name()
            ),
        })
    }

    fn check_workloads(&mut self) {
        let model = self.model;
        for peer in model.peers.iter().filter(|peer| peer.is_listed && peer.span.is_none()) {
            let (id, nodes) = (&peer.id, &peer.nodes[0]);
            let is_open = |direction, node| !model.is_isolated(direction, node);
            let mut found = Vec::new();
            if nodes.clone().any(|node| Direction::BOTH.iter().all(|direction| is_open(*direction, node))) {
                found.push((
                    Code::NoPolicy,
                    format!("no policy selects {id}, so it is open in both directions"),
                ));
            } else if let Some(open) =
                Direction::BOTH.into_iter().find(|it| nodes.clone().any(|node| is_open(*it, node)))
            {
                let (name, preposition) = (open.name(), open.preposition());
                found.push((Code::OpenToInternet, format!("no policy isolates the {name} of {id}, so it is open {preposition} the whole internet")));
            }
            for direction in Direction::BOTH {
                if nodes.clone().any(|node| self.adds_up_to_internet(direction, node)) {
                    let (name, preposition) = (direction.name(), direction.preposition());
                    let message = format!(
                        "together, the {name} rules of {id} open it {preposition} the whole internet"
                    );
                    found.push((Code::OpenToInternet, message));
                }
            }
            if nodes.clone().any(|node| !is_open(Direction::Egress, node) && !self.may_resolve(node)) {
                found.push((Code::NoDns, format!("the egress of {id} is isolated, and it cannot reach DNS")));
            }
            self.found.extend(found.into_iter().map(|(code, message)| Warning::new(code, id, message)));
        }
    }

    /// Whether several rules do between them what none of them is warned of.
    fn adds_up_to_internet(&self, direction: Direction, node: u32) -> bool {
        let model = self.model;
        let rules = model.rules_of(direction, node).filter(|rule| model.names_addresses(rule));
        let sets: Vec<_> = rules.map(|rule| &rule.peers).collect();
        sets.len() > 1
            && !sets.iter().any(|peers| self.spans_internet(direction, peers))
            && self.spans_internet(direction, &Ranges::union(sets))
    }

    /// Whether it can reach cluster DNS, or may send to port 53 in particular of what looks like a resolver.
    fn may_resolve(&self, node: u32) -> bool {
        let model = self.model;
        let dns = Ranges::from(Protocol::UDP.span(53, 53));
        let reaches_cluster_dns =
            model.dns.members().any(|server| model.open_ports(node, server).intersects(&dns));
        reaches_cluster_dns
            || model.dns.contains(node)
            || model.rules_of(Direction::Egress, node).any(|rule| {
                let is_resolver = |other: &u32| {
                    let peer = model.peer_of(*other);
                    !model.dns.contains(*other)
                        && (peer.span.is_some()
                            || peer.name.contains("dns")
                            || model.node(*other).ports.iter().any(|it| it.number == 53))
                };
                // Addresses come last among the nodes.
                let mut resolvers = rule.peers.members().rev().take(MAX_SEARCHED).filter(is_resolver);
                resolvers
                    .any(|resolver| rule.ports_at(model.node(resolver)).any(|span| Ranges::from(span) == dns))
            })
    }
}
