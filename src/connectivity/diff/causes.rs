//! Where the edit is written that changes a connection.

use std::collections::HashMap;
use std::sync::Arc;

use crate::connectivity::doubt::Doubts;
use crate::connectivity::exposure::{End, Fact, Stage};
use crate::connectivity::input::{Inventory, Key, Origin};
use crate::connectivity::policy::{Direction, Policy, Rule};
use crate::connectivity::ranges::Ranges;
use crate::connectivity::world::Peer;

/// An object that was edited.
#[derive(Clone, Debug)]
pub struct Cause {
    pub origin: Origin,
    /// Whether the change deletes it.
    pub is_gone: bool,
}

/// For each side, the numbers of the policies with each name.
pub struct Causes([HashMap<String, Vec<u32>>; 2]);

impl Causes {
    pub fn new(inventories: [&Arc<Inventory>; 2]) -> Self {
        Self(inventories.map(|inventory| {
            let mut numbers = HashMap::<_, Vec<_>>::new();
            for (policy, number) in inventory.policies.iter().zip(0..) {
                numbers.entry(policy.name.clone()).or_default().push(number);
            }
            numbers
        }))
    }

    /// That of the ports which it opens, and that of those which it closes. What only alters them counts as opening.
    pub fn of(&self, stage: &Stage, ends: [End; 2], fact: &Fact) -> [Option<Cause>; 2] {
        let [old, new] = &fact.ports;
        let opened = Some(new.without(old)).filter(|it| !it.is_empty() || !fact.is_doubted);
        [opened.unwrap_or_else(|| new.clone()), old.without(new)].map(|ports| {
            if ports.is_empty() {
                return None;
            }
            let mut policies =
                Direction::BOTH.into_iter().filter_map(|it| self.policy(stage, ends, it, &ports, fact));
            policies.next().or_else(|| ends.into_iter().rev().find_map(|it| workload(stage, it)))
        })
    }

    /// An edited rule that those ports meet at one end, or else an isolation that comes or goes.
    fn policy(
        &self,
        stage: &Stage,
        ends: [End; 2],
        direction: Direction,
        ports: &Ranges,
        fact: &Fact,
    ) -> Option<Cause> {
        let (open, mut steps) = (if fact.is_doubted { Doubts::ALL } else { Doubts::NONE }, Vec::new());
        let [after, before] = [1, 0].map(|side| {
            let model = &stage.models[side];
            let allowed = stage.pairs(side, ends).map(|pair| {
                let bounds = model.decide_end(direction, pair, open, |step| {
                    steps.extend(
                        step.reached.intersects(ports).then(|| (side, model.policy(step.policy), step.rule)),
                    );
                });
                bounds.sure.intersection(ports)
            });
            Vec::from_iter(allowed)
        });
        if before == after && !fact.is_doubted {
            return None;
        }
        steps.sort_by_key(|it| it.2.is_none());
        steps.into_iter().find_map(|(side, policy, rule)| {
            let numbers = self.0[1 - side].get(&policy.name).into_iter().flatten();
            let mut others =
                numbers.map(|it| stage.models[1 - side].policy(*it)).filter(|it| it.kind == policy.kind);
            if others.clone().any(|other| has_too(other, policy, direction, rule)) {
                return None;
            }
            let latest = if side == 1 { Some(policy) } else { others.next() };
            Some(Cause { origin: latest.unwrap_or(policy).origin.clone(), is_gone: latest.is_none() })
        })
    }
}

/// Whether `other` has that rule of `policy` in the same place, or with none its isolation.
fn has_too(other: &Policy, policy: &Policy, direction: Direction, rule: Option<&Rule>) -> bool {
    let (own, rules) = (&policy.rules[direction as usize], &other.rules[direction as usize]);
    // Among rules with one action, the order means nothing.
    let is_ordered = |rule: &Rule| own.iter().any(|it| it.action != rule.action);
    let is_same = |rule: &Rule, it: &Rule| {
        it == rule
            || !is_ordered(rule)
                && it.peers == rule.peers
                && Rule { index: rule.index, ..it.clone() } == *rule
    };
    (&other.subject, &other.tier, other.order) == (&policy.subject, &policy.tier, policy.order)
        && rule.map_or(other.isolates[direction as usize], |rule| rules.iter().any(|it| is_same(rule, it)))
}

/// The workload at that end, if it is new or its pods differ.
fn workload(stage: &Stage, end: End) -> Option<Cause> {
    let End::Node(node) = end else { return None };
    let Peer { namespace, name, kind, .. } = stage.world().peer_of(node);
    let key = Key { namespace: namespace.clone()?, name: name.clone(), kind: kind.clone() };
    let [old, new] = [0, 1].map(|side| stage.models[side].inventory.sources.get(&key));
    let new = new.filter(|new| old.is_none_or(|old| old.pods != new.pods))?;
    Some(Cause { origin: new.origin.clone(), is_gone: false })
}
