//! The `spec` of a workload.

use std::collections::BTreeMap;
use ts_rs::TS;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::options::Options;
use super::pod::{keep_owned, merge_namesakes, take_pod};
use super::probe::probe_warnings;
use super::refused_names::name_warnings;
use super::restricted::restrict;
use super::volume::Mounted;
use super::{CONTAINER_LISTS, PodAccount, WorkloadArguments, WorkloadKind};
use crate::entity::Cluster;
use crate::error::Locate;
use crate::hardening::{Hardening, HardeningArgument};
use crate::json::{Fields, Object, Shaped, fill_in, from_value, items, member, merge, null_as_default};
use crate::manifest::{COMMON_ARGUMENTS, annotations_warning, spec_warning};
use crate::names::safe_label_value;
use crate::{ErrorCode, Result};

/// The label that a workload's selector, Service and policy find its pods by.
pub const NAME_LABEL: &str = "app.kubernetes.io/name";
/// The arguments for what a workload implies, which never reach its own manifest.
const IMPLIED_ARGUMENTS: [&str; 6] =
    ["terminal", "serviceAccount", "networkPolicy", "service", "route", "routes"];

/// A workload whose `spec` is wanted.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct WorkloadRequest {
    kind: WorkloadKind,
    /// Its Pulumi name, which labels and containers follow.
    name: String,
    #[ts(as = "WorkloadArguments")]
    args: Fields,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster: Cluster,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    patch: bool,
    /// The name of a StatefulSet's Service.
    service_name: Option<String>,
    /// What its `serviceAccount` came to.
    account: Option<PodAccount>,
    /// That of its namespace.
    #[serde(default)]
    #[ts(as = "Option<HardeningArgument>")]
    hardening: Value,
}

/// A workload's Pulumi name, and the labels of its pod template.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct LabelledWorkload {
    name: String,
    #[ts(as = "Option<BTreeMap<String, String>>")]
    labels: Option<Value>,
}

/// A selector by labels alone.
#[derive(TS)]
#[ts(type = "{ matchLabels: Record<string, string> }")]
pub struct MatchLabels;

impl LabelledWorkload {
    /// The label that finds its pods.
    pub fn own_labels(self) -> Result<Shaped<BTreeMap<String, String>>> {
        pod_labels(&self.name, &self.labels.unwrap_or_default()).map(Shaped::from)
    }

    /// A selector of the pods with all of its labels.
    pub fn selector(self) -> Result<Shaped<MatchLabels>> {
        let selector = pod_selector(&self.labels.unwrap_or_default());
        selector.map(Shaped::from).map_err(|error| error.about("workload", &self.name))
    }
}

/// [`NAME_LABEL`] with its value, which `given`, the labels of the caller's pod template, may override.
pub fn pod_labels(name: &str, given: &Value) -> Result<Value> {
    let own: Option<String> =
        from_value(given[NAME_LABEL].clone()).at(NAME_LABEL).at("template.metadata.labels")?;
    Ok(json!({ NAME_LABEL: own.unwrap_or_else(|| safe_label_value(name)) }))
}

/// A selector of the pods with all of `labels`. None is refused, since it would select every pod.
pub fn pod_selector(labels: &Value) -> Result<Value> {
    if labels.as_object().is_none_or(Object::is_empty) {
        return Err(ErrorCode::InvalidArgument.error("its pods have no labels to select them by; add one"));
    }
    Ok(json!({ "matchLabels": labels }))
}

/// The members of a Highstate unit's `args.scheduling` that a pod has.
pub(super) fn scheduling_of(args: &Fields) -> Result<Object> {
    let unit: Fields = args.peek("args")?.unwrap_or_default();
    let mut scheduling: Object = unit.peek("scheduling").at("args")?.unwrap_or_default();
    scheduling.retain(|key, _| matches!(key.as_str(), "affinity" | "nodeSelector" | "tolerations"));
    Ok(scheduling)
}

/// A workload's `spec`, and what else its caller must know.
#[derive(Debug, Serialize, TS)]
pub struct WorkloadPlan {
    spec: Object,
    mounted: Vec<Mounted>,
    warnings: Vec<String>,
}

/// [`workload_spec`], with what the pods mount and a warning for what is too large.
pub fn plan_workload(request: WorkloadRequest) -> Result<WorkloadPlan> {
    let (kind, patch) = (request.kind, request.patch);
    let WorkloadPlan { spec, mounted, mut warnings } = spec_and_mounts(request)?;
    let spec = Value::Object(spec);
    let annotations = &kind.template_in(&spec)["metadata"]["annotations"];
    warnings.extend(spec_warning(&spec).into_iter().chain(annotations_warning(annotations)));
    warnings.extend(name_warnings(kind, &spec));
    if !patch {
        warnings.extend(probe_warnings(&kind.template_in(&spec)["spec"]));
    }
    Ok(WorkloadPlan { spec: Fields::new(spec)?.rest(), mounted, warnings })
}

/// The generated pod template and selector, with the caller's own fields merged over them.
pub fn workload_spec(request: WorkloadRequest) -> Result<Object> {
    Ok(spec_and_mounts(request)?.spec)
}

fn spec_and_mounts(request: WorkloadRequest) -> Result<WorkloadPlan> {
    let WorkloadRequest { kind, name, mut args, cluster, patch, service_name, account, hardening } = request;
    // Misspelt, it would harden nothing.
    args.refuse_lookalikes(&["hardening"], &[])?;
    let hardening = Hardening::take(&mut args, hardening)?;
    let scheduling = if kind.is_batch() { Object::new() } else { scheduling_of(&args)? };
    args.discard(&[&COMMON_ARGUMENTS[..], &IMPLIED_ARGUMENTS, &["args"]].concat());
    let options = Options::take(&mut args, kind)?;
    let mut pod = take_pod(&name, &mut args, &cluster)?;
    let mounted = std::mem::take(&mut pod.volumes.mounted);
    let own = Value::Object(args.rest());

    let labels =
        (!patch).then(|| pod_labels(&name, &kind.template_in(&own)["metadata"]["labels"])).transpose()?;
    let mut generated = pod.into_template(labels.as_ref());
    if kind.is_batch() && !patch {
        generated["spec"]["restartPolicy"] = "Never".into();
    }
    if let Some(account) = account {
        account.apply(kind, &mut generated, kind.template_in(&own))?;
    }
    let mut spec = kind.spec_around(generated.clone());
    if let Some(labels) = labels.as_ref().filter(|_| !kind.is_batch()) {
        spec["selector"] = pod_selector(labels)?;
    }
    if let (WorkloadKind::StatefulSet, false, Some(service_name)) = (kind, patch, service_name) {
        spec["serviceName"] = service_name.into();
    }
    merge(&mut spec, own);

    let selected =
        kind.job_or_own_spec(&spec)["selector"]["matchLabels"].as_object().filter(|_| !patch).cloned();
    let mut spec = Fields::new(spec)?.rest();
    if let Some(selected) = selected {
        fill_in(kind.in_template(&mut spec, &["metadata", "labels"])?, selected);
    }
    // The Service and the policy find the pods by this label, so `null` does not clear it.
    if let Some(Value::Object(labels)) = labels.clone() {
        fill_in(kind.in_template(&mut spec, &["metadata", "labels"])?, labels);
    }
    let pod = kind.in_template(&mut spec, &["spec"])?;
    refuse_raw_endpoints(pod)?;
    merge_namesakes(pod);
    fill_in(pod, scheduling);
    if patch {
        keep_owned(pod, &generated);
    }
    if hardening.restricts_pods() {
        restrict(kind.in_template(&mut spec, &[])?, patch)?;
    }
    let warnings = match labels {
        Some(labels) => options.apply(kind, &labels, &mut spec)?,
        None => options.patch_warnings(),
    };
    Ok(WorkloadPlan { spec, mounted, warnings })
}

/// In a container of the raw template they would make no policy.
fn refuse_raw_endpoints(pod: &Object) -> Result<()> {
    let mut raw = CONTAINER_LISTS.into_iter().filter_map(|key| pod.get(key)).flat_map(items);
    if raw.any(|container| member(container, "allowedEndpoints").is_some()) {
        let message = "allowedEndpoints has no effect here; move it to container or containers";
        return Err(ErrorCode::InvalidArgument.error(message).at("template.spec"));
    }
    Ok(())
}

/// A patched workload's whole `spec`, and the `spec` that the patch sent.
#[derive(Debug, Deserialize, TS)]
pub struct OwnedSpecRequest {
    kind: WorkloadKind,
    live: Object,
    #[ts(as = "Object")]
    sent: Value,
}

/// The whole `spec`, with only the patch's own containers.
pub fn owned_spec(OwnedSpecRequest { kind, mut live, sent }: OwnedSpecRequest) -> Result<Object> {
    keep_owned(kind.in_template(&mut live, &["spec"])?, kind.template_in(&sent));
    Ok(live)
}
