//! The five kinds of workload, and the facts of each that most rules go by.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::entity::EntityRef;
use crate::error::quote;
use crate::json::{Object, from_value, member, object_at};
use crate::kinds::Kind;
use crate::{ErrorCode, Result};

/// The kinds of workload.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, TS)]
pub enum WorkloadKind {
    /// Interchangeable pods.
    Deployment,
    /// Pods with names and claims of their own.
    StatefulSet,
    /// A pod on each node.
    DaemonSet,
    /// Pods that run to their end.
    Job,
    /// A Job on a schedule.
    CronJob,
}

/// An entity that may exist, and the kind for when it does not.
#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct KindChoice {
    #[ts(optional, type = "{ kind?: string; type?: string }")]
    existing: Value,
    #[ts(as = "Option<String>", optional)]
    default_type: Value,
}

impl KindChoice {
    /// See [`WorkloadKind::choose`].
    pub fn kind(self) -> Result<WorkloadKind> {
        WorkloadKind::choose(&self.existing, &self.default_type)
    }
}

impl WorkloadKind {
    /// The kind of an `existing` entity if there is one, else the kind that is named.
    pub fn choose(existing: &Value, default: &Value) -> Result<Self> {
        let older = || EntityRef::type_of(existing).map(|(_, kind)| kind.into());
        let (key, name) = match existing {
            Value::Null => ("defaultType", default.clone()),
            _ => ("existing.kind", member(existing, "kind").cloned().or_else(older).unwrap_or_default()),
        };
        from_value(name.clone()).map_err(|_| {
            let name = quote(name.as_str().unwrap_or_default());
            let message = format!("{name} is not Deployment, StatefulSet, DaemonSet, Job or CronJob");
            ErrorCode::InvalidArgument.error(message).at(key)
        })
    }

    /// Where the pod template is in the `spec`.
    pub fn template_path(self) -> &'static [&'static str] {
        Kind::of(self).template_path
    }

    /// Whether its pods run to an end. Those of the other kinds are kept running, and found by a selector.
    pub(super) fn is_batch(self) -> bool {
        matches!(self, Self::Job | Self::CronJob)
    }

    /// Its entry in the arguments of `createOrPatchGeneric`.
    pub(super) fn generic_key(self) -> &'static str {
        Kind::of(self).key
    }

    /// A `spec` with nothing but this pod template.
    pub(super) fn spec_around(self, template: Value) -> Value {
        let wrap = |inner, key: &&str| Object::from_iter([((*key).to_owned(), inner)]).into();
        self.template_path().iter().rev().fold(template, wrap)
    }

    /// The part of a `spec` that holds the pod template and the selector.
    pub(super) fn job_or_own_spec(self, spec: &Value) -> &Value {
        if self == Self::CronJob { &spec["jobTemplate"]["spec"] } else { spec }
    }

    pub(crate) fn template_in(self, spec: &Value) -> &Value {
        self.template_path().iter().fold(spec, |value, key| &value[key])
    }

    /// The object at `path` within the pod template, made where it is absent.
    pub(crate) fn in_template<'a>(self, spec: &'a mut Object, path: &[&str]) -> Result<&'a mut Object> {
        object_at(spec, &[self.template_path(), path].concat())
    }
}
