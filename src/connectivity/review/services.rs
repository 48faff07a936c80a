//! Services that lead elsewhere, or nowhere. Policies stay as they are, so no connection shows that.

use std::collections::{BTreeSet, HashSet};

use super::finding::{Finding, Severity};
use super::places::Places;
use super::words::list;
use crate::connectivity::doubt::Doubts;
use crate::connectivity::input::{Caller, Service, ServiceKind, ServicePort};
use crate::connectivity::model::Model;
use crate::connectivity::ports::text_of;
use crate::connectivity::ranges::Ranges;
use crate::connectivity::services::links;

/// The namespace and the name of a Service.
type Place = (String, String);

pub fn findings(sides: [&Model; 2], places: &Places<'_>) -> Vec<Finding> {
    let [before, after] = sides;
    let all_links = sides.map(links);
    let [was_public, is_public] = all_links.each_ref().map(|links| {
        let public = links.iter().filter(|it| !matches!(it.caller, Caller::ApiServer));
        public.map(|it| it.service).collect::<HashSet<_>>()
    });
    let backends: HashSet<_> = all_links[1].iter().map(|it| it.service).collect();
    let published: HashSet<_> = was_public.iter().filter_map(|it| workloads(before, it)).flatten().collect();
    let names = |ids: &[&str]| list(&Vec::from_iter(ids.iter().map(|it| places.name(it))));

    let mut findings = Vec::new();
    for (place, old) in &before.inventory.services {
        let [Some(had), Some(has)] = sides.map(|it| workloads(it, place)) else { continue };
        let (new, name) = (after.inventory.services.get(place), format!("{}/{}", place.0, place.1));
        let mut add = |severity, rule: &str, message| {
            let finding = Finding::new(severity, rule, message, Some(&new.unwrap_or(old).origin));
            findings.push(Finding {
                subjects: vec![format!("{name}[Service]")],
                is_former: new.is_none(),
                ..finding
            });
        };
        // A workload that comes or goes has a finding of its own, and so has an entrance that leads nowhere.
        let is_told = has.is_empty() && backends.contains(place);
        let lost =
            Vec::from_iter(had.difference(&has).copied().filter(|it| !is_told && places.is_workload(it)));
        let gained = Vec::from_iter(has.difference(&had).copied().filter(|it| !places.is_new(it)));
        match new {
            _ if lost.is_empty() => {}
            None => add(
                Severity::Medium,
                "deletes",
                format!("deletes the Service {name}, which leads to {}", names(&lost)),
            ),
            Some(_) => {
                add(Severity::Medium, "closes", format!("cuts the Service {name} off from {}", names(&lost)))
            }
        }
        if !gained.is_empty() {
            let stays_public = was_public.contains(place) && is_public.contains(place);
            let is_first = stays_public && gained.iter().any(|it| !published.contains(it));
            let (severity, what) =
                if is_first { (Severity::High, "published Service") } else { (Severity::Medium, "Service") };
            add(severity, "opens", format!("leads the {what} {name} to {}", names(&gained)));
        }
        for (severity, rule, message) in
            new.into_iter().flat_map(|new| port_changes(sides, place, [old, new]))
        {
            add(severity, rule, message);
        }
    }
    findings
}

/// The ids of those that a Service selects. Nothing if that is in doubt.
fn workloads<'a>(model: &'a Model, place: &Place) -> Option<BTreeSet<&'a str>> {
    let Some(selected) = model.behind(&place.0, &place.1) else { return Some(BTreeSet::new()) };
    let is_doubtful = model.inventory.services.get(place).is_some_and(|it| it.is_doubtful);
    (!is_doubtful && selected.sure(Doubts::ALL) == selected.possible(Doubts::ALL))
        .then(|| selected.assumed.members().map(|node| &*model.peer_of(node).id).collect())
}

fn port_changes(
    [before, after]: [&Model; 2],
    place: &Place,
    [old, new]: [&Service; 2],
) -> Vec<(Severity, &'static str, String)> {
    let own = format!("the Service {}/{}", place.0, place.1);
    let [had, has] = [old, new].map(|it| Ranges::from_iter(it.ports.iter().map(ServicePort::span)));
    let (lost, gained, mut found) = (had.without(&has), has.without(&had), Vec::new());
    if !lost.is_empty() {
        found.push((Severity::Medium, "closes", format!("removes {} from {own}", text_of(&lost))));
    }
    let is_published = |it: &Service| matches!(it.kind, ServiceKind::LoadBalancer | ServiceKind::NodePort);
    if !gained.is_empty() && is_published(old) && is_published(new) {
        found.push((Severity::High, "opens", format!("publishes {} of {own} too", text_of(&gained))));
    }
    let targets = |model: &Model, port: &ServicePort| {
        let nodes = model.behind(&place.0, &place.1).into_iter().flat_map(|it| it.assumed.members());
        Ranges::from_iter(nodes.filter_map(|node| port.target_at(model.pods(node))))
    };
    for port in &new.ports {
        let Some(earlier) = old.ports.iter().find(|it| it.span() == port.span() && it.target != port.target)
        else {
            continue;
        };
        let (from, to) = (targets(before, earlier), targets(after, port));
        if !from.is_empty() && from != to {
            let to = if to.is_empty() { "no known port".to_owned() } else { text_of(&to) };
            let (number, from) = (port.number, text_of(&from));
            found.push((
                Severity::Medium,
                "closes",
                format!("leads port {number} of {own} to {to}, and no longer to {from}"),
            ));
        }
    }
    found
}
