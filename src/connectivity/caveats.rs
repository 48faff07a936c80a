//! Saying on what one answer depends.

use std::collections::BTreeSet;

use super::decide::Pair;
use super::doubt::{Doubt, Doubts};
use super::lookups::UNSEEN_LOOKUP;
use super::matched::Truth;
use super::model::Model;
use super::policy::{Direction, Policy, Rule};
use super::ranges::Ranges;
use super::shared_ports::SHARED_NAME;
use super::warning::{Code, Warning};

impl Model {
    /// The caveats that `doubt` puts on the answer about `pair`, whose ends are called `names`.
    pub fn caveats_of(
        &self,
        doubt: Doubt,
        pair: Pair<'_>,
        wanted: &Ranges,
        [from, to]: [&str; 2],
    ) -> Vec<Warning> {
        let mut found = Vec::new();
        if doubt == Doubt::UndeclaredNamespace {
            for name in self.undeclared_homes(pair) {
                let message =
                    format!("the manifests lack the Namespace {name}, so it is taken to have no labels");
                found.push(Warning::new(Code::UndeclaredNamespace, name, message));
            }
        }
        for direction in Direction::BOTH {
            self.decide_end(direction, pair, Doubts::ALL, |step| {
                let tier = self.tier_of(step.policy);
                if doubt == Doubt::MissingInput && tier.is_undeclared() && step.reached.intersects(wanted) {
                    let Policy { kind, name, origin, .. } = self.policy(step.policy);
                    let message = format!(
                        "under {kind} {name}, whether {from} reaches {to} depends on the Tier {}, which the input lacks",
                        tier.name
                    );
                    found.push(Warning::disputed(doubt, to, message).at(origin));
                }
                let condition = step.rule.and_then(|rule| rule.condition.as_ref());
                let is_unseen =
                    |rule| self.matches_name(step.policy, rule, pair, Doubts::only(doubt)) == Truth::Maybe;
                let text = condition.filter(|it| it.doubt == doubt).map(|it| &*it.text);
                let text = text.or_else(|| step.rule.is_some_and(is_unseen).then_some(UNSEEN_LOOKUP));
                let is_shared = |rule: &Rule| {
                    rule.shares_port_names && self.ports_of(rule, pair.to, Doubts::only(doubt)).is_in_doubt(wanted)
                };
                let is_by_name = doubt == Doubt::AmbiguousPort && step.rule.is_some_and(is_shared);
                let text = text.or(is_by_name.then_some(SHARED_NAME));
                if let Some(text) = text.filter(|_| step.reached.intersects(wanted)) {
                    let policy = self.policy(step.policy);
                    let message = format!(
                        "under {} {}, whether {from} reaches {to} depends on {text}",
                        policy.kind, policy.name
                    );
                    found.push(Warning::disputed(doubt, to, message).at(&policy.origin));
                }
            });
        }
        if found.is_empty() && doubt == Doubt::Dns && pair.name.is_some() {
            let fix = "ask about one of its addresses, or about internet";
            let message = format!(
                "a rule has addresses and no names, so whether {from} reaches {to} depends on which addresses \
                 that name has; {fix}"
            );
            found.push(Warning::disputed(doubt, to, message).with_fix(fix));
        } else if found.is_empty() {
            found.push(Warning::disputed(doubt, to, doubt.message(from, to)));
        }
        found.dedup_by(|a, b| a.message == b.message);
        found
    }

    /// The namespaces of the ends whose labels a rule or a policy's subject reads in vain.
    fn undeclared_homes(&self, pair: Pair<'_>) -> BTreeSet<&str> {
        let (open, mut ends) = (Doubts::only(Doubt::UndeclaredNamespace), Vec::new());
        for direction in Direction::BOTH {
            let (own, other) = pair.ends(direction);
            if self.rules_of(direction, own).any(|it| it.peers.at(other, open) == Truth::Maybe) {
                ends.push(other);
            }
            if self
                .selecting(direction, own)
                .all
                .iter()
                .any(|it| self.selects(*it, own, open) == Truth::Maybe)
            {
                ends.push(own);
            }
        }
        ends.into_iter().filter_map(|node| self.peer_of(node).namespace.as_deref()).collect()
    }
}
