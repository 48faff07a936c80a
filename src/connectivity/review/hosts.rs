//! Ingresses and routes that answer for other host names than before.

use std::collections::BTreeSet;

use super::finding::{Finding, Severity};
use super::words::list;
use crate::connectivity::input::{ANY_HOST, Inventory};

pub fn findings([before, after]: [&Inventory; 2]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (key, entrance) in &after.entrances {
        let old = before.entrances.get(key).and_then(|it| it.hosts.as_ref());
        let Some((old, new)) = old.zip(entrance.hosts.as_ref()) else { continue };
        for (rule, verb, names) in
            [("closes", "no longer serves", only_in(old, new)), ("opens", "serves", only_in(new, old))]
        {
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

/// Those of `names` that `others` has neither as they are nor under a wildcard.
fn only_in(names: &BTreeSet<String>, others: &BTreeSet<String>) -> Vec<String> {
    let is_covered = |name: &String| {
        others.contains(name)
            || others.contains(ANY_HOST)
            || name.split_once('.').is_some_and(|(_, rest)| others.contains(&format!("*.{rest}")))
    };
    names.iter().filter(|it| !is_covered(it)).cloned().collect()
}
