//! Workloads: containers, pod templates, the five kinds, and what they imply.
//!
//! Every kind takes one path. Where they differ, a rule asks [`WorkloadKind`].
//!
//! The containers imply a pod template, with a volume for each object that they mount, and the caller's own
//! fields are merged over that. A patch gets no selector or labels, and sends only its own containers.
//!
//! ```
//! use highstate_k8s_native::json::{from_value, to_value};
//! use highstate_k8s_native::workload::workload_spec;
//! use serde_json::json;
//!
//! let mount = json!({ "volume": { "$ref": "Secret", "name": "tls" }, "mountPath": "/tls" });
//! let args = json!({ "container": { "image": "nginx", "volumeMount": mount } });
//! let request = json!({ "kind": "Deployment", "name": "web", "args": args });
//! let spec = to_value(workload_spec(from_value(request)?)?);
//! assert_eq!(spec["selector"]["matchLabels"], json!({ "app.kubernetes.io/name": "web" }));
//! assert_eq!(spec["template"]["spec"]["volumes"][0]["secret"], json!({ "secretName": "tls" }));
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod account;
mod autoscale;
mod budget;
mod claims;
mod container;
mod environment;
mod facts;
mod generic;
mod implied_service;
mod kind;
mod near_miss;
mod options;
mod overrides;
mod pod;
mod probe;
mod refused_names;
mod restricted;
mod selector;
mod shapes;
mod sources;
mod spec;
mod spread;
mod terminal;
mod volume;

pub use account::{
    AccountPlan, AccountRequest, PodAccount, RoleBindingRequest, account_name, annotations_hash,
    plan_account, role_binding, role_rules,
};
pub use autoscale::{AutoscalerRequest, autoscaler_spec};
pub use budget::{BudgetRequest, budget_spec};
pub use claims::{Claim, ClaimsRequest, stateful_set_claims};
pub use container::{ContainerRequest, map_container, map_mount};
pub use environment::{map_environment, map_source};
pub use facts::{PodFacts, PodQuestions, pod_facts};
pub use generic::{GenericRequest, generic_arguments};
pub use implied_service::{ImpliedServiceRequest, ServicePlan, given_service, implied_service, plan_service};
pub use kind::{KindChoice, WorkloadKind};
pub use near_miss::{Inspection, InspectionRequest, inspect_workload};
pub use pod::{GeneratedPod, HASH_PREFIX, PodRequest, fallback_name, generated_pod, owned_template};
pub use selector::{SelectorRequest, policy_selector};
pub use shapes::*;
pub use sources::{SourcesRequest, source_warnings};
pub use spec::{
    LabelledWorkload, MatchLabels, NAME_LABEL, OwnedSpecRequest, WorkloadPlan, WorkloadRequest, owned_spec,
    plan_workload, pod_labels, pod_selector, workload_spec,
};
pub use terminal::{NamedWorkload, TerminalRequest, terminal_meta, workload_terminal};
pub use volume::{Mounted, map_volume};

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

#[cfg(test)]
mod tests;
