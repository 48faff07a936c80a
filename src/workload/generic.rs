//! From the arguments of `createOrPatchGeneric` to those of one kind.

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::options::foreign_options;
use super::spec::scheduling_of;
use super::{WorkloadArguments, WorkloadKind};
use crate::Result;
use crate::json::{Fields, Object, Shaped, merge, merged, without_nulls};

const GENERIC_ARGUMENTS: [&str; 7] =
    ["defaultType", "existing", "deployment", "statefulSet", "daemonSet", "job", "cronJob"];

/// What a JobSpec has and a CronJobSpec has not.
const JOB_FIELDS: [&str; 15] = [
    "activeDeadlineSeconds",
    "backoffLimit",
    "backoffLimitPerIndex",
    "completionMode",
    "completions",
    "managedBy",
    "manualSelector",
    "maxFailedIndexes",
    "parallelism",
    "podFailurePolicy",
    "podReplacementPolicy",
    "selector",
    "successPolicy",
    "template",
    "ttlSecondsAfterFinished",
];

/// Generic arguments, in which any value may be a slot, and the kind that they are for.
#[derive(Debug, Deserialize, TS)]
pub struct GenericRequest {
    kind: WorkloadKind,
    #[ts(as = "WorkloadArguments")]
    args: Fields,
}

/// The common arguments, then the shared fields where they apply, then the kind's own entry.
pub fn generic_arguments(
    GenericRequest { kind, mut args }: GenericRequest,
) -> Result<Shaped<WorkloadArguments>> {
    let mut own: Fields = args.take(kind.generic_key())?.unwrap_or_default();
    own.discard(&["name", "namespace"]);
    let (replicas, strategy) = (args.take::<Value>("replicas")?, args.take::<Value>("strategy")?);
    let shared = match kind {
        WorkloadKind::Deployment => json!({ "replicas": replicas, "strategy": strategy }),
        WorkloadKind::StatefulSet => json!({ "replicas": replicas }),
        WorkloadKind::DaemonSet => json!({ "updateStrategy": strategy }),
        WorkloadKind::Job | WorkloadKind::CronJob => json!({}),
    };
    let template = merged(
        json!({ "spec": scheduling_of(&args)? }),
        args.take::<Object>("template")?.unwrap_or_default(),
    );
    args.discard(&GENERIC_ARGUMENTS);
    args.discard(foreign_options(kind));

    let mut result = merged(args.rest().into(), without_nulls(shared));
    merge(&mut result, kind.spec_around(template));
    let mut own = own.rest();
    if kind == WorkloadKind::CronJob {
        let job: Object = JOB_FIELDS.iter().filter_map(|key| own.shift_remove_entry(*key)).collect();
        merge(&mut result, json!({ "jobTemplate": { "spec": job } }));
    }
    Ok(merged(result, own).into())
}
