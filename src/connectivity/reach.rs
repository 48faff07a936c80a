//! Whether one peer can reach another, and why.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use super::input::Direction;
use super::model::Model;
use super::ports::{self, text_of};
use super::ranges::Ranges;
use super::resolver::{Node, Rule};
use super::warning::{Code, Dispute, Warning};

/// The ports that a question is about.
pub enum Asked {
    Any,
    One(Range<u32>),
    Name(String),
}

impl Asked {
    pub fn ports_at(&self, destination: &Node) -> Ranges {
        match self {
            Self::Any => ports::all(),
            Self::One(span) => span.clone().into(),
            Self::Name(name) => {
                destination.ports.iter().filter(|it| it.name == *name).map(|it| it.span()).collect()
            }
        }
    }
}

/// One end of a question. It has several nodes if it is a subnet, or a workload whose pods differ.
pub struct End {
    pub name: String,
    pub nodes: Range<u32>,
}

/// Whether one peer can reach another, and why.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reach<'a> {
    /// Both ends let it through. Read `partial` too.
    allowed: bool,
    /// It holds for only a part of a subnet, or only for some of a workload's pods.
    partial: bool,
    from: String,
    to: String,
    /// Those of the ports in question that are open.
    ports: String,
    /// The ends that allow none of them. It is empty too if both allow some, and none in common.
    #[ts(inline)]
    denied_by: Vec<Direction>,
    egress: Side<'a>,
    ingress: Side<'a>,
    /// What puts this answer in doubt: the analysis's own `caveats`, and those that bear on this connection.
    caveats: Vec<Warning>,
    /// All of this, in a few lines.
    pub(super) reason: String,
}

/// What the source's egress, or the destination's ingress, says of a connection.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReachSide")]
struct Side<'a> {
    /// This end lets some of the ports in question through.
    allowed: bool,
    /// Each as `namespace/name`. With none, this end is open.
    isolated_by: Vec<&'a str>,
    /// The rules that allow it, each by its policy and its position in `ingress` or `egress`.
    #[ts(inline)]
    rules: Vec<Grant<'a>>,
    /// Rules that name the other end, but not the port.
    #[serde(skip)]
    near_misses: Vec<Grant<'a>>,
}

#[derive(Debug, Serialize, TS)]
struct Grant<'a> {
    policy: &'a str,
    rule: usize,
    ports: String,
}

impl<'a> Reach<'a> {
    pub(super) fn new(model: &'a Model, from: End, to: End, asked: &Asked) -> Self {
        let (mut open, mut example, mut is_any_denied) = (Ranges::default(), None, false);
        let mut disputes = BTreeSet::new();
        for pair in from
            .nodes
            .clone()
            .flat_map(|source| to.nodes.clone().map(move |destination| (source, destination)))
        {
            let wanted = asked.ports_at(model.node(pair.1));
            let ports = model.open_ports(pair.0, pair.1).intersection(&wanted);
            disputes.extend(Dispute::deciding(model, pair, &wanted));
            if ports.is_empty() {
                is_any_denied = true;
            } else {
                open = Ranges::union([&open, &ports]);
                example.get_or_insert(pair);
            }
        }
        let pair = example.unwrap_or((from.nodes.start, to.nodes.start));
        let wanted = asked.ports_at(model.node(pair.1));
        let [ingress, egress] = Direction::BOTH.map(|direction| Side::new(model, direction, pair, &wanted));
        let denying = [(Direction::Egress, &egress), (Direction::Ingress, &ingress)]
            .into_iter()
            .filter(|it| !it.1.allowed);
        let assumed = [(Direction::Egress, &egress), (Direction::Ingress, &ingress)]
            .into_iter()
            .filter_map(|(direction, side)| side.undeclared_namespace(model, direction, pair, &wanted));
        let mut caveats: Vec<_> = assumed.collect();
        caveats.dedup_by(|a, b| a.message == b.message);
        caveats.extend(disputes.iter().map(|dispute| dispute.warning(&from.name, &to.name)));
        caveats.extend_from_slice(&model.inventory.caveats);
        let mut reach = Self {
            allowed: example.is_some(),
            partial: example.is_some() && is_any_denied,
            from: from.name,
            to: to.name,
            ports: text_of(&open),
            denied_by: denying.map(|(direction, _)| direction).collect(),
            egress,
            ingress,
            caveats,
            reason: String::new(),
        };
        let wanted = if matches!(asked, Asked::Any) { "any port".to_owned() } else { text_of(&wanted) };
        reach.reason = reach.explain(model, pair, &wanted);
        reach
    }

    fn explain(&self, model: &Model, (source, destination): (u32, u32), wanted: &str) -> String {
        let Self { from, to, ports, .. } = self;
        let mut text = match (self.allowed, ports.as_str()) {
            (false, _) => format!("{from} cannot reach {to} on {wanted}"),
            (true, "All Connections") => format!("{from} can reach {to} on every port"),
            (true, _) => format!("{from} can reach {to} on {ports}"),
        };
        if self.partial {
            let [from, to] = [source, destination].map(|node| &model.peer_of(node).id);
            let _ = write!(text, "\n  but only for some of their pods or addresses, as from {from} to {to}");
        }
        for (direction, side, node) in
            [(Direction::Egress, &self.egress, source), (Direction::Ingress, &self.ingress, destination)]
        {
            if model.workloads.contains(&node) {
                side.explain(&mut text, direction, &model.peer_of(node).id);
            }
        }
        if !self.allowed && self.denied_by.is_empty() {
            text.push_str("\n  the two ends have no port in common");
        }
        if let [first, more @ ..] = &self.caveats[..] {
            let more = if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
            let _ = write!(text, "\n  this may be wrong: {}{more}", first.message);
        }
        text
    }
}

/// The end whose policies have that direction, and the other.
fn ends(direction: Direction, (from, to): (u32, u32)) -> (u32, u32) {
    if direction == Direction::Egress { (from, to) } else { (to, from) }
}

impl<'a> Side<'a> {
    fn new(model: &'a Model, direction: Direction, (from, to): (u32, u32), wanted: &Ranges) -> Self {
        let (own, other) = ends(direction, (from, to));
        let (mut isolated_by, mut rules, mut near_misses) = (Vec::new(), Vec::new(), Vec::new());
        for policy in model.isolating(direction, own) {
            isolated_by.push(policy.name.as_str());
            for (index, rule) in
                policy.rules[direction as usize].iter().enumerate().filter(|it| it.1.peers.contains(other))
            {
                let ports: Ranges = rule.ports_at(model.node(to)).collect();
                let list = if ports.intersects(wanted) { &mut rules } else { &mut near_misses };
                list.push(Grant { policy: &policy.name, rule: index, ports: text_of(&ports) });
            }
        }
        Self { allowed: isolated_by.is_empty() || !rules.is_empty(), isolated_by, rules, near_misses }
    }

    /// A caveat, if labels on the other end's namespace, which the manifests lack, could change this side.
    fn undeclared_namespace(
        &self,
        model: &Model,
        direction: Direction,
        pair: (u32, u32),
        wanted: &Ranges,
    ) -> Option<Warning> {
        let (own, other) = ends(direction, pair);
        let name = model.peer_of(other).namespace.as_ref()?;
        if self.isolated_by.is_empty() || model.inventory.namespaces.contains_key(name) {
            return None;
        }
        let is_about = |rule: &&Rule| wanted.intersects(&rule.ports_at(model.node(pair.1)).collect());
        let rules = || model.rules_of(direction, own).filter(is_about);
        let is_settled = rules().any(|rule| !rule.reads_namespace_labels && rule.peers.contains(other));
        (!is_settled && rules().any(|rule| rule.reads_namespace_labels)).then(|| {
            let message =
                format!("the manifests lack the Namespace {name}, so it is taken to have no labels");
            Warning::new(Code::UndeclaredNamespace, name, message)
        })
    }

    fn explain(&self, text: &mut String, direction: Direction, own: &str) {
        let name = direction.name();
        let _ = match (self.isolated_by.as_slice(), self.allowed) {
            ([], _) => write!(text, "\n  {name}: open, since no policy isolates the {name} of {own}"),
            (_, true) => self.rules.iter().try_for_each(|Grant { policy, rule, ports }| {
                write!(text, "\n  {name}: allowed by NetworkPolicy {policy}, {name}[{rule}] ({ports})")
            }),
            (policies, false) => {
                let _ = write!(
                    text,
                    "\n  {name}: denied, since {own} is isolated by {} and no rule allows it",
                    policies.join(", ")
                );
                self.near_misses.iter().try_for_each(|Grant { policy, rule, ports }| {
                    let ports =
                        if ports.is_empty() { "a named port that the destination lacks" } else { ports };
                    write!(text, "\n    {policy}, {name}[{rule}] allows only {ports}")
                })
            }
        };
    }
}
