//! Rules that have a Service's port where they need its target port.

use std::collections::HashMap;

use super::id_of;
use super::links::hides_ports;
use crate::connectivity::decide::Pair;
use crate::connectivity::doubt::Doubts;
use crate::connectivity::input::{ServiceKind, ServicePort, Target};
use crate::connectivity::model::{Model, Resolved};
use crate::connectivity::peers::{NAME_LABEL, Owner, Peers};
use crate::connectivity::policy::{Action, Direction, Policy, Rule};
use crate::connectivity::ports::{Protocol, text_of};
use crate::connectivity::ranges::Ranges;
use crate::connectivity::warning::{Code, Warning};

/// One rule's mistake about one Service.
pub struct Mistake<'a> {
    policy: &'a Policy,
    rule: &'a Rule,
    pub direction: Direction,
    /// The pods behind the Service.
    pub node: u32,
    service: String,
    port: Ranges,
    pub target: Ranges,
}

/// What the manifests say of one port number.
#[derive(Default)]
struct Uses<'a> {
    /// The nodes that listen on it.
    listeners: Vec<u32>,
    /// The nodes before which a Service has it, and leads to another.
    fronts: HashMap<u32, (&'a (String, String), &'a ServicePort)>,
}

pub fn mistakes(model: &Model) -> Vec<Mistake<'_>> {
    let (uses, mut found) = (uses_of(model), Vec::new());
    let sets = |nodes: &mut dyn Iterator<Item = &u32>| Ranges::from_iter(nodes.map(|it| *it..*it + 1));
    let nodes: HashMap<_, _> = uses
        .iter()
        .map(|(port, it)| (*port, [sets(&mut it.listeners.iter()), sets(&mut it.fronts.keys())]))
        .collect();
    for direction in Direction::BOTH.into_iter().filter(|_| !uses.is_empty()) {
        for resolved in &model.rules[direction as usize] {
            let rule = model.written(direction, resolved);
            let subject = &model.placed[resolved.policy as usize].subject.assumed;
            let destinations =
                if direction == Direction::Ingress { subject } else { &resolved.peers.assumed };
            for port in rule.ports.numbers.ranges().filter(|it| it.len() == 1) {
                let Some([listeners, fronted]) = nodes.get(&port.start) else { continue };
                // That one is for the check of DNS.
                let is_lookup = [Protocol::TCP, Protocol::UDP].iter().any(|it| it.span(53, 53) == port);
                let is_telling =
                    direction == Direction::Ingress || !is_lookup && rule.peers.iter().all(is_narrow);
                if !is_telling || listeners.intersects(destinations) {
                    continue;
                }
                found.extend(fronted.common(destinations).flatten().find_map(|node| {
                    let ((namespace, name), front) = uses[&port.start].fronts[&node];
                    let target = Ranges::from(front.target_at(model.pods(node))?);
                    misses(model, direction, resolved, node, &target).then(|| Mistake {
                        policy: model.policy(resolved.policy),
                        rule,
                        direction,
                        node,
                        service: id_of(namespace, name),
                        port: port.clone().into(),
                        target,
                    })
                }));
            }
        }
    }
    found
}

/// For each port that some Service translates.
fn uses_of(model: &Model) -> HashMap<u32, Uses<'_>> {
    let mut uses = HashMap::<_, Uses<'_>>::new();
    let services = || model.inventory.services.iter().filter(|it| !it.1.is_doubtful);
    let may_translate = |port: &ServicePort| port.target != Target::Number(port.number);
    if !services().any(|it| it.1.ports.iter().any(may_translate)) {
        return uses;
    }
    for (place, service) in services() {
        for node in model.behind(&place.0, &place.1).into_iter().flat_map(|it| it.assumed.members()) {
            for port in &service.ports {
                let Some(target) = port.target_at(model.pods(node)) else { continue };
                uses.entry(target.start).or_default().listeners.push(node);
                if target != port.span()
                    && service.kind != ServiceKind::Headless
                    && !hides_ports(model.pods(node))
                {
                    uses.entry(port.span().start).or_default().fronts.entry(node).or_insert((place, port));
                }
            }
        }
    }
    uses.retain(|_, it| !it.fronts.is_empty());
    for node in model.workloads.clone() {
        for port in &model.pods(node).ports {
            uses.entry(port.span().start).and_modify(|it| it.listeners.push(node));
        }
    }
    uses
}

/// Whether a peer picks out pods or one namespace. A wider one may be meant for pods that the manifests lack.
fn is_narrow(peers: &Peers) -> bool {
    match peers {
        Peers::Label(owner, key, _) => *owner == Owner::Pod || key == NAME_LABEL,
        Peers::All(parts) => parts.iter().any(is_narrow),
        Peers::Either(readings, _) => is_narrow(&readings[0]),
        _ => false,
    }
}

/// Whether the target port does not get what the rule says of the Service's.
fn misses(model: &Model, direction: Direction, resolved: &Resolved, node: u32, target: &Ranges) -> bool {
    let rule = model.written(direction, resolved);
    if rule.condition.is_some() || model.ports_of(rule, node, Doubts::ALL).possible.intersects(target) {
        return false;
    }
    let subject = &model.placed[resolved.policy as usize].subject.assumed;
    let sources = if direction == Direction::Ingress { &resolved.peers.assumed } else { subject };
    // Of a peer that the manifests lack, ask about a host that only a rule for anyone matches.
    let source = sources.members().find(|it| *it != node);
    let from = source.unwrap_or(if direction == Direction::Ingress { model.named_host() } else { node });
    let open = model.decide_end(direction, Pair::new(from, node), Doubts::NONE, |_| ()).sure;
    let is_covered = || {
        model.rules_of(direction, node).map(|it| model.written(direction, it)).any(|other| {
            other.peers == rule.peers && model.ports_of(other, node, Doubts::ALL).possible.intersects(target)
        })
    };
    let is_missed = match rule.action {
        Action::Allow => !open.intersects(target),
        Action::Deny => open.intersects(target),
        Action::Pass => false,
    };
    is_missed && (source.is_some() || !is_covered())
}

impl Mistake<'_> {
    /// What is wrong, and the fix.
    pub fn words(&self) -> (String, String) {
        let Self { policy: Policy { kind, name, .. }, rule, service, .. } = self;
        let [port, target] = [&self.port, &self.target].map(text_of);
        (
            format!(
                "{kind} {name}, {}[{}] names {port}, a port of {service}, but a policy needs the target port {target}",
                rule.list, rule.index
            ),
            format!("write {target} in the place of {port} in {kind} {name}"),
        )
    }

    pub fn warning(&self) -> Warning {
        let (message, fix) = self.words();
        let cause =
            format!("{} on the port {} of {}", self.direction.name(), text_of(&self.port), self.service);
        Warning::new(Code::ServicePort, &self.policy.name, message)
            .at(&self.policy.origin)
            .caused_by(cause)
            .with_fix(fix)
    }
}
