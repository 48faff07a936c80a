//! Secrets, ConfigMaps and claims that a pod cannot use as it is written. The API server accepts such a pod, and
//! the kubelet then never starts it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::error::quote;
use crate::json::{UNKNOWN, items, member};
use crate::schema::{below, nearest};

/// One place where a workload's arguments refer to an object.
#[derive(Deserialize, Serialize, TS)]
#[ts(optional_fields)]
pub struct SourceUse {
    path: String,
    kind: String,
    /// Of a resource that was given itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<usize>,
    /// Of an object that was given by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// The keys that it must have.
    keys: Vec<String>,
}

fn known_text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| *text != UNKNOWN).map(str::to_owned)
}

/// Each resource in `args`, and each object that they name together with keys of it.
pub(super) fn uses_in(args: &Value) -> Vec<SourceUse> {
    let mut uses = Vec::new();
    search(args, "", &mut uses);
    // A volume of the program's own may stand in for the mounted object's, and give its keys other paths.
    for mount in uses.iter_mut().filter(|it| it.slot.is_some() && it.path.ends_with(".volume")) {
        mount.keys.retain(|key| !has_item_at(args, key));
    }
    uses
}

/// Whether the `items` of any volume make the file or the folder `name`.
fn has_item_at(value: &Value, name: &str) -> bool {
    let mut paths = items(&value["items"]).iter().filter_map(|item| item["path"].as_str());
    let mut members = items(value).iter().chain(value.as_object().into_iter().flat_map(|it| it.values()));
    paths.any(|path| path == UNKNOWN || path.split('/').next() == Some(name))
        || members.any(|member| has_item_at(member, name))
}

fn is_required(selector: &Value) -> bool {
    member(selector, "optional").is_none_or(|optional| optional == false)
}

fn search(holder: &Value, path: &str, uses: &mut Vec<SourceUse>) {
    let listed = items(holder).iter().enumerate().filter(|it| has_members(it.1));
    let listed = listed.map(|(index, item)| (format!("{path}[{index}]"), "", item));
    let named = holder.as_object().into_iter().flatten().filter(|it| has_members(it.1));
    for (path, key, value) in listed.chain(named.map(|(key, value)| (below(path, key), key.as_str(), value)))
    {
        match given_resource(holder, key, value, &path).or_else(|| named_object(key, value, &path)) {
            Some(found) => uses.push(found),
            None => search(value, &path, uses),
        }
    }
}

fn has_members(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

/// Beside a resource, a variable has its `key`. A mount's `subPath` is a key too.
fn given_resource(holder: &Value, key: &str, value: &Value, path: &str) -> Option<SourceUse> {
    let kind = value["$ref"]
        .as_str()
        .filter(|it| matches!(*it, "Secret" | "ConfigMap" | "PersistentVolumeClaim"))?;
    let wanted = match key {
        "secret" | "configMap" if is_required(holder) => known_text(&holder["key"]),
        // The kubelet cleans the path, and keeps entries of its own that start with two dots.
        "volume" => known_text(&holder["subPath"])
            .filter(|it| !(it.is_empty() || it == "." || it.starts_with("..") || it.contains('/'))),
        _ => None,
    };
    let slot = Some(usize::try_from(value["$slot"].as_u64()?).ok()?);
    Some(SourceUse { path: path.into(), kind: kind.into(), slot, name: None, keys: Vec::from_iter(wanted) })
}

/// A raw variable's source, a raw volume's, or a projected one.
fn named_object(key: &str, value: &Value, path: &str) -> Option<SourceUse> {
    let kind = match key {
        "secret" | "secretKeyRef" => "Secret",
        "configMap" | "configMapKeyRef" => "ConfigMap",
        _ => return None,
    };
    let name = Some(known_text(member(value, "secretName").unwrap_or(&value["name"]))?);
    let keys = Vec::from_iter(
        [value].into_iter().chain(items(&value["items"])).filter_map(|it| known_text(&it["key"])),
    );
    (is_required(value) && !keys.is_empty()).then(|| SourceUse {
        path: path.into(),
        kind: kind.into(),
        slot: None,
        name,
        keys,
    })
}

/// Where an object is. What is absent is not known.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Whereabouts {
    cluster_id: Option<String>,
    namespace: Option<String>,
}

/// What the program knows of an object.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SourceFacts {
    /// Its Pulumi name.
    name: String,
    at: Whereabouts,
    /// Absent unless the program alone writes them.
    keys: Option<Vec<String>>,
}

/// A use, with its resource or with each object of the program that has its name.
#[derive(Deserialize, TS)]
pub struct ResolvedUse {
    #[serde(rename = "use")]
    usage: SourceUse,
    objects: Vec<SourceFacts>,
}

/// Where a workload is, and what it uses.
#[derive(Deserialize, TS)]
pub struct SourcesRequest {
    at: Whereabouts,
    uses: Vec<ResolvedUse>,
}

/// A warning for each object that is out of the pods' reach, and for each key that its object lacks.
pub fn source_warnings(SourcesRequest { at, uses }: SourcesRequest) -> Vec<String> {
    let (mut warnings, mut reported) = (Vec::new(), HashSet::new());
    for ResolvedUse { usage: SourceUse { path, kind, slot, keys, .. }, objects } in &uses {
        // A name means the object beside the pods, which need not be one of the program's.
        let is_beside = |it: &Whereabouts| {
            at.namespace.is_some() && (&it.namespace, &it.cluster_id) == (&at.namespace, &at.cluster_id)
        };
        let Some(object) = objects.iter().find(|it| slot.is_some() || is_beside(&it.at)) else { continue };
        let subject = format!("{path}: the {kind} {}", quote(&object.name));
        match elsewhere(&object.at, &at) {
            Some(place) if reported.insert(slot) => warnings.push(format!(
                "{subject} is in {place}. A pod can use only a {kind} of its own namespace, so it will not start, \
                 or will use another of the same name; create the {kind} in the workload's namespace"
            )),
            Some(_) => {}
            None => warnings.extend(keys.iter().filter_map(|key| Some(format!("{subject} {}", lack(object, key)?)))),
        }
    }
    warnings
}

fn elsewhere(object: &Whereabouts, pods: &Whereabouts) -> Option<String> {
    if object.cluster_id.as_ref().zip(pods.cluster_id.as_ref()).is_some_and(|(one, other)| one != other) {
        return Some("another cluster".to_owned());
    }
    let (there, here) = (object.namespace.as_ref()?, pods.namespace.as_ref()?);
    (there != here).then(|| format!("the namespace {}, and the pods are in {}", quote(there), quote(here)))
}

/// An object with no keys at all is left for something else to fill.
fn lack(object: &SourceFacts, key: &str) -> Option<String> {
    let keys = object.keys.as_ref().filter(|keys| !keys.iter().any(|it| it == key))?;
    let advice = match nearest(key, keys.iter().map(String::as_str))? {
        (meant, true) => format!("did you mean {}?", quote(meant)),
        (_, false) => "add it, or name one that is there".to_owned(),
    };
    Some(format!("has no key {}, which the pods need; {advice}", quote(key)))
}
