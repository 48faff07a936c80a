//! The objects of a stack before and after its steps.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::clusters::Providers;
use super::resource::{Resource, position_of};
use super::steps::{Operation, Stack, Step};
use crate::connectivity::input::ledger::Fate;
use crate::connectivity::input::{Origin, printable};
use crate::json::{items, merge};

/// Deeper than any real tree of components, and the end of a circular one.
const MAX_PARENTS: usize = 32;

/// Before and after.
pub type Sides = [Vec<Resource>; 2];

pub fn of(stack: &Stack<'_>, document: &Origin) -> Sides {
    let providers = Providers::of(stack);
    let by_urn: HashMap<_, _> =
        stack.steps.iter().filter_map(|it| Some((it.written["urn"].as_str()?, it.latest()))).collect();
    let origin_of = |state: &Value| {
        let family = std::iter::successors(Some(state), |it| by_urn.get(it["parent"].as_str()?).copied());
        let mut components = family.take(MAX_PARENTS).filter(|it| it["type"] != "pulumi:pulumi:Stack");
        components
            .find_map(|it| position_of(it, document))
            .unwrap_or_else(|| Origin { line: 0, ..document.clone() })
    };

    let [mut before, mut after] = Sides::default();
    let mut old_names = HashMap::new();
    for step in &stack.steps {
        let read = |state, earlier| {
            let found = Resource::read(state, earlier, providers.of_state(state), origin_of(step.latest()))?;
            let (may_change, is_created) = (step.operation != Operation::Keep, step.old.is_null());
            Some(Resource { may_change, is_created, ..found })
        };
        let mut old = read(step.old, None);
        let mut new = read(step.new, old.as_ref());
        if let Some(old) = old.as_ref().filter(|it| it.is_owned) {
            let is_retained = step.old["retainOnDelete"] == true;
            let left = |fate| Resource { fate: Some(fate), may_change: false, ..old.clone() };
            match (step.operation, &mut new) {
                (Operation::Delete, _) => {
                    after.push(left(if is_retained { Fate::Retained } else { Fate::Deleted }));
                }
                (Operation::Replace, Some(new)) if is_retained => {
                    after.extend((new.key() != old.key()).then(|| left(Fate::Retained)));
                }
                (Operation::Replace, Some(new)) => {
                    let is_renamed = old.is_auto_named() && new.is_auto_named();
                    old_names.extend(is_renamed.then(|| (new.name().to_owned(), old.name().to_owned())));
                    new.fate = Some(Fate::Replaced { reasons: step.replace_reasons(), is_renamed });
                }
                _ => {}
            }
        }
        // An upgrade has the same doubts on both sides, so that they are not taken for differences.
        if let (Some(old), Some(new)) = (&mut old, &mut new)
            && old.is_release()
        {
            old.object["isUpgraded"] =
                matches!(step.operation, Operation::Update | Operation::Replace).into();
            for field in ["isUpgraded", "objects"] {
                new.object[field] = old.object[field].clone();
            }
            for field in ["chart", "values"] {
                old.object[field] = new.object[field].clone();
            }
        }
        before.extend(old);
        after.extend(new);
    }
    // A replacement gets another random suffix, and is still the same peer.
    if !old_names.is_empty() {
        after.iter_mut().for_each(|it| rename(&mut it.object, &old_names));
    }
    [before, after]
}

impl<'a> Step<'a> {
    /// The state that the program last declared.
    fn latest(&self) -> &'a Value {
        let declared = [&self.written["newState"], self.new, self.old];
        declared.into_iter().find(|it| it.is_object()).unwrap_or(&Value::Null)
    }

    fn replace_reasons(&self) -> Vec<String> {
        let paths = self.written["detailedDiff"].as_object().into_iter().flatten();
        let replacing = paths.filter(|(_, it)| it["kind"].as_str().is_some_and(|it| it.ends_with("replace")));
        let mut reasons: Vec<_> = replacing.map(|(path, _)| &**path).collect();
        if reasons.is_empty() {
            reasons.extend(items(&self.written["replaceReasons"]).iter().filter_map(Value::as_str));
        }
        // A longer path may hold a key of a map that is secret.
        let field = |path: &str| {
            let parts = path.split(['.', '[']).filter(|it| !it.is_empty());
            printable(&Vec::from_iter(parts.take(2)).join("."))
        };
        let mut fields: Vec<_> = reasons.into_iter().map(field).collect();
        fields.sort_unstable();
        fields.dedup();
        fields
    }
}

/// Renames wherever a name stands alone, or before the ordinal of a pod.
fn rename(value: &mut Value, names: &HashMap<String, String>) {
    match value {
        Value::String(text) => {
            let (head, _) = text.rsplit_once('-').unwrap_or_default();
            let found = [&**text, head].into_iter().find_map(|it| Some((it.len(), names.get(it)?)));
            if let Some((length, name)) = found {
                text.replace_range(..length, name);
            }
        }
        Value::Object(members) => members.values_mut().for_each(|it| rename(it, names)),
        Value::Array(items) => items.iter_mut().for_each(|it| rename(it, names)),
        _ => {}
    }
}

/// Follows deletions to what they take along.
pub fn reconcile([_, after]: &mut Sides) {
    let deleted: HashSet<_> = after.iter().filter(|it| it.is_gone()).map(Resource::identity).collect();
    let namespaces: HashSet<_> =
        deleted.iter().filter(|it| it.2.kind == "Namespace").map(|it| (&*it.0, &*it.2.name)).collect();
    for resource in after.iter_mut().filter(|it| it.is_owned && !it.is_gone()) {
        // Pulumi deletes last, so an object whose URN changes without an alias is created and then deleted.
        if resource.is_created && deleted.contains(&resource.identity()) {
            resource.fate = Some(Fate::DeletedByOldUrn);
        } else if namespaces.contains(&(&*resource.provider.cluster, resource.namespace())) {
            resource.fate = Some(Fate::Deleted);
        }
    }
    // Of two fates of one object the later counts.
    after.sort_by_key(|it| it.fate == Some(Fate::DeletedByOldUrn));
}

/// Each object once: as the stack declares it and not as it reads it, with the stack's patches.
pub fn patched(mut resources: Vec<Resource>) -> Vec<Resource> {
    resources.sort_by_key(|it| (it.is_patch, !it.is_owned));
    let (mut all, mut places) = (Vec::<Resource>::new(), HashMap::new());
    let deleted: HashSet<_> = resources.iter().filter(|it| it.is_gone()).map(Resource::identity).collect();
    for resource in resources.into_iter().filter(|it| it.is_owned || !deleted.contains(&it.identity())) {
        let place = *places.entry(resource.identity()).or_insert(all.len());
        // A patch replaces the lists of a policy, and which ones depends on their other managers.
        let stands_alone = resource.is_owned || resource.is_patch && resource.kind().ends_with("Policy");
        match all.get_mut(place) {
            Some(target) if !stands_alone && resource.is_patch => {
                target.may_change |= resource.may_change;
                merge(&mut target.object, resource.object);
            }
            Some(_) if !stands_alone => {}
            _ => all.push(resource),
        }
    }
    all
}
