//! Services that gain or lose a way in from outside. Where no policy stands in the way, no connection shows that.

use std::collections::{BTreeMap, HashSet};

use super::finding::{Finding, Severity};
use super::words::list;
use crate::connectivity::input::{Caller, Origin};
use crate::connectivity::model::Model;
use crate::connectivity::services::links;

/// By the namespace and the name of a Service, and then by the words for each way in.
type Ways<'a> = BTreeMap<&'a (String, String), BTreeMap<String, &'a Origin>>;

fn ways(model: &Model) -> Ways<'_> {
    let mut found = Ways::new();
    for link in links(model) {
        let entrance = link.entrance();
        let words = match link.caller {
            Caller::ApiServer => continue,
            // The name is a variable, or a value that is not known yet.
            _ if !link.service.1.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '(') => {
                continue;
            }
            Caller::Outside => format!("a {}", entrance.split(' ').next().unwrap_or_default()),
            _ => format!("the {entrance}"),
        };
        found.entry(link.service).or_default().insert(words, link.origin);
    }
    found
}

pub fn findings([before, after]: [&Model; 2]) -> Vec<Finding> {
    let (old, new) = (ways(before), ways(after));
    let existing: HashSet<_> = before.peers.iter().map(|it| &it.id).collect();
    let published =
        old.keys().filter_map(|it| before.behind(&it.0, &it.1)).flat_map(|it| it.assumed.members());
    let published: HashSet<_> = published.map(|node| &before.peer_of(node).id).collect();
    let was_private = |(namespace, name): &(String, String)| {
        let mut nodes = after.behind(namespace, name).into_iter().flat_map(|it| it.assumed.members());
        nodes.any(|node| {
            let id = &after.peer_of(node).id;
            existing.contains(id) && !published.contains(id)
        })
    };

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (service, ways) in &new {
        let severity = if was_private(service) { Severity::High } else { Severity::Medium };
        for (words, origin) in
            ways.iter().filter(|it| !old.get(service).is_some_and(|old| old.contains_key(it.0)))
        {
            groups.entry(("opens", severity, words)).or_default().push((*service, *origin));
        }
    }
    for (service, ways) in old.iter().filter(|it| !new.contains_key(it.0)) {
        for (words, origin) in ways {
            groups.entry(("closes", Severity::Medium, words)).or_default().push((*service, *origin));
        }
    }
    let mut findings = Vec::new();
    for ((rule, severity, words), services) in groups {
        let names =
            Vec::from_iter(services.iter().map(|((namespace, name), _)| format!("{namespace}/{name}")));
        let verb = if rule == "opens" { "publishes" } else { "no longer publishes" };
        let noun = if names.len() == 1 { "Service" } else { "Services" };
        let message = format!("{verb} the {noun} {} through {words}", list(&names));
        let subjects = names.iter().map(|name| format!("{name}[Service]")).collect();
        let finding = Finding::new(severity, rule, message, Some(services[0].1));
        findings.push(Finding {
            subjects,
            peers: vec![words.clone()],
            is_former: rule == "closes",
            ..finding
        });
    }
    findings
}
