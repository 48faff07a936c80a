//! A workload's spec, fitted to the object that it updates.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::immutable::{is_within, replacement_warnings};
use super::sources::{self, Source};
use crate::Result;
use crate::json::{Object, UNKNOWN, items, member, null_as_default};
use crate::workload::{Mounted, NAME_LABEL, WorkloadKind};

/// The spec that a workload's arguments ask for, and what it meets in the cluster.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct WorkloadUpdateRequest {
    kind: WorkloadKind,
    spec: Object,
    /// The whole object, if it exists.
    #[serde(default)]
    #[ts(as = "Option<Object>")]
    live: Value,
    /// The Secrets and ConfigMaps that the arguments came from.
    sources: Vec<Source>,
    /// Those of them that the dependency hash covers already.
    #[serde(default)]
    mounted: Vec<Mounted>,
    /// The `selector` in the arguments.
    #[serde(default)]
    #[ts(as = "Option<Object>")]
    own_selector: Value,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    patch: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    ignore_changes: Vec<String>,
    /// Whether a transformation may add fields to `spec`.
    #[serde(default)]
    is_transformed: bool,
}

/// What to send for a workload.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct WorkloadUpdate {
    spec: Object,
    /// The positions of the sources that the workload must be replaced with.
    replaced_with: Vec<usize>,
    /// Whether the selector is the live object's, and not the one that a new object would get.
    is_adopted: bool,
    warnings: Vec<String>,
}

/// Keeps an adopted selector, rolls the pods for a replaced source, and warns of a replacement.
pub fn workload_update(request: WorkloadUpdateRequest) -> Result<WorkloadUpdate> {
    let WorkloadUpdateRequest {
        kind,
        spec,
        live,
        sources,
        mounted,
        own_selector,
        patch,
        ignore_changes,
        is_transformed,
    } = request;
    let (mut sent, running) = (Value::Object(spec), &live["spec"]);
    let mut update = WorkloadUpdate::default();

    if !patch && live.is_object() {
        update.is_adopted = keep_adopted_selector(&mut sent, &own_selector, &running["selector"]);
        let is_apply = |entry: &&Value| !is_transformed && entry["operation"] == "Apply";
        let applied =
            super::pulumi_writes(&live["metadata"]).find(is_apply).map(|it| &it["fieldsV1"]["f:spec"]);
        update.warnings = replacement_warnings(kind, &sent, running, &ignore_changes, applied);
    }
    let template = kind.template_in(&sent);
    let (positions, sources): (Vec<_>, Vec<_>) =
        sources.into_iter().enumerate().filter(|(_, source)| !source.is_one_of(&mounted)).unzip();
    // A Job's pods cannot roll, and any annotation would run it again on an upgrade.
    let annotation = if kind == WorkloadKind::Job {
        let mut named = sources::read_by(&template["spec"]);
        let pulls = items(&template["spec"]["imagePullSecrets"]).iter();
        named.extend(pulls.filter_map(|it| Some(("Secret", it["name"].as_str()?))));
        update.replaced_with = positions
            .into_iter()
            .zip(&sources)
            .filter(|(_, it)| it.is_among(&named))
            .map(|it| it.0)
            .collect();
        None
    } else {
        sources::annotation(template, &sources, (&live["metadata"], kind.template_in(running)), patch)
    };

    update.spec = crate::json::from_value(sent)?;
    if let Some((key, value)) = annotation {
        kind.in_template(&mut update.spec, &["metadata", "annotations"])?
            .insert(key, value.as_deref().unwrap_or(UNKNOWN).into());
    }
    Ok(update)
}

/// We add our label to a program's selector, but not where the object already has just that selector.
fn keep_adopted_selector(sent: &mut Value, own: &Value, live: &Value) -> bool {
    let is_same = own.is_object() && is_within(own, live) && is_within(live, own);
    let is_adopted = is_same && member(&own["matchLabels"], NAME_LABEL).is_none();
    if is_adopted {
        sent["selector"] = own.clone();
    }
    is_adopted
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn update(request: Value) -> WorkloadUpdate {
        workload_update(crate::json::from_value(request).unwrap()).unwrap()
    }

    #[test]
    fn a_selector_stays_as_the_object_has_it() {
        let own = json!({ "matchLabels": { "app": "web" } });
        let merged = json!({ "matchLabels": { NAME_LABEL: "web", "app": "web" } });
        for live in [&own, &merged] {
            let done = update(json!({
                "kind": "Deployment",
                "spec": { "selector": merged },
                "ownSelector": own,
                "live": { "spec": { "selector": live } },
                "sources": [],
            }));
            assert_eq!((&done.spec["selector"], done.warnings.len()), (live, 0));
        }
    }

    #[test]
    fn a_job_is_replaced_with_what_it_names_and_other_kinds_roll() {
        let pod = json!({ "containers": [{ "name": "a", "envFrom": [{ "secretRef": { "name": "db" } }] }] });
        let sources = json!([{ "kind": "Secret", "name": "other" }, { "kind": "Secret", "name": "db" }]);
        let of = |kind| {
            update(json!({ "kind": kind, "spec": { "template": { "spec": pod } }, "sources": sources }))
        };
        assert_eq!(of("Job").replaced_with, [1]);
        assert!(of("DaemonSet").replaced_with.is_empty());
        assert_eq!(
            of("DaemonSet").spec["template"]["metadata"]["annotations"]["highstate.io/sources"],
            UNKNOWN
        );
    }
}
