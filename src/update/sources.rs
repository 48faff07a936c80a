//! The Secrets and ConfigMaps that pods read, and the annotation that rolls them when one is replaced.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::pulumi_writes;
use crate::json::items;
use crate::names::sha256_hex;
use crate::workload::Mounted;

const ANNOTATION: &str = "highstate.io/sources";

/// A Secret or a ConfigMap that a workload's arguments came from. A preview may lack any part but its kind.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "WorkloadSource", optional_fields)]
pub struct Source {
    kind: String,
    name: Option<String>,
    uid: Option<String>,
    /// Its `creationTimestamp`.
    created: Option<String>,
}

/// The kinds and names of objects.
pub type Named<'a> = BTreeSet<(&'static str, &'a str)>;

impl Source {
    /// Whether it is known to be one of `mounted`.
    pub fn is_one_of(&self, mounted: &[Mounted]) -> bool {
        mounted.iter().any(|it| it.kind == self.kind && self.name.as_ref() == Some(&it.name))
    }

    /// Whether it is one of `named`, or may turn out to be.
    pub fn is_among(&self, named: &Named) -> bool {
        named.iter().any(|(kind, name)| self.kind == *kind && self.name.as_ref().is_none_or(|it| it == name))
    }
}

fn containers(pod: &Value) -> impl Iterator<Item = &Value> {
    items(&pod["containers"]).iter().chain(items(&pod["initContainers"]))
}

/// What the containers of a pod's spec read as variables or files.
pub fn read_by(pod: &Value) -> Named<'_> {
    let variables = containers(pod).flat_map(|it| items(&it["env"])).map(|it| &it["valueFrom"]);
    let whole = containers(pod).flat_map(|it| items(&it["envFrom"]));
    let volumes = items(&pod["volumes"]);
    let projected = volumes.iter().flat_map(|it| items(&it["projected"]["sources"]));
    let references = variables.chain(whole).chain(volumes).chain(projected).flat_map(|holder| {
        [
            ("Secret", &holder["secretKeyRef"]["name"]),
            ("Secret", &holder["secretRef"]["name"]),
            ("Secret", &holder["secret"]["secretName"]),
            ("Secret", &holder["secret"]["name"]),
            ("ConfigMap", &holder["configMapKeyRef"]["name"]),
            ("ConfigMap", &holder["configMapRef"]["name"]),
            ("ConfigMap", &holder["configMap"]["name"]),
        ]
    });
    references.filter_map(|(kind, name)| Some((kind, name.as_str()?))).collect()
}

/// The annotation for the pod template `sent`, if it is due. Its value is absent while a uid is unknown.
///
/// Adding it rolls the pods. So a workload that runs without it gets it only once it has to roll anyway.
pub fn annotation(
    sent: &Value,
    sources: &[Source],
    (metadata, live): (&Value, &Value),
    patch: bool,
) -> Option<(String, Option<String>)> {
    let named = read_by(&sent["spec"]);
    let read: Vec<_> = sources.iter().filter(|source| source.is_among(&named)).collect();
    if read.is_empty() {
        return None;
    }
    let own: Vec<_> = containers(&sent["spec"]).filter_map(|it| it["name"].as_str()).collect();
    // The fields of a patch must be no one else's.
    let key = match patch {
        true => format!("{ANNOTATION}-{}", &sha256_hex(&own.join(","))[..12]),
        false => ANNOTATION.to_owned(),
    };
    let written = last_write(metadata, &own);
    // Timestamps of the API server have one format, so they compare as text.
    let is_newer = |source: &&Source| source.created.as_deref().is_none_or(|it| Some(it) > written);
    if live["metadata"]["annotations"][&key].is_null() && !read.iter().any(is_newer) {
        return None;
    }
    let uids: Option<BTreeSet<_>> = read.iter().map(|source| source.uid.as_deref()).collect();
    Some((key, uids.map(|uids| sha256_hex(&Vec::from_iter(uids).join(",")).split_off(32))))
}

/// When Pulumi last wrote one of these containers.
fn last_write<'a>(metadata: &'a Value, containers: &[&str]) -> Option<&'a str> {
    let owns_one = |entry: &&Value| {
        let spec = &entry["fieldsV1"]["f:spec"];
        let holder = spec.pointer("/f:jobTemplate/f:spec").unwrap_or(spec);
        let owned = &holder["f:template"]["f:spec"];
        let keys = || containers.iter().map(|name| format!(r#"k:{{"name":"{name}"}}"#));
        ["f:containers", "f:initContainers"].iter().any(|list| keys().any(|key| owned[list][key].is_object()))
    };
    pulumi_writes(metadata).filter(owns_one).filter_map(|entry| entry["time"].as_str()).max()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const WRITTEN: &str = "2026-02-01T00:00:00Z";

    fn sent() -> Value {
        let env = json!([{ "name": "A", "valueFrom": { "secretKeyRef": { "name": "db", "key": "a" } } }]);
        let pod = json!({ "containers": [{ "name": "web", "env": env }], "imagePullSecrets": [{ "name": "pull" }] });
        json!({ "spec": pod })
    }

    fn source(name: &str, uid: Option<&str>, created: Option<&str>) -> [Source; 1] {
        let (uid, created) = (uid.map(str::to_owned), created.map(str::to_owned));
        [Source { kind: "Secret".into(), name: Some(name.into()), uid, created }]
    }

    fn written_by_pulumi(container: &str) -> Value {
        let owned = json!({ "f:containers": { format!(r#"k:{{"name":"{container}"}}"#): {} } });
        let fields = json!({ "f:spec": { "f:template": { "f:spec": owned } } });
        json!({ "managedFields": [{ "manager": "pulumi-kubernetes-1a2b", "time": WRITTEN, "fieldsV1": fields }] })
    }

    #[test]
    fn every_way_to_read_an_object_is_found() {
        let pod = json!({
            "initContainers": [{
                "env": [{ "valueFrom": { "configMapKeyRef": { "name": "a" } } }, { "value": "x" }],
                "envFrom": [{ "secretRef": { "name": "b" } }, { "configMapRef": { "name": "c" } }],
            }],
            "volumes": [
                { "secret": { "secretName": "d" } },
                { "configMap": { "name": "e" } },
                { "projected": { "sources": [{ "secret": { "name": "f" } }] } },
            ],
        });
        let found: Vec<_> = read_by(&pod).iter().map(|(kind, name)| format!("{kind} {name}")).collect();
        assert_eq!(found, ["ConfigMap a", "ConfigMap c", "ConfigMap e", "Secret b", "Secret d", "Secret f"]);
    }

    #[test]
    fn a_new_workload_gets_a_value_that_follows_the_uid() {
        let none = (&Value::Null, &Value::Null);
        let value = |uid| annotation(&sent(), &source("db", uid, Some(WRITTEN)), none, false).unwrap().1;
        assert_ne!(value(Some("1")), value(Some("2")));
        assert_eq!(value(None), None);
        assert_eq!(annotation(&sent(), &source("pull", Some("1"), None), none, false), None);
    }

    #[test]
    fn running_pods_roll_only_for_a_newer_source() {
        let metadata = written_by_pulumi("web");
        let due = |created, live: &Value| {
            annotation(&sent(), &source("db", Some("1"), created), (&metadata, live), false).is_some()
        };
        assert!(!due(Some(WRITTEN), &Value::Null));
        assert!(due(Some("2026-02-01T00:00:01Z"), &Value::Null));
        assert!(due(None, &Value::Null));
        assert!(due(Some(WRITTEN), &json!({ "metadata": { "annotations": { ANNOTATION: "x" } } })));
    }

    #[test]
    fn a_new_patch_has_a_key_of_its_own() {
        let live = (&written_by_pulumi("other"), &Value::Null);
        let (key, _) = annotation(&sent(), &source("db", Some("1"), Some(WRITTEN)), live, true).unwrap();
        assert!(key.starts_with("highstate.io/sources-"));
    }
}
