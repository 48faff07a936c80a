//! Who sets a workload's `replicas`: its autoscaler, or the program again once that has been removed.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Marks;
use crate::json::{Object, items};

/// On a workload whose `replicas` were left to an autoscaler of ours.
pub const AUTOSCALED: &str = "highstate.io/autoscaled";
const PATCH_FORCE: &str = "pulumi.com/patchForce";

/// A workload that has `autoscale`, or whose object is marked as having had it.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReplicasRequest {
    is_autoscaled: bool,
    /// Whether the program sets `replicas` to another number than the object has.
    changes_replicas: bool,
    #[serde(default)]
    #[ts(as = "Option<Object>", optional)]
    live: Value,
}

/// What the workload's object needs for that.
#[derive(Debug, Default, Serialize, TS)]
pub struct ReplicasHandover {
    marks: Marks,
    warnings: Vec<String>,
}

/// An autoscaler's claim to the field outlives it, and server-side apply would report a conflict with that.
/// So the update that sets `replicas` again is forced.
///
/// Pulumi deletes the autoscaler last, so that may undo the update. The marks then differ in the next one, which would
/// otherwise have nothing to send.
pub fn hand_over_replicas(request: ReplicasRequest) -> ReplicasHandover {
    let ReplicasRequest { is_autoscaled, changes_replicas, live } = request;
    let has_scaled = |entry: &Value| {
        entry["subresource"] == "scale" && entry["fieldsV1"]["f:spec"]["f:replicas"].is_object()
    };
    let is_claimed = items(&live["metadata"]["managedFields"]).iter().any(has_scaled);

    let mut handover = ReplicasHandover::default();
    let mark = &live["metadata"]["annotations"][AUTOSCALED];
    let takes_back = !is_autoscaled && changes_replicas && (is_claimed || mark == "true");
    if takes_back {
        let attempt = if mark == "true" { "ending" } else { "ended" };
        handover.marks.annotations.insert(AUTOSCALED.into(), attempt.into());
        handover.marks.annotations.insert(PATCH_FORCE.into(), "true".into());
    } else if is_autoscaled || is_claimed {
        handover.marks.annotations.insert(AUTOSCALED.into(), "true".into());
    }
    if takes_back && mark == "true" {
        let warning = "replicas: an autoscaler that this update removes is deleted last, and may scale the workload \
                       once more; run pulumi up again afterwards";
        handover.warnings.push(warning.into());
    }
    if is_autoscaled && live["spec"]["replicas"] == 0 {
        let warning =
            "autoscale: an autoscaler leaves a workload with no replicas alone; start it with kubectl scale";
        handover.warnings.push(warning.into());
    }
    handover
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::harness::{answer, assert_says, keys};

    fn handover(is_autoscaled: bool, changes_replicas: bool, live: &Value) -> Value {
        let request =
            json!({ "isAutoscaled": is_autoscaled, "changesReplicas": changes_replicas, "live": live });
        answer(|request| Ok(hand_over_replicas(request)), request)
    }

    #[test]
    fn an_update_is_forced_only_to_take_replicas_back() {
        let entry = json!({ "subresource": "scale", "fieldsV1": { "f:spec": { "f:replicas": {} } } });
        let scaled = json!({ "metadata": { "managedFields": [entry] } });
        let marks = |autoscaled, replicas, live| {
            keys(&handover(autoscaled, replicas, live)["marks"]["annotations"]).join(" ")
        };
        assert_eq!(marks(true, false, &scaled), AUTOSCALED);
        assert_eq!(marks(false, false, &scaled), AUTOSCALED);
        assert_eq!(marks(false, true, &scaled), format!("{AUTOSCALED} {PATCH_FORCE}"));
        assert_eq!(marks(false, true, &Value::Null), "");
    }

    #[test]
    fn an_update_that_the_autoscaler_undid_is_sent_again() {
        let entry = json!({ "subresource": "scale", "fieldsV1": { "f:spec": { "f:replicas": {} } } });
        let marked = |mark: &Value, entries: Value| json!({ "metadata": { "annotations": { AUTOSCALED: mark }, "managedFields": entries } });
        let first = handover(false, true, &marked(&json!("true"), json!([])));
        assert_says(&first["warnings"], "up again");
        let second =
            handover(false, true, &marked(&first["marks"]["annotations"][AUTOSCALED], json!([entry])));
        assert_ne!(first["marks"], second["marks"]);
        assert_eq!(second["marks"]["annotations"][PATCH_FORCE], "true");
        assert_eq!(second["warnings"], json!([]));
    }

    #[test]
    fn a_workload_at_zero_draws_a_warning() {
        let warnings =
            |replicas| handover(true, false, &json!({ "spec": { "replicas": replicas } }))["warnings"].take();
        assert_says(warnings(0), "kubectl scale");
        assert_eq!(warnings(1), json!([]));
    }
}
