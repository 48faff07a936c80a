//! Finding a node's rules that name a peer, without trying each.
//!
//! A database with a policy for each client has as many rules as connections, so a scan for each connection
//! would cost their square. A narrow rule is therefore filed under each node that it names.

use super::input::Direction;
use super::resolver::{Policy, Rule};

/// A rule that names more nodes than this is broad. Filing those would cost rules times workloads.
const NARROW: usize = 32;

/// Of one direction. Policies and rules are given by their numbers.
pub struct RuleIndex {
    direction: Direction,
    nodes: Vec<Entry>,
    /// The broad rules of each policy.
    broad_rules: Vec<Vec<u32>>,
}

#[derive(Clone, Default)]
struct Entry {
    /// The narrow rules that name this node, each with its policy first.
    named_by: Vec<(u32, u32)>,
    /// Its own policies that have a broad rule.
    broad_policies: Vec<u32>,
    own_rule_count: usize,
}

impl RuleIndex {
    pub fn new(direction: Direction, policies: &[Policy], node_count: usize) -> Self {
        let (mut nodes, mut broad_rules) = (vec![Entry::default(); node_count], Vec::new());
        for (policy, number) in policies.iter().zip(0..) {
            let (rules, mut broad) = (&policy.rules[direction as usize], Vec::new());
            for (rule, index) in rules.iter().zip(0..) {
                if rule.peers.count() > NARROW {
                    broad.push(index);
                } else {
                    rule.peers.members().for_each(|node| nodes[node as usize].named_by.push((number, index)));
                }
            }
            for node in policy.selected.members() {
                let entry = &mut nodes[node as usize];
                entry.own_rule_count += rules.len();
                entry.broad_policies.extend((!broad.is_empty()).then_some(number));
            }
            broad_rules.push(broad);
        }
        Self { direction, nodes, broad_rules }
    }

    /// The rules of `own` that name `other`, in no order. Nothing, where a scan of its rules is shorter.
    pub fn find<'a>(
        &'a self,
        policies: &'a [Policy],
        own: u32,
        other: u32,
    ) -> Option<impl Iterator<Item = &'a Rule>> {
        let (entry, named_by) = (&self.nodes[own as usize], &self.nodes[other as usize].named_by);
        let rule = move |policy: u32, index: u32| {
            &policies[policy as usize].rules[self.direction as usize][index as usize]
        };
        let narrow = (named_by.iter())
            .filter(move |(policy, _)| policies[*policy as usize].selected.contains(own))
            .map(move |&(policy, index)| rule(policy, index));
        let broad = (entry.broad_policies.iter())
            .flat_map(move |&policy| {
                self.broad_rules[policy as usize].iter().map(move |&it| rule(policy, it))
            })
            .filter(move |rule| rule.peers.contains(other));
        (named_by.len() < entry.own_rule_count).then(|| narrow.chain(broad))
    }
}
