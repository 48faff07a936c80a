//! What a policy needs to know of a workload's pods, from the workload's arguments.
//!
//! The rules that write its manifest give the answers, so that a policy cannot disagree with the pods.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{WorkloadArguments, WorkloadKind, policy_selector, workload_spec};
use crate::Result;
use crate::json::{Object, from_value};
use crate::manifest::{LabelSelector, MetadataRequest, object_metadata};

/// A workload's arguments, cut down for each question. One that is left out is not answered.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PodQuestions {
    kind: WorkloadKind,
    /// The Pulumi name that its labels and containers follow.
    name: String,
    id: Option<MetadataRequest>,
    namespace: Option<MetadataRequest>,
    #[ts(as = "Option<WorkloadArguments>")]
    selector: Option<Value>,
    #[ts(as = "Option<WorkloadArguments>")]
    pod: Option<Value>,
}

/// The answers to `PodQuestions`.
#[derive(Debug, Serialize, TS)]
pub struct PodFacts {
    /// The name of the workload's object.
    id: Option<String>,
    /// Where its pods run.
    namespace: Option<String>,
    /// What finds those pods, and no others.
    #[ts(as = "Option<LabelSelector>")]
    selector: Option<Value>,
    /// Their spec, which declares their ports.
    #[ts(as = "Option<Object>")]
    pod: Option<Value>,
}

/// A workload's name, namespace, selector and ports.
pub fn pod_facts(
    PodQuestions { kind, name, id, namespace, selector, pod }: PodQuestions,
) -> Result<PodFacts> {
    let metadata = |request: Option<MetadataRequest>, key| -> Result<Option<String>> {
        let metadata = request.map(object_metadata).transpose()?;
        Ok(metadata.and_then(|it| it.get(key)?.as_str().map(str::to_owned)))
    };
    let spec = |args| -> Result<Value> {
        Ok(workload_spec(from_value(json!({ "kind": kind, "name": name, "args": args }))?)?.into())
    };
    let selector_in = |spec: Value| {
        let labels = &kind.template_in(&spec)["metadata"]["labels"];
        let own = &kind.job_or_own_spec(&spec)["selector"];
        policy_selector(from_value(json!({ "labels": labels, "selector": own }))?).map(|it| it.0)
    };
    Ok(PodFacts {
        id: metadata(id, "name")?,
        namespace: metadata(namespace, "namespace")?,
        selector: selector.map(|args| spec(args).and_then(selector_in)).transpose()?,
        pod: pod.map(spec).transpose()?.map(|spec| kind.template_in(&spec)["spec"].clone()),
    })
}
