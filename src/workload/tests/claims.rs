use serde_json::{Value, json};

use crate::harness::{assert_says, column, outcome};
use crate::json::merged;
use crate::workload::stateful_set_claims;
use crate::{ErrorCode, Result};

fn claims(spec: Value, running: Option<u32>) -> Result<Value> {
    let spec = merged(json!({ "volumeClaimTemplates": [{ "metadata": { "name": "data" } }] }), spec);
    outcome(
        stateful_set_claims,
        json!({ "name": "db", "objectName": "pg", "spec": spec, "running": running }),
    )
}

#[test]
fn claims_start_at_the_first_ordinal_and_say_which_are_yet_to_come() {
    assert_eq!(
        claims(json!({ "replicas": 2, "ordinals": { "start": 5 } }), Some(1)).unwrap(),
        json!([
            { "resourceName": "db.pvc.data.5", "name": "data-pg-5", "template": 0, "isAwaited": false },
            { "resourceName": "db.pvc.data.6", "name": "data-pg-6", "template": 0, "isAwaited": true },
        ])
    );
}

#[test]
fn without_replicas_there_are_claims_for_the_running_pods_or_else_for_one() {
    let names = |running| {
        let logs = json!({ "volumeClaimTemplates": [{ "metadata": { "name": "logs" } }] });
        column(&claims(logs, running).unwrap(), "/name")
    };
    assert_eq!(names(Some(2)), json!(["data-pg-0", "data-pg-1", "logs-pg-0", "logs-pg-1"]));
    assert_eq!(names(None), json!(["data-pg-0", "logs-pg-0"]));
}

#[test]
fn a_nameless_template_and_endless_replicas_are_refused() {
    assert_says(claims(json!({ "volumeClaimTemplates": [{}] }), None).unwrap_err(), "claim template 1");
    assert_eq!(claims(json!({ "replicas": u32::MAX }), None).unwrap_err().code(), ErrorCode::LimitExceeded);
}
