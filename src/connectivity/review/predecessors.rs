//! The workloads that a change deletes, any of which a new workload may replace.
//!
//! Manifests do not say what was renamed. So a new workload is held to the protection of every deleted one that
//! has its namespace or its name.

use std::collections::HashMap;

use super::places::Places;
use crate::connectivity::addresses::{AddressSet, INTERNET, Span};
use crate::connectivity::diff::Comparison;
use crate::connectivity::exposure::Party;
use crate::connectivity::ranges::Ranges;

/// One way to be wide open: whether outwards, and whether to the internet rather than to every namespace.
type Way = (bool, bool);

#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Namespace(&'a str),
    Name(&'a str),
}

/// For each way, the ports on which all deleted workloads of one likeness were wide open.
pub struct Predecessors<'a>(HashMap<(Likeness<'a>, Way), Ranges>);

fn likenesses(id: &str) -> [Likeness<'_>; 2] {
    let (namespace, rest) = id.split_once('/').unwrap_or_default();
    [Likeness::Namespace(namespace), Likeness::Name(rest.rsplit_once('[').map_or(rest, |it| it.0))]
}

pub fn holds_most(addresses: &AddressSet, whole: Span) -> bool {
    let missed = AddressSet::from_iter([whole]).without(addresses);
    missed.spans().iter().map(|it| it.share()).sum::<f64>() < whole.share() / 2.0
}

impl<'a> Predecessors<'a> {
    pub fn new(places: &Places<'a>, comparison: &Comparison) -> Self {
        let mut open = HashMap::<(&str, Way), (Vec<Span>, Ranges)>::new();
        for change in comparison.changes() {
            let [from, to] = change.parties;
            for (id, other, is_outward) in [(&*change.from, to, true), (&*change.to, from, false)] {
                let span = match other {
                    _ if places.is_workload(id) => continue,
                    Party::Addresses(span) => Some(span),
                    Party::AnyPod | Party::PodsEverywhere => None,
                    _ => continue,
                };
                let (spans, ports) = open.entry((id, (is_outward, span.is_some()))).or_default();
                spans.extend(span);
                ports.add(&change.ports[0]);
            }
        }
        open.retain(|_, (spans, _)| {
            let addresses = AddressSet::from_iter(spans.iter().copied());
            addresses.is_empty() || INTERNET.into_iter().any(|it| holds_most(&addresses, it))
        });

        let mut common = HashMap::<_, Ranges>::new();
        for id in places.deleted() {
            for way in [(false, false), (false, true), (true, false), (true, true)] {
                let ports = open.get(&(id, way)).map(|it| it.1.clone()).unwrap_or_default();
                for likeness in likenesses(id) {
                    let all = common.entry((likeness, way)).or_insert_with(|| ports.clone());
                    *all = all.intersection(&ports);
                }
            }
        }
        Self(common)
    }

    /// Whether a workload that `id` may replace was not wide open on all these ports, to the like of `other`.
    pub fn were_closed(&self, id: &'a str, is_outward: bool, other: Party, ports: &Ranges) -> bool {
        let way = (is_outward, matches!(other, Party::Addresses(_)));
        likenesses(id)
            .into_iter()
            .filter_map(|it| self.0.get(&(it, way)))
            .any(|it| !ports.without(it).is_empty())
    }
}
