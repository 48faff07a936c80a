//! Writing facts as changes. Neighbouring ranges of addresses that change alike are one row.

use std::collections::BTreeMap;

use super::Change;
use super::causes::Causes;
use super::known::too_many;
use crate::Result;
use crate::connectivity::addresses::{AddressSet, Span};
use crate::connectivity::exposure::{End, Fact, Facts, Party, Stage};
use crate::connectivity::ranges::Ranges;
use crate::connectivity::world::Peer;

/// As many as two listings can hold.
const MAX_CHANGES: usize = 6_000_000;

pub struct Rows<'a> {
    causes: Option<&'a Causes>,
    whole: Vec<Change>,
    /// By all that a row says but its addresses.
    by_addresses: BTreeMap<String, (Change, Vec<Span>)>,
}

impl<'a> Rows<'a> {
    pub fn new(causes: Option<&'a Causes>) -> Self {
        Self { causes, whole: Vec::new(), by_addresses: BTreeMap::new() }
    }

    pub fn add_all(&mut self, stage: &Stage, facts: &Facts<'_>) -> Result<()> {
        facts.rows().try_for_each(|(ends, fact)| self.add(stage, ends, fact))
    }

    pub fn add(&mut self, stage: &Stage, ends: [End; 2], fact: &Fact) -> Result<()> {
        let [before, after] = fact.ports.each_ref().map(|it| stage.ports_text(ends[1], it));
        let parties = ends.map(|it| stage.party(it));
        let span_of = |party: Party| if let Party::Addresses(span) = party { Some(span) } else { None };
        let [from, to] =
            [0, 1].map(|at| if span_of(parties[at]).is_some() { String::new() } else { stage.id(ends[at]) });
        let change = Change {
            change: match (&*before, &*after) {
                ("", _) => "added",
                (_, "") => "removed",
                _ => "changed",
            },
            from,
            to,
            before,
            after,
            depends_on: stage.depends_on(ends, fact),
            condition: condition(fact, |ports| stage.ports_text(ends[1], ports)),
            unlimited: fact
                .unlimited
                .iter()
                .any(|it| !it.is_empty())
                .then(|| Box::new(fact.unlimited.each_ref().map(|it| stage.port_numbers(ends[1], it)))),
            parties,
            causes: self.causes.map(|it| Box::new(it.of(stage, ends, fact))),
            ports: fact.ports.each_ref().map(|it| stage.port_numbers(ends[1], it)),
        };
        match parties.into_iter().find_map(span_of) {
            Some(span) => {
                self.by_addresses
                    .entry(format!("{:?}", change.key()))
                    .or_insert((change, Vec::new()))
                    .1
                    .push(span);
            }
            None => self.whole.push(change),
        }
        if self.whole.len() > MAX_CHANGES { Err(too_many(MAX_CHANGES, "that differ")) } else { Ok(()) }
    }

    /// In the order of their ends.
    pub fn finish(self) -> Vec<Change> {
        let mut all = self.whole;
        for (change, spans) in self.by_addresses.into_values() {
            for span in AddressSet::from_iter(spans).spans() {
                let (mut change, at) = (change.clone(), usize::from(change.to.is_empty()));
                change.parties[at] = Party::Addresses(*span);
                *(if at == 0 { &mut change.from } else { &mut change.to }) = Peer::external_id(*span);
                all.push(change);
            }
        }
        all.sort_unstable_by(|a, b| a.key().cmp(&b.key()));
        all.dedup_by(|a, b| a.key() == b.key());
        all
    }
}

impl Change {
    fn key(&self) -> impl Ord + std::fmt::Debug {
        (&self.from, &self.to, &self.depends_on, &self.before, &self.after, &self.condition)
    }
}

fn condition(
    Fact { conditions, unlimited, .. }: &Fact,
    text_of: impl Fn(&Ranges) -> String,
) -> Option<String> {
    let mut said = Vec::new();
    for (when, ports) in ["no longer", "now"].into_iter().zip(unlimited).filter(|it| !it.1.is_empty()) {
        said.push(format!("{when} allows every request on {}", text_of(ports)));
    }
    // Of a limit that is lifted, "no longer allows" would read as a closing.
    let before = if unlimited[1].is_empty() { "no longer" } else { "the old version" };
    for (when, all) in [before, "now"].into_iter().zip(conditions) {
        said.extend(all.iter().map(|it| format!("{when} {it}")));
    }
    Some(said.join("; ")).filter(|it| !it.is_empty())
}
