//! Ingresses and routes that answer for other host names than before.

use std::collections::BTreeSet;

use super::finding::{Finding, Severity};
use super::words::list;
use crate::connectivity::input::{ANY_HOST, Inventory};
use crate::connectivity::peers::UNKNOWN;

pub fn findings([before, after]: [&Inventory; 2]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (key, entrance) in &after.entrances {
        let Some(old) = before.entrances.get(key) else { continue };
        let [lost, gained] = [[old, entrance], [entrance, old]]
            .map(|[own, other]| only_in(&own.hosts, &other.hosts, &key.kind));
        for (rule, verb, names) in [("closes", "no longer serves", lost), ("opens", "serves", gained)] {
            if names.is_empty() {
                continue;
            }
            let words = names.iter().map(|it| if it == ANY_HOST { "any host name" } else { it });
            let entrance_name = format!("the {} {}/{}", key.kind, key.namespace, key.name);
            let message = format!("{verb} {} through {entrance_name}", list(&Vec::from_iter(words)));
            let finding = Finding::new(Severity::Medium, rule, message, Some(&entrance.origin));
            findings.push(Finding { subjects: vec![key.to_string()], peers: names, ..finding });
        }
    }
    findings
}

/// Those of `names` that `others` has neither as they are nor under a wildcard, and cannot be hiding.
fn only_in(names: &BTreeSet<String>, others: &BTreeSet<String>, kind: &str) -> Vec<String> {
    // The wildcard of an Ingress is one label, and that of a Gateway API route any number.
    let depth = if kind == "Ingress" { 1 } else { usize::MAX };
    let is_covered = |name: &str| {
        let mut wildcards = name.match_indices('.').take(depth).map(|(at, _)| format!("*{}", &name[at..]));
        others.contains(name)
            || others.contains(ANY_HOST)
            || name != ANY_HOST && others.contains(UNKNOWN)
            || wildcards.any(|it| others.contains(&it))
    };
    names.iter().filter(|it| *it != UNKNOWN && !is_covered(it)).cloned().collect()
}
