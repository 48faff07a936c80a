//! The fields of a workload that cannot change, so that the provider deletes it and makes it again.

use serde_json::Value;

use crate::json::{Object, items, member};
use crate::workload::WorkloadKind;

/// Each field, with what the API server puts there when it is left out.
fn fields_of(kind: WorkloadKind) -> Vec<(&'static str, Value)> {
    match kind {
        WorkloadKind::Deployment | WorkloadKind::DaemonSet => vec![("selector", Value::Null)],
        WorkloadKind::StatefulSet => vec![
            ("selector", Value::Null),
            ("serviceName", "".into()),
            ("volumeClaimTemplates", Value::Array(Vec::new())),
            ("podManagementPolicy", "OrderedReady".into()),
            ("revisionHistoryLimit", 10.into()),
        ],
        WorkloadKind::Job => vec![
            ("selector", Value::Null),
            ("template", Value::Null),
            ("completions", Value::Null),
            ("parallelism", 1.into()),
        ],
        WorkloadKind::CronJob => Vec::new(),
    }
}

/// A warning for each such field in which the spec `sent` differs from `live`, unless Pulumi ignores it.
///
/// `applied` is the `fieldsV1` of the spec that Pulumi last sent, which tells a dropped field from a default.
pub fn replacement_warnings(
    kind: WorkloadKind,
    sent: &Value,
    live: &Value,
    ignored: &[String],
    applied: Option<&Value>,
) -> Vec<String> {
    // Pulumi sends what it has for an ignored path, and what was asked for the rest of the field.
    let mut sent = sent.clone();
    for path in ignored.iter().filter_map(|it| spec_path(it)) {
        keep_live(&mut sent, live, &path);
    }
    let has_changed = |(field, default): &(&str, Value)| {
        let (sent, live) = (member(&sent, field).unwrap_or(default), member(live, field).unwrap_or(default));
        let is_cut = *field == "template" && applied.is_some_and(|it| lacks(sent, &it["f:template"]));
        is_cut || !sent.is_null() && !is_same(field, sent, live)
    };
    let warning = |(field, _)| {
        let effect = match (kind, field) {
            (WorkloadKind::Job, _) => "this update deletes the Job and runs it again".to_owned(),
            (_, "volumeClaimTemplates") => format!(
                "this update deletes the {kind:?} with its pods, and the claims that exist stay as they are"
            ),
            _ => format!("this update deletes the {kind:?} with its pods, and makes it again"),
        };
        format!("{field} has changed, which cannot be done in place, so {effect}")
    };
    fields_of(kind).into_iter().filter(has_changed).map(warning).collect()
}

/// Whether `ignoreChanges` has a whole field of the spec.
pub fn is_ignored(ignored: &[String], field: &str) -> bool {
    ignored
        .iter()
        .filter_map(|it| spec_path(it))
        .any(|path| path.is_empty() || path == ["*"] || path == [field])
}

/// The keys of an `ignoreChanges` path, such as `spec.a[0]["b.c"]`, from within the spec.
fn spec_path(path: &str) -> Option<Vec<&str>> {
    let parts = path.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
        0 => part.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect(),
        _ => vec![part],
    });
    let keys: Vec<_> = parts.collect();
    matches!(keys.first(), Some(&"spec" | &"*")).then(|| keys[1..].to_vec())
}

fn keep_live(sent: &mut Value, live: &Value, path: &[&str]) {
    let Some((key, deeper)) = path.split_first().filter(|_| path != ["*"]) else {
        return sent.clone_from(live);
    };
    match sent {
        Value::Array(list) => {
            let named =
                list.iter_mut().enumerate().filter(|(index, _)| *key == "*" || index.to_string() == *key);
            named.for_each(|(index, item)| keep_live(item, &live[index], deeper));
        }
        Value::Object(members) => {
            if deeper.is_empty() {
                members.entry(*key).or_insert(Value::Null);
            }
            let named = members.iter_mut().filter(|(name, _)| *key == "*" || name == key);
            named.for_each(|(name, item)| keep_live(item, &live[name], deeper));
        }
        _ => {}
    }
}

/// Whether `sent` is without a field or a list's item that `fields`, a part of `managedFields`, names.
fn lacks(sent: &Value, fields: &Value) -> bool {
    fields.as_object().into_iter().flatten().any(|(key, deeper)| {
        let part = match key.split_once(':') {
            Some(("f", name)) => sent.get(name),
            Some(("k", keys)) => {
                // A port's key has its default protocol.
                let keys: Object = serde_json::from_str(keys).unwrap_or_default();
                let is_it =
                    |item: &&Value| keys.iter().all(|(key, it)| item.get(key).is_none_or(|own| own == it));
                items(sent).iter().find(is_it)
            }
            _ => return false,
        };
        part.is_none_or(|part| lacks(part, deeper))
    })
}

fn is_same(field: &str, sent: &Value, live: &Value) -> bool {
    let was_dropped = |(sent, live): (&Value, &Value)| {
        let mut spec = live["spec"].clone();
        if let Some(spec) =
            spec.as_object_mut().filter(|it| it.get("volumeMode") == Some(&"Filesystem".into()))
        {
            spec.shift_remove("volumeMode");
        }
        let kept = |key: &str| is_within(&live["metadata"][key], &sent["metadata"][key]);
        !(is_within(&spec, &sent["spec"]) && kept("labels") && kept("annotations"))
    };
    is_within(sent, live)
        && match field {
            "selector" => is_within(live, sent),
            "volumeClaimTemplates" => !items(sent).iter().zip(items(live)).any(was_dropped),
            _ => true,
        }
}

/// Whether `whole` says all that `part` does. The API server adds defaults, and drops what is empty.
pub fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Null, _) => true,
        (Value::Object(members), _) => members.iter().all(|(key, it)| is_within(it, &whole[key])),
        (Value::Array(list), _) => {
            list.len() == items(whole).len() && list.iter().zip(items(whole)).all(|(a, b)| is_within(a, b))
        }
        (_, Value::Null) => *part == "" || *part == false || *part == 0,
        _ => part == whole || quantity(part).is_some_and(|it| quantity(whole) == Some(it)),
    }
}

/// A quantity in thousandths. The API server rewrites `1024Mi` as `1Gi`.
fn quantity(value: &Value) -> Option<i128> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let number = text.trim_end_matches(char::is_alphabetic);
    let power =
        |units: [&str; 7]| units.iter().position(|it| *it == &text[number.len()..]).map(|it| it as i32);
    let factor = match power(["m", "", "k", "M", "G", "T", "P"]) {
        Some(power) => 1000f64.powi(power),
        None => 1000.0 * 1024f64.powi(power(["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])?),
    };
    Some((number.parse::<f64>().ok()? * factor).round() as i128)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn changed(kind: WorkloadKind, sent: &Value, live: &Value, ignored: &[&str]) -> Vec<String> {
        let ignored: Vec<_> = ignored.iter().map(|it| (*it).to_owned()).collect();
        let warnings = replacement_warnings(kind, sent, live, &ignored, None);
        warnings.iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect()
    }

    fn set(claim: &Value) -> Value {
        json!({ "serviceName": "db", "volumeClaimTemplates": [{ "metadata": { "name": "data" }, "spec": claim }] })
    }

    #[test]
    fn defaults_and_spellings_of_the_server_are_no_change() {
        let sent = set(&json!({ "resources": { "requests": { "storage": "1024Mi" }, "limits": {} } }));
        let mut live =
            set(&json!({ "resources": { "requests": { "storage": "1Gi" } }, "volumeMode": "Filesystem" }));
        live["podManagementPolicy"] = "OrderedReady".into();
        live["revisionHistoryLimit"] = 10.into();
        live["volumeClaimTemplates"][0]["status"] = json!({ "phase": "Pending" });
        assert_eq!(changed(WorkloadKind::StatefulSet, &sent, &live, &[]), [""; 0]);
    }

    #[test]
    fn a_changed_added_or_dropped_part_of_a_claim_is_named() {
        let size = |storage| json!({ "resources": { "requests": { "storage": storage } } });
        let mut with_class = size("1Gi");
        with_class["storageClassName"] = "fast".into();
        let pairs =
            [(size("2Gi"), size("1Gi")), (with_class.clone(), size("1Gi")), (size("1Gi"), with_class)];
        for (sent, live) in pairs.map(|(sent, live)| (set(&sent), set(&live))) {
            assert_eq!(changed(WorkloadKind::StatefulSet, &sent, &live, &[]), ["volumeClaimTemplates"]);
            assert!(
                changed(WorkloadKind::StatefulSet, &sent, &live, &["spec.volumeClaimTemplates"]).is_empty()
            );
        }
        let none = json!({ "serviceName": "other" });
        let named = changed(WorkloadKind::StatefulSet, &none, &set(&size("1Gi")), &[]);
        assert_eq!(named, ["serviceName", "volumeClaimTemplates"]);
    }

    #[test]
    fn a_selector_may_neither_gain_nor_lose_a_label() {
        let one = json!({ "selector": { "matchLabels": { "a": "1" } } });
        let two = json!({ "selector": { "matchLabels": { "a": "1", "b": "2" } } });
        assert_eq!(changed(WorkloadKind::Deployment, &one, &two, &[]), ["selector"]);
        assert_eq!(changed(WorkloadKind::DaemonSet, &two, &one, &[]), ["selector"]);
        assert!(changed(WorkloadKind::Deployment, &two, &two, &[]).is_empty());
    }

    #[test]
    fn a_job_runs_again_for_a_new_template_and_not_for_what_its_controller_adds() {
        let job = |image| json!({ "template": { "spec": { "containers": [{ "image": image }] } } });
        let mut live = job("a:1");
        live["selector"] = json!({ "matchLabels": { "batch.kubernetes.io/controller-uid": "1" } });
        live["completions"] = 1.into();
        assert!(changed(WorkloadKind::Job, &job("a:1"), &live, &[]).is_empty());
        assert_eq!(changed(WorkloadKind::Job, &job("a:2"), &live, &[]), ["template"]);
    }

    #[test]
    fn quantities_compare_by_value() {
        assert!(is_within(&json!(0.5), &json!("500m")) && is_within(&json!("1.5Gi"), &json!("1536Mi")));
        assert!(!is_within(&json!("1G"), &json!("1Gi")) && !is_within(&json!("web"), &json!("api")));
    }
}
