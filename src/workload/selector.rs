//! The selector by which a policy finds a workload's pods.

use std::collections::BTreeMap;
use ts_rs::TS;

use serde::Deserialize;
use serde_json::Value;

use super::spec::pod_selector;
use crate::Result;
use crate::json::{Object, Shaped, items, member, null_as_default};
use crate::manifest::LabelSelector;

/// These change with a release, and selecting by them would cut off the old pods during a rollout.
const RELEASE_LABELS: [&str; 2] = ["app.kubernetes.io/version", "helm.sh/chart"];

/// The labels of a workload's pod template, and its `spec.selector` if it has one.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SelectorRequest {
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<BTreeMap<String, String>>")]
    labels: Object,
    #[serde(default)]
    #[ts(as = "Option<LabelSelector>")]
    selector: Value,
}

/// Selects by the template's labels as well as the selector's, which two workloads may share.
pub fn policy_selector(
    SelectorRequest { mut labels, selector }: SelectorRequest,
) -> Result<Shaped<LabelSelector>> {
    labels.retain(|_, value| !value.is_null());
    let is_lasting = |key: &String| {
        !RELEASE_LABELS.contains(&key.as_str()) || member(&selector["matchLabels"], key).is_some()
    };
    if labels.keys().any(is_lasting) {
        labels.retain(|key, _| is_lasting(key));
    }
    let mut result = pod_selector(&labels.into())?;
    if !items(&selector["matchExpressions"]).is_empty() {
        result["matchExpressions"] = selector["matchExpressions"].clone();
    }
    Ok(result.into())
}
