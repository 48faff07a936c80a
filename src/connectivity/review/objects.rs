//! Deleted and replaced claims, namespaces and workloads.

use indexmap::IndexMap;

use super::finding::{Finding, Severity};
use super::words::list;
use crate::connectivity::input::ledger::{Fate, Holding};
use crate::connectivity::input::{Inventory, Key, Origin};

/// More objects than this, of one kind and with one fate, share a sentence.
const MAX_APART: usize = 3;

/// A sentence without its object.
#[derive(PartialEq, Eq, Hash)]
struct Loss {
    severity: Severity,
    rule: &'static str,
    verb: &'static str,
    /// What follows the object's name.
    rest: String,
}

pub fn findings([before, after]: [&Inventory; 2]) -> Vec<Finding> {
    let (Some(before), Some(after)) = (&before.ledger, &after.ledger) else { return Vec::new() };
    let mut groups = IndexMap::<_, Vec<(&Key, &Origin, bool)>>::new();
    for (key, old) in &before.holdings {
        let new = after.holdings.get(key);
        if let Some(loss) = loss(key, old, new, after.fates.get(key)) {
            groups.entry((loss, &*key.kind)).or_default().push((
                key,
                &new.unwrap_or(old).origin,
                new.is_none(),
            ));
        }
    }
    // A namespace takes the most along.
    groups.sort_by_key(|(_, kind), _| (*kind != "Namespace", *kind != "PersistentVolumeClaim"));
    let mut findings = Vec::new();
    for ((loss, kind), objects) in &groups {
        let size = if objects.len() > MAX_APART { objects.len() } else { 1 };
        findings.extend(objects.chunks(size).map(|objects| finding(loss, kind, objects)));
    }
    findings
}

fn finding(
    Loss { severity, rule, verb, rest }: &Loss,
    kind: &str,
    objects: &[(&Key, &Origin, bool)],
) -> Finding {
    let name = |Key { namespace, name, .. }: &Key| {
        if namespace.is_empty() { name.clone() } else { format!("{namespace}/{name}") }
    };
    let names = Vec::from_iter(objects.iter().map(|it| name(it.0)));
    let noun = match kind {
        "Namespace" => "namespace",
        "PersistentVolumeClaim" => "claim",
        "PersistentVolume" => "volume",
        "Release" => "Helm release",
        other => other,
    };
    let message = match &names[..] {
        [only] => format!("{verb} the {noun} {only}{rest}"),
        _ if rest.is_empty() => format!("{verb} the {noun}s {}", list(&names)),
        _ => format!("{verb} each of the {noun}s {}{rest}", list(&names)),
    };
    let subjects = names.iter().map(|name| format!("{name}[{kind}]")).collect();
    Finding {
        subjects,
        is_former: objects[0].2,
        ..Finding::new(*severity, rule, message, Some(objects[0].1))
    }
}

fn loss(key: &Key, old: &Holding, new: Option<&Holding>, fate: Option<&Fate>) -> Option<Loss> {
    let is_release = key.kind == "Release";
    let (holds_data, contents) = match &*key.kind {
        "Namespace" => (true, ", with everything in it".to_owned()),
        "CustomResourceDefinition" => (true, ", with every object of its kind".to_owned()),
        "PersistentVolumeClaim" | "PersistentVolume" => (true, String::new()),
        _ if old.claims.is_empty() => (false, String::new()),
        _ if is_release => (true, format!(", with its {}", list(&old.claims))),
        _ if old.deletes_claims => (true, format!(", with its claims {}", claims(key, &old.claims))),
        _ => (true, format!(", which abandons its claims {}", claims(key, &old.claims))),
    };
    let severity = if holds_data { Severity::High } else { Severity::Medium };
    let deletion = |rest| Some(Loss { severity, rule: "deletes", verb: "deletes", rest });
    let (verb, reasons, is_renamed) = match (fate, new) {
        (Some(Fate::DeletedByOldUrn), _) => {
            return deletion(format!("{contents}, since its URN changes and it has no alias"));
        }
        (Some(Fate::Deleted), _) | (_, None) => return deletion(contents),
        (Some(Fate::Retained), _) => {
            let rest = " in the cluster, and stops managing it".to_owned();
            return Some(Loss { severity: Severity::Low, rule: "retains", verb: "leaves", rest });
        }
        (Some(Fate::Replaced { reasons, is_renamed }), _) => ("replaces", reasons.clone(), *is_renamed),
        (None, Some(new)) => match changed_fields(key, old, new) {
            fields if fields.is_empty() => return shrinking(key, old, new),
            fields => ("needs to replace", fields, false),
        },
    };

    // A StatefulSet finds its claims again by its name and by those of its templates.
    let is_lost =
        |claim: &&String| is_renamed || old.deletes_claims || new.is_none_or(|it| !it.claims.contains(claim));
    let lost = Vec::from_iter(old.claims.iter().filter(is_lost).cloned());
    let (severity, contents) = match lost.len() {
        count if count == old.claims.len() || is_release => (severity, contents),
        0 => (Severity::Medium, String::new()),
        _ => (severity, format!(", which abandons its claims {}", claims(key, &lost))),
    };
    let cause =
        if reasons.is_empty() { String::new() } else { format!(" for a change of {}", list(&reasons)) };
    Some(Loss { severity, rule: "replaces", verb, rest: cause + &contents })
}

/// A field that one side leaves out may have its default there.
fn changed_fields(key: &Key, old: &Holding, new: &Holding) -> Vec<String> {
    let differing =
        old.fixed.iter().filter(|it| new.fixed.iter().any(|other| other.0 == it.0 && other.1 != it.1));
    let mut fields = Vec::from_iter(differing.map(|it| format!("spec.{}", it.0)));
    if fields.is_empty() && key.kind == "StatefulSet" && old.claims != new.claims {
        fields.push("spec.volumeClaimTemplates".to_owned());
    }
    fields
}

fn shrinking(key: &Key, old: &Holding, new: &Holding) -> Option<Loss> {
    let (from, to) = (old.replicas?, new.replicas?);
    (new.shrinks_claims && to < from && !old.claims.is_empty()).then(|| {
        let rest =
            format!(" from {from} to {to}, which deletes some of its claims {}", claims(key, &old.claims));
        Loss { severity: Severity::High, rule: "deletes", verb: "scales", rest }
    })
}

fn claims(key: &Key, templates: &[String]) -> String {
    list(&Vec::from_iter(templates.iter().map(|template| format!("{template}-{}-*", key.name))))
}
