//! The `spec` of a workload. Every kind takes this one path, and differs by its [`WorkloadKind`].

use serde::Deserialize;
use serde_json::{Value, json};

use super::COMMON_ARGUMENTS;
use super::pod::{keep_owned, merge_namesakes, take_template};
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{Fields, Object, from_value, merge, null_as_default, object_at};
use crate::{ErrorCode, Result};

const NAME_LABEL: &str = "app.kubernetes.io/name";
/// The arguments for what a workload implies, which never reach its own manifest.
const IMPLIED_ARGUMENTS: [&str; 5] = ["terminal", "networkPolicy", "service", "route", "routes"];

/// The kinds of workload.
#[derive(Clone, Copy, Debug, Deserialize)]
pub enum WorkloadKind {
    /// `apps/v1`.
    Deployment,
}

impl WorkloadKind {
    /// Where the pod template is in the `spec`.
    fn template_path(self) -> &'static [&'static str] {
        match self {
            Self::Deployment => &["template"],
        }
    }

    fn template_in(self, spec: &Value) -> &Value {
        self.template_path().iter().fold(spec, |value, key| &value[key])
    }

    fn template_in_mut(self, spec: &mut Object) -> Result<&mut Object> {
        object_at(spec, self.template_path())
    }
}

/// A workload's arguments.
#[derive(Debug, Deserialize)]
pub struct WorkloadRequest {
    kind: WorkloadKind,
    /// The Pulumi name, which labels and containers follow even when the object has another.
    name: String,
    args: Fields,
    #[serde(default, deserialize_with = "null_as_default")]
    cluster: Cluster,
    #[serde(default, deserialize_with = "null_as_default")]
    patch: bool,
}

/// The label that a workload's selector, Service and policy find its pods by.
///
/// `given` is the labels of the caller's pod template, which may override it.
pub fn pod_labels(name: &str, given: &Value) -> Result<Value> {
    let own = from_value::<Option<String>>(given[NAME_LABEL].clone())
        .at(NAME_LABEL)
        .at("template.metadata.labels")?;
    Ok(json!({ NAME_LABEL: own.as_deref().unwrap_or(name) }))
}

/// A selector of the pods with all of `labels`. None is refused, since it would select every pod.
pub fn pod_selector(labels: &Value) -> Result<Value> {
    if labels.as_object().is_none_or(Object::is_empty) {
        return Err(ErrorCode::InvalidArgument.error("its pods have no labels to select them by; add one"));
    }
    Ok(json!({ "matchLabels": labels }))
}

/// The generated pod template and selector, with the caller's own fields merged over them.
pub fn workload_spec(request: WorkloadRequest) -> Result<Object> {
    let WorkloadRequest { kind, name, mut args, cluster, patch } = request;
    args.discard(&COMMON_ARGUMENTS);
    args.discard(&IMPLIED_ARGUMENTS);
    let scheduling =
        args.take_with("args", |unit| Fields::new(unit)?.take::<Object>("scheduling"))?.flatten();

    let given_labels = args.get("template").map_or(&Value::Null, |template| &template["metadata"]["labels"]);
    let labels = (!patch).then(|| pod_labels(&name, given_labels)).transpose()?;
    let generated = take_template(&name, &mut args, labels.as_ref(), &cluster)?;

    let mut spec = json!({ "template": generated });
    if let Some(labels) = &labels {
        spec["selector"] = pod_selector(labels)?;
    }
    merge(&mut spec, args.rest().into());
    let selected = spec["selector"]["matchLabels"].as_object().filter(|_| !patch).cloned();

    let mut spec = Fields::new(spec)?.rest();
    let template = kind.template_in_mut(&mut spec)?;
    if let Some(selected) = selected {
        fill_in(object_at(template, &["metadata", "labels"]).at("template")?, selected);
    }
    let pod = object_at(template, &["spec"]).at("template")?;
    merge_namesakes(pod);
    fill_in(pod, scheduling.into_iter().flatten().filter(|(key, _)| is_scheduling_key(key)));
    if patch {
        keep_owned(pod, &generated);
    }
    Ok(spec)
}

fn is_scheduling_key(key: &str) -> bool {
    matches!(key, "affinity" | "nodeSelector" | "tolerations")
}

/// Sets each member that `object` does not have yet.
fn fill_in(object: &mut Object, members: impl IntoIterator<Item = (String, Value)>) {
    for (key, value) in members {
        if object.get(&key).is_none_or(Value::is_null) {
            object.insert(key, value);
        }
    }
}

/// A patched workload's whole `spec`, and the `spec` that the patch sent.
#[derive(Debug, Deserialize)]
pub struct OwnedSpecRequest {
    kind: WorkloadKind,
    live: Object,
    sent: Value,
}

/// The whole `spec`, with only the patch's own containers.
pub fn owned_spec(OwnedSpecRequest { kind, mut live, sent }: OwnedSpecRequest) -> Result<Object> {
    keep_owned(object_at(kind.template_in_mut(&mut live)?, &["spec"])?, kind.template_in(&sent));
    Ok(live)
}
