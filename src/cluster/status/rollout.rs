//! Whether a workload runs its latest spec, as `kubectl rollout status` decides it.
//!
//! kubectl has no answer under the strategy `OnDelete`, which replaces no pod. There, all pods must be up.

use serde_json::Value;

use super::rules::condition;
use crate::json::member;

/// The reason that ends a wait: the controller has given up.
pub const FAILED: &str = "its rollout has failed";
/// The status is of an earlier spec.
pub const UNSEEN: &str = "its controller has not seen the latest spec";
const UNFINISHED: &str = "its rollout has not finished";
const TOO_FEW: &str = "it does not have the replicas that it asks for";

/// A workload's `spec` and `status`. Each rule gives why it is not rolled out, or nothing.
pub struct Rollout<'a> {
    spec: &'a Value,
    status: &'a Value,
    generation: i64,
}

impl<'a> Rollout<'a> {
    pub fn new(body: &'a Value, generation: Option<i64>) -> Self {
        // The first is 1, so a status without `observedGeneration` is of none.
        Self { spec: &body["spec"], status: &body["status"], generation: generation.unwrap_or(1) }
    }

    pub fn of_deployment(&self) -> Option<&'static str> {
        let updated = self.count("updatedReplicas");
        self.first_of([
            (condition(self.status, "Progressing")["reason"] == "ProgressDeadlineExceeded", FAILED),
            (self.count("replicas") > updated, UNFINISHED),
            (updated < self.wanted() || self.count("availableReplicas") < updated, TOO_FEW),
        ])
    }

    pub fn of_stateful_set(&self) -> Option<&'static str> {
        let is_behind = match member(&self.spec["updateStrategy"], "rollingUpdate") {
            Some(rolling) => rolling["partition"].as_i64().is_some_and(|held_back| {
                self.count("updatedReplicas") < self.wanted().saturating_sub(held_back)
            }),
            None => self.status["currentRevision"] != self.status["updateRevision"],
        };
        self.first_of([
            (self.count("readyReplicas") < self.wanted(), TOO_FEW),
            (self.rolls() && is_behind, UNFINISHED),
        ])
    }

    pub fn of_daemon_set(&self) -> Option<&'static str> {
        let nodes = self.count("desiredNumberScheduled");
        self.first_of([
            (self.rolls() && self.count("updatedNumberScheduled") < nodes, UNFINISHED),
            (self.count("numberAvailable") < nodes, TOO_FEW),
        ])
    }

    /// Until the controller has seen the spec, all else in the status is of an earlier one, a failure too.
    fn first_of<const N: usize>(&self, reasons: [(bool, &'static str); N]) -> Option<&'static str> {
        let unseen = (self.count("observedGeneration") < self.generation, UNSEEN);
        [unseen].into_iter().chain(reasons).find_map(|(holds, reason)| holds.then_some(reason))
    }

    fn count(&self, key: &str) -> i64 {
        self.status[key].as_i64().unwrap_or(0)
    }

    fn wanted(&self) -> i64 {
        self.spec["replicas"].as_i64().unwrap_or(0)
    }

    fn rolls(&self) -> bool {
        self.spec["updateStrategy"]["type"] != "OnDelete"
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::merged;

    /// A workload of three replicas at its second generation, which the controller has seen.
    fn workload(strategy: Value, status: Value) -> Value {
        let status = merged(json!({ "observedGeneration": 2 }), status);
        json!({ "spec": { "replicas": 3, "updateStrategy": strategy }, "status": status })
    }

    #[test]
    fn a_deployment_is_rolled_out_when_only_new_pods_are_left_and_all_are_available() {
        for ([all, updated, available], reason) in [
            ([3, 0, 3], Some(UNFINISHED)),
            ([4, 3, 4], Some(UNFINISHED)),
            ([2, 2, 2], Some(TOO_FEW)),
            ([3, 3, 2], Some(TOO_FEW)),
            ([3, 3, 3], None),
            ([4, 4, 4], None),
        ] {
            let status =
                json!({ "replicas": all, "updatedReplicas": updated, "availableReplicas": available });
            assert_eq!(Rollout::new(&workload(Value::Null, status), Some(2)).of_deployment(), reason);
        }
    }

    #[test]
    fn a_missed_deadline_counts_only_for_the_spec_that_missed_it() {
        let missed =
            json!({ "conditions": [{ "type": "Progressing", "reason": "ProgressDeadlineExceeded" }] });
        let body = workload(Value::Null, missed);
        let reasons = [2, 3].map(|generation| Rollout::new(&body, Some(generation)).of_deployment());
        assert_eq!(reasons, [Some(FAILED), Some(UNSEEN)]);
    }

    #[test]
    fn a_stateful_set_need_not_update_the_pods_that_its_strategy_holds_back() {
        let (partition, on_delete) =
            (json!({ "rollingUpdate": { "partition": 1 } }), json!({ "type": "OnDelete" }));
        for (strategy, [ready, updated], reason) in [
            (&partition, [3, 1], Some(UNFINISHED)),
            (&partition, [2, 2], Some(TOO_FEW)),
            (&partition, [3, 2], None),
            (&json!({ "type": "RollingUpdate" }), [3, 3], Some(UNFINISHED)),
            (&on_delete, [2, 0], Some(TOO_FEW)),
            (&on_delete, [3, 0], None),
        ] {
            let status = json!({
                "readyReplicas": ready, "updatedReplicas": updated, "currentRevision": "a", "updateRevision": "b",
            });
            assert_eq!(Rollout::new(&workload(strategy.clone(), status), Some(2)).of_stateful_set(), reason);
        }
    }

    #[test]
    fn a_daemon_set_needs_a_new_and_available_pod_on_each_of_its_nodes() {
        for (strategy, [nodes, updated, available], reason) in [
            ("RollingUpdate", [3, 1, 3], Some(UNFINISHED)),
            ("RollingUpdate", [3, 3, 2], Some(TOO_FEW)),
            ("RollingUpdate", [3, 3, 3], None),
            ("RollingUpdate", [0, 0, 0], None),
            ("OnDelete", [3, 0, 2], Some(TOO_FEW)),
            ("OnDelete", [3, 0, 3], None),
        ] {
            let status = json!({
                "desiredNumberScheduled": nodes, "updatedNumberScheduled": updated, "numberAvailable": available,
            });
            let body = workload(json!({ "type": strategy }), status);
            assert_eq!(Rollout::new(&body, Some(2)).of_daemon_set(), reason);
        }
    }
}
